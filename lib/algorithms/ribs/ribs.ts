import { Gullies } from "./gullies.ts";
import { hash } from "../../core/hash.ts";
import { BATCH, type Points } from "./points.ts";

/** Of the largest ribs, in the unit of the points' places. */
export const WAVELENGTH = 0.22;
const OCTAVES = 6;
const FINER = 2.03;

/** How far from a crest or a summit the largest ribs reach their full height. */
const CLEARANCE = 0.4 * WAVELENGTH;

/** An octave of ribs at some places, as the arguments of `ribHeight`. All three are smooth. */
export type Octave = Readonly<Record<"height" | "flank" | "round", Float64Array>>;

/** What an octave adds. It has a crease where `flank` is 0, unless `round` is above 0. */
export function ribHeight(height: number, flank: number, round: number): number {
  const twice = round + Math.abs(round);
  return height / (1 + Math.sqrt(flank * flank + 0.25 * twice * twice));
}

/** Ribs that run down a slope, finer ribs that run down their flanks, and so on. */
export class Ribs {
  /** At each place: the sum of the octaves, of which the first gives −1 to 1. */
  readonly sum = new Float64Array(BATCH);
  /** At each place: what the points' own `rib` adds, where there is no room for the octaves. */
  readonly level = new Float64Array(BATCH);
  readonly octaves: readonly Octave[];
  readonly #gullies: Gullies[];
  /** How far each octave takes the place of the one before. */
  readonly #shown: Float64Array[];
  readonly #scale = new Float64Array(BATCH);
  /** 0 on the crests and floors of the octaves so far, and 1 on their flanks. */
  readonly #presence = new Float64Array(BATCH);

  constructor(seed: number) {
    this.#gullies = Array.from(
      { length: OCTAVES },
      (_, k) => new Gullies(hash(seed, -10 - k), WAVELENGTH / FINER ** k),
    );
    this.octaves = this.#gullies.map(({ sin }) => (
      { height: new Float64Array(BATCH), flank: sin, round: new Float64Array(BATCH) }
    ));
    this.#shown = this.#gullies.map(() => new Float64Array(BATCH));
  }

  /**
   * Finds `sum` at some places. It turns their contours to those of the finest ribs. With a `splay`
   * below 1, finer ribs keep closer to the fall line. Octaves finer than `finest` are left out.
   */
  visit(points: Points, splay = 1, finest = 0): void {
    const used = this.findOctaves(points, splay, finest), { count } = points, { sum } = this;
    sum.set(this.level);
    for (let k = 0; k < used; k++) {
      const { height, flank, round } = this.octaves[k];
      for (let i = 0; i < count; i++) sum[i] += ribHeight(height[i], flank[i], round[i]);
    }
  }

  /** Finds only the smooth parts of `sum`, which are `level` and some `octaves`. Gives how many. */
  findOctaves(points: Points, splay = 1, finest = 0): number {
    const { count, rib, lower } = points;
    this.#scale.fill(1, 0, count);
    this.#presence.fill(1, 0, count);
    let used = 0, wavelength = WAVELENGTH, perRoom = 1 / CLEARANCE;
    for (; used < OCTAVES && wavelength >= finest; used++, wavelength /= FINER, perRoom *= 1.7) {
      this.#gullies[used].visit(points, 0.75 * perRoom);
      this.#branch(points, used, perRoom, splay * (used === 0 ? 2 : 1.3));
    }
    // Where an octave is not shown, the one before stands in for it, which keeps its crests and
    // floors unbroken. So each counts for more there.
    const gain = this.#scale.fill(1, 0, count), level = this.level.fill(0, 0, count);
    for (let k = used - 1; k >= 0; k--) {
      const { height } = this.octaves[k], shown = this.#shown[k];
      for (let i = 0; i < count; i++) {
        const passed = (1 - shown[i]) * gain[i];
        height[i] *= gain[i];
        if (k > 0) gain[i] = 1 + lower[i] * passed;
        else level[i] = rib[i] * passed;
      }
    }
    return used;
  }

  /** Shapes an octave's stripes into ribs, and prepares the points for the next. */
  #branch(points: Points, k: number, perRoom: number, branching: number): void {
    const { count, acrossX, acrossY, room, lower, blunt } = points;
    const stripes = this.#gullies[k].cos, { height, flank, round } = this.octaves[k];
    const shownAt = this.#shown[k], scale = this.#scale, presence = this.#presence;
    for (let i = 0; i < count; i++) {
      // Stripes crowd and curl where their direction changes quickly, as it does on a crest or a
      // valley's floor, so they are not shown there.
      const present = presence[i], roomy = room[i] * perRoom;
      const shown = shownAt[i] = present * eased(roomy);
      const stripe = stripes[i], side = flank[i], steep = side * side;
      height[i] = scale[i] * shown * stripe;
      scale[i] *= lower[i];

      // Stripes are squeezed near those places, and where they fade. A knife edge there would be
      // a row of teeth, so it is rounded.
      const cramped = 1 - present * eased(0.38 * roomy), faded = 1 - stripe * stripe - steep;
      round[i] = (0.6 * blunt[i] + 1.5 * faded * faded + 0.5 * cramped * cramped) * stripe;
      // Finer octaves lie lower than a crest, and would leave it standing as a fin if they set in
      // right beside it. They set in gently, and more so on a squeezed stripe.
      const onset = 6 * steep * (1 - faded) * (1 - 0.7 * cramped) + 0.2 * faded;
      presence[i] = present * (1.8 - 0.8 * present) * (1 - shown * (1 - eased(onset)));

      // The next octave branches off at a bounded angle, however gentle the slope is.
      const along = Math.sqrt(0.2 + 1.45 * steep), aside = -branching * shown * side;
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
