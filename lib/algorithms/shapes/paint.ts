// Weights that are 1 on some shapes, and fade with the distance from them.

import { indexOf } from "../../core/field.ts";
import { type Grid, type Pair, type Region, sampleOffset } from "../../core/grid.ts";
import { hotLoop } from "../../core/hot_loop.ts";
import { type Feature, HEIGHT, STRIDE, WIDTH } from "../../core/shapes/feature.ts";
import { pathsOf } from "../../core/shapes/path.ts";
import { ease } from "../ease.ts";
import { coverageOf, indexPolygons, insideOf, type Polygons } from "./coverage.ts";
import {
  boxOf,
  closed,
  distanceTo,
  eachSquare,
  indexSegments,
  type Segments,
  segmentsIn,
  shareAlong,
  valueAlong,
} from "./segments.ts";

/** Shapes that are ready to paint. It is plain data, so `prepare` may return it. */
export interface Paint {
  /** Lines, points and the rims of polygons. */
  readonly lines: Segments;
  readonly polygons: Polygons;
  /** True if a cell on a polygon's edge counts by its share inside, and not by its centre. */
  readonly antialiased?: boolean;
}

/** In place of a width and a height, points hold how far the paint is full, and how far it fades. */
const CORE = WIDTH, FADE = HEIGHT;

/** `spread` gives those two lengths for a point of a width. A rim that does not fade is left out. */
export function paintOf(
  features: readonly Feature[],
  width: number,
  spread: (width: number, isRim: boolean) => Pair,
): Paint {
  const paths = features.flatMap((feature) => {
    const isRim = feature.kind === "polygon";
    const lines = pathsOf(feature, { width }).map((path) => isRim ? closed(path) : path);
    return lines.filter((path) => {
      let fades = false;
      for (let at = 0; at < path.length; at += STRIDE) {
        const [core, fade] = spread(path[at + WIDTH], isRim);
        path[at + CORE] = core, path[at + FADE] = fade, fades ||= fade > 0;
      }
      return fades;
    });
  });
  const lines = indexSegments(paths, (core, fade) => core + fade);
  return { lines, polygons: indexPolygons(features) };
}

/** Whether the paint may reach a region. Every polygon's rim must fade. */
export function mayReach({ lines, polygons }: Paint, region: Region, grid: Grid): boolean {
  const box = boxOf(region, grid), [left, top, right, bottom] = box;
  const radius = 0.5001 * Math.hypot(right - left, bottom - top);
  let reached = segmentsIn(lines, box).some((n) =>
    distanceTo(lines.points, n, (left + right) / 2, (top + bottom) / 2) <= lines.reaches[n] + radius
  );
  // With no rim near, the region is all inside or all outside.
  if (!reached) insideOf(polygons, { ...region, width: 1, height: 1 }, grid, () => reached = true);
  return reached;
}

/** The paint on each cell of a region: the thickest that any shape gives. */
export function paintOn(region: Region, shapes: Paint, grid: Grid): Float32Array {
  const { lines, lines: { points }, polygons, antialiased } = shapes;
  const paint = antialiased
    ? coverageOf(polygons, region, grid)
    : new Float32Array(region.width * region.height);
  if (!antialiased) {
    insideOf(polygons, region, grid, (y, start, end) => {
      paint.fill(1, indexOf(region, start, y), indexOf(region, end, y));
    });
  }
  eachSquare(lines, region, grid, (square, near) => {
    for (const n of near) paintSegment(paint, region, square, points, n, grid);
  }, (near, distances, radius) => strongest(points, near, distances, radius));
  return paint;
}

const paintSegment = hotLoop((
  paint: Float32Array,
  region: Region,
  square: Region,
  points: Float64Array,
  n: number,
  grid: Grid,
) => {
  const offset = sampleOffset(grid), cellX = grid.cell[0], cellY = grid.cell[1];
  for (let j = square.y; j < square.y + square.height; j++) {
    for (let i = square.x, k = indexOf(region, i, j); i < square.x + square.width; i++, k++) {
      if (paint[k] === 1) continue;
      const x = (i + offset) * cellX, y = (j + offset) * cellY, t = shareAlong(points, n, x, y);
      const dx = x - valueAlong(points, n, 0, t), dy = y - valueAlong(points, n, 1, t);
      const beyond = Math.sqrt(dx * dx + dy * dy) - valueAlong(points, n, CORE, t);
      const weight = ease(1 - beyond / valueAlong(points, n, FADE, t));
      if (weight > paint[k]) paint[k] = weight;
    }
  }
});

/** Leaves out the segments that another outdoes on every cell of a square, as most of many do. */
function strongest(
  points: Float64Array,
  near: number[],
  distances: number[],
  radius: number,
): number[] {
  // Each is measured by the share of its fade that lies between it and a cell.
  let enough = 1;
  const least = new Float64Array(near.length);
  for (let k = 0; k < near.length; k++) {
    const a = STRIDE * near[k], b = a + STRIDE;
    const far = distances[k] + radius - Math.min(points[a + CORE], points[b + CORE]);
    if (far < 0) return [near[k]];
    const most = far / Math.min(points[a + FADE], points[b + FADE]);
    if (most < enough) enough = most;
    least[k] = (distances[k] - radius - Math.max(points[a + CORE], points[b + CORE])) /
      Math.max(points[a + FADE], points[b + FADE]);
  }
  return near.filter((_, k) => !(least[k] > enough));
}
