import type { Field } from "../core/field.ts";
import { cropped, type Grid, grow, type Pair, type Region } from "../core/grid.ts";

/** The cell that a position shows when the edges are mirrors: … 2 1 | 0 1 2 … */
export function mirrored(position: number, length: number): number {
  if (position >= 0 && position < length) return position;
  const period = 2 * (length - 1);
  const folded = period && Math.abs(position) % period;
  return folded < length ? folded : period - folded;
}

/** How many of the positions from `first` to `last` show a cell. */
export function timesMirrored(cell: number, first: number, last: number, length: number): number {
  const period = Math.max(1, 2 * (length - 1));
  const hits = (offset: number) =>
    Math.floor((last - offset) / period) - Math.floor((first - 1 - offset) / period);
  return hits(cell) + (cell > 0 && cell < length - 1 ? hits(-cell) : 0);
}

/**
 * For a filter that counts from a map's edges: the part of a grid that lies within its reach of a
 * region, as a map of its own, and the function that moves a field onto that map.
 */
export function mapAround(
  region: Region,
  reach: Pair,
  grid: Grid,
): [map: Grid, moved: (field: Field) => Field] {
  if (!grid.endless) return [grid, (field) => field];
  const around = grow(region, reach, grid);
  return [cropped(grid, around), (one) => ({ ...one, x: one.x - around.x, y: one.y - around.y })];
}
