import { drawRivers, findRivers } from "./select_flow/rivers.ts";
import { MAX_HEIGHT } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { metres, number } from "../../lib/core/options/numbers.ts";
import { weightsOf } from "../../lib/algorithms/selection.ts";

/** Options for {@linkcode selectFlow}. */
export interface SelectFlowOptions {
  /** The least area that a river drains, to be selected in full. */
  min?: number;
  /** The width of the largest river. Default: 1/150 of the map's. */
  width?: number;
  /** Where rivers end, in the input's unit: metres, or 0..1 for relative heights. */
  seaLevel?: number;
}

/**
 * Selects the rivers, where water gathers.
 *
 * @example
 * ```ts
 * import { build, noise, selectFlow } from "../../mod.ts";
 * await build(noise().pipe(selectFlow, { min: 50 }), { size: 64 });
 * ```
 */
export const selectFlow: Filter<SelectFlowOptions> = filter({
  name: "select-flow",
  url: import.meta.url,
  summary: "Selects the rivers, where water gathers.",
  details: "Without `min`, it is 1/1000 of the map or 200 cells, whichever is more. " +
    "A river fades in from a fifth of `min`, widens downstream, and has soft banks. It is " +
    "at least a cell wide, and at most a twentieth of the map. It crosses a hollow along the " +
    "floor and leaves by the lowest pass, and ends at the map's edge, a hole or the sea.",
  options: {
    min: number(
      "The least area that a river drains, to be selected in full.",
      { above: 0, unit: "m²" },
    ),
    width: metres("The width of the largest river. Default: 1/150 of the map's.", { above: 0 }),
    seaLevel: number(
      "Where rivers end, in the input's unit: metres, or 0..1 for relative heights.",
      {
        min: -MAX_HEIGHT,
        max: MAX_HEIGHT,
      },
    ),
  },
  surveys: true,
  expect: () => ({ relative: true }),
  endless: { instead: "select-curvature --shape concave finds valleys" },
  async prepare({ options, input, breathe }) {
    return { ...weightsOf(input), rivers: await findRivers(input, options, breathe) };
  },
  kernel(out, { input, grid, prepared: { rivers } }) {
    drawRivers(out, input, grid, rivers);
  },
});
