import { defaultScale, SCALED_DEFAULTS } from "../../lib/algorithms/default_scale.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { metres } from "../../lib/core/options/numbers.ts";
import { blurOf, gaussianBlur } from "../../lib/algorithms/smoothing/gaussian.ts";

/** Options for {@linkcode blur}. */
export interface BlurOptions {
  /** The Gaussian's standard deviation. It may be less than a cell. Default: 2 m. */
  radius?: number;
}

/**
 * Softens the terrain with a Gaussian.
 *
 * @example
 * ```ts
 * import { blur, build, waves } from "../../mod.ts";
 * await build(waves({ skew: 0.95 }).pipe(blur, { radius: 1.5 }), { size: 64 });
 * ```
 */
export const blur: Filter<BlurOptions> = filter({
  name: "blur",
  url: import.meta.url,
  summary: "Softens the terrain with a Gaussian.",
  details: "Edges are mirrored, and holes are left out. On a straight step, and among " +
    "holes, it is within 1% of a true Gaussian. The cost of a cell does not grow with the radius. " +
    SCALED_DEFAULTS,
  options: {
    radius: metres(
      "The Gaussian's standard deviation. It may be less than a cell. Default: 2 m.",
    ),
  },
  reportsChange: true,
  endless: true,
  prepare: ({ input, options }) => blurOf(options.radius ?? 2 * defaultScale(input), input),
  compute: (out, context) => gaussianBlur(out, context, context.prepared),
});
