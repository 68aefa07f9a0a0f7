import { type Kernel, kernel } from "../../core/kernel.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { ease } from "../ease.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Field, rowOf } from "../../core/field.ts";
import { type Grid, type Pair, type Region, squaresOf, wholeOf } from "../../core/grid.ts";
import {
  applyAlong,
  applyDown,
  type BlurLattice,
  latticeOf,
  stagesOf,
} from "./gaussian_lattice.ts";

// Three boxes match a Gaussian's sum over solid ground, but not its weight for any one cell. Where
// few cells have a height those weights decide the result, so it is done again with true ones.

/** The work on the cells that have many holes around them. */
export interface SparseBlur {
  input: Field;
  /** The result of the boxes. */
  out: Field;
  /** For each cell of `out`, the share around it that is no hole, by the boxes. */
  shares: Field;
  /** From this share up, that result stands. */
  solid: number;
  lattices: readonly [BlurLattice, BlurLattice];
  range: Pair;
}

/** The first result fades out over this much of the share, so that there is no seam. */
const FADE = 0.1;

/** What all the cells past the cut-off may weigh, against the one in the middle. */
const LOST = 0.004;

/** The lattices along x and y for standard deviations in cells. */
export function latticesOf(grid: Grid, [x, y]: Pair): [BlurLattice, BlurLattice] {
  const weight = 2 * Math.PI * Math.max(x, 1) * Math.max(y, 1);
  const tail = Math.sqrt(2 * Math.log(weight / LOST));
  const whole = wholeOf(grid);
  return [
    latticeOf(grid.width, [whole.x, whole.x + whole.width], x, tail),
    latticeOf(grid.height, [whole.y, whole.y + whole.height], y, tail),
  ];
}

/** Corrects a band, in the squares that need it. */
export const blurringSparse: Kernel<SparseBlur, void> = kernel(import.meta.url, (band, work) => {
  const side = Math.max(256, ...work.lattices.map(({ reach }) => 4 * reach));
  for (const square of squaresOf(band, side)) {
    let y = square.y, end = y + square.height;
    const needsWork = (y: number) =>
      isSparse(rowOf(work.shares, y, square), rowOf(work.input, y, square), work.solid);
    while (y < end && !needsWork(y)) y++;
    while (y < end && !needsWork(end - 1)) end--;
    if (y < end) blurSquare({ ...square, y, height: end - y }, work);
  }
}, "gaussian_sparse.blurringSparse");

const isSparse = hotLoop((shares: Float32Array, heights: Float32Array, solid: number) => {
  for (let i = 0; i < shares.length; i++) {
    if (shares[i] < solid && !Number.isNaN(heights[i])) return true;
  }
  return false;
});

function blurSquare(square: Region, work: SparseBlur): void {
  const { input, out, shares, lattices } = work;
  const x = stagesOf(lattices[0], square.x, square.x + square.width);
  const y = stagesOf(lattices[1], square.y, square.y + square.height);
  const span = { ...square, x: x.read[0], width: x.read[1] - x.read[0] };
  const [wide, narrow] = [x.down, x.across].map(({ starts }) => 2 * (starts.length - 1));
  const line = new Float64Array(2 * span.width), nodes = new Float64Array(wide);
  const stack = (rows: number, length: number, fill: (row: Float64Array, k: number) => void) => {
    const data = new Float64Array(rows * length);
    for (let k = 0; k < rows; k++) {
      checkCancelled();
      fill(data.subarray(k * length, (k + 1) * length), k);
    }
    return data;
  };
  const spread = stack(y.read[1] - y.read[0], wide, (row, k) => {
    pairUp(line, rowOf(input, y.read[0] + k, span));
    applyAlong(row, line, x.down);
  });
  const half = stack(y.down.starts.length - 1, narrow, (row, k) => {
    applyDown(nodes, spread, y.down, k);
    applyAlong(row, nodes, x.across);
  });
  const blurred = stack(y.across.starts.length - 1, narrow, (row, k) => {
    applyDown(row, half, y.across, k);
  });
  for (let k = 0, row = nodes.subarray(0, narrow); k < square.height; k++) {
    checkCancelled();
    applyDown(row, blurred, y.up, k);
    applyAlong(line, row, x.up);
    mix(rowOf(out, square.y + k, square), rowOf(shares, square.y + k, square), line, work);
  }
}

const pairUp = hotLoop((line: Float64Array, heights: Float32Array) => {
  for (let i = 0; i < heights.length; i++) {
    const hole = Number.isNaN(heights[i]);
    line[2 * i] = hole ? 0 : heights[i];
    line[2 * i + 1] = hole ? 0 : 1;
  }
});

const mix = hotLoop(
  (row: Float32Array, shares: Float32Array, line: Float64Array, work: SparseBlur) => {
    const { solid, range: [low, high] } = work;
    for (let i = 0; i < row.length; i++) {
      if (!(shares[i] < solid) || Number.isNaN(row[i])) continue;
      const part = ease((solid - shares[i]) / FADE);
      const height = (1 - part) * row[i] + part * line[2 * i] / line[2 * i + 1];
      row[i] = Math.min(Math.max(height, low), high);
    }
  },
);
