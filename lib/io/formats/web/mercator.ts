// The standard grid of web maps. Zoom z cuts the square of Web Mercator into 2ᶻ × 2ᶻ tiles.

import type { Crs, Georeference } from "../../../core/georeference.ts";
import type { Pair, Region } from "../../../core/grid.ts";

/** Web Mercator. */
export const MERCATOR: Crs = { geographic: false, epsg: 3857 };

/** The side of the square, in Web Mercator's metres. */
const WORLD = 2 * Math.PI * 6378137;

/** A tile's numbers. Rows count from the north. */
export interface TileNumber {
  readonly z: number;
  readonly x: number;
  readonly y: number;
}

/** The place of a grid that starts at a pixel of a world with `across` pixels on a side. */
export function placeOf([x, y]: Pair, across: number): Georeference {
  const step = WORLD / across;
  return {
    transform: [x * step - WORLD / 2, step, 0, WORLD / 2 - y * step, 0, -step],
    crs: MERCATOR,
  };
}

/** Where a longitude and latitude lie, in shares of the square from its top left. */
export function sharesOf([longitude, latitude]: Pair): Pair {
  const north = Math.asinh(Math.tan(latitude * Math.PI / 180));
  return [longitude / 360 + 0.5, 0.5 - north / (2 * Math.PI)];
}

/** The longitude and latitude of such a point. */
export function degreesAt([u, v]: Pair): Pair {
  return [360 * (u - 0.5), Math.atan(Math.sinh(2 * Math.PI * (0.5 - v))) * 180 / Math.PI];
}

/** A column within the world, for one that lies past the 180th meridian. */
export function wrapped(column: number, z: number): number {
  return column - Math.floor(column / 2 ** z) * 2 ** z;
}

/** The fewest columns and rows that hold some tiles of one zoom. They may pass the 180th meridian. */
export function blockOf(tiles: readonly TileNumber[]): Region {
  const across = 2 ** tiles[0].z;
  const [columns, rows] = (["x", "y"] as const)
    .map((axis) => [...new Set(tiles.map((tile) => tile[axis]))].sort((a, b) => a - b));
  let x = columns[0], gap = columns[0] + across - columns.at(-1)!;
  for (let k = 1; k < columns.length; k++) {
    if (columns[k] - columns[k - 1] > gap) [x, gap] = [columns[k], columns[k] - columns[k - 1]];
  }
  return { x, y: rows[0], width: across - gap + 1, height: rows.at(-1)! - rows[0] + 1 };
}
