// The light of the sun and the sky, and the ground's colours under it.

import { ease } from "../../algorithms/ease.ts";
import type { Vector } from "../../core/camera.ts";
import type { Tools } from "../../core/definition.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Region } from "../../core/grid.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import { channelsOf, mix } from "../palette/colour.ts";
import { PALETTES } from "../palette/named_palettes.ts";
import type { Palette } from "../palette/palette.ts";
import { colourTable } from "../palette/ramp.ts";
import { partsSeen } from "./footprint.ts";
import { doubleRow, hollowsOf } from "./hollows.ts";
import type { Model } from "./model.ts";
import { borrowWords } from "./recycle.ts";
import { sunshineAt, sweepShadows } from "./shadows.ts";
import { packed, type Texture, textureOf } from "./texture.ts";

/** Amounts of red, green and blue light. A colour is multiplied by their square root. */
export interface Light {
  /** The unit vector to the sun. */
  sun: Vector;
  /** What a face gets from the sun if it is turned straight to it, and from all of the sky. */
  direct: number[];
  ambient: number[];
  /** What the sky multiplies colours by that are not the palette's own: 1 on a clear day. */
  tint: number[];
}

/** The colours in a table of a ramp's. */
export const SHADES = 1024;

/** An island's water takes the open sea's colour over this share of the map's shorter side. */
const SEA_MARGIN = 0.15;

/** A low sun is warmer and, as an eye adapts to it, stronger. */
export function lightOf(sun: Vector, { sky }: Palette): Light {
  const [own, day] = [sky, PALETTES.terrain.sky]
    .map(({ top, horizon }) => channelsOf(mix(top, horizon, 0.5)));
  const strength = 0.9 / (0.32 + 0.68 * sun[1]), low = (1 - sun[1]) ** 2;
  return {
    sun,
    direct: [1 + 0.3 * low, 0.94 - 0.1 * low, 0.8 - 0.5 * low].map((share) => strength * share),
    ambient: [0.2, 0.27, 0.43],
    tint: own.map((light, c) => 0.2 + 0.8 * light / day[c]),
  };
}

/** The lit ground, with its share of the sun as alpha, and the water with its share of each cell. */
export async function texturesOf(
  model: Model,
  { light, palette, offing }: { light: Light; palette: Palette; offing: number[] },
  tools: Tools,
): Promise<{ land: Texture; water?: Texture }> {
  const heights = { ...model.heights, x: 0, y: 0 }, { width, height } = heights;
  const land = borrowWords(width * height, tools), least = 0.4 * Math.min(...model.cell);
  await sweepShadows({ ...model, heights }, light.sun, tools, (y, umbra, penumbra) => {
    shineRow(land.subarray(y * width), rowOf(heights, y), umbra, penumbra, least);
  });
  const hollows = await hollowsOf(heights, model.cell, tools);
  const table = colourTable(palette.ground, SHADES);
  const water = model.water && (model.sea ? borrowWords(width * height, tools) : model.water);
  const lights = { model: { ...model, heights }, light, hollows, table, land, water, offing };
  await tools.parallel(lightingGround, heights, lights);
  return {
    land: await textureOf({ width, height, texels: land }, tools),
    water: water && await textureOf({ width, height, texels: water }, tools),
  };
}

const shineRow = hotLoop((
  out: Int32Array,
  heights: Float32Array,
  umbra: Float32Array,
  penumbra: Float32Array,
  least: number,
) => {
  for (let i = 0; i < heights.length; i++) {
    out[i] = 255 * sunshineAt(heights[i], umbra[i], penumbra[i], least) + 0.5 << 24;
  }
});

interface Lights {
  model: Model;
  light: Light;
  hollows: Field;
  table: Float32Array;
  land: Int32Array;
  water?: Int32Array;
  /** The colour of the open sea. */
  offing: number[];
}

/** Lights a band of ground, whose texels hold their share of the sun so far. */
export const lightingGround: Kernel<Lights, void> = kernel(import.meta.url, (band, lights) => {
  const hollow = new Float32Array(band.width);
  for (const part of partsSeen(band, lights.model.footprint)) {
    for (let y = part.y; y < part.y + part.height; y++) {
      doubleRow(hollow, lights.hollows, y);
      lightRow(lights, y, part, hollow);
      if (lights.model.sea) openSeaRow(lights, y, part);
    }
  }
});

const lightRow = hotLoop(
  ({ model, light, table, land }: Lights, y: number, part: Region, hollow: Float32Array) => {
    const { heights: { data, width, height }, cell, span: [low, high], albedo } = model;
    const { sun: [sunX, sunY, sunZ], direct, ambient } = light,
      tint = albedo ? light.tint : [1, 1, 1];
    const [directR, directG, directB] = direct, [ambientR, ambientG, ambientB] = ambient;
    const [tintR, tintG, tintB] = tint, perX = 1 / cell[0], perZ = 1 / cell[1];
    const perHeight = high > low ? (SHADES - 1) / (high - low) : 0;
    for (let i = part.x, k = y * width + i, end = i + part.width; i < end; i++, k++) {
      const here = data[k];
      const east = perX *
        slopeOf(i > 0 ? data[k - 1] : NaN, here, i < width - 1 ? data[k + 1] : NaN);
      const south = perZ *
        slopeOf(y > 0 ? data[k - width] : NaN, here, y < height - 1 ? data[k + width] : NaN);
      const up = 1 / Math.sqrt(1 + east * east + south * south);
      const facing = (sunY - east * sunX - south * sunZ) * up;
      const sun = facing > 0 ? facing * (land[k] >>> 24) / 255 : 0;
      const open = hollow[i] > 0 ? 1 / (1 + 2.2 * hollow[i]) : Math.min(1 - hollow[i], 1.25);
      // The sky is brighter round the sun, so that ground in shadow keeps its form.
      const sky = open * (0.45 + 0.4 * up + 0.35 * facing), lit = sun * (0.7 + 0.3 * open);
      const shade = (here - low) * perHeight;
      const stop = shade > 0 ? 3 * (Math.min(shade, SHADES - 1) | 0) : 0;
      const red = albedo ? albedo[k] >> 16 : table[stop];
      const green = albedo ? albedo[k] >> 8 & 255 : table[stop + 1];
      const blue = albedo ? albedo[k] & 255 : table[stop + 2];
      land[k] = land[k] & 0xff000000 | packed(
        toned(tintR * red * Math.sqrt(ambientR * sky + directR * lit)),
        toned(tintG * green * Math.sqrt(ambientG * sky + directG * lit)),
        toned(tintB * blue * Math.sqrt(ambientB * sky + directB * lit)),
      );
    }
  },
);

/** The rise in a cell. Beside a hole or an edge, it is that on the other side. */
function slopeOf(before: number, here: number, after: number): number {
  const both = (after - before) / 2;
  return Number.isNaN(both) ? after - here || here - before || 0 : both;
}

/** Rolls a bright channel off toward 255, so that sunlit snow keeps its form. */
export function toned(value: number): number {
  return value < 220 ? value : 255 - 35 * 35 / (value - 185);
}

const openSeaRow = hotLoop(({ model, water, offing }: Lights, y: number, part: Region) => {
  const { width, height } = model.heights, margin = SEA_MARGIN * Math.min(width, height);
  const down = ease(Math.min(y / margin, (height - 1 - y) / margin, 1));
  for (let i = part.x, k = y * width + i, end = i + part.width; i < end; i++, k++) {
    const own = down * ease(Math.min(i / margin, (width - 1 - i) / margin, 1));
    const texel = model.water![k];
    water![k] = texel & 0xff000000 | packed(
      offing[0] + own * ((texel >> 16 & 255) - offing[0]),
      offing[1] + own * ((texel >> 8 & 255) - offing[1]),
      offing[2] + own * ((texel & 255) - offing[2]),
    );
  }
});
