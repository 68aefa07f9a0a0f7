import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { indexOf } from "../../../lib/core/field.ts";

/** A float32's exponent and the first 5 bits after it name a bin, which is at most 3% wide. */
const DROPPED_BITS = 18;

/** The median size of the stencil below, on Gaussian noise whose standard deviation is 1. */
const MEDIAN_OF_UNIT_NOISE = 6 * 0.6745;

/**
 * The standard deviation of a map's cell-to-cell noise, in its own unit. It comes from the median
 * of a stencil that is blind to slopes and bends (Immerkær 1996), so cliffs do not count.
 */
export async function noiseLevel(input: Input, { breathe }: Pick<Tools, "breathe">) {
  const { width, height } = input.grid;
  const bins = new Float64Array(2 ** (31 - DROPPED_BITS));
  const sizes = new Float32Array(Math.max(0, width - 2));
  for await (const { rows, field } of input.strips({ reach: 1 })) {
    for (let y = Math.max(1, rows.y); y < Math.min(height - 1, rows.y + rows.height); y++) {
      countRow(field.data, indexOf(field, 1, y), field.width, sizes, bins);
      await breathe();
    }
  }
  let left = bins.reduce((a, b) => a + b) / 2;
  const median = bins.findIndex((count) => (left -= count) <= 0);
  return new Float32Array(Int32Array.of(median << DROPPED_BITS).buffer)[0] / MEDIAN_OF_UNIT_NOISE;
}

const countRow = hotLoop(
  (h: Float32Array, start: number, width: number, sizes: Float32Array, bins: Float64Array) => {
    const bits = new Int32Array(sizes.buffer);
    const bend = (k: number) => h[k - width] - 2 * h[k] + h[k + width];
    let left = bend(start - 1), middle = bend(start);
    for (let i = 0, k = start; i < sizes.length; i++, k++) {
      const right = bend(k + 1);
      sizes[i] = Math.abs(left - 2 * middle + right);
      left = middle, middle = right;
      // A level sea says nothing about the noise on land.
      if (sizes[i] > 0) bins[bits[i] >> DROPPED_BITS]++;
    }
  },
);
