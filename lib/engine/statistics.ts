import { type Kernel, kernel } from "../core/kernel.ts";
import { hotLoop } from "../core/hot_loop.ts";
import type { Input, Statistics, Tools } from "../core/definition.ts";
import { bandOf, type Field, markHoles, rowOf } from "../core/field.ts";

/** Each row has a sum, which in a very narrow map takes more memory than its heights. */
const ROWS_AT_ONCE = 2 ** 18;

interface Tally {
  min: number;
  max: number;
  holes: number;
  /** One for each row, so that the total does not depend on where bands end. */
  sums: Float64Array;
}

/** Tallies the heights of a band. */
export const tallying: Kernel<Field, Tally> = kernel(import.meta.url, (band, field) => {
  const sums = new Float64Array(band.height);
  const tally: Tally = { min: Infinity, max: -Infinity, holes: 0, sums };
  for (let j = 0; j < band.height; j++) sums[j] = tallyRow(rowOf(field, band.y + j, band), tally);
  return tally;
}, "statistics.tallying");

/** Turns a band's no-data markers into holes. */
export const markingHoles: Kernel<Field, void> = kernel(
  import.meta.url,
  (band, field) => markHoles(bandOf(field, band).data),
  "statistics.markingHoles",
);

/** Scans a whole map. */
export async function scan(input: Input, { parallel }: Tools): Promise<Statistics> {
  let min = Infinity, max = -Infinity, holes = 0, sum = 0;
  for await (const { rows, field } of input.strips()) {
    for (let y = rows.y, end = rows.y + rows.height; y < end; y += ROWS_AT_ONCE) {
      const some = { ...rows, y, height: Math.min(ROWS_AT_ONCE, end - y) };
      for (const tally of await parallel(tallying, some, field)) {
        min = Math.min(min, tally.min);
        max = Math.max(max, tally.max);
        holes += tally.holes;
        for (const rowSum of tally.sums) sum += rowSum;
      }
    }
  }
  const cells = input.grid.width * input.grid.height - holes;
  return cells ? { min, max, mean: sum / cells, holes } : { min: NaN, max: NaN, mean: NaN, holes };
}

const tallyRow = hotLoop((row: Float32Array, tally: Tally): number => {
  let min = +tally.min, max = +tally.max;
  let holes = 0, sum = 0;
  for (let i = 0, count = row.length | 0; i < count; i++) {
    const height = row[i];
    // Nearly every height is within those before it.
    if (height >= min && height <= max) sum += height;
    else if (Number.isNaN(height)) holes = holes + 1 | 0;
    else {
      sum += height;
      min = Math.min(min, height);
      max = Math.max(max, height);
    }
  }
  // Adding 0 makes -0 into 0, as which of them is met first depends on where bands end.
  tally.min = min + 0;
  tally.max = max + 0;
  tally.holes += holes;
  return sum;
});
