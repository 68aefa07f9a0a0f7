import { type Kernel, kernel } from "../core/kernel.ts";
import { hotLoop } from "../core/hot_loop.ts";
import type { Input, Statistics, Tools } from "../core/definition.ts";
import { copyRegion, type Field, MAX_HEIGHT, rowOf } from "../core/field.ts";
import { between } from "../core/grid.ts";

/** Each row has a sum, which in a very narrow map takes more memory than its heights. */
const ROWS_AT_ONCE = 2 ** 18;

const COPIED_AT_ONCE = 2 ** 21;

interface Tally {
  min: number;
  max: number;
  holes: number;
  /** One for each row, so that the total does not depend on where bands end. */
  sums: Float64Array;
}

/** Tallies the heights of a band. With `marks`, no-data markers first become holes. */
export const tallying: Kernel<{ field: Field; marks: boolean }, Tally> = kernel(
  import.meta.url,
  (band, { field, marks }) => {
    const sums = new Float64Array(band.height), most = marks ? MAX_HEIGHT : Infinity;
    const tally: Tally = { min: Infinity, max: -Infinity, holes: 0, sums };
    for (let j = 0; j < band.height; j++) {
      sums[j] = tallyRow(rowOf(field, band.y + j, band), tally, most);
    }
    return tally;
  },
  "statistics.tallying",
);

/** Adds up tallies, which must come from top to bottom. */
class Total {
  min = Infinity;
  max = -Infinity;
  holes = 0;
  sum = 0;

  add(tallies: readonly Tally[]): void {
    for (const { min, max, holes, sums } of tallies) {
      this.min = Math.min(this.min, min);
      this.max = Math.max(this.max, max);
      this.holes += holes;
      for (const rowSum of sums) this.sum += rowSum;
    }
  }
}

/** The totals of the fields that `copyHeights` filled, which spare a scan its own pass. */
const COPIED = new WeakMap<Float32Array, Total>();

/**
 * Fills a field from memory that only this thread can read, with holes for no-data markers. The
 * workers go over each batch of rows while the next is copied.
 */
export async function copyHeights(out: Field, from: Field, { parallel }: Tools): Promise<void> {
  const rows = Math.min(ROWS_AT_ONCE, Math.ceil(COPIED_AT_ONCE / out.width));
  const total = new Total(), end = out.y + out.height;
  const batchAt = (y: number) => between(out.x, y, out.x + out.width, Math.min(end, y + rows));
  copyRegion(out, from, batchAt(out.y));
  for (let y = out.y; y < end; y += rows) {
    const meanwhile = () => Promise.resolve(copyRegion(out, from, batchAt(y + rows)));
    total.add(await parallel(tallying, batchAt(y), { field: out, marks: true }, { meanwhile }));
  }
  COPIED.set(out.data, total);
}

/** Scans a whole map. */
export async function scan(input: Input, { parallel }: Tools): Promise<Statistics> {
  const { width, height } = input.grid;
  let total = new Total();
  for await (const { rows, field } of input.strips()) {
    const known = rows.height === height && COPIED.get(field.data);
    if (known) total = known;
    for (let y = rows.y, end = rows.y + rows.height; y < end && !known; y += ROWS_AT_ONCE) {
      const some = { ...rows, y, height: Math.min(ROWS_AT_ONCE, end - y) };
      total.add(await parallel(tallying, some, { field, marks: false }));
    }
  }
  const { min, max, holes, sum } = total, cells = width * height - holes;
  return cells ? { min, max, mean: sum / cells, holes } : { min: NaN, max: NaN, mean: NaN, holes };
}

/** Adds some heights to a tally, and gives their sum. Those past `most` become holes. */
export function tallyRow(row: Float32Array, tally: Omit<Tally, "sums">, most: number): number {
  RUNNING[0] = tally.min, RUNNING[1] = tally.max, RUNNING[2] = 0;
  for (let i = 0; (i = addWithin(row, i)) < row.length; i += CAREFUL_CELLS) {
    tally.holes += addAny(row, i, Math.min(row.length, i + CAREFUL_CELLS), most);
  }
  // Adding 0 makes -0 into 0, as which of them is met first depends on where bands end.
  tally.min = RUNNING[0] + 0;
  tally.max = RUNNING[1] + 0;
  return RUNNING[2];
}

/** The least, the greatest and the sum of the row in hand. */
const RUNNING = new Float64Array(3);

/** After a hole or a new extreme, another is likely within this many cells. */
const CAREFUL_CELLS = 64;

// Nested in one function, these two loops can leave V8 deoptimising it for a whole short job.

/** Adds heights for as long as they are within those before them. Gives where it stopped. */
const addWithin = hotLoop((row: Float32Array, start: number): number => {
  const min = RUNNING[0], max = RUNNING[1], last = row.length - 4 | 0;
  let i = start | 0, sum = RUNNING[2];
  for (; i <= last; i += 4) {
    const a = row[i], b = row[i + 1], c = row[i + 2], d = row[i + 3];
    if (!(a >= min && a <= max && b >= min && b <= max)) break;
    if (!(c >= min && c <= max && d >= min && d <= max)) break;
    RUNNING[2] = sum = sum + a + b + c + d;
  }
  return i;
});

/** Adds any heights, and gives the number of holes. */
const addAny = hotLoop((row: Float32Array, start: number, end: number, most: number): number => {
  let min = RUNNING[0], max = RUNNING[1], sum = RUNNING[2], holes = 0;
  for (let i = start | 0, last = end | 0; i < last; i++) {
    const height = row[i];
    if (Math.abs(height) <= most) {
      sum += height;
      min = Math.min(min, height);
      max = Math.max(max, height);
    } else {
      holes++;
      if (most < Infinity) row[i] = NaN;
    }
  }
  RUNNING[0] = min, RUNNING[1] = max, RUNNING[2] = sum;
  return holes;
});
