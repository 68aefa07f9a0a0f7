import { BATCH } from "../../../lib/algorithms/ribs/points.ts";
import { ribHeight } from "../../../lib/algorithms/ribs/ribs.ts";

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
  /** For each step between those: the first of the places that lie beyond it. */
  readonly #ends: Int32Array;
  /** How far each place is along its step. */
  readonly #along: Float64Array;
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
    this.#along = xs.map((x) => x * steps - Math.floor(x * steps));
    this.#ends = new Int32Array(spans);
    xs.forEach((x, i) => this.#ends[Math.floor(x * steps) - first] = i + 1);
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

  /** Gives a field's value at each place. */
  read(field: number, out: Float64Array): void {
    const blend = this.#blend, ends = this.#ends, along = this.#along;
    const start = field * (ends.length + 3);
    let a = blend[start], b = blend[start + 1], c = blend[start + 2];
    for (let k = 0, i = 0; k < ends.length; k++) {
      const d = blend[start + k + 3];
      const f0 = a + 4 * b + c, f1 = 3 * (c - a), f2 = 3 * (a + c - 2 * b);
      const f3 = d - a + 3 * (b - c);
      for (const end = ends[k]; i < end; i++) {
        const t = along[i];
        out[i] = f0 + t * (f1 + t * (f2 + t * f3));
      }
      a = b, b = c, c = d;
    }
  }

  /** Adds the `ribHeight` of three fields in a run, which is much quicker than reading them first. */
  addRibs(field: number, sum: Float64Array): void {
    const blend = this.#blend, ends = this.#ends, along = this.#along, stride = ends.length + 3;
    const first = field * stride, second = first + stride, third = second + stride;
    for (let k = 0, i = 0; k < ends.length; k++) {
      let a = blend[first + k], b = blend[first + k + 1];
      let c = blend[first + k + 2], d = blend[first + k + 3];
      const f0 = a + 4 * b + c, f1 = 3 * (c - a), f2 = 3 * (a + c - 2 * b);
      const f3 = d - a + 3 * (b - c);
      a = blend[second + k], b = blend[second + k + 1];
      c = blend[second + k + 2], d = blend[second + k + 3];
      const g0 = a + 4 * b + c, g1 = 3 * (c - a), g2 = 3 * (a + c - 2 * b);
      const g3 = d - a + 3 * (b - c);
      a = blend[third + k], b = blend[third + k + 1];
      c = blend[third + k + 2], d = blend[third + k + 3];
      const h0 = a + 4 * b + c, h1 = 3 * (c - a), h2 = 3 * (a + c - 2 * b);
      const h3 = d - a + 3 * (b - c);
      for (const end = ends[k]; i < end; i++) {
        const t = along[i];
        sum[i] += ribHeight(
          f0 + t * (f1 + t * (f2 + t * f3)),
          g0 + t * (g1 + t * (g2 + t * g3)),
          h0 + t * (h1 + t * (h2 + t * h3)),
        );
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

function sharpen(field: Float64Array, out: Float64Array, start: number, count: number): void {
  for (let i = 0, a = field[0], b = field[1]; i < count; i++) {
    const c = field[i + 2];
    out[start + i] = 8 * b - a - c;
    a = b, b = c;
  }
}

/** Sharpens and blends the rows at once, and divides by the sixes of both passes in x and y. */
function blendRows(rows: readonly Float64Array[], t: number, out: Float64Array): void {
  const s = 1 - t, scale = 1 / 1296;
  const a = s * s * s * scale, b = (4 + t * t * (3 * t - 6)) * scale;
  const d = t * t * t * scale, c = (4 + s * s * (3 * s - 6)) * scale;
  const w1 = 8 * a - b, w2 = 8 * b - a - c, w3 = 8 * c - b - d, w4 = 8 * d - c;
  const r0 = rows[0], r1 = rows[1], r2 = rows[2], r3 = rows[3], r4 = rows[4], r5 = rows[5];
  for (let i = 0; i < out.length; i++) {
    out[i] = w1 * r1[i] + w2 * r2[i] - a * r0[i] + (w3 * r3[i] + w4 * r4[i] - d * r5[i]);
  }
}
