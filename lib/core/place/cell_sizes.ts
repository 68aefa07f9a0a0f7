// The size of each cell of a map on which it changes, as plain data for kernels.

import type { Grid, Pair } from "../grid.ts";
import { hotLoop } from "../hot_loop.ts";
import { lazy } from "../lazy.ts";

/** Cells that were measured on a lattice. It is plain data, so `prepare` may return it. */
export interface CellSizes {
  /** The lattice's columns, rising. There is one if cells only change from row to row. */
  readonly columns: Float64Array;
  /** The lattice's rows, rising. */
  readonly rows: Float64Array;
  /**
   * Three lengths in metres for each point, row by row: the cell's width, and how far the next
   * row's cell lies along the row (shear) and square to it (depth). These interpolate better than
   * sides and an angle.
   */
  readonly frames: Float32Array;
}

/** The shapes of a run of cells: their sides in metres, and the cosine of the angle between. */
export interface CellRow {
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly skew: Float32Array;
}

/**
 * How a grid's cells change across it, to about 0.2%. Nothing if `grid.cell` holds everywhere to
 * 0.4%, or is not the size that the grid's place implies, and so was given.
 */
export async function cellSizesOf(grid: Grid): Promise<CellSizes | undefined> {
  if (!grid.geo?.crs || grid.cellAssumed) return undefined;
  const { measureCells } = await lazy<typeof import("./cell_lattice.ts")>(
    "lib/core/place/cell_lattice.ts",
  );
  return measureCells(grid);
}

/** Room for a run of cells. */
export function cellRow(length: number): CellRow {
  const [x, y, skew] = [0, 1, 2].map(() => new Float32Array(length));
  return { x, y, skew };
}

/**
 * Fills `out` with the cells of row `y`, from column `x` on. A cell's values never depend on `x`.
 * Past the map's edge they are those of the edge.
 */
export function cellsInRow(out: CellRow, sizes: CellSizes, x: number, y: number): void {
  const { columns, rows, frames } = sizes, last = columns.length - 1, length = out.x.length;
  const above = lineBefore(rows, y), below = Math.min(above + 1, rows.length - 1);
  const down = below > above ? Math.max(0, y - rows[above]) / (rows[below] - rows[above]) : 0;
  const at = (column: number, part: number) => {
    const top = frames[3 * (above * (last + 1) + column) + part];
    return top + down * (frames[3 * (below * (last + 1) + column) + part] - top);
  };
  const frameAt = (column: number) => [at(column, 0), at(column, 1), at(column, 2)];
  for (let i = 0; i < length;) {
    const left = lineBefore(columns, x + i), before = x + i < columns[0];
    const next = before ? columns[0] : columns[left + 1] ?? Infinity;
    const end = Math.min(length, Math.ceil(next) - x);
    if (before || left === last) fillRun(out, i, end, frameAt(left));
    else {
      const gap = next - columns[left];
      interpolateRun(out, i, end, frameAt(left), frameAt(left + 1), x, columns[left], 1 / gap);
    }
    i = end;
  }
}

/** The last line that is not past a cell, or the first. */
function lineBefore(lines: Float64Array, cell: number): number {
  let low = 0;
  for (let high = lines.length; high - low > 1;) {
    const middle = low + high >> 1;
    if (lines[middle] <= cell) low = middle;
    else high = middle;
  }
  return low;
}

function fillRun(out: CellRow, start: number, end: number, [width, shear, depth]: number[]): void {
  const side = Math.sqrt(shear * shear + depth * depth);
  out.x.fill(width, start, end);
  out.y.fill(side, start, end);
  out.skew.fill(heldSkew(shear / side), start, end);
}

const interpolateRun = hotLoop((
  { x, y, skew }: CellRow,
  start: number,
  end: number,
  [width, shear, depth]: number[],
  to: number[],
  first: number,
  line: number,
  perCell: number,
) => {
  const wider = to[0] - width, further = to[1] - shear, deeper = to[2] - depth;
  for (let i = start; i < end; i++) {
    const share = (first + i - line) * perCell;
    const along = shear + share * further, across = depth + share * deeper;
    const side = Math.sqrt(along * along + across * across);
    x[i] = width + share * wider, y[i] = side, skew[i] = heldSkew(along / side);
  }
});

/** Keeps a skew from rounding to ±1, which would leave the cell no area. */
function heldSkew(skew: number): number {
  return skew > 0.999999 ? 0.999999 : skew < -0.999999 ? -0.999999 : skew;
}

/**
 * Turns rises into the true gradient, in place. `east` and `south` come as the rise from each cell
 * to the next column and row, in units of `metres`. They leave as the slope along the row, and
 * the slope square to that on the ground, toward the map's bottom.
 */
export const gradientRow: (
  east: Float32Array | Float64Array,
  south: Float32Array | Float64Array,
  cells: CellRow,
  metres: number,
) => void = hotLoop((east, south, { x, y, skew }, metres) => {
  for (let i = 0; i < east.length; i++) {
    const along = east[i] * metres / x[i];
    east[i] = along;
    south[i] = slopeAcross(along, south[i] * metres / y[i], skew[i]);
  }
});

/** The slope square to a row, from those along a cell's two sides. */
export function slopeAcross(alongX: number, alongY: number, skew: number): number {
  return skew === 0 ? alongY : (alongY - skew * alongX) / Math.sqrt(1 - skew * skew);
}

/** The cells of the same ground when each is so many times wider and higher. */
export function coarserSizes({ columns, rows, frames }: CellSizes, [wide, high]: Pair): CellSizes {
  return {
    columns: columns.map((column) => (column + 0.5) / wide - 0.5),
    rows: rows.map((row) => (row + 0.5) / high - 0.5),
    frames: frames.map((length, k) => length * (k % 3 === 0 ? wide : high)),
  };
}
