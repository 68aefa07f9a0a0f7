// Marching squares, a row at a time. A square's corners are the centres of four cells.
import { hotLoop } from "../maths/hot_loop.ts";
import type { Input } from "../model/definition.ts";
import { rowOf } from "../model/field.ts";

/** A contour line, with higher ground on its right. A ring ends on its first point. */
export interface Line {
  /** Its place among the levels. */
  readonly level: number;
  /** x and y in turn, in cells from the map's top left corner. */
  readonly points: number[];
}

interface Point {
  readonly x: number;
  readonly y: number;
  next?: Point;
}

/** A line that is still growing. `start` and `end` are the sides of squares at which it stops. */
interface Strand {
  readonly level: number;
  first: Point;
  last: Point;
  start: number;
  end: number;
}

/** How many points the lines have, about, found much faster than the lines themselves. */
export async function countPoints(input: Input, perHeight: number): Promise<number> {
  let count = 0;
  for await (const { rows, field } of input.strips({ reach: 1 })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      const row = rowOf(field, y);
      count += crossings(row.subarray(1), row, perHeight);
      if (y > 0) count += crossings(row, rowOf(field, y - 1), perHeight);
    }
  }
  return count;
}

const crossings = hotLoop((a: Float32Array, b: Float32Array, perHeight: number) => {
  let count = 0;
  for (let i = 0; i < a.length; i++) {
    count += Math.abs(Math.floor(a[i] * perHeight) - Math.floor(b[i] * perHeight)) || 0;
  }
  return count;
});

/** The lines at some rising heights, in batches. They stop at the map's edge and at holes. */
export async function* trace(input: Input, heights: Float32Array): AsyncGenerator<Line[]> {
  const tracer = new Tracer(input.grid.width, heights);
  for await (const { rows, field } of input.strips({ reach: 1 })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) yield tracer.addRow(rowOf(field, y), y);
  }
  yield* tracer.rest();
}

const rankRow = hotLoop((ranks: Int32Array, row: Float32Array, heights: Float32Array) => {
  for (let i = 0, rank = 0; i < row.length; i++) {
    while (rank < heights.length && heights[rank] <= row[i]) rank++;
    while (rank > 0 && heights[rank - 1] > row[i]) rank--;
    ranks[i] = Number.isNaN(row[i]) ? -1 : rank;
  }
});

class Tracer {
  readonly #heights: Float32Array;
  readonly #above: Float32Array;
  /** For each cell of the last two rows, the number of levels that it reaches, or -1 for a hole. */
  #ranks: Int32Array[];
  readonly #byStart = new Map<number, Strand>();
  readonly #byEnd = new Map<number, Strand>();
  /** The heights of the square in hand, clockwise from its top left. */
  readonly #corners = new Float64Array(4);
  #rings: Line[] = [];

  constructor(width: number, heights: Float32Array) {
    this.#heights = heights;
    this.#above = new Float32Array(width);
    this.#ranks = [new Int32Array(width), new Int32Array(width).fill(-1)];
  }

  /** Takes the next row, and gives the rings that it closes. */
  addRow(row: Float32Array, y: number): Line[] {
    const [upper, lower] = this.#ranks.reverse();
    const above = this.#above, corners = this.#corners;
    rankRow(lower, row, this.#heights);
    this.#rings = [];
    for (let x = 0; x + 1 < row.length; x++) {
      const low = Math.min(upper[x], upper[x + 1], lower[x], lower[x + 1]);
      const high = Math.max(upper[x], upper[x + 1], lower[x], lower[x + 1]);
      if (low === high || low < 0) continue;
      corners[0] = above[x];
      corners[1] = above[x + 1];
      corners[2] = row[x + 1];
      corners[3] = row[x];
      for (let level = low; level < high; level++) this.#crossSquare(x, y - 1, level);
    }
    above.set(row);
    return this.#rings;
  }

  /** The lines that never closed. */
  *rest(): Generator<Line[]> {
    for (const strand of this.#byStart.values()) yield linesOf(strand);
  }

  /** Side n runs clockwise from corner n. A line comes in where a side falls, and out at a rise. */
  #crossSquare(x: number, y: number, level: number): void {
    const corners = this.#corners, height = this.#heights[level];
    // At a saddle, the middle decides whether the two high corners are joined.
    const turn = corners[0] + corners[1] + corners[2] + corners[3] >= 4 * height ? 1 : 3;
    for (let entry = 0; entry < 4; entry++) {
      if (corners[entry] < height || corners[entry + 1 & 3] >= height) continue;
      let exit = entry + turn & 3;
      while (corners[exit] >= height || corners[exit + 1 & 3] < height) exit = exit + turn & 3;
      this.#join(x, y, level, entry, exit);
    }
  }

  #join(x: number, y: number, level: number, entry: number, exit: number): void {
    const start = this.#keyOf(x, y, level, entry), end = this.#keyOf(x, y, level, exit);
    const before = this.#byEnd.get(start), after = this.#byStart.get(end);
    if (before) this.#byEnd.delete(start);
    if (after) this.#byStart.delete(end);
    if (before && before === after) {
      before.last.next = { x: before.first.x, y: before.first.y };
      this.#rings.push(...linesOf(before));
      return;
    }
    const from = before?.last ?? this.#pointOn(x, y, level, entry);
    const to = from.next = after?.first ?? this.#pointOn(x, y, level, exit);
    const strand = {
      level,
      first: before?.first ?? from,
      last: after?.last ?? to,
      start: before?.start ?? start,
      end: after?.end ?? end,
    };
    this.#byStart.set(strand.start, strand);
    this.#byEnd.set(strand.end, strand);
  }

  /** A number for a level on a side, which the squares on both sides of it agree on. */
  #keyOf(x: number, y: number, level: number, side: number): number {
    const corner = (side === 2 ? y + 1 : y) * this.#above.length + (side === 1 ? x + 1 : x);
    return (2 * corner + (side & 1)) * this.#heights.length + level;
  }

  #pointOn(x: number, y: number, level: number, side: number): Point {
    const from = this.#corners[side], to = this.#corners[side + 1 & 3];
    const along = (this.#heights[level] - from) / (to - from);
    return {
      x: x + 0.5 + (side === 0 ? along : side === 1 ? 1 : side === 2 ? 1 - along : 0),
      y: y + 0.5 + (side === 0 ? 0 : side === 1 ? along : side === 2 ? 1 : 1 - along),
      next: undefined,
    };
  }
}

/** Cells that lie exactly on a level repeat points, and a summit there gives no line at all. */
function linesOf({ level, first }: Strand): Line[] {
  const points = [first.x, first.y];
  for (let point = first; point.next; point = point.next) {
    const { x, y } = point.next;
    if (x !== point.x || y !== point.y) points.push(x, y);
  }
  return points.length > 2 ? [{ level, points }] : [];
}
