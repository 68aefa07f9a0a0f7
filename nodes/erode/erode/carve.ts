import type { Input } from "../../../lib/core/definition.ts";
import { ErodingSurface } from "./eroding_surface.ts";
import {
  heightsAt,
  interpolator,
  type Lattice,
  MOST_STEPS,
  scatter,
} from "../../../lib/algorithms/drainage/lattice.ts";
import {
  averaged,
  boundsOf,
  cellsAcross,
  coarsened,
  deviation,
  type ErosionBounds,
  readOn,
  sideOf,
  typicalSlope,
} from "../../../lib/algorithms/drainage/survey.ts";
import { type Valleys, valleysOf } from "./valleys.ts";

/** How a map is to be eroded. The sea is in the map's own unit of height. */
export interface Erosion {
  readonly amount: number;
  readonly spacing?: number;
  readonly sediment: number;
  readonly gullies: number;
  readonly seaLevel?: number;
  readonly seed: number;
}

/** One lattice's result, and the input's heights at its points. */
interface Stage {
  readonly ground: ErodingSurface;
  readonly original: Float32Array;
}

/** Every build at least this many cells across starts from the same heights. */
const SURVEY_STEPS = 512;

/** The lattice on which valleys get their floors. */
const SEDIMENT_STEPS = 256;

/** Lattice steps from one valley to the next. */
const STEPS_PER_VALLEY = 4;

/** Cells to a step of the finest lattice. Narrower gullies would show only as grain. */
const CELLS_PER_STEP = 2;

/** Erodes a map on ever finer lattices, each of which adds tributaries to the valleys before it. */
export async function carve(
  input: Input,
  { amount, spacing, sediment, gullies, seaLevel, seed }: Erosion,
  breathe: () => Promise<void>,
): Promise<Valleys> {
  const { grid, range: [low, high] } = input, side = sideOf(grid);
  const survey = await readOn(input, coarsened(grid, SURVEY_STEPS), breathe);
  const bounds = boundsOf(survey, input.range, seaLevel);
  const overview = coarsened(grid, SEDIMENT_STEPS), outline = averaged(survey, overview);
  const relief = deviation(outline);
  const hills = side * typicalSlope(outline, overview.cell) / (2 * relief) || 1;
  // Rounded, so that the resolution has no say in it.
  const valleys = spacing ? side / spacing : Math.max(8, 2 ** Math.round(Math.log2(hills)));
  const finest = Math.max(1, Math.min(MOST_STEPS, cellsAcross(grid) / CELLS_PER_STEP));
  const coarsest = Math.min(finest, STEPS_PER_VALLEY * valleys);
  const levels = levelsBetween(coarsest, finest);
  const floored = levels.findLast((steps) => steps <= SEDIMENT_STEPS) ?? levels[0];
  const leastGrade = (high - low) / side / 500;

  let stage: Stage | undefined;
  for (const steps of levels) {
    const cells = coarsened(grid, steps), lattice = scatter(grid, steps, seed);
    const source = steps > SURVEY_STEPS
      ? await readOn(input, cells, breathe)
      : averaged(survey, cells);
    const original = heightsAt(lattice, source), slope = typicalSlope(source, cells.cell);
    await breathe();
    const heights = stage ? refined(stage, lattice, original, bounds) : original.slice();
    const ground = new ErodingSurface(lattice, heights, bounds);
    const strength = 2 * amount * shareOf(steps / coarsest, gullies);
    const rounds = steps <= 128 ? 8 : steps <= 256 ? 6 : steps <= 512 ? 4 : 2;
    const gentle = Math.min(1, strength);
    for (let round = 0; round < rounds; round++) {
      await breathe();
      ground.creep(0.6 * gentle / rounds);
      await ground.route(breathe);
      if (round === 0) ground.roughen(0.8 * gentle, seed);
      ground.breach(leastGrade, 1 - sediment ** (4 / rounds));
      await breathe();
      ground.incise(1.2 * strength / rounds, slope);
      ground.slump(2.5 * slope, 0.3 * gentle);
    }
    await breathe();
    if (steps === floored) {
      laySediment(ground, steps, sediment * Math.min(1, 2 * amount) * relief);
      await ground.route(breathe);
    } else if (steps > floored) ground.fill(leastGrade);
    stage = { ground, original };
  }
  await breathe();
  // A river has to fall by enough for float32 to show it, if the relief has room for that.
  const visible = 12 * 2 ** -23 * Math.max(-low, high) / Math.min(...grid.cell);
  return valleysOf(stage!.ground, Math.min(Math.max(visible, leastGrade), 25 * leastGrade));
}

/** Powers of two, so that builds of every size share them, and then the finest. */
function levelsBetween(coarsest: number, finest: number): number[] {
  const levels = [];
  for (let steps = 8; steps < finest / 1.2; steps *= 2) {
    if (steps > coarsest / 2) levels.push(steps);
  }
  const nearest = 2 ** Math.round(Math.log2(finest));
  return [...levels, finest >= nearest * 0.99 && finest <= nearest * 1.2 ? nearest : finest];
}

/** How hard to cut on a lattice that is `fineness` times as fine as the valleys' spacing needs. */
function shareOf(fineness: number, gullies: number): number {
  if (fineness < 1) return Math.max(0, 2 * fineness - 1);
  return 1 + Math.min(1, Math.log2(fineness) / 3) * (0.6 * gullies - 1);
}

/** Gives the valleys gently sloping floors, which are thicker the larger the river. */
function laySediment(ground: ErodingSurface, steps: number, depth: number): void {
  const rock = ground.heights.slice(), river = steps * steps / 50;
  const thickness = (area: number) =>
    0.45 * depth * Math.max(0, Math.sqrt(area / (area + river)) - 0.15);
  ground.fill(0.4 * depth / (steps * ground.lattice.step), thickness);
  // Neighbouring streams fill to different levels.
  for (let pass = 0; pass < 12; pass++) ground.creep(0.8, rock);
}

/** Eroded heights on a finer lattice, with the detail of the input that it is the first to see. */
function refined(
  before: Stage,
  lattice: Lattice,
  original: Float32Array,
  { sea, floor }: ErosionBounds,
): Float32Array {
  const carry = interpolator(before.ground.lattice, lattice);
  const heights = carry(before.ground.heights), smooth = carry(before.original);
  const kept = carry(detailKept(before));
  for (let k = 0; k < heights.length; k++) {
    const height = heights[k] + kept[k] * (original[k] - smooth[k]);
    const shore = floor + (original[k] - floor) / 50;
    heights[k] = original[k] > sea && !Number.isNaN(height) ? Math.max(height, shore) : original[k];
  }
  return heights;
}

/** Most of the detail stays where the ground is as steep as it was, and none where it is level. */
function detailKept({ ground: { heights, lattice: { width } }, original }: Stage): Float32Array {
  const kept = new Float32Array(heights.length);
  for (let k = 0; k < heights.length; k++) {
    if (Number.isNaN(heights[k])) continue;
    let is = 0, was = 0;
    for (let side = 0; side < 4; side++) {
      const n = k + (side & 1 ? 1 : -1) * (side & 2 ? width : 1);
      is += Math.abs(heights[n] - heights[k]) || 0;
      was += Math.abs(original[n] - original[k]) || 0;
    }
    kept[k] = 0.8 * (is < was ? is * is / (was * was) : 1);
  }
  return kept;
}
