import { checkCancelled } from "../../../lib/engine/bands.ts";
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
import { findNormals, NORMAL_FLOATS, NORMAL_REACH, type Run } from "./facets.ts";
import { FIT_BYTES, fitOf, linkRow, refitRow } from "./refit.ts";
import { halfWindow, smoothRow } from "./smooth_normals.ts";
import { reusedMemory } from "../../../lib/core/scratch.ts";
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
  // The work takes about 100 bytes a cell, which must not grow with the map's width.
  for (const square of squaresOf(out, 416)) {
    smoothSquare(out, square, input, grid, how);
  }
  holdWithin(out.data, how.range);
}

function smoothSquare(out: Field, square: Region, input: Field, grid: Grid, how: Denoising): void {
  const { passes, reach, radius, maxChange } = how;
  const original = padded(input, widened(square, reach)), runs = runsOf(original, grid, how);
  const eachRow = (area: Region, work: (start: number, end: number, run: Run) => void) => {
    const rows = intersection(area, wholeOf(grid));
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
  const floats = NORMAL_FLOATS * original.data.length, fitBytes = FIT_BYTES * original.data.length;
  const memory = reusedMemory(fitBytes + 8 * floats),
    normals = new Float64Array(memory, fitBytes, floats);
  findNormals(normals, original, runs, grid);
  const window = halfWindow(radius, original.width);
  // Windows that run off a row's end wrap into the margin of the next, where nothing is used.
  const windows = widened(square, passes + radius);
  eachRow(
    { ...windows, height: windows.height - radius },
    (start, end, { alike }) => smoothRow(normals, start, end, window, alike),
  );
  const fit = fitOf(original, maxChange, memory);
  eachRow(widened(square, passes), (start, end, run) => linkRow(fit, normals, start, end, run));
  for (let margin = passes; margin > 0; margin--) {
    eachRow(widened(square, margin), (start, end, run) => refitRow(fit, start, end, run));
  }
  copyRegion(out, { ...original, data: fit.heights }, square);
}
