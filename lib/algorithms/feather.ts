// Weights that rise from a terrain's holes, by Meijster's exact distance transform. Squared
// distances are whole numbers, so that no rounding depends on where a band ends.

import { type Field, holesIn, rowOf } from "../core/field.ts";
import { type Grid, grow, type Pair, type Region } from "../core/grid.ts";
import { hotLoop } from "../core/hot_loop.ts";

/** The units of length in a cell's shorter side. */
const UNITS = 16;

/** The cells that a feather spans along x and y. */
export function featherReach(feather: number, { cell, width, height, endless }: Grid): Pair {
  const [x, y] = cell.map((side) => feather > 0 ? Math.ceil(feather / side + 0.5) : 0);
  return endless ? [x, y] : [Math.min(x, width), Math.min(y, height)];
}

/**
 * Gives the weights of a region's rows, one row at a time: 0 at the rim of a hole, and 1 from
 * `feather` metres in. Nothing if no hole is near. The map's own edge is no rim.
 */
export function featherRows(
  heights: Field,
  region: Region,
  feather: number,
  grid: Grid,
): ((y: number) => Float64Array) | undefined {
  const reach = featherReach(feather, grid), around = grow(region, reach, grid);
  if (holesIn(heights, around) === 0) return undefined;
  const { width } = around, far = reach[1] + 1;
  const gaps = new Int32Array(width * region.height).fill(far), run = new Int32Array(width);
  const gapsOf = (y: number) => gaps.subarray((y - region.y) * width, (y - region.y + 1) * width);
  const end = region.y + region.height;
  run.fill(far);
  for (let y = around.y; y < end; y++) {
    countRows(run, rowOf(heights, y, around), far, y >= region.y ? gapsOf(y) : run);
  }
  run.fill(far);
  for (let y = around.y + around.height - 1; y >= region.y; y--) {
    countRows(run, rowOf(heights, y, around), far, y < end ? gapsOf(y) : run);
  }
  const unit = Math.min(...grid.cell) / UNITS;
  const [across, down] = grid.cell.map((side) => Math.round((side / unit) ** 2));
  const scale = { across, down, far, unit, feather };
  const holes = new Int32Array(width), starts = new Float64Array(width);
  const weights = new Float64Array(region.width);
  return (y) => {
    weighRow(weights, region.x - around.x, gapsOf(y), holes, starts, scale);
    return weights;
  };
}

/** Counts the rows since each column's last hole, and lowers `least` to that. */
const countRows = hotLoop((run: Int32Array, row: Float32Array, far: number, least: Int32Array) => {
  for (let i = 0; i < run.length; i++) {
    run[i] = Number.isNaN(row[i]) ? 0 : Math.min(run[i] + 1, far);
    least[i] = Math.min(least[i], run[i]);
  }
});

const weighRow = hotLoop((
  weights: Float64Array,
  first: number,
  gaps: Int32Array,
  holes: Int32Array,
  starts: Float64Array,
  { across, down, far, unit, feather }: Record<string, number>,
) => {
  // The columns whose hole is the nearest to some cell of the row, and the first such cell.
  let count = 0;
  for (let i = 0; i < gaps.length; i++) {
    if (gaps[i] === far) continue;
    let start = -Infinity;
    for (; count > 0; count--) {
      const k = holes[count - 1];
      const lead = across * (i * i - k * k) + down * (gaps[i] * gaps[i] - gaps[k] * gaps[k]);
      start = Math.floor(lead / (2 * across * (i - k))) + 1;
      if (start > starts[count - 1]) break;
    }
    holes[count] = i;
    starts[count++] = start;
  }
  if (count === 0) return void weights.fill(1);
  for (let n = 0, at = 0; n < weights.length; n++) {
    const i = first + n;
    while (at + 1 < count && starts[at + 1] <= i) at++;
    const k = holes[at],
      distance = Math.sqrt(across * (i - k) * (i - k) + down * gaps[k] * gaps[k]);
    const t = Math.min(Math.max((distance - UNITS / 2) * unit / feather, 0), 1);
    weights[n] = t * t * (3 - 2 * t);
  }
});
