// Finds the width at which the rows of a raw file join up.

import { hotLoop } from "../../../core/hot_loop.ts";

/** Gives some samples that follow each other in a map, with NaN for a hole. */
export type Sampler = (first: number, count: number) => Float32Array;

/** Some samples, and the number of the first. */
interface Window {
  first: number;
  samples: Float32Array;
}

const WINDOWS = 24;
/** The widths that are tried are within this factor of a square's. */
const SPREAD = 16;
const FEWEST_CELLS = 256;
const NARROWEST = 8;

/**
 * The width of a map of `count` cells, if its samples show one that is not a square's. At the true
 * width a cell is like the one a row on, and the steps from the end of a row to the next are seams.
 */
export function likelyWidth(sampler: Sampler, count: number): number | undefined {
  if (count < FEWEST_CELLS) return undefined;
  const side = Math.sqrt(count);
  const widest = Math.floor(Math.min(SPREAD * side, count / NARROWEST));
  const run = Math.min(Math.ceil(side), 1024), length = widest + run;
  const windows = Array.from({ length: WINDOWS }, (_, k): Window => {
    // The golden ratio keeps the windows from starting in one column.
    const first = Math.floor((k + k * 0.618034 % 1) / WINDOWS * (count - length));
    return { first, samples: sampler(first, length) };
  });
  const stepOver = (lag: number) => meanStep(windows, lag, run);
  const along = stepOver(1);
  const square = Number.isInteger(side) ? stepOver(side) : undefined;

  const beatsSquare = (width: number, step: number) => {
    // A square that repeats itself along its rows.
    if (width < side && meanStep(windows, width, run, side) <= step / 4) return false;
    // A square whose rows are as alike as its columns, and whose ground is periodic.
    const joins = square! <= 1.5 * along;
    if (joins && (step < along / 3 || meanSeam(windows, width, side) <= 3 * along)) return false;
    if (side % width !== 0) {
      const [own, seam] = [meanSeam(windows, side, width), meanSeam(windows, width)];
      if (!(step < 0.6 * square!) || own > Math.max(4 * along, seam / 2)) return false;
      // Rows that match exactly may be those of a square that repeats itself, so more is asked.
      const usual = Math.max(along, own);
      return step > along / 10 ? seam > 2 * usual || square! > 4 * along : seam > 4 * usual;
    }
    // The square shows every few rows side by side, so it too joins up, but with larger steps.
    const seam = meanSeam(windows, width, side), seams = seam > 3 * along;
    // Blocks have edges half-way along such a row too.
    if (seams && width % 2 === 0 && meanSeam(windows, width / 2, width) > 0.8 * seam) return false;
    return step < (seams ? 0.95 : 0.8) * square! && (seams || step > 0.9 * square! * width / side);
  };

  let best: number | undefined, least = Infinity;
  for (let width = Math.max(NARROWEST, Math.ceil(side / SPREAD)); width <= widest; width++) {
    if (count % width !== 0 || width === side) continue;
    const step = stepOver(width);
    // Cells half a row apart must be less alike, or any short way would pass for a row.
    if (!(step < least && step < 0.6 * stepOver(width >> 1))) continue;
    if (square === undefined || beatsSquare(width, step)) [best, least] = [width, step];
  }
  return best;
}

/** The mean difference between samples that are `lag` apart, within rows of `width`. */
function meanStep(windows: Window[], lag: number, run: number, width?: number): number {
  const total = new Float64Array(2);
  for (const { first, samples } of windows) {
    const row = width ?? Infinity;
    for (let start = width ? -(first % width) : 0; start < run; start += row) {
      addSteps(total, samples, Math.max(0, start), Math.min(run, start + row - lag), lag);
    }
  }
  return total[0] / total[1];
}

/** Adds the steps from some samples, and their number, to a total. */
const addSteps = hotLoop(
  (total: Float64Array, samples: Float32Array, start: number, end: number, lag: number): void => {
    let sum = total[0], count = 0;
    for (let i = start | 0, last = Math.min(end, samples.length - lag) | 0; i < last; i++) {
      const step = Math.abs(samples[i + lag] - samples[i]);
      if (step >= 0) sum += step, count++;
    }
    total[0] = sum;
    total[1] += count;
  },
);

/** The mean step where a row of `width` ends, but none of the `other` width does. */
function meanSeam(windows: Window[], width: number, other = Infinity): number {
  let sum = 0, count = 0;
  for (const { first, samples } of windows) {
    for (let i = width - first % width; i < samples.length; i += width) {
      const step = Math.abs(samples[i] - samples[i - 1]);
      if ((first + i) % other === 0 || Number.isNaN(step)) continue;
      sum += step;
      count++;
    }
  }
  return sum / count;
}
