import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { rowOf } from "../../../lib/core/field.ts";

/** A summary of a whole map in square blocks. A block of holes has a mean of NaN. */
export interface Blocks {
  width: number;
  height: number;
  /** A block is 2 to this power cells wide. */
  shift: number;
  mean: Float32Array;
  min: Float32Array;
  max: Float32Array;
}

/** Blocks are 8 cells wide, or wider on a map that would have more than this many. */
const MOST_BLOCKS = 2 ** 21;

/** Scans a map into blocks. */
export async function blocksOf(input: Input, { breathe }: Pick<Tools, "breathe">): Promise<Blocks> {
  let shift = 3;
  const along = (cells: number) => Math.ceil(cells / 2 ** shift);
  while (along(input.grid.width) * along(input.grid.height) > MOST_BLOCKS) shift++;
  const width = along(input.grid.width), height = along(input.grid.height);
  const [mean, min, max] = [NaN, Infinity, -Infinity]
    .map((value) => new Float32Array(width * height).fill(value));
  const blocks = { width, height, shift, mean, min, max };
  const sums = new Float64Array(width), counts = new Int32Array(width);
  for await (const { rows, field } of input.strips()) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      if (y % 2 ** shift === 0) sums.fill(0), counts.fill(0);
      addRow(blocks, (y >> shift) * width, rowOf(field, y, rows), sums, counts);
      if (y % 256 === 255) await breathe();
    }
  }
  return blocks;
}

const addRow = hotLoop((
  { width, shift, mean, min, max }: Blocks,
  start: number,
  row: Float32Array,
  sums: Float64Array,
  counts: Int32Array,
) => {
  for (let i = 0, k = start; i < width; i++, k++) {
    let sum = sums[i], count = counts[i], lowest = min[k], highest = max[k];
    for (let x = i << shift, end = Math.min(row.length, (i + 1) << shift); x < end; x++) {
      const height = row[x];
      if (Number.isNaN(height)) continue;
      sum += height, count++;
      if (height < lowest) lowest = height;
      if (height > highest) highest = height;
    }
    sums[i] = sum, counts[i] = count;
    mean[k] = sum / count, min[k] = lowest, max[k] = highest;
  }
});
