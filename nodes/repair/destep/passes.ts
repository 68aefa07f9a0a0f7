import { type Kernel, kernel } from "../../../lib/core/kernel.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { copyRegion, type Field } from "../../../lib/core/field.ts";
import { type Grid, grow, intersection, type Region, wholeOf } from "../../../lib/core/grid.ts";
import { blocksOf } from "./blocks.ts";
import type { Level } from "../../../lib/algorithms/repair/histogram.ts";
import { widened } from "../../../lib/algorithms/repair/padded.ts";
import { SWEEP_REACH } from "./thin_plate.ts";
import { WEIGHT_REACH } from "./data_weights.ts";
import { grainAt, type Quantisation } from "../../../lib/algorithms/repair/step.ts";
import { fitting } from "./level_fit.ts";
import {
  bounding,
  halved,
  halving,
  levelOfBlocks,
  type PyramidLevel,
  type Rounding,
} from "./pyramid.ts";
import { keepWater, type Water, waterOf } from "./water.ts";

/** What `destep` has learnt from the whole map. */
export interface Destepping {
  rounding: Rounding;
  water: Water;
  /** The fit to the whole map's blocks, which each region refines. */
  overview: Field;
  /** The sweeps on each pyramid level below the overview, finest first. */
  sweeps: number[];
  reach: number;
}

/** The sweeps on a region's own cells, and on each level between them and the overview. */
const [FINEST_SWEEPS, MIDDLE_SWEEPS] = [16, 10];

/** The sweeps on the overview and the levels above it, which cost little and add no reach. */
const OVERVIEW_SWEEPS = [24, 24, 24];

/** Bands are some hundred rows tall, so on a wider map one takes long. */
const SLOW_WIDTH = 2048;

/** How far a cell may move, in steps: under a half, so 8 bits round back after a save in 16. */
const MAX_TOLERANCE = 0.498;

/** Scans a rounded map for its water, and fits a thin plate to its blocks. */
export async function desteppingOf(
  input: Input,
  levels: Level[],
  { step, slack }: Quantisation,
  tools: Tools,
): Promise<Destepping> {
  const blocks = await blocksOf(input, tools);
  const water = waterOf(levels, blocks, step);
  const tolerance = Math.max(
    0,
    MAX_TOLERANCE * step - slack - Math.max(...input.range.map(grainAt)),
  );
  // The land's slope runs on under a sea, which is put back afterward.
  const [low, high] = input.range.map((end) => water.seas.includes(end) ? undefined : end);
  const rounding = { step, tolerance, range: [low ?? -Infinity, high ?? Infinity] as const };

  const level = levelOfBlocks(blocks, rounding, tools.borrowField);
  const map = regionOf(level.mean), fitted = tools.borrowField(map);
  await fit(fitted, level, { map, sweeps: OVERVIEW_SWEEPS, step, onCells: false }, tools);
  const sweeps = [FINEST_SWEEPS, ...Array(blocks.shift - 1).fill(MIDDLE_SWEEPS)];
  const reach = sweeps.reduceRight(
    (coarser, count) => SWEEP_REACH * count + 1 + 2 * (WEIGHT_REACH + coarser),
    0,
  );
  return { rounding, water, overview: { ...map, data: fitted.data.slice() }, sweeps, reach };
}

/** Refines the overview down to the cells of `out`, within the rounding error. */
export async function removeSteps(
  out: Field,
  tools: Tools & { input: Field; grid: Grid },
  { rounding, water, overview, sweeps, reach }: Destepping,
): Promise<void> {
  const { input, grid, parallel, borrowField } = tools;
  const known = grow(out, [reach, reach], grid);
  const level = { mean: input, floor: borrowField(known), ceiling: borrowField(known) };
  await parallel(bounding, known, { level, rounding });
  const map = wholeOf(grid);
  await fit(out, level, { map, sweeps, step: rounding.step, onCells: true, overview }, tools);
  await parallel(keepingWater, regionOf(out), { out, input, water });
}

/** Puts the water back into a band. */
export const keepingWater: Kernel<{ out: Field; input: Field; water: Water }, void> = kernel(
  import.meta.url,
  (band, { out, input, water }) => keepWater(out, input, band, water),
  "passes.keepingWater",
);

interface Cascade {
  /** The whole map, in the first level's cells. */
  map: Region;
  /** The sweeps on this level and on each coarser one. */
  sweeps: number[];
  step: number;
  /** True if the first level is the map's own cells. */
  onCells: boolean;
  /** The fit on the level above the last. */
  overview?: Field;
}

/** Fits a level, after the coarser ones that it starts from. */
async function fit(to: Field, level: PyramidLevel, cascade: Cascade, tools: Tools): Promise<void> {
  const { map, sweeps: [sweeps, ...coarser], step, onCells, overview } = cascade;
  const { parallel, borrowField } = tools;
  const reach = SWEEP_REACH * sweeps;
  const needed = intersection(widened(halved(widened(to, reach)), WEIGHT_REACH), halved(map));
  const coarse = coarser.length > 0 || overview ? borrowField(needed) : undefined;
  if (coarser.length > 0) {
    const known = halved(level.floor);
    const [mean, floor, ceiling] = [known, known, known].map((region) => borrowField(region));
    await parallel(halving, known, { fine: level, coarse: { mean, floor, ceiling } });
    const above = { ...cascade, map: halved(map), sweeps: coarser, onCells: false };
    await fit(coarse!, { mean, floor, ceiling }, above, tools);
  } else if (overview) copyRegion(coarse!, overview);
  await parallel(fitting, regionOf(to), { to, level, coarse, map, sweeps, step, onCells }, {
    reach,
    slow: to.width > SLOW_WIDTH,
  });
}

function regionOf({ x, y, width, height }: Region): Region {
  return { x, y, width, height };
}
