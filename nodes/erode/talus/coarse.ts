import type { Input, Tools } from "../../../lib/core/definition.ts";
import { wholeOf } from "../../../lib/core/grid.ts";
import { coarserSizes, spansOf } from "../../../lib/core/place/cell_sizes.ts";
import { averaged, type Level } from "./averaged.ts";
import { type Fluxes, noFluxes } from "./fluxes.ts";
import { coarseFromGuess, fineFromGuess, fromRest } from "./schedule.ts";
import { PASSES, type Repose, settleTalus } from "./settle.ts";

// A pass carries ground one cell, so long slides are found on coarser grids first, and each grid
// starts from the flows of the one above it (cascadic multigrid).

/** The first coarse grid has about this many cells at most. */
const MOST_CELLS = 2 ** 20;

/** The map's own passes on easy ground, for each of its cells along a side of a coarse one. */
const PASSES_PER_CELL = 22;

/** The passes of the coarse grids on easy ground, finest first. The last is for all the rest. */
const COARSE_PASSES = [44, 70, 90];

/** Easy ground leaves a coarse grid at most so many times the tolerance over the limit. */
const EASY_EXCESS = 2;

/** And it starts at most so many over: at 35°, a drop of twelve times a coarse cell's width. */
const EASY_CLIFF = 195;

/** A slide of this many cells settles without help. */
const SHORT_SLIDE = 24;

/** A tile of a larger world does not wait for a survey, whose cells would be too wide to help. */
const LARGEST_MAP = 2 ** 30;

/** Even the small copies of a map this large go to the workers, so only they compile the passes. */
const WORKERS_MAP = 2 ** 18;

type Start = Pick<Repose, "guess" | "schedule">;

/** The flows that settle a coarse copy of the map, and the passes left. None if slides are short. */
export async function longSlides(
  input: Input,
  repose: Repose,
  tools: Pick<Tools, "parallel" | "breathe">,
): Promise<Start | undefined> {
  const { grid, range: [low, high] } = input, cells = grid.width * grid.height;
  const { sizes } = repose;
  const least = sizes ? Math.min(...spansOf(sizes).flat()) / Math.min(...grid.cell) : 1;
  if (high - low <= SHORT_SLIDE * least * repose.limit || cells > LARGEST_MAP) return undefined;
  const factor = Math.max(2, Math.ceil(Math.sqrt(cells / MOST_CELLS)));
  const levels = [await averaged(grid, factor, input.strips(), tools)];
  /** Tells by how many times the tolerance the level ends too steep. */
  const settle = async (level: Level, how: Partial<Repose>, fluxes?: Fluxes) => {
    const ratio = Math.min(...level.grid.cell) / Math.min(...grid.cell);
    const [limit, tolerated] = [ratio * repose.limit, ratio * repose.tolerated];
    const whole = wholeOf(level.grid), coarse = { ...repose, limit, tolerated, ...how };
    coarse.sizes &&= coarserSizes(sizes!, [grid.width / whole.width, grid.height / whole.height]);
    const work = {
      input: level.field,
      grid: level.grid,
      repose: coarse,
      fluxes,
      slow: cells >= WORKERS_MAP,
    };
    const { steepest } = await settleTalus(whole, { ...work, counted: [whole] }, tools);
    return (steepest - limit) / (tolerated - limit);
  };
  for (let [last] = levels; Math.max(last.grid.width, last.grid.height) > SHORT_SLIDE;) {
    const strips = [{ rows: last.field, field: last.field }];
    levels.push(last = await averaged(last.grid, 2, strips, tools));
  }
  // Short slides are truer from rest. They settle on a small copy in half of what `PASSES` is there.
  const schedule = fromRest(Math.ceil(PASSES / (2 * factor) / 2));
  const rests = async (n: number) =>
    await settle(levels[Math.min(n, levels.length - 1)], { schedule }) <= 1;
  // The smaller copy is asked first, as it shows long slides in a quarter of the time.
  if (await rests(2) && await rests(1)) return undefined;

  const tall = await settle(levels[0], { schedule: [] }) / EASY_CLIFF;
  let start: Start = { schedule: fromRest(PASSES) };
  for (let n = levels.length - 1; n >= 0; n--) {
    const fluxes = noFluxes(levels[n].grid);
    const excess = await settle(levels[n], start, fluxes) / EASY_EXCESS;
    // Tall cliffs take longer on every grid, and so do flows that must find their way round holes.
    const effort = levels[0].holes ? Infinity : Math.max(1, tall * tall, excess * excess * excess);
    const easy = n > 0
      ? COARSE_PASSES[Math.min(n, COARSE_PASSES.length) - 1]
      : PASSES_PER_CELL * factor;
    const passes = Math.min(Math.round(effort * easy), PASSES);
    start = { guess: fluxes, schedule: n > 0 ? coarseFromGuess(passes) : fineFromGuess(passes) };
  }
  return start;
}
