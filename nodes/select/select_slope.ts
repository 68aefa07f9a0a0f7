import { groundScaleOf, lightRow } from "../../lib/render/hillshade.ts";
import { rowOf } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { checkOrder } from "../../lib/algorithms/height_limits.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { selectRow, weightsOf } from "../../lib/algorithms/selection.ts";

/** Options for {@linkcode selectSlope}. */
export interface SelectSlopeOptions {
  /** The gentlest slope to select in full. Default: 0 if max is given, or else 30. */
  min?: number;
  /** The steepest slope to select in full. Default: 90. */
  max?: number;
  /** The angle over which it fades. */
  falloff?: number;
}

/**
 * Selects ground by how steep it is.
 *
 * @example
 * ```ts
 * import { build, noise, selectSlope } from "../../mod.ts";
 * await build(noise().pipe(selectSlope, { min: 30 }), { size: 64 });
 * ```
 */
export const selectSlope: Filter<SelectSlopeOptions> = filter({
  name: "select-slope",
  url: import.meta.url,
  summary: "Selects ground by how steep it is.",
  details: "The result is 1 from `min` to `max`, and fades to 0 over `falloff` beyond them. " +
    "Slopes are those of `gdaldem slope`, from a cell's eight neighbours.",
  options: {
    min: number(
      "The gentlest slope to select in full. Default: 0 if max is given, or else 30.",
      { min: 0, max: 90, unit: "°" },
    ),
    max: number("The steepest slope to select in full. Default: 90.", {
      min: 0,
      max: 90,
      unit: "°",
    }),
    falloff: number("The angle over which it fades.", { default: 5, min: 0, max: 90, unit: "°" }),
  },
  settle: checkOrder,
  expect: () => ({ relative: true }),
  endless: true,
  async prepare({ input, grid, options: { min, max, falloff } }) {
    const scale = await groundScaleOf(grid, input.metresPerUnit());
    const band = { min: min ?? (max === undefined ? 30 : 0), max: max ?? 90, falloff };
    return { ...weightsOf(input), reach: 1, scale, band };
  },
  kernel(out, { input, prepared: { scale, band } }) {
    for (let y = out.y; y < out.y + out.height; y++) {
      const row = rowOf(out, y);
      // The light from straight above is the cosine of the slope.
      lightRow(row, input, y, { ...scale, sun: [0, 0, 1] }, out.x);
      for (let i = 0; i < row.length; i++) row[i] = Math.acos(row[i]) * 180 / Math.PI;
      selectRow(row, row, band);
    }
  },
});
