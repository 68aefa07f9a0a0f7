import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, indexOf, rowOf } from "../../../lib/core/field.ts";
import { between, type Pair, type Region } from "../../../lib/core/grid.ts";
import type { Blocks } from "./blocks.ts";

/** What is known of a rounded map's true heights, on its own cells or on blocks of them. */
export interface Tier {
  /** The mean of the rounded heights. */
  mean: Field;
  /** The highest of the cells' lower bounds. */
  floor: Field;
  /** The lowest of the cells' upper bounds. */
  ceiling: Field;
}

/** How a map was rounded. */
export interface Rounding {
  step: number;
  /** How far a cell may move: a hair under half a step. */
  play: number;
  /** Bounds for the fit. */
  range: Pair;
}

/** The blocks of 2 × 2 that a region touches, counted from the map's corner. */
export function halved({ x, y, width, height }: Region): Region {
  return between(x >> 1, y >> 1, (x + width + 1) >> 1, (y + height + 1) >> 1);
}

/** The tier of a whole map's blocks. */
export function tierOfBlocks(
  { width, height, mean, min, max }: Blocks,
  { play, range: [low, high] }: Rounding,
  borrowField: (region: Region) => Field,
): Tier {
  const shared = (values: Float32Array) => {
    const field = borrowField({ x: 0, y: 0, width, height });
    field.data.set(values);
    return field;
  };
  return {
    mean: shared(mean),
    floor: shared(max.map((highest) => Math.max(low, highest - play))),
    ceiling: shared(min.map((lowest) => Math.min(high, lowest + play))),
  };
}

/** Sets the bounds of the finest tier, whose `mean` is the map. */
export const bounding: Kernel<{ tier: Tier; rounding: Rounding }, void> = kernel(
  import.meta.url,
  (band, { tier: { mean, floor, ceiling }, rounding }) => {
    for (let y = band.y; y < band.y + band.height; y++) {
      boundRow(rowOf(mean, y, band), rowOf(floor, y, band), rowOf(ceiling, y, band), rounding);
    }
  },
  "tiers.bounding",
);

const boundRow = hotLoop((
  heights: Float32Array,
  floor: Float32Array,
  ceiling: Float32Array,
  { play, range: [low, high] }: Rounding,
) => {
  for (let i = 0; i < heights.length; i++) {
    floor[i] = Math.max(low, heights[i] - play);
    ceiling[i] = Math.min(high, heights[i] + play);
  }
});

/** Fills a tier from the next finer one. */
export const halving: Kernel<{ fine: Tier; coarse: Tier }, void> = kernel(
  import.meta.url,
  (band, { fine, coarse }) => {
    for (let y = band.y; y < band.y + band.height; y++) halveRow(fine, coarse, y);
  },
  "tiers.halving",
);

const halveRow = hotLoop(({ mean, floor, ceiling }: Tier, coarse: Tier, y: number) => {
  const top = Math.max(2 * y, floor.y), bottom = Math.min(2 * y + 2, floor.y + floor.height);
  const means = rowOf(coarse.mean, y), floors = rowOf(coarse.floor, y);
  const ceilings = rowOf(coarse.ceiling, y);
  for (let i = 0, x = 2 * coarse.mean.x; i < means.length; i++, x += 2) {
    const left = Math.max(x, floor.x), right = Math.min(x + 2, floor.x + floor.width);
    let sum = 0, count = 0, highest = -Infinity, lowest = Infinity;
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const height = mean.data[indexOf(mean, column, row)], k = indexOf(floor, column, row);
        if (Number.isNaN(height)) continue;
        sum += height;
        count++;
        if (floor.data[k] > highest) highest = floor.data[k];
        if (ceiling.data[k] < lowest) lowest = ceiling.data[k];
      }
    }
    means[i] = sum / count;
    floors[i] = highest;
    ceilings[i] = lowest;
  }
});
