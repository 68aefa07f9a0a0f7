import { hotLoop } from "../../core/hot_loop.ts";
import { type Field, rowOf } from "../../core/field.ts";
import { between, type Region } from "../../core/grid.ts";

/** The known heights in each square block of cells. The region counts blocks. */
export interface Samples extends Region {
  /** A block's side, in cells. */
  readonly side: number;
  /** Four sums for each block: the cells, their heights, and their x and y from its centre. */
  readonly sums: Float64Array;
}

/** The blocks that a region of cells touches. */
function blocksOf({ x, y, width, height }: Region, side: number): Region {
  return between(
    Math.floor(x / side),
    Math.floor(y / side),
    Math.ceil((x + width) / side),
    Math.ceil((y + height) / side),
  );
}

/** Empty blocks over a region of cells. */
export function noSamples(cells: Region, side: number): Samples {
  const blocks = blocksOf(cells, side);
  return { ...blocks, side, sums: new Float64Array(4 * blocks.width * blocks.height) };
}

/** Adds a region of a field. Rows are added one by one, so it may come in strips of any height. */
export function addSamples(samples: Samples, field: Field, cells: Region): void {
  const { side } = samples;
  for (let y = cells.y; y < cells.y + cells.height; y++) {
    const start = 4 * (Math.floor(y / side) - samples.y) * samples.width;
    const down = y % side - (side - 1) / 2;
    addRow(samples.sums, start, rowOf(field, y, cells), cells.x % side, side, down);
  }
}

const addRow = hotLoop(
  (sums: Float64Array, at: number, row: Float32Array, skip: number, side: number, down: number) => {
    for (let start = -skip; start < row.length; start += side, at += 4) {
      let count = 0, heights = 0, across = 0;
      for (let i = Math.max(start, 0), end = Math.min(start + side, row.length); i < end; i++) {
        if (Number.isNaN(row[i])) continue;
        count++;
        heights += row[i];
        across += i - start;
      }
      sums[at] += count;
      sums[at + 1] += heights;
      sums[at + 2] += across - count * (side - 1) / 2;
      sums[at + 3] += count * down;
    }
  },
);

/** A whole map's samples in blocks twice as wide. */
export function merged({ width, height, side, sums }: Samples): Samples {
  const wider = noSamples(between(0, 0, width * side, height * side), 2 * side);
  for (let j = 0, from = 0; j < height; j++) {
    for (let i = 0; i < width; i++, from += 4) {
      const to = 4 * ((j >> 1) * wider.width + (i >> 1));
      const count = sums[from];
      wider.sums[to] += count;
      wider.sums[to + 1] += sums[from + 1];
      wider.sums[to + 2] += sums[from + 2] + count * side * ((i & 1) - 0.5);
      wider.sums[to + 3] += sums[from + 3] + count * side * ((j & 1) - 0.5);
    }
  }
  return wider;
}
