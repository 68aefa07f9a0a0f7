import { checkCancelled } from "../../lib/engine/bands.ts";
import { rowOf } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { choice } from "../../lib/core/options/kinds.ts";
import { metres, number } from "../../lib/core/options/numbers.ts";
import { cellSizesOf, runsInRow } from "../../lib/core/place/cell_sizes.ts";
import { selectRow, weightsOf } from "../../lib/algorithms/selection.ts";
import { bendRow, probeReach, probesFor } from "./select_curvature/bend.ts";

/** Options for {@linkcode selectCurvature}. */
export interface SelectCurvatureOptions {
  /** Ridges and rims (convex), or valleys and hollows (concave). */
  shape?: "convex" | "concave";
  /** How far around a cell to look. Default: six cells. */
  radius?: number;
  /** The gentlest bend to select in full. */
  min?: number;
  /** The angle over which it fades. Default: all of min. */
  falloff?: number;
}

/**
 * Selects ridges or valleys, by how sharply the ground bends.
 *
 * @example
 * ```ts
 * import { build, noise, selectCurvature } from "../../mod.ts";
 * await build(noise().pipe(selectCurvature, { shape: "concave" }), { size: 64 });
 * ```
 */
export const selectCurvature: Filter<SelectCurvatureOptions> = filter({
  name: "select-curvature",
  url: import.meta.url,
  summary: "Selects ridges or valleys, by how sharply the ground bends.",
  details: "The bend is the angle whose tangent is the mean curvature times `radius`, so any " +
    "even slope has none. The result is 1 from a bend of `min`, and fades to 0 over `falloff` " +
    "below it.",
  options: {
    shape: choice("Ridges and rims (convex), or valleys and hollows (concave).", [
      "convex",
      "concave",
    ], { default: "convex" }),
    radius: metres("How far around a cell to look. Default: six cells.", { above: 0 }),
    min: number("The gentlest bend to select in full.", {
      default: 20,
      min: 0,
      max: 90,
      unit: "°",
    }),
    falloff: number("The angle over which it fades. Default: all of min.", {
      min: 0,
      max: 90,
      unit: "°",
    }),
  },
  expect: () => ({ relative: true }),
  endless: true,
  async prepare({ input, grid, options }) {
    const { shape, radius = 6 * Math.max(...grid.cell), min, falloff } = options;
    const sizes = await cellSizesOf(grid), reach = probeReach(radius, grid, sizes);
    const gain = radius * input.metresPerUnit() * (shape === "convex" ? 1 : -1);
    const band = { min, max: Infinity, falloff: falloff ?? min };
    // Bands grow with the reach.
    const slow = reach[1] * grid.width > 2 ** 17;
    return { ...weightsOf(input), reach, slow, radius, sizes, gain, band };
  },
  kernel(out, { input, grid, prepared: { reach, radius, sizes, gain, band } }) {
    for (let y = out.y; y < out.y + out.height; y++) {
      checkCancelled();
      const row = rowOf(out, y);
      for (const run of runsInRow(sizes, grid.cell, [out.x, y], out.width)) {
        const part = row.subarray(run.start - out.x, run.end - out.x);
        bendRow(part, input, grid, [run.start, y], probesFor(radius, run, reach), gain);
      }
      selectRow(row, row, band);
    }
  },
});
