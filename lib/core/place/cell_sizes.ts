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

/** Cells of a row that have about the same shape. Lengths are in metres. */
export interface CellRun {
  /** The first column, and the one after the last. */
  readonly start: number;
  readonly end: number;
  /** The distances to the next cell along x and y. */
  readonly cell: Pair;
  /** The parts of the second that lie along the row, and square to it. */
  readonly shear: number;
  readonly depth: number;
}

/** The share by which cells may change from one end of a run to the other. */
const RUN_CHANGE = 0.003;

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
  for (const { start, end, line, gap, from, to } of gapsInRow(sizes, x, y, out.x.length)) {
    if (gap === Infinity) fillRun(out, start - x, end - x, from);
    else interpolateRun(out, start - x, end - x, from, to, x, line, 1 / gap);
  }
}

/**
 * Cuts `length` cells of row `y`, from column `x` on, into runs whose cells are alike, so that a
 * kernel for one size of cell can take each in turn. A cell's run has the same shape whatever `x`
 * is. Without `sizes` there is one run, of `cell`.
 */
export function runsInRow(
  sizes: CellSizes | undefined,
  cell: Pair,
  [x, y]: Pair,
  length: number,
): CellRun[] {
  if (!sizes) return [{ start: x, end: x + length, cell, shear: 0, depth: cell[1] }];
  const runs: CellRun[] = [];
  for (const { start, end, line, gap, from, to } of gapsInRow(sizes, x, y, length)) {
    const change = Math.max(
      Math.abs(to[0] - from[0]) / Math.min(from[0], to[0]),
      Math.max(Math.abs(to[1] - from[1]), Math.abs(to[2] - from[2])) / Math.min(from[2], to[2]),
    );
    const first = Math.ceil(line), cells = Math.ceil(line + gap) - first;
    const each = Math.max(1, Math.floor(Math.min(cells, gap * RUN_CHANGE / change)));
    for (let at = start; at < end;) {
      let next = end, share = 0;
      if (gap < Infinity) {
        const own = at - (at - first) % each;
        next = Math.min(own + each, first + cells);
        share = ((own + next - 1) / 2 - line) / gap;
      }
      const [width, shear, depth] = from.map((value, k) => value + share * (to[k] - value));
      const side = Math.sqrt(shear * shear + depth * depth);
      runs.push({ start: at, end: at = Math.min(next, end), cell: [width, side], shear, depth });
    }
  }
  return runs;
}

/** The least and the greatest length of a cell's side, along x and along y. */
export function spansOf({ frames }: CellSizes): [x: Pair, y: Pair] {
  const spans: [number, number][] = [[Infinity, 0], [Infinity, 0]];
  for (let k = 0; k < frames.length; k += 3) {
    [frames[k], Math.hypot(frames[k + 1], frames[k + 2])].forEach((side, axis) => {
      spans[axis] = [Math.min(spans[axis][0], side), Math.max(spans[axis][1], side)];
    });
  }
  return [spans[0], spans[1]];
}

/** The most columns, and the most rows, that a distance on the ground crosses anywhere. */
export function cellsWithin({ frames }: CellSizes, metres: number): Pair {
  let across = 0, down = 0;
  for (let k = 0; k < frames.length; k += 3) {
    across = Math.max(across, metres * Math.hypot(1, frames[k + 1] / frames[k + 2]) / frames[k]);
    down = Math.max(down, metres / frames[k + 2]);
  }
  return [across, down];
}

/**
 * The parts of a row between the lattice's columns. Each lies in a `gap` that starts at `line`, with
 * the frames `from` and `to` at its ends. Outside the lattice the gap is infinite.
 */
function gapsInRow({ columns, rows, frames }: CellSizes, x: number, y: number, length: number) {
  const above = lineBefore(rows, y), below = Math.min(above + 1, rows.length - 1);
  const down = below > above ? Math.max(0, y - rows[above]) / (rows[below] - rows[above]) : 0;
  const frameAt = (column: number) =>
    [0, 1, 2].map((part) => {
      const top = frames[3 * (above * columns.length + column) + part];
      return top + down * (frames[3 * (below * columns.length + column) + part] - top);
    });
  const gaps = [];
  for (let start = x, end; start < x + length; start = end) {
    const left = lineBefore(columns, start), line = columns[left];
    const before = start < line, next = before ? line : columns[left + 1] ?? Infinity;
    const gap = before ? Infinity : next - line, from = frameAt(left);
    end = Math.min(x + length, Math.ceil(next));
    gaps.push({ start, end, line, gap, from, to: gap < Infinity ? frameAt(left + 1) : from });
  }
  return gaps;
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
    const down = south[i] * metres / y[i], cos = skew[i];
    east[i] = along;
    south[i] = cos === 0 ? down : (down - cos * along) / Math.sqrt(1 - cos * cos);
  }
});

/** The cells of the same ground when each is so many times wider and higher. */
export function coarserSizes({ columns, rows, frames }: CellSizes, [wide, high]: Pair): CellSizes {
  return {
    columns: columns.map((column) => (column + 0.5) / wide - 0.5),
    rows: rows.map((row) => (row + 0.5) / high - 0.5),
    frames: frames.map((length, k) => length * (k % 3 === 0 ? wide : high)),
  };
}
