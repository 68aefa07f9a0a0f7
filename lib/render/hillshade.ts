import { type Field, indexOf } from "../core/field.ts";
import type { Pair } from "../core/grid.ts";

/** How ground is lit. */
export interface Lighting {
  /** A unit vector toward the sun: east, south and up. */
  sun: readonly [number, number, number];
  /** The slope of ground that rises by 1 from a cell to the next, along x and y. */
  slopes: Pair;
}

/** The unit vector toward a sun that is `azimuth` degrees clockwise from north. */
export function sunAt(azimuth: number, altitude: number): Lighting["sun"] {
  const turn = azimuth * Math.PI / 180, tilt = altitude * Math.PI / 180;
  return [Math.sin(turn) * Math.cos(tilt), -Math.cos(turn) * Math.cos(tilt), Math.sin(tilt)];
}

/**
 * Fills `light` with the cosine of the sun's angle to the ground along the map's row `y` from
 * column `x`, or NaN for a hole. Slopes are Horn's, from the eight neighbours, so the field must
 * cover a cell more each way, where the map does.
 */
export function lightRow(
  light: Float32Array,
  field: Field,
  y: number,
  lighting: Lighting,
  x: number = field.x,
): void {
  const { data, width } = field;
  const { sun: [sunX, sunY, sunZ], slopes } = lighting;
  const perX = slopes[0] / 8, perY = slopes[1] / 8;
  const start = indexOf(field, x, y), skipped = x - field.x;
  const inside = y > field.y && y + 1 < field.y + field.height;
  const around = new Float64Array(9);
  for (let i = 0; i < light.length; i++) {
    const k = start + i, column = skipped + i;
    let east = NaN, south = NaN;
    if (inside && column > 0 && column + 1 < width) {
      const above = k - width, below = k + width;
      const falling = data[below + 1] - data[above - 1], rising = data[above + 1] - data[below - 1];
      east = falling + rising + 2 * (data[k + 1] - data[k - 1]);
      south = falling - rising + 2 * (data[below] - data[above]);
    }
    if (Number.isNaN(east + south + data[k])) {
      if (Number.isNaN(data[k])) {
        light[i] = NaN;
        continue;
      }
      gather(around, field, column, y - field.y);
      const falling = around[8] - around[0], rising = around[2] - around[6];
      east = falling + rising + 2 * (around[5] - around[3]);
      south = falling - rising + 2 * (around[7] - around[1]);
    }
    east *= perX;
    south *= perY;
    light[i] = (sunZ - east * sunX - south * sunY) / Math.sqrt(1 + east * east + south * south);
  }
}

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
