import { fractalRows } from "../../algorithms/noise.ts";
import { type Field, rowOf } from "../../core/field.ts";
import type { Region } from "../../core/grid.ts";
import { hash } from "../../core/hash.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { maskWeight } from "../../engine/finish.ts";
import { landRows, type Mottle } from "./land.ts";
import type { Painter } from "./painting.ts";

export type { Painter };

/**
 * Fills `pixels` with the sRGB colours of a region, row by row. `field` and `others` are a strip's,
 * cut with the painting's `reach` and `beside`; further fields at the end of `others` do no harm.
 * A fourth channel is alpha, which is 0 in a hole. A hole has the colour of level ground.
 */
export function paint(
  pixels: Uint8Array,
  region: Region,
  painter: Painter,
  field: Field,
  others: readonly Field[],
  channels: 3 | 4 = 3,
): void {
  const paintRow = rowPainter(region, painter, field, others), stride = channels * region.width;
  for (let j = 0; j < region.height; j++) {
    const y = region.y + j, row = pixels.subarray(j * stride, (j + 1) * stride);
    storeRow(row, paintRow(y), rowOf(field, y, region), channels);
  }
}

/**
 * As `paint`, a row at a time. The function gives red, green and blue from 0 to 255 for the columns
 * of `span` in the map's row `y`, in an array that its next call overwrites.
 */
export function rowPainter(
  span: Region,
  painter: Painter,
  field: Field,
  others: readonly Field[],
): (y: number) => Float32Array {
  const { grid, grain, seed, land, layers } = painter, rgb = new Float32Array(3 * span.width);
  const noise = (n: number, wavelength: number, octaves: number, roughness: number) =>
    fractalRows({ kind: "fbm", wavelength, octaves, roughness }, hash(seed, n), span, grid);
  const side = Math.max(grid.width * grid.cell[0], grid.height * grid.cell[1]);
  const patch = Math.min(Math.max(260, 40 * grain), 400 * grain, Math.max(side / 3, 24 * grain));
  const finer = Math.round(Math.log2(grain / Math.max(...grid.cell)));
  const [broad, ragged, fine] = [
    noise(1, patch, 3, 0.65),
    noise(2, Math.sqrt(patch * 5 * grain), 3, 0.75),
    // A texture that is finer than the map gets finer octaves too.
    noise(3, 5 * grain, 2 + Math.min(Math.max(finer, 0), 3), 1),
  ];
  const surface = land?.hasSurface ? others[layers.length] : undefined;
  const landRow = land && landRows(span, painter, land, field, surface);
  return (y) => {
    const mottle = { broad: broad(y), ragged: ragged(y), fine: fine(y) };
    landRow?.(rgb, y, mottle);
    if (layers.length === 0) return rgb;
    layRow(rgb, layers.map((_, n) => rowOf(others[n], y, span)), painter, mottle);
    return rgb;
  };
}

/** Lays the user's layers over a row. Without a preset, the first has what no layer claims. */
const layRow = hotLoop((
  rgb: Float32Array,
  rows: Float32Array[],
  { layers, mode, land }: Painter,
  { ragged, fine }: Mottle,
) => {
  const covers = mode === "cover";
  for (let i = 0; i < ragged.length; i++) {
    const mottle = Math.min(Math.max(0.5 + 0.5 * ragged[i] + 0.3 * fine[i], 0), 1);
    let total = 0, red = 0, green = 0, blue = 0;
    for (let n = layers.length - 1; n >= 0; n--) {
      const { colours, top } = layers[n];
      let weight = maskWeight(rows[n][i], top) * (covers ? 1 - total : 1);
      if (n === 0 && !land && (covers || total + weight === 0)) weight = 1 - total;
      if (weight === 0) continue;
      const at = mottle * (colours.length - 1), k = Math.floor(at);
      const from = colours[k], to = colours[Math.ceil(at)];
      const second = weight * (at - k), first = weight - second;
      red += first * (from >> 16) + second * (to >> 16);
      green += first * (from >> 8 & 255) + second * (to >> 8 & 255);
      blue += first * (from & 255) + second * (to & 255);
      total += weight;
    }
    if (total === 0) continue;
    const under = land ? Math.max(0, 1 - total) : 0, scale = 1 / (total + under);
    rgb[3 * i] = (red + under * rgb[3 * i]) * scale;
    rgb[3 * i + 1] = (green + under * rgb[3 * i + 1]) * scale;
    rgb[3 * i + 2] = (blue + under * rgb[3 * i + 2]) * scale;
  }
});

const storeRow = hotLoop(
  (row: Uint8Array, rgb: Float32Array, heights: Float32Array, channels: number) => {
    for (let i = 0, at = 0; i < heights.length; i++, at += channels) {
      row[at] = rgb[3 * i] + 0.5;
      row[at + 1] = rgb[3 * i + 1] + 0.5;
      row[at + 2] = rgb[3 * i + 2] + 0.5;
      if (channels === 4) row[at + 3] = Number.isNaN(heights[i]) ? 0 : 255;
    }
  },
);
