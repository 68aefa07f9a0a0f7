import { type Field, indexOf } from "../../../lib/core/field.ts";
import { type Grid, type Pair, positionOf } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { addVertex, enclose, type Geometry } from "./geometry.ts";
import type { Breathe } from "./steps.ts";
import { WATER_TONE } from "./tones.ts";
import type { Triangulation } from "./block.ts";

/** Few, so that the loop is soon called again in its compiled form. */
const PLACED_AT_ONCE = 2 ** 12;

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

/**
 * Adds a triangulation to an empty geometry, with each vertex at its cell's height. It takes the
 * triangles and normals over.
 */
export async function addSurface(
  geometry: Geometry,
  { cells, triangles, normals }: Triangulation,
  field: Field,
  layout: SurfaceLayout,
  breathe: Breathe,
): Promise<void> {
  const vertices = cells.length / 2;
  geometry.positions.takeOver(new Float64Array(3 * vertices));
  geometry.tones.takeOver(new Float64Array(vertices));
  geometry.triangles.takeOver(triangles);
  geometry.normals = normals;
  geometry.smooth = triangles.length / 3;
  const places = [field.width, field.height].map((length, axis) =>
    Float64Array.from({ length }, (_, n) => placeOf(layout.grid, field.x + n, field.y + n)[axis])
  );
  for (let from = 0; from < vertices; from += PLACED_AT_ONCE) {
    const to = Math.min(from + PLACED_AT_ONCE, vertices);
    placeVertices(geometry, cells, field, layout, places, from, to);
    await breathe();
  }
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
  const positions = geometry.positions.data,
    tones = geometry.tones.data,
    { normals, box } = geometry;
  const perX = lift / grid.cell[0], perZ = lift / grid.cell[1];
  for (let n = from; n < to; n++) {
    const i = cells[2 * n], j = cells[2 * n + 1], height = field.data[indexOf(field, i, j)];
    const x = easts[i - field.x], y = height * lift, z = souths[j - field.y];
    positions[3 * n] = x, positions[3 * n + 1] = y, positions[3 * n + 2] = z;
    if (x < box[0] || y < box[1] || z < box[2] || x > box[3] || y > box[4] || z > box[5]) {
      enclose(geometry, x, y, z);
    }
    normals[3 * n] *= perX;
    normals[3 * n + 2] *= perZ;
    tones[n] = isWet?.(i, j) ? WATER_TONE : toneOf(height, span);
  }
});

function toneOf(height: number, span: Pair): number {
  const low = span[0], high = span[1];
  return high > low ? Math.min(Math.max((height - low) / (high - low), 0), 1) : 0;
}
