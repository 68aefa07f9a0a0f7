// The standard grid of web maps. Zoom z cuts the square of Web Mercator into 2ᶻ × 2ᶻ tiles.

import { apply, type Crs, type Georeference, samePlace } from "../../../core/georeference.ts";
import type { Grid, Pair, Region } from "../../../core/grid.ts";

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

/** Whether a square of `side` cells lies where a tile does, with or without a margin. */
export function liesAt(
  { transform }: Georeference,
  side: number,
  { z, x, y }: TileNumber,
): boolean {
  const span = WORLD / 2 ** z, [east, north] = apply(transform, side / 2, side / 2);
  const turns = (east + WORLD / 2 - (x + 0.5) * span) / WORLD;
  const off = Math.hypot((turns - Math.round(turns)) * WORLD, WORLD / 2 - north - (y + 0.5) * span);
  const sizes = [transform[1], -transform[5]].map((step) => step * side / span);
  return off < 0.75 * span / side && sizes.every((size) => size > 0.999 && size < 2.001);
}

/** The column and row of a grid's first tile, if the grid is whole tiles of a zoom. */
export function firstTileOf(
  { geo, width, height }: Grid,
  z: number,
  side: number,
): Pair | undefined {
  if (!geo || width % side || height % side) return undefined;
  const [west, , , north] = geo.transform, span = WORLD / 2 ** z;
  const [x, y] = [west + WORLD / 2, WORLD / 2 - north].map((edge) => Math.round(edge / span));
  const within = y >= 0 && y + height / side <= 2 ** z && width / side <= 2 ** z;
  const { transform } = placeOf([x * side, y * side], side * 2 ** z);
  return within && samePlace(geo, { transform }, { width, height }) ? [x, y] : undefined;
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
