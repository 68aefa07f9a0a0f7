// The grade that a vehicle would meet on the cells, which is not quite the profile's.

import { STATIONS_AT_ONCE } from "../../../lib/algorithms/shapes/stations.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import type { Network } from "./network.ts";
import { eachCellOn } from "./stations.ts";
import { DX, DY, SEGMENT, surfaceAt, X, Y } from "./surface.ts";
import type { Survey } from "./survey.ts";

/** What the cells along the centre lines hold, with straight interpolation between them. */
export interface CellProfile {
  /** The steepest grade anywhere from each station to the next. */
  readonly grades: Float64Array;
  readonly heights: Float64Array;
}

/** Measures again the segments beside each `moved` station. Heights are held within `range`. */
export async function measureCells(
  { grades, heights }: CellProfile,
  moved: Uint8Array,
  { points, lengths, meetings: { cells: kept } }: Survey,
  { starts, others }: Network,
  table: Float64Array,
  { grid, range: [low, high] }: { grid: Grid; range: Pair },
  breathe: Tools["breathe"],
): Promise<void> {
  const [cellX, cellY] = grid.cell, seen = new Int32Array(lengths.length).fill(-1);
  let near = new Int32Array(64), count = 0, n = 0;
  const add = (m: number) => {
    if (m < 0 || seen[m] === n || lengths[m] === 0) return;
    seen[m] = n, near[count++] = SEGMENT * m;
  };
  const cellAt = (i: number, j: number) => {
    const column = Math.min(grid.width - 1, Math.max(0, i));
    const row = Math.min(grid.height - 1, Math.max(0, j));
    const earlier = kept.size > 0 ? kept.get(row * grid.width + column) : undefined;
    if (earlier !== undefined && !Number.isNaN(earlier)) return earlier;
    const x = (column + 0.5) * cellX, y = (row + 0.5) * cellY;
    return Math.min(high, Math.max(low, surfaceAt(table, near, count, x, y)));
  };
  // The four cells of the last square, two of which the next one shares.
  let a = 0, b = 0, c = 0, d = 0, lastI = NaN, lastJ = NaN;
  const measure = (i: number, j: number, from: number, to: number) => {
    const east = j === lastJ ? i - lastI : 0, south = i === lastI ? j - lastJ : 0;
    if (east === 1) a = b, c = d, b = cellAt(i + 1, j), d = cellAt(i + 1, j + 1);
    else if (east === -1) b = a, d = c, a = cellAt(i, j), c = cellAt(i, j + 1);
    else if (south === 1) a = c, b = d, c = cellAt(i, j + 1), d = cellAt(i + 1, j + 1);
    else if (south === -1) c = a, d = b, a = cellAt(i, j), b = cellAt(i + 1, j);
    else a = cellAt(i, j), b = cellAt(i + 1, j), c = cellAt(i, j + 1), d = cellAt(i + 1, j + 1);
    lastI = i, lastJ = j;
    const at = SEGMENT * n, dx = table[at + DX] / cellX, dy = table[at + DY] / cellY;
    const u = table[at + X] / cellX - 0.5 - i, v = table[at + Y] / cellY - 0.5 - j;
    // Within a square the height is a parabola in the share t, so it is steepest at an end.
    const twist = a - b - c + d, start = a + (b - a) * u + (c - a) * v + twist * u * v;
    const linear = (b - a) * dx + (c - a) * dy + twist * (u * dy + v * dx), bend = twist * dx * dy;
    const rise = Math.max(Math.abs(linear + 2 * bend * from), Math.abs(linear + 2 * bend * to));
    if (rise / lengths[n] > grades[n]) grades[n] = rise / lengths[n];
    if (from === 0) heights[n] = start;
    if (to === 1) heights[n + 1] = start + linear + bend;
  };
  const measureSegment = () => {
    const most = 2 * (starts[n + 2] - starts[n]);
    if (most > near.length) near = new Int32Array(2 * most);
    count = 0;
    for (let k = starts[n]; k < starts[n + 2]; k++) add(others[k] - 1), add(others[k]);
    grades[n] = 0, lastI = lastJ = NaN, eachCellOn(points, n, grid, measure);
  };
  // A station's height tilts the segments on both sides of it, and so the cells near three
  // stations.
  const stale = new Uint8Array(lengths.length + 1);
  for (let m = 0; m < lengths.length; m++) {
    if (!(moved[m] || m > 0 && moved[m - 1] || m + 1 < moved.length && moved[m + 1])) continue;
    for (let k = starts[m]; k < starts[m + 1]; k++) stale[others[k]] = 1;
  }
  for (let done = 0; n < lengths.length; n++) {
    if (lengths[n] === 0 || !(stale[n] || stale[n + 1])) continue;
    if (done++ % (STATIONS_AT_ONCE / 16) === 0) await breathe();
    measureSegment();
  }
}
