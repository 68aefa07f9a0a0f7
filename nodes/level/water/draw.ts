// The water's surface in one region.

import { eachSquare, shareAlong, valueAlong } from "../../../lib/algorithms/shapes/segments.ts";
import { drawLakes, drawLevels, type Water } from "../../../lib/algorithms/water/surface.ts";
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
  const { sea, rivers: { paths }, drawn } = water, { data } = out;
  const eachInSea = (change: (height: number) => number) => {
    for (let y = out.y; y < out.y + out.height && sea > -Infinity; y++) {
      const row = rowOf(out, y), heights = rowOf(ground, y, out);
      for (let i = 0; i < row.length; i++) if (heights[i] <= sea) row[i] = change(row[i]);
    }
  };
  data.fill(NaN);
  drawLakes(out, ground, grid, water.pools);
  drawRivers(out, ground, grid, water, (n) => paths[n] >= drawn.length);
  drawLevels(out, grid, water.beds);
  eachInSea(() => sea);
  drawLakes(out, ground, grid, water.lakes);
  // A drawn channel's bed may lie under the sea's level, or hold a hollow, and it is full there too.
  if (drawn.length > 0) drawRivers(out, ground, grid, water, (n) => paths[n] < drawn.length);
  if (water.earthworks.starts.length > 0) {
    drawLevels(out, grid, water.earthworks, NaN);
    eachInSea((height) => height > sea ? height : sea);
    drawLakes(out, ground, grid, water.lakes);
  }
  if (!water.showsSea) eachInSea((height) => height > sea ? height : NaN);
  if (!water.showsLakes) drawLakes(out, ground, grid, water.lakes, NaN);
  for (let k = 0; k < data.length; k++) if (data[k] > top) data[k] = top;
}

/** A cell takes the surface of the nearest centre line, where its ground is under that. */
function drawRivers(
  out: Field,
  ground: Field,
  grid: Grid,
  { rivers, depths }: Water,
  takes: (segment: number) => boolean,
): void {
  const { points } = rivers, [cellX, cellY] = grid.cell;
  eachSquare(rivers, out, grid, (square, all) => {
    const near = all.filter(takes);
    if (near.length === 0) return;
    for (let j = square.y; j < square.y + square.height; j++) {
      for (let i = square.x; i < square.x + square.width; i++) {
        const x = (i + 0.5) * cellX, y = (j + 0.5) * cellY, n = nearestOf(points, near, x, y, grid);
        if (n < 0) continue;
        const k = indexOf(out, i, j), height = ground.data[indexOf(ground, i, j)];
        const share = shareAlong(points, n, x, y), pool = out.data[k];
        const depth = depths[n] + share * (depths[n + 1] - depths[n]);
        const inside = 1 - Math.sqrt(squareAway(points, n, x, y, grid));
        const most = (pool > height ? pool : height) + depth * Math.min(1, inside / THINNING);
        const surface = Math.min(valueAlong(points, n, HEIGHT, share), most);
        if (surface >= height && !(surface < pool)) out.data[k] = surface;
      }
    }
  });
}

/** The segment whose river a place is deepest within, or −1. */
export function nearestOf(
  points: Float64Array,
  near: Iterable<number>,
  x: number,
  y: number,
  grid: Grid,
): number {
  let nearest = -1, least = 1;
  for (const n of near) {
    const away = squareAway(points, n, x, y, grid);
    if (away < least) least = away, nearest = n;
  }
  return nearest;
}

/** The square of a place's distance from a segment, in radii of the river. */
function squareAway(points: Float64Array, n: number, x: number, y: number, grid: Grid): number {
  const share = shareAlong(points, n, x, y);
  const dx = x - valueAlong(points, n, 0, share), dy = y - valueAlong(points, n, 1, share);
  const radius = radiusOf(valueAlong(points, n, WIDTH, share), grid);
  return (dx * dx + dy * dy) / (radius * radius);
}
