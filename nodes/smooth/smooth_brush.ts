import { segmentsOf, type Stroke, strokes } from "../../lib/algorithms/strokes.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { relax } from "../../lib/algorithms/smoothing/relax.ts";
import {
  CURVATURE_OPTIONS,
  prepareRelaxation,
  reportRoughest,
} from "../../lib/algorithms/smoothing/thresholded.ts";
import type { SmoothCurvatureOptions } from "./smooth_curvature.ts";

export type { Stroke };

/** Options for {@linkcode smoothBrush}. */
export interface SmoothBrushOptions extends SmoothCurvatureOptions {
  /** The lines painted, with their points and radius in metres from the map's top left. */
  strokes: readonly Stroke[];
}

/**
 * Smooths by curvature, only under brush strokes.
 *
 * @example
 * ```ts
 * import { build, smoothBrush, waves } from "../../mod.ts";
 * const brushed = smoothBrush(waves(), { strokes: [{ points: [[8, 8], [50, 40]], radius: 6 }] });
 * await build(brushed, { size: 64 });
 * ```
 */
export const smoothBrush: Filter<SmoothBrushOptions> = filter({
  name: "smooth-brush",
  url: import.meta.url,
  summary: "Smooths by curvature, only under brush strokes.",
  details: "The effect of `smooth-curvature` is full on a stroke's line and fades to nothing at " +
    "its radius. Cells further away come out bit for bit, and cost only a copy. A stroke is " +
    '`{"points": [[10, 20], [80, 45]], "radius": 8}`.',
  options: {
    strokes: strokes(
      "The lines painted, with their points and radius in metres from the map's top left.",
    ),
    ...CURVATURE_OPTIONS,
  },
  reportsChange: true,
  endless: true,
  prepare: prepareRelaxation,
  compute: (out, context) =>
    relax(out, context, { ...context.prepared, brush: segmentsOf(context.options.strokes) }),
  report: reportRoughest,
});
