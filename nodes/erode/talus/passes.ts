import { type Grid, grow, type Region } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { wakeFlowing } from "./awake.ts";
import { flowRow, moveRow, skewedFlowRow } from "./flows.ts";
import type { Pass } from "./schedule.ts";
import { awakeAt, type Slide, squaresAt } from "./slide.ts";

/** A pass, and the bounds of the cells that can still affect the tile then. */
export interface Stage {
  pass: Pass;
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The stages of a tile. A change travels a cell in each, so their margins shrink by one. */
export function stagesOf(schedule: Pass[], tile: Region, grid: Grid): Stage[] {
  return schedule.map((pass, n) => {
    const margin = schedule.length - n,
      { x, y, width, height } = grow(tile, [margin, margin], grid);
    return { pass, left: x, top: y, right: x + width, bottom: y + height };
  });
}

/** Takes each pass one row further, once a row has been loaded. */
export const advance = hotLoop((slide: Slide, stages: Stage[], newest: number, limit: number) => {
  for (let made = 0, y = newest - 1; made < stages.length && y >= slide.y; made++, y--) {
    const stage = stages[made];
    if (y < stage.top - 1 || y >= stage.bottom || awakeAt(slide, y).length === 0) continue;
    passRow(slide, stage, y, limit);
  }
});

/** Makes a pass on a row, and wakes the squares that it reaches. */
const passRow = hotLoop((slide: Slide, stage: Stage, y: number, limit: number) => {
  const { pass, left, top, right } = stage, { cuts } = pass, runs = squaresAt(slide, y);
  for (let c = 0; c < cuts.length; c++) {
    for (let r = 0; r < runs.length; r++) {
      const run = runs[r], from = Math.max(left - 1, run.start), to = Math.min(right, run.end);
      const gain = pass.gain / run.stiffness, friction = gain * limit * run.side;
      (run.lean ? skewedFlowRow : flowRow)(slide, {
        y,
        from,
        to,
        run,
        cut: cuts[c],
        gain,
        friction,
      });
    }
    wakeFlowing(slide, y, cuts[c]);
  }
  if (y >= top) moveRow(slide, y, left, right, pass);
});
