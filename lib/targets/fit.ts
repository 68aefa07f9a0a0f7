import { resampleInto, sourceRegion } from "../maths/resample.ts";
import { remapped } from "../model/georeference.ts";
import { describeGrid, type Grid, type Pair } from "../model/grid.ts";
import { type Reshaper, reshaper } from "../model/node.ts";
import { WORLD_OPTIONS } from "../model/world.ts";
import { tilesAlong } from "../tiles/layout.ts";
import type { Lattice, Target, TargetName } from "./target.ts";
import { sideFor, TARGETS } from "./targets.ts";

interface FitOptions {
  engine?: TargetName;
  tileSize?: number;
}

/** The grid that an engine accepts for a map. Both have the same centre. */
export function fittedGrid(from: Grid, { engine, tileSize }: FitOptions): Grid {
  const target = TARGETS[engine!];
  const to = { ...from, ...target.lattice?.(from) ?? squares(from, target, tileSize) };
  const [x, y] = stepsBetween(from, to);
  const [left, top] = [(from.width - to.width * x) / 2, (from.height - to.height * y) / 2];
  return { ...to, geo: from.geo && remapped(from.geo, [left, x, 0, top, 0, y]) };
}

/** Resamples what an output writes, for the world's `for`. */
export const fit: Reshaper<FitOptions> = reshaper({
  name: "fit",
  url: import.meta.url,
  summary: "Fits heights to a size that a game engine accepts.",
  options: { engine: WORLD_OPTIONS.for, tileSize: WORLD_OPTIONS.tileSize },
  grid: ({ from, options }) => fittedGrid(from, options),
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

/** New vertices run from one edge of the map to the other, so the engine has the map's extent. */
function squares({ width, height, cell }: Grid, target: Target, tileSize?: number): Lattice {
  const { overlap } = target.tiles;
  const [across, down] = [width, height].map((cells, axis) => {
    const count = tileSize
      ? tilesAlong(cells, tileSize, overlap) * (tileSize - overlap) + overlap
      : sideFor(target, Math.max(width, height));
    return { count, spacing: count === cells ? cell[axis] : cells * cell[axis] / (count - 1) };
  });
  return { width: across.count, height: down.count, cell: [across.spacing, down.spacing] };
}

function stepsBetween(from: Grid, to: Grid): Pair {
  return [to.cell[0] / from.cell[0], to.cell[1] / from.cell[1]];
}
