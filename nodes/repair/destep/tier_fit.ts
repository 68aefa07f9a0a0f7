import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { copyRegion, type Field, indexOf } from "../../../lib/core/field.ts";
import { type Region, squaresOf } from "../../../lib/core/grid.ts";
import { holesOver, overlap, padded, widened } from "../../../lib/algorithms/repair/padded.ts";
import { type Holds, RATE, SWEEP_REACH, unbend } from "./plate.ts";
import { PULL_REACH, pullsOver } from "./pull.ts";
import { finerHeight } from "../../../lib/algorithms/repair/bordered.ts";
import { halved, type Tier } from "./tiers.ts";

/** The share of its play that a cell of rough ground gives up, being seldom at its very bound. */
const SHYNESS = 0.4;

/** The pull at which it gives up half of that. */
const HALF_SHY = 0.7;

/** The pull at which ground is so rough that its neighbours say nothing of a cell's rounding. */
const RIGID = 3000;

/** The cells along a side of what is fitted at once, which takes six arrays. */
const SQUARE = 768;

/** The work on one tier. */
export interface Fit {
  to: Field;
  tier: Tier;
  /** The fit on the next coarser tier. */
  coarse?: Field;
  /** The whole map, in this tier's cells. */
  map: Region;
  sweeps: number;
  step: number;
  /** True if the tier is the map's own cells. */
  onCells: boolean;
}

/** Fits one band of one tier. */
export const fitting: Kernel<Fit, void> = kernel(import.meta.url, (band, fit) => {
  for (const square of squaresOf(band, SQUARE)) fitSquare(square, fit);
}, "tier_fit.fitting");

function fitSquare(square: Region, fit: Fit): void {
  const { to, tier, map, sweeps, step } = fit;
  const live = overlap(widened(square, SWEEP_REACH * sweeps), map);
  const blocks = halved(live);
  const rounded = padded(tier.mean, widened(live, 2 * PULL_REACH + 1));
  const coarse = fit.coarse && padded(fit.coarse, widened(blocks, PULL_REACH));
  const pulls = coarse && pullsOver(blocks, rounded, coarse, step);
  const plate = holesOver(rounded);
  const [keep, low, high] = [0, 0, 0].map(() => new Float32Array(plate.data.length));
  const holds = { target: rounded.data, keep, low, high };
  for (let y = live.y; y < live.y + live.height; y++) {
    startRow(plate, holds, { ...live, y }, tier, coarse, pulls, fit.onCells ? SHYNESS : 0);
  }
  unbend(plate, holds, square, live, sweeps);
  copyRegion(to, plate, square);
}

const startRow = hotLoop((
  plate: Field,
  { target, keep, low, high }: Holds,
  { x: left, y, width }: Region,
  { floor, ceiling }: Tier,
  coarse: Field | undefined,
  pulls: Field | undefined,
  shyness: number,
) => {
  let k = indexOf(plate, left, y), bound = indexOf(floor, left, y);
  for (let x = left; x < left + width; x++, k++, bound++) {
    const mean = target[k];
    const pull = pulls ? pulls.data[indexOf(pulls, x >> 1, y >> 1)] : 0;
    keep[k] = Math.max(0, 1 - pull / RIGID) / (1 + RATE * pull);
    const share = 1 - shyness * pull / (HALF_SHY + pull);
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
