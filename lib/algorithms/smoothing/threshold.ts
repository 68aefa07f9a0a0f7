import type { Pair } from "../../core/grid.ts";
import { type CellSizes, runsInRow } from "../../core/place/cell_sizes.ts";

/** The units of a threshold on slope, and on the change of slope. */
export type Units = "degrees" | "ratio" | "degrees-per-metre" | "gradient-per-metre";

/** Which cells count as rough. */
export interface Threshold {
  value: number;
  units: Units;
  /** A cell's size in metres. */
  cell: Pair;
  /** The size of each cell, if it changes across the map. */
  sizes?: CellSizes;
  /** The metres that a height of 1 stands for. */
  metresPerUnit: number;
}

const DEGREE = Math.PI / 180;

/** The default threshold: the same slope, 10°, in each of the units. */
export function defaultThreshold(units: Units): number {
  return units.startsWith("degrees") ? 10 : Math.tan(10 * DEGREE);
}

/** A part of a map's row, cut into runs of columns that each have a threshold for their cells. */
export function thresholdsInRow(
  threshold: Threshold,
  from: Pair,
  length: number,
): { start: number; end: number; threshold: Threshold }[] {
  const { value, units, metresPerUnit } = threshold;
  return runsInRow(threshold.sizes, threshold.cell, from, length)
    .map(({ start, end, cell }) => ({
      start,
      end,
      threshold: { value, units, cell, metresPerUnit },
    }));
}

/**
 * A threshold along one axis, in a form that needs no `atan` and no division. The rises a and b,
 * to a cell and on from it, are over it if `|b − a| · across > limit + along · a · b`; a slope's
 * threshold compares each rise with `limit` alone.
 */
export interface AxisTest {
  limit: number;
  across: number;
  along: number;
}

/** The test for x (axis 0) or y (axis 1). */
export function axisTest({ value, units, cell, metresPerUnit }: Threshold, axis: 0 | 1): AxisTest {
  const slopePerRise = metresPerUnit / cell[axis];
  // The nudge keeps a value that is exactly on the threshold, such as 45°, from passing it.
  const nudged = value * (1 + 1e-12);
  const plain = (slope: number) => ({ limit: slope / slopePerRise, across: 1, along: 0 });
  if (units === "ratio") return plain(nudged);
  if (units === "degrees") return plain(nudged < 90 ? Math.tan(nudged * DEGREE) : Infinity);
  if (units === "gradient-per-metre") return plain(nudged * cell[axis]);
  // The turn between two slopes passes an angle when the sine of their difference is positive.
  const angle = nudged * cell[axis] * DEGREE;
  if (angle >= Math.PI) return plain(Infinity);
  const sin = Math.sin(angle);
  return { limit: sin, across: slopePerRise * Math.cos(angle), along: slopePerRise ** 2 * sin };
}

/**
 * The larger of `best` and what the threshold is compared with, for the rises to a cell and on from
 * it along one axis. A missing neighbour gives a rise of NaN.
 */
export function roughest(best: number, a: number, b: number, rule: Threshold, axis: 0 | 1): number {
  const { units, metresPerUnit } = rule;
  const cell = rule.cell[axis];
  const before = a * metresPerUnit / cell, after = b * metresPerUnit / cell;
  const ofSlope = units === "degrees" || units === "ratio";
  const plain = ofSlope
    ? Math.max(Math.abs(before) || 0, Math.abs(after) || 0)
    : Math.abs(after - before) / cell || 0;
  if (units === "ratio" || units === "gradient-per-metre") return Math.max(best, plain);
  // An angle never exceeds its tangent, so most cells need no `atan`.
  if (plain <= best * DEGREE) return best;
  const angle = ofSlope ? Math.atan(plain) : Math.abs(Math.atan(after) - Math.atan(before)) / cell;
  return Math.max(best, angle / DEGREE);
}
