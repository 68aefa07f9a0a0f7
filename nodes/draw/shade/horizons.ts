import { discardAll } from "../../../lib/engine/buffers.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Pair, Region } from "../../../lib/core/grid.ts";
import { soften } from "../../../lib/render/surface.ts";
import type { Span } from "./spans.ts";

/** The ways in which a cell looks for its horizon. */
export const COMPASS: readonly Pair[] = [
  [1, 0],
  [1, 1],
  [0, 1],
  [-1, 1],
  [-1, 0],
  [-1, -1],
  [0, -1],
  [1, -1],
];

/**
 * Raises each of `horizons`, one for each way of the compass, to the slope up to the ground that is
 * 1, 2, 4… cells away, from `nearest` to `farthest`. Farther ground is blurred more, so a peak
 * leaves no spokes or copies of itself. The result depends on cells under twice `farthest` away.
 */
export function raiseHorizons(
  horizons: readonly Field[],
  surface: Field,
  spans: readonly Span[][],
  [nearest, farthest]: Pair,
): void {
  const region: Region = horizons[0];
  const blurred = { ...surface, data: surface.data.slice() };
  const spare = new Float32Array(surface.data.length);
  for (let cells = 1; cells <= farthest; cells *= 2) {
    if (cells > 1) soften(blurred, cells >> 1, spare);
    if (cells < nearest) continue;
    for (const [way, [x, y]] of COMPASS.entries()) {
      const offset: Pair = [cells * x, cells * y];
      for (const [j, row] of spans.entries()) {
        for (const span of row) {
          const slope = 1 / (cells * lengthOf(x, y, span));
          lookRow(horizons[way], surface.data, blurred, region.y + j, span, offset, slope);
        }
      }
    }
  }
  discardAll(blurred.data, spare);
}

/** How far so many columns and rows go on the ground, in heights of 1. */
function lengthOf(columns: number, rows: number, { slopes, skew }: Span): number {
  const x = columns / slopes[0], y = rows / slopes[1];
  return Math.hypot(x + y * skew, y * Math.sqrt(1 - skew * skew));
}

const lookRow = hotLoop((
  horizon: Field,
  heights: Float32Array,
  far: Field,
  y: number,
  span: Span,
  [dx, dy]: Pair,
  slope: number,
) => {
  const { data, width, height } = far, out = horizon.data, end = span.end;
  const here = indexOf(far, horizon.x, y), start = indexOf(horizon, horizon.x, y);
  const row = Math.min(Math.max(y - far.y + dy, 0), height - 1) * width;
  const column = horizon.x - far.x + dx;
  for (let i = span.start; i < end; i++) {
    const there = data[row + Math.min(Math.max(column + i, 0), width - 1)];
    const rise = (there - heights[here + i]) * slope;
    if (rise > out[start + i]) out[start + i] = rise;
  }
});
