import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { HEIGHT, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";

// A station is a point at which the ground is measured. There may be millions, so a list of them
// is one path, whose heights are their levels. An unknown level is NaN.

/** The straight run between two corners, of which the shares `from` to `to` lie on the map. */
interface Leg {
  /** Where its first corner is in the path. */
  at: number;
  length: number;
  from: number;
  to: number;
  /** How many pieces the part on the map is cut into. */
  pieces: number;
}

/** More stations than this in a cell's length tell nothing new, however narrow the cell is. */
const MOST_IN_A_CELL = 8;

/** The number of stations that {@linkcode stationsOf} gives. */
export function countStations(path: Float64Array, grid: Grid): number {
  let count = 1;
  for (const { from, to, pieces } of legsOf(path, grid)) {
    count += pieces > 0 ? pieces + Number(from > 0) + Number(to < 1) : 1;
  }
  return count;
}

/** Stations on a path's corners and between them, each with the metres from its start. */
export function* stationsOf(path: Float64Array, grid: Grid): Generator<[number[], number]> {
  yield [[...path.subarray(0, STRIDE)], 0];
  let along = 0;
  for (const { at, length, from, to, pieces } of legsOf(path, grid)) {
    const station = (t: number): [number[], number] => [
      [0, 1, WIDTH, HEIGHT].map((k) => path[at + k] + t * (path[at + STRIDE + k] - path[at + k])),
      along + t * length,
    ];
    if (from > 0 && pieces > 0) yield station(from);
    for (let k = 1; k < pieces; k++) yield station(from + (to - from) * k / pieces);
    if (to < 1 && pieces > 0) yield station(to);
    yield station(1);
    along += length;
  }
}

function* legsOf(path: Float64Array, { width, height, cell }: Grid): Generator<Leg> {
  for (let at = 0; at + STRIDE < path.length; at += STRIDE) {
    const x = path[at],
      y = path[at + 1],
      dx = path[at + STRIDE] - x,
      dy = path[at + STRIDE + 1] - y;
    const length = Math.hypot(dx, dy), wide = Math.max(path[at + WIDTH], path[at + STRIDE + WIDTH]);
    // Only the part on the map is divided, however long the line is.
    const east = crossing(x, dx, width * cell[0]), south = crossing(y, dy, height * cell[1]);
    const from = Math.max(0, east[0], south[0]), to = Math.min(1, east[1], south[1]);
    const cellLength = 1 / Math.hypot(dx / length / cell[0], dy / length / cell[1]);
    const spacing = Math.max(Math.min(...cell), wide / 4, cellLength / MOST_IN_A_CELL);
    yield { at, length, from, to, pieces: Math.ceil((to - from) * length / spacing) };
  }
}

/** The shares of a run between which it lies from 0 to `end`. */
function crossing(start: number, run: number, end: number): Pair {
  if (run === 0) return start >= 0 && start <= end ? [0, 1] : [1, 0];
  const a = -start / run, b = (end - start) / run;
  return [Math.min(a, b), Math.max(a, b)];
}
