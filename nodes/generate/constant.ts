import { type Generator, generator } from "../../lib/engine/node.ts";
import { fraction } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode constant}. */
export interface ConstantOptions {
  /** The relative height of every cell. */
  value?: number;
}

/**
 * Makes level ground.
 *
 * @example
 * ```ts
 * import { build, constant } from "../../mod.ts";
 * await build(constant({ value: 0.25 }), { size: 64 });
 * ```
 */
export const constant: Generator<ConstantOptions> = generator({
  name: "constant",
  url: import.meta.url,
  summary: "Makes level ground.",
  details: "Its range is 0..1, like any generator's, so `levels --to` sets it in metres. It " +
    "also serves as an even mask, or as a layer of `splat`.",
  options: {
    value: fraction("The relative height of every cell.", { default: 0.5 }),
  },
  endless: true,
  prepare: () => ({ holes: false }),
  kernel: (out, { options }) => void out.data.fill(options.value),
});
