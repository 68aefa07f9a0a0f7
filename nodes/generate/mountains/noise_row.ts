import { hash } from "../../../lib/core/hash.ts";
import { BATCH } from "../../../lib/algorithms/ribs/points.ts";

/** Lattice steps from one hilltop to the next, on average. */
const STEPS_PER_WAVE = 3;

/**
 * One octave of noise, with its slope, at some places along a row. It is the B-spline of
 * `PointNoise`, but a row needs only one cubic for each lattice step, which is far quicker.
 */
export class NoiseRow {
  readonly height = new Float64Array(BATCH);
  readonly slopeX = new Float64Array(BATCH);
  readonly slopeY = new Float64Array(BATCH);
  readonly #seed: number;
  readonly #steps: number;

  constructor(seed: number, wavelength: number) {
    this.#seed = seed;
    this.#steps = STEPS_PER_WAVE / wavelength;
  }

  visit(xs: Float64Array, y: number): this {
    const { height, slopeX, slopeY } = this, steps = this.#steps;
    const top = Math.floor(y * steps), v = y * steps - top, w = 1 - v;
    const seeds = [0, 1, 2, 3].map((j) => hash(this.#seed, top + j));
    // How much each of four lattice rows counts towards the height, and towards the slope.
    const weights = [w * w * w, 4 - v * v * (6 - 3 * v), 4 - w * w * (6 - 3 * w), v * v * v];
    const rises = [-3 * w * w, v * (9 * v - 12), w * (12 - 9 * w), 3 * v * v];
    // The heights and slopes of the last four lattice columns, up to `last`.
    let a = 0, b = 0, c = 0, d = 0, p = 0, q = 0, r = 0, s = 0, last = -(2 ** 30);
    for (let i = 0; i < xs.length;) {
      const left = Math.floor(xs[i] * steps);
      if (last < left || last > left + 3) last = left - 1;
      while (last < left + 3) {
        a = b, b = c, c = d, d = 0, p = q, q = r, r = s, s = 0;
        last++;
        for (let j = 0; j < 4; j++) {
          const lattice = hash(seeds[j], last) * (1 / 36 / 2 ** 31);
          d += lattice * weights[j];
          s += lattice * rises[j];
        }
      }
      const h0 = a + 4 * b + c, h1 = 3 * (c - a), h2 = 3 * (a + c - 2 * b);
      const s0 = p + 4 * q + r, s1 = 3 * (r - p), s2 = 3 * (p + r - 2 * q);
      const h3 = d - a + 3 * (b - c), s3 = s - p + 3 * (q - r);
      do {
        const u = xs[i] * steps - left;
        height[i] = h0 + u * (h1 + u * (h2 + u * h3));
        slopeX[i] = steps * (h1 + u * (2 * h2 + 3 * u * h3));
        slopeY[i] = steps * (s0 + u * (s1 + u * (s2 + u * s3)));
      } while (++i < xs.length && Math.floor(xs[i] * steps) === left);
    }
    return this;
  }
}
