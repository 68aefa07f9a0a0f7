import type { Texture } from "../../../lib/algorithms/ribs/flanks.ts";

/** The kinds of cross-section. */
export type Profile = "ridge" | "hill" | "plateau" | "basin";

/** A cross-section, and how rough it is. The figures were chosen by eye. */
interface Section extends Texture {
  /** The flank's share of the way from the foot to the middle. The rest is level. */
  flank: number;
  /** The most that saddles lie below the summits, as a share of the height. */
  saddles: number;
}

export const PROFILES: Record<Profile, Section> = {
  ridge: {
    flank: 1,
    spurs: 0.9,
    gullies: 0.74,
    detail: 0.41,
    blunt: 0.2,
    rim: 0,
    foot: 0,
    saddles: 0.62,
  },
  hill: {
    flank: 1,
    spurs: 1.1,
    gullies: 0.55,
    detail: 0.33,
    blunt: 1,
    rim: 0,
    foot: 0.42,
    saddles: 0.5,
  },
  plateau: {
    flank: 0.5,
    spurs: 1.5,
    gullies: 0.6,
    detail: 0.45,
    blunt: 0.6,
    rim: 0.5,
    foot: 0.2,
    saddles: 0,
  },
  basin: {
    flank: 0.7,
    spurs: 0.9,
    gullies: 0.28,
    detail: 0.25,
    blunt: 1,
    rim: 0.3,
    foot: 0.35,
    saddles: 0,
  },
};

/** The share of its height that a landform has at `v`, from 0 at its foot to 1 at its top. */
export function rise(profile: Profile, v: number): number {
  if (profile === "ridge") return v * v * (1.5 - 0.5 * v);
  const t = profile === "plateau" ? v * v : v;
  const eased = t * t * (3 - 2 * t);
  return profile === "plateau" ? (eased + v * v * (3 - 2 * v)) / 2 : eased;
}
