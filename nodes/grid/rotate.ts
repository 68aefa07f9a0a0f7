import { regionBefore, type Turn, turned, turnInto, turnOf } from "../../lib/algorithms/turn.ts";
import type { Grid } from "../../lib/core/grid.ts";
import { type Reshaper, reshaper } from "../../lib/engine/node.ts";
import { number } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode rotate}. */
export interface RotateOptions {
  /** How far to turn clockwise, or anticlockwise if it is negative. */
  angle?: number;
}

/**
 * Turns the map by quarter turns.
 *
 * @example
 * ```ts
 * import { build, noise, rotate } from "../../mod.ts";
 * await build(noise().pipe(rotate, { angle: -90 }), { size: [64, 32] });
 * ```
 */
export const rotate: Reshaper<RotateOptions> = reshaper({
  name: "rotate",
  url: import.meta.url,
  summary: "Turns the map by quarter turns.",
  details: "Each cell keeps its place on the earth, so a GIS shows a georeferenced map as before.",
  options: {
    angle: number("How far to turn clockwise, or anticlockwise if it is negative.", {
      default: 90,
      min: -360,
      max: 360,
      multipleOf: 90,
      unit: "°",
    }),
  },
  grid: ({ options, from }) => turned(from, clockwise(options.angle, from)),
  prepare: ({ input: { range, holes, grid }, options }) => (
    { range, holes, toOld: clockwise(options.angle, grid) }
  ),
  needs: (region, { prepared }) => regionBefore(region, prepared.toOld),
  kernel: (out, { input, prepared }) => turnInto(out, input, prepared.toOld),
});

function clockwise(angle: number, from: Grid) {
  return turnOf((angle + 360) % 360 as Turn, from);
}
