import { defaultScale } from "../default_scale.ts";
import type { Input } from "../../core/definition.ts";
import type { Pair } from "../../core/grid.ts";
import { choice } from "../../core/options/kinds.ts";
import { integer, number } from "../../core/options/numbers.ts";
import type { Option } from "../../core/options/option.ts";
import { cellSizesOf } from "../../core/place/cell_sizes.ts";
import { figure } from "../../core/text.ts";
import { type Relaxation, relaxationReach, relaxationScratch } from "./relax.ts";
import { defaultThreshold, type Units } from "./threshold.ts";

// What the smoothers that have a threshold share in their declarations.

interface ThresholdSettings {
  threshold: number | undefined;
  units: Units;
  iterations: number;
}

/** The `iterations` option. */
export const ITERATIONS: Option<number> = integer(
  "The most passes to make. It stops when a pass changes nothing.",
  { default: 10, min: 1, max: 100_000 },
);

/** The options of a threshold on curvature. */
export const CURVATURE_OPTIONS = {
  threshold: number(
    "The fastest change of slope to leave alone. Default: 10, or 0.176 in gradient-per-metre.",
    { min: 0 },
  ),
  units: choice("The unit of the threshold.", ["degrees-per-metre", "gradient-per-metre"], {
    default: "degrees-per-metre",
  }),
  iterations: ITERATIONS,
};

/** A smoother's reach and range, and what to relax. */
export async function prepareRelaxation(
  { input, options: { threshold, units, iterations } }: {
    input: Input;
    options: ThresholdSettings;
  },
): Promise<Relaxation & { reach: number; scratch: number; range: Pair; holes: boolean }> {
  const { range, holes, grid: { cell } } = input, sizes = await cellSizesOf(input.grid);
  // A threshold on slope does not depend on the cell size, and has its default already.
  const value = threshold ?? defaultThreshold(units) / defaultScale(input);
  return {
    reach: relaxationReach(iterations),
    scratch: relaxationScratch(iterations),
    range,
    holes,
    iterations,
    threshold: { value, units, cell, sizes, metresPerUnit: input.metresPerUnit() },
  };
}

/** If no cell was over the threshold, says how rough the roughest is, so a user can pick one. */
export function reportRoughest(
  found: (number | undefined)[],
  { prepared: { threshold: { value, units } } }: { prepared: Relaxation },
): string | undefined {
  const roughest = found.reduce<number>((most, one) => Math.max(most, one ?? Infinity), -1);
  if (roughest < 0) return "no stroke reaches a cell; their points are in metres";
  if (roughest > value) return undefined;
  return `no cell is over the threshold of ${figure(value, 4)} ${units}; ` +
    `the largest value found is ${figure(roughest, 4)}`;
}
