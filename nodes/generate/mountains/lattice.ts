import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { BATCH } from "../../../lib/algorithms/ribs/points.ts";

/** Smooth fields that can be found at any places along a row. */
export interface Smooth {
  readonly fields: readonly Float64Array[];
  find(xs: Float64Array, y: number): void;
}

/** The lattice rows, or columns, that a place depends on, and how many of those come before it. */
const TAPS = 6, BEFORE = 2;

/** The most lattice steps that the places may span. */
export const WIDEST = BATCH - TAPS - 1;

/**
 * Finds smooth fields only on a square lattice, and interpolates them down some columns. The curve
 * is a cubic B-spline, whose curvature has no jumps that would show the lattice. Its nodes are
 * sharpened first by (−1, 8, −1) / 6, which undoes its blur.
 */
export class Lattice {
  readonly #smooth: Smooth;
  readonly #steps: number;
  /** The places of the lattice's columns. */
  readonly #xs: Float64Array;
  /** For each step between those: the index of the first place that lies beyond it. */
  readonly ends: Int32Array;
  /** For each place: how much each of the four nodes around it counts. */
  readonly #weights: Float64Array;
  /** The lattice rows from `#top` down, sharpened along x, each with one field after another. */
  readonly #rows: Float64Array[];
  #top = -Infinity;
  readonly #blend: Float64Array;

  /** There are `steps` in a unit of length. The places `xs` rise, and lie closer than that. */
  constructor(smooth: Smooth, steps: number, xs: Float64Array) {
    const first = Math.floor(xs[0] * steps), spans = Math.floor(xs.at(-1)! * steps) - first + 1;
    this.#smooth = smooth;
    this.#steps = steps;
    this.#xs = new Float64Array(spans + TAPS - 1).map((_, k) => (first + k - BEFORE) / steps);
    this.#weights = new Float64Array(4 * xs.length);
    this.ends = new Int32Array(spans);
    for (let i = 0; i < xs.length; i++) {
      const step = Math.floor(xs[i] * steps);
      weigh(xs[i] * steps - step, this.#weights, 4 * i);
      this.ends[step - first] = i + 1;
    }
    this.#blend = new Float64Array(smooth.fields.length * (spans + 3));
    this.#rows = Array.from({ length: TAPS }, () => this.#blend.slice());
  }

  /** Picks the row to interpolate along. It is quickest if rows come from north to south. */
  moveTo(y: number): void {
    const row = Math.floor(y * this.#steps), top = row - BEFORE, moved = top - this.#top;
    for (let k = moved >= 0 && moved < TAPS ? TAPS - moved : 0; k < TAPS; k++) this.#load(top + k);
    this.#top = top;
    blendRows(this.#rows, y * this.#steps - row, this.#blend);
  }

  /** Gives a field's values and the next one's, which is quicker than one at a time. */
  readTwo(field: number, first: Float64Array, second: Float64Array): void {
    const blend = this.#blend, ends = this.ends, weights = this.#weights, stride = ends.length + 3;
    let f = field * stride + 2, g = f + stride;
    let f1 = blend[f - 2], f2 = blend[f - 1], f3 = blend[f];
    let g1 = blend[g - 2], g2 = blend[g - 1], g3 = blend[g];
    for (let k = 0, i = 0; k < ends.length; k++) {
      const f0 = f1, g0 = g1;
      f1 = f2, f2 = f3, f3 = blend[++f];
      g1 = g2, g2 = g3, g3 = blend[++g];
      for (const end = ends[k]; i < end; i++) {
        const w = i << 2, a = weights[w], b = weights[w | 1];
        const c = weights[w | 2], d = weights[w | 3];
        first[i] = a * f0 + b * f1 + (c * f2 + d * f3);
        second[i] = a * g0 + b * g1 + (c * g2 + d * g3);
      }
    }
  }

  #load(row: number): void {
    const nodes = this.#rows.shift()!, { fields } = this.#smooth, stride = this.#xs.length - 2;
    this.#rows.push(nodes);
    this.#smooth.find(this.#xs, row / this.#steps);
    for (let k = 0; k < fields.length; k++) sharpen(fields[k], nodes, k * stride, stride);
  }
}

const sharpen = hotLoop((field: Float64Array, out: Float64Array, start: number, count: number) => {
  for (let i = 2, k = start | 0, a = +field[0], b = +field[1]; i < count + 2; i++, k++) {
    const c = field[i];
    out[k] = 8 * b - a - c;
    a = b, b = c;
  }
});

/** The B-spline's weights at `t`, with the sixth that `sharpen` leaves out. */
function weigh(t: number, out: Float64Array, start: number): void {
  const s = 1 - t, scale = 1 / 36;
  out[start] = s * s * s * scale;
  out[start + 1] = (4 + t * t * (3 * t - 6)) * scale;
  out[start + 2] = (4 + s * s * (3 * s - 6)) * scale;
  out[start + 3] = t * t * t * scale;
}

/** Sharpens and blends the rows at once. */
const blendRows = hotLoop((rows: readonly Float64Array[], t: number, out: Float64Array) => {
  weigh(t, out, 0);
  const a = out[0], b = out[1], c = out[2], d = out[3];
  const w1 = 8 * a - b, w2 = 8 * b - a - c, w3 = 8 * c - b - d, w4 = 8 * d - c;
  const r0 = rows[0], r1 = rows[1], r2 = rows[2], r3 = rows[3], r4 = rows[4], r5 = rows[5];
  for (let i = 0; i < out.length; i++) {
    out[i] = w1 * r1[i] + w2 * r2[i] - a * r0[i] + (w3 * r3[i] + w4 * r4[i] - d * r5[i]);
  }
});
