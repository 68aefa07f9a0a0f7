import { extname } from "../../lib/core/path.ts";
import { MAX_LAYERS } from "../../lib/render/art/layers.ts";
import {
  ART_OPTIONS,
  type ArtOptions,
  type ArtStyle,
  STYLES,
} from "../../lib/render/art/options.ts";
import { checkStack, STACK_PALETTE } from "../../lib/render/art/stack_options.ts";
import type { PaletteChoice, PaletteValue } from "../../lib/render/palette/palette.ts";
import { WATER_OPTIONS, type WaterOptions } from "../../lib/algorithms/water_level.ts";
import { type Compass, compass } from "../../lib/core/options/compass.ts";
import { checkOverlay, OVERLAY_OPTIONS, type OverlayOptions } from "../../lib/render/overlay.ts";
import {
  MOST_ASPECT,
  MOST_PENS,
  PAPER_OPTIONS,
  type PaperOptions,
  type PaperSettings,
  settlePaper,
  wantsPaper,
} from "../../lib/render/plot/options.ts";
import { UsageError } from "../../lib/core/errors.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Output, output } from "../../lib/jobs/output.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { integer, pair } from "../../lib/core/options/numbers.ts";
import type { Option } from "../../lib/core/options/option.ts";
import { listOf, quote } from "../../lib/core/text.ts";

export type { ArtOptions, ArtStyle, PaperOptions };

/** Options for {@linkcode draw}. */
export interface DrawOptions
  extends ArtOptions<ArtStyle | "curves">, WaterOptions, OverlayOptions, PaperOptions {
  /** How the layers are drawn; curves plots the parts of each line, straight after ridges. */
  style?: ArtStyle | "curves";
  /** A named palette, random, or your own colours from near to far. Default: random, or chalk for stack. */
  palette?: PaletteChoice;
  /** The side that the viewer stands on. Default: south. */
  from?: Compass;
  /** The picture's width and height. Default: 1600 × 1000, or 300 to the inch for a PNG on paper. */
  page?: number | Pair;
  /** How many rows are drawn. Default: the layers of ridges, or 96 for other terrain (24 in a plot of trace or flow); 80 in a stack; fewer for a broad pen. */
  layers?: number;
  /** How many pens plot it, each in a layer; 0 makes a print. Default: 1, or 0 for a filled style. */
  pens?: number;
  /** The title that an SVG holds, for browsers and screen readers. */
  title?: string;
  /** The kind of file. Default: the one that the extension names, or svg. */
  format?: "svg" | "png";
  /** Picks other random colours and marks for the same terrain. */
  variant?: number;
}

const FORMATS = ["svg", "png"] as const;
const LONGEST_TITLE = 1000;
const PAGE: Pair = Object.freeze([1600, 1000] as const);
const PLOTTED = ["lines", "stack", "trace", "flow"];

const palette: Option<PaletteValue | undefined> = {
  ...ART_OPTIONS.palette,
  summary:
    "A named palette, random, or your own colours from near to far. Default: random, or chalk for stack.",
  default: undefined,
};

const title: Option<string | undefined> = {
  kind: "text",
  summary: "The title that an SVG holds, for browsers and screen readers.",
  allowed: `text of up to ${LONGEST_TITLE} characters`,
  schema: { type: "string", maxLength: LONGEST_TITLE },
  parse: (word) => word,
  accept: (text) => typeof text === "string" && text.length <= LONGEST_TITLE ? text : undefined,
};

/**
 * Draws rows of the terrain as layers down the page, as an SVG or a PNG.
 *
 * @example
 * ```ts
 * import { draw, ridges } from "../../mod.ts";
 * const svg = await draw(ridges(), { style: "lines", palette: "ink", page: [800, 500] });
 * ```
 */
export const draw: Output<DrawOptions> = output({
  name: "draw",
  url: import.meta.url,
  summary: "Draws rows of the terrain as layers down the page, as an SVG or a PNG.",
  details:
    "Near layers hide far ones, and holes break a line. `stack` is the classic white ridge " +
    "lines on black, which leaves out water. With `paper`, it and `lines`, `trace` and `flow` are made for a pen plotter, and the others are prints.",
  options: {
    ...ART_OPTIONS,
    style: choice(
      "How the layers are drawn; curves plots the parts of each line, straight after ridges.",
      [...STYLES, "curves"],
      { default: "fill" },
    ),
    palette,
    from: compass("The side that the viewer stands on. Default: south."),
    page: pair(
      "The picture's width and height. Default: 1600 × 1000, or 300 to the inch for a PNG on paper.",
      {
        single: true,
        whole: true,
        min: 16,
        max: 16384,
        unit: "pixels",
      },
    ),
    layers: integer(
      "How many rows are drawn. Default: the layers of ridges, or 96 for other terrain (24 in a plot of trace or flow); 80 in a stack; fewer for a broad pen.",
      { min: 1, max: MAX_LAYERS },
    ),
    ...WATER_OPTIONS,
    ...OVERLAY_OPTIONS,
    ...PAPER_OPTIONS,
    pens: integer(
      "How many pens plot it, each in a layer; 0 makes a print. Default: 1, or 0 for a filled style.",
      { min: 0, max: MOST_PENS },
    ),
    title,
    format: choice(
      "The kind of file. Default: the one that the extension names, or svg.",
      FORMATS,
    ),
    // Named `seed`, it would hide the world's seed from the library's callers.
    variant: integer("Picks other random colours and marks for the same terrain.", {
      default: 0,
      min: 0,
      max: 1e9,
    }),
  },
  settle(options) {
    const { file = "", format } = options, onPaper = wantsPaper(options);
    const page = options.page ?? (onPaper ? undefined : PAGE);
    checkOverlay(options);
    checkStack(options);
    const needless = (["from", "water", "seaLevel"] as const).some((name) =>
      options[name] !== undefined
    );
    if (needless && options.style === "curves") {
      throw new UsageError(
        "from, water and sea-level need ground, which the style curves does not draw",
      );
    }
    if (options.shapes !== undefined && options.style === "curves") {
      throw new UsageError("shapes need ground to lie on, which the style curves does not draw");
    }
    if (page && Math.max(...page) > MOST_ASPECT * Math.min(...page)) {
      throw new UsageError(
        `page must be at most ${MOST_ASPECT} times as long one way as the other, got ${
          page.join(" × ")
        }`,
      );
    }
    const extension = extname(file).slice(1).toLowerCase();
    const named = FORMATS.find((known) => known === extension);
    if (named && format && named !== format) {
      throw new UsageError(`format is ${format}, but the file is named ${quote(file)}`);
    }
    if (extension && !named && !format) {
      throw new UsageError(`the picture's name must end in .svg or .png, got ${quote(file)}`);
    }
    const palette = options.palette ?? (options.style === "stack" ? STACK_PALETTE : "random");
    return { format: format ?? named ?? "svg", palette, page, ...onPaper && settledPaper(options) };
  },
  async write({ input, options, seed, ...tools }) {
    const settings = { ...options, palette: options.palette! };
    const variant = seed + options.variant | 0;
    if (options.paper) {
      const { paperFile } = await import("./draw/paper.ts");
      return await tools.save(paperFile(input, settings, variant, tools));
    }
    const { pictureOf } = await import("./draw/still.ts");
    const picture = await pictureOf(input, { ...settings, page: options.page! }, variant, tools);
    if (options.format === "png") {
      const { pngOf } = await import("../../lib/render/art/png.ts");
      return await tools.save(pngOf(picture, tools));
    }
    if (options.style === "lines") tools.note("this is for the screen; set paper to plot it");
    const { svgOf } = await import("../../lib/render/art/svg.ts");
    const encoder = new TextEncoder();
    await tools.save(function* () {
      for (const text of svgOf(picture, options.title)) yield encoder.encode(text);
    }());
  },
});

function settledPaper(options: PaperSettings & OverlayOptions & { style: string }): PaperSettings {
  const plotted = PLOTTED.includes(options.style), pens = options.pens ?? (plotted ? 1 : 0);
  if (!plotted && (pens > 0 || options.penWidth !== undefined)) {
    throw new UsageError(
      `a pen cannot fill the style ${options.style}; set style to ${listOf(PLOTTED)} for a plot, ` +
        `or leave out ${pens > 0 ? "pens" : "pen-width"} for a print`,
    );
  }
  return { ...settlePaper(options, pens), pens: plotted ? pens : undefined };
}
