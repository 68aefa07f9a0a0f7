import { type Camera, focalOf, type Vector } from "../../../lib/core/camera.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { groundOf } from "../../../lib/render/camera/ground.ts";
import { CLEARANCE, FLIGHT_FOV } from "../../../lib/render/camera/path.ts";
import { pointAhead } from "../../../lib/render/camera/path_gaze.ts";
import { highestNear } from "../../../lib/render/camera/path_ground.ts";
import { envelopeOf, smoothed, valueAt } from "../../../lib/render/camera/path_series.ts";
import { recycler } from "../../../lib/render/perspective/recycle.ts";
import { sceneOf, sunFor } from "../../../lib/render/perspective/scene.ts";
import type { Setting } from "../../../lib/render/perspective/setting.ts";
import {
  type EndlessGround,
  endlessGroundOf,
  regionOver,
  repeating,
  sightOf,
  stretchModel,
} from "./endless_ground.ts";
import type { FrameSource, Motion } from "./frame_source.ts";
import { DEGREE, extentOf, FLIGHT_PITCH, type JourneyOptions, PACE } from "./journey.ts";

/**
 * As shares of the map's longer side: a leg, the shortest loop, the farthest that the camera swerves,
 * and the ground out of sight that may cast a shadow.
 */
const SHARE = { leg: 0.6, loop: 0.5, swerve: 0.14, shadow: 0.15 };

/** A loop of slabs or bars has at least this many rows. */
const LOOP_ROWS = 8;

/** The stations in the map's longer side, and those over which each thing is smoothed. */
const STATIONS = 100, REACH = { lane: 12, swerve: 30, climb: 18 };
const MARGIN = 2 * REACH.lane + REACH.swerve + 2 * REACH.climb + 8;

/** The lines side by side among which the camera seeks the lowest ground. */
const LANES = 15;

/** The farthest that the camera turns its head as it swerves. */
const MOST_TURN = 12 * DEGREE;

/** A straight line without end. */
interface Course {
  origin: Pair;
  /** In radians clockwise from north. */
  heading: number;
  /** The metres between stations. */
  step: number;
  swerve: number;
  altitude: number;
}

/** Flies on one heading, swerving towards low ground. The ground is made and lit a leg at a time. */
export async function endlessFlight(
  setting: Setting,
  { size, frames, fps, speed, loop }: Motion,
  options: JourneyOptions,
  tools: Tools,
): Promise<FrameSource> {
  const { input, solids } = setting, extent = extentOf(input.grid), side = Math.max(...extent);
  const { palette, haze, from = 0, pitch = FLIGHT_PITCH, fov = FLIGHT_FOV } = options;
  const { altitude = CLEARANCE.usual * side } = options, sight = sightOf(setting, altitude);
  const swerve = SHARE.swerve * side / Math.max(1, speed * speed);
  const seen = (heading: number, leg: number) =>
    boxSeen(
      { heading, leg, sight, pitch, fov, aspect: size[0] / size[1] },
      swerve + SHARE.shadow * side,
    );

  let heading = (from + 180) * DEGREE, travel = PACE * side * speed * frames / fps;
  const across = Math.max(1.75 * focalOf({ fov } as Camera, size[1]), 128);
  const [, usual] = seen(heading, SHARE.leg * side);
  let ground = await endlessGroundOf(setting, across, usual[0] * usual[1], tools);
  const { cell } = ground.grid;
  let period: Pair | undefined;
  if (loop) {
    travel = Math.max(travel, SHARE.loop * side, solids ? Math.min(LOOP_ROWS * cell[1], side) : 0);
    period = periodOf(heading, travel, cell, ground.align);
    heading = Math.atan2(period[0] * cell[0], -period[1] * cell[1]);
    travel = Math.hypot(period[0] * cell[0], period[1] * cell[1]);
  }
  // Terrain that goes on only southward is flown far enough south that its north edge never shows.
  const northward = Math.max(0, Math.cos(heading)) * travel +
    (Math.cos(heading) > -0.7 ? sight : 0);
  const origin: Pair = [extent[0] / 2, 0.4 * extent[1] + (input.extendsAllWays ? 0 : northward)];
  if (period) ground = repeating(ground, [origin[0] / cell[0], origin[1] / cell[1]], period);
  // A loop is a whole number of legs, so that each lap is flown and drawn alike.
  const asked = travel / side / SHARE.leg,
    legs = loop ? Math.max(1, Math.ceil(asked - 0.2)) : asked;
  const length = loop ? travel / legs : SHARE.leg * side;
  const stations = Math.round(STATIONS * length / side), step = length / stations;
  const course = { origin, heading, step, swerve, altitude };
  const [corner, box] = seen(heading, length);

  const facing = (position: Vector, turn: number): Camera => (
    { position, target: pointAhead(position, heading + turn, pitch * DEGREE, side / 4), fov }
  );
  const look = { palette, haze, sight, ...sunFor(facing([0, 0, 0], 0), undefined, options) };
  const stationOf = (frame: number) => legs * stations * frame / frames;
  const legOf = (frame: number) => Math.floor(stationOf(frame) / stations);
  const [surveying, modelling] = [recycler(tools), recycler(tools)];
  async function legAt(leg: number) {
    const route = await routeOf(setting, ground, course, [leg * stations, stations], surveying());
    const [x, z] = placeOn(course, leg * stations, 0), again = modelling();
    const model = await stretchModel(
      setting,
      ground,
      [[x + corner[0], z + corner[1]], box],
      again,
    );
    return { leg, route, scene: await sceneOf(model, look, again) };
  }
  // The first is made now, so that its memory is counted when the frames are fitted in.
  let held = await legAt(0);
  return async (first, end) => {
    const leg = legOf(first);
    if (held.leg !== leg) held = await legAt(leg);
    const cameras = [];
    for (let frame = first; frame < end && legOf(frame) === leg; frame++) {
      cameras.push(facing(...held.route(stationOf(frame))));
    }
    return { frameSet: { size, first, scene: held.scene, cameras }, until: first + cameras.length };
  };
}

/** The cells east and south, in multiples of `align`, that come nearest to a journey. */
function periodOf(heading: number, travel: number, cell: Pair, align: Pair): Pair {
  const steps = [Math.sin(heading), -Math.cos(heading)]
    .map((way, axis) => way * travel / cell[axis] / align[axis]);
  const longer = Math.max(...steps.map(Math.abs)), scale = Math.max(1, Math.round(longer)) / longer;
  return [align[0] * Math.round(scale * steps[0]), align[1] * Math.round(scale * steps[1])];
}

/** The place `aside` metres to the right of a station. */
function placeOn({ origin, heading, step }: Course, station: number, aside: number): Pair {
  const sin = Math.sin(heading), cos = Math.cos(heading), along = station * step;
  return [origin[0] + along * sin + aside * cos, origin[1] - along * cos + aside * sin];
}

/** Where the camera is at a station, and how far it has turned its head to the right. */
type Route = (station: number) => [position: Vector, turn: number];

/** The route over some stations. Each depends only on the ground near it, so legs meet exactly. */
async function routeOf(
  { relief, seaLevel }: Setting,
  endless: EndlessGround,
  course: Course,
  [start, stations]: Pair,
  tools: Tools,
): Promise<Route> {
  const { step, swerve, altitude } = course, { cell } = endless.grid;
  const first = start - MARGIN, count = stations + 2 * MARGIN;
  const corridor = Math.min(altitude / 2, CLEARANCE.corridor * STATIONS * step) + 2 * step;
  const ends = [first, first + count].map((n) => placeOn(course, n, 0));
  const [corner, size] = boxOf(ends, swerve + 2 * corridor + 2 * Math.max(...cell));
  const field = tools.borrowField(regionOver(endless.grid, corner, size));
  await endless.read(field);
  const ground = groundOf(field, {
    corner: [field.x * cell[0], field.y * cell[1]],
    extent: [field.width * cell[0], field.height * cell[1]],
    scale: relief.metres,
    exaggeration: 1,
    sea: seaLevel === undefined ? undefined : seaLevel * relief.metres,
  });
  const topAt = highestNear(ground, cell, corridor), lowest = relief.span[0] * relief.metres;
  const floorAlong = (aside: (n: number) => number, reach: number) => {
    const tops = Float64Array.from(
      { length: count },
      (_, n) => topAt(...placeOn(course, first + n, aside(n))),
    );
    return envelopeOf({
      values: tops.map((top) => Number.isNaN(top) ? lowest : top),
      closed: false,
    }, reach);
  };
  const tall = (relief.span[1] - relief.span[0]) * relief.metres || 1;
  const lanes = Array.from({ length: LANES }, (_, k) => swerve * (2 * k / (LANES - 1) - 1));
  const floors = lanes.map((aside) => floorAlong(() => aside, REACH.lane));
  // A soft minimum, so that the camera does not jump between two valleys.
  const sought = Float64Array.from({ length: count }, (_, n) => {
    const least = Math.min(...floors.map((floor) => floor[n]));
    const weights = floors.map((floor) => Math.exp((least - floor[n]) / tall * 20));
    return weights.reduce((sum, weight, k) => sum + weight * lanes[k], 0) /
      weights.reduce((a, b) => a + b);
  });
  const aside = {
    values: smoothed({ values: sought, closed: false }, REACH.swerve),
    closed: false,
  };
  const floor = { values: floorAlong((n) => aside.values[n], REACH.climb), closed: false };
  return (station) => {
    const n = station - first, [x, z] = placeOn(course, station, valueAt(aside, n));
    const drift = (valueAt(aside, n + 10) - valueAt(aside, n - 10)) / (20 * step);
    return [[x, valueAt(floor, n) + altitude, z], MOST_TURN * Math.tanh(2 * drift)];
  };
}

/** The box round all that is seen on a leg from (0, 0), with a margin. */
function boxSeen(
  view: Record<"heading" | "leg" | "sight" | "pitch" | "fov" | "aspect", number>,
  margin: number,
): [corner: Pair, size: Pair] {
  const { heading, leg, sight, pitch, fov, aspect } = view, half = Math.tan(fov * DEGREE / 2);
  const ahead = Math.cos(pitch * DEGREE) - half * Math.abs(Math.sin(pitch * DEGREE));
  const spread = Math.atan2(half * aspect, ahead) + MOST_TURN;
  const fan = Array.from({ length: 33 }, (_, k) => heading + spread * (k / 16 - 1))
    .map((angle): Pair => [sight * Math.sin(angle), -sight * Math.cos(angle)]).concat([[0, 0]]);
  const moved = fan.map((
    [x, z],
  ): Pair => [x + leg * Math.sin(heading), z - leg * Math.cos(heading)]);
  return boxOf([...fan, ...moved], margin);
}

function boxOf(places: Pair[], margin: number): [corner: Pair, size: Pair] {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => {
    const all = places.map((place) => place[axis]);
    return [Math.min(...all) - margin, Math.max(...all) + margin];
  });
  return [[left, top], [right - left, bottom - top]];
}
