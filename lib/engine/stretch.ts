import { resampleInto, sourceRegion } from "../core/resample.ts";
import type { Grid } from "../core/grid.ts";
import { type Reshaper, reshaper } from "./node.ts";

/** A larger map costs too much to compute for an overview of it. */
const MOST_CELLS = 4100 ** 2;

/** Whether two grids cover the same ground, and the first is small enough to be stretched. */
export function canStretch(from: Grid, to: Grid): boolean {
  const alike = (side: "width" | "height", axis: number) =>
    Math.abs(from[side] * from.cell[axis] / (to[side] * to.cell[axis]) - 1) < 1e-9;
  return !from.endless && !to.endless && from.width * from.height <= MOST_CELLS &&
    alike("width", 0) && alike("height", 1);
}

/** Puts a file's heights on the grid that a job wants, for a mask or another `resolution`. */
export const stretch: Reshaper<Record<never, never>> = reshaper({
  name: "stretch",
  url: import.meta.url,
  summary: "Fits heights to another grid.",
  options: {},
  grid: ({ from }): Grid => from,
  prepare: ({ input }) => ({ range: input.range, holes: input.holes, from: input.grid }),
  needs: (region, { grid, prepared }) => sourceRegion(region, prepared.from, grid),
  kernel: (out, { input, grid, prepared }) => resampleInto(out, input, prepared.from, grid),
});
