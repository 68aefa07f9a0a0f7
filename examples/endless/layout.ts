// Which chunks to show around a point.
import { WORLD } from "./world.ts";

/** Squares along a side of a chunk. It has one more sample, which its neighbour shares. */
export const SQUARES = 64;
export const SIDE = SQUARES + 1;
export const COARSEST = 3;

/** A chunk's level of detail, and its column and row among the chunks of that level. */
export interface Place {
  lod: number;
  column: number;
  row: number;
}

export const keyOf = ({ lod, column, row }: Place): string => `${lod}/${column}/${row}`;

/** The chunk of a level that a point lies in. Its ground starts at the centre of its first cell. */
export function placeAt(x: number, y: number, lod: number): Place {
  const index = (metres: number) => Math.floor((metres / WORLD.cell - 0.5) / (SQUARES << lod));
  return { lod, column: index(x), row: index(y) };
}

/**
 * The leaves of a quadtree around a point, in metres. The 3 × 3 chunks nearest to the point are
 * split at each level down to `finest`, so chunks that touch are never more than one level apart.
 */
export function placesAround(x: number, y: number, finest = 0): Place[] {
  const leavesOf = (lod: number, column: number, row: number): Place[] => {
    const { column: i, row: j } = placeAt(x, y, lod);
    if (lod === finest || Math.abs(column - i) > 1 || Math.abs(row - j) > 1) {
      return [{ lod, column, row }];
    }
    return [0, 1, 2, 3].flatMap((k) => leavesOf(lod - 1, 2 * column + k % 2, 2 * row + (k >> 1)));
  };
  const { column: i, row: j } = placeAt(x, y, COARSEST), around = [-2, -1, 0, 1, 2];
  return around.flatMap((down) =>
    around.flatMap((right) => leavesOf(COARSEST, i + right, j + down))
  );
}
