// Passes over a whole map, in square tiles that are fixed to it.

import type { Input, Tools } from "../../core/definition.ts";
import type { Field } from "../../core/field.ts";
import { type Region, squaresOf } from "../../core/grid.ts";
import type { Kernel } from "../../core/kernel.ts";

/** The side of a tile, in cells. */
export const TILE = 256;

/** What a kernel gets for row `y` of its region: the tile `tiles[y]`, and a cell more around it. */
export type Tiled<A> = A & { readonly field: Field; readonly tiles: readonly Region[] };

/** Counts memory against the job's, or refuses it. */
export type Count = (bytes: number) => void;

/** A batch's results are held before they are counted. */
const TILES_AT_ONCE = 64;

/** Runs a kernel on every tile, on all threads, and gives the results row by row. */
export async function* overTiles<A, R>(
  input: Input,
  work: Kernel<Tiled<A>, R>,
  args: A,
  { parallel }: Tools,
): AsyncGenerator<R> {
  for await (const { rows, field } of input.strips({ rows: TILE, reach: 1 })) {
    const all = [...squaresOf(rows, TILE)];
    for (let first = 0; first < all.length; first += TILES_AT_ONCE) {
      const tiles = all.slice(first, first + TILES_AT_ONCE);
      const region = { x: 0, y: 0, width: tiles[0].width * tiles[0].height, height: tiles.length };
      yield* await parallel(work, region, { ...args, field, tiles }, { rows: 1 });
    }
  }
}
