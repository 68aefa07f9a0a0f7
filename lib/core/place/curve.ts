// The curve through four heights in a line, for steps of up to √2 old cells to a new one. It is the
// straight line between the inner two, plus some of the bend at each. Its weights run from the held
// cubic of `resample` to a mean under a tent, so no line shows on a map whose scale changes.

/** Between these steps the cubic gives way to the mean. */
const LEAST_AVERAGED = 1.05, FULLY_AVERAGED = 1.3;

/** The largest step that four heights are enough for. Its curve is the cubic B-spline. */
export const WIDEST_CURVE = Math.SQRT2;

/** The share of the mean in a curve. */
export function meanShareOf(step: number): number {
  return Math.min(1, Math.max(0, (step - LEAST_AVERAGED) / (FULLY_AVERAGED - LEAST_AVERAGED)));
}

/**
 * The radius of the tent that weighs the straight lines between the cells. The two together are as
 * wide as a tent of the step. A tent over the cells themselves would put ripples on a plane.
 */
export function radiusOf(step: number): number {
  return Math.sqrt(Math.max(step, LEAST_AVERAGED) ** 2 - 1);
}

/** How much of the bend at a cell counts in the mean, this far from it. `scale` is 1 / 6r². */
export function bendWeight(distance: number, radius: number, scale: number): number {
  const gap = radius - distance, inside = (gap + Math.abs(gap)) / 2;
  return inside * inside * inside * scale;
}

/**
 * The height at `t` from `b` to `c`. `p` and `q` weigh the bends for the mean, and `sharp` is the
 * cubic's share times t(1 − t)/2. A missing outer height continues the line.
 */
export function curveAt(
  a: number,
  b: number,
  c: number,
  d: number,
  t: number,
  p: number,
  q: number,
  sharp: number,
): number {
  let first = a - 2 * b + c, second = b - 2 * c + d;
  if (first !== first) first = 0;
  if (second !== second) second = 0;
  const soft = b + t * (c - b) + p * first + q * second;
  const height = soft - sharp * (first + t * (second - first));
  if ((height - b) * (height - c) <= 0) return height;
  return Math.min(Math.max(height, Math.min(b, c, soft)), Math.max(b, c, soft));
}
