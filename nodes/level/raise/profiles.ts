/** The kinds of cross-section. */
export type Profile = "ridge" | "hill" | "plateau" | "basin";

/** A cross-section, and how rough it is. The figures were chosen by eye. */
interface Section {
  /** The flank's share of the way from the foot to the middle. The rest is level. */
  flank: number;
  /** The wavelength of its spurs, in flanks. */
  spurs: number;
  /** How far spurs and gullies move a contour, in flanks. */
  gullies: number;
  /** Each octave of gullies' depth as a share of the one before. */
  detail: number;
  /** 0 leaves spurs knife edges, and 1 rounds them. */
  blunt: number;
  /** How far the saddles lie below the summits, as a share of the height. */
  saddles: number;
}

export const PROFILES: Record<Profile, Section> = {
  ridge: { flank: 1, spurs: 0.8, gullies: 0.17, detail: 0.47, blunt: 0.05, saddles: 0.3 },
  hill: { flank: 1, spurs: 0.9, gullies: 0.13, detail: 0.36, blunt: 0.9, saddles: 0.2 },
  plateau: { flank: 0.5, spurs: 1.3, gullies: 0.24, detail: 0.5, blunt: 0.4, saddles: 0 },
  basin: { flank: 0.7, spurs: 1.2, gullies: 0.12, detail: 0.3, blunt: 1, saddles: 0 },
};

/** The share of its height that a landform has at `v`, from 0 at its foot to 1 at its top. */
export function rise(profile: Profile, v: number): number {
  if (profile === "ridge") return v * v * (1.5 - 0.5 * v);
  const t = profile === "plateau" ? v * v : v;
  const eased = t * t * (3 - 2 * t);
  return profile === "plateau" ? (eased + v * v * (3 - 2 * v)) / 2 : eased;
}
