import { type Filter, filter } from "../../lib/model/node.ts";
import { metres } from "../../lib/options/numbers.ts";
import { blurOf, gaussianBlur } from "../../lib/smoothing/gaussian.ts";

/** Options for {@linkcode blur}. */
export interface BlurOptions {
  /** The Gaussian's standard deviation. It may be less than a cell. */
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
  details: "Edges are mirrored, and holes are left out. On a straight step it is within 1% of a " +
    "true Gaussian. The cost of a cell does not grow with the radius.",
  options: {
    radius: metres("The Gaussian's standard deviation. It may be less than a cell.", {
      default: 2,
    }),
  },
  reportsChange: true,
  prepare: ({ input, options }) => blurOf(options.radius, input),
  compute: (out, context) => gaussianBlur(out, context, context.prepared),
});
