// The flight that a map gets when it is given no path: in from the edge, and round its best part.

import type { Camera, Vector } from "../../../lib/core/camera.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import type { Ground } from "../../../lib/render/camera/ground.ts";
import { cameraPathOf, FLIGHT_FOV, travelled } from "../../../lib/render/camera/path.ts";
import { pointAhead } from "../../../lib/render/camera/path_gaze.ts";
import { lengthOf, type Line } from "../../../lib/render/camera/path_line.ts";
import { cameraFor, targetOn } from "../../../lib/render/camera/place.ts";
import { surveyOf } from "../../../lib/render/camera/survey.ts";
import type { Motion } from "./frame_source.ts";
import { DEGREE, FLIGHT_PITCH, type JourneyOptions, PACE } from "./journey.ts";

/** As shares of the map's sides. */
const SHARE = {
  /** The circle's radius, and the rim that is kept clear. */
  ring: 0.3,
  rim: 0.02,
  /** The least room round its centre, for a summit and for a target. */
  room: 0.3,
  targetRoom: 0.1,
  /** The farthest that a summit lies from that centre. */
  slack: 0.1,
  /** How far from the middle a subject is approached across the map. */
  offCentre: 0.15,
};

/** Round an island, as shares of its radius: where a flight comes from, and where it circles. */
const OFFSHORE = { start: 2.4, ring: 1.45 };

/** A flight starts this far round from its best side, so that it passes it. */
const LEAD = 30 * DEGREE;

const POINTS_A_TURN = 360;

/**
 * The camera of each frame. It comes in from the side `from`, and circles the target or else the
 * summit. A long flight swings out to the edge and in again, from three sides in turn.
 */
export function tour(
  ground: Ground,
  { size, frames, fps, speed, loop }: Motion,
  options: JourneyOptions,
  cell: Pair,
): (frame: number) => Camera {
  const { altitude, pitch, fov = FLIGHT_FOV } = options, { extent } = ground;
  const seconds = frames / fps, asked = PACE * Math.max(...extent) * speed * seconds;
  const aspect = size[0] / size[1], { summit, land } = surveyOf(ground);
  const subject = options.target ? targetOn(ground, options.target) : summit;
  const from = options.from === undefined
    ? sideFor(subject, ground, aspect)
    : options.from * DEGREE;
  const { centre: [x, z], radii } = ground.sea === undefined
    ? overLand(subject, ground, Boolean(options.target))
    : offshore([subject[0], subject[2]], land, Math.max(...extent));
  const long = circuit([x, z], radii, from, { turns: 2, arms: 3, width: 0.45 });
  const line = loop && asked < 0.75 * lengthOf(long.points)
    ? circuit([x, z], radii, from, { turns: 1, arms: 1, width: 0.9 })
    : long;
  const lap = lengthOf(line.points),
    laps = loop ? Math.max(1, Math.round(asked / lap)) : asked / lap;
  const path = cameraPathOf(line, ground, {
    seconds: seconds / laps,
    altitude,
    pitch,
    fov,
    target: subject,
    cell,
  });
  return (frame) => {
    const moment = loop ? frame / frames : travelled(frame / Math.max(1, frames - 1), seconds);
    const camera = path.at(laps * moment);
    return options.target || pitch !== undefined ? camera : withSkyline(camera);
  };
}

/** The side to come from. A subject near the edge is approached across the map, which gives more to see. */
function sideFor(subject: Vector, ground: Ground, aspect: number): number {
  const { extent: [across, along], corner: [left, top] = [0, 0] } = ground;
  const middle: Vector = [left + across / 2, 0, top + along / 2];
  const off = Math.hypot(subject[0] - middle[0], subject[2] - middle[2]) / Math.max(across, along);
  if (off > SHARE.offCentre) return bearingOf(subject, middle) - LEAD;
  const { position, target } = cameraFor({}, ground, aspect);
  return bearingOf(target, position) - LEAD;
}

/** How far from the centre a flight comes from, and circles, on each bearing. */
type Radii = (bearing: number) => Pair;

interface Round {
  centre: Pair;
  radii: Radii;
}

/** Round a subject or, if it is a summit too near the map's edge for that, in front of it. */
function overLand(subject: Vector, { extent, corner = [0, 0] }: Ground, isTarget: boolean): Round {
  const place = [subject[0] - corner[0], subject[2] - corner[1]];
  const apart = ([x, z]: number[]) => Math.hypot(x - place[0], z - place[1]);
  const room = isTarget ? SHARE.targetRoom : SHARE.room;
  const within = (at: number, axis: number) =>
    Math.min(Math.max(at, room * extent[axis]), (1 - room) * extent[axis]);
  const round = place.map(within);
  const fits = isTarget ||
    place.every((at, k) => Math.abs(at - round[k]) < SHARE.slack * extent[k]);
  const [x, z] = fits ? round : place.map((at, k) => within(0.6 * extent[k] - 0.2 * at, k));
  const radii = inland([x, z], extent), most = fits ? Infinity : apart([x, z]) / 2;
  return {
    centre: [corner[0] + x, corner[1] + z],
    radii(bearing) {
      const [outer, inner] = radii(bearing);
      return [Math.min(outer, most), Math.min(inner, most)];
    },
  };
}

/** Both lie on the map. A fourth-power mean of the distances to its edges rounds its corners. */
function inland(centre: Pair, extent: Pair): Radii {
  const ring = SHARE.ring * Math.max(...extent);
  return (bearing) => {
    const nearness = [Math.sin(bearing), -Math.cos(bearing)].reduce((sum, way, axis) => {
      const room = (way > 0 ? extent[axis] - centre[axis] : centre[axis]) -
        SHARE.rim * extent[axis];
      return sum + (way / room) ** 4;
    }, 0);
    return [nearness ** -0.25, (nearness + ring ** -4) ** -0.25];
  };
}

function offshore([east, south]: Pair, land: readonly Vector[], side: number): Round {
  const distances = land.map(([x, , z]) => Math.hypot(x - east, z - south)).sort((a, b) => a - b);
  // That of a disc with the same median, so that far islets do not count.
  const radius = Math.max(side / 8, Math.SQRT2 * distances[distances.length >> 1]);
  return { centre: [east, south], radii: () => [OFFSHORE.start * radius, OFFSHORE.ring * radius] };
}

/** Clockwise turns with arms that reach out, each `width` radians wide. It starts on one's tip. */
function circuit(
  [east, south]: Pair,
  radii: Radii,
  from: number,
  { turns, arms, width }: { turns: number; arms: number; width: number },
): Line {
  const apart = 2 * Math.PI * turns / arms, count = turns * POINTS_A_TURN;
  const points = Array.from({ length: count + 1 }, (_, n) => {
    const angle = 2 * Math.PI * (n % count) / POINTS_A_TURN, [outer, inner] = radii(from + angle);
    const offArm = Math.abs(angle - apart * Math.round(angle / apart));
    const radius = inner + (outer - inner) * Math.exp(-offArm / width);
    return [
      east + radius * Math.sin(from + angle),
      south - radius * Math.cos(from + angle),
      NaN,
      NaN,
    ];
  });
  return { points: Float64Array.from(points.flat()), closed: true };
}

/** Tilts a camera towards the usual pitch, as far as leaves its target well within the frame. */
function withSkyline({ position, target, fov }: Camera): Camera {
  const level = Math.hypot(target[0] - position[0], target[2] - position[2]);
  const dip = Math.atan2(position[1] - target[1], level), most = fov * DEGREE / 4;
  const tilt = most * Math.tanh((FLIGHT_PITCH * DEGREE - dip) / most);
  const far = Math.hypot(level, position[1] - target[1]);
  return {
    position,
    target: pointAhead(position, bearingOf(position, target), dip + tilt, far),
    fov,
  };
}

/** In radians clockwise from north. */
function bearingOf(from: Vector, to: Vector): number {
  return Math.atan2(to[0] - from[0], from[2] - to[2]);
}
