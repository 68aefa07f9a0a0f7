import type { Pair } from "../../core/grid.ts";
import type { Ground } from "./ground.ts";

/**
 * Makes a function that gives the highest ground within at least `radius` of a place, as drawn, or
 * NaN if there is none. It looks at the middle of every cell there, so it misses no spike. Cells
 * are searched in blocks, `block` on a side; with 1, the ground's corner has no say in the result.
 */
export function highestNear(
  ground: Ground,
  cell: Pair,
  radius: number,
  blockSide?: number,
): (east: number, south: number) => number {
  const { extent, corner = [0, 0], exaggeration, sea = NaN } = ground;
  const cells = [0, 1].map((axis) => Math.max(1, Math.round(extent[axis] / cell[axis])));
  const [cellX, cellY] = [0, 1].map((axis) => extent[axis] / cells[axis]);
  // Cells are taken in blocks, whose tops are kept.
  const block = [cellX, cellY].map((size) =>
    blockSide ?? Math.max(1, Math.floor(radius / size / 3))
  );
  const tops = new Map<number, number>();
  function topOf(column: number, row: number): number {
    const key = row * cells[0] + column;
    let top = tops.get(key);
    if (top !== undefined) return top;
    top = -Infinity;
    for (let j = row * block[1]; j < Math.min((row + 1) * block[1], cells[1]); j++) {
      for (let i = column * block[0]; i < Math.min((column + 1) * block[0], cells[0]); i++) {
        const height = ground.heightAt(
          corner[0] + (i + 0.5) * cellX,
          corner[1] + (j + 0.5) * cellY,
        );
        if (height > top) top = height;
      }
    }
    tops.set(key, top);
    return top;
  }
  const blocksNear = (metres: number, axis: number, size: number) => {
    const first = Math.max(0, Math.floor((metres - corner[axis] - radius) / size - 0.5));
    const last = Math.min(
      cells[axis] - 1,
      Math.ceil((metres - corner[axis] + radius) / size - 0.5),
    );
    return first > last ? [0, -1] : [first, last].map((n) => Math.floor(n / block[axis]));
  };
  return (east, south) => {
    const [left, right] = blocksNear(east, 0, cellX), [above, below] = blocksNear(south, 1, cellY);
    let top = Number.isNaN(sea) ? -Infinity : sea;
    for (let row = above; row <= below; row++) {
      for (let column = left; column <= right; column++) top = Math.max(top, topOf(column, row));
    }
    return top === -Infinity ? NaN : top * exaggeration;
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
