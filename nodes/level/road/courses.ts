// The lines that roads follow, as drawn.

import { closed } from "../../../lib/algorithms/shapes/segments.ts";
import { type Feature, HEIGHT, STRIDE } from "../../../lib/core/shapes/feature.ts";
import { pathsOf } from "../../../lib/core/shapes/path.ts";

/** One road's line on the map. */
export interface Course {
  readonly label: string;
  readonly name?: string;
  /** x, y, width and height for each point. The height is NaN unless the point is pinned. */
  readonly path: Float64Array;
  /** The height of the whole road, where its points have none. */
  readonly height?: number;
  /** True if it joins points that were shapes of their own. */
  readonly loose?: boolean;
}

/**
 * A course for each line and ring. With `route`, only the given points count, and loose ones too.
 */
export function coursesOf(features: readonly Feature[], width: number, route: boolean): Course[] {
  const lines = features.filter(({ kind }) => kind !== "point");
  const loose = features.filter(({ kind }) => kind === "point");
  const ofPoints = route && loose.length > 1 ? joined(loose) : undefined;
  if (ofPoints) lines.push(ofPoints);
  return lines.flatMap((feature) => {
    const { label, name, height, kind } = feature;
    const { corners = feature.paths } = feature;
    const given = route ? { ...feature, paths: corners, smooth: false } : feature;
    return pathsOf(given, { width }).map((path, ring) => {
      keepOwnHeights(path, given.paths[ring]);
      if (kind === "polygon") path = closed(path);
      return { label, name, height, path, loose: feature === ofPoints };
    });
  });
}

/** Whether a line of several points has a height at each, and is not level. */
export function hasOwnProfile({ path }: Course): boolean {
  let isLevel = true;
  for (let at = HEIGHT; at < path.length; at += STRIDE) {
    if (Number.isNaN(path[at])) return false;
    isLevel &&= path[at] === path[HEIGHT];
  }
  return !isLevel && path.length > 2 * STRIDE;
}

function joined(points: readonly Feature[]): Feature {
  const path = new Float64Array(STRIDE * points.length);
  points.forEach(({ paths: [[x, y, ownWidth, ownHeight]], width = NaN, height = NaN }, n) => {
    path.set(
      [x, y, ownWidth >= 0 ? ownWidth : width, isNaN(ownHeight) ? height : ownHeight],
      4 * n,
    );
  });
  const label = `the road from ${points[0].label} to ${points.at(-1)!.label}`;
  return { kind: "line", label, paths: [path] };
}

/** Takes back the heights that were blended in: between two pins a road follows the ground. */
function keepOwnHeights(drawn: Float64Array, given: Float64Array): void {
  for (let at = 0, from = 0; at < drawn.length; at += STRIDE) {
    drawn[at + HEIGHT] = NaN;
    for (; given[from] === drawn[at] && given[from + 1] === drawn[at + 1]; from += STRIDE) {
      if (Number.isNaN(drawn[at + HEIGHT])) drawn[at + HEIGHT] = given[from + HEIGHT];
    }
  }
}
