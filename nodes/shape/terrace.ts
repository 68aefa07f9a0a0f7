import { ease } from "../../lib/algorithms/ease.ts";
import { hotLoop } from "../../lib/core/hot_loop.ts";
import {
  checkRange,
  observeHeights,
  smallInputNote,
  watchRange,
} from "../../lib/algorithms/range_use.ts";
import { rowOf } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { fraction, metres } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode terrace}. */
export interface TerraceOptions {
  /** Height of one step. Default: a tenth of the input's range. */
  step?: number;
  /** The share of each step's width that climbs; 0 gives sheer walls. */
  riser?: number;
}

/**
 * Cuts slopes into level steps.
 *
 * @example
 * ```ts
 * import { build, noise, terrace } from "../../mod.ts";
 * await build(noise().pipe(terrace, { step: 2, riser: 0.5 }), { size: 64 });
 * ```
 */
export const terrace: Filter<TerraceOptions> = filter({
  name: "terrace",
  url: import.meta.url,
  summary: "Cuts slopes into level steps.",
  details: "Steps lie at whole multiples of `step`. Ground comes down to the step below it, " +
    "except on the riser, which climbs smoothly to the next.",
  options: {
    step: metres("Height of one step. Default: a tenth of the input's range.", { min: 1e-6 }),
    riser: fraction("The share of each step's width that climbs; 0 gives sheer walls.", {
      default: 0.3,
    }),
  },
  endless: true,
  prepare({ input, options }) {
    if (!options.step) checkRange(input);
    const [low, high] = input.range;
    const step = options.step ? options.step / input.metresPerUnit() : (high - low) / 10 || 1;
    const [bottom, top] = input.range.map((bound) => stepped(bound, step, options.riser));
    const watch = options.step ? undefined : watchRange(input);
    return { range: [bottom, top] as const, holes: input.holes, step, watch };
  },
  kernel(out, { input, options: { riser }, prepared: { step, watch }, counted }) {
    for (let y = out.y; y < out.y + out.height; y++) {
      terraceRow(rowOf(out, y), rowOf(input, y, out), step, riser);
    }
    return observeHeights(input, out, counted, watch);
  },
  report: (bands, { prepared }) =>
    smallInputNote(bands, prepared.watch, "is cut in ten without --step"),
});

const terraceRow = hotLoop((out: Float32Array, row: Float32Array, step: number, riser: number) => {
  for (let i = 0; i < out.length; i++) out[i] = stepped(row[i], step, riser);
});

function stepped(height: number, step: number, riser: number): number {
  const above = Math.floor(height / step) + 1;
  // A height that is a step's own, but for float32's rounding, stays on that step.
  if (Math.fround(above * step) <= height) return above * step;
  return step * (above - 1 + (riser && ease(1 - (above - height / step) / riser)));
}
