import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { discard } from "../../../lib/engine/buffers.ts";
import {
  packPicture,
  type PictureLayout,
  type PicturePiece,
} from "../../../lib/io/formats/picture/pack.ts";
import { withZlib } from "../../../lib/io/formats/zlib.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import type { Pair, Region } from "../../../lib/core/grid.ts";
import { exposed, type Lighting, lightRow } from "../../../lib/render/hillshade.ts";
import { type Flood, shoresOf, wetShare } from "../../../lib/render/shore.ts";
import { waterColour, waterOver } from "../../../lib/render/water.ts";
import { type Painter, rowPainter } from "../../../lib/render/albedo/paint.ts";
import { scaledAcross } from "../../../lib/io/formats/picture/scale.ts";
import { layShapes, type Overlay } from "./shapes.ts";
import { wetRow } from "./sea.ts";
import type { AmbientOcclusion } from "./occlusion.ts";

/** Colours by height. */
export interface Tint {
  /** Red, green and blue for evenly spaced heights. */
  table: Float32Array;
  /** The heights of the first and last colour, which also serve beyond them. */
  span: Pair;
}

/** What a thread needs to draw a band of a relief picture. Without a tint or an albedo it is grey. */
export interface ShadedRelief {
  /** It covers the band and a cell more each way, where the map does. */
  field: Field;
  layout: PictureLayout;
  lighting: Lighting;
  tint?: Tint;
  /** In place of the tint, with the fields that it needs beside the ground. */
  albedo?: { painter: Painter; others: readonly Field[] };
  /** A sea alone: its level, and its colours down to the map's lowest if the land has any. */
  sea?: { level: number; tint?: Tint };
  /** In place of `sea`, any water, with the metres in a height of 1. */
  flood?: Flood & { metres: number };
  ambient?: AmbientOcclusion;
  overlay?: Overlay;
}

/** A row's light, and the shares of each cell that are wet, in shadow and hidden from the sky. */
type Row = Record<"light" | "wet" | "shadow" | "hidden", Float32Array>;

/** The share of the sun's light that a shadow takes. The rest keeps the relief in it readable. */
const SHADOW = 0.7;

/** How much a shadow also dims red, green and blue, so that it shows under a low sun. */
const SHADOW_TINT = [0.2, 0.17, 0.08];

/** How much ground that saw no sky would be dimmed. */
const OCCLUSION = 0.6;

/** Draws a band of a relief picture, and compresses it. */
export const drawingRelief: Kernel<ShadedRelief, PicturePiece> = withZlib(kernel(
  import.meta.url,
  (band, relief) => {
    const { layout, overlay } = relief, pixels = reliefPixels(band, relief);
    if (!overlay) return packPicture(pixels, band.width, layout);
    // Shapes go on after a picture is widened, so that markers stay round.
    const { width, channels } = layout;
    const fitted = width === band.width
      ? pixels
      : scaledAcross(pixels, channels, band.width, width);
    if (fitted !== pixels) discard(pixels);
    layShapes(fitted, { ...band, width }, overlay);
    return packPicture(fitted, width, layout);
  },
));

/** The pixels of any region of a relief picture, row by row. */
export function reliefPixels(region: Region, relief: ShadedRelief): Uint8Array {
  const { field, layout, lighting, tint, albedo, sea, flood, ambient: { sun, sky } = {} } = relief;
  const stride = layout.channels * region.width;
  const samples = new Uint8Array(stride * region.height);
  const [light, wet, none] = [0, 1, 2].map(() => new Float32Array(region.width));
  const [tinted, water] = [0, 1].map(() => new Float32Array(3 * region.width));
  const paintRow = albedo && rowPainter(region, albedo.painter, field, albedo.others);
  const shores = flood && shoresOf(region, field, flood);
  for (let j = 0, y = region.y; j < region.height; j++, y++) {
    const pixels = samples.subarray(j * stride, (j + 1) * stride);
    lightRow(light, field, y, lighting, region.x);
    if (sea) wetRow(wet, field, region.x, y, sea.level);
    if (shores) rowOf(shores.inset, y).forEach((inset, i) => wet[i] = wetShare(inset));
    const shadow = sun ? rowOf(sun, y, region) : none, hidden = sky ? rowOf(sky, y, region) : none;
    const row = { light, wet, shadow, hidden };
    if (!tint && !paintRow) {
      greyRow(pixels, row, lighting.sun[2]);
      continue;
    }
    const heights = rowOf(field, y, region), bed = paintRow && exposed(paintRow(y));
    if (tint) tintRow(tinted, heights, tint);
    if (sea?.tint) tintRow(water, heights, sea.tint);
    if (shores) depthRow(water, wet, heights, rowOf(shores.level, y), flood.metres, bed);
    colourRow(pixels, row, bed ?? tinted, water, lighting.sun[2]);
  }
  discard(light, wet, none, tinted, water);
  if (shores) discard(shores.inset.data, shores.level.data);
  return samples;
}

/** From 1 to 255, as in GDAL, which leaves 0 for holes. */
function greyRow(pixels: Uint8Array, { light, wet, shadow, hidden }: Row, level: number): void {
  const channels = pixels.length / light.length;
  for (let i = 0, at = 0; i < light.length; i++, at += channels) {
    if (Number.isNaN(light[i])) continue;
    const lit = Math.max(light[i], 0) * (1 - wet[i]) + level * wet[i];
    pixels[at] = 1.5 + 254 * lit * (1 - SHADOW * shadow[i]) * (1 - OCCLUSION * hidden[i]);
    if (channels > 1) pixels[at + 1] = pixels[at + 2] = pixels[at];
    if (channels === 4) pixels[at + 3] = 255;
  }
}

/** Level ground, whose light is `level`, shows nearly its own colour. Shade is cool, sun warm. */
function colourRow(
  pixels: Uint8Array,
  { light, wet, shadow, hidden }: Row,
  land: Float32Array,
  water: Float32Array,
  level: number,
): void {
  const channels = pixels.length / light.length;
  for (let i = 0, at = 0; i < light.length; i++, at += channels) {
    if (Number.isNaN(light[i])) continue;
    // Slopes that face away from the sun fade slowly, so that they keep their detail.
    const gain = light[i] - SHADOW * shadow[i] * Math.max(light[i], 0) - level;
    const sun = gain > 0 ? 0.8 * gain : 0.8 * gain / Math.sqrt(1 + 0.8 * gain * gain);
    const open = 1 - OCCLUSION * hidden[i];
    // Slopes that face away from the sun are dark enough already.
    const dimmed = light[i] > 0 ? shadow[i] * light[i] / Math.max(light[i], level) : 0;
    for (let c = 0; c < 3; c++) {
      let value = land[3 * i + c] * (0.92 + (c < 2 ? 1.04 : 0.86) * sun) *
        (1 - SHADOW_TINT[c] * dimmed);
      if (wet[i] > 0) {
        value += wet[i] * (water[3 * i + c] * (1 - SHADOW_TINT[c] * shadow[i]) - value);
      }
      pixels[at + c] = Math.min(255, value * open);
    }
    if (channels === 4) pixels[at + 3] = 255;
  }
}

/** Fills `colours` with the red, green and blue of each height. */
function tintRow(colours: Float32Array, heights: Float32Array, { table, span }: Tint): void {
  const last = table.length / 3 - 1, low = span[0];
  const perHeight = low === span[1] ? 0 : last / (span[1] - low);
  for (let i = 0; i < heights.length; i++) {
    const k = 3 * (Math.min(Math.max((heights[i] - low) * perHeight, 0), last) + 0.5 | 0);
    for (let c = 0; c < 3; c++) colours[3 * i + c] = table[k + c];
  }
}

/** Fills `colours` with those of the water, where there is some. Any `bed` shows through it. */
function depthRow(
  colours: Float32Array,
  wet: Float32Array,
  heights: Float32Array,
  levels: Float32Array,
  metres: number,
  bed?: Float32Array,
): void {
  const rgb = new Float32Array(3);
  for (let i = 0; i < wet.length; i++) {
    if (wet[i] === 0) continue;
    const depth = (levels[i] - heights[i]) * metres;
    if (bed) waterOver(rgb, depth, bed, 3 * i);
    else waterColour(rgb, depth);
    for (let c = 0; c < 3; c++) colours[3 * i + c] = rgb[c];
  }
}
