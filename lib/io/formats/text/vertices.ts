// Thins scattered points to the vertices that a grid can show.

import type { Tools } from "../../../core/definition.ts";
import type { Size } from "../rasters.ts";

/** So many points in one cell count as one at their mean, or the cell would sample their noise. */
export const CROWD = 4;

const BETWEEN_BREATHS = 2 ** 16;

/** Points on a grid, row of cells by row of cells. */
export interface Vertices {
  /** The column and row of each. Whole numbers are the corners of cells. */
  places: Float64Array;
  heights: Float64Array;
  /** 1 for each that is the mean of a crowded cell. */
  crowded: Uint8Array;
}

/**
 * Merges the points of each crowded cell, and those at one place. `points` has a column, a row and
 * a height for each. Their order has no effect.
 */
export async function verticesOf(
  points: Float64Array,
  { width, height }: Size,
  { breathe }: Tools,
): Promise<Vertices> {
  const count = points.length / 3;
  const rowOf = (at: number) => Math.max(0, Math.min(height - 1, Math.floor(points[at + 1])));
  const columnOf = (at: number) => Math.max(0, Math.min(width - 1, Math.floor(points[at])));
  const ends = new Uint32Array(height + 1), order = new Uint32Array(count);
  for (let at = 0; at < points.length; at += 3) ends[rowOf(at) + 1]++;
  for (let row = 1; row < height; row++) ends[row] += ends[row - 1];
  for (let at = 0; at < points.length; at += 3) order[ends[rowOf(at)]++] = at;

  const places = new Float64Array(2 * count), heights = new Float64Array(count);
  const crowded = new Uint8Array(count);
  const byPlace = (a: number, b: number) => points[a] - points[b] || points[a + 1] - points[b + 1];
  let kept = 0;
  function addMean(from: number, to: number): void {
    let x = 0, y = 0, z = 0;
    for (let k = from; k < to; k++) {
      x += points[order[k]];
      y += points[order[k] + 1];
      z += points[order[k] + 2];
    }
    places[2 * kept] = x / (to - from);
    places[2 * kept + 1] = y / (to - from);
    heights[kept++] = z / (to - from);
  }
  function addCell(from: number, to: number): void {
    let distinct = 1;
    for (let k = from + 1; k < to; k++) if (byPlace(order[k - 1], order[k])) distinct++;
    if (distinct >= CROWD) {
      crowded[kept] = 1;
      return addMean(from, to);
    }
    for (let k = from + 1; k <= to; k++) {
      if (k < to && !byPlace(order[from], order[k])) continue;
      addMean(from, k);
      from = k;
    }
  }
  for (let row = 0, from = 0, breathed = 0; row < height; row++) {
    const end = ends[row];
    if (from === end) continue;
    order.subarray(from, end).sort((a, b) => byPlace(a, b) || points[a + 2] - points[b + 2]);
    for (let k = from + 1; k <= end; k++) {
      if (k < end && columnOf(order[k]) === columnOf(order[from])) continue;
      addCell(from, k);
      from = k;
    }
    if (end - breathed < BETWEEN_BREATHS) continue;
    breathed = end;
    await breathe();
  }
  return {
    places: places.subarray(0, 2 * kept),
    heights: heights.subarray(0, kept),
    crowded: crowded.subarray(0, kept),
  };
}
