import { resampleInto, sourceRegion } from "../maths/resample.ts";
import { remapped } from "../model/georeference.ts";
import { describeGrid, type Grid, type Pair } from "../model/grid.ts";
import { type Reshaper, reshaper } from "../model/node.ts";
import { WORLD_OPTIONS } from "../model/world.ts";
import type { TargetName } from "./target.ts";
import { TARGETS } from "./targets.ts";

/** The grid that an engine accepts for a map. Both have the same centre. */
export function fittedGrid(from: Grid, engine: TargetName): Grid {
  const to = { ...from, ...TARGETS[engine].lattice(from) };
  const [x, y] = stepsBetween(from, to);
  const [left, top] = [(from.width - to.width * x) / 2, (from.height - to.height * y) / 2];
  return { ...to, geo: from.geo && remapped(from.geo, [left, x, 0, top, 0, y]) };
}

/** Resamples what an output writes, for the world's `for`. */
export const fit: Reshaper<{ engine: TargetName }> = reshaper({
  name: "fit",
  url: import.meta.url,
  summary: "Fits heights to a size that a game engine accepts.",
  options: { engine: WORLD_OPTIONS.for },
  grid: ({ from, options }) => fittedGrid(from, options.engine!),
  prepare({ input: { grid: from, range, holes }, grid, options, note }) {
    note(
      `${describeGrid(from)} become ${describeGrid(grid)}, for ${TARGETS[options.engine!].title}`,
    );
    return { range, holes, from, steps: stepsBetween(from, grid) };
  },
  needs: (region, { grid, prepared: { from, steps } }) => sourceRegion(region, from, grid, steps),
  kernel: (out, { input, grid, prepared: { from, steps } }) =>
    resampleInto(out, input, from, grid, steps),
});

function stepsBetween(from: Grid, to: Grid): Pair {
  return [to.cell[0] / from.cell[0], to.cell[1] / from.cell[1]];
}
