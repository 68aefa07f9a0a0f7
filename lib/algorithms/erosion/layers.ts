// What one level of erosion hands to the next.

import type { Field } from "../../core/field.ts";
import {
  between,
  type Grid,
  intersection,
  type Region,
  sampleOffset,
  wholeOf,
} from "../../core/grid.ts";

/** Several values for each point of a region: one plane after another. */
export interface Layers extends Region {
  readonly planes: Float32Array;
}

/** The planes of a level that a finer one starts from. */
export const COARSE = {
  /** The bedrock's height less the input's. */
  change: 0,
  /** The sediment's surface, carried on under the slopes beside it. On a river, its bed. */
  surface: 1,
  /** The sediment's depth. */
  cover: 2,
  /** For a river, the square metres that it drains. Otherwise 0. */
  area: 3,
  /** For a river, the step to its next point, as 3 · dy + dx. */
  flow: 4,
  /** The input's heights. */
  input: 5,
  /** How deep the ground is cut beside that around it, in rises of a usual step. */
  wear: 6,
} as const;

/** The planes of the last level. */
export const FINAL = { height: 0, cover: 1, wear: 2 } as const;

/** One plane as a field that shares its memory. */
export function planeOf({ x, y, width, height, planes }: Layers, plane: number): Field {
  const cells = width * height;
  return { x, y, width, height, data: planes.subarray(plane * cells, (plane + 1) * cells) };
}

/** Where a column or row of one grid falls among those of another. */
export function crossing(from: Grid, to: Grid, axis: 0 | 1): (at: number) => number {
  const ratio = from.cell[axis] / to.cell[axis], [own, other] = [from, to].map(sampleOffset);
  return (at) => (at + own) * ratio - other;
}

/** The points of `coarse` under a region of `fine`, and a margin of them. */
export function regionUnder(region: Region, fine: Grid, coarse: Grid, margin: number): Region {
  const [column, row] = [crossing(fine, coarse, 0), crossing(fine, coarse, 1)];
  const under = between(
    Math.floor(column(region.x)) - margin,
    Math.floor(row(region.y)) - margin,
    Math.ceil(column(region.x + region.width - 1)) + margin + 1,
    Math.ceil(row(region.y + region.height - 1)) + margin + 1,
  );
  return intersection(under, wholeOf(coarse));
}

/** The weights of the four points around a place that lies at `t` between the middle two. */
export type Weights = (t: number) => number[];

export const LINEAR: Weights = (t) => [0, 1 - t, t, 0];

export const CATMULL_ROM: Weights = (t) => [
  t * (t * (2 - t) - 1) / 2,
  (t * t * (3 * t - 5) + 2) / 2,
  t * (t * (4 - 3 * t) + 1) / 2,
  t * t * (t - 1) / 2,
];

/** The points by which a row is carried on past each end. */
const PAD = 6;

/** Interpolates a field of one grid at a region of another. Past its edge, the field stays level. */
export function interpolated(
  field: Field,
  from: Grid,
  region: Region,
  to: Grid,
  weights: Weights,
  out: Float32Array = new Float32Array(region.width * region.height),
): Float32Array {
  const across = tapsOf(
    region.x,
    region.width,
    crossing(to, from, 0),
    field.x,
    field.width,
    weights,
  );
  const down = tapsOf(
    region.y,
    region.height,
    crossing(to, from, 1),
    field.y,
    field.height,
    weights,
  );
  const { width, height } = region, line = new Float64Array(field.width + 2 * PAD);
  const first = Math.max(0, across.at[1] - 1);
  const last = Math.min(field.width - 1, across.at[4 * width - 2] + 1);
  const column = crossing(to, from, 0), left = Math.floor(column(region.x)) - field.x;
  const isDoubled = from.cell[0] === 2 * to.cell[0] && width > 1 && left >= 1 - PAD &&
    left + width / 2 + 3 < field.width + PAD;
  const isLate = Math.floor(column(region.x + 1)) - field.x > left;
  for (let j = 0; j < height; j++) {
    const sum = blendRows(line, field, down, 4 * j, first, last);
    if (isDoubled && Number.isFinite(sum)) {
      line.fill(line[PAD + first], 0, PAD + first).fill(line[PAD + last], PAD + last);
      doubleRow(out, j * width, width, line, PAD + left - 1, across.share, isLate);
    } else resampleRow(out, j * width, line, across);
  }
  return out;
}

/** For each point, the four that it is made from and their weights. */
interface Taps {
  readonly at: Int32Array;
  readonly share: Float64Array;
}

/** Blends some columns of four rows into `line`. Gives their sum, which shows any hole. */
function blendRows(
  line: Float64Array,
  { data, width }: Field,
  { at, share }: Taps,
  n: number,
  first: number,
  last: number,
): number {
  const a = at[n] * width, b = at[n + 1] * width, c = at[n + 2] * width, d = at[n + 3] * width;
  const p = share[n], q = share[n + 1], r = share[n + 2], s = share[n + 3];
  let sum = 0;
  for (let i = first; i <= last; i++) {
    sum += line[PAD + i | 0] = p * data[a + i | 0] + q * data[b + i | 0] + r * data[c + i | 0] +
      s * data[d + i | 0];
  }
  return sum;
}

function resampleRow(out: Float32Array, k: number, line: Float64Array, { at, share }: Taps): void {
  for (let i = 0; i < at.length; i += 4, k++) {
    out[k] = share[i] * line[PAD + at[i]] + share[i + 1] * line[PAD + at[i + 1]] +
      share[i + 2] * line[PAD + at[i + 2]] + share[i + 3] * line[PAD + at[i + 3]];
  }
}

/**
 * The same for points half as far apart, which take two sets of weights in turn and start from
 * `line[n]`. `isLate` if the second point's four lie one further on than the first's.
 */
function doubleRow(
  out: Float32Array,
  k: number,
  count: number,
  line: Float64Array,
  n: number,
  share: Float64Array,
  isLate: boolean,
): void {
  const end = k + count, one = isLate ? 4 : 0, two = 4 - one;
  const p = share[one], q = share[one + 1], r = share[one + 2], s = share[one + 3];
  const t = share[two], u = share[two + 1], v = share[two + 2], w = share[two + 3];
  let a = line[n], b = line[n + 1], c = line[n + 2];
  for (let i = isLate ? k - 1 : k, next = n + 3; i < end; i += 2, next++) {
    const d = line[next];
    if (i >= k) out[i] = p * a + q * b + r * c + s * d;
    if (i + 1 < end) out[i + 1] = t * a + u * b + v * c + w * d;
    a = b, b = c, c = d;
  }
}

function tapsOf(
  start: number,
  count: number,
  place: (at: number) => number,
  first: number,
  length: number,
  weights: Weights,
): Taps {
  const at = new Int32Array(4 * count), share = new Float64Array(4 * count);
  for (let i = 0; i < count; i++) {
    const there = place(start + i), whole = Math.floor(there);
    share.set(weights(there - whole), 4 * i);
    for (let n = 0; n < 4; n++) {
      // A point with no weight may be a hole, so the nearest stands in for it.
      const point = share[4 * i + n] === 0 ? Math.round(there) : whole + n - 1;
      at[4 * i + n] = Math.min(Math.max(point - first, 0), length - 1);
    }
  }
  return { at, share };
}
