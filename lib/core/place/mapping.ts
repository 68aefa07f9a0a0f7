// Where the cells of one grid fall in another.

import { apply, type Crs, inverse } from "../georeference.ts";
import { between, type Grid, intersection, type Pair, type Region, wholeOf } from "../grid.ts";
import { groundCell } from "./ground.ts";
import { conversionOf } from "./system.ts";

/** A map from the columns and rows of a new grid to those of the grid that it is made from. */
export interface Mapping {
  /** The grid that the heights come from. */
  readonly from: Grid;
  /** Where a point falls in `from`, or NaN. Whole numbers are the corners of cells. */
  pointAt(column: number, row: number): Pair;
  /** The cells of `from` that a region is made of. It is empty if the region misses that grid. */
  sourceRegion(region: Region): Region;
}

/** Maps one placed grid onto another, across the 180th meridian too. */
export async function mappingOf(to: Grid, from: Grid): Promise<Mapping> {
  const [a, b] = [to.geo!, from.geo!], back = inverse(b.transform);
  const convert = a.crs && b.crs ? await conversionOf(a.crs, b.crs) : (...point: Pair) => point;
  const pointAt = (i: number, j: number) => apply(back, ...convert(...apply(a.transform, i, j)));
  return {
    from,
    pointAt,
    sourceRegion({ x, y, width, height }) {
      const [left, top, right, bottom] = boundsOf((u, v) => pointAt(x + u * width, y + v * height));
      const box = between(
        Math.floor(left) - 3,
        Math.floor(top) - 3,
        (right | 0) + 4,
        (bottom | 0) + 4,
      );
      return intersection(box, wholeOf(from));
    },
  };
}

/** The north-up grid in a system that just covers a placed one, with cells of about its size. */
export async function coveringGrid(from: Grid, crs: Crs): Promise<Grid> {
  const convert = await conversionOf(from.geo!.crs!, crs);
  const [west, south, east, north] = boundsOf((u, v) =>
    convert(...apply(from.geo!.transform, u * from.width, v * from.height))
  );
  const step = Math.hypot(east - west, north - south) / Math.hypot(from.width, from.height);
  const [width, height] = [east - west, north - south].map((side) => Math.ceil(side / step));
  const geo = { transform: [west, step, 0, north, 0, -step] as const, crs };
  return { width, height, geo, cell: await groundCell(geo, width, height) };
}

function boundsOf(at: (u: number, v: number) => Pair): number[] {
  const points = Array.from({ length: 289 }, (_, k) => at(k % 17 / 16, Math.floor(k / 17) / 16));
  return [Math.min, Math.max].flatMap((end) => [0, 1].map((k) => end(...points.map((p) => p[k]))));
}
