// Turns the planes of a map into the surface that a camera sees, and the colours on it.

import { type Field, rowOf } from "../../../lib/core/field.ts";
import { between, intersection } from "../../../lib/core/grid.ts";
import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { fieldOn, shoresOf, wetShare } from "../../../lib/render/shore.ts";
import { waterColour, waterOver } from "../../../lib/render/water.ts";

/** What lies on some rows of a map, before it is lit. */
export interface Cover {
  /** The ground, or water where that is higher. */
  surface: Field;
  /** The albedo's 0xRRGGBB. */
  land?: Int32Array;
  /** The water's 0xRRGGBB, under a byte for the share of the cell that it covers. */
  water?: Int32Array;
}

/** What `covering` makes a cover from. */
export interface Covering extends Cover {
  /** As `planesOf` describes. */
  planes: Field;
  /** True if they hold a water's surface. */
  hasWater: boolean;
  /** The sea's height, or NaN. */
  sea: number;
  /** The true metres in a height of 1. */
  metres: number;
}

/** Fills a band of a cover. The sea's shore is found only now, as a loop changes the ground. */
export const covering: Kernel<Covering, void> = kernel(import.meta.url, (band, cover) => {
  const { planes, hasWater, sea, metres, surface, land, water } = cover, { width } = surface;
  const planeRow = (n: number, y: number) => rowOf(planes, y, { ...band, x: n * width, width });
  const around = between(0, band.y - 1, width, band.y + band.height + 1);
  const ground = fieldOn(intersection(around, surface));
  for (let y = ground.y; y < ground.y + ground.height; y++) rowOf(ground, y).set(planeRow(0, y));
  const coast = Number.isNaN(sea) ? undefined : shoresOf(band, ground, { sea, scale: 1 }).inset;
  const [bed, rgb] = [0, 1].map(() => new Float32Array(3));
  for (let y = band.y, k = (band.y - surface.y) * width; y < band.y + band.height; y++) {
    const heights = rowOf(ground, y), insets = coast && rowOf(coast, y);
    const tops = hasWater ? planeRow(1, y) : heights, wet = hasWater ? planeRow(2, y) : undefined;
    const albedo = land && [0, 1, 2].map((c) => planeRow(c + (hasWater ? 3 : 1), y));
    for (let i = 0; i < width; i++, k++) {
      const top = surface.data[k] = tops[i] < sea ? sea : tops[i];
      for (let c = 0; albedo && c < 3; c++) bed[c] = albedo[c][i];
      if (land) land[k] = packed(bed);
      if (!water) continue;
      const share = Math.max(wet ? wet[i] : 0, insets ? wetShare(insets[i]) : 0);
      const depth = (top - heights[i]) * metres;
      if (share > 0 && land) waterOver(rgb, depth, bed, 0);
      else if (share > 0) waterColour(rgb, depth);
      water[k] = share > 0 ? 255 * share + 0.5 << 24 | packed(rgb) : 0;
    }
  }
});

/** Red, green and blue as 0xRRGGBB. */
export function packed(rgb: ArrayLike<number>): number {
  return byteOf(rgb[0]) << 16 | byteOf(rgb[1]) << 8 | byteOf(rgb[2]);
}

function byteOf(value: number): number {
  return Math.min(Math.max(value + 0.5, 0), 255) | 0;
}
