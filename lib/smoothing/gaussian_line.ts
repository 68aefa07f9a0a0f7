import { rounderFor } from "../maths/exact_sums.ts";
import type { Pair } from "../model/grid.ts";

/** A Gaussian along one axis: a weight for each distance, or three passes of a box. */
export type Gaussian =
  | { reach: number; taps: Float64Array }
  | { reach: number; radius: number; endWeight: number };

/** From this standard deviation, in cells, three boxes are within 1% of a Gaussian on a step. */
const BOXES_FROM = 2;

/** The Gaussian with a standard deviation of `sigma` cells. */
export function gaussianOf(sigma: number): Gaussian {
  if (sigma < BOXES_FROM) {
    // A tap is the curve's area over its cell. Its height there would do nothing under half a cell.
    const reach = Math.ceil(3 * sigma);
    const beyond = (k: number) => k < reach ? tailArea((k + 0.5) / sigma) : 0;
    const tap = (k: number) => k === 0 ? 1 - 2 * beyond(0) : beyond(k - 1) - beyond(k);
    return { reach, taps: Float64Array.from({ length: reach + 1 }, (_, k) => tap(k)) };
  }
  // Each box has a third of the variance, which a part weight on the cell past each end makes
  // exact. Boxes make a flatter bell than a Gaussian, so a slightly narrower one fits better.
  const variance = 0.98 * (sigma * sigma + 1 / 12) / 3;
  const radius = Math.floor((Math.sqrt(12 * variance + 1) - 1) / 2);
  const endWeight = (2 * radius + 1) * (variance - radius * (radius + 1) / 3) /
    (2 * ((radius + 1) ** 2 - variance));
  return { reach: 3 * (radius + 1), radius, endWeight };
}

/**
 * Blurs a line that has `reach` extra samples at each end, and may overwrite it. The result starts
 * at index 0 of `out`, which is as long as the line. `range` bounds the samples.
 */
export function blurLine(out: Float64Array, line: Float64Array, gaussian: Gaussian, range: Pair) {
  if ("taps" in gaussian) return applyTaps(out, line, gaussian.taps);
  const { radius, endWeight } = gaussian;
  const rounder = rounderFor(range, 2 * radius + 3);
  const shrink = 2 * radius + 2;
  for (let i = 0; i < line.length; i++) line[i] = line[i] + rounder - rounder;
  applyBox(out, line, line.length - shrink, radius, endWeight, rounder);
  applyBox(line, out, line.length - 2 * shrink, radius, endWeight, rounder);
  applyBox(out, line, line.length - 3 * shrink, radius, endWeight, 0);
}

function applyTaps(out: Float64Array, line: Float64Array, taps: Float64Array): void {
  const reach = taps.length - 1;
  for (let i = reach; i < line.length - reach; i++) {
    let sum = taps[0] * line[i];
    for (let k = 1; k <= reach; k++) sum += taps[k] * (line[i - k] + line[i + k]);
    out[i - reach] = sum;
  }
}

function applyBox(
  out: Float64Array,
  line: Float64Array,
  length: number,
  radius: number,
  endWeight: number,
  rounder: number,
): void {
  const side = 2 * radius + 1;
  const scale = 1 / (side + 2 * endWeight);
  let sum = 0;
  for (let i = 1; i <= side; i++) sum += line[i];
  let before = line[0];
  for (let i = 0; i < length; i++) {
    const first = line[i + 1], after = line[i + side + 1];
    out[i] = (sum + endWeight * (before + after)) * scale + rounder - rounder;
    sum += after - first;
    before = first;
  }
}

/** The area under the standard normal curve beyond `z`, by Simpson's rule. */
function tailArea(z: number): number {
  const steps = 512, width = 8 / steps;
  let sum = 0;
  for (let i = 0; i <= steps; i++) {
    sum += (i === 0 || i === steps ? 1 : i % 2 ? 4 : 2) * Math.exp(-((z + i * width) ** 2) / 2);
  }
  return sum * width / 3 / Math.sqrt(2 * Math.PI);
}
