// The kernels that scale a landscape and light it.

import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { type Lighting, lightRow, sunAt } from "../../../lib/render/hillshade.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { mirrored } from "../../../lib/algorithms/mirror.ts";
import { ease } from "../../../lib/algorithms/ease.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { type Cover, packed } from "./cover.ts";

const SUN_ALTITUDE = 27;
/** Shadows fall due east, along the rows. The light is a little behind a flight, too. */
const LIGHTING: Lighting = { sun: sunAt(290, SUN_ALTITUDE), slopes: [1, 1] };

/** The colours in a table of the ground's. */
export const SHADES = 512;

/** An island's water takes the open sea's colour over this share of the map's shorter side. */
const SEA_MARGIN = 0.12;

/** Puts a band of ground in the middle of its mirror images, in cells, and gives its top. */
export const widening: Kernel<{ out: Field; ground: Field; low: number; scale: number }, number> =
  kernel(import.meta.url, (band, { out, ground, low, scale }) => {
    const columns = columnsOf(out.width, ground.width);
    let top = 0;
    for (let y = band.y; y < band.y + band.height; y++) {
      top = Math.max(
        top,
        widenRow(rowOf(out, y), rowOf(ground, y), columns, low, scale),
      );
    }
    return top;
  });

/** The column of a map that each of `wide` columns shows, with the map in their middle. */
function columnsOf(wide: number, width: number): Int32Array {
  return new Int32Array(wide).map((_, i) => mirrored(i - (wide - width >> 1), width));
}

const widenRow = hotLoop(
  (to: Float32Array, from: Float32Array, columns: Int32Array, low: number, scale: number) => {
    let top = 0;
    for (let i = 0; i < to.length; i++) {
      to[i] = (from[columns[i]] - low) * scale;
      if (to[i] > top) top = to[i];
    }
    return top;
  },
);

interface Tint {
  table: Float32Array;
  /** The height of the table's last colour. */
  tall: number;
}

interface Lights {
  field: Field;
  colours: Int32Array;
  tint: Tint;
  cover?: Cover;
  wet?: Uint8Array;
  skylight: number[];
  /** The colour that water has at the edges of an island's map. */
  offing?: Float32Array;
}

/** Colours a band of ground by its height, its slope to the sun and the shadows that fall on it. */
export const lighting: Kernel<Lights, void> = kernel(import.meta.url, (band, lights) => {
  const { field, colours, tint, cover, wet } = lights, { width } = field;
  const [light, sunshine] = [0, 1].map(() => new Float32Array(width));
  const columns = cover && columnsOf(width, cover.surface.width);
  const rowIn = (all: Int32Array, y: number) => {
    const start = y * cover!.surface.width;
    return columns!.map((column) => all[start + column]);
  };
  for (let y = band.y; y < band.y + band.height; y++) {
    const row = colours.subarray(y * width);
    lightRow(light, field, y, LIGHTING);
    colourRow(row, rowOf(field, y), light, sunshine, tint, cover?.land && rowIn(cover.land, y));
    if (wet) floodRow(row, wet.subarray(y * width), rowIn(cover!.water!, y), sunshine, lights, y);
  }
});

/** It also fills `sunshine` with the share of the sun that each cell gets. */
const colourRow = hotLoop((
  colours: Int32Array,
  heights: Float32Array,
  light: Float32Array,
  sunshine: Float32Array,
  { table, tall }: Tint,
  albedo: Int32Array | undefined,
) => {
  const fall = Math.tan(SUN_ALTITUDE * Math.PI / 180), perHeight = tall && (SHADES - 1) / tall;
  const perPenumbra = 1 / (0.5 + 0.03 * tall);
  let shadow = -1e30;
  for (let i = 0; i < heights.length; i++) {
    const height = heights[i];
    shadow -= fall;
    if (Number.isNaN(height)) continue;
    if (height > shadow) shadow = height;
    const open = Math.max(0.2, 1 - (shadow - height) * perPenumbra);
    const sun = Math.max(0, light[i]) * open;
    // Skylight follows the slope too, so that ground in shadow keeps its form.
    const sky = 0.47 + 0.2 * light[i];
    const k = 3 * (Math.min(Math.max(height * perHeight, 0), SHADES - 1) | 0);
    const red = albedo ? albedo[i] >> 16 : table[k];
    const green = albedo ? albedo[i] >> 8 & 255 : table[k + 1];
    const blue = albedo ? albedo[i] & 255 : table[k + 2];
    sunshine[i] = open;
    colours[i] = Math.min(255, red * (0.88 * sky + 0.74 * sun)) << 16 |
      Math.min(255, green * (0.98 * sky + 0.62 * sun)) << 8 |
      Math.min(255, blue * (1.2 * sky + 0.38 * sun));
  }
});

/** How much a full shadow dims the red, green and blue of water. */
const WATER_SHADOW = [0.42, 0.36, 0.27];

/** Lays water over a lit row. It is level, so only shadows change its light. */
const floodRow = hotLoop((
  colours: Int32Array,
  wet: Uint8Array,
  water: Int32Array,
  sunshine: Float32Array,
  { field: { width, height }, skylight, offing }: Lights,
  y: number,
) => {
  const rgb = new Float32Array(3), margin = SEA_MARGIN * Math.min(width, height);
  for (let i = 0; i < width; i++) {
    const share = (wet[i] = water[i] >>> 24) / 255;
    if (share === 0) continue;
    const inside = (cells: number) => ease(Math.min(cells / margin, 1));
    const own = inside(Math.min(i, width - 1 - i)) * inside(Math.min(y, height - 1 - y));
    for (let c = 0, shift = 16; c < 3; c++, shift -= 8) {
      const land = colours[i] >> shift & 255;
      const lit = (water[i] >> shift & 255) * skylight[c] *
        (1 - WATER_SHADOW[c] * (1 - sunshine[i]));
      rgb[c] = land + share * ((offing ? offing[c] + own * (lit - offing[c]) : lit) - land);
    }
    colours[i] = packed(rgb);
  }
});
