// Levels of detail. A block of level n has 16 × 16 quads, whose corners are every 2ⁿth cell.

import type { Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Kernel, kernel } from "../../core/kernel.ts";
import type { Model } from "./model.ts";

/** The quads along a block's side. */
export const QUADS = 16;

/** The blocks of one level. */
export interface Blocks {
  width: number;
  height: number;
  /**
   * For each block: its lowest height, which is -Infinity if it may have walls; its highest, which
   * is -Infinity if it is all holes; and how far it may lie from the ground itself.
   */
  figures: Float32Array;
}

/** The levels, from the finest to one that has a single block. */
export async function quadtreeOf({ heights }: Model, tools: Tools): Promise<Blocks[]> {
  const levels: Blocks[] = [];
  for (let step = 1;; step *= 2) {
    const [width, height] = [heights.width, heights.height]
      .map((cells) => Math.ceil((cells - 1) / QUADS / step));
    const figures = new Float32Array(tools.borrow(12 * width * height), 0, 3 * width * height);
    const level = { heights, step, blocks: { width, height, figures }, finer: levels.at(-1) };
    await tools.parallel(measuringBlocks, { x: 0, y: 0, width: width * QUADS ** 2, height }, level);
    levels.push(level.blocks);
    if (width * height <= 1) return levels;
  }
}

interface Level {
  heights: Field;
  step: number;
  blocks: Blocks;
  finer?: Blocks;
}

/** Measures some rows of blocks. */
export const measuringBlocks: Kernel<Level, void> = kernel(import.meta.url, (band, level) => {
  for (let j = band.y; j < band.y + band.height; j++) {
    for (let i = 0; i < level.blocks.width; i++) {
      (level.finer ? joinBlocks : scanBlock)(level, i, j);
    }
  }
});

/** It looks a cell further each way, where a hole or the map's edge would give it a wall. */
const scanBlock = hotLoop(({ heights, blocks }: Level, i: number, j: number) => {
  const { data, width, height } = heights;
  const left = i * QUADS - 1,
    right = left + QUADS + 2,
    top = j * QUADS - 1,
    bottom = top + QUADS + 2;
  let low = Infinity, high = -Infinity, holes = false;
  for (let y = Math.max(top, 0); y <= Math.min(bottom, height - 1); y++) {
    const end = y * width + Math.min(right, width - 1);
    for (let k = y * width + Math.max(left, 0); k <= end; k++) {
      if (data[k] < low) low = data[k];
      if (data[k] > high) high = data[k];
      if (Number.isNaN(data[k])) holes = true;
    }
  }
  const walled = holes || left < 0 || top < 0 || right >= width || bottom >= height;
  const at = 3 * (j * blocks.width + i), { figures } = blocks;
  figures[at] = walled ? -Infinity : low;
  figures[at + 1] = high;
  figures[at + 2] = holes ? Infinity : 0;
});

const joinBlocks = hotLoop(({ heights, step, blocks, finer }: Level, i: number, j: number) => {
  const { data, width, height } = heights, { figures } = finer!;
  let low = Infinity, high = -Infinity, inherited = 0, own = 0;
  for (let y = 2 * j; y < Math.min(2 * j + 2, finer!.height); y++) {
    for (let x = 2 * i; x < Math.min(2 * i + 2, finer!.width); x++) {
      const at = 3 * (y * finer!.width + x);
      low = Math.min(low, figures[at]);
      high = Math.max(high, figures[at + 1]);
      inherited = Math.max(inherited, figures[at + 2]);
    }
  }
  const half = step >> 1;
  for (let y = j * QUADS * step; y <= (j + 1) * QUADS * step && y < height; y += step) {
    const top = y * width, middle = Math.min(y + half, height - 1) * width;
    const bottom = Math.min(y + step, height - 1) * width;
    for (let x = i * QUADS * step; x <= (i + 1) * QUADS * step && x < width; x += step) {
      const centre = Math.min(x + half, width - 1), right = Math.min(x + step, width - 1);
      const corner = data[top + x];
      const error = Math.max(
        Math.abs(corner + data[top + right] - 2 * data[top + centre]),
        Math.abs(corner + data[bottom + x] - 2 * data[middle + x]),
        Math.abs(corner + data[bottom + right] - 2 * data[middle + centre]),
      ) / 2;
      if (error > own) own = error;
    }
  }
  const at = 3 * (j * blocks.width + i);
  blocks.figures[at] = low, blocks.figures[at + 1] = high, blocks.figures[at + 2] = inherited + own;
});
