// Pictures that lie on the ground, with mipmaps.

import type { Tools } from "../../core/definition.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { borrowWords } from "./recycle.ts";

/** Four bytes a texel: 0xAARRGGBB. */
export interface Level {
  width: number;
  height: number;
  texels: Int32Array;
}

/** Each level is half as wide as the one before. */
export type Texture = Level[];

const LEVELS = 7;

/** Red, green and blue from 0 to 255, as 0xRRGGBB. */
export function packed(red: number, green: number, blue: number): number {
  return byteOf(red) << 16 | byteOf(green) << 8 | byteOf(blue);
}

function byteOf(value: number): number {
  return value < 255 ? value > 0 ? value + 0.5 | 0 : 0 : 255;
}

/** Adds the coarser levels to the finest. */
export async function textureOf(finest: Level, tools: Tools): Promise<Texture> {
  const levels = [finest];
  while (levels.length < LEVELS) {
    const from = levels.at(-1)!, width = from.width + 1 >> 1, height = from.height + 1 >> 1;
    const to = { width, height, texels: borrowWords(width * height, tools) };
    await tools.parallel(halvingTexels, { x: 0, y: 0, width, height }, { from, to });
    levels.push(to);
  }
  return levels;
}

/** Makes a band of a level, each texel the mean of four. */
export const halvingTexels: Kernel<{ from: Level; to: Level }, void> = kernel(
  import.meta.url,
  (band, { from, to }) => {
    for (let y = band.y; y < band.y + band.height; y++) halveRow(to, from, y);
  },
);

const halveRow = hotLoop((to: Level, { width, height, texels }: Level, y: number) => {
  const above = 2 * y * width, below = Math.min(2 * y + 1, height - 1) * width, PAIR = 0xff00ff;
  for (let i = 0; i < to.width; i++) {
    const right = Math.min(2 * i + 1, width - 1);
    const a = texels[above + 2 * i], b = texels[above + right];
    const c = texels[below + 2 * i], d = texels[below + right];
    // Two channels are summed at a time, as each has a spare byte above it.
    const even = (a & PAIR) + (b & PAIR) + (c & PAIR) + (d & PAIR) + 0x20002;
    const odd = (a >> 8 & PAIR) + (b >> 8 & PAIR) + (c >> 8 & PAIR) + (d >> 8 & PAIR) + 0x10001;
    to.texels[y * to.width + i] = even >> 2 & PAIR | (odd >> 2 & PAIR) << 8;
  }
});

/**
 * Sets `out` to the red, green, blue and alpha at a place, which is the first two of `place`, in
 * texels from the corner. The third is the width of a pixel, in texels.
 */
export function sampleTexture(out: Float64Array, texture: Texture, place: Float64Array): void {
  let level = 0, blur = place[2];
  while (blur >= 2 && level < LEVELS - 1) blur /= 2, level++;
  const coarser = blur > 1 && level < LEVELS - 1 ? blur - 1 : 0;
  let red = 0, green = 0, blue = 0, alpha = 0;
  for (let n = level, weight = 1 - coarser; n <= level + 1 && weight > 0; n++, weight = coarser) {
    const { width, height, texels } = texture[n], scale = 1 / (1 << n);
    let u = place[0] * scale - 0.5, v = place[1] * scale - 0.5;
    u = u > 0 ? u < width - 1 ? u : width - 1 : 0;
    v = v > 0 ? v < height - 1 ? v : height - 1 : 0;
    const i = u | 0, j = v | 0, k = j * width + i;
    const east = i < width - 1 ? 1 : 0, south = j < height - 1 ? width : 0;
    const a = texels[k], b = texels[k + east], c = texels[k + south], d = texels[k + south + east];
    const lower = weight * (v - j), upper = weight - lower;
    const wb = upper * (u - i), wa = upper - wb, wd = lower * (u - i), wc = lower - wd;
    red += wa * (a >> 16 & 255) + wb * (b >> 16 & 255) + wc * (c >> 16 & 255) +
      wd * (d >> 16 & 255);
    green += wa * (a >> 8 & 255) + wb * (b >> 8 & 255) + wc * (c >> 8 & 255) + wd * (d >> 8 & 255);
    blue += wa * (a & 255) + wb * (b & 255) + wc * (c & 255) + wd * (d & 255);
    alpha += wa * (a >>> 24) + wb * (b >>> 24) + wc * (c >>> 24) + wd * (d >>> 24);
  }
  out[0] = red, out[1] = green, out[2] = blue, out[3] = alpha / 255;
}
