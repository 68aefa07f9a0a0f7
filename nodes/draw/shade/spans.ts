import type { Grid, Pair, Region } from "../../../lib/core/grid.ts";
import { cellRow, cellsInRow, coarserSizes } from "../../../lib/core/place/cell_sizes.ts";
import type { GroundScale } from "../../../lib/render/hillshade.ts";

/** Cells of a row that count as one shape. */
export interface Span {
  /** The first of them and the one after the last, counted from a region's left edge. */
  start: number;
  end: number;
  slopes: Pair;
  /** The cosine of the angle between a cell's sides. */
  skew: number;
}

/** Where cells change along a row, it has this many spans. Neighbours differ by about 1%. */
const SPANS = 64;

/** Each row of a region, in spans. They are fixed on the map, so that every region agrees. */
export function spansOf(region: Region, { slopes, varying }: GroundScale, width: number): Span[][] {
  if (!varying) {
    return Array(region.height).fill([{ start: 0, end: region.width, slopes, skew: 0 }]);
  }
  const { sizes, metres } = varying, cell = cellRow(1), right = region.x + region.width;
  const length = sizes.columns.length === 1 ? width : Math.ceil(width / SPANS);
  return Array.from({ length: region.height }, (_, j) => {
    const spans: Span[] = [];
    for (let x = region.x - region.x % length; x < right; x += length) {
      cellsInRow(cell, sizes, x + (length >> 1), region.y + j);
      spans.push({
        start: Math.max(x - region.x, 0),
        end: Math.min(x + length, right) - region.x,
        slopes: [metres / cell.x[0], metres / cell.y[0]],
        skew: cell.skew[0],
      });
    }
    return spans;
  });
}

/** The scale of a map's ground in an overview of some size. */
export function coarserScale(
  { slopes, varying }: GroundScale,
  grid: Grid,
  { width, height }: Region,
): GroundScale {
  const factors: Pair = [grid.width / width, grid.height / height];
  return {
    slopes: [slopes[0] * width / grid.width, slopes[1] * height / grid.height],
    varying: varying && { ...varying, sizes: coarserSizes(varying.sizes, factors) },
  };
}
