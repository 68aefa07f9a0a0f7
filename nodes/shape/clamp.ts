import { affineWithin, applyAffine } from "../../lib/core/affine.ts";
import {
  FUSED_WATCH,
  observeHeights,
  smallUse,
  watchRange,
} from "../../lib/algorithms/range_use.ts";
import { tagged } from "../../lib/core/definition.ts";
import { MAX_HEIGHT } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { checkOrder, checkUnit } from "../../lib/algorithms/height_limits.ts";
import { number } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode clamp}. */
export interface ClampOptions {
  /** The lowest height to keep, in the input's unit. */
  min?: number;
  /** The highest height to keep, in the input's unit. */
  max?: number;
}

/**
 * Levels off what lies above or below a height.
 *
 * @example
 * ```ts
 * import { build, clamp, noise } from "../../mod.ts";
 * await build(noise().pipe(clamp, { min: 0.4 }), { size: 64 });
 * ```
 */
export const clamp: Filter<ClampOptions> = filter({
  name: "clamp",
  url: import.meta.url,
  summary: "Levels off what lies above or below a height.",
  details: "Heights between the limits do not change. The range shrinks to the limits.",
  options: {
    min: number("The lowest height to keep, in the input's unit.", {
      min: -MAX_HEIGHT,
      max: MAX_HEIGHT,
    }),
    max: number("The highest height to keep, in the input's unit.", {
      min: -MAX_HEIGHT,
      max: MAX_HEIGHT,
    }),
  },
  settle: checkOrder,
  endless: true,
  prepare({ input, options: { min, max } }) {
    checkUnit(input, { min, max });
    const held = (height: number) => Math.min(Math.max(height, min ?? -Infinity), max ?? Infinity);
    const range = [held(input.range[0]), held(input.range[1])] as const;
    const watch = input.tag(FUSED_WATCH) ? watchRange({ ...input, range }) : undefined;
    const looseRange = input.looseRange && (min === undefined || max === undefined);
    const tags = tagged(FUSED_WATCH, watch !== undefined);
    return { range, looseRange, holes: input.holes, affine: affineWithin(range), watch, tags };
  },
  kernel(out, context) {
    applyAffine(out, context);
    return observeHeights(out, out, context.counted, context.prepared.watch);
  },
  report(bands, { prepared }) {
    const use = smallUse(bands, prepared.watch);
    return use && `${use}, as the step before went by the range; normalize goes by the heights`;
  },
});
