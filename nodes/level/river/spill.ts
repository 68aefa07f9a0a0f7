/*
 * The height at which water would spill from a place. A flood grows from it, lowest cell first,
 * until it meets the map's edge, a hole, the sea, or an earlier flood. Only the ground that it
 * touches is read.
 */

import { LowestFirst } from "../../../lib/algorithms/lowest_first.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { copyRegion, type Field } from "../../../lib/core/field.ts";
import { between, type Grid, intersection, resized, wholeOf } from "../../../lib/core/grid.ts";
import { Resources } from "../../../lib/core/portable.ts";
import { STRIDE } from "../../../lib/core/shapes/feature.ts";

/** The side of the tiles in which the ground is read, as a power of two, and the most to hold. */
const BITS = 7, SIDE = 1 << BITS, MOST_TILES = 256;

/** A height, a spill height, and a share of the flood's lists. */
const BYTES_PER_CELL = 12;

/** What stands for the spill height of a cell that no flood has reached, or that waits in this one. */
const UNSEEN = -Infinity, QUEUED = Infinity;

/** Alters the ground as it is read. */
type Change = (heights: Field, grid: Grid) => void;

/**
 * The spill height under each point of some paths, in the input's unit, or NaN. Floods that are too
 * large to hold are run on coarser cells.
 */
export async function spillHeights(
  paths: readonly Float64Array[],
  input: Input,
  sea: number,
  { breathe, hold }: Pick<Tools, "breathe" | "hold">,
  change?: Change,
): Promise<Float64Array[]> {
  const { grid } = input;
  for (let factor = 1;; factor *= 4) {
    const [width, height] = [grid.width, grid.height].map((side) => Math.ceil(side / factor));
    const ground = factor === 1 ? input : await input.on(resized(grid, width, height));
    const held = new Resources(), need = "it looks for the rims of lakes";
    const onTile = () => (held.use(hold(BYTES_PER_CELL * SIDE * SIDE, need)), breathe());
    try {
      const heights = await new Floods(ground, sea, { breathe, onTile, change }).under(paths);
      if (heights) return heights;
    } finally {
      held.dispose();
    }
  }
}

interface Hooks {
  breathe: Tools["breathe"];
  /** Is called before each tile is read. */
  onTile(): Promise<void>;
  change?: Change;
}

interface Tile {
  x: number;
  y: number;
  heights: Float32Array;
  spills: Float32Array;
}

/** A cell's number is its tile's among those read, then its row and its column there. */
class Floods {
  readonly #input: Input;
  readonly #sea: number;
  readonly #hooks: Hooks;
  readonly #tiles: Tile[] = [];
  readonly #numbers = new Map<number, number>();
  readonly #queue = new LowestFirst(1024);
  /** The cells of the present flood, in the order in which it took them. */
  #taken = new Int32Array(1024);
  #work = 0;

  constructor(input: Input, sea: number, hooks: Hooks) {
    this.#input = input, this.#sea = sea, this.#hooks = hooks;
  }

  /** Nothing if it takes too many tiles. */
  async under(paths: readonly Float64Array[]): Promise<Float64Array[] | undefined> {
    const { width, height, cell: [cellX, cellY] } = this.#input.grid, all: Float64Array[] = [];
    for (const path of paths) {
      const spills = new Float64Array(path.length / STRIDE).fill(NaN);
      for (let n = spills.length - 1; n >= 0; n--) {
        if (++this.#work % 16384 === 0) await this.#hooks.breathe();
        const x = Math.floor(path[STRIDE * n] / cellX),
          y = Math.floor(path[STRIDE * n + 1] / cellY);
        if (!(x >= 0 && y >= 0 && x < width && y < height)) continue;
        const cell = this.#cellAt(x, y) ?? await this.#read(x, y);
        if (cell === undefined) return undefined;
        const own = this.#tiles[cell >> 2 * BITS].spills, at = cell & SIDE * SIDE - 1;
        if (own[at] === UNSEEN && !await this.#flood(cell)) return undefined;
        spills[n] = own[at];
      }
      all.push(spills);
    }
    return all;
  }

  async #flood(start: number): Promise<boolean> {
    const { width, height } = this.#input.grid, tiles = this.#tiles, queue = this.#queue;
    const mask = SIDE * SIDE - 1;
    let count = 0, level = -Infinity;
    const offer = (cell: number) => {
      const { heights, spills } = tiles[cell >> 2 * BITS], at = cell & mask, known = spills[at];
      if (known === UNSEEN) spills[at] = QUEUED, queue.add(cell, heights[at]);
      else if (known !== QUEUED) queue.add(cell, Number.isNaN(known) ? -Infinity : known);
    };
    for (offer(start);;) {
      if (++this.#work % 16384 === 0) await this.#hooks.breathe();
      const cell = queue.take(), tile = tiles[cell >> 2 * BITS], at = cell & mask;
      if (tile.spills[at] !== QUEUED) {
        if (tile.spills[at] > level) level = tile.spills[at];
        break;
      }
      if (count === this.#taken.length) {
        const longer = new Int32Array(2 * count);
        longer.set(this.#taken), this.#taken = longer;
      }
      this.#taken[count++] = cell;
      const i = at & SIDE - 1, j = at >> BITS, x = tile.x + i, y = tile.y + j;
      if (x === 0 || y === 0 || x === width - 1 || y === height - 1) break;
      const within = i > 0 && j > 0 && i < SIDE - 1 && j < SIDE - 1;
      for (let dy = -1; dy <= 1; dy++) {
        for (let dx = -1; dx <= 1; dx++) {
          const next = within
            ? cell + dy * SIDE + dx
            : this.#cellAt(x + dx, y + dy) ?? await this.#read(x + dx, y + dy);
          if (next === undefined) return false;
          offer(next);
        }
      }
    }
    // A cell spills at the highest that the flood had to climb after taking it.
    while (count > 0) {
      const cell = this.#taken[--count], { heights, spills } = tiles[cell >> 2 * BITS];
      spills[cell & mask] = level = Math.max(level, heights[cell & mask]);
    }
    while (queue.size > 0) {
      const cell = queue.take(), { spills } = tiles[cell >> 2 * BITS];
      if (spills[cell & mask] === QUEUED) spills[cell & mask] = UNSEEN;
    }
    return true;
  }

  #cellAt(x: number, y: number): number | undefined {
    const tile = this.#numbers.get(keyOf(x, y));
    return tile === undefined ? tile : (tile << BITS | y & SIDE - 1) << BITS | x & SIDE - 1;
  }

  async #read(x: number, y: number): Promise<number | undefined> {
    if (this.#tiles.length === MOST_TILES) return undefined;
    await this.#hooks.onTile();
    const left = x - x % SIDE,
      top = y - y % SIDE,
      square = between(left, top, left + SIDE, top + SIDE);
    const region = intersection(square, wholeOf(this.#input.grid)),
      data = new Float32Array(SIDE * SIDE);
    await this.#input.window(region, (field) => copyRegion({ ...square, data }, field, region));
    this.#hooks.change?.({ ...square, data }, this.#input.grid);
    const spills = data.map((height) => height > this.#sea ? UNSEEN : Math.max(height, this.#sea));
    this.#numbers.set(
      keyOf(x, y),
      this.#tiles.push({ x: left, y: top, heights: data, spills }) - 1,
    );
    return this.#cellAt(x, y);
  }
}

function keyOf(x: number, y: number): number {
  return (y >> BITS) * 2 ** 24 + (x >> BITS);
}
