import type { Tools } from "../../../core/definition.ts";
import { type Field, rowOf } from "../../../core/field.ts";
import { intersection } from "../../../core/grid.ts";
import type { FileCache, PlacedTile } from "./file_cache.ts";

const BAND_CELLS = 2 ** 17;

/**
 * Fills a field from the tiles. Where they overlap the later one wins, unless it has a hole there.
 */
export async function fill(
  out: Field,
  laid: PlacedTile[],
  cache: FileCache,
  memory: (length: number) => Uint8Array,
  tools: Tools,
): Promise<void> {
  out.data.fill(NaN);
  for (const one of laid) {
    const part = intersection(one, out), { width } = part;
    const rows = Math.ceil(BAND_CELLS / width), end = part.y + part.height;
    await cache.use(one.tile, tools, async (read) => {
      for (let y = part.y; y < end; y += rows) {
        const height = Math.min(rows, end - y);
        const data = new Float32Array(memory(4 * width * height).buffer, 0, width * height);
        await read({ x: part.x - one.x, y: y - one.y, width, height, data });
        for (let j = 0; j < height; j++) overlay(rowOf(out, y + j, part), data, j * width);
      }
    });
    if (end < out.y + out.height) cache.close(one.tile);
  }
}

function overlay(row: Float32Array, heights: Float32Array, start: number): void {
  for (let i = 0; i < row.length; i++) {
    if (!Number.isNaN(heights[start + i])) row[i] = heights[start + i];
  }
}
