// What the files of one map must have in common.

import { DrumlinError, UsageError } from "../../../core/errors.ts";
import { covers, describeGrid, enclose, type Grid, type Pair } from "../../../core/grid.ts";
import { groundCell } from "../../../core/place/ground.ts";
import { TileIndex } from "./tile_index.ts";
import { SPARSEST, tooSparse } from "./by_number.ts";
import type { PlacedTile, TileHeader } from "./file_cache.ts";

/** A map up to this size may be nearly all holes. */
export const FEW_CELLS = 2 ** 28;

/** Refuses tiles whose heights do not mean the same. */
export function checkHeights(tiles: readonly TileHeader[]): void {
  const [relative, metres] = [true, false].map((is) => tiles.find((tile) => tile.relative === is));
  if (relative && metres) {
    if (metres.notes.some(([, figures]) => figures?.signed)) {
      throw new UsageError(
        `${metres.label} seems signed, but ${relative.label} not; give --signed`,
      );
    }
    throw new DrumlinError(
      `${metres.label} holds metres, but ${relative.label} holds relative heights; ` +
        "the tiles of one map need one unit",
    );
  }
  // Without a sidecar, byte order is a guess, and one that a level tile gets wrong.
  const [big, little] = ["big", "little"].map((endian) =>
    tiles.find(({ notes }) =>
      notes.some(([, figures]) => figures?.endian === endian) &&
      !notes.some(([, figures]) => figures?.sidecar)
    )
  );
  if (big && little) {
    throw new UsageError(`${big.label} seems big-endian, but ${little.label} not; give --endian`);
  }
}

/** The size of the map that tiles make, unless it is nearly all holes. */
export function sizeOf(laid: readonly PlacedTile[]): { width: number; height: number } {
  const { width, height } = laid.reduce(enclose, { x: 0, y: 0, width: 0, height: 0 });
  const cells = laid.reduce((sum, one) => sum + one.width * one.height, 0);
  if (width * height <= Math.max(FEW_CELLS, SPARSEST * cells)) return { width, height };
  const axis = width >= height ? "x" : "y", sorted = laid.toSorted((a, b) => a[axis] - b[axis]);
  const labels = `${sorted[0].tile.label} and ${sorted.at(-1)!.tile.label}`;
  throw tooSparse(labels, `${width} × ${height} cells`);
}

/** Refuses a file that would hide another, as an earlier result in the same folder does. */
export function checkAdjoining(laid: readonly PlacedTile[]): void {
  const tileIndex = new TileIndex(laid);
  for (const one of laid) {
    const over = tileIndex.within(one).find((other) => other !== one && covers(other, one));
    if (!over) continue;
    throw new DrumlinError(
      `${over.tile.label} covers all of ${one.tile.label}, so they are not tiles of one map; ` +
        "move one away, or give a pattern that leaves it out",
    );
  }
}

/**
 * The one cell size of a map. Where the place of each file implies its own, the centre decides.
 */
export async function cellOf(
  tiles: readonly TileHeader[],
  whole: Omit<Grid, "cell">,
): Promise<Pair> {
  const [first] = tiles;
  const alike = (a: Pair, b: Pair) => a.every((size, axis) => Math.abs(size / b[axis] - 1) < 1e-6);
  const other = tiles.find(({ grid }) => !alike(grid.cell, first.grid.cell));
  if (!other) return first.grid.cell;
  let implied = whole.geo !== undefined;
  for (const { grid: { geo, cell, width, height } } of tiles) {
    implied &&= geo !== undefined && alike(cell, await groundCell(geo, width, height));
  }
  if (implied) return await groundCell(whole.geo!, whole.width, whole.height);
  const [one, another] = [first, other].map(({ label, grid }) =>
    `${label} has ${grid.cellAssumed ? "no cell size" : describeGrid(grid)}`
  );
  throw new DrumlinError(`${one}, but ${another}; if their cells are alike, give --cell`);
}
