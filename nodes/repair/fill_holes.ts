import { intersection } from "../../lib/core/grid.ts";
import { DrumlinError } from "../../lib/core/errors.ts";
import { copyRegion, holesIn, rowOf } from "../../lib/core/field.ts";
import { type Filter, filter } from "../../lib/engine/node.ts";
import { flag } from "../../lib/core/options/kinds.ts";
import { number } from "../../lib/core/options/numbers.ts";
import {
  fillHolesIn,
  overviewOf,
  overviewSamples,
  reachOf,
} from "../../lib/algorithms/repair/fill.ts";
import { describeHoles, fillRuns, HoleLabeller } from "../../lib/algorithms/repair/holes.ts";
import { addSamples } from "../../lib/algorithms/repair/samples.ts";
import { counted } from "../../lib/core/text.ts";

/** Options for {@linkcode fillHoles}. */
export interface FillHolesOptions {
  /** Leaves the outside: holes that are joined to the map's edge, such as an empty border. */
  voidsOnly?: boolean;
  /** Fills only the inner voids of up to this area, and leaves the outside too. */
  maxArea?: number;
}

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
  options: {
    voidsOnly: flag(
      "Leaves the outside: holes that are joined to the map's edge, such as an empty border.",
    ),
    maxArea: number("Fills only the inner voids of up to this area, and leaves the outside too.", {
      above: 0,
      unit: "m²",
    }),
  },
  surveys: true,
  expect: () => ({ holes: 0 }),
  endless: true,
  async prepare({ input, grid, options: { voidsOnly, maxArea }, breathe, reserve, note }) {
    const unchanged = { range: input.range, holes: false, reach: 0, fill: undefined };
    if (!input.holes) return unchanged;
    const { min, max, holes } = await input.statistics();
    if (holes === 0) return { ...unchanged, finite: true };
    if (Number.isNaN(min)) {
      throw new DrumlinError("every cell is a hole, so there is no height to fill them from");
    }
    // The nudge takes in a void whose area is the limit, but for rounding.
    const largest = (maxArea ?? Infinity) / (grid.cell[0] * grid.cell[1]) * (1 + 1e-9);
    const keeping = voidsOnly || maxArea ? { largest, reserve } : undefined;
    const labeller = new HoleLabeller(grid, keeping), samples = overviewSamples(grid);
    for await (const { rows, field } of input.strips()) {
      for (let y = rows.y; y < rows.y + rows.height; y++) {
        addSamples(samples, field, { ...rows, y, height: 1 });
        labeller.addRow(rowOf(field, y, rows));
        if (y % 64 === 63) await breathe();
      }
    }
    const advice = labeller.holes.border && !keeping ? " (--voids-only leaves the outside)" : "";
    note(`found ${describeHoles(labeller.holes)}${advice}`, { ...labeller.holes });
    const overview = overviewOf(samples, grid.cell), kept = labeller.keptRuns();
    const fill = { overview, bounds: [min, max] as const, kept }, reach = reachOf(samples.side);
    // Bands grow with the reach.
    const slow = reach > 100;
    return { ...unchanged, holes: kept.length > 0, finite: true, reach, scratch: 2, slow, fill };
  },
  kernel(out, { input, grid, prepared: { fill }, counted: parts }) {
    copyRegion(out, input);
    if (!fill) return 0;
    // With a height for the while, the holes to leave are not solved for.
    fillRuns(out, fill.kept, grid.width, 0);
    const count = parts.reduce((sum, part) => sum + holesIn(out, intersection(out, part)), 0);
    fillHolesIn(out, input, grid, fill.overview, fill.bounds);
    fillRuns(out, fill.kept, grid.width, NaN);
    return count;
  },
  report: (counts, { options }) =>
    "mask" in options && options.mask
      ? undefined
      : `filled ${counted(counts.reduce((a, b) => a + b, 0), "cell")}`,
});
