import { UsageError } from "../../lib/core/errors.ts";
import { ease } from "../../lib/algorithms/ease.ts";
import { monotoneCubic } from "./curve/monotone_cubic.ts";
import {
  checkRange,
  observeHeights,
  smallInputNote,
  watchRange,
} from "../../lib/algorithms/range_use.ts";
import { rowOf } from "../../lib/core/field.ts";
import type { Pair } from "../../lib/core/grid.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { curvePoints } from "./curve/points.ts";
import { choice } from "../../lib/core/options/kinds.ts";

/** Options for {@linkcode curve}. */
export interface CurveOptions {
  /** Places in the input's range and where they go, from 0 to 1, such as 0:0,0.5:0.2,1:1. */
  points?: string | readonly Pair[];
  /** A ready-made curve. Default: sine, unless there are points. */
  preset?: "sine" | "dune" | "steps";
}

const DUNE_ARC = 0.7 * Math.PI;
const STEPS = 5;

/** Each rises from 0 to 1. */
const PRESETS = {
  sine: (place: number) => (1 - Math.cos(Math.PI * place)) / 2,
  dune: (place: number) => (1 - Math.cos(DUNE_ARC * place)) / (1 - Math.cos(DUNE_ARC)),
  steps(place: number) {
    const step = Math.floor(place * STEPS);
    return (step + ease(2 * (place * STEPS - step) - 0.5)) / STEPS;
  },
};

/**
 * Redraws the terrain's profile.
 *
 * @example
 * ```ts
 * import { build, curve, waves } from "../../mod.ts";
 * await build(waves().pipe(curve, { points: "0:0,0.5:0.2,1:1" }), { size: 64 });
 * ```
 */
export const curve: Filter<CurveOptions> = filter({
  name: "curve",
  url: import.meta.url,
  summary: "Redraws the terrain's profile.",
  details: "A height's place in the input's range moves to a new place in it. The curve through " +
    "`points` is a cubic that never overshoots them, and is level beyond the first and last. " +
    "`sine` rounds tops and bottoms, `dune` rounds the bottoms and keeps a sharp crest, and " +
    "`steps` climbs in five soft risers with level ground between them.",
  options: {
    points: curvePoints(
      "Places in the input's range and where they go, from 0 to 1, such as 0:0,0.5:0.2,1:1.",
    ),
    preset: choice("A ready-made curve. Default: sine, unless there are points.", [
      "sine",
      "dune",
      "steps",
    ]),
  },
  settle({ points, preset }) {
    if (points && preset) throw new UsageError("give either points or preset, not both");
    return points ? {} : { preset: preset ?? "sine" as const };
  },
  endless: true,
  prepare({ options: { points }, input }) {
    checkRange(input);
    const { range: from, holes } = input;
    const reached = (points?.map(([, to]) => to) ?? [0, 1])
      .map((place) => from[0] * (1 - place) + from[1] * place);
    const range: Pair = [Math.min(...reached), Math.max(...reached)];
    return { range, holes, from, watch: watchRange(input) };
  },
  kernel(out, { input, options: { points, preset }, prepared: { from, range, watch }, counted }) {
    const bend = points ? monotoneCubic(points) : PRESETS[preset!];
    for (let y = out.y; y < out.y + out.height; y++) {
      curveRow(rowOf(out, y), rowOf(input, y, out), bend, from, range);
    }
    return observeHeights(input, out, counted, watch);
  },
  report: (bands, { prepared }) => smallInputNote(bands, prepared.watch, "the curve is laid over"),
});

function curveRow(
  out: Float32Array,
  row: Float32Array,
  bend: (place: number) => number,
  [low, high]: Pair,
  [floor, ceiling]: Pair,
): void {
  // A level input has no span to divide by.
  const span = high - low || Infinity;
  for (let i = 0; i < out.length; i++) {
    const place = bend((row[i] - low) / span);
    out[i] = Math.min(Math.max(low * (1 - place) + high * place, floor), ceiling);
  }
}
