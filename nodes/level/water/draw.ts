// The water's surface in one region.

import { eachSquare, shareAlong, valueAlong } from "../../../lib/algorithms/shapes/segments.ts";
import { drawLevels, type Water } from "../../../lib/algorithms/water/surface.ts";
import { type Field, indexOf, rowOf } from "../../../lib/core/field.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { HEIGHT, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { LEAST_CELLS } from "./courses.ts";

/** Where no bank holds a river, it thins to nothing over this share of its radius. */
const THINNING = 0.4;

/** How far from its centre line a river is drawn, in metres. */
export function radiusOf(width: number, { cell }: Grid): number {
  return Math.max(width, LEAST_CELLS * Math.max(cell[0], cell[1])) / 2;
}

/** Fills `out` with the surface, which goes no higher than `top`, and with holes where it is dry. */
export function drawWater(out: Field, ground: Field, grid: Grid, water: Water, top: number): void {
  out.data.fill(NaN);
  drawLevels(out, grid, water.pools);
  drawRivers(out, ground, grid, water);
  drawLevels(out, grid, water.beds);
  const { sea } = water, shown = water.showsSea ? sea : NaN;
  for (let y = out.y; y < out.y + out.height; y++) {
    const row = rowOf(out, y), heights = rowOf(ground, y, out);
    for (let i = 0; i < row.length; i++) {
      if (heights[i] <= sea) row[i] = shown;
      else if (row[i] > top) row[i] = top;
    }
  }
  drawLevels(out, grid, water.lakes, water.showsLakes ? undefined : NaN);
}

/** A cell takes the surface of the nearest centre line, where its ground is under that. */
function drawRivers(out: Field, ground: Field, grid: Grid, { rivers, depths }: Water): void {
  const { points } = rivers, [cellX, cellY] = grid.cell;
  eachSquare(rivers, out, grid, (square, near) => {
    for (let j = square.y; j < square.y + square.height; j++) {
      for (let i = square.x; i < square.x + square.width; i++) {
        const x = (i + 0.5) * cellX, y = (j + 0.5) * cellY;
        let nearest = -1, least = 1;
        for (const n of near) {
          const share = shareAlong(points, n, x, y);
          const dx = x - valueAlong(points, n, 0, share), dy = y - valueAlong(points, n, 1, share);
          const radius = radiusOf(valueAlong(points, n, WIDTH, share), grid);
          const away = (dx * dx + dy * dy) / (radius * radius);
          if (away < least) least = away, nearest = n;
        }
        if (nearest < 0) continue;
        const k = indexOf(out, i, j), height = ground.data[indexOf(ground, i, j)];
        const share = shareAlong(points, nearest, x, y), pool = out.data[k];
        const depth = depths[nearest] + share * (depths[nearest + 1] - depths[nearest]);
        const most = (pool > height ? pool : height) +
          depth * Math.min(1, (1 - Math.sqrt(least)) / THINNING);
        const surface = Math.min(valueAlong(points, nearest, HEIGHT, share), most);
        if (surface >= height && !(surface < pool)) out.data[k] = surface;
      }
    }
  });
}
