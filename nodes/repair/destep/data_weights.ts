import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";
import { holesOver, widened } from "../../../lib/algorithms/repair/padded.ts";

// The figures here were fitted to real terrain. Bends are squared Laplacians, in steps.

/** Rounding alone gives cells a mean bend of up to 5/3. Well past that, the ground is rough. */
const ROUNDING_BEND = 3, ROUGH_WEIGHT = 8;

/** The weight for each step of the blocks' RMS bend. */
const BROAD_WEIGHT = 2.2;

/** Below this bend the weight fades, or a trace of a terrace would hold itself in place. */
const TRACE_BEND = 0.015;

/** The bend taken for a sliver of ground too thin to measure. */
const UNKNOWN_BEND = 10;

/** Roughness is averaged over this many blocks each way. */
const AROUND = 2;

/** How many blocks of 2 × 2 cells a weight depends on, each way. */
export const WEIGHT_REACH = AROUND + 1;

/**
 * The weight of the data term for each block of 2 × 2 cells: how closely the fit follows the
 * rounded heights, against a stiffness of 1. Rough ground weighs more, since its bends are real.
 * `rounded` and `coarse`, the finished fit of the blocks, cover the blocks and the reach around
 * them.
 */
export function dataWeightsOver(
  blocks: Region,
  rounded: Field,
  coarse: Field,
  step: number,
): Field {
  const around = widened(blocks, AROUND);
  const fine = holesOver(around), broad = holesOver(around);
  for (let y = around.y; y < around.y + around.height; y++) {
    measureRow(fine, broad, rounded, coarse, y, 1 / step);
  }
  const weights = meanAround(fine, blocks);
  weigh(weights.data, meanAround(broad, blocks).data);
  return weights;
}

const weigh = hotLoop((fine: Float32Array, broad: Float32Array) => {
  for (let k = 0; k < fine.length; k++) {
    fine[k] = ROUGH_WEIGHT * Math.max(0, fine[k] - ROUNDING_BEND) +
      BROAD_WEIGHT * Math.sqrt(broad[k]) * broad[k] / (broad[k] + TRACE_BEND);
  }
});

const measureRow = hotLoop(
  (fine: Field, broad: Field, rounded: Field, coarse: Field, y: number, scale: number) => {
    const { data, width } = rounded;
    let cell = indexOf(rounded, 2 * fine.x, 2 * y), block = indexOf(coarse, fine.x, y);
    for (let k = indexOf(fine, fine.x, y), end = k + fine.width; k < end; k++, cell += 2, block++) {
      let sum = 0, count = 0;
      for (let n = 0; n < 4; n++) {
        const bend = squaredBend(data, cell + (n & 1) + (n >> 1) * width, width);
        if (bend >= 0) sum += bend, count++;
      }
      fine.data[k] = sum * scale * scale / count;
      broad.data[k] = squaredBend(coarse.data, block, coarse.width) * scale * scale;
    }
  },
);

function squaredBend(h: Float32Array, k: number, width: number): number {
  const bend = h[k - 1] + h[k + 1] + h[k - width] + h[k + width] - 4 * h[k];
  return bend * bend;
}

/** The mean around each block, leaving out holes. */
const meanAround = hotLoop((values: Field, blocks: Region): Field => {
  const { data, width } = values;
  const means = holesOver(blocks);
  const sums = new Float64Array(width), counts = new Float64Array(width);
  for (let j = 0; j < blocks.height; j++) {
    for (let i = 0; i < width; i++) {
      let sum = 0, count = 0;
      for (let n = 0; n <= 2 * AROUND; n++) {
        const value = data[(j + n) * width + i];
        if (value >= 0) sum += value, count++;
      }
      sums[i] = sum, counts[i] = count;
    }
    for (let i = 0; i < blocks.width; i++) {
      let sum = 0, count = 0;
      for (let n = 0; n <= 2 * AROUND; n++) sum += sums[i + n], count += counts[i + n];
      means.data[j * blocks.width + i] = count > 0 ? sum / count : UNKNOWN_BEND;
    }
  }
  return means;
});
