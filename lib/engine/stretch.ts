import { resampleInto, sourceRegion } from "../core/resample.ts";
import type { Grid } from "../core/grid.ts";
import { type Reshaper, reshaper } from "./node.ts";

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
