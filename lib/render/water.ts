// What water looks like, by its depth in metres. It does not depend on the map, so parts agree.

import { colourTable, type Stops } from "./palette/ramp.ts";

/** Water, from the shore to the deepest. */
export const WATER: Stops = [[0, 0xa5d3dc], [0.08, 0x80bcd4], [0.35, 0x5596c2], [1, 0x2c5f96]];

const COLOURS = 1024;

/** The opacity of the shallowest water, which must still read as water on any bed. */
const LEAST_OPACITY = 0.62;

/** The depth at which water has gained half of the rest, in metres. */
const HALF_HIDDEN = 2.5;

let table: Float32Array | undefined;

/** How much of its bed water of this depth in metres hides, from 0 to 1. */
export function waterOpacity(depth: number): number {
  const square = depth > 0 ? depth * depth : 0;
  return LEAST_OPACITY + (1 - LEAST_OPACITY) * square / (square + HALF_HIDDEN * HALF_HIDDEN);
}

/** Sets `rgb` to the colour of water of this depth in metres: sRGB, from 0 to 255. */
export function waterColour(rgb: Float32Array, depth: number): void {
  table ??= colourTable(WATER, COLOURS);
  const metres = depth > 0 ? depth : 0;
  // One term tells a brook from a lake, and the other a shelf from an ocean.
  const place = 0.07 + 0.73 * metres / (metres + 22) + 0.2 * metres / (metres + 1000);
  const k = 3 * (place * (COLOURS - 1) + 0.5 | 0);
  for (let c = 0; c < 3; c++) rgb[c] = table[k + c];
}

/** As `waterColour`, with the bed showing through. Its red, green and blue start at `bed[at]`. */
export function waterOver(
  rgb: Float32Array,
  depth: number,
  bed: ArrayLike<number>,
  at: number,
): void {
  waterColour(rgb, depth);
  const clear = 1 - waterOpacity(depth);
  for (let c = 0; c < 3; c++) rgb[c] += clear * (bed[at + c] - rgb[c]);
}
