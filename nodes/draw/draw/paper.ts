// Puts a still on a sheet of paper, as a plot or as a print.

import type { Input, Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { MAX_POINTS } from "../../../lib/render/art/layers.ts";
import { showsRidges } from "../../../lib/render/art/cuts.ts";
import { viewOf } from "../../../lib/render/art/view.ts";
import { pngOf } from "../../../lib/render/art/png.ts";
import type { Shape } from "../../../lib/render/art/shapes.ts";
import { svgOf } from "../../../lib/render/art/svg.ts";
import { overlayStyleOf } from "../../../lib/render/overlay.ts";
import { pixelsOf, plotPng, plotSvg } from "../../../lib/render/plot/files.ts";
import { type PaperSettings, sheetOf } from "../../../lib/render/plot/options.ts";
import { lengthOf, placed } from "../../../lib/render/plot/paths.ts";
import { coloursOf, groundPens, shareOut, strokesOf } from "../../../lib/render/plot/pens.ts";
import { plotOf, reportOn, type Stroke } from "../../../lib/render/plot/plot.ts";
import { printOf } from "./print.ts";
import { pictureOf, type Still } from "./still.ts";

interface Settings extends Omit<Still, "page">, PaperSettings {
  readonly page?: Pair;
  readonly format?: "svg" | "png";
  readonly title?: string;
}

/** The bytes of the file, in pieces. */
export async function* paperFile(
  input: Input,
  settings: Settings,
  seed: number,
  tools: Tools,
): AsyncGenerator<Uint8Array> {
  const { pens, penWidth, format, title } = settings;
  const sheet = sheetOf(settings, isWide(input, settings)), { margin, inner } = sheet;
  // The picture is composed at one size, so that a PNG of any size shows what the SVG does.
  const scale = Math.max(...inner) / MAX_POINTS, page: Pair = [inner[0] / scale, inner[1] / scale];
  if (!pens) {
    const picture = await pictureOf(input, { ...settings, page }, seed, tools);
    const pixels = pixelsOf(sheet, format === "png" ? settings.page : undefined);
    const print = printOf(picture, pixels.size, scale * pixels.scale, margin * pixels.scale);
    tools.note(`prints on ${sheet.size.join(" × ")} mm`, { paper: sheet.size });
    if (format === "png") return yield* pngOf(print, tools, pixels.scale);
    for (const text of svgOf(print, title, sheet.size)) yield new TextEncoder().encode(text);
    return;
  }

  const own = groundPens(pens, !!settings.shapes?.length);
  const colours = await coloursOf(settings.palette, seed, own, tools.note);
  const { paper } = colours, inks = [...colours.inks];
  // The picture asks of its palette only whether the paper is dark.
  const palette = typeof settings.palette === "string" ? settings.palette : paper ? "ink" : "chalk";
  const still = { ...settings, palette, page, pen: penWidth! / scale };
  const { shapes, groups = [] } = await pictureOf(input, still, seed, tools);
  const parts = partsOf(shapes, own);
  const lengths = parts.map((shapes) => lengthOf(shapes.flatMap(({ paths }) => paths)));
  const ground = shareOut(lengths, own).flatMap((pen, n) =>
    parts[n].map(({ paths, stroke = 0 }): Stroke => (
      {
        pen,
        width: stroke * scale,
        paths: paths.map((path) => placed(path, scale, margin, margin)),
      }
    ))
  );
  if (own < pens) inks.push((await overlayStyleOf(settings.shapeColour, 1)).ink);
  const strokes = [...strokesOf(groups, settings, [scale, margin, margin]), ...ground];
  const plot = await plotOf(strokes, { sheet, paper, inks, penWidth: penWidth! }, tools);
  reportOn(plot, tools.note);
  yield* format === "png" ? plotPng(plot, tools, settings.page) : plotSvg(plot, title);
}

/** A stack has the shape of its ground, or stands upright if it is of ridges. */
function isWide(input: Input, { style, from }: Settings): boolean {
  const view = viewOf(input.grid, from);
  return style !== "stack" || !showsRidges(input, view) && view.size[0] > 1.1 * view.size[1];
}

/** What the pens share, from front to back: whole layers or, if those are too few, single lines. */
function partsOf(shapes: readonly Shape[], pens: number): Shape[][] {
  const layers: Shape[][] = [];
  for (const shape of shapes.toReversed()) {
    const last = layers.at(-1);
    if (shape.depth !== undefined && shape.depth === last?.[0].depth) last.push(shape);
    else layers.push([shape]);
  }
  if (layers.length >= pens) return layers;
  return layers.flat().flatMap((shape) => shape.paths.map((path) => [{ ...shape, paths: [path] }]));
}
