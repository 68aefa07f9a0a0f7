import { type Field, indexOf } from "../../../lib/core/field.ts";
import { type Grid, type Pair, positionOf } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { addVertex, type Geometry, setPosition } from "./geometry.ts";
import { type Breathe, inSteps } from "./steps.ts";
import { WATER_TONE } from "./tones.ts";
import type { Triangulation } from "./block.ts";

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
  { grid, lift, span, isWet }: SurfaceLayout,
  place: Pair,
  height: number,
  cell: Pair = place,
): number {
  const [x, z] = placeOf(grid, place[0], place[1]);
  const tone = isWet?.(...cell) ? WATER_TONE : toneOf(height, span);
  return addVertex(geometry, x, height * lift, z, tone);
}

/** Adds a triangulation to an empty geometry, with each vertex at its cell's height. It takes the normals over. */
export async function addSurface(
  geometry: Geometry,
  { cells, triangles, normals }: Triangulation,
  field: Field,
  layout: SurfaceLayout,
  breathe: Breathe,
): Promise<void> {
  geometry.normals = normals;
  geometry.positions.extend(3 * cells.length / 2);
  geometry.tones.extend(cells.length / 2);
  const places = [field.width, field.height].map((length, axis) =>
    Float64Array.from({ length }, (_, n) => placeOf(layout.grid, field.x + n, field.y + n)[axis])
  );
  await inSteps(cells.length / 2, breathe, (from, to) => {
    placeVertices(geometry, cells, field, layout, places, from, to);
  });
  geometry.triangles.extend(triangles.length);
  geometry.triangles.data.set(triangles);
  geometry.smooth = triangles.length / 3;
}

const placeVertices = hotLoop((
  geometry: Geometry,
  cells: Int32Array,
  field: Field,
  { grid, lift, span, isWet }: SurfaceLayout,
  [easts, souths]: Float64Array[],
  from: number,
  to: number,
) => {
  const tones = geometry.tones.data, { normals } = geometry;
  const perX = lift / grid.cell[0], perZ = lift / grid.cell[1];
  for (let n = from; n < to; n++) {
    const x = cells[2 * n], y = cells[2 * n + 1], height = field.data[indexOf(field, x, y)];
    setPosition(geometry, n, easts[x - field.x], height * lift, souths[y - field.y]);
    normals[3 * n] *= perX;
    normals[3 * n + 2] *= perZ;
    tones[n] = isWet?.(x, y) ? WATER_TONE : toneOf(height, span);
  }
});

function toneOf(height: number, span: Pair): number {
  const low = span[0], high = span[1];
  return high > low ? Math.min(Math.max((height - low) / (high - low), 0), 1) : 0;
}
