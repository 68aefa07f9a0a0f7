import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { channelsOf, mix } from "../../../lib/render/palette/colour.ts";
import { type Lighting, lightRow, sunAt } from "../../../lib/render/hillshade.ts";
import type { Palette } from "../../../lib/render/palette/palette.ts";
import { colourAt, colourTable, type Stops } from "../../../lib/render/palette/ramp.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { mirrored } from "../../../lib/algorithms/mirror.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import type { Landscape } from "./perspective.ts";
import type { VerticalScale } from "./vertical_scale.ts";

/** The options of the perspective cameras. */
export interface PerspectiveOptions {
  palette: Palette;
  /** From 0 to 1. */
  haze: number;
  /** Degrees below the horizontal. */
  pitch?: number;
  /** Metres. */
  altitude?: number;
  exaggeration?: number;
}

const SUN_ALTITUDE = 27;
/** Shadows fall due east, along the rows. The light is a little behind a flight, too. */
const LIGHTING: Lighting = { sun: sunAt(290, SUN_ALTITUDE), slopes: [1, 1] };
const SHADES = 512;

/** Makes a function that lights ground, mirrored out to `width`. Each call reuses one buffer. */
export function landscapeLighter(
  [width, height]: Pair,
  grid: Grid,
  { span, metres }: VerticalScale,
  palette: Palette,
  tools: Tools,
): (ground: Field) => Promise<Pick<Landscape, "width" | "height" | "heights" | "colours" | "top">> {
  const out = tools.borrowField({ x: 0, y: 0, width, height });
  const colours = new Int32Array(tools.borrow(4 * width * height), 0, width * height);
  const scale = metres / grid.cell[0];
  const table = colourTable(palette.ground, SHADES);
  const tint = { table, tall: (span[1] - span[0]) * scale };
  return async (ground) => {
    const tops = await tools.parallel(widening, out, { out, ground, low: span[0], scale });
    await tools.parallel(lighting, out, { field: out, colours, tint });
    return { width, height, heights: out.data, colours, top: Math.max(...tops) };
  };
}

/** The colour of the walls under the ground. */
export function wallOf({ ground }: Palette): number[] {
  return channelsOf(mix(colourAt(ground, 0.3), 0x2e2622, 0.65));
}

/** The sky for each row of a frame, which meets the haze at the row `horizon`. */
export function backdropOf({ sky, haze }: Palette, rows: number, horizon: number): Float32Array {
  const level = horizon / rows;
  const stops: Stops = [[-0.05, sky.top], [level + 0.08, sky.horizon], [level + 0.4, haze]];
  return colourTable(stops, rows);
}

/** A table of how much ground shows through the haze, from a function of the share of `far`. */
export function clarityOf(at: (share: number) => number): Float32Array {
  return Float32Array.from({ length: 2048 }, (_, k) => at(k / 2047));
}

/** Puts a band of ground in the middle of its mirror images, in cells, and gives its top. */
export const widening: Kernel<{ out: Field; ground: Field; low: number; scale: number }, number> =
  kernel(import.meta.url, (band, { out, ground, low, scale }) => {
    const margin = (out.width - ground.width) >> 1;
    const columns = new Int32Array(out.width).map((_, i) => mirrored(i - margin, ground.width));
    let top = 0;
    for (let y = band.y; y < band.y + band.height; y++) {
      top = Math.max(
        top,
        widenRow(rowOf(out, y), rowOf(ground, ground.y + y), columns, low, scale),
      );
    }
    return top;
  });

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

/** Colours a band of ground by its height, its slope to the sun and the shadows that fall on it. */
export const lighting: Kernel<{ field: Field; colours: Int32Array; tint: Tint }, void> = kernel(
  import.meta.url,
  (band, { field, colours, tint }) => {
    const light = new Float32Array(field.width);
    for (let y = band.y; y < band.y + band.height; y++) {
      lightRow(light, field, y, LIGHTING);
      colourRow(colours.subarray(y * field.width), rowOf(field, y), light, tint);
    }
  },
);

const colourRow = hotLoop(
  (colours: Int32Array, heights: Float32Array, light: Float32Array, { table, tall }: Tint) => {
    const fall = Math.tan(SUN_ALTITUDE * Math.PI / 180), perHeight = tall && (SHADES - 1) / tall;
    const perPenumbra = 1 / (0.5 + 0.03 * tall);
    let shadow = -1e30;
    for (let i = 0; i < heights.length; i++) {
      const height = heights[i];
      shadow -= fall;
      if (Number.isNaN(height)) continue;
      if (height > shadow) shadow = height;
      const sun = Math.max(0, light[i]) * Math.max(0.2, 1 - (shadow - height) * perPenumbra);
      // Skylight follows the slope too, so that ground in shadow keeps its form.
      const sky = 0.47 + 0.2 * light[i];
      const k = 3 * (Math.min(Math.max(height * perHeight, 0), SHADES - 1) | 0);
      colours[i] = Math.min(255, table[k] * (0.88 * sky + 0.74 * sun)) << 16 |
        Math.min(255, table[k + 1] * (0.98 * sky + 0.62 * sun)) << 8 |
        Math.min(255, table[k + 2] * (1.2 * sky + 0.38 * sun));
    }
  },
);
