// Draws slabs and bars into a raster, near to far.

import { checkCancelled } from "../../engine/bands.ts";
import { rowEdges } from "../solids/profiles.ts";
import type { Model } from "./model.ts";
import { EAST, KIND_BITS, NORTH, type Raster, SOUTH, TOP, WEST } from "./raster.ts";
import type { Rows } from "./solids.ts";

/** A slab is drawn this many segments at a time, on one box, as tall thin triangles are slow. */
const SEGMENTS = 12;

/** Draws the rows of solids that lie within `sight`. */
export function drawSolids(raster: Raster, model: Model, rows: Rows, sight: number): void {
  const { rowStarts, solidStarts, first, depth, gap } = rows, { eye } = raster;
  const [[west], [east, high]] = model.bounds;
  const distanceOf = (n: number) => Math.abs((first + n + 0.5) * depth - eye[2]);
  const order = Array.from({ length: rowStarts.length - 1 }, (_, n) => n)
    .filter((n) => distanceOf(n) < sight + depth).sort((a, b) => distanceOf(a) - distanceOf(b));
  for (const n of order) {
    checkCancelled();
    const [north, south] = rowEdges(first + n, gap).map((edge) => edge * depth);
    if (!raster.shows(west, model.floor, north, east, high, south)) continue;
    const row = { points: rows.points, north, south, floor: model.floor, id: n << KIND_BITS };
    for (let solid = rowStarts[n]; solid < rowStarts[n + 1]; solid++) {
      const start = solidStarts[solid], last = solidStarts[solid + 1] - 1;
      for (let k = start; k < last; k += SEGMENTS) {
        drawPart(raster, row, k, Math.min(k + SEGMENTS, last));
      }
      drawEnds(raster, row, start, last);
    }
  }
}

interface Row {
  points: Float64Array;
  north: number;
  south: number;
  floor: number;
  id: number;
}

/** Draws a solid's top from one point to another, and the long wall that faces the camera. */
function drawPart(raster: Raster, row: Row, first: number, last: number): void {
  const { points, north, south, floor, id } = row;
  let low = Infinity, high = -Infinity;
  for (let k = first; k <= last; k++) {
    low = Math.min(low, points[2 * k + 1]), high = Math.max(high, points[2 * k + 1]);
  }
  const west = points[2 * first], east = points[2 * last];
  if (!raster.shows(west, floor, north, east, high, south)) return;
  const fromSouth = raster.eye[2] > north, z = fromSouth ? south : north;
  const wall = (x0: number, y0: number, x1: number, y1: number, foot: number) => {
    raster.place(0, x0, y0, z), raster.place(1, x0, foot, z);
    raster.place(2, x1, foot, z), raster.place(3, x1, y1, z);
    if (fromSouth) raster.quad(0, 1, 2, 3, id | SOUTH);
    else raster.quad(3, 2, 1, 0, id | NORTH);
  };
  for (let k = first; k < last; k++) {
    const x0 = points[2 * k],
      y0 = points[2 * k + 1],
      x1 = points[2 * k + 2],
      y1 = points[2 * k + 3];
    raster.place(0, x0, y0, north), raster.place(1, x0, y0, south);
    raster.place(2, x1, y1, south), raster.place(3, x1, y1, north);
    raster.quad(0, 1, 2, 3, k << KIND_BITS | TOP);
    if (high > low) wall(x0, y0, x1, y1, low);
  }
  wall(west, low, east, low, floor);
}

function drawEnds(
  raster: Raster,
  { points, north, south, floor, id }: Row,
  first: number,
  last: number,
) {
  const fromWest = raster.eye[0] < points[2 * first], k = fromWest ? first : last;
  const x = points[2 * k], y = points[2 * k + 1];
  raster.place(0, x, y, north), raster.place(1, x, floor, north);
  raster.place(2, x, floor, south), raster.place(3, x, y, south);
  if (fromWest) raster.quad(0, 1, 2, 3, id | WEST);
  else raster.quad(3, 2, 1, 0, id | EAST);
}
