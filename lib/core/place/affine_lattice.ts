// Mappings that take no projection: within one system, or of a map that has no place.

import { apply, inverse, type Transform } from "../georeference.ts";
import type { Grid, Pair } from "../grid.ts";
import { suitsSpline } from "../resample.ts";
import { COLUMN, type Lattice, latticeOf, ROW, type Sampling } from "./piece.ts";
import { copiesOf } from "./quadtree.ts";

export type Size = Pick<Grid, "width" | "height">;

/** Cells line up if they are within this share of a cell all over the map, as headers round. */
export const SLACK = 0.002;

/** The lattice of a transform from a new grid's cells to an old one's. It needs no place. */
export function affineLattice(to: Size, from: Size, toOld: Transform, lap?: Pair): Lattice {
  // Whether cells line up is judged where the grids meet, which may be far from the new one's corner.
  const [x, y] = apply(inverse(toOld), ...middleOf(from))
    .map((value, n) => Math.min(Math.max(value, 0), n ? to.height : to.width));
  const most = lap ? Infinity : Math.max(from.width, from.height);
  const axes = [toOld.slice(0, 3), toOld.slice(3)].map(([start, across, down]) => {
    const [i, j] = [Math.round(across), Math.round(down)];
    const offset = start + (across - i) * x + (down - j) * y, whole = Math.round(offset);
    const drift = Math.abs(across - i) * Math.min(to.width, most) +
      Math.abs(down - j) * Math.min(to.height, most);
    const linesUp = Math.abs(i) + Math.abs(j) === 1 && drift < SLACK &&
      Math.abs(offset - whole) < SLACK;
    return { linesUp, factors: linesUp ? [whole, i, j] : [start, across, down] };
  });
  const factors = axes.flatMap(({ factors: [start, i, j] }) => [start, i, 0, j, 0, 0, 0, 0, 0]);
  const sampling = samplingOf(from, lap, stepsOf(toOld));
  const pieces = copiesOf(Float64Array.of(0, 0, to.width, to.height, ...factors), sampling, lap);
  const copies = axes.every(({ linesUp }) => linesUp) &&
    pieces.every((piece) => Number.isInteger(piece[COLUMN]) && Number.isInteger(piece[ROW]));
  return latticeOf(copies ? { ...sampling, method: "copy" } : sampling, pieces);
}

/** How to sample a grid, given the typical steps from one new cell to the next. */
export function samplingOf({ width, height }: Size, lap: Pair | undefined, steps: Pair): Sampling {
  const columns = lap?.[1] === 0 ? Math.abs(lap[0]) : 0;
  const period = Number.isInteger(columns) && columns <= width ? columns : 0;
  const method = suitsSpline([1 / steps[0], 1 / steps[1]]) ? "spline" : "cubic";
  return { width, height, period, method };
}

/** The old columns and rows that a new cell spans. */
export function stepsOf([, a, b, , c, d]: Transform): Pair {
  return [Math.hypot(a, b), Math.hypot(c, d)];
}

export function middleOf({ width, height }: Size): Pair {
  return [width / 2, height / 2];
}
