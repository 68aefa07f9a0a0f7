// Rivers as lines. Each runs from a source or a lake to a larger river, a lake, the sea or the edge.

import { STRIDE } from "../../../lib/core/shapes/feature.ts";
import type { Courses } from "./courses.ts";
import type { Profiles } from "./profiles.ts";

/** A line with a width and a surface height at each point, and the depth there. */
export interface Reach {
  readonly path: Float64Array;
  readonly depths: readonly number[];
}

/** Cuts courses into lines, without the cells that lie in other water. A wide river has fewer points. */
export async function reachesOf(
  { main, next, x, y, widths }: Courses,
  { surface, depth, within }: Profiles,
  breathe: () => Promise<void>,
): Promise<Reach[]> {
  const reaches: Reach[] = [], isJoined = new Uint8Array(next.length);
  for (let n = 0; n < next.length; n++) {
    if (next[n] >= 0 && main[next[n]] !== n) isJoined[next[n]] = 1;
  }
  for (let start = 0; start < next.length; start++) {
    if (start % 2 ** 14 === 0) await breathe();
    const before = main[start];
    if (within[start] || before >= 0 && !within[before]) continue;
    const points = before >= 0 ? [before, start] : [start];
    let own = start;
    for (let n = next[start]; n >= 0; own = n, n = next[n]) {
      const last = points[points.length - 1], dx = x[n] - x[last], dy = y[n] - y[last];
      const ends = within[n] || main[n] !== own;
      const isFar = 16 * (dx * dx + dy * dy) >= widths[n] * widths[n];
      if (ends || isFar || isJoined[n] || next[n] < 0) points.push(n);
      if (ends) break;
    }
    if (points.length < 2) continue;
    const path = new Float64Array(STRIDE * points.length);
    points.forEach((n, k) =>
      path.set([x[n], y[n], widths[Math.min(n, own)], surface[n]], STRIDE * k)
    );
    reaches.push({ path, depths: points.map((n) => depth[n]) });
  }
  return reaches;
}
