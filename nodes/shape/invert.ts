import { followLine, lineThrough } from "../../lib/maths/line.ts";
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
  prepare: ({ input: { range, holes } }) => (
    { range, holes, line: lineThrough(range, [range[1], range[0]]) }
  ),
  kernel: followLine,
});
