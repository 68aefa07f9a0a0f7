import { UsageError } from "../../lib/core/errors.ts";
import { resampleInto, sourceRegion } from "../../lib/core/resample.ts";
import { checkSize, type Pair, resized } from "../../lib/core/grid.ts";
import { type Reshaper, reshaper } from "../../lib/engine/node.ts";
import { cellSize, mapSize } from "../../lib/core/options/numbers.ts";

/** Options for {@linkcode resample}. */
export interface ResampleOptions {
  /** The new width and height, in cells. */
  size?: number | Pair;
  /** The new size of a cell, in metres. It is adjusted so that whole cells span the ground. */
  cell?: number | Pair;
}

/**
 * Cuts the same ground into more or fewer cells.
 *
 * @example
 * ```ts
 * import { build, resample, waves } from "../../mod.ts";
 * await build(waves().pipe(resample, { size: 33 }), { size: 64 });
 * ```
 */
export const resample: Reshaper<ResampleOptions> = reshaper({
  name: "resample",
  url: import.meta.url,
  summary: "Cuts the same ground into more or fewer cells.",
  details: "Give `size` or `cell`. Shrinking averages, so it does not alias. Enlarging follows a " +
    "cubic that never overshoots; past 2.5 times it is a spline that shows no facets, and " +
    "rounds off sharp summits. Holes do not spread.",
  options: {
    size: mapSize("The new width and height, in cells."),
    cell: cellSize(
      "The new size of a cell, in metres. It is adjusted so that whole cells span the ground.",
    ),
  },
  settle({ size, cell }) {
    if (!size === !cell) throw new UsageError("give either size or cell");
  },
  grid({ options: { size, cell }, from }) {
    const [width, height] = size ?? [from.width, from.height]
      .map((cells, axis) => Math.max(1, Math.round(cells * from.cell[axis] / cell![axis])));
    checkSize({ width, height }, UsageError);
    return resized(from, width, height);
  },
  prepare: ({ input }) => ({ range: input.range, holes: input.holes, from: input.grid }),
  needs: (region, { grid, prepared }) => sourceRegion(region, prepared.from, grid),
  kernel: (out, { input, grid, prepared }) => resampleInto(out, input, prepared.from, grid),
});
