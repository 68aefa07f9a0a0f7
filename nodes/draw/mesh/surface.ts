import { type Field, indexOf } from "../../../lib/core/field.ts";
import { type Grid, type Pair, positionOf } from "../../../lib/core/grid.ts";
import { addVertex, type Geometry } from "./geometry.ts";
import { type Breathe, inSteps } from "./steps.ts";
import type { Triangulation } from "./triangulate.ts";

/** How cells become vertices. */
export interface SurfaceLayout {
  grid: Grid;
  /** The metres of y for a height of 1. */
  lift: number;
  /** The heights of the first and last colour. */
  span: Pair;
}

/** The x and z of a cell's vertex: from the middle of the map, or an endless world's (0, 0). */
export function placeOf(grid: Grid, i: number, j: number): Pair {
  const { width, height, cell, endless } = grid;
  if (endless) return positionOf(grid, i, j);
  return [(i - (width - 1) / 2) * cell[0], (j - (height - 1) / 2) * cell[1]];
}

/** Adds a triangulation to an empty geometry, with each vertex at its cell's height. */
export async function addSurface(
  geometry: Geometry,
  { cells, triangles }: Triangulation,
  field: Field,
  { grid, lift, span: [low, high] }: SurfaceLayout,
  breathe: Breathe,
): Promise<void> {
  await inSteps(cells.length / 2, breathe, (from, to) => {
    for (let k = 2 * from; k < 2 * to; k += 2) {
      const ground = field.data[indexOf(field, cells[k], cells[k + 1])];
      const [x, z] = placeOf(grid, cells[k], cells[k + 1]);
      addVertex(
        geometry,
        x,
        ground * lift,
        z,
        high > low ? Math.min(Math.max((ground - low) / (high - low), 0), 1) : 0,
      );
    }
  });
  await inSteps(triangles.length, breathe, (from, to) => {
    for (let k = from; k < to; k++) geometry.triangles.push(triangles[k]);
  });
  geometry.smooth = triangles.length / 3;
}
