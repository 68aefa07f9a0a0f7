// The ways in which two heights are combined.

import type { Pair } from "../core/grid.ts";

/** Kernels take a mode by its index, which is quicker to switch on than a name. */
export const MODES = ["mix", "add", "subtract", "multiply", "max", "min", "difference"] as const;

/** `a`, moved by `opacity` toward its combination with `b`. */
export function combine(a: number, b: number, mode: number, opacity: number): number {
  let full = b;
  if (mode === 1) full = a + b;
  else if (mode === 2) full = a - b;
  else if (mode === 3) full = a * b;
  else if (mode === 4) full = Math.max(a, b);
  else if (mode === 5) full = Math.min(a, b);
  else if (mode === 6) full = Math.abs(a - b);
  return a * (1 - opacity) + full * opacity;
}

/**
 * The range of a combination, joined with `others`. Every mode is linear in each height but for a
 * crease at a = b, so its extremes lie on corners.
 */
export function combinedRange(
  as: readonly number[],
  bs: readonly number[],
  mode: number,
  opacity: number,
  others: readonly number[],
): Pair {
  const reached = [...others, ...as.flatMap((a) => bs.map((b) => combine(a, b, mode, opacity)))];
  const shared = [Math.max(as[0], bs[0]), Math.min(as[1], bs[1])];
  if (shared[0] <= shared[1]) reached.push(...shared.map((h) => combine(h, h, mode, opacity)));
  return [Math.min(...reached), Math.max(...reached)];
}
