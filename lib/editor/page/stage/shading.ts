// Nothing in the light depends on the camera, so it is worked out once for both views.
import { type HeightGrid, levelsOf, type Pair, type ShadedPreview, shrunk } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";
import { skylightOf, sunlightOf } from "./light.ts";
import { rampOf } from "./appearance.ts";
import type { Scenery } from "./scenery.ts";

/** The longer side of the grid that shadows are cast on, for a draft and for a finished picture. */
const LIGHT_SIDES = { draft: 192, final: 768 };

/** Shading yields to the page after this many cells. */
const CELLS_AT_ONCE = 2 ** 18;

const WATER = ["#9fd6dc", "#62afcf", "#4a95c4", "#3f83b8", "#3672a9", "#2f649b"];

/** Water of this depth in metres is half way through its colours, and half hides its bed at that. */
const HALF_DEEP = 22, HALF_HIDDEN = 2.5;

/** The colour of a tint, and how much of the ground it hides at full weight. */
const TINT = [244, 50, 150], TINT_OPACITY = 0.8;

/** Two sides of a split share a palette's span if each has at least this share of their union. */
const SHARED_SPAN = 0.5;

interface Shading {
  scenery: Scenery;
  heightGrid: HeightGrid;
  sunlight: Float32Array;
  skylight: Float32Array;
  /** Toward the sun: east, south and up. */
  sun: number[];
  land: Uint8Array;
  blues: Uint8Array;
  span: Pair;
  pixels: Uint8ClampedArray;
}

/** The heights that the palette runs over on each side. One height has one colour, if that suits. */
export function spansOf(after: Scenery, before = after): [Pair, Pair] {
  const [own, other] = [after, before].map(({ ground: { span }, shore }): Pair => {
    const low = span[0] ?? 0, high = span[1] ?? 0;
    return [shore < high ? Math.max(low, shore) : low, high];
  });
  const common = Math.min(own[1], other[1]) - Math.max(own[0], other[0]);
  const union = Math.max(own[1], other[1]) - Math.min(own[0], other[0]);
  const alike = after.ground.relative === before.ground.relative && common >= SHARED_SPAN * union;
  return [own, alike ? own : other];
}

/** Lights and colours a ground and its layers. The palette, `ramp`, runs over `span`. */
export async function shadePreview(
  scenery: Scenery,
  sun: Pair,
  ramp: number[],
  span: Pair,
  signal: AbortSignal,
): Promise<ShadedPreview> {
  const { ground: preview, water, weights, drape, points } = scenery;
  const { width, height, cell, data, metresPerUnit, final } = preview;
  const flooded = water?.map((level, k) => Number.isNaN(level) ? data[k] : level);
  const surface = { width, height, cell, data: flooded ?? data };
  const side = final ? LIGHT_SIDES.final : LIGHT_SIDES.draft;
  const heightGrid = shrunk(surface, side, metresPerUnit);
  const colours = drape?.finished ? drape.pixels : new ImageData(width, height);
  const levels = levelsOf(heightGrid);
  const shaded = { preview, colours, heightGrid, levels, surface, water, weights, points };
  if (drape?.finished) return { ...shaded, draped: "finished" };

  const [bearing, altitude] = sun.map((degrees) => degrees * Math.PI / 180);
  const level = Math.cos(altitude);
  const shading: Shading = {
    scenery,
    heightGrid,
    sunlight: sunlightOf(heightGrid, sun),
    skylight: skylightOf(heightGrid),
    sun: [Math.sin(bearing) * level, -Math.cos(bearing) * level, Math.sin(altitude)],
    land: Uint8Array.from(ramp),
    blues: Uint8Array.from(water ? rampOf(WATER) : []),
    span,
    pixels: colours.data,
  };
  const rows = Math.ceil(CELLS_AT_ONCE / width);
  for (let y = 0; y < height; y++) {
    if (y % rows === rows - 1) await new Promise((resume) => setTimeout(resume));
    signal.throwIfAborted();
    shadeRow(shading, y);
  }
  return { ...shaded, draped: drape && "lit" };
}

function shadeRow(shading: Shading, y: number): void {
  const { scenery, heightGrid, land, blues, pixels, sun: [sunX, sunY, sunUp] } = shading;
  const { ground: { width, height, cell, data, metresPerUnit }, water, weights } = scenery;
  const drape = scenery.drape?.pixels.data;
  const sunlight = rowBetween(shading.sunlight, heightGrid, (y + 0.5) / height);
  const skylight = rowBetween(shading.skylight, heightGrid, (y + 0.5) / height);
  const [lowest, highest] = shading.span, perLand = 255 / (highest - lowest);
  const perX = metresPerUnit / cell[0], perY = metresPerUnit / cell[1];
  const toLight = heightGrid.width / width, last = heightGrid.width - 1;
  // A low sun is made stronger, so that level ground stays about as bright.
  const strength = 0.78 / (0.25 + 0.75 * Math.max(sunUp, 0));

  for (let x = 0, k = y * width; x < width; x++, k++) {
    const here = data[k];
    if (Number.isNaN(here)) continue;
    const depth = water ? (water[k] - here) * metresPerUnit : NaN, wet = depth >= 0;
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

    const step = (here - lowest) * perLand, colours = drape ?? land;
    const own = drape ? 4 * k : 3 * (Number.isNaN(step) ? 96 : clamp(step, 0, 255) | 0);
    let red = colours[own], green = colours[own + 1], blue = colours[own + 2];
    if (wet) {
      const deep = 3 * (24 + 231 * depth / (depth + HALF_DEEP) | 0);
      // Even the shallowest water must read as water.
      const clear = 0.25 / (1 + (depth / HALF_HIDDEN) ** 2);
      red = blues[deep] + clear * (red - blues[deep]);
      green = blues[deep + 1] + clear * (green - blues[deep + 1]);
      blue = blues[deep + 2] + clear * (blue - blues[deep + 2]);
    }
    if (weights) {
      const tint = TINT_OPACITY * weights[k];
      red += tint * (TINT[0] - red);
      green += tint * (TINT[1] - green);
      blue += tint * (TINT[2] - blue);
    }
    // The square root stands for the screen's gamma. The sun is warm and the sky is cool.
    pixels[4 * k] = red * Math.sqrt(1.08 * direct + 0.24 * ambient);
    pixels[4 * k + 1] = green * Math.sqrt(0.98 * direct + 0.3 * ambient);
    pixels[4 * k + 2] = blue * Math.sqrt(0.8 * direct + 0.44 * ambient);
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
