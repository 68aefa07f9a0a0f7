import type { Pair } from "../core/grid.ts";

/**
 * A running sum of floats depends on where it started, and so on the band or tile. With this
 * number, `(sample + rounder) - rounder` is the sample on a power-of-two step so coarse that any
 * sum of `terms` samples from `range` is exact in a float64.
 */
export function rounderFor([low, high]: Pair, terms: number): number {
  const largestSum = Math.max(Math.abs(low), Math.abs(high), 2 ** -126) * terms;
  return 3 * 2 ** Math.ceil(Math.log2(largestSum));
}
