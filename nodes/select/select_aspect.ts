import { groundScaleOf, lightRow, sunAt } from "../../lib/render/hillshade.ts";
import { ease } from "../../lib/algorithms/ease.ts";
import { rowOf } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { number } from "../../lib/core/options/numbers.ts";
import { selectRow, weightsOf } from "../../lib/algorithms/selection.ts";

/** Options for {@linkcode selectAspect}. */
export interface SelectAspectOptions {
  /** The way downhill, clockwise from north: 0 is the top of the map, 90 its right. */
  direction?: number;
  /** How far to either side of the direction is selected in full. */
  spread?: number;
  /** The angle over which it fades. */
  falloff?: number;
}

const FULL_TILT = Math.sin(3 * Math.PI / 180);

/**
 * Selects slopes by the way that they face.
 *
 * @example
 * ```ts
 * import { build, noise, selectAspect } from "../../mod.ts";
 * await build(noise().pipe(selectAspect, { direction: 180 }), { size: 64 });
 * ```
 */
export const selectAspect: Filter<SelectAspectOptions> = filter({
  name: "select-aspect",
  url: import.meta.url,
  summary: "Selects slopes by the way that they face.",
  details: "The result is 1 within `spread` of the direction, and fades to 0 over `falloff` " +
    "beyond that. Level ground faces no way, so the result also fades on slopes under 3°.",
  options: {
    direction: number(
      "The way downhill, clockwise from north: 0 is the top of the map, 90 its right.",
      { default: 0, min: 0, max: 360, unit: "°" },
    ),
    spread: number("How far to either side of the direction is selected in full.", {
      default: 30,
      min: 0,
      max: 180,
      unit: "°",
    }),
    falloff: number("The angle over which it fades.", { default: 45, min: 0, max: 180, unit: "°" }),
  },
  expect: () => ({ relative: true }),
  endless: true,
  async prepare({ input, grid }) {
    const scale = await groundScaleOf(grid, input.metresPerUnit());
    return { ...weightsOf(input), reach: 1, scale };
  },
  kernel(out, { input, options: { direction, spread, falloff }, prepared: { scale } }) {
    const [ahead, aside] = [0, 1].map(() => new Float32Array(out.width));
    for (let y = out.y; y < out.y + out.height; y++) {
      const row = rowOf(out, y);
      // The light from a sun on the horizon is the normal's part toward it.
      lightRow(ahead, input, y, { ...scale, sun: sunAt(direction, 0) }, out.x);
      lightRow(aside, input, y, { ...scale, sun: sunAt(direction + 90, 0) }, out.x);
      for (let i = 0; i < row.length; i++) row[i] = Math.atan2(aside[i], ahead[i]) * 180 / Math.PI;
      selectRow(row, row, { min: -spread, max: spread, falloff });
      for (let i = 0; i < row.length; i++) {
        row[i] *= ease(Math.sqrt(ahead[i] ** 2 + aside[i] ** 2) / FULL_TILT);
      }
    }
  },
});
