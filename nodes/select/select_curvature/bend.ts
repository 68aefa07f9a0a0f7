import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import { type Grid, type Pair, wholeOf } from "../../../lib/core/grid.ts";

/** Pairs of cells on opposite sides of a cell, as the offset to one of each. */
export interface Probes {
  offsets: { x: number; y: number; squareMetres: number }[];
  reach: Pair;
}

const RINGS = 3;
const PAIRS_IN_A_RING = 6;

/** Probes on rings out to a radius. Each ring is turned a little, so that no direction stands out. */
export function probesFor(radius: number, grid: Grid): Probes {
  const { cell } = grid, { width, height } = wholeOf(grid);
  const [across, down] = [width, height].map((cells, axis) => Math.min(radius / cell[axis], cells));
  const offsets = Array.from({ length: RINGS * PAIRS_IN_A_RING }, (_, k) => {
    const share = (k % RINGS + 1) / RINGS, turn = Math.PI * k / (RINGS * PAIRS_IN_A_RING);
    const x = Math.round(Math.max(1, share * across) * Math.cos(turn));
    const y = Math.round(Math.max(1, share * down) * Math.sin(turn));
    return { x, y, squareMetres: (x * cell[0]) ** 2 + (y * cell[1]) ** 2 };
  });
  return { offsets, reach: [Math.max(1, across), Math.max(1, down)] };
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
  { offsets }: Probes,
  gain: number,
): void => {
  const { data } = field, whole = wholeOf(grid), x = left - whole.x;
  const start = indexOf(field, left, y);
  const bulges = new Float64Array(out.length), squares = new Float64Array(out.length);
  for (const { x: dx, y: dy, squareMetres } of offsets) {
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
