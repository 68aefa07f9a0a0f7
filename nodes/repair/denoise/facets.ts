import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";

/**
 * For each cell of a field, the x, y and z of its unit normal, and then those of its smoothed one.
 * They are all zeros in a hole, and where holes hide the slope, so such a cell is like no other.
 */
export type Normals = Float64Array;

/** The floats that a cell has in `Normals`, and where among them its smoothed normal starts. */
export const NORMAL_FLOATS = 6, SMOOTHED = 3;

/** Columns of a field's row whose cells are alike, with their limits. Lengths are in the heights' unit. */
export interface Run {
  start: number;
  end: number;
  /** The cell's width, and how far the next row lies along this one and square to it. */
  cellX: number;
  shear: number;
  depth: number;
  /** The least cosine between two normals that are alike. */
  alike: number;
  /** The least rise that counts as a cliff, along x and y. */
  jump: Pair;
}

/** How many cells around a cell its normal depends on. */
export const NORMAL_REACH = 2;

/**
 * Horn's normals, but of the ground on each side of a cliff, not of its face. `rows` has the runs
 * that cover each of the field's rows, and `grid` is the whole map.
 */
export function findNormals(
  normals: Normals,
  { data, width, height }: Field,
  rows: readonly Run[][],
  grid: Grid,
): void {
  const [east, south] = [0, 0].map(() => new Float32Array(data.length).fill(NaN));
  // Across a map that is one cell wide, the ground counts as level.
  if (grid.width === 1) east.fill(0);
  if (grid.height === 1) south.fill(0);
  for (let j = 0, k = 0; j < height; j++, k += width) {
    for (const { start, end, jump } of rows[j]) {
      findRises(east, data, k + start, k + end, 1, jump[0]);
      findRises(south, data, k + start, k + end, width, jump[1]);
    }
  }
  normals.fill(0);
  for (let j = NORMAL_REACH; j < height - NORMAL_REACH; j++) {
    for (const run of rows[j]) normalRow(normals, data, east, south, j * width, width, run);
  }
}

/** The rise to the next cell. One that stands out from the rise before and after is left out. */
const findRises = hotLoop((
  rises: Float32Array,
  h: Float32Array,
  start: number,
  end: number,
  by: number,
  jump: number,
) => {
  for (let k = Math.max(start, by), stop = Math.min(end, h.length - 2 * by); k < stop; k++) {
    const rise = h[k + by] - h[k];
    const overBefore = rise - (h[k] - h[k - by] || 0);
    const overAfter = rise - (h[k + 2 * by] - h[k + by] || 0);
    const cliff = (overBefore > jump && overAfter > jump) ||
      (overBefore < -jump && overAfter < -jump);
    if (!cliff && rise === rise) rises[k] = rise;
  }
});

const normalRow = hotLoop((
  normals: Normals,
  heights: Float32Array,
  east: Float32Array,
  south: Float32Array,
  row: number,
  width: number,
  { start, end, cellX, shear, depth }: Run,
) => {
  const stop = row + Math.min(end, width - NORMAL_REACH);
  for (let k = row + Math.max(start, NORMAL_REACH); k < stop; k++) {
    if (Number.isNaN(heights[k])) continue;
    let riseX = meanRise(east, k, 1, width), riseY = meanRise(south, k, width, 1);
    if (Number.isNaN(riseX + riseY)) {
      if (isBesideHole(heights, k, width)) continue;
      // It is the top of a wall or the floor of a ditch, with a cliff on each side.
      riseX ||= 0, riseY ||= 0;
    }
    const slopeX = riseX / cellX, slopeY = (riseY - shear * slopeX) / depth;
    const up = 1 / Math.sqrt(1 + slopeX * slopeX + slopeY * slopeY);
    const at = NORMAL_FLOATS * k;
    normals[at] = -slopeX * up, normals[at + 1] = -slopeY * up, normals[at + 2] = up;
  }
});

function isBesideHole(heights: Float32Array, k: number, width: number): boolean {
  return [k - width, k, k + width].some((n) =>
    Number.isNaN(heights[n - 1] + heights[n] + heights[n + 1])
  );
}

/** NaN if holes and cliffs leave no rise. */
function meanRise(rises: Float32Array, k: number, by: number, across: number): number {
  const before = k - across, after = k + across;
  const all = rises[before] + rises[before - by] + 2 * (rises[k] + rises[k - by]) + rises[after] +
    rises[after - by];
  return Number.isNaN(all) ? meanOfKnown(rises, k, by, across) : all / 8;
}

function meanOfKnown(rises: Float32Array, k: number, by: number, across: number): number {
  let sum = 0, weights = 0;
  for (let side = -1; side <= 1; side++) {
    const weight = side === 0 ? 2 : 1, at = k + side * across;
    if (!Number.isNaN(rises[at])) sum += weight * rises[at], weights += weight;
    if (!Number.isNaN(rises[at - by])) sum += weight * rises[at - by], weights += weight;
  }
  return sum / weights;
}
