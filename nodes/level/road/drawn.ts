// Close points show where a route should run. To pass through each of them it would have to loop.

import { distanceTo } from "../../../lib/algorithms/shapes/segments.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { HEIGHT, STRIDE } from "../../../lib/core/shapes/feature.ts";
import { distancesAlong } from "../../../lib/core/shapes/path.ts";
import { type Course, hasOwnProfile } from "./courses.ts";
import type { Lattice } from "./lattice.ts";
import { norm } from "./stations.ts";

/** A line's points are close within this many turn radii, and loose points within this many. */
export const CLOSE = 10, CLOSE_IF_LOOSE = 3;

/** The least and the most of a line that one search follows, in turn radii. */
const SHORTEST = 6, LONGEST = 60;

/** A stretch ends where its ends are this share of its length apart, or a route would cut across. */
const STRAIGHTNESS = 0.6;

/** The toll for each road width that a route lies from its line, and the most that it comes to. */
const STRAY_TOLL = 1, MOST_TOLL = 30;

/** The toll on a route's own way so far, which a new search knows nothing else of. */
const LOOP_TOLL = 150;

/** The numbers of the points that a route must pass: ends, pins, and those with room around them. */
export function stopsOf({ path, height, loose }: Course, radius: number): number[] {
  const along = distancesAlong(path), close = radius * (loose ? CLOSE_IF_LOOSE : CLOSE);
  return [...along.keys()].filter((n) =>
    n === 0 || n === along.length - 1 || height !== undefined ||
    !Number.isNaN(path[STRIDE * n + HEIGHT]) ||
    (loose ? Math.max : Math.min)(along[n] - along[n - 1], along[n + 1] - along[n]) >= close
  );
}

/** Whether a course has close points with a height at each, as a saved road has. */
export function isFinished(course: Course, radius: number): boolean {
  const along = distancesAlong(course.path);
  return hasOwnProfile(course) && along.at(-1)! < CLOSE * radius * (along.length - 1);
}

/** The points between two stops that guide a route, `apart` or more and on the map, and the stops. */
export function lineBetween(
  path: Float64Array,
  [first, last]: readonly [number, number],
  apart: number,
  isOnMap: (x: number, y: number) => boolean,
): Float64Array {
  const line = [...path.subarray(STRIDE * first, STRIDE * (first + 1))];
  for (let n = first + 1; n <= last; n++) {
    const x = path[STRIDE * n], y = path[STRIDE * n + 1];
    if (n < last && (norm(x - line.at(-4)!, y - line.at(-3)!) < apart || !isOnMap(x, y))) continue;
    line.push(...path.subarray(STRIDE * n, STRIDE * (n + 1)));
  }
  return Float64Array.from(line);
}

/** The point that a search aims for from a place, which has point `next` ahead of it. */
export function aimOf(
  line: Float64Array,
  next: number,
  { x, y }: { x: number; y: number },
  radius: number,
): number {
  const last = line.length / STRIDE - 1;
  for (let n = next, length = 0; n < last; n++) {
    const at = STRIDE * n, chord = norm(line[at] - x, line[at + 1] - y);
    length += n === next ? chord : norm(line[at] - line[at - 4], line[at + 1] - line[at - 3]);
    if (length < SHORTEST * radius || chord < SHORTEST / 2 * radius) continue;
    if (length > LONGEST * radius || chord < STRAIGHTNESS * length) return n;
  }
  return last;
}

/** The point from `first` to `last` that ends the segment nearest to a place. */
export function pointAhead(
  line: Float64Array,
  first: number,
  last: number,
  { x, y }: { x: number; y: number },
): number {
  let ahead = first, nearest = Infinity;
  for (let n = first; n <= last; n++) {
    const distance = distanceTo(line, n - 1, x, y);
    if (distance < nearest) ahead = n, nearest = distance;
  }
  return ahead;
}

/** Adds a toll that grows with its distance from a line. */
export function markStraying(lattice: Lattice, line: Float64Array, roadWidth: number): void {
  const { width, height, origin, spacing, tolls } = lattice;
  const unit = Math.max(roadWidth, ...spacing) / STRAY_TOLL, reach = MOST_TOLL * unit;
  const more = new Uint8Array(tolls.length).fill(MOST_TOLL);
  for (let n = 0; n + 1 < line.length / STRIDE; n++) {
    const [[left, right], [top, bottom]] = [width, height].map((count, axis) => {
      const ends = [n, n + 1].map((m) => line[STRIDE * m + axis] - origin[axis]);
      return [
        Math.max(0, Math.ceil((Math.min(...ends) - reach) / spacing[axis])),
        Math.min(count - 1, (Math.max(...ends) + reach) / spacing[axis]),
      ];
    });
    for (let j = top; j <= bottom; j++) {
      for (let i = left, k = j * width + i; i <= right; i++, k++) {
        const far = distanceTo(line, n, origin[0] + i * spacing[0], origin[1] + j * spacing[1]);
        more[k] = Math.min(more[k], Math.round(far / unit));
      }
    }
  }
  for (let k = 0; k < tolls.length; k++) tolls[k] += more[k];
}

/** Keeps a search off the way behind it, except beside its own ends. */
export function markBehind(
  { width, height, origin, spacing, tolls }: Lattice,
  way: ArrayLike<number>,
  ends: readonly Pair[],
  roadWidth: number,
): void {
  const room = Math.max(roadWidth, ...spacing), [across, down] = spacing.map((s) => room / s);
  for (let at = 0; at < way.length; at += STRIDE) {
    if (ends.some(([x, y]) => norm(way[at] - x, way[at + 1] - y) < 3 * room)) continue;
    const u = (way[at] - origin[0]) / spacing[0], v = (way[at + 1] - origin[1]) / spacing[1];
    for (let j = Math.max(0, Math.ceil(v - down)); j <= Math.min(height - 1, v + down); j++) {
      for (let i = Math.max(0, Math.ceil(u - across)); i <= Math.min(width - 1, u + across); i++) {
        tolls[j * width + i] = LOOP_TOLL;
      }
    }
  }
}
