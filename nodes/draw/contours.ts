import { type Output, output } from "../../lib/jobs/output.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { vectorFormatOf } from "../../lib/io/vectors/format.ts";
import { checkOverlay, OVERLAY_OPTIONS, type OverlayOptions } from "../../lib/render/overlay.ts";
import type { Option } from "../../lib/core/options/option.ts";
import {
  type PaletteChoice,
  paletteOption,
  type PaletteValue,
} from "../../lib/render/palette/palette.ts";
import {
  PAPER_OPTIONS,
  type PaperOptions,
  settlePaper,
  wantsPaper,
} from "../../lib/render/plot/options.ts";

/** Options for {@linkcode contours}. */
export interface ContoursOptions extends OverlayOptions, PaperOptions {
  /** The height from one line to the next. Default: a round one that gives 12 to 30 levels. */
  interval?: number;
  /** The file's format. Default: the one that its name ends in, or svg. */
  format?: "svg" | "geojson" | "png";
  /** The colours of a plot's pens and paper. Default: brown on white. */
  palette?: PaletteChoice;
}

const FORMATS = ["svg", "geojson", "png"] as const;

const palette: Option<PaletteValue | undefined> = {
  ...paletteOption("The colours of a plot's pens and paper. Default: brown on white.", {
    default: "ink",
  }),
  default: undefined,
};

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
    "map's own coordinates. With `paper`, the SVG is made for a pen plotter, and a PNG shows that plot.",
  options: {
    interval: metres(
      "The height from one line to the next. Default: a round one that gives 12 to 30 levels.",
      { min: 1e-6 },
    ),
    format: choice(
      "The file's format. Default: the one that its name ends in, or svg.",
      FORMATS,
    ),
    ...OVERLAY_OPTIONS,
    ...PAPER_OPTIONS,
    palette,
  },
  settle(options) {
    const onPaper = wantsPaper(options);
    const format = options.format ?? vectorFormatOf(options.file, FORMATS);
    checkOverlay(options);
    if (format === "geojson" && options.shapes !== undefined) {
      throw new UsageError("shapes are drawn only on an SVG");
    }
    if (format === "geojson" && onPaper) {
      throw new UsageError("GeoJSON has no paper, margin or pens");
    }
    if (onPaper) return { format, ...settlePaper(options, options.pens ?? 1) };
    if (format === "png" || options.palette !== undefined) {
      throw new UsageError(`${format === "png" ? "a PNG" : "palette"} needs paper, such as a4`);
    }
    return { format };
  },
  async write({ input, options, seed, ...tools }) {
    const { contourFile } = await import("./contours/write.ts");
    await tools.save(contourFile(input, options, seed, tools));
  },
});
