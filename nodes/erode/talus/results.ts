import type { Pair } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { awakeAt, placeOf, type Slide } from "./slide.ts";
import type { Squares } from "./squares.ts";

/** The cells that are still too steep, and the greatest steepness of those that were awake. */
export interface Unsettled {
  cells: number;
  steepest: number;
}

/** What is unsettled in several parts. */
export function together(parts: readonly Unsettled[]): Unsettled {
  return {
    cells: parts.reduce((sum, { cells }) => sum + cells, 0),
    steepest: parts.reduce((most, { steepest }) => Math.max(most, steepest), 0),
  };
}

/** A flow that came and went leaves less than this share of the limit, which shows at height 0. */
const ROUNDING = 2 ** -36;

/** Fills a row, which starts at the map's cell (x, y), with its settled heights. */
export const writeRow = hotLoop((
  row: Float32Array,
  input: Float32Array,
  slide: Slide,
  [x, y]: Pair,
  [low, high]: Pair,
  limit: number,
) => {
  const { heights } = slide, spans = awakeAt(slide, y), first = placeOf(slide, x, y);
  // `set` is slow on shared memory.
  for (let i = 0; i < row.length; i++) row[i] = input[i];
  for (let n = 0; n < spans.length; n += 2) {
    const end = Math.min(spans[n + 1] - x, row.length);
    for (let i = Math.max(spans[n] - x, 0); i < end; i++) {
      const height = heights[first + i];
      if (Math.abs(height - input[i]) > ROUNDING * limit) {
        row[i] = Math.min(Math.max(height, low), high);
      }
    }
  }
});

/** Adds to `left` what is steeper than `tolerated` in some squares of a row. */
export const countSteep = hotLoop(
  (left: Unsettled, slide: Slide, y: number, run: Squares, tolerated: number) => {
    const { heights } = slide, { scaleX, scaleY, lean, side } = run, spans = awakeAt(slide, y);
    const row = placeOf(slide, 0, y), below = placeOf(slide, 0, y + 1) - row;
    const slant = Math.sqrt(1 + lean * lean), most = tolerated * side * tolerated * side;
    let cells = 0, steepest = 0;
    for (let n = 0; n < spans.length; n += 2) {
      const end = row + Math.min(spans[n + 1], run.end);
      for (let k = row + Math.max(spans[n], run.start); k < end; k++) {
        const along = (heights[k] - heights[k + 1]) * scaleX;
        const down = (heights[k] - heights[k + below]) * scaleY;
        let across = down + lean * along;
        if (Number.isNaN(across)) across = down / slant || 0;
        const squared = (along || 0) * (along || 0) + across * across;
        if (squared > most) cells++;
        if (squared > steepest) steepest = squared;
      }
    }
    left.cells += cells;
    left.steepest = Math.max(left.steepest, Math.sqrt(steepest) / side);
  },
);
