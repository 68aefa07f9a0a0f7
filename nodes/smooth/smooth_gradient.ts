import { UsageError } from "../../lib/core/errors.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { relax } from "../../lib/algorithms/smoothing/relax.ts";
import { defaultThreshold } from "../../lib/algorithms/smoothing/threshold.ts";
import {
  ITERATIONS,
  prepareRelaxation,
  reportRoughest,
} from "../../lib/algorithms/smoothing/thresholded.ts";

/** Options for {@linkcode smoothGradient}. */
export interface SmoothGradientOptions {
  /** The steepest slope to leave alone. Default: 10, or 0.176 as a ratio. */
  threshold?: number;
  /** The unit of the threshold. */
  units?: "degrees" | "ratio";
  /** The most passes to make. It stops when a pass changes nothing. */
  iterations?: number;
}

/**
 * Smooths only the cells where the slope is steep.
 *
 * @example
 * ```ts
 * import { build, smoothGradient, waves } from "../../mod.ts";
 * await build(waves({ skew: 0.9 }).pipe(smoothGradient, { threshold: 35 }), { size: 64 });
 * ```
 */
export const smoothGradient: Filter<SmoothGradientOptions> = filter({
  name: "smooth-gradient",
  url: import.meta.url,
  summary: "Smooths only the cells where the slope is steep.",
  details: "A cell whose slope to any of its four neighbours is over the threshold becomes their " +
    "mean. Cells that never pass it come out bit for bit. It works in cells, so a pass covers " +
    "less ground at a finer resolution.",
  options: {
    threshold: number("The steepest slope to leave alone. Default: 10, or 0.176 as a ratio.", {
      min: 0,
    }),
    units: choice("The unit of the threshold.", ["degrees", "ratio"], { default: "degrees" }),
    iterations: ITERATIONS,
  },
  reportsChange: true,
  settle(options) {
    const { threshold = defaultThreshold(options.units) } = options;
    if (options.units === "ratio" || threshold <= 90) return { threshold };
    throw new UsageError(`threshold must be a number from 0 to 90 in degrees, got ${threshold}`);
  },
  endless: true,
  prepare: prepareRelaxation,
  compute: (out, context) => relax(out, context, context.prepared),
  report: reportRoughest,
});
