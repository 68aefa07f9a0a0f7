// Marching squares, a row at a time. A square's corners are the centres of four cells.
import type { Resource } from "../../core/portable.ts";
import { List } from "../../engine/list.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import type { Input, Tools } from "../../core/definition.ts";
import { rowOf } from "../../core/field.ts";
import { crossingOf, NONE, OpenLines, type Polyline, STEP_X, STEP_Y } from "./open_lines.ts";

const TOP = 0, RIGHT = 1, BOTTOM = 2, LEFT = 3;

/** About this many squares and segments are traced between two chances to cancel. */
const WORK_AT_ONCE = 2 ** 16;

/** How many points the lines have, about, found much faster than the lines themselves. */
export async function countPoints(
  input: Input,
  perHeight: number,
  { breathe }: Pick<Tools, "breathe">,
): Promise<number> {
  let count = 0;
  for await (const { rows, field } of input.strips({ reach: 1 })) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      const row = rowOf(field, y);
      count += crossings(row.subarray(1), row, perHeight);
      if (y > 0) count += crossings(row, rowOf(field, y - 1), perHeight);
      if (y % Math.ceil(WORK_AT_ONCE / row.length) === 0) await breathe();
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

/**
 * The lines at some rising heights, in batches, each of which must be used up before the next. They
 * stop at the map's edge and at holes. `beforeGrowing` is told of all the memory that is taken.
 */
export async function* trace(
  input: Pick<Input, "grid" | "strips">,
  heights: Float32Array,
  beforeGrowing: (bytes: number) => void,
): AsyncGenerator<Iterable<Polyline>> {
  const { width, height } = input.grid;
  const tracer = new Tracer(width, heights, beforeGrowing);
  try {
    for await (const { rows, field } of input.strips({ reach: 1 })) {
      for (let y = rows.y; y < rows.y + rows.height; y++) {
        for (const runs of tracer.addRow(rowOf(field, y), y)) yield runs;
      }
    }
    // A row of holes closes every line that is left.
    yield* tracer.addRow(undefined, height);
    yield tracer.lines.takeFinished();
  } finally {
    tracer.dispose();
  }
}

const rankRow = hotLoop((ranks: Int32Array, row: Float32Array, heights: Float32Array) => {
  for (let i = 0, rank = 0; i < row.length; i++) {
    while (rank < heights.length && heights[rank] <= row[i]) rank++;
    while (rank > 0 && heights[rank - 1] > row[i]) rank--;
    ranks[i] = Number.isNaN(row[i]) ? -1 : rank;
  }
});

class Tracer implements Resource {
  readonly lines: OpenLines;
  readonly #heights: Float32Array;
  readonly #above: Float32Array;
  /** For each cell of the last two rows, the number of levels that it reaches, or -1 for a hole. */
  readonly #ranks: Int32Array[];
  /** 1 for each square that has no hole at a corner: in this row so far, and beyond in the last. */
  readonly #whole: Uint8Array;
  /** The ends on the top and the bottom of this row of squares, by column and then by level. */
  readonly #waiting: List<Int32Array<ArrayBuffer>>[];
  #nextWaiting = 0;
  /** For each level, the end on the right side of the last square. */
  readonly #beside: Int32Array;
  /** The heights of the square in hand, clockwise from its top left, and the end on each side. */
  readonly #corners = new Float64Array(4);
  readonly #ends = new Int32Array(4).fill(NONE);
  #wholeOnRight = false;
  #work = 0;

  constructor(width: number, heights: Float32Array, beforeGrowing: (bytes: number) => void) {
    beforeGrowing(13 * width);
    this.lines = new OpenLines(beforeGrowing);
    this.#heights = heights;
    this.#above = new Float32Array(width);
    this.#ranks = [new Int32Array(width), new Int32Array(width).fill(-1)];
    this.#whole = new Uint8Array(width);
    this.#waiting = [0, 1].map(() => new List(Int32Array, beforeGrowing));
    this.#beside = new Int32Array(heights.length);
  }

  dispose(): void {
    for (const held of [this.lines, ...this.#waiting]) held.dispose();
  }

  /** Takes the next row, or one of holes, and now and then gives the lines that are whole. */
  *addRow(row: Float32Array | undefined, y: number): Generator<Iterable<Polyline>> {
    const [, lower] = this.#ranks.reverse();
    if (row) rankRow(lower, row, this.#heights);
    else lower.fill(-1);
    this.#waiting.reverse()[1].length = this.#nextWaiting = 0;
    for (let x = 0; x + 1 < lower.length;) {
      x = this.#crossSquares(row ?? this.#above, x, y - 1);
      if (this.#work < WORK_AT_ONCE) continue;
      this.#work = 0;
      yield this.lines.takeFinished();
    }
    if (row) this.#above.set(row);
  }

  /** Goes along a row of squares until it ends or enough work is done, and gives the next column. */
  #crossSquares(row: Float32Array, x: number, y: number): number {
    const [upper, lower] = this.#ranks;
    const above = this.#above, corners = this.#corners, whole = this.#whole;
    let work = this.#work;
    for (; x + 1 < row.length && work < WORK_AT_ONCE; x++, work++) {
      const low = Math.min(upper[x], upper[x + 1], lower[x], lower[x + 1]);
      const high = Math.max(upper[x], upper[x + 1], lower[x], lower[x + 1]);
      if (low < 0 && whole[x]) {
        for (let n = Math.abs(upper[x] - upper[x + 1]); n > 0; n--) {
          this.lines.close(this.#fromAbove());
        }
      } else if (low >= 0 && low < high) {
        corners[0] = above[x];
        corners[1] = above[x + 1];
        corners[2] = row[x + 1];
        corners[3] = row[x];
        this.#wholeOnRight = x + 2 < row.length && upper[x + 2] >= 0 && lower[x + 2] >= 0;
        for (let level = low; level < high; level++) this.#crossSquare(x, y, level);
        work += high - low;
      }
      whole[x] = low < 0 ? 0 : 1;
    }
    this.#work = work;
    return x;
  }

  #fromAbove(): number {
    return this.#waiting[0].data[this.#nextWaiting++];
  }

  /** Side n runs clockwise from corner n. A line comes in where a side falls, and out at a rise. */
  #crossSquare(x: number, y: number, level: number): void {
    const corners = this.#corners, height = this.#heights[level], whole = this.#whole;
    const crossesTop = corners[0] < height !== corners[1] < height;
    this.#ends[TOP] = crossesTop && whole[x] ? this.#fromAbove() : NONE;
    this.#ends[LEFT] = x > 0 && whole[x - 1] ? this.#beside[level] : NONE;
    // At a saddle, the middle decides whether the two high corners are joined.
    const turn = corners[0] + corners[1] + corners[2] + corners[3] >= 4 * height ? 1 : 3;
    for (let entry = 0; entry < 4; entry++) {
      if (corners[entry] < height || corners[entry + 1 & 3] >= height) continue;
      let exit = entry + turn & 3;
      while (corners[exit] >= height || corners[exit + 1 & 3] < height) exit = exit + turn & 3;
      this.#addSegment(x, y, level, entry, exit);
    }
  }

  #addSegment(x: number, y: number, level: number, entry: number, exit: number): void {
    const { lines } = this, before = this.#ends[entry], after = this.#ends[exit];
    if (before !== NONE && after !== NONE) return lines.join(before, after);
    let start = after;
    if (after === NONE) {
      const crossing = crossingOf(exit, this.#along(level, exit));
      let end = before;
      if (end === NONE) start = lines.otherEnd(end = lines.begin(level, crossing));
      else lines.append(end, crossing);
      this.#leave(end, level, exit);
    }
    if (before !== NONE) return;
    const crossing = crossingOf(entry ^ 2, this.#along(level, entry));
    lines.prepend(start, crossing, x + STEP_X[entry], y + STEP_Y[entry]);
    this.#leave(start, level, entry);
  }

  /** Leaves an end on a side for the square beyond, or closes it if no line can go on there. */
  #leave(end: number, level: number, side: number): void {
    if (side === BOTTOM) this.#waiting[1].push(end);
    else if (side === RIGHT && this.#wholeOnRight) this.#beside[level] = end;
    else this.lines.close(end);
  }

  /** The share of the way right or down a side at which a level lies. */
  #along(level: number, side: number): number {
    const from = this.#corners[side], to = this.#corners[side + 1 & 3];
    const along = (this.#heights[level] - from) / (to - from);
    return side < BOTTOM ? along : 1 - along;
  }
}
