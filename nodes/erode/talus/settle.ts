import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { checkCancelled } from "../../../lib/engine/bands.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { between, type Grid, grow, type Pair, type Region } from "../../../lib/core/grid.ts";
import type { CellSizes } from "../../../lib/core/place/cell_sizes.ts";
import { wakeSteep } from "./awake.ts";
import { balanced, type Workload, workloadOf } from "./balance.ts";
import { type Fluxes, saveFluxes, starter } from "./fluxes.ts";
import { advance, stagesOf } from "./passes.ts";
import { countSteep, together, type Unsettled, writeRow } from "./results.ts";
import type { Pass } from "./schedule.ts";
import { loadRow, type Slide, SLIDE_BYTES, slideAround, squaresAt } from "./slide.ts";
import { squaresInRow } from "./squares.ts";

/*
 * Settled ground is the nearest surface, by least squares, that has no slope over the limit. It is
 * found as flows between neighbours (Chambolle and Pock 2011, algorithm 2), so what one cell loses
 * another gains. Flows gather speed, which lets a slide n cells long settle in some multiple of n
 * passes, and not of n². Slopes are those of the four right triangles in each square of cells: a
 * limit on the length of a gradient favours no direction, as limits on pairs of cells would.
 */

/** How ground settles. Steepness is the rise over the shorter side of the grid's `cell`, in the input's unit. */
export interface Repose {
  /** The steepness that stands. */
  limit: number;
  /** The steepness from which ground counts as not yet settled. */
  tolerated: number;
  schedule: Pass[];
  /** Bounds for the result. */
  range: Pair;
  /** The flows of a coarser grid, to start from. Without them, the ground starts at rest. */
  guess?: Fluxes;
  /** The size of each cell, if it changes across the map. */
  sizes?: CellSizes;
}

/** Ground to settle, and where the results go. */
export interface Settling {
  input: Field;
  grid: Grid;
  repose: Repose;
  /** The parts in which to count what is still too steep. */
  counted: readonly Region[];
  out?: Field;
  fluxes?: Fluxes;
  /** True to leave even a little work to the workers. */
  slow?: boolean;
  /** Where the work lies, so that threads get equal shares. */
  workload?: Workload;
}

/** The passes that settle slides of some forty cells from rest. */
export const PASSES = 200;

const TILE = 1024;

/** So many cells are settled in about a tenth of a second. */
const QUICK_CELLS = 2 ** 22;

/** A change travels a cell in each pass, and the last look at the slopes takes one more. */
export function talusReach(passes: number): number {
  return passes + 1;
}

/** Settles a region, and tells what is left of the counted cells. */
export async function settleTalus(
  region: Region,
  work: Settling,
  { parallel }: Pick<Tools, "parallel">,
): Promise<Unsettled> {
  const { grid, repose: { schedule, guess } } = work;
  const passes = schedule.length, reach = talusReach(passes);
  const { width, height } = grow(region, [reach, reach], grid);
  const held = (Math.min(width, TILE + 2 * reach) + 2) * Math.min(height + 2, rowsHeld(passes));
  const slow = work.slow || passes * width * height > QUICK_CELLS;
  const workload = guess && workloadOf(region, grid, guess);
  // Balanced bands end together, so they can be taller, and fewer margins are settled twice.
  const split = {
    reach: workload ? Math.ceil(1.5 * reach) : reach,
    slow,
    scratch: SLIDE_BYTES * held,
  };
  return together(await parallel(settling, region, { ...work, workload }, split));
}

/** Settles a band, tile by tile. */
export const settling: Kernel<Settling, Unsettled> = kernel(import.meta.url, (band, work) => {
  const left: Unsettled = { cells: 0, steepest: 0 }, end = band.x + band.width;
  const { y, height } = work.workload ? balanced(band, work.workload) : band;
  for (let x = band.x; x < end && height > 0; x += TILE) {
    settleTile(between(x, y, Math.min(x + TILE, end), y + height), work, left);
  }
  return left;
}, "settle.settling");

/** A row for each pass, one that is being loaded, and two that are being finished. */
function rowsHeld(passes: number): number {
  return passes + 3;
}

/**
 * Settles a tile as a wavefront: each pass runs a row behind the last, so few rows are held at
 * once.
 */
function settleTile(tile: Region, work: Settling, left: Unsettled): void {
  const { input, grid, repose: { limit, schedule, guess, sizes } } = work;
  const passes = schedule.length, reach = talusReach(passes);
  const slide = slideAround(grow(tile, [reach, reach], grid), rowsHeld(passes));
  const stages = stagesOf(schedule, tile, grid);
  const start = guess && starter(slide, guess, grid);
  for (let newest = slide.y; newest <= tile.y + tile.height + passes; newest++) {
    checkCancelled();
    if (newest < slide.y + slide.height) {
      loadRow(slide, newest, input, squaresInRow(grid, sizes, [slide.x, newest], slide.width));
      if (newest > slide.y) {
        for (const run of squaresAt(slide, newest - 1)) wakeSteep(slide, newest - 1, run, limit);
      }
      start?.(newest);
    }
    advance(slide, stages, newest, limit);
    const done = newest - passes - 1;
    if (done >= tile.y) finishRow(slide, tile, done, work, left);
  }
}

/** Writes a row's results, and adds what is still too steep in it to `left`. */
function finishRow(slide: Slide, tile: Region, y: number, work: Settling, left: Unsettled): void {
  const { input, out, fluxes, counted, repose: { range, limit, tolerated } } = work;
  if (fluxes) saveFluxes(fluxes, slide, tile, y);
  if (out) writeRow(rowOf(out, y, tile), rowOf(input, y, tile), slide, [tile.x, y], range, limit);
  for (const part of counted) {
    if (y < part.y || y >= part.y + part.height) continue;
    for (const run of squaresAt(slide, y)) {
      const start = Math.max(tile.x, part.x, run.start);
      const end = Math.min(tile.x + tile.width, part.x + part.width, run.end);
      countSteep(left, slide, y, { ...run, start, end }, tolerated);
    }
  }
}
