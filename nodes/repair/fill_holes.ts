import { DrumlinError } from "../../lib/errors.ts";
import { copyRegion, holesIn } from "../../lib/model/field.ts";
import { type Filter, filter } from "../../lib/model/node.ts";
import { fillHolesIn, overviewOf, overviewSamples, reachOf } from "../../lib/repair/fill.ts";
import { overlap } from "../../lib/repair/padded.ts";
import { addSamples } from "../../lib/repair/samples.ts";
import { counted } from "../../lib/text.ts";

/** Options for {@linkcode fillHoles}. */
export type FillHolesOptions = Record<never, never>;

/**
 * Fills holes with a smooth surface that meets their rims.
 *
 * @example
 * ```ts
 * import { build, fillHoles, heightmap } from "../../mod.ts";
 * const holed = heightmap({ width: 3, height: 1, data: Float32Array.of(10, NaN, 12) });
 * await build(fillHoles(holed));
 * ```
 */
export const fillHoles: Filter<FillHolesOptions> = filter({
  name: "fill-holes",
  url: import.meta.url,
  summary: "Fills holes with a smooth surface that meets their rims.",
  details: "The surface carries on the slope at the rim, so it leaves no crease, and stays " +
    "between the map's lowest and highest heights. Other cells do not change.",
  options: {},
  surveys: true,
  async prepare({ input, grid, breathe }) {
    const unchanged = { range: input.range, holes: false, reach: 0, fill: undefined };
    if (!input.holes) return unchanged;
    const { min, max, holes } = await input.statistics();
    if (holes === 0) return { ...unchanged, finite: true };
    if (Number.isNaN(min)) {
      throw new DrumlinError("every cell is a hole, so there is no height to fill them from");
    }
    const samples = overviewSamples(grid);
    for await (const { rows, field } of input.strips()) {
      addSamples(samples, field, rows);
      await breathe();
    }
    const fill = { overview: overviewOf(samples, grid.cell), bounds: [min, max] as const };
    return { ...unchanged, finite: true, reach: reachOf(samples.side), scratch: 2, fill };
  },
  kernel(out, { input, grid, prepared: { fill }, counted: parts }) {
    copyRegion(out, input);
    if (!fill) return 0;
    fillHolesIn(out, input, grid, fill.overview, fill.bounds);
    return parts.reduce((sum, part) => sum + holesIn(input, overlap(out, part)), 0);
  },
  report: (counts, { options }) =>
    "mask" in options && options.mask
      ? undefined
      : `filled ${counted(counts.reduce((a, b) => a + b, 0), "cell")}`,
});
