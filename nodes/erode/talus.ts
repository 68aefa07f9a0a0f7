import { settleTalus, talusReach } from "../../lib/erosion/talus.ts";
import { type Filter, filter } from "../../lib/model/node.ts";
import { integer, number } from "../../lib/options/numbers.ts";
import { counted, figure } from "../../lib/text.ts";

/** Options for {@linkcode talus}. */
export interface TalusOptions {
  /** The steepest slope that stands. Dry sand and scree rest at about 35. */
  angle?: number;
  /** The passes to make. A slide settles in about five for each cell of its length. */
  iterations?: number;
}

/** Degrees over the angle that still count as settled. */
const TOLERANCE = 2;
/** So many cells are settled in about a tenth of a second. */
const QUICK_CELLS = 2 ** 22;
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
      "The passes to make. A slide settles in about five for each cell of its length.",
      { default: 200, min: 1, max: 2000 },
    ),
  },
  reportsChange: true,
  prepare({ input, grid, options: { angle, iterations } }) {
    const run = Math.min(...grid.cell) / input.metresPerUnit();
    return {
      range: input.range,
      holes: input.holes,
      reach: talusReach(iterations),
      slow: iterations * grid.width * grid.height > QUICK_CELLS,
      passes: iterations,
      limit: run * Math.tan(angle * RADIANS),
      tolerated: run * Math.tan((angle + TOLERANCE) * RADIANS),
      run,
    };
  },
  kernel: (out, { input, grid, prepared, counted: parts }) =>
    settleTalus(out, input, grid, prepared, parts),
  report(bands, { prepared: { run } }) {
    const cells = bands.reduce((sum, band) => sum + band.cells, 0);
    if (cells === 0) return undefined;
    const steepest = bands.reduce((most, band) => Math.max(most, band.steepest), 0);
    return `not settled: ${counted(cells, "cell")} still too steep, at up to ` +
      `${figure(Math.atan(steepest / run) / RADIANS, 3)}° (raise --iterations)`;
  },
});
