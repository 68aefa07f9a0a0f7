import { type Field, indexOf } from "../../../lib/core/field.ts";
import { type Grid, type Pair, positionOf } from "../../../lib/core/grid.ts";
import { addVertex, type Geometry } from "./geometry.ts";
import { type Breathe, inSteps } from "./steps.ts";
import { WATER_TONE } from "./tones.ts";
import type { Triangulation } from "./triangulate.ts";

/** How cells become vertices. */
export interface SurfaceLayout {
  grid: Grid;
  /** The metres of y for a height of 1. */
  lift: number;
  /** The heights of the first and last colour. */
  span: Pair;
  /** Whether a cell has the colour of water. */
  isWet?(x: number, y: number): boolean;
}

/** The x and z of a cell's vertex: from the middle of the map, or an endless world's (0, 0). */
export function placeOf(grid: Grid, i: number, j: number): Pair {
  const { width, height, cell, endless } = grid;
  if (endless) return positionOf(grid, i, j);
  return [(i - (width - 1) / 2) * cell[0], (j - (height - 1) / 2) * cell[1]];
}

/** Adds a vertex at a place among the cells, and gives its number. `cell` says if it is water. */
export function addPoint(
  geometry: Geometry,
  { grid, lift, span: [low, high], isWet }: SurfaceLayout,
  place: Pair,
  height: number,
  cell: Pair = place,
): number {
  const [x, z] = placeOf(grid, place[0], place[1]);
  const tone = high > low ? Math.min(Math.max((height - low) / (high - low), 0), 1) : 0;
  return addVertex(geometry, x, height * lift, z, isWet?.(...cell) ? WATER_TONE : tone);
}

/** Adds a triangulation to an empty geometry, with each vertex at its cell's height. */
export async function addSurface(
  geometry: Geometry,
  { cells, triangles }: Triangulation,
  field: Field,
  layout: SurfaceLayout,
  breathe: Breathe,
): Promise<void> {
  await inSteps(cells.length / 2, breathe, (from, to) => {
    for (let k = 2 * from; k < 2 * to; k += 2) {
      const x = cells[k], y = cells[k + 1];
      addPoint(geometry, layout, [x, y], field.data[indexOf(field, x, y)]);
    }
  });
  await inSteps(triangles.length, breathe, (from, to) => {
    for (let k = from; k < to; k++) geometry.triangles.push(triangles[k]);
  });
  geometry.smooth = triangles.length / 3;
}
