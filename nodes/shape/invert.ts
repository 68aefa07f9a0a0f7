import { hotLoop } from "../../lib/maths/hot_loop.ts";
import { rowOf } from "../../lib/model/field.ts";
import type { Pair } from "../../lib/model/grid.ts";
import { type Filter, filter } from "../../lib/model/node.ts";

/** Options for {@linkcode invert}. */
export type InvertOptions = Record<never, never>;

/**
 * Turns the terrain upside down.
 *
 * @example
 * ```ts
 * import { build, invert, noise } from "../../mod.ts";
 * await build(noise({ kind: "ridged" }).pipe(invert), { size: 64 });
 * ```
 */
export const invert: Filter<InvertOptions> = filter({
  name: "invert",
  url: import.meta.url,
  summary: "Turns the terrain upside down.",
  details: "It stays in its range, so on a mask it swaps black and white.",
  options: {},
  prepare: ({ input: { range, holes } }) => ({ range, holes }),
  kernel(out, { input, prepared: { range } }) {
    for (let y = out.y; y < out.y + out.height; y++) {
      invertRow(rowOf(out, y), rowOf(input, y, out), range);
    }
  },
});

const invertRow = hotLoop((out: Float32Array, row: Float32Array, [low, high]: Pair): void => {
  for (let i = 0; i < out.length; i++) out[i] = Math.min(low + (high - row[i]), high);
});
