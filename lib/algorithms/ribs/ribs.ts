import { Gullies } from "./gullies.ts";
import { hash } from "../../core/hash.ts";
import { BATCH, type Points } from "./points.ts";

/** Of the largest ribs, in the unit of the points' places. */
export const WAVELENGTH = 0.22;
const OCTAVES = 6;
const FINER = 2.03;

/** How far from a crest or a summit the largest ribs reach their full height. */
const CLEARANCE = 0.4 * WAVELENGTH;

/** An octave's stripes at some places, and how much they count there. */
export interface Octave {
  readonly stripes: Gullies;
  readonly weight: Float64Array;
}

/** How many octaves have at least some wavelength. */
export function octavesDownTo(finest: number): number {
  let count = 0;
  for (let length = WAVELENGTH; count < OCTAVES && length >= finest; length /= FINER) count++;
  return count;
}

/** Ribs that run down a slope, finer ribs that run down their flanks, and so on. */
export class Ribs {
  /** At each place: the sum of the octaves, of which the first gives −1 to 1. */
  readonly sum = new Float64Array(BATCH);
  readonly octaves: readonly Octave[];
  readonly #height = new Float64Array(BATCH);
  /** 0 on the crests and floors of the octaves so far, and 1 on their flanks. */
  readonly #presence = new Float64Array(BATCH);

  constructor(seed: number) {
    this.octaves = Array.from({ length: OCTAVES }, (_, k) => ({
      stripes: new Gullies(hash(seed, -10 - k), WAVELENGTH / FINER ** k),
      weight: new Float64Array(BATCH),
    }));
  }

  /**
   * Finds `sum` at some places, and spoils their contours. With a `splay` below 1, finer ribs keep
   * closer to the fall line. Octaves finer than `finest` are left out.
   */
  visit(points: Points, splay = 1, finest = 0): void {
    this.visitWith(points, (stripes) => stripes.visit(points), octavesDownTo(finest), splay);
  }

  /**
   * Sums the octaves before `end`, with stripes that `fill` finds for the contours as they then are.
   * As stripes are smooth they can be interpolated, and the creases made from them are still sharp.
   */
  visitWith(
    points: Points,
    fill: (stripes: Gullies, octave: number) => void,
    end = OCTAVES,
    splay = 1,
  ): void {
    this.sum.fill(0, 0, points.count);
    this.#height.fill(1, 0, points.count);
    this.#presence.fill(1, 0, points.count);
    for (let k = 0, perRoom = 1 / CLEARANCE; k < end; k++, perRoom *= 1.7) {
      fill(this.octaves[k].stripes, k);
      this.#add(points, this.octaves[k], perRoom, k + 1 < end ? splay * (k === 0 ? 2 : 1.3) : 0);
    }
  }

  /** Shapes an octave's stripes into ribs. If others branch off, it prepares the points for those. */
  #add(
    points: Points,
    { stripes: { cos, sin }, weight }: Octave,
    perRoom: number,
    branching: number,
  ): void {
    const { count, acrossX, acrossY, room, rib, lower, blunt } = points;
    const sum = this.sum, height = this.#height, presence = this.#presence;
    for (let i = 0; i < count; i++) {
      const c = cos[i], s = sin[i], steep = Math.abs(s), round = 0.5 * blunt[i] * (c + Math.abs(c));
      const stripe = c / (1 + Math.sqrt(s * s + round * round));
      // Stripes crowd and curl where their direction changes quickly. So on a crest or a valley's
      // floor they give way to the octave before, which also keeps that line unbroken.
      const present = presence[i], shown = present * eased(room[i] * perRoom), tall = height[i];
      sum[i] += tall * (rib[i] += (stripe - rib[i]) * shown);
      weight[i] = tall * shown;
      if (branching === 0) continue;
      height[i] = tall * lower[i];
      presence[i] = present * (1.6 - 0.6 * present) * (1 - shown * (1 - eased(1.5 * steep)));

      // The next octave branches off at a bounded angle, however gentle the slope is.
      const along = steep + 0.3, aside = -branching * shown * s;
      const unit = 1 / Math.sqrt(along * along + aside * aside), x = acrossX[i], y = acrossY[i];
      acrossX[i] = (x * along - y * aside) * unit;
      acrossY[i] = (x * aside + y * along) * unit;
    }
  }
}

/** Rises from 0, and levels off at 1. It has no branch, which would often be mispredicted. */
function eased(t: number): number {
  const twice = 1 - t + Math.abs(1 - t);
  return 1 - 0.25 * twice * twice;
}
