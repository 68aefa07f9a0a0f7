import { type Output, output } from "../../lib/jobs/output.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { vectorFormatOf } from "../../lib/io/vectors/format.ts";
import { checkOverlay, OVERLAY_OPTIONS, type OverlayOptions } from "../../lib/render/overlay.ts";

/** Options for {@linkcode contours}. */
export interface ContoursOptions extends OverlayOptions {
  /** The height from one line to the next. Default: a round one that gives 12 to 30 levels. */
  interval?: number;
  /** The file's format. Default: the one that its name ends in, or svg. */
  format?: "svg" | "geojson";
}

/**
 * Writes contour lines, as SVG or GeoJSON.
 *
 * @example
 * ```ts
 * import { contours, noise } from "../../mod.ts";
 * const svg = await contours(noise(), { interval: 10, height: 100, size: 64 });
 * ```
 */
export const contours: Output<ContoursOptions> = output({
  name: "contours",
  url: import.meta.url,
  summary: "Writes contour lines, as SVG or GeoJSON.",
  details: "Lines lie at multiples of the interval, and stop at holes and at the map's edge. In " +
    "SVG every fifth is heavier. GeoJSON has LineStrings with an `elevation` in metres, in the " +
    "map's own coordinates.",
  options: {
    interval: metres(
      "The height from one line to the next. Default: a round one that gives 12 to 30 levels.",
      { min: 1e-6 },
    ),
    format: choice(
      "The file's format. Default: the one that its name ends in, or svg.",
      ["svg", "geojson"],
    ),
    ...OVERLAY_OPTIONS,
  },
  settle(options) {
    const format = options.format ?? vectorFormatOf(options.file, ["svg", "geojson"]);
    checkOverlay(options);
    if (options.shapes !== undefined && format !== "svg") {
      throw new UsageError("shapes are drawn only on an SVG");
    }
    return { format };
  },
  async write({ input, options, ...tools }) {
    const { contourFile } = await import("./contours/write.ts");
    await tools.save(contourFile(input, options, tools));
  },
});
