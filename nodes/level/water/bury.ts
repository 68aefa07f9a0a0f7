// A surface with no holes, for engines: where it is dry, it lies under the ground.

import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Pair } from "../../../lib/core/grid.ts";

/** How many cells the surface goes on under its shore, which keeps it level when it is resampled. */
export const BURIED_CELLS = 4;

/** Where it cannot go on level, it lies this share of the range under the ground. */
const UNDER = 2 ** -12;

/** Fills `out` from a surface that covers {@linkcode BURIED_CELLS} more, as far as the map goes. */
export function bury(out: Field, surface: Field, ground: Field, [low, high]: Pair): void {
  const { width, height } = surface, under = UNDER * (high - low);
  let { data } = surface;
  for (let round = 0; round < BURIED_CELLS; round++) {
    const before = data;
    data = before.slice();
    for (let j = 0, k = 0; j < height; j++) {
      for (let i = 0; i < width; i++, k++) {
        const level = before[k];
        if (level !== level) continue;
        for (let y = Math.max(0, j - 1); y <= Math.min(height - 1, j + 1); y++) {
          for (let x = Math.max(0, i - 1); x <= Math.min(width - 1, i + 1); x++) {
            const n = y * width + x;
            if (before[n] !== before[n] && !(data[n] <= level)) data[n] = level;
          }
        }
      }
    }
  }
  for (let y = out.y, at = 0; y < out.y + out.height; y++) {
    for (let x = out.x; x < out.x + out.width; x++, at++) {
      const k = indexOf(surface, x, y), own = ground.data[indexOf(ground, x, y)], level = data[k];
      out.data[at] = Number.isNaN(own)
        ? NaN
        : Number.isNaN(level)
        ? low
        : level < own || level === surface.data[k]
        ? level
        : Math.max(low, own - under);
    }
  }
}
