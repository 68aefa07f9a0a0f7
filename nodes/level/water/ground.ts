// What `water` reads of the ground, beside its hollows.

import type { Input, Tools } from "../../../lib/core/definition.ts";
import { indexOf, rowOf } from "../../../lib/core/field.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";

/** The lowest and the highest ground, and the number of cells at the lowest. */
export interface Extremes {
  lowest: number;
  highest: number;
  atLowest: number;
}

/** Scans a map. */
export async function extremesOf(input: Input, { breathe }: Tools): Promise<Extremes> {
  const found = { lowest: Infinity, highest: -Infinity, atLowest: 0 };
  for await (const { rows, field } of input.strips()) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      addRow(found, rowOf(field, y));
      if (y % Math.ceil(2 ** 18 / rows.width) === 0) await breathe();
    }
  }
  return found;
}

const addRow = hotLoop((found: Extremes, row: Float32Array) => {
  let { lowest, highest, atLowest } = found;
  for (let i = 0; i < row.length; i++) {
    if (row[i] < lowest) lowest = row[i], atLowest = 0;
    if (row[i] === lowest) atLowest++;
    if (row[i] > highest) highest = row[i];
  }
  Object.assign(found, { lowest, highest, atLowest });
});

/** The cell at a place in metres, or −1 off the map. */
export function cellAt({ width, height, cell }: Grid, x: number, y: number): number {
  const i = Math.floor(x / cell[0]), j = Math.floor(y / cell[1]);
  return i >= 0 && j >= 0 && i < width && j < height ? j * width + i : -1;
}

/** The heights of several lists of cells, in one pass over the map. Off the map they are NaN. */
export async function heightsOf(
  input: Input,
  lists: readonly Int32Array[],
  { breathe }: Tools,
): Promise<Float32Array[]> {
  const found = lists.map(({ length }) => new Float32Array(length).fill(NaN));
  if (lists.every(({ length }) => length === 0)) return found;
  for await (const { rows: { y, width, height }, field } of input.strips()) {
    const first = y * width, end = first + width * height, shift = indexOf(field, 0, y) - first;
    for (const [n, cells] of lists.entries()) {
      for (let k = 0; k < cells.length; k++) {
        if (cells[k] >= first && cells[k] < end) found[n][k] = field.data[cells[k] + shift];
      }
      await breathe();
    }
  }
  return found;
}
