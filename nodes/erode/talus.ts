import { longSlides } from "./talus/coarse.ts";
import { together } from "./talus/results.ts";
import { fromRest } from "./talus/schedule.ts";
import { PASSES, settleTalus, talusReach } from "./talus/settle.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { integer, number } from "../../lib/core/options/numbers.ts";
import { cellSizesOf } from "../../lib/core/place/cell_sizes.ts";
import { counted, figure } from "../../lib/core/text.ts";

/** Options for {@linkcode talus}. */
export interface TalusOptions {
  /** The steepest slope that stands. Dry sand and scree rest at about 35. */
  angle?: number;
  /** Stops after this many passes, about five for each cell of a slide. Default: until it rests. */
  iterations?: number;
}

/** Degrees over the angle that still count as settled. */
const TOLERANCE = 2;
const RADIANS = Math.PI / 180;

/**
 * Lets steep ground slide until it rests at an angle of repose.
 *
 * @example
 * ```ts
 * import { build, mountains, talus } from "../../mod.ts";
 * await build(mountains().pipe(talus, { angle: 30 }), { size: 64, cell: 10, height: 500 });
 * ```
 */
export const talus: Filter<TalusOptions> = filter({
  name: "talus",
  url: import.meta.url,
  summary: "Lets steep ground slide until it rests at an angle of repose.",
  details: "What leaves a cliff piles up at its foot, and nothing crosses the map's edge or " +
    "enters a hole, so the volume is kept. Ground that no slide reaches comes out bit for bit. " +
    "Long slides are found on a coarse copy of the whole map first, unless `iterations` is given. " +
    "The report says if slopes are still too steep at the end. A `mask` blends the result with " +
    "the input afterwards, so the volume changes where the mask cuts through a slide.",
  options: {
    angle: number("The steepest slope that stands. Dry sand and scree rest at about 35.", {
      default: 35,
      min: 0,
      max: 85,
      unit: "°",
    }),
    iterations: integer(
      "Stops after this many passes, about five for each cell of a slide. Default: until it rests.",
      { min: 1, max: 2000 },
    ),
  },
  reportsChange: true,
  surveys: true,
  endless: ({ iterations }) => iterations !== undefined || { instead: "give it iterations" },
  async prepare({ input, grid, options: { angle, iterations }, ...tools }) {
    const run = Math.min(...grid.cell) / input.metresPerUnit();
    const repose = {
      range: input.range,
      sizes: await cellSizesOf(grid),
      schedule: fromRest(iterations ?? PASSES),
      limit: run * Math.tan(angle * RADIANS),
      tolerated: run * Math.tan((angle + TOLERANCE) * RADIANS),
    };
    const start = iterations ? undefined : await longSlides(input, repose, tools);
    return {
      ...repose,
      ...start,
      run,
      holes: input.holes,
      reach: talusReach((start ?? repose).schedule.length),
      scratch: 0,
      slow: true,
    };
  },
  compute: (out, { input, grid, prepared: repose, counted: parts, parallel }) =>
    settleTalus(out, { out, input, grid, repose, counted: parts }, { parallel }),
  report(parts, { options: { iterations }, prepared: { run } }) {
    const { cells, steepest } = together(parts);
    if (cells === 0) return undefined;
    const advice = iterations ? "raise --iterations, or leave it out" : "run talus again";
    return `not settled: ${counted(cells, "cell")} still too steep, at up to ` +
      `${figure(Math.atan(steepest / run) / RADIANS, 3)}° (${advice})`;
  },
});
