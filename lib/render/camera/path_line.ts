// Makes the one line that a camera follows out of a user's shapes.

import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import type { Pair } from "../../core/grid.ts";
import { type Feature, HEIGHT, STRIDE } from "../../core/shapes/feature.ts";
import { distancesAlong, pathsOf } from "../../core/shapes/path.ts";
import { counted, figure } from "../../core/text.ts";

/** Points as in a feature's path. A circuit's last point is its first. */
export interface Line {
  readonly points: Float64Array;
  readonly closed: boolean;
}

/** A line whose ends lie this near, as a share of its extent, is a circuit, as a GPS track often is. */
const CLOSING_GAP = 0.02;

/**
 * Joins the lines and the polygons' outlines in their order, and closes them for a `loop`. What lies
 * outside `extent` is left out.
 */
export function lineOf(
  features: readonly Feature[],
  { loop, extent }: { loop?: boolean; extent?: Pair },
  note?: Tools["note"],
): Line {
  const parts = features.map((feature) => {
    const [path] = pathsOf({ ...feature, paths: feature.paths.slice(0, 1) });
    return feature.kind === "polygon" ? joined([path, path.subarray(0, STRIDE)]) : path;
  });
  if (parts.length > 1) note?.(`joined the path's ${counted(parts.length, "shape")} in order`);
  let points = joined(parts);
  const length = lengthOf(points);
  if (!(length > 0)) throw new UsageError("path needs a line with at least two different points");
  const meets = gapOf(points) <= CLOSING_GAP * sizeOf(points), closed = meets || Boolean(loop);
  if (extent) {
    const inside = clipped(points, extent), map = `${figure(extent[0])} × ${figure(extent[1])} m`;
    if (!(lengthOf(inside.points) > 0)) {
      throw new UsageError(
        `path lies off the map, which is ${map}; to look at the map from there, give a target`,
      );
    }
    if (inside.cut) note?.("left out the parts of the path that lie off the map");
    points = inside.points;
  }
  if (closed && !meets) note?.("the path is open, so the loop flies straight back to its start");
  return { points: closed ? joined([points, points.subarray(0, STRIDE)]) : points, closed };
}

export function lengthOf(points: Float64Array): number {
  return distancesAlong(points).at(-1) ?? 0;
}

/** The corners of the box round a line. */
export function boundsOf({ points }: Line): [low: Pair, high: Pair] {
  const low = [Infinity, Infinity], high = [-Infinity, -Infinity];
  for (let at = 0; at < points.length; at += STRIDE) {
    for (const axis of [0, 1]) {
      low[axis] = Math.min(low[axis], points[at + axis]);
      high[axis] = Math.max(high[axis], points[at + axis]);
    }
  }
  return [[low[0], low[1]], [high[0], high[1]]];
}

/** The line at `count` stations, evenly spaced. The last of a circuit is one short of its first. */
export function stationsOf({ points, closed }: Line, count: number): Float64Array {
  const along = distancesAlong(points), stations = new Float64Array(STRIDE * count);
  const step = along.at(-1)! / (closed ? count : count - 1);
  for (let n = 0, to = 1; n < count; n++) {
    while (to < along.length - 1 && along[to] <= n * step) to++;
    const share = Math.min((n * step - along[to - 1]) / (along[to] - along[to - 1]), 1) || 0;
    stations.set(pointBetween(points, to, share), STRIDE * n);
  }
  return stations;
}

export function joined(parts: readonly Float64Array[]): Float64Array {
  const points = new Float64Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (points.set(part, at), at + part.length), 0);
  return points;
}

/** The point a share of the way along the leg that ends at the point `to`. */
function pointBetween(points: Float64Array, to: number, share: number): number[] {
  const mixed = (k: number) => {
    const a = points[STRIDE * (to - 1) + k], b = points[STRIDE * to + k];
    return share === 0 ? a : share === 1 ? b : a + share * (b - a);
  };
  return [mixed(0), mixed(1), NaN, mixed(HEIGHT)];
}

function gapOf(points: Float64Array): number {
  const last = points.length - STRIDE;
  return Math.abs(points[last] - points[0]) + Math.abs(points[last + 1] - points[1]);
}

/** How far a line gets from its start. */
function sizeOf(points: Float64Array): number {
  let size = 0;
  for (let at = 0; at < points.length; at += STRIDE) {
    size = Math.max(size, Math.abs(points[at] - points[0]) + Math.abs(points[at + 1] - points[1]));
  }
  return size;
}

/** The parts of a line within the map, joined by straight legs (Liang-Barsky clipping). */
function clipped(points: Float64Array, extent: Pair): { points: Float64Array; cut: boolean } {
  const kept = new Float64Array(2 * points.length);
  let length = 0, cut = false;
  for (let to = 1; to < points.length / STRIDE; to++) {
    let enters = 0, leaves = 1;
    for (const axis of [0, 1]) {
      const from = points[STRIDE * (to - 1) + axis], run = points[STRIDE * to + axis] - from;
      if (run === 0) {
        if (from < 0 || from > extent[axis]) enters = Infinity;
        continue;
      }
      const [a, b] = [-from / run, (extent[axis] - from) / run];
      enters = Math.max(enters, Math.min(a, b));
      leaves = Math.min(leaves, Math.max(a, b));
    }
    cut ||= enters > 0 || leaves < 1;
    if (enters > leaves) continue;
    for (const share of enters > 0 || length === 0 ? [enters, leaves] : [leaves]) {
      kept.set(pointBetween(points, to, share), length);
      length += STRIDE;
    }
  }
  return { points: kept.subarray(0, length), cut };
}
