import { STRIDE } from "../../../lib/core/shapes/feature.ts";

/** Spans that have been split this often are halved, so that a zigzag cannot take quadratic time. */
const DEEPEST = 32;

/**
 * Douglas and Peucker's thinning. Position, width and height together stay within `tolerance` of
 * the straight pieces between the points that are kept. A ring keeps at least three corners.
 */
export async function thinned(
  path: Float64Array,
  tolerance: number,
  breathe: () => Promise<void>,
): Promise<Float64Array> {
  const last = path.length - STRIDE, kept = [0];
  const isRing = path[0] === path[last] && path[1] === path[last + 1];
  const spans = last > 0 ? [[0, last, 0]] : [];
  for (let work = 0; spans.length > 0;) {
    const [start, end, depth] = spans.pop()!, [farthest, squared] = farthestIn(path, start, end);
    if (squared > (isRing && depth < 2 ? 0 : tolerance * tolerance)) {
      const at = depth < DEEPEST ? farthest : start + STRIDE * ((end - start) / STRIDE >> 1);
      spans.push([at, end, depth + 1], [start, at, depth + 1]);
    } else kept.push(end);
    if ((work += end - start) < 2 ** 22) continue;
    work = 0;
    await breathe();
  }
  const result = new Float64Array(STRIDE * kept.length);
  for (let k = 0; k < result.length; k++) result[k] = path[kept[k / STRIDE | 0] + k % STRIDE];
  return result;
}

/** The point that is farthest from the piece between two others, and its distance squared. */
function farthestIn(path: Float64Array, start: number, end: number): [number, number] {
  // A shore's width is NaN, which counts as no difference.
  const offset = (at: number, n: number) => path[at + n] - path[start + n] || 0;
  let length = 0, farthest = start, most = 0;
  for (let n = 0; n < STRIDE; n++) length += offset(end, n) * offset(end, n);
  for (let at = start + STRIDE; at < end; at += STRIDE) {
    let along = 0, squared = 0;
    for (let n = 0; n < STRIDE; n++) along += offset(at, n) * offset(end, n);
    const share = Math.max(0, Math.min(1, along / length || 0));
    for (let n = 0; n < STRIDE; n++) {
      const off = offset(at, n) - share * offset(end, n);
      squared += off * off;
    }
    if (squared > most) farthest = at, most = squared;
  }
  return [farthest, most];
}
