import { type Filter, filter } from "../../lib/engine/node.ts";
import { integer, metres, number } from "../../lib/core/options/numbers.ts";
import { denoisingOf, isSlow, removeNoise, usualChange } from "./denoise/passes.ts";
import { noiseLevel } from "./denoise/noise_level.ts";
import { cellSizesOf } from "../../lib/core/place/cell_sizes.ts";
import { figure } from "../../lib/core/text.ts";

/** Options for {@linkcode denoise}. */
export interface DenoiseOptions {
  /** The width of the square that slopes are averaged over. An even one is rounded up. */
  window?: number;
  /** Slopes that differ by more than this, beyond what noise explains, are kept apart. */
  angle?: number;
  /** How many times the heights are fitted to the smoothed slopes. */
  passes?: number;
  /** The most that a cell may move. Default: three times the noise, held between 2 m and two cells. */
  maxChange?: number;
}

/**
 * Smooths away noise, and keeps cliffs, ridges and road cuts.
 *
 * @example
 * ```ts
 * import { build, denoise, mountains } from "../../mod.ts";
 * await build(mountains().pipe(denoise, { maxChange: 0.5 }), { size: 64 });
 * ```
 */
export const denoise: Filter<DenoiseOptions> = filter({
  name: "denoise",
  url: import.meta.url,
  summary: "Smooths away noise, and keeps cliffs, ridges and road cuts.",
  details: "It averages each slope with those near it that are alike, and fits the heights to " +
    "the result (Lindsay, Francioni and Cockburn 2019). It measures the map's noise first, to " +
    "tell noise from edges. It works in cells.",
  options: {
    window: integer(
      "The width of the square that slopes are averaged over. An even one is rounded up.",
      { default: 11, min: 3, max: 51, unit: "cells" },
    ),
    angle: number(
      "Slopes that differ by more than this, beyond what noise explains, are kept apart.",
      { default: 15, min: 1, max: 80, unit: "°" },
    ),
    passes: integer("How many times the heights are fitted to the smoothed slopes.", {
      default: 3,
      min: 1,
      max: 50,
    }),
    maxChange: metres(
      "The most that a cell may move. Default: three times the noise, held between 2 m and two cells.",
    ),
  },
  reportsChange: true,
  surveys: true,
  endless: { instead: "use smooth-curvature" },
  async prepare({ input, grid, options, note, breathe }) {
    const { range, holes } = input, unit = input.metresPerUnit();
    const noise = await noiseLevel(input, { breathe });
    note(`measured ${figure(noise * unit, 2)} m of noise`, { noise: noise * unit });
    const sizes = await cellSizesOf(grid);
    const maxChange = (options.maxChange ?? usualChange(grid.cell, noise * unit)) / unit;
    const how = denoisingOf(options, { sizes, unit, maxChange, noise, range });
    return { ...how, holes, slow: isSlow(how, grid) };
  },
  kernel: (out, { input, grid, prepared }) => removeNoise(out, input, grid, prepared),
});
