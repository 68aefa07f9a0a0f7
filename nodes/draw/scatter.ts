import { WATER_OPTIONS, type WaterOptions } from "../../lib/algorithms/water_level.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { choice, terrain } from "../../lib/core/options/kinds.ts";
import { integer, metres, pair } from "../../lib/core/options/numbers.ts";
import type { Terrain } from "../../lib/core/terrain.ts";
import { vectorFormatOf } from "../../lib/io/vectors/format.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { checkCount } from "./scatter/limit.ts";

/** Options for {@linkcode scatter}. */
export interface ScatterOptions extends WaterOptions {
  /** The least distance between two points. */
  spacing: number;
  /** The share of the points to keep, read as a mask is. Default: all. */
  density?: Terrain;
  /** The least and the greatest random size, as factors. */
  sizes?: number | Pair;
  /** Picks other points, as for a second scatter of the same spacing. */
  variant?: number;
  /** The file's format. Default: the one that its name ends in, or csv. */
  format?: "csv" | "geojson";
}

const FORMATS = ["csv", "geojson"] as const;

/**
 * Writes places for trees or rocks, as CSV or GeoJSON.
 *
 * @example
 * ```ts
 * import { noise, scatter, selectSlope } from "../../mod.ts";
 * const land = noise();
 * const csv = await scatter(land, { spacing: 4, density: selectSlope(land, { max: 30 }), size: 64 });
 * ```
 */
export const scatter: Output<ScatterOptions> = output({
  name: "scatter",
  url: import.meta.url,
  summary: "Writes places for trees or rocks, as CSV or GeoJSON.",
  details: "Points lie at random, no two closer than the spacing, and none on a hole or under " +
    "water. Each has its height in metres, the slope in degrees, and a random turn and size. " +
    "A lower density only removes points. With `--for`, a CSV is in the engine's axes and units.",
  options: {
    spacing: metres("The least distance between two points.", { min: 0.001, required: true }),
    density: terrain("The share of the points to keep, read as a mask is. Default: all."),
    ...WATER_OPTIONS,
    // Named `size` and `seed`, these two would hide the world's from the library's callers.
    sizes: pair("The least and the greatest random size, as factors.", {
      single: true,
      order: "not-falling",
      min: 0.001,
      max: 1e6,
      default: [0.8, 1.2],
    }),
    variant: integer(
      "Picks other points, as for a second scatter of the same spacing.",
      { default: 0, min: 0, max: 1e9 },
    ),
    format: choice("The file's format. Default: the one that its name ends in, or csv.", FORMATS),
  },
  tiles: true,
  settle: ({ file, format }) => ({ format: format ?? vectorFormatOf(file, FORMATS) }),
  check({ grid, file, options }) {
    // A tile has a name of its own, and is checked when its size is known.
    if (file === (options as { file?: string }).file) checkCount(grid, grid, options.spacing);
  },
  write: async ({ input, options, ...tools }) =>
    (await import("./scatter/save.ts")).savePoints(input, options, tools),
});
