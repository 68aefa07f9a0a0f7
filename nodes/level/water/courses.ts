// From chains of cells to smooth rivers with widths.

import type { Grid } from "../../../lib/core/grid.ts";
import { cellAt } from "./ground.ts";
import type { Streams } from "./streams.ts";

/** Streams with a place, a width and two banks for each cell. */
export interface Courses extends Streams {
  /** The largest of the streams that run into each, or −1 at a source. */
  readonly main: Int32Array;
  /** In metres. */
  readonly x: Float64Array;
  readonly y: Float64Array;
  readonly widths: Float32Array;
  /** The cells at the left and the right bank of each. */
  readonly banks: Int32Array;
}

/** By default, a river is the square root of its catchment over this wide. A level's are larger than life. */
export function narrowingOf({ geo }: Grid): number {
  return geo ? 400 : 80;
}

/** No river is drawn narrower than this many cells, or it would break up. */
export const LEAST_CELLS = 1.6;

const SMOOTHINGS = 8;

/** Gives streams their courses. `widest` is the width of the largest, in metres. */
export async function coursesOf(
  streams: Streams,
  grid: Grid,
  widest: number | undefined,
  breathe: () => Promise<void>,
): Promise<Courses> {
  const { cells, areas, next } = streams, { length } = cells, [cellX, cellY] = grid.cell;
  const main = new Int32Array(length).fill(-1);
  let largest = 0;
  for (let n = 0; n < length; n++) {
    const to = next[n];
    if (to >= 0 && (main[to] < 0 || areas[n] > areas[main[to]])) main[to] = n;
    largest = Math.max(largest, areas[n]);
  }
  const side = Math.sqrt(grid.width * cellX * grid.height * cellY), cell = Math.max(cellX, cellY);
  const most = Math.min(widest ?? Math.sqrt(largest) / narrowingOf(grid), side / 20);
  const widths = new Float32Array(length).map((_, n) => most * Math.sqrt(areas[n] / largest));
  const x = new Float64Array(length).map((_, n) => (cells[n] % grid.width + 0.5) * cellX);
  const y = new Float64Array(length).map((_, n) =>
    (Math.floor(cells[n] / grid.width) + 0.5) * cellY
  );
  const banks = new Int32Array(2 * length);
  const courses = { ...streams, main, x, y, widths, banks };
  for (const [values, size] of [[x, cellX], [y, cellY]] as const) {
    const centres = values.slice();
    for (let round = 0; round < SMOOTHINGS; round++) {
      smoothAlong(courses, values);
      // The cell itself stays within the river.
      for (let n = 0; n < length; n++) {
        const room = Math.max(0.6 * size, widths[n] / 4);
        values[n] = Math.min(Math.max(values[n], centres[n] - room), centres[n] + room);
      }
      await breathe();
    }
  }
  for (let n = 0; n < length; n++) {
    const from = main[n] < 0 ? n : main[n], to = next[n] < 0 ? n : next[n];
    const dx = x[to] - x[from], dy = y[to] - y[from];
    const reach = Math.max(widths[n] / 2, cell) / (Math.sqrt(dx * dx + dy * dy) || 1);
    banks[2 * n] = cellAt(grid, x[n] + dy * reach, y[n] - dx * reach);
    banks[2 * n + 1] = cellAt(grid, x[n] - dy * reach, y[n] + dx * reach);
  }
  return courses;
}

/** Draws each value toward its neighbours along the main stream. */
export function smoothAlong({ main, next }: Courses, values: Float64Array): void {
  const before = values.slice();
  for (let n = 0; n < values.length; n++) {
    if (main[n] < 0 || next[n] < 0) continue;
    values[n] = (before[main[n]] + before[n] + before[next[n]]) / 3;
  }
}
