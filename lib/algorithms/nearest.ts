import type { Field } from "../core/field.ts";
import type { Pair } from "../core/grid.ts";

const CELLS_AT_ONCE = 2 ** 18;

/**
 * Gives each hole of a field the value of the nearest cell that has one, and fills `away` with the
 * distance to that cell: a chamfer transform, for cells of this size.
 */
export async function spreadNearest(
  { width, height, data }: Field,
  away: Float32Array,
  [dx, dy]: Pair,
  breathe: () => Promise<void>,
): Promise<void> {
  const diagonal = Math.sqrt(dx * dx + dy * dy), rows = Math.ceil(CELLS_AT_ONCE / width);
  function reach(k: number, from: number, length: number): void {
    if (away[from] + length < away[k]) away[k] = away[from] + length, data[k] = data[from];
  }
  function sweep(j: number, way: number): void {
    for (
      let i = 0, k = way > 0 ? j * width : data.length - 1 - j * width;
      i < width;
      i++, k += way
    ) {
      if (way > 0) away[k] = Number.isNaN(data[k]) ? Infinity : 0;
      if (away[k] === 0) continue;
      if (i > 0) reach(k, k - way, dx);
      if (j === 0) continue;
      const before = k - way * width;
      reach(k, before, dy);
      if (i > 0) reach(k, before - way, diagonal);
      if (i + 1 < width) reach(k, before + way, diagonal);
    }
  }
  for (const way of [1, -1]) {
    for (let j = 0; j < height; j++) {
      sweep(j, way);
      if (j % rows === 0) await breathe();
    }
  }
}
