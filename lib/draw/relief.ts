import { type Kernel, kernel } from "../engine/kernel.ts";
import { bytesPerRow, type Layout, packRows, type Piece } from "../formats/png/encode.ts";
import { type Field, rowOf } from "../model/field.ts";
import type { Pair } from "../model/grid.ts";
import { type Lighting, lightRow } from "./hillshade.ts";

/** Colours by height. */
export interface Tint {
  /** Red, green and blue for evenly spaced heights. */
  table: Float32Array;
  /** The heights of the first and last colour, which also serve beyond them. */
  span: Pair;
}

/** What a thread needs to draw a band of a relief picture. Without a tint it is grey. */
export interface Relief {
  field: Field;
  layout: Layout;
  lighting: Lighting;
  tint?: Tint;
}

/** Draws a band of a relief picture, and compresses it. */
export const drawingRelief: Kernel<Relief, Piece> = kernel(import.meta.url, (band, relief) => {
  const { field, layout, lighting, tint } = relief;
  const stride = bytesPerRow(layout);
  const samples = new Uint8Array(stride * band.height);
  const light = new Float32Array(band.width);
  for (let j = 0; j < band.height; j++) {
    const pixels = samples.subarray(j * stride, (j + 1) * stride);
    lightRow(light, field, band.y + j, lighting);
    if (tint) tintRow(pixels, light, rowOf(field, band.y + j), tint, lighting.sun[2]);
    else greyRow(pixels, light);
  }
  return packRows(samples, layout);
});

/** From 1 to 255, as in GDAL, which leaves 0 for holes. */
function greyRow(pixels: Uint8Array, light: Float32Array): void {
  for (let i = 0; i < light.length; i++) {
    if (!Number.isNaN(light[i])) pixels[i] = 1.5 + 254 * Math.max(light[i], 0);
  }
}

/** Level ground, whose light is `level`, shows nearly its own colour. Shade is cool, sun warm. */
function tintRow(
  pixels: Uint8Array,
  light: Float32Array,
  heights: Float32Array,
  { table, span: [low, high] }: Tint,
  level: number,
): void {
  const channels = pixels.length / light.length;
  const last = table.length / 3 - 1;
  const perHeight = high > low ? last / (high - low) : 0;
  for (let i = 0, at = 0; i < light.length; i++, at += channels) {
    if (Number.isNaN(light[i])) continue;
    const k = 3 * (Math.min(Math.max((heights[i] - low) * perHeight, 0), last) + 0.5 | 0);
    // Slopes that face away from the sun fade slowly, so that they keep their detail.
    const gain = light[i] - level;
    const sun = gain > 0 ? 0.8 * gain : 0.8 * gain / Math.sqrt(1 + 0.8 * gain * gain);
    pixels[at] = Math.min(255, table[k] * (0.92 + 1.04 * sun));
    pixels[at + 1] = Math.min(255, table[k + 1] * (0.92 + 1.04 * sun));
    pixels[at + 2] = Math.min(255, table[k + 2] * (0.92 + 0.86 * sun));
    if (channels === 4) pixels[at + 3] = 255;
  }
}
