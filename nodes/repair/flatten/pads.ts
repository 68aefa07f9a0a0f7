// Where the ground under a pad is measured, for its mean height.

import { indexPolygons, insideOf } from "../../../lib/algorithms/shapes/coverage.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { type Feature, STRIDE } from "../../../lib/core/shapes/feature.ts";

/** The places at which a pad is measured, and the side of a square of its area. */
export interface Footprint {
  samples: Pair[];
  side: number;
}

/** The most points along each side of a pad. */
const ACROSS = 17;

/** Points that cover a disc of radius 1 evenly. */
const DISC: readonly Pair[] = Array
  .from(
    { length: ACROSS ** 2 },
    (_, k): Pair => [k % ACROSS / 8 - 1, Math.floor(k / ACROSS) / 8 - 1],
  )
  .filter(([x, y]) => x * x + y * y <= 1);

/** Points that cover a disc evenly. */
export function discSamples(x: number, y: number, radius: number): Pair[] {
  return DISC.map(([i, j]) => [x + i * radius, y + j * radius]);
}

/** Points that cover the part of a polygon that lies on a map. */
export function footprintOf(polygon: Feature, rings: Float64Array[], grid: Grid): Footprint {
  const size = [grid.width * grid.cell[0], grid.height * grid.cell[1]];
  const [low, high] = [[Infinity, Infinity], [-Infinity, -Infinity]];
  for (const ring of rings) {
    ring.forEach((value, at) => {
      const axis = at % STRIDE, held = Math.min(Math.max(value, 0), size[axis]);
      if (axis > 1) return;
      low[axis] = Math.min(low[axis], held), high[axis] = Math.max(high[axis], held);
    });
  }
  const spans = [high[0] - low[0], high[1] - low[1]];
  const [width, height] = spans.map((span, axis) =>
    Math.min(ACROSS, 2 + Math.ceil(span / grid.cell[axis] / 2))
  );
  const cell: Pair = [spans[0] / width, spans[1] / height];
  const samples: Pair[] = [];
  if (cell[0] > 0 && cell[1] > 0) {
    const paths = rings.map((ring) => ring.map((value, at) => value - (low[at % STRIDE] ?? 0)));
    const polygons = indexPolygons([{ ...polygon, paths, smooth: false }]);
    const region = { x: 0, y: 0, width, height };
    insideOf(polygons, region, { ...region, cell }, (j, start, end) => {
      const y = low[1] + (j + 0.5) * cell[1];
      for (let i = start; i < end; i++) samples.push([low[0] + (i + 0.5) * cell[0], y]);
    });
  }
  const side = Math.sqrt(samples.length * cell[0] * cell[1]);
  // A sliver may pass between all the points.
  return { samples: samples.length > 0 ? samples : [[rings[0][0], rings[0][1]]], side };
}
