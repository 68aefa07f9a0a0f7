import { checkCancelled } from "../../../lib/engine/bands.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { copyRegion, type Field, holdWithin, indexOf } from "../../../lib/core/field.ts";
import {
  type Grid,
  intersection,
  type Pair,
  type Region,
  squaresOf,
  wholeOf,
} from "../../../lib/core/grid.ts";
import { type CellSizes, runsInRow } from "../../../lib/core/place/cell_sizes.ts";
import { noNormals, NORMAL_REACH, type Normals, normalsOf, type Run } from "./facets.ts";
import { padded, widened } from "../../../lib/algorithms/repair/padded.ts";

/** What `denoise` does. Lengths are in the heights' unit. */
export interface Denoising {
  /** Cells from a window's middle to its edge. */
  radius: number;
  passes: number;
  /** The angle that keeps slopes apart, in radians. */
  radians: number;
  noise: number;
  maxChange: number;
  /** The metres in the heights' unit. */
  unit: number;
  /** The size of each cell in metres, if it changes across the map. */
  sizes: CellSizes | undefined;
  range: Pair;
  reach: number;
}

/** Noise of 1 on cells of 1 gives Horn's slopes this standard deviation. */
const SLOPE_NOISE = Math.sqrt(12) / 8;

/** How many standard deviations of noise are allowed for, in normals, rises and changes. */
const [TILT_SIGMAS, JUMP_SIGMAS, CHANGE_SIGMAS] = [4, 7, 3];

/** Joins the options and what is known of the map. */
export function denoisingOf(
  { window, angle, passes }: { window: number; angle: number; passes: number },
  map: Pick<Denoising, "sizes" | "unit" | "maxChange" | "noise" | "range">,
): Denoising {
  const radius = window >> 1, reach = passes + radius + NORMAL_REACH;
  return { ...map, radius, passes, radians: angle * Math.PI / 180, reach };
}

/** The runs of each row of a region. Their limits are widened by as much as noise would explain. */
function runsOf({ x, y, width, height }: Region, grid: Grid, how: Denoising): Run[][] {
  const { sizes, unit, noise, radians } = how;
  const rowAt = (row: number) =>
    runsInRow(sizes, grid.cell, [x, row], width).map(({ start, end, cell, shear, depth }): Run => {
      const [cellX, cellY] = [cell[0] / unit, cell[1] / unit];
      const tilt = Math.atan(TILT_SIGMAS * SLOPE_NOISE * noise / Math.min(cellX, cellY));
      const jumpOver = (size: number) => Math.hypot(size * Math.tan(radians), JUMP_SIGMAS * noise);
      return {
        start: start - x,
        end: end - x,
        cellX,
        shear: shear / unit,
        depth: depth / unit,
        alike: Math.cos(Math.min(Math.hypot(radians, tilt), 1.5)),
        jump: [jumpOver(cellX), jumpOver(cellY)],
      };
    });
  return sizes
    ? Array.from({ length: height }, (_, j) => rowAt(y + j))
    : new Array(height).fill(rowAt(y));
}

/** Whether a band of a map takes more than about a fifth of a second. */
export function isSlow({ radius, passes, reach }: Denoising, { width, height }: Grid): boolean {
  const cells = width * Math.min(height, Math.max(8 * reach, 2 ** 17 / width));
  // A pass takes as long as some twenty cells of the window.
  return cells * ((2 * radius + 1) ** 2 + 20 * passes) > 2 ** 26;
}

/**
 * The most that a cell may move if the user does not say: enough for the map's noise, held between
 * 2 m and two cells. Lengths are in metres.
 */
export function usualChange(cell: Pair, noise: number): number {
  const least = 2 * Math.min(1, ...cell), most = 2 * Math.max(1, ...cell);
  return Math.min(Math.max(CHANGE_SIGMAS * noise, least), most);
}

/** Smooths normals among those that are alike, and refits the heights to them. */
export function removeNoise(out: Field, input: Field, grid: Grid, how: Denoising): void {
  // The work takes ten arrays, which must not grow with the map's width.
  for (const square of squaresOf(out, 512)) {
    smoothSquare(out, square, input, grid, how);
  }
  holdWithin(out.data, how.range);
}

function smoothSquare(out: Field, square: Region, input: Field, grid: Grid, how: Denoising): void {
  const { passes, reach, radius, maxChange } = how;
  const original = padded(input, widened(square, reach)), runs = runsOf(original, grid, how);
  const eachRow = (margin: number, work: (start: number, end: number, run: Run) => void) => {
    const rows: Region = intersection(widened(square, margin), wholeOf(grid));
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      checkCancelled();
      const origin = indexOf(original, original.x, y), left = rows.x - original.x;
      for (const run of runs[y - original.y]) {
        work(
          origin + Math.max(left, run.start),
          origin + Math.min(left + rows.width, run.end),
          run,
        );
      }
    }
  };
  const raw = normalsOf(original, runs), smooth = noNormals(original.data.length);
  eachRow(
    passes,
    (start, end, { alike }) => smoothRow(smooth, raw, start, end, original.width, radius, alike),
  );
  let from = original.data.slice(), to = original.data.slice();
  for (let left = passes - 1; left >= 0; left--) {
    eachRow(
      left,
      (start, end, run) => refitRow(to, from, original, smooth, start, end, run, maxChange),
    );
    [from, to] = [to, from];
  }
  copyRegion(out, { ...original, data: from }, square);
}

const smoothRow = hotLoop((
  to: Normals,
  { x, y, z }: Normals,
  start: number,
  end: number,
  width: number,
  radius: number,
  alike: number,
) => {
  for (let k = start; k < end; k++) {
    const ownX = x[k], ownY = y[k], ownZ = z[k];
    if (ownZ === 0) continue;
    // The cell's own normal stands if rounding leaves no other weight.
    let sumX = 1e-30 * ownX, sumY = 1e-30 * ownY, sumZ = 1e-30 * ownZ;
    for (let row = k - radius * width; row <= k + radius * width; row += width) {
      for (let n = row - radius; n <= row + radius; n++) {
        const otherX = x[n], otherY = y[n], otherZ = z[n];
        const excess = ownX * otherX + ownY * otherY + ownZ * otherZ - alike;
        // Twice the square of a positive excess, or else 0, without a branch to mispredict.
        const weight = excess * (excess + Math.abs(excess));
        sumX += weight * otherX, sumY += weight * otherY, sumZ += weight * otherZ;
      }
    }
    const scale = 1 / Math.sqrt(sumX * sumX + sumY * sumY + sumZ * sumZ);
    to.x[k] = sumX * scale, to.y[k] = sumY * scale, to.z[k] = sumZ * scale;
  }
});

/** Moves each cell to the mean of its neighbours' planes, among those that are alike and near. */
const refitRow = hotLoop((
  to: Float32Array,
  from: Float32Array,
  { data: original, width }: Field,
  { x, y, z }: Normals,
  start: number,
  end: number,
  { cellX, shear, depth, alike, jump }: Run,
  maxChange: number,
) => {
  const near = Math.max(...jump);
  for (let k = start; k < end; k++) {
    const height = from[k], ownX = x[k], ownY = y[k], ownZ = z[k];
    if (ownZ === 0) continue;
    let sum = 0, weights = 1e-30;
    for (let j = -1; j <= 1; j++) {
      for (let i = -1; i <= 1; i++) {
        const n = k + j * width + i, otherX = x[n], otherY = y[n], otherZ = z[n];
        const excess = ownX * otherX + ownY * otherY + ownZ * otherZ - alike;
        if (excess <= 0) continue;
        // The slope halfway between the two, so that a bend is not flattened.
        const east = i * cellX + j * shear;
        const fall = ((ownX + otherX) * east + (ownY + otherY) * j * depth) / (ownZ + otherZ);
        const move = from[n] + fall - height;
        if (Math.abs(move) > near) continue;
        sum += excess * excess * move, weights += excess * excess;
      }
    }
    const limit = Math.max(0, maxChange - (Math.abs(original[k]) + maxChange) * 2 ** -23);
    const change = height + sum / weights - original[k];
    to[k] = original[k] + (change > limit ? limit : change < -limit ? -limit : change);
  }
});
