import { hotLoop } from "../maths/hot_loop.ts";
import type { Input, Statistics, Tools } from "../model/definition.ts";
import { bandOf, type Field, markHoles, rowOf } from "../model/field.ts";
import { type Kernel, kernel } from "./kernel.ts";

interface Tally {
  min: number;
  max: number;
  holes: number;
  /** One for each row, so that the total does not depend on where bands end. */
  sums: number[];
}

/** Tallies the heights of a band. */
export const tallying: Kernel<Field, Tally> = kernel(import.meta.url, (band, field) => {
  const tally: Tally = { min: Infinity, max: -Infinity, holes: 0, sums: [] };
  for (let y = band.y; y < band.y + band.height; y++) tallyRow(rowOf(field, y, band), tally);
  return tally;
});

/** Turns a band's no-data markers into holes. */
export const markingHoles: Kernel<Field, void> = kernel(
  import.meta.url,
  (band, field) => markHoles(bandOf(field, band).data),
);

/** Scans a whole map. */
export async function scan(input: Input, { parallel }: Tools): Promise<Statistics> {
  let min = Infinity, max = -Infinity, holes = 0, sum = 0;
  for await (const { rows, field } of input.strips()) {
    for (const tally of await parallel(tallying, rows, field)) {
      min = Math.min(min, tally.min);
      max = Math.max(max, tally.max);
      holes += tally.holes;
      for (const rowSum of tally.sums) sum += rowSum;
    }
  }
  const cells = input.grid.width * input.grid.height - holes;
  return cells ? { min, max, mean: sum / cells, holes } : { min: NaN, max: NaN, mean: NaN, holes };
}

const tallyRow = hotLoop((row: Float32Array, tally: Tally): void => {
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
  tally.sums.push(sum);
});
