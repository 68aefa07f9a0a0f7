import { type Kernel, kernel } from "../engine/kernel.ts";
import { hotLoop } from "../maths/hot_loop.ts";
import type { Tools } from "../model/definition.ts";
import { copyRegion, type Field, indexOf } from "../model/field.ts";
import { type Grid, grow, type Region, wholeOf } from "../model/grid.ts";
import { holesOver, overlap, padded, widened } from "./padded.ts";
import { type Holds, RATE, SWEEP_REACH, unbend } from "./plate.ts";
import { P, PULL_REACH, pullsOver } from "./pull.ts";
import { finerHeight } from "./sheet.ts";
import { bounding, halved, halving, type Rounding, type Tier } from "./tiers.ts";

/** The sweeps on each tier, from the map's own cells to the largest blocks. */
const SWEEPS = P.sweeps;

/** How many cells around a cell its result depends on. */
export const DESTEP_REACH: number = SWEEPS.reduceRight(
  (coarser, sweeps) => SWEEP_REACH * sweeps + 1 + 2 * (PULL_REACH + coarser),
  0,
);

/** Fits a thin plate to a rounded map, coarse to fine, within the play that rounding leaves. */
export async function removeSteps(
  out: Field,
  { input, grid, parallel, borrowField }: Tools & { input: Field; grid: Grid },
  rounding: Rounding,
): Promise<void> {
  const tierOn = (mean: Field, region: Region = mean) => (
    { mean, floor: borrowField(region), ceiling: borrowField(region) }
  );
  async function fit(to: Field, tier: Tier, map: Region, depth: number) {
    const sweeps = SWEEPS[depth], reach = SWEEP_REACH * sweeps;
    let coarse: Field | undefined;
    if (depth + 1 < SWEEPS.length) {
      const blocks = tierOn(borrowField(halved(tier.floor)));
      await parallel(halving, regionOf(blocks.mean), { fine: tier, coarse: blocks });
      coarse = borrowField(overlap(widened(halved(widened(to, reach)), PULL_REACH), halved(map)));
      await fit(coarse, blocks, halved(map), depth + 1);
    }
    const work = { to, tier, coarse, map, sweeps, step: rounding.step, depth };
    await parallel(fitting, regionOf(to), work, { reach });
  }
  const known = grow(out, [DESTEP_REACH, DESTEP_REACH], grid);
  const tier = tierOn(input, known);
  await parallel(bounding, known, { tier, rounding });
  await fit(out, tier, wholeOf(grid), 0);
}

function regionOf(field: Field): Region {
  return widened(field, 0);
}

interface Fit {
  to: Field;
  tier: Tier;
  /** The fit on the next coarser tier. */
  coarse?: Field;
  /** The whole map, in this tier's cells. */
  map: Region;
  sweeps: number;
  step: number;
  depth: number;
}

/** Fits one band of one tier. */
export const fitting: Kernel<Fit, void> = kernel(import.meta.url, (band, fit) => {
  const { to, tier, map, sweeps, step } = fit;
  const live = overlap(widened(band, SWEEP_REACH * sweeps), map);
  const blocks = halved(live);
  const rounded = padded(tier.mean, widened(live, 2 * PULL_REACH + 1));
  const coarse = fit.coarse && padded(fit.coarse, widened(blocks, PULL_REACH));
  const pulls = coarse && pullsOver(blocks, rounded, coarse, step);
  const plate = holesOver(rounded);
  const [keep, low, high] = [0, 0, 0].map(() => new Float32Array(plate.data.length));
  const holds = { target: rounded.data, keep, low, high };
  for (let y = live.y; y < live.y + live.height; y++) {
    startRow(plate, holds, { ...live, y }, tier, coarse, pulls, fit.depth);
  }
  unbend(plate, holds, band, live, sweeps);
  copyRegion(to, plate, band);
});

const startRow = hotLoop((
  plate: Field,
  { target, keep, low, high }: Holds,
  { x: left, y, width }: Region,
  { floor, ceiling }: Tier,
  coarse: Field | undefined,
  pulls: Field | undefined,
  depth: number,
) => {
  let k = indexOf(plate, left, y), bound = indexOf(floor, left, y);
  for (let x = left; x < left + width; x++, k++, bound++) {
    const mean = target[k];
    const pull = (pulls ? pulls.data[indexOf(pulls, x >> 1, y >> 1)] : P.top) * (depth ? P.cw : 1);
    keep[k] = 1 / (1 + RATE * pull);
    const share = depth ? 1 : 1 - P.m * (pull / (1 + pull)) ** P.mg;
    // In a block that a contour crosses, the truth lies between the mean and that contour.
    low[k] = mean + share * Math.min(0, floor.data[bound] - mean);
    high[k] = mean + share * Math.max(0, ceiling.data[bound] - mean);
    let start = coarse ? finerHeight(coarse, x, y) : mean;
    if (Number.isNaN(start)) start = heightAtRim(coarse!, x, y);
    plate.data[k] = Math.min(high[k], Math.max(low[k], start));
  }
});

/** A finer cell's height where some blocks around it are holes, from the slopes that are left. */
function heightAtRim(coarse: Field | undefined, x: number, y: number): number {
  if (!coarse) return NaN;
  const { data, width } = coarse, k = indexOf(coarse, x >> 1, y >> 1);
  const rise = (by: number) => data[k + by] - data[k] || data[k] - data[k - by] || 0;
  return data[k] + (rise(2 * (x & 1) - 1) + rise((2 * (y & 1) - 1) * width)) / 4;
}
