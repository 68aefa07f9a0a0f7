// Decides which end of each line is its mouth.

import { distanceTo, indexSegments, segmentsIn } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { type Course, gapBetween } from "./course.ts";
import { SNAP } from "./network.ts";

/** What an end lies at, from the worst way out to the best. A hole counts as the map's edge. */
const INLAND = 0, EDGE = 1, RIVER = 2, SEA = 3;

const REASONS = ["lower", "at the map's edge", "on another river", "in the sea"];

/** One end of a line, with the nearest known ground. */
interface End {
  course: Course;
  station: number;
  height: number;
  outlet: number;
  /** The ends of other lines that lie here. */
  touches: End[];
}

/** Turns round the courses that were drawn from their mouths. `sea` is in metres. */
export async function orient(
  courses: readonly Course[],
  { grid, cell, sea }: { grid: Grid; cell: number; sea: number },
  breathe: Tools["breathe"],
): Promise<void> {
  const reachOf = (width: number) => SNAP * Math.max(width, cell);
  const ends = courses.map((course) => endsOf(course, grid, sea, reachOf));
  const index = indexSegments(courses.map(({ path }) => path), reachOf);
  for (const end of ends.flat()) {
    await breathe();
    const { path } = end.course, [x, y] = path.subarray(STRIDE * end.station);
    for (const n of segmentsIn(index, [x, y, x, y])) {
      const others = ends[index.paths[n]], reach = index.reaches[n];
      if (others.includes(end) || distanceTo(index.points, n, x, y) > reach) continue;
      const other = others.find(({ course, station }) =>
        gapBetween(path, end.station, course.path, station) <= reach
      );
      if (other) end.touches.push(other);
      else end.outlet = Math.max(end.outlet, RIVER);
    }
  }
  // A line that ends where a river with a way out starts is that river's upper part.
  const pairs = new Map(ends.map((pair) => [pair[0].course, pair]));
  const drained = new Set(ends.filter((pair) => pair[mouthAmong(pair)].outlet > INLAND));
  for (const pair of drained) {
    for (const end of pair[1 - mouthAmong(pair)].touches) {
      const upper = pairs.get(end.course)!;
      if (!drained.has(upper)) end.outlet = RIVER, drained.add(upper);
    }
  }
  for (const pair of ends) {
    const [first, last] = pair;
    if (mouthAmong(pair) === 1) continue;
    turnRound(first.course, REASONS[first.outlet > last.outlet ? first.outlet : INLAND]);
  }
}

function endsOf(course: Course, grid: Grid, sea: number, reachOf: (width: number) => number) {
  const { path, ground } = course, known = ground.filter((height) => !Number.isNaN(height));
  return [0, ground.length - 1].map((station): End => {
    const [x, y] = path.subarray(STRIDE * station), height = known.at(station && -1)!;
    const toEdge = Math.min(x, y, grid.width * grid.cell[0] - x, grid.height * grid.cell[1] - y);
    const atEdge = Number.isNaN(ground[station]) ||
      toEdge <= reachOf(path[STRIDE * station + WIDTH]);
    const outlet = height <= sea ? SEA : atEdge ? EDGE : INLAND;
    return { course, station, height, outlet, touches: [] };
  });
}

/** 0 if the first point is the mouth, and 1 if the last is. */
function mouthAmong([first, last]: End[]): number {
  const falls = first.height >= last.height;
  if (first.outlet === last.outlet) return Number(falls);
  // A river may also come in over the edge, or branch off to it, if it is drawn so and falls.
  return Number(last.outlet > first.outlet || falls && [first.outlet, last.outlet].includes(EDGE));
}

function turnRound(course: Course, reason: string): void {
  const { path, ground } = course, last = path.length - STRIDE;
  course.path = path.map((_, at) => path[last - at + 2 * (at % STRIDE)]);
  ground.reverse(), course.reversed = reason;
}
