// Turns the planes of a map into the surface that a camera sees, and the water on it.

import { copyRegion, type Field, rowOf } from "../../core/field.ts";
import { between, intersection, type Region, squaresOf } from "../../core/grid.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { fieldOn, shoresOf, wetShare } from "../shore.ts";
import { waterColour, waterOver } from "../water.ts";
import { type Footprint, partsSeen } from "./footprint.ts";
import { packed } from "./texture.ts";

/** What a model's surface and water are made of. */
export interface Cover {
  /** As `planesOf` describes. */
  planes: Field;
  /** True if they hold a water's surface. */
  hasWater: boolean;
  /** The sea's height, or NaN. */
  sea: number;
  /** The true and the drawn metres in a height of 1. */
  metres: number;
  lift: number;
  surface: Field;
}

/** The lowest and highest surface, and the lowest ground, in drawn metres. */
type Extremes = Record<"low" | "high" | "bed", number>;

/** Fills a band of the surface. */
export const raisingSurface: Kernel<Cover, Extremes> = kernel(import.meta.url, (band, cover) => {
  const extremes = { low: Infinity, high: -Infinity, bed: Infinity };
  for (let y = band.y; y < band.y + band.height; y++) {
    const [heights, tops = heights] = planeRows(cover, y, band);
    liftRow(rowOf(cover.surface, y), heights, tops, cover, extremes);
  }
  return extremes;
});

interface Flooding extends Cover {
  water: Int32Array;
  albedo?: Int32Array;
  footprint?: Footprint;
}

/** Colours a band of the water. */
export const flooding: Kernel<Flooding, void> = kernel(import.meta.url, (band, cover) => {
  for (const part of partsSeen(band, cover.footprint)) {
    const coast = Number.isNaN(cover.sea) ? undefined : coastOf(part, cover);
    for (let y = part.y; y < part.y + part.height; y++) {
      const [heights, tops = heights, wet] = planeRows(cover, y, part);
      const start = y * cover.surface.width + part.x, colours = cover.albedo?.subarray(start);
      const row = { heights, tops, wet, insets: coast && rowOf(coast, y), colours };
      floodRow(cover.water.subarray(start), row, cover);
    }
  }
});

function planeRows({ planes, hasWater, surface }: Cover, y: number, columns: Region) {
  return (hasWater ? [0, 1, 2] : [0])
    .map((n) => rowOf(planes, y, { ...columns, x: columns.x + n * surface.width }));
}

/** The insets of the sea's shore. Most squares of a map are all land or all sea, and are quick. */
function coastOf(band: Region, { planes, surface, sea }: Cover): Field {
  const coast = fieldOn(band);
  for (const square of squaresOf(band, 64)) {
    const { x, y, width, height } = square;
    const around = intersection(between(x - 1, y - 1, x + width + 1, y + height + 1), surface);
    const ground = fieldOn(around);
    copyRegion(ground, planes, around);
    const side = sideOfSea(ground.data, sea);
    if (side === 0) copyRegion(coast, shoresOf(square, ground, { sea, scale: 1 }).inset, square);
    else for (let j = y; j < y + height; j++) rowOf(coast, j, square).fill(side);
  }
  return coast;
}

/** 1 if all heights are under the sea, -1 if all are over it, and else 0. */
const sideOfSea = hotLoop((heights: Float32Array, sea: number) => {
  const side = heights[0] < sea ? 1 : -1;
  for (let k = 0; k < heights.length; k++) if (!(side * (sea - heights[k]) > 0)) return 0;
  return side;
});

const liftRow = hotLoop(
  (out: Float32Array, heights: Float32Array, tops: Float32Array, cover: Cover, found: Extremes) => {
    const { sea, lift } = cover;
    let { low, high, bed } = found;
    for (let i = 0; i < out.length; i++) {
      const top = out[i] = (tops[i] < sea ? sea : tops[i]) * lift;
      if (top < low) low = top;
      if (top > high) high = top;
      if (heights[i] * lift < bed) bed = heights[i] * lift;
    }
    Object.assign(found, { low, high, bed });
  },
);

interface WetRow {
  heights: Float32Array;
  tops: Float32Array;
  wet?: Float32Array;
  insets?: Float32Array;
  colours?: Int32Array;
}

/** A dry cell gets the colour of the shallowest water, which a shore beside it blends in. */
const floodRow = hotLoop((out: Int32Array, row: WetRow, { sea, metres }: Cover) => {
  const { heights, tops, wet, insets, colours } = row;
  const bed = new Float32Array(3), rgb = new Float32Array(3);
  waterColour(rgb, 0);
  const dry = packed(rgb[0], rgb[1], rgb[2]);
  for (let i = 0; i < heights.length; i++) {
    const share = Math.max(wet ? wet[i] : 0, insets ? wetShare(insets[i]) : 0);
    out[i] = dry;
    if (!(share > 0)) continue;
    const depth = ((tops[i] < sea ? sea : tops[i]) - heights[i]) * metres;
    if (colours) {
      bed[0] = colours[i] >> 16, bed[1] = colours[i] >> 8 & 255, bed[2] = colours[i] & 255;
      waterOver(rgb, depth, bed, 0);
    } else waterColour(rgb, depth);
    out[i] = 255 * Math.min(share, 1) + 0.5 << 24 | packed(rgb[0], rgb[1], rgb[2]);
  }
});
