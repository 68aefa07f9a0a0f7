import { type Field, indexOf } from "./field.ts";
import { type Grid, type Region, wholeOf } from "./grid.ts";

/** The cubic B-spline of four control points, at `t` from `b` to `c`. It never leaves their span. */
export function bSpline(a: number, b: number, c: number, d: number, t: number): number {
  const s = 1 - t;
  return b + t * (c - b) + (s * s * s * (a - 2 * b + c) + t * t * t * (b - 2 * c + d)) / 6;
}

/**
 * Control points whose B-spline passes close to the heights. Each is held within the heights around
 * it, so nothing overshoots. The input covers the region and one more cell each way.
 */
export function controlPoints(input: Field, region: Region, grid: Grid): Field {
  const { data, width } = input, rows = wholeOf(grid).height;
  const points = new Float32Array(region.width * region.height);
  for (let y = region.y, at = 0; y < region.y + region.height; y++) {
    const up = y > 0 ? -width : 0, down = y + 1 < rows ? width : 0;
    for (let x = region.x; x < region.x + region.width; x++, at++) {
      const left = x > 0 ? -1 : 0, right = x + 1 < grid.width ? 1 : 0;
      const k = indexOf(input, x, y), height = data[k];
      let low = height, high = height;
      for (let j = k + up; j <= k + down; j += width) {
        for (let i = j + left; i <= j + right; i++) {
          if (data[i] < low) low = data[i];
          if (data[i] > high) high = data[i];
        }
      }
      // An axis that meets an edge or a hole counts as straight.
      const bend = (left && right && data[k - 1] + data[k + 1] - 2 * height || 0) +
        (up && down && data[k + up] + data[k + down] - 2 * height || 0);
      points[at] = Math.min(Math.max(height - bend / 6, low), high);
    }
  }
  return { x: region.x, y: region.y, width: region.width, height: region.height, data: points };
}
