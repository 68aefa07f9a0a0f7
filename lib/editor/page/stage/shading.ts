// Nothing in the light depends on the camera, so it is worked out once for both views.
import type { Preview } from "../api.ts";
import {
  clamp,
  type HeightGrid,
  levelsOf,
  type Pair,
  type ShadedPreview,
  shrunk,
} from "./height_grid.ts";
import { skylightOf, sunlightOf } from "./light.ts";
import { type Appearance, rampOf } from "./appearance.ts";

/** The longer side of the grid that shadows are cast on, for a draft and for a finished picture. */
const LIGHT_SIDES = { draft: 192, final: 768 };

/** Shading yields to the page after this many cells. */
const CELLS_AT_ONCE = 2 ** 18;

const WATER = ["#9fd6dc", "#62afcf", "#4a95c4", "#3f83b8", "#3672a9", "#2f649b"];

interface Shading {
  preview: Preview;
  heightGrid: HeightGrid;
  sunlight: Float32Array;
  skylight: Float32Array;
  /** Toward the sun: east, south and up. */
  sun: number[];
  land: Uint8Array;
  water: Uint8Array;
  span: Pair;
  sea: number;
  pixels: Uint8ClampedArray;
}

/** Lights and colours a preview. The palette, `ramp`, runs over the heights that `scale` has. */
export async function shadePreview(
  preview: Preview,
  appearance: Appearance,
  ramp: number[],
  scale: Preview,
  signal: AbortSignal,
): Promise<ShadedPreview> {
  const { width, height, metresPerUnit, final } = preview;
  const sea = appearance.seaLevel ?? -Infinity;
  const side = final ? LIGHT_SIDES.final : LIGHT_SIDES.draft;
  const heightGrid = shrunk(preview, side, metresPerUnit, sea * metresPerUnit);
  const [bearing, altitude] = appearance.sun.map((degrees) => degrees * Math.PI / 180);
  const level = Math.cos(altitude);
  const colours = new ImageData(width, height);
  const shading: Shading = {
    preview,
    heightGrid,
    sunlight: sunlightOf(heightGrid, appearance.sun),
    skylight: skylightOf(heightGrid),
    sun: [Math.sin(bearing) * level, -Math.cos(bearing) * level, Math.sin(altitude)],
    land: Uint8Array.from(appearance.colours ? rampOf(appearance.colours) : ramp),
    water: Uint8Array.from(appearance.seaLevel === undefined ? [] : rampOf(WATER)),
    span: [scale.span[0] ?? 0, scale.span[1] ?? 0],
    sea,
    pixels: colours.data,
  };
  const rows = Math.ceil(CELLS_AT_ONCE / width);
  for (let y = 0; y < height; y++) {
    if (y % rows === rows - 1) await new Promise((resume) => setTimeout(resume));
    signal.throwIfAborted();
    shadeRow(shading, y);
  }
  return { preview, colours, heightGrid, sea: sea * metresPerUnit, levels: levelsOf(heightGrid) };
}

function shadeRow(shading: Shading, y: number): void {
  const { preview, heightGrid, land, water, sea, pixels, sun: [sunX, sunY, sunUp] } = shading;
  const { width, height, cell, data, metresPerUnit } = preview;
  const sunlight = rowBetween(shading.sunlight, heightGrid, (y + 0.5) / height);
  const skylight = rowBetween(shading.skylight, heightGrid, (y + 0.5) / height);
  const [deepest, highest] = shading.span, shore = Math.max(deepest, sea);
  const perLand = 255 / (highest - shore), perWater = 255 / (sea - deepest);
  const perX = metresPerUnit / cell[0], perY = metresPerUnit / cell[1];
  const toLight = heightGrid.width / width, last = heightGrid.width - 1;
  // A low sun is made stronger, so that level ground stays about as bright.
  const strength = 0.78 / (0.25 + 0.75 * Math.max(sunUp, 0));

  for (let x = 0, k = y * width; x < width; x++, k++) {
    const here = data[k];
    if (Number.isNaN(here)) continue;
    const wet = here <= sea;
    const west = x > 0 ? data[k - 1] : NaN, east = x < width - 1 ? data[k + 1] : NaN;
    const north = y > 0 ? data[k - width] : NaN, south = y < height - 1 ? data[k + width] : NaN;
    const slopeX = wet ? 0 : riseAcross(west, here, east) * perX;
    const slopeY = wet ? 0 : riseAcross(north, here, south) * perY;
    const up = 1 / Math.sqrt(1 + slopeX * slopeX + slopeY * slopeY);
    const facing = (sunUp - slopeX * sunX - slopeY * sunY) * up;

    const at = clamp((x + 0.5) * toLight - 0.5, 0, last), i = at | 0, share = at - i;
    const sunSeen = sunlight[i] + share * (sunlight[i + 1] - sunlight[i]);
    const skySeen = skylight[i] + share * (skylight[i + 1] - skylight[i]);
    const direct = facing > 0 ? strength * facing * sunSeen : 0;
    // The sky is brightest near the sun, which keeps the shapes that lie in shadow.
    const diffuse = skySeen * (0.35 + 0.45 * up * up + 0.4 * facing);
    const ambient = 0.14 + (diffuse > 0 ? diffuse : 0);

    const ramp = wet ? water : land;
    const step = wet ? (sea - here) * perWater : (here - shore) * perLand;
    const colour = 3 * (Number.isNaN(step) ? 96 : clamp(step, 0, 255) | 0);
    // The square root stands for the screen's gamma. The sun is warm and the sky is cool.
    pixels[4 * k] = ramp[colour] * Math.sqrt(1.08 * direct + 0.24 * ambient);
    pixels[4 * k + 1] = ramp[colour + 1] * Math.sqrt(0.98 * direct + 0.3 * ambient);
    pixels[4 * k + 2] = ramp[colour + 2] * Math.sqrt(0.8 * direct + 0.44 * ambient);
    pixels[4 * k + 3] = 255;
  }
}

/** The rise over one cell, from the neighbours that are not holes. */
function riseAcross(before: number, here: number, after: number): number {
  const rise = (after - before) / 2;
  return Number.isNaN(rise) ? after - here || here - before || 0 : rise;
}

/** A row interpolated at a share of the way down a grid, padded with one 0. */
function rowBetween(
  values: Float32Array,
  { width, height }: HeightGrid,
  down: number,
): Float32Array {
  const at = clamp(down * height - 0.5, 0, height - 1), share = at % 1;
  const upper = Math.floor(at) * width, lower = Math.ceil(at) * width;
  const row = new Float32Array(width + 1);
  for (let x = 0; x < width; x++) {
    row[x] = values[upper + x] + share * (values[lower + x] - values[upper + x]);
  }
  return row;
}
