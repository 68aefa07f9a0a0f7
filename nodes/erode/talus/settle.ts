import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { checkCancelled } from "../../../lib/engine/bands.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { between, type Grid, grow, type Pair, type Region } from "../../../lib/core/grid.ts";
import type { CellSizes } from "../../../lib/core/place/cell_sizes.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { flowRow, moveRow, skewedFlowRow } from "./flows.ts";
import { type Fluxes, saveFluxes, starter } from "./fluxes.ts";
import { fromGuess, fromRest, type Pass, type Steps } from "./schedule.ts";
import { loadRow, placeOf, type Slide, SLIDE_BYTES, slideAround, squaresAt } from "./slide.ts";
import { type Squares, squaresInRow } from "./squares.ts";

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
  passes: number;
  /** Bounds for the result. */
  range: Pair;
  /** The flows of a coarser grid, to start from. Without them, the ground starts at rest. */
  guess?: Guess;
  /** The size of each cell, if it changes across the map. */
  sizes?: CellSizes;
}

/** Flows to start from, and the steps to take from there. */
export interface Guess {
  fluxes: Fluxes;
  steps: Steps;
}

/** The cells that are still too steep, and the greatest steepness. */
export interface Unsettled {
  cells: number;
  steepest: number;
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
}

/** The passes that settle slides of some forty cells from rest. */
export const PASSES = 200;

const TILE = 1024;

/** So many cells are settled in about a tenth of a second. */
const QUICK_CELLS = 2 ** 22;

/** After so many passes of any schedule, every triangle has been looked at. */
const FIRST_LOOK = 3;

/** A flow that came and went leaves less than this share of the limit, which shows at height 0. */
const ROUNDING = 2 ** -36;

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
  const { grid, repose: { passes } } = work, reach = talusReach(passes);
  const { width, height } = grow(region, [reach, reach], grid);
  const held = (Math.min(width, TILE + 2 * reach) + 2) * Math.min(height + 2, rowsHeld(passes));
  const slow = work.slow || passes * width * height > QUICK_CELLS;
  return together(
    await parallel(settling, region, work, { reach, slow, scratch: SLIDE_BYTES * held }),
  );
}

/** What is unsettled in several parts. */
export function together(parts: readonly Unsettled[]): Unsettled {
  return {
    cells: parts.reduce((sum, { cells }) => sum + cells, 0),
    steepest: parts.reduce((most, { steepest }) => Math.max(most, steepest), 0),
  };
}

/** Settles a band, tile by tile. */
export const settling: Kernel<Settling, Unsettled> = kernel(import.meta.url, (band, work) => {
  const left: Unsettled = { cells: 0, steepest: 0 }, end = band.x + band.width;
  for (let x = band.x; x < end; x += TILE) {
    settleTile(between(x, band.y, Math.min(x + TILE, end), band.y + band.height), work, left);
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
  const { input, grid, repose: { limit, passes, guess, sizes } } = work, reach = talusReach(passes);
  const slide = slideAround(grow(tile, [reach, reach], grid), rowsHeld(passes));
  const schedule = guess ? fromGuess(passes, guess.steps) : fromRest(passes);
  const stages = schedule.map((pass, n): Stage => {
    const { x, y, width, height } = grow(tile, [passes - n, passes - n], grid);
    return { pass, left: x, top: y, right: x + width, bottom: y + height };
  });
  const start = guess && starter(slide, guess.fluxes, grid);
  // 1 for each row of squares that has had a flow. Far from those, a pass would change nothing.
  const stirred = new Uint8Array(slide.height + 1);
  for (let newest = slide.y; newest <= tile.y + tile.height + passes; newest++) {
    checkCancelled();
    if (newest < slide.y + slide.height) {
      loadRow(slide, newest, input, squaresInRow(grid, sizes, [slide.x, newest], slide.width));
      if (start?.(newest)) stirred[newest - 1 - slide.y] = 1;
    }
    advance(slide, stages, newest, limit, stirred);
    const done = newest - passes - 1;
    if (done >= tile.y) finishRow(slide, tile, done, work, left);
  }
}

/** A pass, and the bounds of the cells that can still affect the tile then. */
interface Stage {
  pass: Pass;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** Takes each pass one row further, once a row has been loaded. */
const advance = hotLoop(
  (slide: Slide, stages: Stage[], newest: number, limit: number, stirred: Uint8Array) => {
    for (let made = 0, y = newest - 1; made < stages.length && y >= slide.y; made++, y--) {
      const stage = stages[made], n = y - slide.y;
      if (y < stage.top - 1 || y >= stage.bottom) continue;
      const quiet = !(stirred[Math.max(n - 1, 0)] | stirred[n] | stirred[n + 1]);
      if (quiet && made >= FIRST_LOOK) continue;
      if (passRow(slide, stage, y, limit)) stirred[n] = 1;
    }
  },
);

/** Makes a pass on a row, and tells if anything flows there. */
const passRow = hotLoop((slide: Slide, stage: Stage, y: number, limit: number) => {
  const { pass, left, right } = stage, runs = squaresAt(slide, y);
  let any = false;
  for (let c = 0; c < pass.cuts.length; c++) {
    for (let r = 0; r < runs.length; r++) {
      const run = runs[r], from = Math.max(left - 1, run.start), to = Math.min(right, run.end);
      const gain = pass.gain / run.stiffness, friction = gain * limit * run.side;
      const flow = run.lean ? skewedFlowRow : flowRow;
      if (from < to && flow(slide, { y, from, to, run, cut: pass.cuts[c], gain, friction })) {
        any = true;
      }
    }
  }
  const first = placeOf(slide, left, y);
  if (y >= stage.top) moveRow(slide, first, first + right - left, pass);
  return any;
});

/** Writes a row's results, and adds what is still too steep in it to `left`. */
function finishRow(slide: Slide, tile: Region, y: number, work: Settling, left: Unsettled): void {
  const { out, fluxes, counted, repose: { tolerated } } = work;
  if (fluxes) saveFluxes(fluxes, slide, tile, y);
  if (out) {
    writeRow(
      rowOf(out, y, tile),
      rowOf(work.input, y, tile),
      slide,
      placeOf(slide, tile.x, y),
      work.repose,
    );
  }
  for (const part of counted) {
    if (y < part.y || y >= part.y + part.height) continue;
    for (const run of squaresAt(slide, y)) {
      const from = Math.max(tile.x, part.x, run.start);
      const to = Math.min(tile.x + tile.width, part.x + part.width, run.end);
      countSteep(left, slide, y, from, to, run, tolerated);
    }
  }
}

const writeRow = hotLoop(
  (row: Float32Array, input: Float32Array, { heights }: Slide, first: number, repose: Repose) => {
    const low = repose.range[0], high = repose.range[1], rounding = ROUNDING * repose.limit;
    for (let i = 0, k = first; i < row.length; i++, k++) {
      const still = Math.abs(heights[k] - input[i]) <= rounding;
      row[i] = still ? input[i] : Math.min(Math.max(heights[k], low), high);
    }
  },
);

const countSteep = hotLoop((
  left: Unsettled,
  slide: Slide,
  y: number,
  from: number,
  to: number,
  { scaleX, scaleY, lean, side }: Squares,
  tolerated: number,
) => {
  const { heights } = slide, slant = Math.sqrt(1 + lean * lean);
  const first = placeOf(slide, from, y), below = placeOf(slide, from, y + 1) - first;
  const most = tolerated * side * tolerated * side;
  let cells = 0, steepest = 0;
  for (let k = first; k < first + to - from; k++) {
    const along = (heights[k] - heights[k + 1]) * scaleX;
    const down = (heights[k] - heights[k + below]) * scaleY;
    let across = down + lean * along;
    if (Number.isNaN(across)) across = down / slant || 0;
    const squared = (along || 0) * (along || 0) + across * across;
    if (squared > most) cells++;
    if (squared > steepest) steepest = squared;
  }
  left.cells += cells;
  left.steepest = Math.max(left.steepest, Math.sqrt(steepest) / side);
});
