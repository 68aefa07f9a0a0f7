import { hotLoop } from "../../lib/core/hot_loop.ts";
import type { Heights } from "../../lib/core/definition.ts";
import { rowOf } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import type { Terrain } from "../../lib/core/terrain.ts";
import { choice, terrain } from "../../lib/core/options/kinds.ts";
import { fraction, metres } from "../../lib/core/options/numbers.ts";
import { figure } from "../../lib/core/text.ts";
import { combine, combinedRange, MODES } from "../../lib/algorithms/blend_modes.ts";
import { featherReach, featherRows } from "../../lib/algorithms/feather.ts";

/** Options for {@linkcode blend}. */
export interface BlendOptions {
  /** The second terrain. */
  with: Terrain;
  /** How the two heights are combined. */
  mode?: "mix" | "add" | "subtract" | "multiply" | "max" | "min" | "difference";
  /** How far the input moves toward the combination. Default: 1, or 0.5 for mix with no feather. */
  opacity?: number;
  /** The width over which the second terrain fades in, from its edge and its holes. */
  feather?: number;
}

/**
 * Combines the input with a second terrain.
 *
 * @example
 * ```ts
 * import { blend, build, waves } from "../../mod.ts";
 * await build(blend(waves(), { with: waves({ direction: 90 }), mode: "max" }), { size: 64 });
 * ```
 */
export const blend: Filter<BlendOptions> = filter({
  name: "blend",
  url: import.meta.url,
  summary: "Combines the input with a second terrain.",
  details: "If either terrain is in metres, so is the result, and the other's relative heights " +
    "are scaled by the world's `height`; `multiply` takes them as a plain factor. Where the " +
    "second terrain has a hole, the input stays as it is. One that has a place is laid by it, " +
    "and ends in holes. With a `feather`, `mix` puts it in the input's place, and over the " +
    "input's holes.",
  options: {
    with: terrain("The second terrain.", { required: true }),
    mode: choice("How the two heights are combined.", MODES, { default: "mix" }),
    opacity: fraction(
      "How far the input moves toward the combination. Default: 1, or 0.5 for mix with no feather.",
    ),
    feather: metres(
      "The width over which the second terrain fades in, from its edge and its holes.",
      { min: 0, max: 1e6 },
    ),
  },
  settle: ({ mode, opacity, feather }) => (
    { opacity: opacity ?? (mode === "mix" && feather === undefined ? 0.5 : 1) }
  ),
  expect: ({ feather }, of) => ({
    relative: of("with").relative && of("input").relative,
    ...feather !== undefined && { holes: 0 },
  }),
  endless: true,
  prepare({ input, grid, options: { with: other, mode, opacity, feather }, note }) {
    if (mode === "multiply" && !other.relative && other.range[1] !== 1) {
      note(
        `multiplied by the second terrain's values as they are, up to ${figure(other.range[1])} ` +
          "(to weigh by a mask, end it in normalize)",
      );
    }
    const convert = input.relative !== other.relative && mode !== "multiply";
    const scales: Pair = convert ? [input.metresPerUnit(), other.metresPerUnit()] : [1, 1];
    const mix: Mix = { mode: MODES.indexOf(mode), opacity: opacity!, scales };
    const relative = input.relative && other.relative;
    const fills = feather !== undefined && mode === "mix" && opacity! > 0 && input.holes;
    const reach = featherReach(other.holes ? feather ?? 0 : 0, grid);
    const range = rangeOf(input, other, mix, fills);
    return { range, relative, holes: input.holes, mix, fills, reach, othersReach: true };
  },
  kernel(out, { input, grid, options, prepared: { mix, range, fills, reach } }) {
    const weights = reach[0] || reach[1]
      ? featherRows(options.with, out, options.feather!, grid)
      : undefined;
    for (let y = out.y; y < out.y + out.height; y++) {
      const row = rowOf(out, y), own = rowOf(input, y, out), other = rowOf(options.with, y, out);
      blendRow(row, own, other, mix, range);
      const fade = weights?.(y);
      if (fade) fadeRow(row, own, fade, mix.scales[0]);
      if (fills) fillRow(row, other, mix.scales[1]);
    }
  },
});

interface Mix {
  /** An index into the modes. */
  mode: number;
  opacity: number;
  /** The factors that bring both terrains to one unit. */
  scales: Pair;
}

const blendRow = hotLoop((
  out: Float32Array,
  row: Float32Array,
  other: Float32Array,
  mix: Mix,
  range: Pair,
) => {
  const { mode, opacity, scales: [scale, otherScale] } = mix;
  const [low, high] = range;
  for (let i = 0; i < out.length; i++) {
    const a = row[i] * scale;
    const b = other[i] * otherScale;
    out[i] = Number.isNaN(b) ? a : Math.min(Math.max(combine(a, b, mode, opacity), low), high);
  }
});

const fadeRow = hotLoop(
  (out: Float32Array, row: Float32Array, weights: Float64Array, scale: number) => {
    for (let i = 0; i < out.length; i++) {
      const before = Math.fround(row[i] * scale);
      if (weights[i] < 1) out[i] = before + weights[i] * (out[i] - before);
    }
  },
);

const fillRow = hotLoop((out: Float32Array, other: Float32Array, scale: number) => {
  for (let i = 0; i < out.length; i++) if (Number.isNaN(out[i])) out[i] = other[i] * scale;
});

function rangeOf(
  input: Heights,
  other: Heights,
  { mode, opacity, scales }: Mix,
  fills: boolean,
): Pair {
  const as = input.range.map((bound) => bound * scales[0]);
  const bs = other.range.map((bound) => bound * scales[1]);
  return combinedRange(as, bs, mode, opacity, [...other.holes ? as : [], ...fills ? bs : []]);
}
