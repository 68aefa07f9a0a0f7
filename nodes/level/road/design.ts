// Gives every station a height.

import type { Tools } from "../../../lib/core/definition.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { sharedDoubles } from "../../../lib/core/portable.ts";
import { STRIDE } from "../../../lib/core/shapes/feature.ts";
import { type CellProfile, measureCells } from "./cell_grade.ts";
import { bankWidth } from "./banks.ts";
import {
  isOver,
  type Limits,
  limitsOf,
  makeFeasible,
  MARGIN,
  type Rules,
  setRises,
  STEEPEST,
  withinLimits,
} from "./limits.ts";
import type { Network } from "./network.ts";
import { fitProfile } from "./profile.ts";
import type { Stations } from "./stations.ts";
import * as at from "./surface.ts";
import type { Survey } from "./survey.ts";

/** A bank's width changes by no more than this for each metre of road, so that it has no folds. */
const TAPER = 0.15;

/** A segment that is still too steep after this many easings shows what its road needs. */
const MOST_EASINGS = 16;

/** The heights of roads, in metres, as the cells will hold them. */
export interface Design extends CellProfile {
  /** The grade that each road needs: the one asked for, or more, or Infinity if none would do. */
  readonly needs: Float64Array;
  /** The numbers of each segment. */
  readonly table: Float64Array;
  /** Bounds of the ground and the roads. */
  readonly range: Pair;
}

/** The cells that roads are built in. */
export interface Cells {
  readonly grid: Grid;
  /** Bounds of the ground, in metres. */
  readonly range: Pair;
  /** False if they are too coarse to hold a road's grade. */
  readonly holdGrade: boolean;
}

/**
 * Fits the profiles, measures the cells that they would give, and eases the grade wherever those
 * are too steep, until none is. If some road's need is infinite, only `needs` is of use.
 */
export async function designOf(
  stations: Survey,
  network: Network,
  rules: Rules,
  { grid, range: [low, high], holdGrade }: Cells,
  breathe: Tools["breathe"],
): Promise<Design> {
  const { owners, lengths } = stations, count = owners.length;
  const limits = limitsOf(stations, network, rules);
  for (const target of limits.targets) low = Math.min(low, target), high = Math.max(high, target);
  const design = {
    needs: new Float64Array(stations.roads.length),
    table: sharedDoubles(at.SEGMENT * count),
    range: [low, high] as Pair,
    grades: new Float64Array(count),
    heights: new Float64Array(count),
  };
  const { needs, table, range, grades } = design, moved = new Uint8Array(count).fill(1);
  let heights: Float64Array | undefined;
  const easings = new Uint8Array(count);
  for (;;) {
    setRises(stations, network, limits);
    const before = heights;
    heights = before && await withinLimits(before, network, limits, breathe);
    const stuck = !heights || heights.some((height, n) => isOver(height, limits.ceilings[n]));
    const feasible = !stuck || await makeFeasible(stations, network, limits, breathe);
    limits.grades.forEach((laid, road) => {
      const kept = laid <= rules.grade * (1 + 1e-7);
      needs[road] = laid >= STEEPEST ? Infinity : kept ? rules.grade : laid / MARGIN;
    });
    if (!feasible) return design;
    if (stuck || !heights) {
      const wanted = before ?? await fitProfile(stations, network, limits, breathe);
      heights = await withinLimits(wanted, network, limits, breathe);
    }
    for (let n = 0; n < count; n++) {
      heights[n] = Math.min(high, Math.max(low, heights[n]));
      if (before) moved[n] = Number(heights[n] !== before[n]);
    }
    fillTable(table, stations, heights);
    if (!holdGrade) {
      design.heights.set(heights);
      lengths.forEach((run, n) =>
        grades[n] = run && Math.abs(table[at.SEGMENT * n + at.RISE]) / run
      );
      return design;
    }
    await measureCells(design, moved, stations, network, table, { grid, range }, breathe);
    if (!ease(network, stations, design, limits, easings)) return design;
  }
}

/** Lowers the share of the grade around each segment that is too steep, and tells if any was. */
function ease(
  { starts, others, runs, shares }: Network,
  { owners, halves }: Stations,
  { grades, needs }: Design,
  limits: Limits,
  easings: Uint8Array,
): boolean {
  const factors = new Map<number, number>();
  const lower = (n: number, factor: number) =>
    factors.set(n, Math.min(factor, factors.get(n) ?? 1));
  for (let n = 0; n < grades.length; n++) {
    const most = needs[owners[n]];
    if (!(grades[n] > most * (1 + 1e-6) + 1e-9)) continue;
    // Where easing has not helped before, the steps grow, so that there are few.
    const times = ++easings[n];
    if (times > MOST_EASINGS) {
      limits.grades[owners[n]] = Math.max(limits.grades[owners[n]], grades[n]);
      easings[n]--, factors.set(n, 1);
      continue;
    }
    const factor = Math.max(0.5, most / grades[n] / (1 + 0.04 * times * times));
    for (let k = starts[n]; k < starts[n + 2]; k++) {
      const m = others[k];
      if (times > 2) lower(m - 1, factor), lower(m + 1, factor);
      if (times > 2 || runs[k] <= 2 * halves[m]) lower(m, factor);
    }
  }
  for (const [n, factor] of factors) shares[n] *= factor;
  return factors.size > 0;
}

function fillTable(
  table: Float64Array,
  { points, halves, lengths, ground, water }: Survey,
  heights: Float64Array,
): void {
  const banks = new Float64Array(heights.length);
  for (let n = 0; n < banks.length; n++) {
    const under = water[n] > ground[n] ? water[n] : ground[n];
    banks[n] = bankWidth(halves[n], Math.abs(heights[n] - under) || 0);
  }
  for (let n = 1; n < banks.length; n++) {
    if (lengths[n - 1] > 0) banks[n] = Math.max(banks[n], banks[n - 1] - TAPER * lengths[n - 1]);
  }
  for (let n = banks.length - 2; n >= 0; n--) {
    if (lengths[n] > 0) banks[n] = Math.max(banks[n], banks[n + 1] - TAPER * lengths[n]);
  }
  for (let n = 0; n < lengths.length; n++) {
    if (lengths[n] === 0) continue;
    const row = at.SEGMENT * n, x = points[STRIDE * n], y = points[STRIDE * n + 1];
    table[row + at.X] = x, table[row + at.DX] = points[STRIDE * n + 4] - x;
    table[row + at.Y] = y, table[row + at.DY] = points[STRIDE * n + 5] - y;
    table[row + at.LENGTH] = lengths[n], table[row + at.INVERSE] = 1 / (lengths[n] * lengths[n]);
    table[row + at.LEVEL] = heights[n], table[row + at.RISE] = heights[n + 1] - heights[n];
    table[row + at.HALF] = halves[n], table[row + at.WIDENING] = halves[n + 1] - halves[n];
    table[row + at.BANK] = banks[n], table[row + at.SPREAD] = banks[n + 1] - banks[n];
  }
}
