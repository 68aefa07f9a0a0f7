import type { Pair } from "../core/grid.ts";

/** The value that lies a share of the way through a range. */
export function within([low, high]: Pair, share: number): number {
  return low + (high - low) * share;
}

/** The item at a share, from 0 up to 1, of the way through their summed weights. */
export function weighted<T>(items: readonly T[], weightOf: (item: T) => number, share: number): T {
  let left = share * items.reduce((sum, item) => sum + weightOf(item), 0);
  return items.find((item) => (left -= weightOf(item)) < 0) ?? items.at(-1)!;
}
