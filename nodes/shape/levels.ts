import { levelRow } from "../../lib/maths/levels.ts";
import { rowOf } from "../../lib/model/field.ts";
import type { Pair } from "../../lib/model/grid.ts";
import { type Filter, filter } from "../../lib/model/node.ts";
import { heights, number } from "../../lib/options/numbers.ts";

/** Options for {@linkcode levels}. */
export interface LevelsOptions {
  /** Heights to keep, in the input's unit; others are clamped. Without it, the input's range. */
  from?: Pair;
  /** Above 1 it lifts the middle heights, and below 1 it lowers them. */
  gamma?: number;
  /** What the lowest and highest become, in metres. Without it, the input's range. */
  to?: Pair;
}

/**
 * Sets how tall the terrain is.
 *
 * @example
 * ```ts
 * import { build, levels, waves } from "../../mod.ts";
 * await build(waves().pipe(levels, { to: [0, 12] }), { size: 64 });
 * ```
 */
export const levels: Filter<LevelsOptions> = filter({
  name: "levels",
  url: import.meta.url,
  summary: "Sets how tall the terrain is.",
  details: "It clamps to `from`, applies the power 1 / `gamma`, and maps the result onto `to`. " +
    "With `to`, relative heights become metres; a falling `to` turns the terrain over.",
  options: {
    from: heights(
      "Heights to keep, in the input's unit; others are clamped. Without it, the input's range.",
    ),
    gamma: number("Above 1 it lifts the middle heights, and below 1 it lowers them.", {
      default: 1,
      min: 0.01,
      max: 100,
    }),
    to: heights("What the lowest and highest become, in metres. Without it, the input's range.", {
      order: undefined,
      unit: "m",
    }),
  },
  prepare({ options, input }) {
    const { from = input.range, to = input.range } = options;
    const range: Pair = [Math.min(...to), Math.max(...to)];
    return { range, holes: input.holes, relative: input.relative && !options.to, from, to };
  },
  kernel(out, { input, options: { gamma }, prepared: { from, to } }) {
    for (let y = out.y; y < out.y + out.height; y++) {
      levelRow(rowOf(out, y), rowOf(input, y, out), from, 1 / gamma, to);
    }
  },
});
