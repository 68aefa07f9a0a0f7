import { SCALED_DEFAULTS } from "../../lib/algorithms/default_scale.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { relax } from "../../lib/algorithms/smoothing/relax.ts";
import {
  CURVATURE_OPTIONS,
  prepareRelaxation,
  reportRoughest,
} from "../../lib/algorithms/smoothing/thresholded.ts";

/** Options for {@linkcode smoothCurvature}. */
export interface SmoothCurvatureOptions {
  /** The fastest change of slope to leave alone. Default: 10, or 0.176 in gradient-per-metre. */
  threshold?: number;
  /** The unit of the threshold. */
  units?: "degrees-per-metre" | "gradient-per-metre";
  /** The most passes to make. It stops when a pass changes nothing. */
  iterations?: number;
}

/**
 * Smooths only the cells where the slope changes fast.
 *
 * @example
 * ```ts
 * import { build, smoothCurvature, waves } from "../../mod.ts";
 * await build(waves().pipe(smoothCurvature, { threshold: 5 }), { size: 64 });
 * ```
 */
export const smoothCurvature: Filter<SmoothCurvatureOptions> = filter({
  name: "smooth-curvature",
  url: import.meta.url,
  summary: "Smooths only the cells where the slope changes fast.",
  details: "A cell where the slope changes faster than the threshold, along x or y, becomes the " +
    "mean of its four neighbours. Noise and spikes go, even slopes stay, and cells that never " +
    "pass the threshold come out bit for bit. If no cell is " +
    "over it, the report gives the largest value found. It works in cells, so a pass covers less " +
    "ground at a finer resolution. " + SCALED_DEFAULTS,
  options: CURVATURE_OPTIONS,
  reportsChange: true,
  endless: true,
  prepare: prepareRelaxation,
  compute: (out, context) => relax(out, context, context.prepared),
  report: reportRoughest,
});
