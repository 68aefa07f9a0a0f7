// The graph of a patch's basins, and the lowest passes between them.

import { LowestFirst } from "../lowest_first.ts";

/** The passes that were met last are found again in a table of this many slots. */
const SLOTS = 4096;

/** The lowest passes between neighbouring basins. Basin 0 is all the ground that drains. */
export class Passes {
  readonly #heights: Float32Array;
  readonly #basin: Int32Array;
  #count = 0;
  /** Pass `n` has the sides 2n and 2n + 1. These are their points, the lower basin's first. */
  #points: Int32Array = new Int32Array(2 * SLOTS);
  readonly #recent = new Int32Array(SLOTS);

  constructor(heights: Float32Array, basin: Int32Array, width: number) {
    this.#heights = heights;
    this.#basin = basin;
    const pairs = new Int32Array(4 * width), steps = Int32Array.of(1, width - 1, width, width + 1);
    for (let k = width; k < basin.length - 2 * width + 1; k += width) {
      this.#keepLowest(pairs, listDivides(pairs, basin, k, width), steps);
    }
  }

  /**
   * Prim's algorithm, from the ground that drains. Calls `open` with the points on both sides of
   * each basin's way out. Basin n + 1 keeps its lake if it has none under `levels[n]`.
   * Basins that no pass joins to the rest are opened at the first of their `rims`, to itself.
   */
  spill(
    levels: readonly number[],
    open: (inside: number, outside: number) => void,
    rims: Iterator<number>,
  ): void {
    const heights = this.#heights, basin = this.#basin, points = this.#points;
    const first = new Int32Array(levels.length + 1).fill(-1), next = this.#link(first);
    const lowest = new Float32Array(first.length), way = new Int32Array(first.length).fill(-1);
    const queue = new LowestFirst(first.length);
    lowest.set(levels, 1);
    queue.add(0, -Infinity);
    levels.forEach((level, n) => level < Infinity && queue.add(n + 1, level));
    for (let left = first.length; left > 0;) {
      const rim: number | undefined = queue.size > 0 ? -1 : rims.next().value;
      if (rim === undefined) return;
      const own = rim < 0 ? queue.take() : basin[rim];
      if (lowest[own] === -Infinity) continue;
      lowest[own] = -Infinity, left--;
      if (rim >= 0) open(rim, rim);
      else if (way[own] >= 0) open(points[way[own] ^ 1], points[way[own]]);
      for (let side = first[own]; side >= 0; side = next[side]) {
        const beyond = points[side ^ 1], other = basin[beyond];
        const height = Math.max(heights[points[side]], heights[beyond]);
        if (!(height < lowest[other])) continue;
        lowest[other] = height, way[other] = side;
        queue.add(other, height);
      }
    }
  }

  /** Makes a linked list of each basin's sides of passes. */
  #link(first: Int32Array): Int32Array {
    const basin = this.#basin, points = this.#points, next = new Int32Array(2 * this.#count);
    for (let side = 0; side < next.length; side++) {
      const own = basin[points[side]];
      next[side] = first[own], first[own] = side;
    }
    return next;
  }

  /** Two basins may be left with several passes, but their lowest is among them. */
  #keepLowest(pairs: Int32Array, count: number, steps: Int32Array): void {
    if (2 * (this.#count + count) > this.#points.length) {
      const grown = new Int32Array(4 * (this.#count + count));
      grown.set(this.#points);
      this.#points = grown;
    }
    const heights = this.#heights, basin = this.#basin, points = this.#points;
    const recent = this.#recent;
    for (let n = 0; n < count; n++) {
      const k = pairs[n] >> 2, step = steps[pairs[n] & 3], swap = basin[k + step] - basin[k] >> 31;
      const p = k + (step & swap), q = k + (step & ~swap), a = basin[p], b = basin[q];
      const height = Math.max(heights[p], heights[q]);
      if (height !== height) continue;
      const slot = Math.imul(a, 61) + b & SLOTS - 1;
      let side = recent[slot];
      if (basin[points[side]] !== a || basin[points[side + 1]] !== b) {
        side = recent[slot] = 2 * this.#count++;
      } else if (height >= Math.max(heights[points[side]], heights[points[side + 1]])) continue;
      points[side] = p, points[side + 1] = q;
    }
  }
}

/**
 * Lists the neighbours that lie in different basins, along the row that starts at `from`: four times
 * a point, plus 0 to 3 for the one to its east, south-west, south or south-east. Gives their count.
 */
function listDivides(pairs: Int32Array, basin: Int32Array, from: number, width: number): number {
  let count = 0, own = basin[from + 1], west = basin[from + width], south = basin[from + width + 1];
  for (let k = from + 1; k < from + width - 1; k++) {
    const next = basin[k + 1], east = basin[k + width + 1];
    if ((own ^ next | own ^ west | own ^ south | own ^ east) !== 0) {
      pairs[count] = k << 2, count += +(own !== next);
      pairs[count] = k << 2 | 1, count += +(own !== west);
      pairs[count] = k << 2 | 2, count += +(own !== south);
      pairs[count] = k << 2 | 3, count += +(own !== east);
    }
    own = next, west = south, south = east;
  }
  return count;
}
