import { hotLoop } from "../../core/hot_loop.ts";
import type { Input, Tools } from "../../core/definition.ts";
import { rowOf } from "../../core/field.ts";

/** One of the heights that a map uses. */
export interface Level {
  height: number;
  /** How many cells have it. */
  cells: number;
}

/** As many as a 16-bit file can hold. */
const MOST_LEVELS = 2 ** 16;
const SLOT_BITS = 18;

/** The distinct heights of a map, lowest first, or undefined if 16 bits could not hold them. */
export async function histogramOf(
  input: Input,
  { breathe }: Pick<Tools, "breathe">,
): Promise<Level[] | undefined> {
  const heights = new Float32Array(2 ** SLOT_BITS), cells = new Float64Array(heights.length);
  let found = 0;
  for await (const { rows, field } of input.strips()) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      found = countRow(rowOf(field, y, rows), heights, cells, found);
      if (found > MOST_LEVELS) return undefined;
      if (y % 256 === 255) await breathe();
    }
  }
  const levels: Level[] = [];
  for (let slot = 0; slot < cells.length; slot++) {
    if (cells[slot] > 0) levels.push({ height: heights[slot] + 0, cells: cells[slot] });
  }
  return levels.sort((a, b) => a.height - b.height);
}

/** Counts into an open hash table, where a Map would box every height. */
const countRow = hotLoop(
  (row: Float32Array, heights: Float32Array, cells: Float64Array, found: number) => {
    const bits = new Int32Array(row.buffer, row.byteOffset, row.length);
    for (let i = 0; i < row.length && found <= MOST_LEVELS; i++) {
      const height = row[i];
      if (Number.isNaN(height)) continue;
      // Without its sign bit, −0 lands on 0.
      let slot = Math.imul(bits[i] & 0x7fffffff, 0x9e3779b1) >>> (32 - SLOT_BITS);
      while (cells[slot] > 0 && heights[slot] !== height) slot = (slot + 1) & (cells.length - 1);
      if (cells[slot]++ > 0) continue;
      heights[slot] = height;
      found++;
    }
    return found;
  },
);
