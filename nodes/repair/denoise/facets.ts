import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Pair } from "../../../lib/core/grid.ts";

/** A unit normal for each cell of a field. A hole's is all zeros, so it is like no other. */
export interface Normals {
  x: Float32Array;
  y: Float32Array;
  z: Float32Array;
}

/** How many cells around a cell its normal depends on. */
export const NORMAL_REACH = 2;

/** Normals for this many cells, all of them holes. */
export function noNormals(length: number): Normals {
  const [x, y, z] = [0, 0, 0].map(() => new Float32Array(length));
  return { x, y, z };
}

/**
 * Horn's normals, but of the ground on each side of a cliff, not of its face. `cell` and `jump`,
 * the least rise that counts as a cliff along x and y, are in the heights' unit.
 */
export function normalsOf({ data, width, height }: Field, cell: Pair, jump: Pair): Normals {
  const east = risesOf(data, 1, jump[0]), south = risesOf(data, width, jump[1]);
  const normals = noNormals(data.length);
  for (let j = NORMAL_REACH; j < height - NORMAL_REACH; j++) {
    normalRow(normals, data, east, south, j * width, width, cell);
  }
  return normals;
}

/** The rise to the next cell. One that stands out from the rise before and after is left out. */
const risesOf = hotLoop((h: Float32Array, by: number, jump: number) => {
  const rises = new Float32Array(h.length).fill(NaN);
  for (let k = by; k < h.length - 2 * by; k++) {
    const rise = h[k + by] - h[k];
    const overBefore = rise - (h[k] - h[k - by] || 0);
    const overAfter = rise - (h[k + 2 * by] - h[k + by] || 0);
    const cliff = (overBefore > jump && overAfter > jump) ||
      (overBefore < -jump && overAfter < -jump);
    if (!cliff) rises[k] = rise;
  }
  return rises;
});

const normalRow = hotLoop((
  { x, y, z }: Normals,
  heights: Float32Array,
  east: Float32Array,
  south: Float32Array,
  start: number,
  width: number,
  [cellX, cellY]: Pair,
) => {
  for (let k = start + NORMAL_REACH; k < start + width - NORMAL_REACH; k++) {
    if (Number.isNaN(heights[k])) continue;
    const slopeX = meanRise(east, k, 1, width) / cellX;
    const slopeY = meanRise(south, k, width, 1) / cellY;
    const up = 1 / Math.sqrt(1 + slopeX * slopeX + slopeY * slopeY);
    x[k] = -slopeX * up, y[k] = -slopeY * up, z[k] = up;
  }
});

function meanRise(rises: Float32Array, k: number, by: number, across: number): number {
  let sum = 0, weights = 0;
  for (let side = -1; side <= 1; side++) {
    const weight = side === 0 ? 2 : 1, at = k + side * across;
    if (!Number.isNaN(rises[at])) sum += weight * rises[at], weights += weight;
    if (!Number.isNaN(rises[at - by])) sum += weight * rises[at - by], weights += weight;
  }
  return weights > 0 ? sum / weights : 0;
}
