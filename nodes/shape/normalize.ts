import { affineThrough, applyAffine } from "../../lib/core/affine.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { heights } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode normalize}. */
export interface NormalizeOptions {
  /** What the lowest and highest become, in metres. Default: relative heights. */
  to?: Pair;
}

/**
 * Stretches the heights that the map really has over 0..1.
 *
 * @example
 * ```ts
 * import { build, noise, normalize } from "../../mod.ts";
 * await build(noise().pipe(normalize, { to: [0, 300] }), { size: 64 });
 * ```
 */
export const normalize: Filter<NormalizeOptions> = filter({
  name: "normalize",
  url: import.meta.url,
  summary: "Stretches the heights that the map really has over 0..1.",
  details: "Unlike `levels`, which works from the range, it measures the whole map first. A " +
    "level map goes to the bottom.",
  options: {
    to: heights("What the lowest and highest become, in metres. Default: relative heights.", {
      unit: "m",
    }),
  },
  expect: ({ to }) => ({ relative: !to }),
  endless: { instead: "use levels, which goes by the range" },
  async prepare({ input, options: { to } }) {
    const { min, max, holes } = await input.statistics();
    const range: Pair = to ?? [0, 1];
    const affine = affineThrough([min, max], range);
    return { range, relative: !to, holes: holes > 0, affine };
  },
  kernel: applyAffine,
});
