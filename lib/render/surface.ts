import { sharedBuffer } from "../core/portable.ts";
import { hotLoop } from "../core/hot_loop.ts";
import { copyRegion, type Field, rowOf } from "../core/field.ts";
import type { Grid, Pair, Region } from "../core/grid.ts";
import { waterRow } from "../algorithms/water_level.ts";
import type { Flood } from "./shore.ts";

/** A copy of what light falls on in a region: the ground, or water where that is higher. */
export function surfaceOf(
  field: Field,
  region: Region,
  flood?: Flood,
  data: Float32Array = new Float32Array(region.width * region.height),
): Field {
  const surface = { ...region, data };
  copyRegion(surface, field);
  if (!flood) return surface;
  const levels = new Float32Array(region.width);
  for (let y = region.y; y < region.y + region.height; y++) {
    const row = rowOf(surface, y);
    waterRow(levels, field, flood.surface, flood, y, region);
    for (let i = 0; i < row.length; i++) if (levels[i] > row[i]) row[i] = levels[i];
  }
  return surface;
}

/** A field in memory that all threads share. */
export function sharedField({ x, y, width, height }: Region): Field {
  return { x, y, width, height, data: new Float32Array(sharedBuffer(4 * width * height)) };
}

/** The value a share of the way from `a` to `b` or, if either is missing, the nearer of them. */
export function blend(a: number, b: number, share: number): number {
  const value = a + share * (b - a);
  return Number.isNaN(value) ? share < 0.5 ? a : b : value;
}

/**
 * Fills `row` with what an overview of the grid has from the grid's cell (x, y) eastward, moved by
 * (dx, dy) cells. Points off the map are NaN.
 */
export const enlargeRow = hotLoop(
  (row: Float32Array, overview: Field, grid: Grid, [x, y]: Pair, [dx, dy]: Pair): void => {
    const { data, width, height } = overview;
    const perX = width / grid.width, v = (y + 0.5 + dy) * height / grid.height - 0.5;
    row.fill(NaN);
    if (v < -0.5 || v > height - 0.5) return;
    const above = Math.max(Math.floor(v), 0) * width | 0, down = v - Math.floor(v);
    const below = Math.min(Math.ceil(v), height - 1) * width | 0;
    let column = -2, west = NaN, east = NaN;
    for (let i = 0; i < row.length; i++) {
      const u = (x + i + 0.5 + dx) * perX - 0.5;
      if (u < -0.5 || u > width - 0.5) continue;
      if (u >= column + 1) {
        column = Math.floor(u) | 0;
        const left = Math.max(column, 0), right = Math.min(column + 1, width - 1);
        west = blend(data[above + left], data[below + left], down);
        east = blend(data[above + right], data[below + right], down);
      }
      row[i] = blend(west, east, u - column);
    }
  },
);
