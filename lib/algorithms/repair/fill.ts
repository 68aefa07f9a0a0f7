// Holes are filled from coarse to fine: each level starts from the one above it, and relaxes. The
// coarse levels are solved once for the whole map, and the fine ones around each region.
import { hotLoop } from "../../core/hot_loop.ts";
import { copyRegion, type Field, holesIn, indexOf, rowOf } from "../../core/field.ts";
import { type Grid, grow, type Pair, type Region, squaresOf, wholeOf } from "../../core/grid.ts";
import { addSamples, merged, noSamples, type Samples } from "./samples.ts";
import {
  BORDER,
  type BorderedField,
  borderedOver,
  finerHeight,
  mirrorBorder,
  relax,
} from "./bordered.ts";

/** The whole map without holes, in blocks of `side` cells. */
export interface Overview {
  readonly bordered: BorderedField;
  readonly side: number;
}

const MOST_BLOCKS = 2 ** 20;
const LOCAL_SWEEPS = 14;
const ANCHORINGS = 2;

/** The blocks around it that one local level reads: its sweeps, its anchors and its start. */
const LEVEL_REACH = BORDER * LOCAL_SWEEPS + ANCHORINGS + 4;

/** Empty samples for a whole map, few enough to keep in memory. */
export function overviewSamples(grid: Grid, mostBlocks = MOST_BLOCKS): Samples {
  let side = 1;
  while (Math.ceil(grid.width / side) * Math.ceil(grid.height / side) > mostBlocks) side *= 2;
  return noSamples(wholeOf(grid), side);
}

/** The cells around a region that are needed to refine blocks of this side down to cells. */
export function reachOf(side: number): number {
  return LEVEL_REACH * (side - 1);
}

/** Solves a whole map's samples, of which at least one has a height. */
export function overviewOf(samples: Samples, cell: Pair, sweeps = 24): Overview {
  const { width, height, side, sums } = samples;
  if (width * height === 1) {
    const bordered = borderedOver(samples);
    bordered.data.fill(sums[1] / sums[0]);
    return { bordered, side };
  }
  // A coarser level has fewer cells, and so can afford more sweeps.
  const coarser = overviewOf(merged(samples), cell, Math.min(64, Math.round(1.5 * sweeps)));
  return { bordered: solveLevel(samples, coarser.bordered, cell, sweeps, 3), side };
}

/** Fills the holes in `out`, which holds the input's heights. */
export function fillHolesIn(
  out: Field,
  input: Field,
  grid: Grid,
  overview: Overview,
  bounds: Pair,
): void {
  for (const square of squaresOf(out, Math.max(512, 3 * reachOf(overview.side)))) {
    if (holesIn(out, square) === 0) continue;
    const bordered = solveAround(square, input, grid, overview);
    for (let y = square.y; y < square.y + square.height; y++) {
      patchRow(rowOf(out, y, square), rowOf(bordered, y, square), ...bounds);
    }
  }
}

function solveAround(region: Region, input: Field, grid: Grid, overview: Overview): BorderedField {
  const around = (side: number) => grow(region, [reachOf(2 * side), reachOf(2 * side)], grid);
  let { bordered } = overview;
  for (let side = overview.side / 2; side > 1; side /= 2) {
    const samples = noSamples(around(side), side);
    addSamples(samples, input, around(side));
    bordered = solveLevel(samples, bordered, grid.cell, LOCAL_SWEEPS, 1);
  }
  return overview.side > 1 ? solveCells(input, around(1), bordered, grid.cell) : bordered;
}

const patchRow = hotLoop((row: Float32Array, solved: Float32Array, low: number, high: number) => {
  for (let i = 0; i < row.length; i++) {
    if (Number.isNaN(row[i])) row[i] = Math.min(Math.max(solved[i], low), high);
  }
});

/** The finest level, whose samples are the cells themselves. */
function solveCells(
  input: Field,
  region: Region,
  coarser: BorderedField,
  cell: Pair,
): BorderedField {
  const bordered = borderedOver(region);
  copyRegion(bordered, input, region);
  const free = new Int32Array(region.width * region.height);
  let count = 0;
  for (let y = region.y; y < region.y + region.height; y++) {
    count = startRow(bordered, coarser, y, free, count);
  }
  mirrorBorder(bordered);
  relax(bordered, free.subarray(0, count), cell, 1, LOCAL_SWEEPS);
  return bordered;
}

const startRow = hotLoop(
  (bordered: BorderedField, coarser: BorderedField, y: number, free: Int32Array, count: number) => {
    const { data } = bordered;
    const origin = indexOf(bordered, 0, y);
    for (let x = bordered.x + BORDER, end = bordered.x + bordered.width - BORDER; x < end; x++) {
      if (!Number.isNaN(data[origin + x])) continue;
      data[origin + x] = finerHeight(coarser, x, y);
      free[count++] = origin + x;
    }
    return count;
  },
);

function solveLevel(
  samples: Samples,
  coarser: BorderedField,
  cell: Pair,
  sweeps: number,
  rounds: number,
) {
  const { x, y, width, height, side, sums } = samples;
  const bordered = borderedOver(samples);
  const { data } = bordered;
  const free = new Int32Array(width * height);
  const lopsided = new Int32Array(2 * width * height);
  let frees = 0, lopsideds = 0;
  for (let j = 0, at = 0; j < height; j++) {
    for (let i = 0, k = indexOf(bordered, x, y + j); i < width; i++, k++, at += 4) {
      if (sums[at] > 0 && sums[at + 2] === 0 && sums[at + 3] === 0) {
        data[k] = sums[at + 1] / sums[at];
        continue;
      }
      data[k] = finerHeight(coarser, x + i, y + j);
      if (sums[at] === 0) free[frees++] = k;
      else {
        lopsided[lopsideds++] = k;
        lopsided[lopsideds++] = at;
      }
    }
  }
  mirrorBorder(bordered);
  for (let round = 0; round < rounds; round++) {
    for (let n = 0; n < ANCHORINGS; n++) anchor(bordered, samples, lopsided.subarray(0, lopsideds));
    relax(bordered, free.subarray(0, frees), cell, side, sweeps);
  }
  return bordered;
}

/**
 * Corrects blocks on a rim: their mean lies off centre, so it is extrapolated there along the
 * field's slope. `blocks` holds pairs: an index in the bordered field, and one in the sums.
 */
const anchor = hotLoop((bordered: BorderedField, { sums, side }: Samples, blocks: Int32Array) => {
  const { data, width } = bordered;
  const heights = new Float32Array(blocks.length / 2);
  for (let n = 0; n < heights.length; n++) {
    const k = blocks[2 * n], at = blocks[2 * n + 1];
    const rise = sums[at + 2] * (data[k + 1] - data[k - 1]) +
      sums[at + 3] * (data[k + width] - data[k - width]);
    heights[n] = (sums[at + 1] - rise / (2 * side)) / sums[at];
  }
  for (let n = 0; n < heights.length; n++) data[blocks[2 * n]] = heights[n];
  mirrorBorder(bordered);
});
