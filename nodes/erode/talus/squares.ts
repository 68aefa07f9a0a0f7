import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { type CellSizes, runsInRow } from "../../../lib/core/place/cell_sizes.ts";

/**
 * Squares of a row that have one shape. Steepness in them is the rise over their own shorter side,
 * so that small cells in one part of a map do not slow the passes in the rest.
 */
export interface Squares {
  /** The first column, and the one after the last. */
  start: number;
  end: number;
  /** The steepness of a rise of 1 to the next column, and of one square to the row. */
  scaleX: number;
  scaleY: number;
  /** How much of the steepness along the row a skewed cell adds to that across it. */
  lean: number;
  /** Their shorter side, as a share of that of the grid's cell. */
  side: number;
  /** A bound on how strongly the ground answers a flow, which limits a pass's step. */
  stiffness: number;
}

/** The squares that have `length` cells of a row, from (x, y) on, at their top left. */
export function squaresInRow(
  { cell }: Grid,
  sizes: CellSizes | undefined,
  [x, y]: Pair,
  length: number,
): Squares[] {
  return runsInRow(sizes, cell, [x, y + 0.5], length).map((run) => {
    const { start, end, cell: [width], shear, depth } = run, shorter = Math.min(width, depth);
    const scaleX = shorter / width, scaleY = shorter / depth, lean = -shear / depth;
    const stiffness = 16 * (scaleX ** 2 + (scaleY + Math.abs(lean) * scaleX) ** 2);
    return { start, end, scaleX, scaleY, lean, side: shorter / Math.min(...cell), stiffness };
  });
}
