import type { Pair } from "../../core/grid.ts";
import type { Ground } from "./ground.ts";

/**
 * Makes a function that gives the highest ground within at least `radius` of a place, as drawn, or
 * NaN if there is none. It looks at the middle of every cell there, so it misses no spike.
 */
export function highestNear(
  ground: Ground,
  cell: Pair,
  radius: number,
): (east: number, south: number) => number {
  const { exaggeration, sea = -Infinity } = ground;
  const [columns, rows] = [0, 1].map((axis) => blocksAlong(ground, axis, cell[axis], radius));
  const tops = new Map<number, number>();
  function topOf(column: number, row: number): number {
    const key = row * columns.count + column;
    let top = tops.get(key);
    if (top !== undefined) return top;
    top = -Infinity;
    const easts = columns.middlesIn(column);
    for (const south of rows.middlesIn(row)) {
      for (const east of easts) {
        const height = ground.heightAt(east, south);
        if (height > top) top = height;
      }
    }
    tops.set(key, top);
    return top;
  }
  return (east, south) => {
    const [left, right] = columns.near(east), [above, below] = rows.near(south);
    let top = sea;
    for (let row = above; row <= below; row++) {
      for (let column = left; column <= right; column++) top = Math.max(top, topOf(column, row));
    }
    return top === -Infinity ? NaN : top * exaggeration;
  };
}

/**
 * The cells along an axis, in blocks whose tops are worth keeping. Blocks are fixed to the map, so
 * that two stretches of one endless terrain agree.
 */
function blocksAlong(
  { extent, corner = [0, 0] }: Ground,
  axis: number,
  cell: number,
  radius: number,
) {
  const cells = Math.max(1, Math.round(extent[axis] / cell)), size = extent[axis] / cells;
  const block = Math.max(1, Math.floor(radius / size / 3));
  const skipped = (Math.round(corner[axis] / size) % block + block) % block;
  return {
    count: Math.ceil((skipped + cells) / block),
    /** The first and last block within the radius of a place. */
    near(metres: number): Pair {
      const at = (metres - corner[axis]) / size - 0.5;
      // A reach that ends on a cell's middle must round alike on every lap of a loop.
      const reach = radius / size - 1e-6;
      const first = Math.max(0, Math.floor(at - reach));
      const last = Math.min(cells - 1, Math.ceil(at + reach));
      return first > last
        ? [0, -1]
        : [Math.floor((skipped + first) / block), Math.floor((skipped + last) / block)];
    },
    middlesIn(n: number): number[] {
      const first = Math.max(0, n * block - skipped),
        end = Math.min(cells, (n + 1) * block - skipped);
      return Array.from({ length: end - first }, (_, k) => corner[axis] + (first + k + 0.5) * size);
    },
  };
}

/** Fills each run of NaN with the lower of the values beside it, or with `otherwise`. */
export function bridged(values: Float64Array, otherwise: number): Float64Array {
  const filled = values.slice();
  for (let start = 0, end; start < values.length; start = end + 1) {
    for (end = start; Number.isNaN(values[end]);) end++;
    const lower = Math.min(values[start - 1] ?? Infinity, values[end] ?? Infinity);
    filled.fill(lower === Infinity ? otherwise : lower, start, end);
  }
  return filled;
}
