import { followLine, lineWithin } from "../../lib/core/line.ts";
import { seeHeights, smallUse, watchRange } from "../../lib/algorithms/range_use.ts";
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
    // A line before it is fused into this one, and cannot watch its own result.
    const before = input.maker.prepared as { line?: unknown; watch?: unknown } | undefined;
    const watch = before?.line && before.watch ? watchRange({ ...input, range }) : undefined;
    return { range, holes: input.holes, line: lineWithin(range), watch };
  },
  kernel(out, context) {
    followLine(out, context);
    return seeHeights(out, out, context.counted, context.prepared.watch);
  },
  report(bands, { prepared }) {
    const use = smallUse(bands, prepared.watch);
    return use && `${use}, as the step before went by the range; normalize goes by the heights`;
  },
});
