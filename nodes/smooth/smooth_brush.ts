import { defaultScale } from "../../lib/algorithms/default_scale.ts";
import { paintOf } from "../../lib/algorithms/shapes/paint.ts";
import { checkDrawn, drawnFeatures, type Stroke, strokes } from "../../lib/algorithms/strokes.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { type Shapes, shapes } from "../../lib/io/shapes/option.ts";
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
  strokes?: readonly Stroke[];
  /** Points, lines and polygons to smooth under. */
  shapes?: Shapes;
  /** The brush's width for the shapes that have none. Default: 16. */
  width?: number;
}

/**
 * Smooths by curvature, only under brush strokes or shapes.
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
  summary: "Smooths by curvature, only under brush strokes or shapes.",
  details: "The effect of `smooth-curvature` is full on a stroke's line and fades to nothing at " +
    "its radius. It is full inside a polygon, and fades over half the `width` around it. Cells further away come out bit for bit, and cost only a copy. A stroke is " +
    '`{"points": [[10, 20], [80, 45]], "radius": 8}`.',
  options: {
    strokes: strokes(
      "The lines painted, with their points and radius in metres from the map's top left.",
    ),
    shapes: shapes("Points, lines and polygons to smooth under.", { uses: ["width"] }),
    width: metres("The brush's width for the shapes that have none. Default: 16.", { above: 0 }),
    ...CURVATURE_OPTIONS,
  },
  settle: checkDrawn,
  reportsChange: true,
  endless: true,
  async prepare({ input, options }) {
    const width = options.width ?? 16 * defaultScale(input);
    const brush = paintOf(drawnFeatures(options), width, (own) => [0, own / 2 || Number.MIN_VALUE]);
    return { ...await prepareRelaxation({ input, options }), brush };
  },
  compute: (out, context) => relax(out, context, context.prepared),
  report: reportRoughest,
});
