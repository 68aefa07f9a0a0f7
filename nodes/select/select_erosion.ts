import { fillEroded } from "../../lib/algorithms/erosion/blocks.ts";
import { FINAL } from "../../lib/algorithms/erosion/layers.ts";
import { EROSION } from "../../lib/algorithms/erosion/plan.ts";
import { weightsOf } from "../../lib/algorithms/selection.ts";
import type { Input } from "../../lib/core/definition.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { type Field, rowOf } from "../../lib/core/field.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { maskWeight } from "../../lib/engine/finish.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";

/** Options for {@linkcode selectErosion}. */
export interface SelectErosionOptions {
  /** What to select: the gullies and valleys that were cut, or where sediment lies. */
  kind?: "wear" | "deposit";
}

/** What gets half weight: wear, and the depth of sediment as a share of the relief. */
const HALF = { wear: 0.35, deposit: 0.05 };

/**
 * Selects where `erode` cut gullies, or left sediment.
 *
 * @example
 * ```ts
 * import { build, erode, noise, selectErosion } from "../../mod.ts";
 * await build(noise().pipe(erode).pipe(selectErosion, { kind: "deposit" }), { size: 64 });
 * ```
 */
export const selectErosion: Filter<SelectErosionOptions> = filter({
  name: "select-erosion",
  url: import.meta.url,
  summary: "Selects where `erode` cut gullies, or left sediment.",
  details: "It follows `erode`, and uses that step's work. Between them may be steps such as " +
    "`levels` or `curve`, which take each cell alone. Use `curve` to make the mask bolder or fainter.",
  options: {
    kind: choice("What to select: the gullies and valleys that were cut, or where sediment lies.", [
      "wear",
      "deposit",
    ], { default: "wear" }),
  },
  expect: () => ({ relative: true }),
  endless: true,
  prepare({ input, options: { kind } }) {
    const { relief } = erodedOf(input).tag(EROSION)!.erosion;
    return { ...weightsOf(input), half: HALF[kind] * (kind === "wear" ? 1 : relief) };
  },
  async compute(out, { self, input, options: { kind }, prepared: { half }, ...tools }) {
    const eroded = erodedOf(self.upstream("input")!), mask = eroded.upstream("mask");
    await fillEroded(out, kind === "wear" ? FINAL.wear : FINAL.cover, eroded, tools);
    combine(
      out,
      input,
      (depth, height) => Number.isNaN(height) ? NaN : depth > 0 ? depth / (depth + half) : 0,
    );
    const top = Math.max(1, mask?.range[1] ?? 1);
    await mask?.window(
      out,
      (field) => combine(out, field, (weight, one) => weight * maskWeight(one, top)),
    );
  },
});

function erodedOf(input: Input): Input {
  const eroded = input.maker(EROSION);
  if (eroded) return eroded;
  throw new UsageError(
    "it must follow erode, with only steps between them that take each cell alone, such as " +
      "levels; crop, resample or blur the mask afterwards; after upres or tileable, use select-curvature",
  );
}

function combine(out: Field, other: Field, of: (own: number, other: number) => number): void {
  for (let y = out.y; y < out.y + out.height; y++) {
    const row = rowOf(out, y), theirs = rowOf(other, y, out);
    for (let i = 0; i < row.length; i++) row[i] = of(row[i], theirs[i]);
  }
}
