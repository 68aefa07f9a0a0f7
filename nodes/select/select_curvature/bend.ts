import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import { type Grid, type Pair, wholeOf } from "../../../lib/core/grid.ts";
import { type CellRun, type CellSizes, cellsWithin } from "../../../lib/core/place/cell_sizes.ts";

/** A pair of cells on opposite sides of a cell, as the offset to one of them. */
interface Probe {
  x: number;
  y: number;
  squareMetres: number;
}

const RINGS = 3;
const PAIRS_IN_A_RING = 6;

/** Rings, as a share of the radius. Each is turned a little, so that no direction stands out. */
const SPOKES = Array.from({ length: RINGS * PAIRS_IN_A_RING }, (_, k) => {
  const turn = Math.PI * k / (RINGS * PAIRS_IN_A_RING);
  return { share: (k % RINGS + 1) / RINGS, cos: Math.cos(turn), sin: Math.sin(turn) };
});

/** Where cells shrink to nothing, probes go no more than this many times as far as at the centre. */
const MOST_STRETCH = 16;

/** How many cells away the probes for a radius lie at most, along x and y. */
export function probeReach(radius: number, grid: Grid, sizes?: CellSizes): Pair {
  const { width, height } = wholeOf(grid), usual = grid.cell.map((side) => radius / side);
  const most = sizes ? cellsWithin(sizes, radius).map(Math.ceil) : usual;
  const [across, down] = [width, height].map((cells, axis) =>
    Math.max(1, Math.min(most[axis], Math.ceil(MOST_STRETCH * usual[axis]), cells))
  );
  return [across, down];
}

/** Probes on rings that are round on the ground, out to a radius or as far as `reach` allows. */
export function probesFor(radius: number, { cell, shear, depth }: CellRun, reach: Pair): Probe[] {
  const across = Math.min(radius / cell[0], reach[0]), down = Math.min(radius / depth, reach[1]);
  const widest = Math.ceil(reach[0]);
  return SPOKES.map(({ share, cos, sin }) => {
    const y = Math.round(Math.max(1, share * down) * sin);
    const column = Math.round(Math.max(1, share * across) * cos - y * shear / cell[0]);
    const x = Math.max(-widest, Math.min(column, widest));
    return { x, y, squareMetres: (x * cell[0] + y * shear) ** 2 + (y * depth) ** 2 };
  });
}

/**
 * Fills a row, which starts at a cell of the map, with the angle in degrees whose tangent is `gain`
 * times the mean curvature. Convex ground is positive. A pair that lacks a cell is left out.
 */
export const bendRow = hotLoop((
  out: Float32Array,
  field: Field,
  grid: Grid,
  [left, y]: Pair,
  probes: readonly Probe[],
  gain: number,
): void => {
  const { data } = field, whole = wholeOf(grid), x = left - whole.x;
  const start = indexOf(field, left, y);
  const bulges = new Float64Array(out.length), squares = new Float64Array(out.length);
  for (const { x: dx, y: dy, squareMetres } of probes) {
    if (y - dy < whole.y || y + dy >= whole.y + whole.height) continue;
    const apart = dy * field.width + dx;
    const end = Math.min(out.length, whole.width - Math.abs(dx) - x);
    for (let i = Math.max(0, Math.abs(dx) - x); i < end; i++) {
      const bulge = 2 * data[start + i] - data[start + i - apart] - data[start + i + apart];
      if (Number.isNaN(bulge)) continue;
      bulges[i] += bulge;
      squares[i] += squareMetres;
    }
  }
  for (let i = 0; i < out.length; i++) {
    const bend = Math.atan(gain * bulges[i] / (squares[i] || 1)) * 180 / Math.PI;
    out[i] = Number.isNaN(data[start + i]) ? NaN : bend;
  }
});
