import { regionBefore, turned, turnInto, turnOf } from "../../lib/algorithms/turn.ts";
import { type Reshaper, reshaper } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";

/** Options for {@linkcode flip}. */
export interface FlipOptions {
  /** The axis to reverse: x swaps left and right, y swaps top and bottom. */
  axis?: "x" | "y";
}

/**
 * Mirrors the map.
 *
 * @example
 * ```ts
 * import { build, flip, noise } from "../../mod.ts";
 * await build(noise().pipe(flip, { axis: "x" }), { size: 64 });
 * ```
 */
export const flip: Reshaper<FlipOptions> = reshaper({
  name: "flip",
  url: import.meta.url,
  summary: "Mirrors the map.",
  details: "Each cell keeps its place on the earth, so a GIS shows a georeferenced map as before.",
  options: {
    axis: choice(
      "The axis to reverse: x swaps left and right, y swaps top and bottom.",
      ["x", "y"],
      { default: "y" },
    ),
  },
  grid: ({ options, from }) => turned(from, turnOf(options.axis, from)),
  prepare: ({ input: { range, holes, grid }, options }) => (
    { range, holes, toOld: turnOf(options.axis, grid) }
  ),
  needs: (region, { prepared }) => regionBefore(region, prepared.toOld),
  kernel: (out, { input, prepared }) => turnInto(out, input, prepared.toOld),
});
