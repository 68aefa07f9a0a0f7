import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { addVertex, type Geometry } from "./geometry.ts";
import { type Breathe, inSteps } from "./steps.ts";
import type { Triangulation } from "./triangulate.ts";

/** Where a map's cells stand. The middle of the map is at x = 0 and z = 0. */
export interface SurfaceLayout {
  grid: Grid;
  /** The metres of y for a height of 1. */
  lift: number;
  /** The heights of the first and last colour. */
  span: Pair;
}

/** Stands a triangulation on the heights of its cells, in an empty geometry. */
export async function addSurface(
  geometry: Geometry,
  { cells, triangles }: Triangulation,
  field: Field,
  { grid: { width, height, cell }, lift, span: [low, high] }: SurfaceLayout,
  breathe: Breathe,
): Promise<void> {
  await inSteps(cells.length / 2, breathe, (from, to) => {
    for (let k = 2 * from; k < 2 * to; k += 2) {
      const ground = field.data[indexOf(field, cells[k], cells[k + 1])];
      addVertex(
        geometry,
        (cells[k] - (width - 1) / 2) * cell[0],
        ground * lift,
        (cells[k + 1] - (height - 1) / 2) * cell[1],
        high > low ? Math.min(Math.max((ground - low) / (high - low), 0), 1) : 0,
      );
    }
  });
  await inSteps(triangles.length, breathe, (from, to) => {
    for (let k = from; k < to; k++) geometry.triangles.push(triangles[k]);
  });
  geometry.smooth = triangles.length / 3;
}
