import {
  checkRange,
  observeHeights,
  smallInputNote,
  watchRange,
} from "../../lib/algorithms/range_use.ts";
import { MAX_HEIGHT, rowOf } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { checkOrder, checkUnit } from "../../lib/algorithms/height_limits.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { selectRow, weightsOf } from "../../lib/algorithms/selection.ts";

/** Options for {@linkcode selectHeight}. */
export interface SelectHeightOptions {
  /** The lowest height to select in full, in the input's unit. */
  min?: number;
  /** The highest height to select in full, in the input's unit. */
  max?: number;
  /** The height over which it fades. Default: a twentieth of the input's range. */
  falloff?: number;
}

/**
 * Selects ground by its height.
 *
 * @example
 * ```ts
 * import { build, noise, selectHeight } from "../../mod.ts";
 * await build(noise().pipe(selectHeight, { min: 0.6, falloff: 0.1 }), { size: 64 });
 * ```
 */
export const selectHeight: Filter<SelectHeightOptions> = filter({
  name: "select-height",
  url: import.meta.url,
  summary: "Selects ground by its height.",
  details: "The result is 1 from `min` to `max`, and fades to 0 over `falloff` beyond them. " +
    "With neither limit, it selects the upper half of the input's range.",
  options: {
    min: number("The lowest height to select in full, in the input's unit.", {
      min: -MAX_HEIGHT,
      max: MAX_HEIGHT,
    }),
    max: number("The highest height to select in full, in the input's unit.", {
      min: -MAX_HEIGHT,
      max: MAX_HEIGHT,
    }),
    falloff: number(
      "The height over which it fades. Default: a twentieth of the input's range.",
      { min: 0, max: MAX_HEIGHT },
    ),
  },
  settle: checkOrder,
  expect: () => ({ relative: true }),
  endless: true,
  prepare({ input, options: { min, max, falloff } }) {
    checkUnit(input, { min, max, falloff });
    const [low, high] = input.range;
    const band = {
      min: min ?? (max === undefined ? (low + high) / 2 : -Infinity),
      max: max ?? Infinity,
      falloff: falloff ?? (high - low) / 20,
    };
    const byRange = falloff === undefined || (min ?? max) === undefined;
    if (byRange) checkRange(input);
    return { ...weightsOf(input), band, watch: byRange ? watchRange(input) : undefined };
  },
  kernel(out, { input, prepared: { band, watch }, counted }) {
    for (let y = out.y; y < out.y + out.height; y++) {
      selectRow(rowOf(out, y), rowOf(input, y, out), band);
    }
    return observeHeights(input, out, counted, watch);
  },
  report: (bands, { prepared }) =>
    smallInputNote(bands, prepared.watch, "the default limit and falloff go by"),
});
