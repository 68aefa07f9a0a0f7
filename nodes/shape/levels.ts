import { hotLoop } from "../../lib/core/hot_loop.ts";
import { affineThrough, applyAffine } from "../../lib/core/affine.ts";
import {
  checkRange,
  FUSED_WATCH,
  observeHeights,
  smallUse,
  watchRange,
} from "../../lib/algorithms/range_use.ts";
import { tagged } from "../../lib/core/definition.ts";
import { rowOf } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { heights, number } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode levels}. */
export interface LevelsOptions {
  /** Heights to keep, in the input's unit; others are clamped. Default: the input's range. */
  from?: Pair;
  /** Above 1 it lifts the middle heights, and below 1 it lowers them. */
  gamma?: number;
  /** What the lowest and highest become, in metres. Default: the input's range. */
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
      "Heights to keep, in the input's unit; others are clamped. Default: the input's range.",
    ),
    gamma: number("Above 1 it lifts the middle heights, and below 1 it lowers them.", {
      default: 1,
      min: 0.01,
      max: 100,
    }),
    to: heights("What the lowest and highest become, in metres. Default: the input's range.", {
      order: undefined,
      unit: "m",
    }),
  },
  expect: ({ to }) => to ? { relative: false } : {},
  endless: true,
  prepare({ options, input }) {
    if (!options.from || !options.to) checkRange(input);
    const { from = input.range, to = input.range } = options;
    const range: Pair = [Math.min(...to), Math.max(...to)];
    const affine = options.gamma === 1 ? affineThrough(from, to) : undefined;
    const relative = input.relative && !options.to;
    // An affine map may be fused with those before it, so its result is watched in place of its input.
    const watched = affine ? { grid: input.grid, range, relative } : input;
    const watch = !options.from && (options.to || !affine) ? watchRange(watched) : undefined;
    const tags = tagged(FUSED_WATCH, Boolean(affine && watch));
    return {
      range,
      looseRange: false,
      holes: input.holes,
      relative,
      from,
      to,
      affine,
      watch,
      tags,
    };
  },
  kernel(out, { input, options: { gamma }, prepared, counted }) {
    if (prepared.affine) {
      applyAffine(out, { input, prepared });
      return observeHeights(out, out, counted, prepared.watch);
    }
    for (let y = out.y; y < out.y + out.height; y++) {
      bendRow(rowOf(out, y), rowOf(input, y, out), prepared.from, 1 / gamma, prepared.to);
    }
    return observeHeights(input, out, counted, prepared.watch);
  },
  report(bands, { prepared: { watch, affine, to } }) {
    const use = smallUse(bands, watch);
    if (!use) return undefined;
    return affine && to[0] < to[1]
      ? `${use}, as levels maps the input's range; normalize --to ${to} maps its real heights`
      : `${affine ? "" : "the input's "}${use}; normalize before levels makes them fill it`;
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
