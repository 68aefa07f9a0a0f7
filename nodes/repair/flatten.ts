import { type Stroke, strokes } from "../../lib/algorithms/strokes.ts";
import { copyRegion, holdWithin, MAX_HEIGHT } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { buildInto } from "./flatten/earthworks.ts";
import { planEarthworks } from "./flatten/plan_earthworks.ts";
import { counted } from "../../lib/core/text.ts";

/** Options for {@linkcode flatten}. */
export interface FlattenOptions {
  /** The roads and pads, with their points and radius in metres from the map's top left. */
  strokes: readonly Stroke[];
  /** One height for all of them. Default: none, so each follows the ground. */
  height?: number;
  /** Width of the bank beyond a stroke's radius. Default: twice the radius. */
  bank?: number;
  /** Length of road over which bumps are evened out. Default: 20 times the radius. */
  smoothing?: number;
}

/** Earthworks of this cost are built in about a tenth of a second. */
const QUICK_COST = 2 ** 22;

/**
 * Levels a road or a building pad under strokes, with soft banks.
 *
 * @example
 * ```ts
 * import { build, flatten, noise } from "../../mod.ts";
 * const road = flatten(noise(), { strokes: [{ points: [[4, 8], [30, 30], [60, 34]], radius: 2 }] });
 * await build(road, { size: 64 });
 * ```
 */
export const flatten: Filter<FlattenOptions> = filter({
  name: "flatten",
  url: import.meta.url,
  summary: "Levels a road or a building pad under strokes, with soft banks.",
  details: "A stroke of one point is a round pad at the mean height of its ground. A longer one " +
    "is a road, level across to its radius, whose grade is the ground's along its line, " +
    "smoothed. Later strokes are built over earlier ones. Holes stay, and cells beyond the " +
    'banks come out bit for bit. A stroke is `{"points": [[10, 20], [80, 45]], "radius": 4}`.',
  options: {
    strokes: strokes(
      "The roads and pads, with their points and radius in metres from the map's top left.",
    ),
    height: metres("One height for all of them. Default: none, so each follows the ground.", {
      min: -MAX_HEIGHT,
      max: MAX_HEIGHT,
    }),
    bank: metres("Width of the bank beyond a stroke's radius. Default: twice the radius.", {
      min: 0,
    }),
    smoothing: metres(
      "Length of road over which bumps are evened out. Default: 20 times the radius.",
      { above: 0 },
    ),
  },
  reportsChange: true,
  surveys: true,
  endless: false,
  async prepare({ input, options: { strokes, height, bank, smoothing }, note, ...tools }) {
    const level = height === undefined ? undefined : height / input.metresPerUnit();
    const earthworks = await planEarthworks(strokes, { level, bank, smoothing }, input, tools);
    const missed = strokes.length - earthworks.works.length;
    if (missed > 0) {
      note(
        `left out ${counted(missed, "stroke")} with no ground under it; ` +
          "points are in metres from the map's top left",
      );
    }
    const [low, high] = input.range;
    const range: Pair = [Math.min(low, level ?? low), Math.max(high, level ?? high)];
    const slow = earthworks.cost > QUICK_COST;
    return { range, holes: input.holes, slow, earthworks };
  },
  kernel(out, { input, grid, prepared: { earthworks, range } }) {
    copyRegion(out, input);
    buildInto(out, earthworks, grid.cell);
    holdWithin(out.data, range);
  },
});
