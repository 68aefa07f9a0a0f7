import { paletteOf, type PaletteValue } from "../../../lib/render/palette/palette.ts";
import { DrumlinError, UsageError } from "../../../lib/core/errors.ts";
import { joinPng, packRows, type PngLayout } from "../../../lib/io/formats/png/encode.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { composeSlowly, shapeBytes } from "../../../lib/render/art/compose.ts";
import { plotCurves } from "./curves.ts";
import {
  countLayers,
  extremesOf,
  MAX_POINTS,
  RIDGES,
  sampleLayers,
} from "../../../lib/render/art/layers.ts";
import type { ArtSettings, ArtStyle } from "../../../lib/render/art/options.ts";
import { rasteriseStrips } from "../../../lib/render/art/rasterise.ts";
import { scaledTo } from "../../../lib/render/art/scene.ts";
import { stageOf } from "../../../lib/render/art/stage.ts";
import { overlayStyleOf } from "../../../lib/render/overlay.ts";
import type { Feature } from "../../../lib/core/shapes/feature.ts";
import type { Picture } from "../../../lib/render/art/shapes.ts";

/** The checked options of a still picture. */
export interface Still extends Omit<ArtSettings, "style"> {
  readonly style: ArtStyle | "curves";
  readonly page: Pair;
  readonly palette: PaletteValue;
  readonly layers?: number;
  readonly shapes?: readonly Feature[];
  readonly shapeColour?: string;
}

/** Enough rows for a terrain that is not made of ridges to read as one surface. */
const SURFACE_LAYERS = 96;

/** The shapes of a terrain's picture. */
export async function pictureOf(
  input: Input,
  still: Still,
  seed: number,
  tools: Tools,
): Promise<Picture> {
  const { breathe, hold } = tools;
  const { style, page: size } = still, palette = await paletteOf(still.palette, seed);
  if (style === "curves") {
    const recipe = input.tag(RIDGES);
    if (recipe) return plotCurves(recipe, still.layers ?? recipe.layers, size, palette);
    throw new UsageError("the style curves must come straight after ridges");
  }
  const count = countLayers(input, still.layers, SURFACE_LAYERS);
  const rows = await sampleLayers(input, count, Math.min(Math.max(size[0], 2), MAX_POINTS));
  if (rows.every((row) => row.every(Number.isNaN))) {
    throw new DrumlinError("there is nothing to draw, as every layer lies in holes");
  }
  const extremes = extremesOf(rows);
  const layers = rows.map((row, id) => (
    { heights: scaledTo(row, extremes), id, depth: count > 1 ? id / (count - 1) : 0.6, rise: 1 }
  ));
  const held = hold(shapeBytes(count, still.density), `it draws ${count} layers`);
  try {
    const scene = { settings: { ...still, style }, size, palette, seed, count, layers };
    const picture = await composeSlowly(scene, breathe);
    if (!still.shapes) return picture;
    const { groupsOf } = await import("./shapes.ts");
    const look = await overlayStyleOf(still.shapeColour, Math.max(...size));
    return {
      ...picture,
      groups: await groupsOf(still.shapes, look, stageOf(scene), input.grid, tools),
    };
  } finally {
    held.dispose();
  }
}

/** A picture as a PNG file. Only a strip of its pixels is in memory at a time. */
export function pngOf(picture: Picture, { breathe }: Tools): AsyncIterable<Uint8Array> {
  const [width, height] = picture.size;
  const layout: PngLayout = { width, height, depth: 8, channels: 3 };
  async function* pieces() {
    for (const strip of rasteriseStrips(picture)) {
      yield packRows(strip, layout, 6);
      await breathe();
    }
  }
  return joinPng(layout, pieces());
}
