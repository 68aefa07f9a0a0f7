import { noteSeaAboveAll } from "../../lib/algorithms/water_level.ts";
import { tagged } from "../../lib/core/definition.ts";
import { copyRegion, holdWithin, MAX_HEIGHT } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { flag } from "../../lib/core/options/kinds.ts";
import { fraction, metres, number, seed } from "../../lib/core/options/numbers.ts";
import { HEIGHT, LINES, STRIDE } from "../../lib/core/shapes/feature.ts";
import { counted } from "../../lib/core/text.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { type Shapes, shapes } from "../../lib/io/shapes/option.ts";
import type { Course } from "./river/course.ts";
import { orient } from "./river/direction.ts";
import { layOut } from "./river/lay_out.ts";
import { meander } from "./river/meander.ts";
import { connect } from "./river/network.ts";
import { lineOf, planRivers } from "./river/plan.ts";
import { reportDeadEnds, reportRivers } from "./river/report.ts";
import { cutThalweg } from "./river/thalweg.ts";
import { carve } from "./river/valley.ts";

/** Options for {@linkcode river}. */
export interface RiverOptions {
  /** The rivers' lines. Each flows to the sea, another river or the map's edge, or else downhill. */
  shapes: Shapes;
  /** The channel's width at the mouth. Default: 1/160 of the map's shorter side. */
  width?: number;
  /** The channel's depth at the mouth. Default: an eighth of its width. */
  depth?: number;
  /** How much it winds where the ground is flat. 0 keeps to the line. */
  meander?: number;
  /** The height of the sea, in the input's unit: metres, or 0..1 for relative heights. */
  seaLevel?: number;
  /** Cuts down the outlet of every hollow on the way, so that none is left as a lake. */
  drain?: boolean;
  /** Makes each river flow from its first point to its last, whatever the ground does. */
  asDrawn?: boolean;
  /** Picks another random result. */
  seed?: number;
}

/** The default width as a share of the map's shorter side, and the default depth as one of that. */
const WIDTH_OF_MAP = 1 / 160, DEPTH_OF_WIDTH = 1 / 8;

/**
 * Cuts a river's bed and valley along a line. It never climbs, and it widens downstream.
 *
 * @example
 * ```ts
 * import { build, noise, river } from "../../mod.ts";
 * const valley = river(noise(), { shapes: [{ line: [[4, 8], [30, 30], [60, 34]] }], width: 2 });
 * await build(valley, { size: 64 });
 * ```
 */
export const river: Filter<RiverOptions> = filter({
  name: "river",
  url: import.meta.url,
  summary: "Cuts a river's bed and valley along a line. It never climbs, and it widens downstream.",
  details:
    "It only lowers the ground, and cuts through what is in the way. A closed hollow stays " +
    "a lake, which the river leaves over a sill just below its rim. A line or a point may have " +
    "its own `width`. Holes stay, and cells beyond the valley come out bit for bit. `water` " +
    "fills the channel, and `lines` saves its centre line.",
  options: {
    shapes: shapes(
      "The rivers' lines. Each flows to the sea, another river or the map's edge, or else downhill.",
      { required: true, takes: ["line"] },
    ),
    width: metres("The channel's width at the mouth. Default: 1/160 of the map's shorter side.", {
      above: 0,
    }),
    depth: metres("The channel's depth at the mouth. Default: an eighth of its width.", {
      above: 0,
    }),
    meander: fraction("How much it winds where the ground is flat. 0 keeps to the line.", {
      default: 0.6,
    }),
    seaLevel: number(
      "The height of the sea, in the input's unit: metres, or 0..1 for relative heights.",
      { min: -MAX_HEIGHT, max: MAX_HEIGHT },
    ),
    drain: flag("Cuts down the outlet of every hollow on the way, so that none is left as a lake."),
    asDrawn: flag(
      "Makes each river flow from its first point to its last, whatever the ground does.",
    ),
    seed: seed(),
  },
  reportsChange: true,
  surveys: true,
  builtOnce: true,
  endless: false,
  async prepare({ input, options, seed, note, ...tools }) {
    const { grid } = input, { breathe } = tools;
    const cell = Math.min(...input.ownCell), metresPerUnit = input.metresPerUnit();
    const side = Math.min(grid.width * grid.cell[0], grid.height * grid.cell[1]);
    const sea = Math.fround(options.seaLevel ?? -Infinity);
    const depthOf = (width: number, { mouthWidth }: Course) =>
      (options.depth ?? DEPTH_OF_WIDTH * mouthWidth) * Math.sqrt(width / mouthWidth);
    const laid = await layOut(options.shapes, options.width ?? WIDTH_OF_MAP * side, input, tools);
    try {
      const site = { grid, cell, sea: sea * metresPerUnit };
      if (!options.asDrawn) await orient(laid.courses, site, breathe);
      const courses = await connect(laid.courses, site, breathe);
      await meander(courses, { amount: options.meander, cell, seed }, breathe);
      const design = { depthOf, sea, drain: options.drain, seed };
      const { rivers, section, thalweg } = await planRivers(courses, design, input, tools);

      noteSeaAboveAll(input, options.seaLevel, note);
      reportRivers(rivers, site.sea, note);
      reportDeadEnds(rivers, note);
      const missed = options.shapes.length - rivers.length;
      if (missed > 0) {
        note(`left out ${counted(missed, "line")} with no length, or no ground under it`);
      }
      const raised = options.shapes.find(({ height, paths: [path] }) =>
        height !== undefined ||
        path.some((value, at) => at % STRIDE === HEIGHT && !Number.isNaN(value))
      );
      if (raised) note(`the heights of ${raised.label} are not used: a river follows the ground`);

      const lowest = rivers.reduce(
        (least, { bed }) => bed.reduce((a, b) => Math.min(a, b), least),
        Infinity,
      );
      const range: Pair = [Math.min(input.range[0], lowest / metresPerUnit), input.range[1]];
      // Each line runs from source to mouth. Its widths are the channel's, from bank to bank, and
      // its heights those of the water's surface in metres, which never rise. Through a lake they
      // are the lake's level, and at a mouth the sea's.
      const tags = tagged(LINES, rivers.map(lineOf));
      return { range, holes: input.holes, slow: true, tags, section, thalweg, metresPerUnit };
    } finally {
      laid.release();
    }
  },
  kernel(out, { input, grid, seed, prepared: { section, thalweg, metresPerUnit, range } }) {
    copyRegion(out, input);
    carve(out, input, section, grid, metresPerUnit, seed);
    cutThalweg(out, input, thalweg, grid);
    holdWithin(out.data, range);
  },
});
