import { fillEroded } from "../../lib/algorithms/erosion/blocks.ts";
import { FINAL } from "../../lib/algorithms/erosion/layers.ts";
import { EROSION } from "../../lib/algorithms/erosion/plan.ts";
import { weightsOf } from "../../lib/algorithms/selection.ts";
import type { Input } from "../../lib/core/definition.ts";
import { UsageError } from "../../lib/core/errors.ts";
import { type Field, rowOf } from "../../lib/core/field.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { maskWeight } from "../../lib/engine/finish.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";

/** Options for {@linkcode selectErosion}. */
export interface SelectErosionOptions {
  /** What to select: where rock was worn away, or where sediment lies. */
  kind?: "wear" | "deposit";
  /** The depth that gets half weight, in the unit of erode's input. Default: it suits the hills. */
  depth?: number;
}

/** The default depths, as shares of the standard deviation of the heights. */
const DEPTHS = { wear: 0.3, deposit: 0.02 };

/**
 * Selects where `erode` wore rock away, or left sediment.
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
  summary: "Selects where `erode` wore rock away, or left sediment.",
  details: "It follows `erode`, and uses that step's work. Between them may be steps such as " +
    "`levels` or `curve`, which take each cell alone. A depth d gets the weight d / (d + `depth`).",
  options: {
    kind: choice("What to select: where rock was worn away, or where sediment lies.", [
      "wear",
      "deposit",
    ], { default: "wear" }),
    depth: number(
      "The depth that gets half weight, in the unit of erode's input. Default: it suits the hills.",
      { above: 0 },
    ),
  },
  expect: () => ({ relative: true }),
  endless: true,
  prepare({ input, options: { kind, depth } }) {
    const { relief } = erodedOf(input).tag(EROSION)!.erosion;
    return { ...weightsOf(input), half: depth ?? DEPTHS[kind] * relief };
  },
  async compute(out, { self, input, options: { kind }, prepared: { half }, ...tools }) {
    const eroded = erodedOf(self.upstream("input")!), mask = eroded.upstream("mask");
    await fillEroded(out, FINAL.cover, eroded, tools);
    if (kind === "wear") {
      const after = tools.borrowField(out);
      await fillEroded(after, FINAL.height, eroded, tools);
      combine(out, after, (cover, height) => height - cover);
      await eroded.upstream("input")!.window(
        out,
        (before) => combine(out, before, (rock, height) => Math.max(0, height - rock)),
      );
    }
    const top = Math.max(1, mask?.range[1] ?? 1);
    await mask?.window(
      out,
      (field) => combine(out, field, (depth, one) => depth * maskWeight(one, top)),
    );
    combine(
      out,
      input,
      (depth, height) => Number.isNaN(height) ? NaN : depth / (depth + half) || 0,
    );
  },
});

function erodedOf(input: Input): Input {
  const eroded = input.maker(EROSION);
  if (eroded) return eroded;
  throw new UsageError(
    "it must follow erode, with only steps between them that take each cell alone, such as " +
      "levels; crop, resample or blur the mask afterwards",
  );
}

function combine(out: Field, other: Field, of: (own: number, other: number) => number): void {
  for (let y = out.y; y < out.y + out.height; y++) {
    const row = rowOf(out, y), theirs = rowOf(other, y, out);
    for (let i = 0; i < row.length; i++) row[i] = of(row[i], theirs[i]);
  }
}
