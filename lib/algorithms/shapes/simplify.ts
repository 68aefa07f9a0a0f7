// Douglas-Peucker to a fixed tolerance, for lines that are saved or drawn.

import { STRIDE } from "../../core/shapes/feature.ts";

/** Spans that have been split this often are halved, so that a zigzag cannot take quadratic time. */
const DEEPEST = 32;

/**
 * Drops the points that lie within `tolerance` of the straight pieces between those that are kept.
 * Each point is `stride` numbers, x and y first, and all count. A ring keeps at least three corners.
 */
export function simplified(path: ArrayLike<number>, tolerance: number, stride = 2): Float64Array {
  const kept = [0], work = splitSpans(path, tolerance, stride, kept);
  while (!work.next().done);
  return pointsAt(path, kept, stride);
}

/** As `simplified`, for a feature's path, which may be long enough to hold up cancelling. */
export async function simplifiedFeature(
  path: Float64Array,
  tolerance: number,
  breathe: () => Promise<void>,
): Promise<Float64Array> {
  const kept = [0];
  for (const _ of splitSpans(path, tolerance, STRIDE, kept)) await breathe();
  return pointsAt(path, kept, STRIDE);
}

/** Adds to `kept` the offset of each point that ends a piece, and yields now and then. */
function* splitSpans(path: ArrayLike<number>, tolerance: number, stride: number, kept: number[]) {
  const last = path.length - stride;
  const isRing = path[0] === path[last] && path[1] === path[last + 1];
  const spans = last > 0 ? [[0, last, 0]] : [];
  for (let work = 0; spans.length > 0;) {
    const [start, end, depth] = spans.pop()!;
    const [farthest, squared] = farthestIn(path, start, end, stride);
    if (squared > (isRing && depth < 2 ? 0 : tolerance * tolerance)) {
      const at = depth < DEEPEST ? farthest : start + stride * ((end - start) / stride >> 1);
      spans.push([at, end, depth + 1], [start, at, depth + 1]);
    } else kept.push(end);
    if ((work += end - start) < 2 ** 22) continue;
    work = 0;
    yield;
  }
}

/** The point that is farthest from the piece between two others, and its distance squared. */
function farthestIn(path: ArrayLike<number>, start: number, end: number, stride: number) {
  // A shore's width is NaN, which counts as no difference.
  const offset = (at: number, n: number) => path[at + n] - path[start + n] || 0;
  const x0 = path[start], y0 = path[start + 1], dx = path[end] - x0, dy = path[end + 1] - y0;
  let length = dx * dx + dy * dy, farthest = start, most = 0;
  for (let n = 2; n < stride; n++) length += offset(end, n) * offset(end, n);
  for (let at = start + stride; at < end; at += stride) {
    const x = path[at] - x0, y = path[at + 1] - y0;
    let along = x * dx + y * dy;
    for (let n = 2; n < stride; n++) along += offset(at, n) * offset(end, n);
    const share = Math.max(0, Math.min(1, along / length || 0));
    const offX = x - share * dx, offY = y - share * dy;
    let squared = offX * offX + offY * offY;
    for (let n = 2; n < stride; n++) {
      const off = offset(at, n) - share * offset(end, n);
      squared += off * off;
    }
    if (squared > most) farthest = at, most = squared;
  }
  return [farthest, most];
}

function pointsAt(path: ArrayLike<number>, offsets: number[], stride: number): Float64Array {
  const points = new Float64Array(Math.min(path.length, stride * offsets.length));
  for (let k = 0; k < points.length; k++) points[k] = path[offsets[k / stride | 0] + k % stride];
  return points;
}
