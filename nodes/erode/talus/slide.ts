import { type Field, rowOf } from "../../../lib/core/field.ts";
import { between, type Region } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { reusedMemory } from "../../../lib/core/scratch.ts";
import type { Squares } from "./squares.ts";

/**
 * A tile and its margin, inside a ring of holes. It holds only the last few `rows` that were loaded.
 * A square goes by its top left cell.
 */
export interface Slide extends Region {
  readonly rows: number;
  readonly heights: Float64Array;
  /** Where each cell is heading. */
  readonly ahead: Float64Array;
  /** Each cell's first height, plus what the flows bring, less what they take. */
  readonly target: Float64Array;
  /**
   * For each cut of a square into two triangles, the flow along x and y in the one with its left
   * and near sides, and then in the one with its right and far sides. A flow along y goes from near
   * to far. Cut 0 has the top as its near side, and cut 1 is the same upside down.
   */
  readonly flows: readonly Float64Array[];
  /** The shapes of each row's squares. */
  readonly squares: Squares[][];
  /** Each row's spans of squares that are awake, in order, as a start and an end for each. */
  readonly awake: number[][];
}

/** The memory that a slide takes for each cell that it holds. */
export const SLIDE_BYTES = 88;

/** A slide around a region, with no row loaded yet. */
export function slideAround({ x, y, width, height }: Region, rows: number): Slide {
  const region = between(x - 1, y - 1, x + width + 1, y + height + 1);
  const cells = region.width * Math.min(rows, region.height);
  const memory = reusedMemory(SLIDE_BYTES * cells);
  return {
    x: region.x,
    y: region.y,
    width: region.width,
    height: region.height,
    rows,
    ahead: new Float64Array(memory, 0, cells),
    heights: new Float64Array(memory, 8 * cells, cells),
    target: new Float64Array(memory, 16 * cells, cells),
    flows: [24, 56].map((offset) => new Float64Array(memory, offset * cells, 4 * cells)),
    squares: [],
    awake: [],
  };
}

/** Where the map's cell (x, y) is in a slide's arrays. */
export function placeOf(slide: Slide, x: number, y: number): number {
  return (y - slide.y) % slide.rows * slide.width + x - slide.x;
}

/** The shapes of the squares in a row that is held. */
export function squaresAt(slide: Slide, y: number): Squares[] {
  return slide.squares[(y - slide.y) % slide.rows];
}

/** The spans of squares that are awake in a row that is held. */
export function awakeAt(slide: Slide, y: number): number[] {
  return slide.awake[(y - slide.y) % slide.rows];
}

/** Puts a row of ground at rest in place of the oldest. */
export function loadRow(slide: Slide, y: number, input: Field, squares: Squares[]): void {
  const { x, width } = slide, slot = (y - slide.y) % slide.rows;
  const from = slot * width, to = from + width;
  // The oldest row had flows only where it was awake. Memory that is new to the slide may have any.
  const used = slide.awake[slot] ?? [x, x + width];
  for (let n = 0; n < used.length; n += 2) {
    const first = from + used[n] - x, end = from + used[n + 1] - x;
    for (const flows of slide.flows) flows.fill(0, 4 * first, 4 * end);
  }
  slide.squares[slot] = squares;
  slide.awake[slot] = [];
  const inside = y > slide.y && y < slide.y + slide.height - 1;
  for (const cells of [slide.heights, slide.ahead, slide.target]) {
    if (inside) cells[from] = cells[to - 1] = NaN;
    else cells.fill(NaN, from, to);
  }
  if (inside) putRow(slide, from + 1, rowOf(input, y, between(x + 1, y, x + width - 1, y)));
}

const putRow = hotLoop(({ heights, ahead, target }: Slide, first: number, row: Float32Array) => {
  for (let i = 0, k = first; i < row.length; i++, k++) heights[k] = ahead[k] = target[k] = row[i];
});
