// Which of a node's inputs sets its grid, and which others may be brought onto that grid.

import { UsageError } from "../core/errors.ts";
import { describeGrid, type Grid, sameGrid } from "../core/grid.ts";
import { isWeight } from "./weights.ts";

/** A grid that a file or a reshaper fixes, and the name that messages give its origin. */
export interface Anchor {
  grid: Grid;
  label: string;
}

/**
 * The grid of a node: that of the first input that has one. Masks and lists of inputs never set it.
 * Another input is on the same cells, has a place as that one does, or is a plain image.
 */
export function sharedAnchor(inputs: [name: string, anchor?: Anchor][]): Anchor | undefined {
  const [first, ...others] = inputs
    .flatMap(([name, anchor]) => !isWeight(name) && anchor ? [anchor] : []);
  if (!first) return undefined;
  const shared = [first, ...others].find(({ grid }) => grid.geo && sameGrid(grid, first.grid)) ??
    first;
  const other = others.find(({ grid }) =>
    !sameGrid(grid, shared.grid) && !(grid.geo ? shared.grid.geo : grid.cellAssumed)
  );
  if (!other) return shared;
  const sameSize = first.grid.width === other.grid.width && first.grid.height === other.grid.height;
  const [placed, unplaced] = first.grid.geo ? [first, other] : [other, first];
  throw new UsageError(
    `${first.label} has ${describeGrid(first.grid)}, but ${other.label} has ` +
      describeGrid(other.grid) +
      (placed.grid.geo ? `, and ${unplaced.label} does not say where it lies` : "") +
      "; use resample to put them on one grid" +
      (sameSize ? ", or give read the cell that a file does not state" : ""),
  );
}

/** Whether two grids are alike to the bit, which takes no knowledge of their systems to tell. */
export function identical(a: Grid, b: Grid): boolean {
  const [one, other] = [a, b].map(({ width, height, cell, geo }) => [width, height, cell, geo]);
  return a === b || JSON.stringify(one) === JSON.stringify(other);
}

/** What to tell of a second input that is stretched over a map, where that may be a surprise. */
export function stretchNote(name: string, { grid, label }: Anchor, map: Grid): string | undefined {
  const stretched = `stretched ${label} over the map`;
  if (grid.geo && !map.geo && !sameGrid(grid, map)) return `${stretched}, which has no place`;
  const sameSize = grid.width === map.width && grid.height === map.height;
  return sameSize || isWeight(name) ? undefined : `${stretched}, as it has no place and no scale`;
}
