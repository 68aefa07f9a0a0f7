// Which way a camera on a path looks. Its east, up and south are given at each station.

import { ease } from "../../algorithms/ease.ts";
import type { Vector } from "../../core/camera.ts";
import type { Tools } from "../../core/definition.ts";
import type { Ground } from "./ground.ts";
import { envelopeOf, type Series, smoothed, unwrapped, valueAt } from "./path_series.ts";

/** In radians: how far down a camera looks, and at most as it nears the map's edge. */
const DIP = { usual: 8 * Math.PI / 180, most: 50 * Math.PI / 180 };

/** In radians, how far to each side of its heading a camera minds the map's edge. */
const ASIDE = 25 * Math.PI / 180;

/** It turns inland if the edge is within so many of its heights, and this share of the map. */
const ROOM = { heights: 3, share: 0.35 };

/** The point that far from a position, on a heading clockwise from north and a dip, in radians. */
export function pointAhead([x, y, z]: Vector, heading: number, dip: number, far: number): Vector {
  // Straight down, the heading would be lost.
  const level = far * Math.max(Math.cos(dip), 1e-4);
  return [x + level * Math.sin(heading), y - far * Math.sin(dip), z - level * Math.cos(heading)];
}

/** Which way a camera looks from a station, in radians, and how far off its target is. */
type Gaze = (
  station: number,
  position: Vector,
) => { heading: number; dip: number; distance?: number };

/**
 * Along the line. It looks down a little less as it climbs, and more as it sinks, or where it would
 * otherwise look out past the map's edge. Nearer still to the edge, it looks back to the land,
 * if `turns` is set.
 */
export function gazeAhead(
  [east, up, south]: Series[],
  ground: Ground,
  step: number,
  reach: number,
  { turns, note }: { turns: boolean; note?: Tools["note"] },
): Gaze {
  const { closed } = east;
  const change = (series: Series, n: number) => valueAt(series, n + 0.5) - valueAt(series, n - 0.5);
  const bearings = east.values.map((_, n) => Math.atan2(change(east, n), -change(south, n)));
  const turning = unwrapped(bearings, closed);
  const ahead = { ...turning, values: smoothed(turning, reach, true) };
  const heading = turns ? turnedInland(ahead, [east, up, south], ground, reach) : ahead;
  if (heading !== ahead) {
    note?.("the camera turns inland near the map's edge (with --pitch it keeps looking ahead)");
  }
  const dips = up.values.map((y, n) => {
    const toEdge = dipToEdge([east.values[n], y, south.values[n]], heading.values[n], ground);
    const dip = DIP.usual - 0.25 * Math.atan2(change(up, n), step);
    return Math.max(dip, Math.min(toEdge, DIP.most));
  });
  const dip = { values: smoothed({ values: dips, closed }, reach, true), closed };
  return (n) => ({ heading: valueAt(heading, n), dip: valueAt(dip, n) });
}

/** At a point. A camera that passes within `near` of it would spin, so it turns gradually there. */
export function gazeAt(
  target: Vector,
  [east, up, south]: Series[],
  near: number,
  reach: number,
): Gaze {
  const { closed } = east;
  const anglesFrom = (x: number, y: number, z: number) => {
    const [dx, dy, dz] = [target[0] - x, target[1] - y, target[2] - z];
    const level = Math.sqrt(dx * dx + dz * dz), distance = Math.sqrt(level * level + dy * dy);
    return { heading: Math.atan2(dx, -dz), dip: Math.atan2(-dy, level), level, distance };
  };
  const exact = Array.from(east.values, (x, n) => anglesFrom(x, up.values[n], south.values[n]));
  const closeness = Float64Array.from(exact, ({ level }) => 1 - ease(2 * level / near - 1));
  const weights = envelopeOf({ values: closeness, closed }, reach / 2);
  const calmed = (series: Series) => ({
    ...series,
    values: smoothed(series, reach, true).map((calm, n) =>
      series.values[n] + weights[n] * (calm - series.values[n])
    ),
  });
  const heading = calmed(unwrapped(Float64Array.from(exact, (one) => one.heading), closed));
  const dip = calmed({ values: Float64Array.from(exact, (one) => one.dip), closed });
  return (n, position) => ({
    heading: valueAt(heading, n),
    dip: valueAt(dip, n),
    distance: Math.max(anglesFrom(...position).distance, near / 2),
  });
}

/** A heading that is turned towards the map's middle, in good time, where little land lies ahead. */
function turnedInland(
  heading: Series,
  [east, up, south]: Series[],
  ground: Ground,
  reach: number,
): Series {
  const { extent, corner = [0, 0], sea } = ground, { closed } = heading;
  if (sea !== undefined) return heading;
  const needs = heading.values.map((bearing, n) => {
    const [x, y, z] = [east.values[n], up.values[n], south.values[n]];
    const room = Math.min(
      ROOM.heights * (y - drawnAt(ground, x, z)),
      ROOM.share * Math.min(...extent),
    );
    const ahead = Math.min(
      ...[-ASIDE, ASIDE].map((aside) => wayToEdge(x, z, bearing + aside, ground)),
    );
    return ahead < room ? ease(4 * (1 - ahead / room)) : 0;
  });
  if (!needs.some(Boolean)) return heading;
  const weights = envelopeOf({ values: needs, closed }, reach);
  const turns = heading.values.map((bearing, n) => {
    const x = corner[0] + extent[0] / 2 - east.values[n],
      z = corner[1] + extent[1] / 2 - south.values[n];
    const inland = weights[n] / (Math.sqrt(x * x + z * z) || 1), onward = 1 - weights[n];
    return Math.atan2(
      onward * Math.sin(bearing) + inland * x,
      onward * Math.cos(bearing) - inland * z,
    );
  });
  // It may have to turn right round, so it takes twice as long.
  const turning = unwrapped(turns, closed);
  return { ...turning, values: smoothed(turning, 2 * reach, true) };
}

/** How far below the horizontal the map ends, as seen from a position on a heading. */
function dipToEdge([x, y, z]: Vector, heading: number, ground: Ground): number {
  const far = wayToEdge(x, z, heading, ground);
  const [east, , south] = pointAhead([x, y, z], heading, 0, 0.99 * far);
  return ground.sea === undefined ? Math.atan2(y - drawnAt(ground, east, south), far) : 0;
}

function wayToEdge(
  x: number,
  z: number,
  heading: number,
  { extent, corner = [0, 0] }: Ground,
): number {
  const ways = [Math.sin(heading), -Math.cos(heading)];
  return Math.min(
    ...[x, z].map((at, axis) =>
      Math.abs(corner[axis] + (ways[axis] > 0 ? extent[axis] : 0) - at) /
      (Math.abs(ways[axis]) + 1e-9)
    ),
  );
}

function drawnAt({ heightAt, levels, exaggeration }: Ground, east: number, south: number): number {
  const height = heightAt(east, south);
  return (Number.isNaN(height) ? levels[0] : height) * exaggeration;
}
