import { type Field, indexOf } from "../core/field.ts";
import type { Grid, Pair } from "../core/grid.ts";
import { hotLoop } from "../core/hot_loop.ts";
import {
  type CellRow,
  cellRow,
  cellsInRow,
  type CellSizes,
  cellSizesOf,
  gradientRow,
} from "../core/place/cell_sizes.ts";

/** What turns a rise from cell to cell into a slope. Plain data. */
export interface GroundScale {
  /** The slope of ground that rises by 1 from a cell to the next, along x and y. */
  slopes: Pair;
  /** What holds instead where cells change across the map: their sizes, and the metres in a 1. */
  varying?: { sizes: CellSizes; metres: number };
}

/** How ground is lit. */
export interface Lighting extends GroundScale {
  /** A unit vector toward the sun: east, south and up. */
  sun: readonly [number, number, number];
}

/** Slopes along a row, and square to it toward the map's bottom. They are NaN in a hole. */
export type Gradients = readonly [east: Float64Array, south: Float64Array];

/** The unit vector toward a sun that is `azimuth` degrees clockwise from north. */
export function sunAt(azimuth: number, altitude: number): Lighting["sun"] {
  const turn = azimuth * Math.PI / 180, tilt = altitude * Math.PI / 180;
  return [Math.sin(turn) * Math.cos(tilt), -Math.cos(turn) * Math.cos(tilt), Math.sin(tilt)];
}

/** The scale of a grid on which a height of 1 is so many metres. */
export async function groundScaleOf(grid: Grid, metres: number): Promise<GroundScale> {
  const sizes = await cellSizesOf(grid);
  return {
    slopes: [metres / grid.cell[0], metres / grid.cell[1]],
    varying: sizes && { sizes, metres },
  };
}

/**
 * Fills `light` with the cosine of the sun's angle to the ground along the map's row `y` from
 * column `x`, or NaN for a hole. The field is as for `gradientsOf`.
 */
export function lightRow(
  light: Float32Array,
  field: Field,
  y: number,
  lighting: Lighting,
  x: number = field.x,
): void {
  shine(light, ...gradientsOf(field, x, y, light.length, lighting), lighting.sun);
}

const shine = hotLoop(
  (light: Float32Array, easts: Float64Array, souths: Float64Array, sun: Lighting["sun"]): void => {
    const sunX = +sun[0], sunY = +sun[1], sunZ = +sun[2];
    for (let i = 0; i < light.length; i++) {
      const east = easts[i], south = souths[i];
      light[i] = (sunZ - east * sunX - south * sunY) / Math.sqrt(1 + east * east + south * south);
    }
  },
);

/** This thread's room for a row. */
let room: { gradients: Gradients; cells?: CellRow } | undefined;

/**
 * The gradients of some cells of the map's row `y` from column `x`, valid until the next call.
 * They are Horn's, from the eight neighbours, so the field must cover a cell more each way, where
 * the map does.
 */
export function gradientsOf(
  field: Field,
  x: number,
  y: number,
  length: number,
  { slopes, varying }: GroundScale,
): Gradients {
  if (room?.gradients[0].length !== length) {
    room = { gradients: [new Float64Array(length), new Float64Array(length)] };
  }
  const { gradients } = room;
  hornRow(gradients, field, x, y, varying ? [1, 1] : slopes);
  if (varying) {
    cellsInRow(room.cells ??= cellRow(length), varying.sizes, x, y);
    gradientRow(...gradients, room.cells, varying.metres);
  }
  return gradients;
}

function hornRow(gradients: Gradients, field: Field, x: number, y: number, slopes: Pair): void {
  const [easts, souths] = gradients, { data, width } = field, { length } = easts;
  const start = indexOf(field, x, y), skipped = x - field.x;
  const inside = y > field.y && y + 1 < field.y + field.height;
  const first = inside ? skipped > 0 ? 0 : 1 : length, end = Math.min(length, width - 1 - skipped);
  const solid = first >= end || hornWithin(gradients, field, start, [first, end], slopes);
  const around = new Float64Array(9);
  function withGaps(i: number): void {
    gather(around, field, skipped + i, y - field.y);
    const falling = around[8] - around[0], rising = around[2] - around[6];
    easts[i] = (falling + rising + 2 * (around[5] - around[3])) * (slopes[0] / 8);
    souths[i] = (falling - rising + 2 * (around[7] - around[1])) * (slopes[1] / 8);
  }
  for (let i = 0; i < length; i++) {
    const within = i >= first && i < end;
    if (within && solid) i = end - 1;
    else if (Number.isNaN(data[start + i])) easts[i] = souths[i] = NaN;
    else if (!within || Number.isNaN(easts[i] + souths[i])) withGaps(i);
  }
}

/** Does the cells from `first` to `end`, which are off the field's edges. False if it met a hole. */
const hornWithin = hotLoop((
  [easts, souths]: Gradients,
  { data, width }: Field,
  start: number,
  [first, end]: Pair,
  slopes: Pair,
): boolean => {
  const perX = slopes[0] / 8, perY = slopes[1] / 8;
  const here = start | 0, above = start - width | 0, below = start + width | 0;
  // The 3 × 3 window slides east, so that each height is loaded once.
  let a = data[above + first - 1], b = data[above + first];
  let d = data[here + first - 1], e = data[here + first];
  let g = data[below + first - 1], h = data[below + first];
  let sum = 0;
  for (let i = first | 0, last = end | 0; i < last; i++) {
    const c = data[above + i + 1 | 0], f = data[here + i + 1 | 0], k = data[below + i + 1 | 0];
    const falling = k - a, rising = c - g;
    const east = falling + rising + 2 * (f - d), south = falling - rising + 2 * (h - b);
    easts[i] = east * perX;
    souths[i] = south * perY;
    sum += east + south + e;
    a = b, b = c, d = e, e = f, g = h, h = k;
  }
  return !Number.isNaN(sum);
});

/** A cell's 3 × 3 heights, with missing ones continued from the rest so that no rim shows. */
function gather(around: Float64Array, { data, width, height }: Field, x: number, y: number): void {
  for (let k = 0; k < 9; k++) {
    const i = x + k % 3 - 1, j = y + Math.floor(k / 3) - 1;
    around[k] = i < 0 || j < 0 || i >= width || j >= height ? NaN : data[j * width + i];
  }
  const centre = around[4];
  for (let k = 1; k < 9; k += 2) {
    if (!Number.isNaN(around[k])) continue;
    around[k] = Number.isNaN(around[8 - k]) ? centre : 2 * centre - around[8 - k];
  }
  for (let k = 0; k < 9; k += 2) {
    if (Number.isNaN(around[k])) around[k] = around[k < 3 ? 1 : 7] + around[3 + k % 3] - centre;
  }
}

/**
 * Brightens an albedo's channels, from 0 to 255, in place. It is as dark as real ground, where
 * a palette is made for a picture.
 */
export function exposed(rgb: Float32Array): Float32Array {
  for (let k = 0; k < rgb.length; k++) rgb[k] *= 1 + 0.45 * (1 - rgb[k] / 255);
  return rgb;
}
