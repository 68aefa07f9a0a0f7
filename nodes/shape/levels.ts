import { hotLoop } from "../../lib/maths/hot_loop.ts";
import { followLine, lineThrough } from "../../lib/maths/line.ts";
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
    const line = options.gamma === 1 ? lineThrough(from, to) : undefined;
    return { range, holes: input.holes, relative: input.relative && !options.to, from, to, line };
  },
  kernel(out, { input, options: { gamma }, prepared }) {
    if (prepared.line) return followLine(out, { input, prepared });
    for (let y = out.y; y < out.y + out.height; y++) {
      bendRow(rowOf(out, y), rowOf(input, y, out), prepared.from, 1 / gamma, prepared.to);
    }
  },
});

const bendRow = hotLoop(
  (out: Float32Array, row: Float32Array, from: Pair, power: number, to: Pair): void => {
    const [low, high] = from;
    const [bottom, top] = to;
    // A level input has no span to divide by, and goes to the bottom.
    const span = high - low || Infinity;
    for (let i = 0; i < out.length; i++) {
      const bent = Math.min(Math.max((row[i] - low) / span, 0), 1) ** power;
      out[i] = bottom * (1 - bent) + top * bent;
    }
  },
);
