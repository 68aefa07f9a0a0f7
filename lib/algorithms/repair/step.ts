import type { Input, Tools } from "../../core/definition.ts";
import { histogramOf, type Level } from "./histogram.ts";

/** The evenly spaced heights that a map was rounded to. */
export interface Quantisation {
  /** The distance between neighbouring levels, in the map's own unit. */
  step: number;
  /** How far from its exact level a height may lie, as it was rounded again when stored. */
  slack: number;
}

/** The share of cells that may lie between steps, as after a touch of a brush. */
const STRAYS = 0.01;

/** With this many levels, a loose fit is no accident. */
const MANY = 16;

/** The largest residual that a loose fit allows, in steps. */
const LOOSE = 0.1;

/** Under this ratio of steps, a few unused levels could pass for a stretch. */
const LEAST_STRETCH = 1.25;

/**
 * The step that a map was rounded to, in the map's own unit, and how many distinct heights it has.
 * Undefined if it is not quantised.
 */
export async function findStep(
  input: Input,
  tools: Pick<Tools, "breathe">,
): Promise<{ step: number; levels: number } | undefined> {
  const levels = await histogramOf(input, tools) ?? [];
  const quantisation = quantisationOf(levels);
  return quantisation && { step: quantisation.step, levels: levels.length };
}

/** The coarsest quantisation that the levels fit. Two levels are no evidence of one. */
export function quantisationOf(levels: Level[]): Quantisation | undefined {
  if (levels.length < 3) return undefined;
  const common = withoutStrays(levels);
  const quantisation = (common.length >= MANY ? fitQuantisation(common) : undefined) ??
    fitQuantisation(levels.map(({ height }) => height));
  const first = beforeStretch(levels);
  return first && first.step > LEAST_STRETCH * (quantisation?.step ?? 0) ? first : quantisation;
}

/**
 * The quantisation from before a contrast stretch. Levels that were stretched and rounded again
 * have gaps of two sizes, a fine step apart, and each is within a fine step of where the first
 * rounding put it. The outer levels are left out, as some may be unused.
 */
function beforeStretch(levels: Level[]): Quantisation | undefined {
  const outer = Math.floor(levels.length / 10);
  const heights = levels.slice(outer, levels.length - outer).map(({ height }) => height);
  if (heights.length < MANY) return undefined;
  const gaps = heights.slice(1).map((height, n) => height - heights[n]).sort((a, b) => a - b);
  const [small, large] = [gaps[0], gaps.at(-1)!], fine = large - small;
  const step = (heights.at(-1)! - heights[0]) / gaps.length;
  const fits = LEAST_STRETCH * fine < step &&
    fine > 8 * grainAt(Math.max(-heights[0], heights.at(-1)!)) &&
    gaps.every((gap) => Math.min(gap - small, large - gap) < LOOSE * fine) &&
    heights.every((height, n) => Math.abs(height - heights[0] - n * step) < fine);
  return fits ? { step, slack: 0 } : undefined;
}

/** An upper bound on the distance between neighbouring float32 values, up to this height. */
export function grainAt(height: number): number {
  return Math.max(Math.abs(height) * 2 ** -23, 2 ** -149);
}

function withoutStrays(levels: Level[]): number[] {
  let spare = STRAYS * levels.reduce((sum, { cells }) => sum + cells, 0);
  return levels.toSorted((a, b) => a.cells - b.cells)
    .filter(({ cells }) => (spare -= cells) < 0)
    .map(({ height }) => height).sort((a, b) => a - b);
}

function fitQuantisation(heights: number[]): Quantisation | undefined {
  const grain = Math.max(grainAt(heights[0]), grainAt(heights.at(-1)!));
  const gaps = heights.slice(1).map((height, n) => height - heights[n]);
  const least = gaps.reduce((a, b) => Math.min(a, b));
  const smallest = gaps.filter((gap) => gap < 1.25 * least);
  const unit = smallest.reduce((a, b) => a + b) / smallest.length;
  // No two levels need be just one step apart.
  for (let parts = 1; parts <= 4 && unit / parts > 8 * grain; parts++) {
    const multiples = [0];
    for (const gap of gaps) multiples.push(multiples.at(-1)! + Math.round(gap * parts / unit));
    const step = (heights.at(-1)! - heights[0]) / multiples.at(-1)!;
    const slack = heights.reduce(
      (most, height, n) => Math.max(most, Math.abs(height - heights[0] - multiples[n] * step)),
      0,
    );
    if (slack <= Math.max(2 * grain, heights.length >= MANY ? LOOSE * step : 0)) {
      return { step, slack };
    }
  }
}
