import { hash } from "../../../lib/core/hash.ts";
import { BATCH } from "../../../lib/algorithms/ribs/points.ts";

/** Lattice steps from one hilltop to the next, on average. */
const STEPS_PER_WAVE = 3;

/** Takes a hash to −1..1, and divides by the six of the spline in x and in y. */
const SCALE = 1 / 36 / 2 ** 31;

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
    const seed0 = hash(this.#seed, top), seed1 = hash(this.#seed, top + 1);
    const seed2 = hash(this.#seed, top + 2), seed3 = hash(this.#seed, top + 3);
    // How much each of four lattice rows counts towards the height, and towards the slope.
    const w0 = w * w * w,
      w1 = 4 - v * v * (6 - 3 * v),
      w2 = 4 - w * w * (6 - 3 * w),
      w3 = v * v * v;
    const r0 = -3 * w * w, r1 = v * (9 * v - 12), r2 = w * (12 - 9 * w), r3 = 3 * v * v;
    // The heights and slopes of the last four lattice columns, up to `last`.
    let a = 0, b = 0, c = 0, d = 0, p = 0, q = 0, r = 0, s = 0, last = -(2 ** 30);
    for (let i = 0; i < xs.length;) {
      const left = Math.floor(xs[i] * steps);
      if (last < left || last > left + 3) last = left - 1;
      while (last < left + 3) {
        last++;
        const n0 = hash(seed0, last), n1 = hash(seed1, last);
        const n2 = hash(seed2, last), n3 = hash(seed3, last);
        a = b, b = c, c = d, d = SCALE * (n0 * w0 + n1 * w1 + n2 * w2 + n3 * w3);
        p = q, q = r, r = s, s = SCALE * (n0 * r0 + n1 * r1 + n2 * r2 + n3 * r3);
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
