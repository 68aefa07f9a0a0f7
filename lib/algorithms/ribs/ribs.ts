import { Gullies } from "./gullies.ts";
import { hash } from "../../core/hash.ts";
import { BATCH, type Points } from "./points.ts";

/** Of the largest ribs, in the unit of the points' places. */
export const WAVELENGTH = 0.22;
const OCTAVES = 6;
const FINER = 2.03;

/** How far from a crest or a summit the largest ribs reach their full height. */
const CLEARANCE = 0.4 * WAVELENGTH;

/** Ribs that run down a slope, finer ribs that run down their flanks, and so on. */
export class Ribs {
  /** At each place: the sum of the octaves, of which the first gives −1 to 1. */
  readonly sum = new Float64Array(BATCH);
  readonly #octaves: Gullies[];
  readonly #height = new Float64Array(BATCH);
  /** 0 on the crests and floors of the octaves so far, and 1 on their flanks. */
  readonly #presence = new Float64Array(BATCH);

  constructor(seed: number) {
    this.#octaves = Array.from(
      { length: OCTAVES },
      (_, k) => new Gullies(hash(seed, -10 - k), WAVELENGTH / FINER ** k),
    );
  }

  /**
   * Finds `sum` at some places. It turns their contours to those of the finest ribs. With a `splay`
   * below 1, finer ribs keep closer to the fall line. Octaves finer than `finest` are left out.
   */
  visit(points: Points, splay = 1, finest = 0): void {
    const { count, acrossX, acrossY, room, rib, lower } = points;
    const sum = this.sum.fill(0, 0, count), height = this.#height.fill(1, 0, count);
    const presence = this.#presence.fill(1, 0, count);
    let wavelength = WAVELENGTH * FINER;
    for (let k = 0, perRoom = 1 / CLEARANCE; k < OCTAVES; k++, perRoom *= 1.7) {
      if ((wavelength /= FINER) < finest) break;
      this.#octaves[k].visit(points);
      const { height: stripes, flank } = this.#octaves[k];
      const branching = splay * (k === 0 ? 2 : 1.3);
      for (let i = 0; i < count; i++) {
        // Stripes crowd and curl where their direction changes quickly. So on a crest or a valley's
        // floor they give way to the octave before, which also keeps that line unbroken.
        const shown = presence[i] * eased(room[i] * perRoom);
        rib[i] += (stripes[i] - rib[i]) * shown;
        sum[i] += height[i] * rib[i];
        height[i] *= lower[i];
        const steep = Math.abs(flank[i]);
        presence[i] *= (1.6 - 0.6 * presence[i]) * (1 - shown * (1 - eased(1.5 * steep)));

        // The next octave branches off at a bounded angle, however gentle the slope is.
        const turn = branching * shown * flank[i] / (steep + 0.3);
        const cos = 1 / Math.sqrt(1 + turn * turn), sin = turn * cos;
        const turnedX = acrossX[i] * cos - acrossY[i] * sin;
        acrossY[i] = acrossX[i] * sin + acrossY[i] * cos;
        acrossX[i] = turnedX;
      }
    }
  }
}

/** Rises from 0, and levels off at 1. */
function eased(t: number): number {
  return t < 1 ? t * (2 - t) : 1;
}
