/** Two boxes of `side` cells, and one of `last` with a part weight on the cell past each end. */
export interface Boxes {
  reach: number;
  side: number;
  last: number;
  endWeight: number;
}

/** A Gaussian along one axis: a weight for each distance, or three boxes. */
export type Gaussian = { reach: number; taps: Float64Array } | Boxes;

/** From this standard deviation, in cells, three boxes are within 1% of a Gaussian on a step. */
const BOXES_FROM = 2;

/** The Gaussian with a standard deviation of `sigma` cells. */
export function gaussianOf(sigma: number): Gaussian {
  if (sigma < BOXES_FROM) {
    const reach = Math.ceil(3 * sigma);
    return { reach, taps: tapsOf(sigma, reach) };
  }
  // Boxes make a flatter bell than a Gaussian, so a slightly narrower one fits better.
  const variance = 0.95 * (sigma * sigma + 1 / 12);
  const side = Math.round(Math.sqrt(4 * variance + 1));
  // The part weights let the last box make up the variance exactly.
  const rest = variance - (side * side - 1) / 6;
  const radius = Math.floor((Math.sqrt(12 * rest + 1) - 1) / 2), last = 2 * radius + 1;
  const endWeight = last * (rest - radius * (radius + 1) / 3) / (2 * ((radius + 1) ** 2 - rest));
  return { reach: side + radius, side, last, endWeight };
}

/** A weight for each distance up to `reach`. The last takes in the tail. */
export function tapsOf(sigma: number, reach: number): Float64Array {
  // A tap is the curve's area over its cell. Its height there would do nothing under half a cell.
  const beyond = (k: number) => k < reach ? tailArea((k + 0.5) / sigma) : 0;
  const tap = (k: number) => k === 0 ? 1 - 2 * beyond(0) : beyond(k - 1) - beyond(k);
  return Float64Array.from({ length: reach + 1 }, (_, k) => tap(k));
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
