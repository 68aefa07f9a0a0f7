// Which way a camera on a path looks. Its east, up and south are given at each station.

import { ease } from "../../algorithms/ease.ts";
import type { Vector } from "../../core/camera.ts";
import type { Ground } from "./ground.ts";
import { envelopeOf, type Series, smoothed, unwrapped, valueAt } from "./path_series.ts";

/** In radians: how far down a camera looks, and at most as it nears the map's edge. */
const DIP = { usual: 8 * Math.PI / 180, most: 50 * Math.PI / 180 };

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
 * otherwise look out past the map's edge.
 */
export function gazeAhead(
  [east, up, south]: Series[],
  ground: Ground,
  step: number,
  reach: number,
): Gaze {
  const { closed } = east;
  const change = (series: Series, n: number) => valueAt(series, n + 0.5) - valueAt(series, n - 0.5);
  const bearings = east.values.map((_, n) => Math.atan2(change(east, n), -change(south, n)));
  const turning = unwrapped(bearings, closed);
  const heading = { ...turning, values: smoothed(turning, reach, true) };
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

/** How far below the horizontal the map ends, as seen from a position on a heading. */
function dipToEdge([x, y, z]: Vector, heading: number, ground: Ground): number {
  const { extent, corner = [0, 0], levels, exaggeration, sea } = ground;
  const ways = [Math.sin(heading), -Math.cos(heading)];
  const far = Math.min(
    ...[x, z].map((at, axis) =>
      Math.abs(corner[axis] + (ways[axis] > 0 ? extent[axis] : 0) - at) /
      (Math.abs(ways[axis]) + 1e-9)
    ),
  );
  const edge = ground.heightAt(x + 0.99 * far * ways[0], z + 0.99 * far * ways[1]);
  const height = (Number.isNaN(edge) ? levels[0] : edge) * exaggeration;
  return sea === undefined ? Math.atan2(y - height, far) : 0;
}
