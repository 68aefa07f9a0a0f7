import { tellOfFarHeights } from "../../lib/algorithms/shapes/far_heights.ts";
import {
  noteSeaAboveAll,
  WATER_OPTIONS,
  waterLevelOf,
  type WaterOptions,
} from "../../lib/algorithms/water_level.ts";
import { WATER } from "../../lib/algorithms/water/surface.ts";
import { tagged } from "../../lib/core/definition.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { copyRegion } from "../../lib/core/field.ts";
import { choice, flag } from "../../lib/core/options/kinds.ts";
import { metres, number } from "../../lib/core/options/numbers.ts";
import { LINES } from "../../lib/core/shapes/feature.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { type Shapes, shapes } from "../../lib/io/shapes/option.ts";
import { buildRoads } from "./road/earthworks.ts";
import { planRoads } from "./road/plan.ts";
import { linesOf, reportRoads } from "./road/report.ts";

const GRADE = number("The steepest that a road may be, in per cent.", {
  default: 10,
  min: 0.1,
  max: 1000,
  unit: "%",
});

/** Options for {@linkcode road}. */
export interface RoadOptions extends WaterOptions {
  /** The roads' lines, or with route the places that they pass. A point's own height pins it. */
  shapes: Shapes;
  /** Width of the level surface, where a shape has none of its own. */
  width?: number;
  /** The steepest that a road may be, in per cent. */
  maxGrade?: number;
  /** The deepest cutting and highest embankment. Default: 4 times the width, and at least 10 m. */
  maxDepth?: number;
  /** What becomes of a road that cannot keep the grade. */
  tooSteep?: "fail" | "skip" | "build";
  /** Finds a way from each point to the next, with hairpins where it must, and around water. */
  route?: boolean;
  /** Radius of a route's tightest turns. Default: twice the width. */
  turnRadius?: number;
}

/**
 * Cuts and fills roads along lines, or finds their way, within a grade.
 *
 * @example
 * ```ts
 * import { build, levels, noise, road } from "../../mod.ts";
 * const hills = levels(noise(), { to: [0, 40] });
 * const shapes = [{ line: [[20, 30], [230, 220]] }];
 * await build(road(hills, { shapes, maxGrade: 8, route: true }), { size: 256 });
 * ```
 */
export const road: Filter<RoadOptions> = filter({
  name: "road",
  url: import.meta.url,
  summary: "Cuts and fills roads along lines, or finds their way, within a grade.",
  details: "A road is level across, keeps near the ground, and meets it at its ends. Roads that " +
    "meet share a height, and a polygon is a loop. Ground under water is left as it is, for a " +
    "bridge. The report gives length, steepest grade, cut and fill, and `lines` saves the centre " +
    "lines. Holes stay, and cells beyond the banks come out bit for bit.",
  options: {
    shapes: shapes(
      "The roads' lines, or with route the places that they pass. A point's own height pins it.",
      { required: true },
    ),
    width: metres("Width of the level surface, where a shape has none of its own.", {
      default: 6,
      min: 0.001,
      max: 10_000,
    }),
    maxGrade: { ...GRADE, parse: (text: string) => GRADE.parse(text.replace(/\s*%$/, "")) },
    maxDepth: metres(
      "The deepest cutting and highest embankment. Default: 4 times the width, and at least 10 m.",
      { above: 0 },
    ),
    tooSteep: choice("What becomes of a road that cannot keep the grade.", [
      "fail",
      "skip",
      "build",
    ], {
      default: "fail",
    }),
    route: flag(
      "Finds a way from each point to the next, with hairpins where it must, and around water.",
    ),
    turnRadius: metres("Radius of a route's tightest turns. Default: twice the width.", {
      min: 0.001,
      max: 100_000,
    }),
    ...WATER_OPTIONS,
  },
  reportsChange: true,
  surveys: true,
  builtOnce: true,
  endless: false,
  async prepare({ input, options, ...tools }) {
    noteSeaAboveAll(input, options.seaLevel, tools.note);
    if (input.tag(WATER)) {
      throw new UsageError(
        "its input is the surface that `water` made, not the ground; " +
          "build on the ground, as in road --water [ water ]",
      );
    }
    const level = waterLevelOf(input, options);
    const site = { input, unit: input.metresPerUnit(), water: options.water, level };
    const plan = await planRoads(options, site, tools), { earthworks } = plan;
    await tellOfFarHeights(options.shapes, input, tools);
    await reportRoads(plan, site, tools);
    const tags = tagged(LINES, linesOf(plan));
    return { range: earthworks.range, holes: input.holes, slow: true, tags, earthworks };
  },
  kernel(out, { input, grid, options: { water }, prepared: { earthworks } }) {
    copyRegion(out, input);
    buildRoads(out, out, input, water, earthworks, grid);
  },
});
