import { WATER, type Water } from "../../lib/algorithms/water/surface.ts";
import { noteSeaAboveAll, WATER_OPTIONS } from "../../lib/algorithms/water_level.ts";
import { tagged } from "../../lib/core/definition.ts";
import { grow, type Pair } from "../../lib/core/grid.ts";
import { choice, flag } from "../../lib/core/options/kinds.ts";
import { metres, number } from "../../lib/core/options/numbers.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { type Shapes, shapes } from "../../lib/io/shapes/option.ts";
import { BURIED_CELLS, bury } from "./water/bury.ts";
import { drawWater } from "./water/draw.ts";
import { surveyWater } from "./water/survey.ts";

/** Options for {@linkcode water}. */
export interface WaterSurfaceOptions {
  /** The height of the sea, in the input's unit: metres, or 0..1 for relative heights. */
  seaLevel?: number;
  /** What ground under the sea's level is where land encloses it: sea, or the bed of a lake. */
  inland?: "sea" | "lake";
  /** The least area of a lake. Default: 1/2000 of the map, and at least 25 cells. */
  lakeArea?: number;
  /** The least depth of a lake. Default: 1/500 of the land's relief. */
  lakeDepth?: number;
  /** Points in the only hollows to fill as lakes, or polygons around them. */
  lakes?: Shapes;
  /** Gives only the rivers that were drawn, and their ways on from their ends. */
  onlyDrawn?: boolean;
  /** The least area that a river drains. Default: 1/200 of the map, and at least 200 cells. */
  catchment?: number;
  /** The width of the largest river. Default: 1/80 of the square root of its catchment, or 1/400 on a map with a place. */
  width?: number;
  /** Leaves the sea out. Rivers still end at it. */
  noSea?: boolean;
  /** Leaves the lakes out. Rivers still stop at their shores. */
  noLakes?: boolean;
  /** Leaves the rivers out. */
  noRivers?: boolean;
  /** Puts dry cells under the ground, instead of leaving holes, for engines that take none. */
  buried?: boolean;
}

/**
 * Gives the surface of the sea, lakes and rivers, with holes where the ground is dry.
 *
 * @example
 * ```ts
 * import { build, noise, water } from "../../mod.ts";
 * await build(noise({ wavelength: 30 }).pipe(water, { seaLevel: 0.3 }), { size: 64 });
 * ```
 */
export const water: Filter<WaterSurfaceOptions> = filter({
  name: "water",
  url: import.meta.url,
  summary: "Gives the surface of the sea, lakes and rivers, with holes where the ground is dry.",
  details: "A lake is level at the height where it spills. A river never runs uphill, fills the " +
    "small hollows on its way, and ends at the sea, the map's edge, a hole or a hollow that is " +
    "not to be a lake. It passes under a `road` just before. A channel that `river` drew is full " +
    "from its source. Without `sea-level`, level ground at a file's lowest height is the sea if " +
    "it covers 1% of the map. The result keeps the input's unit and range.",
  options: {
    seaLevel: WATER_OPTIONS.seaLevel,
    inland: choice(
      "What ground under the sea's level is where land encloses it: sea, or the bed of a lake.",
      ["sea", "lake"],
      { default: "sea" },
    ),
    lakeArea: number(
      "The least area of a lake. Default: 1/2000 of the map, and at least 25 cells.",
      { min: 0, unit: "m²" },
    ),
    lakeDepth: metres("The least depth of a lake. Default: 1/500 of the land's relief.", {
      min: 0,
    }),
    lakes: shapes("Points in the only hollows to fill as lakes, or polygons around them.", {
      takes: ["point", "polygon"],
      uses: [],
    }),
    onlyDrawn: flag("Gives only the rivers that were drawn, and their ways on from their ends."),
    catchment: number(
      "The least area that a river drains. Default: 1/200 of the map, and at least 200 cells.",
      { above: 0, unit: "m²" },
    ),
    width: metres(
      "The width of the largest river. Default: 1/80 of the square root of its catchment, or 1/400 on a map with a place.",
      { above: 0 },
    ),
    noSea: flag("Leaves the sea out. Rivers still end at it."),
    noLakes: flag("Leaves the lakes out. Rivers still stop at their shores."),
    noRivers: flag("Leaves the rivers out."),
    buried: flag(
      "Puts dry cells under the ground, instead of leaving holes, for engines that take none.",
    ),
  },
  surveys: true,
  withoutHoles: { buried: true },
  builtOnce: true,
  endless: { instead: "shade, mesh and flyby take a sea level" },
  async prepare({ options, input, ...tools }) {
    noteSeaAboveAll(input, options.seaLevel, tools.note);
    const found = await surveyWater(input, options, tools), [low, high] = input.range;
    const range: Pair = [low, found.showsSea ? Math.max(high, found.sea) : high];
    const holes = !options.buried || input.holes, reach = options.buried ? BURIED_CELLS : 0;
    return { range, holes, reach, tags: tagged(WATER, found) };
  },
  kernel(out, { input, grid, options: { buried }, prepared: { range, reach, tags } }) {
    const region = grow(out, [reach, reach], grid);
    const surface = buried
      ? { ...region, data: new Float32Array(region.width * region.height) }
      : out;
    drawWater(surface, input, grid, tags[WATER.name] as Water, range[1]);
    if (buried) bury(out, surface, input, range);
  },
});
