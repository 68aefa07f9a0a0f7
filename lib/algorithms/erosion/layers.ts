// What one level of erosion hands to the next.

import { type Field, indexOf } from "../../core/field.ts";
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

/** Interpolates a field of one grid at a region of another. Past its edge, the field stays level. */
export function interpolated(
  field: Field,
  from: Grid,
  region: Region,
  to: Grid,
  weights: Weights,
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
  const { width, height } = region, { data } = field, out = new Float32Array(width * height);
  const line = new Float64Array(field.width), { at, share } = across;
  for (let j = 0; j < height; j++) {
    const [a, b, c, d] = down.at.subarray(4 * j, 4 * j + 4).map((row) =>
      indexOf(field, field.x, field.y + row)
    );
    const [p, q, r, s] = down.share.subarray(4 * j, 4 * j + 4);
    for (let i = at[0], last = at[4 * width - 1]; i <= last; i++) {
      line[i] = p * data[a + i] + q * data[b + i] + r * data[c + i] + s * data[d + i];
    }
    for (let i = 0, k = j * width; i < 4 * width; i += 4, k++) {
      out[k] = share[i] * line[at[i]] + share[i + 1] * line[at[i + 1]] +
        share[i + 2] * line[at[i + 2]] + share[i + 3] * line[at[i + 3]];
    }
  }
  return out;
}

function tapsOf(
  start: number,
  count: number,
  place: (at: number) => number,
  first: number,
  length: number,
  weights: Weights,
) {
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
