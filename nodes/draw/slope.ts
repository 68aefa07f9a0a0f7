import type { Pair } from "../../lib/core/grid.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { heights } from "../../lib/core/options/numbers.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { formatOfSlope } from "./slope/format.ts";

/** Options for {@linkcode slope}. */
export interface SlopeOptions {
  /** How steep the ground is, which way it faces, or how it bends. */
  measure?: "slope" | "aspect" | "curvature";
  /** What black and white stand for in a PNG. Default: 0,90 for slope, and 0,360 for aspect. */
  range?: Pair;
}

/**
 * Writes the ground's slope in degrees, or its aspect or curvature.
 *
 * @example
 * ```ts
 * import { noise, slope } from "../../mod.ts";
 * const png = await slope(noise(), { measure: "aspect", size: 64 });
 * ```
 */
export const slope: Output<SlopeOptions> = output({
  name: "slope",
  url: import.meta.url,
  summary: "Writes the ground's slope in degrees, or its aspect or curvature.",
  details: "A `.tif`, `.asc` or `.npy` holds the values, and a PNG is 16-bit grey. Slope and " +
    "aspect are Horn's, as in `gdaldem`. Aspect is the way downhill, in degrees clockwise from " +
    "the north of the map's system; level ground has none, and is a hole. Curvature is the " +
    "change of slope for each metre, positive on ridges and negative in valleys.",
  options: {
    measure: choice("How steep the ground is, which way it faces, or how it bends.", [
      "slope",
      "aspect",
      "curvature",
    ], { default: "slope" }),
    range: heights(
      "What black and white stand for in a PNG. Default: 0,90 for slope, and 0,360 for aspect.",
    ),
  },
  tiles: true,
  settle: ({ file, range }) => void formatOfSlope(file, range),
  check: async (context) => (await import("./slope/save.ts")).checkSlope(context),
  write: async ({ input, options, ...tools }) =>
    (await import("./slope/save.ts")).saveSlope(input, options, tools),
});
