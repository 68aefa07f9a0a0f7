import { STRIDE } from "../../core/shapes/feature.ts";

/** The least x and y, and the greatest. */
export type Bounds = readonly [number, number, number, number];

/** The bounds of some paths. */
export function boundsOf(paths: Iterable<Float64Array>): Bounds {
  let left = Infinity, low = Infinity, right = -Infinity, high = -Infinity;
  for (const path of paths) {
    for (let at = 0; at < path.length; at += STRIDE) {
      left = Math.min(left, path[at]), right = Math.max(right, path[at]);
      low = Math.min(low, path[at + 1]), high = Math.max(high, path[at + 1]);
    }
  }
  return [left, low, right, high];
}

/** Whether two bounds share any point. */
export function meet(a: Bounds, b: Bounds): boolean {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

/** Bounds with a margin on every side. */
export function grown([left, low, right, high]: Bounds, margin: number): Bounds {
  return [left - margin, low - margin, right + margin, high + margin];
}

/** The longer side. */
export function spanOf([left, low, right, high]: Bounds): number {
  return Math.max(right - left, high - low);
}
