// A surface with no holes, for engines: where it is dry, it lies under the ground.

import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Pair } from "../../../lib/core/grid.ts";

/** How many cells the surface goes on under its shore, which keeps it level when it is resampled. */
export const BURIED_CELLS = 4;

/**
 * Where it cannot go on level, it lies under the ground by this share of the range, times the square
 * of its distance in cells from the water. A sudden drop would show through when it is resampled.
 */
const UNDER = 2 ** -10;

/** Fills `out` from a surface that covers {@linkcode BURIED_CELLS} more, as far as the map goes. */
export function bury(out: Field, surface: Field, ground: Field, [low, high]: Pair): void {
  const away = spread(surface), under = UNDER * (high - low);
  for (let y = out.y, at = 0; y < out.y + out.height; y++) {
    for (let x = out.x; x < out.x + out.width; x++, at++) {
      const k = indexOf(surface, x, y), own = ground.data[indexOf(ground, x, y)];
      const level = surface.data[k], isLevel = away[k] === 0 || level < own;
      out.data[at] = isLevel ? level : Math.max(low, own - under * away[k] * away[k]);
    }
  }
}

/** Gives dry cells the lowest of the nearest water's levels, and tells how far away that is. */
function spread({ width, height, data }: Field): Uint8Array {
  const away = new Uint8Array(data.length).map((_, k) =>
    data[k] === data[k] ? 0 : BURIED_CELLS + 1
  );
  for (let round = 1; round <= BURIED_CELLS; round++) {
    for (let k = away.indexOf(round - 1); k >= 0; k = away.indexOf(round - 1, k + 1)) {
      const i = k % width, j = (k - i) / width;
      for (let y = Math.max(0, j - 1); y <= Math.min(height - 1, j + 1); y++) {
        for (let x = Math.max(0, i - 1); x <= Math.min(width - 1, i + 1); x++) {
          const n = y * width + x;
          if (away[n] >= round && !(data[n] <= data[k])) data[n] = data[k], away[n] = round;
        }
      }
    }
  }
  return away;
}
