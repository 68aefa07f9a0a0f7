import { affineThrough, applyAffine } from "../../lib/core/affine.ts";
import {
  checkRange,
  FUSED_WATCH,
  observeHeights,
  smallUse,
  watchRange,
} from "../../lib/algorithms/range_use.ts";
import { tagged } from "../../lib/core/definition.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";

/** Options for {@linkcode invert}. */
export type InvertOptions = Record<never, never>;

/**
 * Turns the terrain upside down.
 *
 * @example
 * ```ts
 * import { build, invert, noise } from "../../mod.ts";
 * await build(noise({ kind: "ridged" }).pipe(invert), { size: 64 });
 * ```
 */
export const invert: Filter<InvertOptions> = filter({
  name: "invert",
  url: import.meta.url,
  summary: "Turns the terrain upside down.",
  details: "It stays in its range, so on a mask it swaps black and white.",
  options: {},
  endless: true,
  prepare({ input }) {
    checkRange(input);
    const { range, holes, relative } = input;
    // A faint mask is meant to turn nearly white.
    const watch = relative ? undefined : watchRange(input);
    const tags = tagged(FUSED_WATCH, watch !== undefined);
    return { range, holes, affine: affineThrough(range, [range[1], range[0]]), watch, tags };
  },
  kernel(out, context) {
    applyAffine(out, context);
    return observeHeights(out, out, context.counted, context.prepared.watch);
  },
  report(bands, { prepared }) {
    const use = smallUse(bands, prepared.watch);
    return use && `${use}, which they were turned over in; normalize --to LOW,HIGH sets it first`;
  },
});
