// Finds which rivers end in others, and widens each by all that lies upstream.

import { distanceTo, indexSegments, segmentsIn } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { type Course, gapBetween, mouthOf } from "./course.ts";

/** A river's width at its source, as a share of that at its mouth. */
export const SOURCE_WIDTH = 0.3;

/** A mouth joins a river whose line is within this many widths, or as many cells if that is more. */
export const SNAP = 1.5;

/** Joins and widens courses. It returns them with each river ahead of its tributaries. `sea` is in metres. */
export async function connect(
  courses: readonly Course[],
  { cell, sea }: { cell: number; sea: number },
  breathe: Tools["breathe"],
): Promise<Course[]> {
  const index = indexSegments(
    courses.map(({ path }) => path),
    (width) => SNAP * Math.max(width, cell),
  );
  const tributaries = new Map(courses.map((course) => [course, [] as Course[]]));
  let count = 0;
  const firsts = courses.map(({ ground }) => (count += ground.length) - ground.length);
  for (const course of courses) {
    await breathe();
    const [x, y] = course.path.subarray(-STRIDE), last = course.ground.length - 1;
    let nearest = Infinity;
    for (const n of segmentsIn(index, [x, y, x, y])) {
      const other = courses[index.paths[n]], distance = distanceTo(index.points, n, x, y);
      if (distance > index.reaches[n] || distance >= nearest || flowsInto(other, course)) continue;
      const from = n - firsts[index.paths[n]];
      const [a, b] = [from, from + 1].map((m) => gapBetween(course.path, last, other.path, m));
      // Of rivers that end together, none is a tributary, so all can join the one that goes on.
      if (gapBetween(course.path, last, other.path, other.ground.length - 1) <= index.reaches[n]) {
        continue;
      }
      nearest = distance, course.joins = { course: other, station: a <= b ? from : from + 1 };
    }
    if (course.joins) tributaries.get(course.joins.course)!.push(course);
  }
  const ordered = courses.filter(({ joins }) => !joins);
  for (const course of ordered) for (const one of tributaries.get(course)!) ordered.push(one);
  widen(ordered, sea);
  return ordered;
}

function flowsInto(from: Course | undefined, to: Course): boolean {
  while (from && from !== to) from = from.joins?.course;
  return from === to;
}

/** The width grows with the length of all the channels upstream, quickly at first. */
function widen(ordered: readonly Course[], sea: number): void {
  const upstream = new Map(
    ordered.map((course) => [course, new Float64Array(course.ground.length)]),
  );
  for (const course of [...ordered].reverse()) {
    const lengths = upstream.get(course)!, { joins, spacing } = course;
    const mouth = Math.max(1, mouthOf(course.ground, sea));
    for (let n = 1; n < lengths.length; n++) {
      lengths[n] += lengths[n - 1] + (n <= mouth ? spacing : 0);
    }
    if (joins) upstream.get(joins.course)![joins.station] += lengths.at(-1)!;
  }
  /** The width that a river grows toward, and the length at which it has it. */
  const goals = new Map<Course, number[]>();
  for (const course of ordered) {
    const { path, joins, widths } = course, lengths = upstream.get(course)!;
    const shared = widths === "network" && joins && goals.get(joins.course);
    const [width, total] = shared || [course.mouthWidth, lengths.at(-1)!];
    goals.set(course, [course.mouthWidth = width, total]);
    if (widths === "points") continue;
    lengths.forEach((length, n) => {
      const t = length / total;
      path[STRIDE * n + WIDTH] = width * (1 - (1 - SOURCE_WIDTH) * (1 - t) / (1 + t));
    });
  }
}
