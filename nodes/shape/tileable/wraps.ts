import { blurAlong, type Lines } from "./lines.ts";

/** How many times the sharpest bend nearby a bend at the seam may be, and pass for ground. */
const TOLERANCE = 1.3;

/** The most cells on each side of the seam that it is compared with. */
const NEARBY = 32;

/**
 * Whether the far side of a map already runs on into the near side, if its last `skipped` cells are
 * left out. The bend across the seam is compared with the bends beside it, both as it is and
 * averaged over ever longer stretches, which brings out a low step that rough ground would hide.
 */
export function runsOn(near: Lines, far: Lines, skipped: number): boolean {
  const { count } = near, side = Math.min(NEARBY, near.depth - skipped), depth = 2 * side - 2;
  if (side < 3) return false;
  let bends: Lines = { ...near, depth, data: new Float32Array(count * depth) };
  const heights = new Float32Array(2 * side);
  for (let line = 0; line < count; line++) {
    const start = line * near.depth, end = start + near.depth - skipped;
    heights.set(far.data.subarray(end - side, end));
    heights.set(near.data.subarray(start, start + side), side);
    for (let i = 0; i < depth; i++) {
      bends.data[line * depth + i] = heights[i] - 2 * heights[i + 1] + heights[i + 2];
    }
  }
  for (let radius = 2;; radius *= 4) {
    const sizes = sizesOf(bends), seam = sizes.splice(side - 2, 2);
    if (Math.max(...seam) > TOLERANCE * Math.max(...sizes)) return false;
    if (8 * radius > count) return true;
    bends = blurAlong(bends, radius);
  }
}

/** The 4-norm at each depth, in which a short stretch of large values counts for much. */
function sizesOf({ data, depth }: Lines): number[] {
  const sums = new Float64Array(depth);
  for (let k = 0; k < data.length; k++) sums[k % depth] += data[k] * data[k] * data[k] * data[k];
  return Array.from(sums, (sum) => Math.sqrt(Math.sqrt(sum)));
}
