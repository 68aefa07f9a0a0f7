import { tellOfFarHeights } from "../../lib/algorithms/shapes/far_heights.ts";
import { checkDrawn, drawnFeatures, type Stroke, strokes } from "../../lib/algorithms/strokes.ts";
import { type Shapes, shapes } from "../../lib/io/shapes/option.ts";
import { copyRegion, holdWithin, MAX_HEIGHT } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { buildInto } from "./flatten/earthworks.ts";
import { planEarthworks } from "./flatten/plan_earthworks.ts";
import { counted } from "../../lib/core/text.ts";

/** Options for {@linkcode flatten}. */
export interface FlattenOptions {
  /** The roads and pads: lines, and points or polygons. */
  shapes?: Shapes;
  /** The roads and pads, with their points and radius in metres from the map's top left. */
  strokes?: readonly Stroke[];
  /** The width of the lines and points that have none. Default: 8. */
  width?: number;
  /** One height for all that have none. Default: none, so each follows the ground. */
  height?: number;
  /** Width of the bank around each. Default: its own width, or half a polygon's. */
  bank?: number;
  /** Length of road over which bumps are evened out. Default: 10 times its width. */
  smoothing?: number;
}

/** Earthworks of this cost are built in about a tenth of a second. */
const QUICK_COST = 2 ** 22;

/**
 * Levels a road or a building pad under shapes or strokes, with soft banks.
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
  summary: "Levels a road or a building pad under shapes or strokes, with soft banks.",
  details: "A point or a polygon is a pad at the mean height of its ground. A line is a road, " +
    "level across, whose grade is the ground's along it, smoothed. Later ones are built over " +
    "earlier ones, and shapes over strokes. Holes stay, and cells beyond the banks come out bit " +
    'for bit. A stroke is `{"points": [[10, 20], [80, 45]], "radius": 4}`.',
  options: {
    shapes: shapes("The roads and pads: lines, and points or polygons."),
    strokes: strokes(
      "The roads and pads, with their points and radius in metres from the map's top left.",
    ),
    width: metres("The width of the lines and points that have none. Default: 8.", { above: 0 }),
    height: metres(
      "One height for all that have none. Default: none, so each follows the ground.",
      {
        min: -MAX_HEIGHT,
        max: MAX_HEIGHT,
      },
    ),
    bank: metres("Width of the bank around each. Default: its own width, or half a polygon's.", {
      min: 0,
    }),
    smoothing: metres(
      "Length of road over which bumps are evened out. Default: 10 times its width.",
      { above: 0 },
    ),
  },
  settle: checkDrawn,
  reportsChange: true,
  surveys: true,
  endless: false,
  async prepare({ input, options, note, ...tools }) {
    const features = drawnFeatures(options), design = { ...options, width: options.width ?? 8 };
    const earthworks = await planEarthworks(features, design, input, tools);
    await tellOfFarHeights(options.shapes ?? [], input, { ...tools, note });
    const missed = features.length - earthworks.works.length;
    if (missed > 0) {
      note(
        `left out ${
          counted(missed, options.shapes ? "shape" : "stroke")
        } with no ground under it; ` +
          "points are in metres from the map's top left",
      );
    }
    const { range } = earthworks;
    const slow = earthworks.cost > QUICK_COST;
    return { range, holes: input.holes, slow, earthworks };
  },
  kernel(out, { input, grid, prepared: { earthworks, range } }) {
    copyRegion(out, input);
    buildInto(out, earthworks, grid);
    holdWithin(out.data, range);
  },
});
