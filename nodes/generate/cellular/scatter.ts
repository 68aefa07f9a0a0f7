import type { Pair } from "../../../lib/core/grid.ts";
import { hash } from "../../../lib/core/hash.ts";

/** How landforms are strewn over a grid. */
export interface Scatter {
  /** A cell's width and height, in spacings. */
  step: Pair;
  /** How far into its cell a sample lies. */
  offset: number;
  jitter: number;
  density: number;
  seed: number;
}

/** Visits the unit squares within `reach` of some bounds, row by row, each with its own seed. */
export function squaresNear(
  [left, top, right, bottom]: number[],
  reach: number,
  seed: number,
  visit: (column: number, row: number, seed: number) => void,
): void {
  const column = Math.floor(left - reach), columns = Math.floor(right + reach) - column;
  const row = Math.floor(top - reach), rows = Math.floor(bottom + reach) - row;
  // Counted from 0, since far enough out, adding 1 no longer changes a position.
  for (let j = 0; j <= rows; j++) {
    const rowSeed = hash(seed, row + j);
    for (let i = 0; i <= columns; i++) visit(column + i, row + j, hash(rowSeed, column + i));
  }
}
