import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, indexOf, rowOf } from "../../../lib/core/field.ts";
import { between, type Pair, type Region } from "../../../lib/core/grid.ts";
import type { Blocks } from "./blocks.ts";

/** One level of a pyramid: the mean and the bounds of the true height in each cell or block. */
export interface PyramidLevel {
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
  tolerance: number;
  /** Bounds for the fit. */
  range: Pair;
}

/** The blocks of 2 × 2 that a region touches, counted from the map's corner. */
export function halved({ x, y, width, height }: Region): Region {
  return between(x >> 1, y >> 1, (x + width + 1) >> 1, (y + height + 1) >> 1);
}

/** The level of a whole map's blocks. */
export function levelOfBlocks(
  { width, height, mean, min, max }: Blocks,
  { tolerance, range: [low, high] }: Rounding,
  borrowField: (region: Region) => Field,
): PyramidLevel {
  const shared = (values: Float32Array) => {
    const field = borrowField({ x: 0, y: 0, width, height });
    field.data.set(values);
    return field;
  };
  return {
    mean: shared(mean),
    floor: shared(max.map((highest) => Math.max(low, highest - tolerance))),
    ceiling: shared(min.map((lowest) => Math.min(high, lowest + tolerance))),
  };
}

/** Sets the bounds of the finest level, whose `mean` is the map. */
export const bounding: Kernel<{ level: PyramidLevel; rounding: Rounding }, void> = kernel(
  import.meta.url,
  (band, { level: { mean, floor, ceiling }, rounding }) => {
    for (let y = band.y; y < band.y + band.height; y++) {
      boundRow(rowOf(mean, y, band), rowOf(floor, y, band), rowOf(ceiling, y, band), rounding);
    }
  },
  "pyramid.bounding",
);

const boundRow = hotLoop((
  heights: Float32Array,
  floor: Float32Array,
  ceiling: Float32Array,
  { tolerance, range: [low, high] }: Rounding,
) => {
  for (let i = 0; i < heights.length; i++) {
    floor[i] = Math.max(low, heights[i] - tolerance);
    ceiling[i] = Math.min(high, heights[i] + tolerance);
  }
});

/** Fills a level from the next finer one. */
export const halving: Kernel<{ fine: PyramidLevel; coarse: PyramidLevel }, void> = kernel(
  import.meta.url,
  (band, { fine, coarse }) => {
    for (let y = band.y; y < band.y + band.height; y++) halveRow(fine, coarse, y);
  },
  "pyramid.halving",
);

const halveRow = hotLoop(
  ({ mean, floor, ceiling }: PyramidLevel, coarse: PyramidLevel, y: number) => {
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
  },
);
