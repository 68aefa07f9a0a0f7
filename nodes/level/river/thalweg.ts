// The thalweg: the chain of cells that a river's line passes through, each sharing a side with the next.

import { firstFrom } from "../../../lib/algorithms/search.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { type Field, indexOf } from "../../../lib/core/field.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { sharedDoubles, sharedFloats } from "../../../lib/core/portable.ts";
import { STRIDE } from "../../../lib/core/shapes/feature.ts";
import { checkLength } from "./lay_out.ts";

/** The chains of all rivers, one after another. A cell that is passed twice has two links. */
export interface Chains {
  /** For each link: its cell, as row · width + column. */
  cells: Float64Array;
  /** For each link: its river, and its place along that in stations. */
  rivers: Int32Array;
  places: Float64Array;
  /** The links in the order of their cells. */
  sorted: Int32Array;
}

/** The cells of all chains in rising order, with their heights in the input's unit. */
export interface Thalweg {
  cells: Float64Array;
  heights: Float32Array;
}

export async function chainsOf(
  paths: readonly Float64Array[],
  { width, height, cell: [cellX, cellY] }: Grid,
  breathe: Tools["breathe"],
): Promise<Chains> {
  const cells: number[] = [], rivers: number[] = [], places: number[] = [];
  let passed = 0;
  for (const [river, path] of paths.entries()) {
    let i = Math.floor(path[0] / cellX), j = Math.floor(path[1] / cellY), entered = 0;
    const leave = (place: number) => {
      if (i >= 0 && j >= 0 && i < width && j < height) {
        cells.push(j * width + i), rivers.push(river), places.push((entered + place) / 2);
      }
      entered = place;
    };
    const last = path.length / STRIDE - 1;
    for (let n = 0; n < last; n++) {
      if (n % 1024 === 0) await breathe();
      const x = path[STRIDE * n] / cellX, y = path[STRIDE * n + 1] / cellY;
      const toX = path[STRIDE * n + 4] / cellX, toY = path[STRIDE * n + 5] / cellY;
      const toI = Math.floor(toX), toJ = Math.floor(toY);
      checkLength(passed += Math.abs(toI - i) + Math.abs(toJ - j), "cell");
      while (i !== toI || j !== toJ) {
        const east = i === toI ? 2 : (i + Number(toI > i) - x) / (toX - x);
        const south = j === toJ ? 2 : (j + Number(toJ > j) - y) / (toY - y);
        leave(n + Math.min(east, south));
        if (east <= south) i += Math.sign(toI - i);
        else j += Math.sign(toJ - j);
      }
    }
    leave(last);
  }
  return {
    cells: Float64Array.from(cells),
    rivers: Int32Array.from(rivers),
    places: Float64Array.from(places),
    sorted: await orderOf(cells, breathe),
  };
}

/** The middle of each link's cell, as a path. */
export function middlesOf({ cells }: Chains, { width, cell }: Grid): Float64Array {
  const path = new Float64Array(STRIDE * cells.length);
  cells.forEach((number, k) => {
    path[STRIDE * k] = (number % width + 0.5) * cell[0];
    path[STRIDE * k + 1] = (Math.floor(number / width) + 0.5) * cell[1];
  });
  return path;
}

/**
 * Lowers the links' heights until each cell has one, and none is above the link before it. A link
 * that is `standing`, under a lake or the sea, does not lower the next.
 */
export async function settle(
  { cells, rivers, sorted }: Chains,
  heights: Float32Array,
  standing: Uint8Array,
  breathe: Tools["breathe"],
): Promise<Thalweg> {
  const ranks = new Int32Array(cells.length), done = new Uint8Array(cells.length);
  sorted.forEach((link, rank) => ranks[link] = rank);
  let work = 0;
  for (const lowest of await orderOf(heights, breathe)) {
    for (const links = [lowest]; links.length > 0;) {
      if (++work % 65536 === 0) await breathe();
      const link = links.pop()!;
      if (done[link]) continue;
      done[link] = 1, heights[link] = heights[lowest];
      if (rivers[link + 1] === rivers[link] && !standing[link]) links.push(link + 1);
      for (const other of [sorted[ranks[link] - 1], sorted[ranks[link] + 1]]) {
        if (cells[other] === cells[link]) links.push(other);
      }
    }
  }
  const thalweg = {
    cells: sharedDoubles(cells.length),
    heights: sharedFloats(cells.length),
  };
  sorted.forEach((
    link,
    rank,
  ) => (thalweg.cells[rank] = cells[link], thalweg.heights[rank] = heights[link]));
  return thalweg;
}

/** Gives the cells of the thalweg their heights, but never more than the `ground` has. */
export function cutThalweg(
  out: Field,
  ground: Field,
  { cells, heights }: Thalweg,
  grid: Grid,
): void {
  for (let y = out.y; y < out.y + out.height; y++) {
    const start = y * grid.width;
    for (let k = firstFrom(cells, start + out.x); cells[k] < start + out.x + out.width; k++) {
      const x = cells[k] - start;
      out.data[indexOf(out, x, y)] = Math.min(heights[k], ground.data[indexOf(ground, x, y)]);
    }
  }
}

/** The indices of some values, least first. */
async function orderOf(values: ArrayLike<number>, breathe: Tools["breathe"]): Promise<Int32Array> {
  const rising = Float64Array.from(values).sort();
  const order = new Int32Array(rising.length), used = new Int32Array(rising.length);
  for (let k = 0; k < order.length; k++) {
    if (k % 65536 === 0) await breathe();
    const first = firstFrom(rising, values[k]);
    order[first + used[first]++] = k;
  }
  return order;
}
