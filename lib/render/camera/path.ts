// A camera that follows a line: smoothly, at an even pace, and above the ground.

import { clamp } from "../../core/clamp.ts";
import type { Camera, Vector } from "../../core/camera.ts";
import type { Tools } from "../../core/definition.ts";
import type { Pair } from "../../core/grid.ts";
import { type Feature, HEIGHT, STRIDE } from "../../core/shapes/feature.ts";
import type { Ground } from "./ground.ts";
import { gazeAhead, gazeAt, pointAhead } from "./path_gaze.ts";
import { bridged, highestNear } from "./path_ground.ts";
import { joined, lengthOf, type Line, lineOf, stationsOf } from "./path_line.ts";
import { envelopeOf, type Series, smoothed, valueAt } from "./path_series.ts";

/** How a line is flown. Points and the altitude are in metres as drawn. */
export interface PathOptions {
  /** How long it takes. The faster it is flown, the more it is smoothed. */
  seconds: number;
  /** Closes an open line, and leaves the ends uneased. */
  loop?: boolean;
  /** The least height above the ground near it. */
  altitude?: number;
  /** What the camera looks at. Default: the way ahead. */
  target?: Vector;
  /**
   * How far it looks down, in degrees. Default: at the target, or else a little, turning inland
   * near the map's edge.
   */
  pitch?: number;
  fov?: number;
  /** The size of the ground's cells. Default: 1/2048 of its longer side. */
  cell?: Pair;
  /** The map's longer side, which sets the scale. Default: the ground's. */
  side?: number;
}

/** A smoothed line, with a camera at each point of it. */
export interface CameraPath {
  readonly closed: boolean;
  /** In metres, as seen from above. */
  readonly length: number;
  /** The camera a share of the way along. A circuit goes round again after 1. */
  at(share: number): Camera;
}

/** A flight's usual field of view, in degrees. */
export const FLIGHT_FOV = 40;

/** Heights above the ground, as shares of the map's longer side. */
export const CLEARANCE = {
  usual: 0.08,
  /** That of a short line, as a share of its own length, and the lowest that this makes it. */
  ofLength: 0.04,
  lowest: 0.01,
  /** That of a line with heights of its own. */
  least: 0.002,
  /** The farthest to each side that ground is cleared. */
  corridor: 0.03,
};

/** How long before a corner, a turn of the head, a climb and a stop each begins. */
const SECONDS = { corner: 0.35, turn: 1.2, climb: 0.8, stop: 1.2 };

/** The steepest that the ground makes a camera climb or sink. */
const STEEPEST = 0.7;

const STATIONS: Pair = [2048, 32768];

/** `count` cameras at even times along some shapes. In a loop, the one after the last is the first. */
export function camerasAlong(
  features: readonly Feature[],
  ground: Ground,
  options: PathOptions,
  count: number,
  note?: Tools["note"],
): Camera[] {
  const { loop, target, seconds } = options;
  const extent = target || ground.sea !== undefined ? undefined : ground.extent;
  const path = cameraPathOf(lineOf(features, { loop, extent }, note), ground, options, note);
  return Array.from(
    { length: count },
    (_, k) => path.at(loop ? k / count : travelled(k / Math.max(1, count - 1), seconds)),
  );
}

/** The share of a journey that is behind it at a share of its time, if it starts and ends at rest. */
export function travelled(moment: number, seconds: number): number {
  if (moment > 0.5) return 1 - travelled(1 - moment, seconds);
  const ramp = Math.min(0.2, SECONDS.stop / seconds), t = Math.max(moment, 0) / ramp;
  return (t < 1 ? ramp * t * t * t * (1 - t / 2) : moment - ramp / 2) / (1 - ramp);
}

/** Flies a line whose heights, where it has them, are true metres above height 0. */
export function cameraPathOf(
  line: Line,
  ground: Ground,
  options: PathOptions,
  note?: Tools["note"],
): CameraPath {
  const { closed } = line, { seconds, target, pitch, fov = FLIGHT_FOV } = options;
  const { side = Math.max(...ground.extent) } = options;
  // Bends much smaller than the altitude would only shake the picture, however slow the flight.
  const fine = Math.min((options.altitude ?? CLEARANCE.usual * side) / 4, side / 100);
  const least = Math.min(fine / lengthOf(line.points), 0.02);
  const shareOf = (time: number) =>
    Math.min(Math.max(time / seconds, least * time / SECONDS.corner), time / 4);
  const count = Math.min(
    Math.max(Math.ceil(24 / shareOf(SECONDS.corner)), STATIONS[0]),
    STATIONS[1],
  );
  const reachOf = (time: number) => Math.max(count * shareOf(time), 12 * time / SECONDS.corner);

  const { east, south, wanted, length } = planOf(line, count, reachOf(SECONDS.corner));
  const step = length / (closed ? count : count - 1);
  const up = heightsOf(
    { east, south, wanted, step, length },
    ground,
    options,
    reachOf(SECONDS.climb),
  );
  const gaze = target
    ? gazeAt(target, [east, up, south], step * reachOf(SECONDS.turn) / 2, reachOf(SECONDS.turn))
    : gazeAhead([east, up, south], ground, step, reachOf(SECONDS.turn), {
      turns: pitch === undefined,
      note,
    });
  return {
    closed,
    length,
    at(share) {
      const n = closed ? (share - Math.floor(share)) * count : clamp(share, 0, 1) * (count - 1);
      const position: Vector = [valueAt(east, n), valueAt(up, n, true), valueAt(south, n)];
      const { heading, dip, distance = side / 4 } = gaze(n, position);
      const down = pitch === undefined ? dip : pitch * Math.PI / 180;
      return { position, target: pointAhead(position, heading, down, distance), fov };
    },
  };
}

/**
 * The line from above, at its stations. Smoothing shortens a shaky stretch, so the stations are
 * spaced evenly again. That is not done after the last pass, so the camera slows for a hairpin.
 */
function planOf({ points, closed }: Line, count: number, reach: number) {
  const column = (stations: Float64Array, k: number) =>
    Float64Array.from({ length: count }, (_, n) => stations[STRIDE * n + k]);
  let [east, south, wanted] = [] as Float64Array[];
  for (const share of [0.25, 0.5, 0.5, 1]) {
    const stations = stationsOf({ points, closed }, count);
    [east, south] = [0, 1].map((k) =>
      smoothed({ values: column(stations, k), closed }, share * reach)
    );
    wanted = column(stations, HEIGHT);
    for (let n = 0; n < count; n++) {
      stations[STRIDE * n] = east[n], stations[STRIDE * n + 1] = south[n];
    }
    points = closed ? joined([stations, stations.subarray(0, STRIDE)]) : stations;
  }
  const length = lengthOf(points);
  return { east: { values: east, closed }, south: { values: south, closed }, wanted, length };
}

/** The heights that the line wants, or else the altitude, lifted wherever the ground is too near. */
function heightsOf(
  { east, south, wanted, step, length }: {
    east: Series;
    south: Series;
    wanted: Float64Array;
    step: number;
    length: number;
  },
  ground: Ground,
  { altitude, cell, side = Math.max(...ground.extent) }: PathOptions,
  reach: number,
): Series {
  const { closed } = east;
  const drawn = wanted.some((height) => !Number.isNaN(height));
  // A short line is flown lower, or it would hardly seem to move.
  const suited = Math.max(CLEARANCE.ofLength * length, CLEARANCE.lowest * side);
  const usual = altitude ?? Math.min(suited, CLEARANCE.usual * side);
  const clearance = altitude ?? (drawn ? CLEARANCE.least * side : usual);
  const corridor = Math.min(clearance / 2, CLEARANCE.corridor * side) + 2 * step;
  const topAt = highestNear(ground, cell ?? [side / 2048, side / 2048], corridor);
  const tops = bridged(
    east.values.map((x, n) => topAt(x, south.values[n])),
    ground.levels[0] * ground.exaggeration,
  );
  const over = (values: Float64Array) => envelopeOf({ values, closed }, reach, STEEPEST * step);
  const floor = over(tops);
  if (!drawn) return { values: floor.map((top) => top + clearance), closed };
  const asked = wanted.map((height, n) =>
    Number.isNaN(height) ? floor[n] + usual : height * (ground.exaggeration || 1)
  );
  const course = smoothed({ values: asked, closed }, reach / 2);
  const lift = over(tops.map((top, n) => Math.max(0, top + clearance - course[n])));
  return { values: course.map((height, n) => height + lift[n]), closed };
}
