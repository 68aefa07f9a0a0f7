// Lines that cross a whole map are all open until its last row, so a point takes only 8 bytes: the
// next point, and where it lies on which side of its square. A walk from the start finds the squares.
import type { Resource } from "../../core/portable.ts";
import { List } from "../../engine/list.ts";

/** Some points of a contour line, which has higher ground on its right. A ring ends on its start. */
export interface Polyline {
  /** The line's place among the levels. */
  readonly level: number;
  /** x and y in turn, in cells from the map's top left corner. */
  readonly points: number[];
  /** Whether the line starts, and whether it ends, with these points. */
  readonly first: boolean;
  readonly last: boolean;
}

/** The memory that a point of an open line takes. */
export const POINT_BYTES = 8;

/** No point, or no end. */
export const NONE = -1;

/** The fields of a point. */
const NEXT = 0, CROSSING = 1, POINT_FIELDS = 2;

/** The fields of an end. X and Y are the square that a line leaves through its first point. */
const POINT = 0, OTHER_END = 1, STATE = 2, X = 3, Y = 4, END_FIELDS = 5;

/** The low bits of an end's state. The level is above them. */
const IS_START = 1, IS_CLOSED = 2;

/** A side is cut into this many steps, far finer than any file's rounding. */
const STEPS = 2 ** 28;

/** From a square to the one beyond its top, right, bottom and left side. */
export const STEP_X: readonly number[] = [0, 1, 0, -1], STEP_Y: readonly number[] = [-1, 0, 1, 0];

const RUN_POINTS = 2 ** 12;

/** Packs the side by which a line leaves a square, and the share of the way right or down it. */
export function crossingOf(side: number, along: number): number {
  return Math.round(along * STEPS) << 2 | side;
}

/** Records of a few integers, whose places are used again. A record is the index of its first. */
class Records extends List<Int32Array<ArrayBuffer>> {
  #free = NONE;

  constructor(readonly fields: number, beforeGrowing: (bytes: number) => void) {
    super(Int32Array, beforeGrowing);
  }

  take(): number {
    const record = this.#free;
    if (record !== NONE) {
      this.#free = this.data[record];
      return record;
    }
    for (let k = 0; k < this.fields; k++) this.push(0);
    return this.length - this.fields;
  }

  give(record: number): void {
    this.data[record] = this.#free;
    this.#free = record;
  }
}

/** Lines that grow at both ends, until the ends meet or both are closed. */
export class OpenLines implements Resource {
  readonly #points: Records;
  readonly #ends: Records;
  /** The starts of the lines that are whole. */
  #finished: number[] = [];

  constructor(beforeGrowing: (bytes: number) => void) {
    this.#points = new Records(POINT_FIELDS, beforeGrowing);
    this.#ends = new Records(END_FIELDS, beforeGrowing);
  }

  dispose(): void {
    this.#points.dispose();
    this.#ends.dispose();
  }

  /** Makes a line of one point, and gives its end. `prepend` must then be called on its start. */
  begin(level: number, crossing: number): number {
    const start = this.#ends.take(), end = this.#ends.take(), ends = this.#ends.data;
    ends[start + POINT] = ends[end + POINT] = this.#addPoint(crossing, NONE);
    ends[start + OTHER_END] = end;
    ends[end + OTHER_END] = start;
    ends[start + STATE] = level << 2 | IS_START;
    ends[end + STATE] = level << 2;
    return end;
  }

  otherEnd(end: number): number {
    return this.#ends.data[end + OTHER_END];
  }

  append(end: number, crossing: number): void {
    const point = this.#addPoint(crossing, NONE), ends = this.#ends.data;
    this.#points.data[ends[end + POINT] + NEXT] = point;
    ends[end + POINT] = point;
  }

  /** Adds a first point, by which the line leaves the square (x, y). */
  prepend(start: number, crossing: number, x: number, y: number): void {
    const ends = this.#ends.data;
    ends[start + POINT] = this.#addPoint(crossing, ends[start + POINT]);
    ends[start + X] = x;
    ends[start + Y] = y;
  }

  /** Joins an end to a start, of another line or of its own. */
  join(end: number, start: number): void {
    const ends = this.#ends.data, first = ends[end + OTHER_END], last = ends[start + OTHER_END];
    if (first === start) {
      this.append(end, this.#points.data[ends[start + POINT] + CROSSING]);
      this.#finished.push(start);
      return;
    }
    this.#points.data[ends[end + POINT] + NEXT] = ends[start + POINT];
    ends[first + OTHER_END] = last;
    ends[last + OTHER_END] = first;
    this.#ends.give(end);
    this.#ends.give(start);
    if (ends[first + STATE] & ends[last + STATE] & IS_CLOSED) this.#finished.push(first);
  }

  /** Says that a line goes no further at one of its ends. */
  close(end: number): void {
    const ends = this.#ends.data, other = ends[end + OTHER_END];
    ends[end + STATE] |= IS_CLOSED;
    if (!(ends[other + STATE] & IS_CLOSED)) return;
    this.#finished.push(ends[end + STATE] & IS_START ? end : other);
  }

  /** Gives the lines that are whole, and forgets them. */
  *takeFinished(): Generator<Polyline> {
    for (const start of this.#finished.splice(0)) {
      yield* this.#runsFrom(start);
      this.#ends.give(this.otherEnd(start));
      this.#ends.give(start);
    }
  }

  #addPoint(crossing: number, next: number): number {
    const point = this.#points.take(), points = this.#points.data;
    points[point + NEXT] = next;
    points[point + CROSSING] = crossing;
    return point;
  }

  /** Cells that lie exactly on a level repeat points, and a summit there gives no line at all. */
  *#runsFrom(start: number): Generator<Polyline> {
    const ends = this.#ends.data, stored = this.#points.data, level = ends[start + STATE] >> 2;
    let column = ends[start + X], row = ends[start + Y], lastX = NaN, lastY = NaN;
    let points: number[] = [], first = true;
    for (let point = ends[start + POINT]; point !== NONE;) {
      const crossing = stored[point + CROSSING], next = stored[point + NEXT];
      this.#points.give(point);
      point = next;
      const side = crossing & 3, along = (crossing >> 2) / STEPS;
      const x = column + 0.5 + (side === 1 ? 1 : side === 3 ? 0 : along);
      const y = row + 0.5 + (side === 2 ? 1 : side === 0 ? 0 : along);
      column += STEP_X[side];
      row += STEP_Y[side];
      if (x === lastX && y === lastY) continue;
      if (points.length === 2 * RUN_POINTS) {
        yield { level, points, first, last: false };
        [points, first] = [[], false];
      }
      points.push(lastX = x, lastY = y);
    }
    if (!first || points.length > 2) yield { level, points, first, last: true };
  }
}
