import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { copyRegion, type Field, indexOf } from "../../../lib/core/field.ts";
import { intersection, type Region, squaresOf } from "../../../lib/core/grid.ts";
import { holesOver, padded, widened } from "../../../lib/algorithms/repair/padded.ts";
import { type Constraints, minimiseBending, RATE, SWEEP_REACH } from "./thin_plate.ts";
import { dataWeightsOver, WEIGHT_REACH } from "./data_weights.ts";
import { finerHeight } from "../../../lib/algorithms/repair/bordered.ts";
import { halved, type PyramidLevel } from "./pyramid.ts";

/** The share by which the bounds of a rough cell shrink, as its true height is seldom at one. */
const SHRINKAGE = 0.4;

/** The data weight at which they shrink by half of that. */
const HALF_SHRINKAGE_WEIGHT = 0.7;

/** The weight at which ground is so rough that its neighbours say nothing of a cell's rounding. */
const RIGID = 3000;

/** The cells along a side of what is fitted at once, which takes six arrays. */
const SQUARE = 768;

/** The work on one level. */
export interface Fit {
  to: Field;
  level: PyramidLevel;
  /** The fit on the next coarser level. */
  coarse?: Field;
  /** The whole map, in this level's cells. */
  map: Region;
  sweeps: number;
  step: number;
  /** True if the level is the map's own cells. */
  onCells: boolean;
}

/** Fits one band of one level. */
export const fitting: Kernel<Fit, void> = kernel(import.meta.url, (band, fit) => {
  for (const square of squaresOf(band, SQUARE)) fitSquare(square, fit);
}, "level_fit.fitting");

function fitSquare(square: Region, fit: Fit): void {
  const { to, level, map, sweeps, step } = fit;
  const live = intersection(widened(square, SWEEP_REACH * sweeps), map);
  const blocks = halved(live);
  const rounded = padded(level.mean, widened(live, 2 * WEIGHT_REACH + 1));
  const coarse = fit.coarse && padded(fit.coarse, widened(blocks, WEIGHT_REACH));
  const weights = coarse && dataWeightsOver(blocks, rounded, coarse, step);
  const plate = holesOver(rounded);
  const [keep, low, high] = [0, 0, 0].map(() => new Float32Array(plate.data.length));
  const constraints = { target: rounded.data, keep, low, high };
  for (let y = live.y; y < live.y + live.height; y++) {
    startRow(
      plate,
      constraints,
      { ...live, y },
      level,
      coarse,
      weights,
      fit.onCells ? SHRINKAGE : 0,
    );
  }
  minimiseBending(plate, constraints, square, live, sweeps);
  copyRegion(to, plate, square);
}

const startRow = hotLoop((
  plate: Field,
  { target, keep, low, high }: Constraints,
  { x: left, y, width }: Region,
  { floor, ceiling }: PyramidLevel,
  coarse: Field | undefined,
  weights: Field | undefined,
  shrinkage: number,
) => {
  let k = indexOf(plate, left, y), bound = indexOf(floor, left, y);
  for (let x = left; x < left + width; x++, k++, bound++) {
    const mean = target[k];
    const weight = weights ? weights.data[indexOf(weights, x >> 1, y >> 1)] : 0;
    keep[k] = Math.max(0, 1 - weight / RIGID) / (1 + RATE * weight);
    const share = 1 - shrinkage * weight / (HALF_SHRINKAGE_WEIGHT + weight);
    // In a block that a contour crosses, the truth lies between the mean and that contour.
    low[k] = mean + share * Math.min(0, floor.data[bound] - mean);
    high[k] = mean + share * Math.max(0, ceiling.data[bound] - mean);
    let start = coarse ? finerHeight(coarse, x, y) : mean;
    if (coarse && Number.isNaN(start)) start = heightAtRim(coarse, x, y);
    plate.data[k] = Math.min(high[k], Math.max(low[k], start));
  }
});

/** A finer cell's height where some blocks around it are holes, from the slopes that are left. */
function heightAtRim(coarse: Field, x: number, y: number): number {
  const { data, width } = coarse, k = indexOf(coarse, x >> 1, y >> 1);
  const rise = (by: number) => data[k + by] - data[k] || data[k] - data[k - by] || 0;
  return data[k] + (rise(2 * (x & 1) - 1) + rise((2 * (y & 1) - 1) * width)) / 4;
}
