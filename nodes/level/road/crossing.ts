// Roads that are pinned to different heights where they touch, which no grade can join.

import { HEIGHT, STRIDE } from "../../../lib/core/shapes/feature.ts";
import { figure } from "../../../lib/core/text.ts";
import type { Course } from "./courses.ts";
import type { Network } from "./network.ts";
import { norm, type Stations } from "./stations.ts";

/** Says where a course meets another road at another height, if it does. */
export function clashOf(
  course: Course,
  stations: Stations,
  { starts, others, runs }: Network,
  grade: number,
): string | undefined {
  const { roads, owners, points, halves } = stations;
  const pinOf = (n: number) => points[STRIDE * n + HEIGHT];
  let pair: number[] | undefined, nearest = Infinity;
  for (const { first, last } of roads.filter((road) => road.course === course)) {
    for (let n = first; n <= last; n++) {
      for (let k = starts[n]; k < starts[n + 1]; k++) {
        const m = others[k], width = halves[n] + halves[m];
        if (owners[m] === owners[n] || runs[k] > width || runs[k] >= nearest) continue;
        if (!(Math.abs(pinOf(n) - pinOf(m)) > 2 * grade * width)) continue;
        pair = [Math.min(n, m), Math.max(n, m)], nearest = runs[k];
      }
    }
  }
  if (!pair) return undefined;
  const [one, other] = pair.map((n) => roads[owners[n]].course.label);
  const place = crossingOf(stations, pair).map((metres) => figure(metres)).join(", ");
  return `${one} and ${other} meet at (${place}), and are held to two heights at one place, ` +
    pair.map((n) => `${figure(pinOf(n))} m`).join(" and ");
}

/** Where the segments at two stations cross, or the first station if that is not beside it. */
function crossingOf({ points, lengths, halves }: Stations, pair: number[]): number[] {
  const [[x, y, dx, dy], [u, v, du, dv]] = pair.map((n) => {
    const at = STRIDE * (lengths[n] > 0 ? n : n - 1);
    const run = [points[at + 4] - points[at], points[at + 5] - points[at + 1]];
    return [points[STRIDE * n], points[STRIDE * n + 1], ...run];
  });
  const t = ((u - x) * dv - (v - y) * du) / (dx * dv - dy * du);
  return Math.abs(t) * norm(dx, dy) <= 2 * halves[pair[0]] ? [x + t * dx, y + t * dy] : [x, y];
}
