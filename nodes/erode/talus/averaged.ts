import { sharedFloats } from "../../../lib/core/portable.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { type Grid, type Pair, type Region, wholeOf } from "../../../lib/core/grid.ts";

/** A coarse copy of a map. */
export interface Level {
  grid: Grid;
  field: Field;
  /** True if the map that it was made from has any. */
  holes: boolean;
}

/** A coarse cell's sums: of its heights, of their weights, and of the weights that were no hole. */
const SUMS = 3;

/** A map's mean in larger cells. One with enough holes for a line across it is a hole. */
export async function averaged(
  from: Grid,
  factor: number,
  strips: AsyncIterable<{ rows: Region; field: Field }> | { rows: Region; field: Field }[],
  { breathe }: Pick<Tools, "breathe">,
): Promise<Level> {
  const [width, height] = [from.width, from.height].map((cells) => Math.ceil(cells / factor));
  const [wide, high] = [from.width / width, from.height / height];
  const [cellX, cellY] = [from.cell[0] * wide, from.cell[1] * high];
  // Nothing slides across a single row or column, and narrow cells would slow the slides along it.
  const cell: Pair = height === 1 ? [cellX, cellX] : width === 1 ? [cellY, cellY] : [cellX, cellY];
  const grid: Grid = { width, height, cell };
  const level = {
    grid,
    field: { ...wholeOf(grid), data: sharedFloats(width * height) },
    holes: false,
  };
  const sums = new Float64Array(SUMS * width);
  const least = wide * high - 0.49 * Math.max(wide, high) - 0.1;
  let j = 0;
  for await (const { rows, field } of strips) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      const row = rowOf(field, y, rows), end = (j + 1) * from.height / height;
      if (addRow(sums, row, wide, Math.min(1, end - y))) level.holes = true;
      if (end > y + 1) continue;
      takeMeans(rowOf(level.field, j++), sums, least);
      if (end < y + 1) addRow(sums, row, wide, y + 1 - end);
      await breathe();
    }
  }
  return level;
}

/** Adds a share of a row to the sums, and tells if it has holes. */
const addRow = hotLoop((sums: Float64Array, row: Float32Array, wide: number, share: number) => {
  let holes = false;
  for (let i = 0, at = 0; at < sums.length; i++, at += SUMS) {
    const from = i * wide, to = Math.min(from + wide, row.length);
    let sum = 0, weights = 0, known = 0;
    for (let x = from | 0; x < to; x++) {
      const weight = Math.min(x + 1, to) - Math.max(x, from);
      let height = row[x];
      if (Number.isNaN(height)) height = inLine(row, x), holes = true;
      else known += weight;
      if (!Number.isNaN(height)) sum += weight * height, weights += weight;
    }
    sums[at] += share * sum, sums[at + 1] += share * weights, sums[at + 2] += share * known;
  }
  return holes;
});

/** A hole's height by the cells beside it. A mean without it would make an even slope look rough. */
function inLine(row: Float32Array, x: number): number {
  const at = (i: number) => i >= 0 && i < row.length ? row[i] : NaN;
  const between = (at(x - 1) + at(x + 1)) / 2;
  if (!Number.isNaN(between)) return between;
  const side = Number.isNaN(at(x - 1)) ? 1 : -1;
  return 2 * at(x + side) - at(x + 2 * side);
}

/** Fills a coarse row from the sums, and clears them. */
const takeMeans = hotLoop((means: Float32Array, sums: Float64Array, least: number) => {
  for (let i = 0, at = 0; i < means.length; i++, at += SUMS) {
    means[i] = sums[at + 2] > least ? sums[at] / sums[at + 1] : NaN;
  }
  sums.fill(0);
});
