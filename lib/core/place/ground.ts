// How large a cell is on the ground.

import { apply, type Georeference } from "../georeference.ts";
import type { Pair } from "../grid.ts";
import { conversionOf, degreesOf } from "./system.ts";

/** A cell on the ground: its sides in metres, and the cosine of the angle between them. */
export type CellShape = readonly [x: number, y: number, skew: number];

/**
 * Measures the true cell around a point, which is given in columns and rows. It is NaN where the
 * point is off the globe. A system with no projection has the same cell everywhere.
 */
export async function cellMeasureOf(
  { transform, crs }: Georeference,
): Promise<(column: number, row: number) => CellShape> {
  const toDegrees = crs && await conversionOf(crs, await degreesOf(crs));
  function inSpace(column: number, row: number): number[] {
    if (!toDegrees) return [...apply(transform, column, row), 0];
    const [lon, lat] = toDegrees(...apply(transform, column, row)).map((d) => d * Math.PI / 180);
    const e2 = 0.00669437999014, n = 6378137 / Math.sqrt(1 - e2 * Math.sin(lat) ** 2);
    const across = n * Math.cos(lat);
    return [across * Math.cos(lon), across * Math.sin(lon), n * (1 - e2) * Math.sin(lat)];
  }
  return (column, row) => {
    const [u, v] = [[0.5, 0], [0, 0.5]].map(([i, j]) => {
      const before = inSpace(column - i, row - j);
      return inSpace(column + i, row + j).map((value, k) => value - before[k]);
    });
    const [x, y] = [Math.hypot(...u), Math.hypot(...v)];
    return [x, y, (u[0] * v[0] + u[1] * v[1] + u[2] * v[2]) / (x * y)];
  };
}

/** A grid's `cell`: that at the map's centre, or the nominal one where that is as good. */
export async function groundCell(geo: Georeference, width: number, height: number): Promise<Pair> {
  const [x, y] = (await cellMeasureOf(geo))(width / 2, height / 2);
  const [, a, b, , c, d] = geo.transform, unit = geo.crs?.unit ?? 1;
  const nominal: Pair = [Math.hypot(a, c) * unit, Math.hypot(b, d) * unit];
  return Math.abs(x / nominal[0] - 1) < 0.004 && Math.abs(y / nominal[1] - 1) < 0.004
    ? nominal
    : [x, y];
}
