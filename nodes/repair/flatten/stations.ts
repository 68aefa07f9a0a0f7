import type { Stroke } from "../../../lib/algorithms/strokes.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import type { Field } from "../../../lib/core/field.ts";
import { between, type Grid, grow, type Pair } from "../../../lib/core/grid.ts";
import { heightAt } from "../../../lib/algorithms/repair/surroundings.ts";

// A station is a point at which the ground is measured. There may be millions, so a list of them
// is one array, with x and y in metres and then the level for each. An unknown level is NaN.

/** The straight run between two corners, of which the shares `from` to `to` lie on the map. */
interface Leg {
  x: number;
  y: number;
  dx: number;
  dy: number;
  length: number;
  from: number;
  to: number;
  /** How many pieces the part on the map is cut into. */
  pieces: number;
}

/** The side of the squares in which the ground is read, in cells. */
const WINDOW = 128;

/** More stations than this in a cell's length tell nothing new, however narrow the cell is. */
const MOST_IN_A_CELL = 8;

/** Loops over stations let other work run after this many. */
export const STATIONS_AT_ONCE = 4096;

/** Points that cover a disc of radius 1 evenly, for a pad's mean height. */
export const DISC: readonly Pair[] = Array
  .from({ length: 17 * 17 }, (_, k): Pair => [(k % 17 - 8) / 8, (Math.floor(k / 17) - 8) / 8])
  .filter(([x, y]) => x * x + y * y <= 1);

/** The number of stations that {@linkcode stationsOf} gives. */
export function countStations(stroke: Stroke, grid: Grid): number {
  let count = 1;
  for (const { from, to, pieces } of legsOf(stroke, grid)) {
    count += pieces > 0 ? pieces + Number(from > 0) + Number(to < 1) : 1;
  }
  return count;
}

/** Stations on a stroke's corners and between them, as x, y and the metres from its start. */
export function* stationsOf(stroke: Stroke, grid: Grid): Generator<[number, number, number]> {
  yield [...stroke.points[0], 0];
  let along = 0;
  for (const { x, y, dx, dy, length, from, to, pieces } of legsOf(stroke, grid)) {
    const at = (
      t: number,
    ): [number, number, number] => [x + t * dx, y + t * dy, along + t * length];
    if (from > 0 && pieces > 0) yield at(from);
    for (let k = 1; k < pieces; k++) yield at(from + (to - from) * k / pieces);
    if (to < 1 && pieces > 0) yield at(to);
    yield at(1);
    along += length;
  }
}

function* legsOf({ points, radius }: Stroke, { width, height, cell }: Grid): Generator<Leg> {
  let [x, y] = points[0];
  for (const [toX, toY] of points) {
    const dx = toX - x, dy = toY - y, length = Math.hypot(dx, dy);
    if (length === 0) continue;
    // Only the part on the map is divided, however long the line is.
    const east = crossing(x, dx, width * cell[0]), south = crossing(y, dy, height * cell[1]);
    const from = Math.max(0, east[0], south[0]), to = Math.min(1, east[1], south[1]);
    const cellLength = 1 / Math.hypot(dx / length / cell[0], dy / length / cell[1]);
    const spacing = Math.max(Math.min(...cell), radius / 2, cellLength / MOST_IN_A_CELL);
    yield { x, y, dx, dy, length, from, to, pieces: Math.ceil((to - from) * length / spacing) };
    x += dx, y += dy;
  }
}

/** The shares of a run between which it lies from 0 to `end`. */
function crossing(start: number, run: number, end: number): Pair {
  if (run === 0) return start >= 0 && start <= end ? [0, 1] : [1, 0];
  const a = -start / run, b = (end - start) / run;
  return [Math.min(a, b), Math.max(a, b)];
}

/** Sets each station's level to the ground's. It reads only the squares that hold one, top first. */
export async function survey(
  stations: Float64Array,
  input: Input,
  breathe: Tools["breathe"],
): Promise<void> {
  const { grid } = input, { width, height, cell } = grid;
  const across = Math.floor(width / WINDOW) + 1;
  // The stations in a square are a linked list, by their numbers.
  const firsts = new Map<number, number>(), nexts = new Int32Array(stations.length / 3);
  for (let n = 0; n < nexts.length; n++) {
    if (n % STATIONS_AT_ONCE === 0) await breathe();
    const x = stations[3 * n] / cell[0], y = stations[3 * n + 1] / cell[1];
    if (!(x >= 0 && y >= 0 && x <= width && y <= height)) continue;
    const square = Math.floor(y / WINDOW) * across + Math.floor(x / WINDOW);
    nexts[n] = firsts.get(square) ?? -1;
    firsts.set(square, n);
  }
  for (const square of Float64Array.from(firsts.keys()).sort()) {
    const left = square % across * WINDOW, top = Math.floor(square / across) * WINDOW;
    const region = grow(between(left, top, left + WINDOW, top + WINDOW), [1, 1], grid);
    await input.window(region, async (field) => {
      for (let n = firsts.get(square)!, done = 0; n >= 0; n = nexts[n]) {
        if (done++ % STATIONS_AT_ONCE === 0) await breathe();
        const x = stations[3 * n] / cell[0], y = stations[3 * n + 1] / cell[1];
        stations[3 * n + 2] = heightBetween(field, x - 0.5, y - 0.5);
      }
    });
  }
}

/** Interpolates between those of the four nearest cells that are there. */
function heightBetween(field: Field, x: number, y: number): number {
  let sum = 0, total = 0;
  for (let j = Math.floor(y); j <= Math.ceil(y); j++) {
    for (let i = Math.floor(x); i <= Math.ceil(x); i++) {
      const height = heightAt(field, i, j), weight = (1 - Math.abs(x - i)) * (1 - Math.abs(y - j));
      if (!Number.isNaN(height)) sum += weight * height, total += weight;
    }
  }
  return sum / total;
}
