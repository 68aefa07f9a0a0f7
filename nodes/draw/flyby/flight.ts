import { type Camera, focalOf, type Vector } from "../../../lib/core/camera.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { figure } from "../../../lib/core/text.ts";
import type { Ground } from "../../../lib/render/camera/ground.ts";
import { isPlaced } from "../../../lib/render/camera/options.ts";
import { cameraPathOf, FLIGHT_FOV, travelled } from "../../../lib/render/camera/path.ts";
import { boundsOf, type Line, lineOf } from "../../../lib/render/camera/path_line.ts";
import { cameraFor, targetOn } from "../../../lib/render/camera/place.ts";
import { summitFrom, surveyOf } from "../../../lib/render/camera/survey.ts";
import { groundOfModel, modelOf } from "../../../lib/render/perspective/model.ts";
import type { Setting } from "../../../lib/render/perspective/setting.ts";
import { endlessFlight } from "./endless_flight.ts";
import { isEndless, surroundingsOf } from "./endless_ground.ts";
import type { FrameSource, Motion } from "./frame_source.ts";
import { extentOf, filmOf, type JourneyOptions, PACE } from "./journey.ts";
import { circling } from "./orbit.ts";
import { tour } from "./tour.ts";

/** A flight from a position goes at most this share of the way to its target. */
const APPROACH = 0.6;

/** The camera of each frame. */
type Cameras = (frame: number) => Camera;

/** Flies along a path, from a position, round the map's best part, or on without end. */
export async function flight(
  setting: Setting,
  motion: Motion,
  options: JourneyOptions,
  tools: Tools,
): Promise<FrameSource> {
  const { size, loop } = motion, { path, target, fov = FLIGHT_FOV } = options;
  const endless = isEndless(setting), placed = isPlaced(options);
  if (endless && !path && !placed && !target) return endlessFlight(setting, motion, options, tools);

  const extent = endless || target || setting.island ? undefined : extentOf(setting.input.grid);
  const line = path && lineOf(path, { loop, extent }, tools.note);
  const across = Math.round(Math.min(Math.max(3 * focalOf({ fov } as Camera, size[1]), 256), 2048));
  const { model, sight } = endless
    ? await surroundingsOf(setting, placesIn(options, line), { ...options, across }, tools)
    : { model: await modelOf(setting, across, tools), sight: undefined };
  const all = groundOfModel(model, setting);
  const map = endless ? mapOn(all, extentOf(setting.input.grid), placed ? undefined : target) : all;
  const course = { ...options, cell: model.cell, side: Math.max(...map.extent) };
  const cameras = line
    ? along(line, all, motion, course, tools)
    : placed
    ? approach(startOf(options, map, size[0] / size[1], tools), all, motion, course, tools)
    : tour(map, motion, options, model.cell);
  return filmOf(model, cameras, motion, { ...options, sight }, tools);
}

/** The map still gives the scale when there is ground round it. It moves to lie round a target. */
function mapOn(ground: Ground, extent: Pair, target?: Vector | Pair): Ground {
  const corner: Pair | undefined = target &&
    [target[0] - extent[0] / 2, target.at(-1)! - extent[1] / 2];
  return { ...ground, extent, corner };
}

type Course = JourneyOptions & { cell: Pair; side: number };

/** A line takes the whole film at a speed of 1. Faster, a circuit is flown again and a line ends early. */
function along(
  line: Line,
  ground: Ground,
  motion: Motion,
  course: Course,
  { note }: Tools,
): Cameras {
  const { frames, fps, speed, loop } = motion, seconds = frames / fps;
  const target = course.target && targetOn(ground, course.target);
  const laps = loop ? Math.max(1, Math.round(speed)) : speed;
  const path = cameraPathOf(line, ground, { ...course, target, seconds: seconds / laps }, note);
  const flown = line.closed ? laps : Math.min(laps, 1), hurry = laps / flown;
  return (frame) => {
    if (loop) return path.at(laps * frame / frames);
    return path.at(flown * travelled(hurry * frame / Math.max(1, frames - 1), seconds / hurry));
  };
}

/** With only a position it looks straight at the summit, which would else drift out of the frame. */
function startOf(options: JourneyOptions, ground: Ground, aspect: number, tools: Tools): Camera {
  const { position, target, from, pitch } = options;
  if (!position || target || from !== undefined || pitch !== undefined) {
    return cameraFor(options, ground, aspect, tools.note);
  }
  const [x, , z] = summitFrom(surveyOf(ground), [position[0], 0, position.at(-1)!]);
  const place: Pair = [Number(figure(x, 7)), Number(figure(z, 7))];
  return cameraFor({ ...options, target: place }, ground, aspect, tools.note);
}

/** From a camera towards its target or, in a loop, round it. */
function approach(
  start: Camera,
  ground: Ground,
  motion: Motion,
  course: Course,
  tools: Tools,
): Cameras {
  const { frames, fps, speed, loop } = motion, { altitude, cell, side } = course;
  const seconds = frames / fps, asked = PACE * side * speed * seconds;
  const { position: [x, y, z], target, fov } = start;
  const level = Math.hypot(target[0] - x, target[2] - z), far = Math.hypot(level, target[1] - y);
  if (loop) {
    const at = circling(start, [target[0], target[2]], ground, { cell, altitude }, tools);
    const turns = Math.max(1, Math.round(asked / (2 * Math.PI * Math.max(level, side / 10))));
    return (frame) => at(turns * frame / frames);
  }
  const share = Math.min(asked / far, APPROACH * Math.min(1, shareOnMap(start, ground)));
  // A line needs a length from above, even straight down.
  const south = level < far / 1e4 ? target[2] + far / 1e4 : z, stretch = ground.exaggeration || 1;
  const [from, to] = [0, share].map((t) => [
    x + t * (target[0] - x),
    south + t * (target[2] - south),
    NaN,
    (y + t * (target[1] - y)) / stretch,
  ]);
  const line = { points: Float64Array.of(...from, ...to), closed: false };
  const path = cameraPathOf(line, ground, { seconds, altitude, target, fov, cell, side });
  const lift = path.at(0).position[1] - y;
  if (lift > far / 1000) {
    tools.note(`raised the camera by ${figure(lift, 3)} m, to clear the ground on its way`);
  }
  return (frame) => path.at(travelled(frame / Math.max(1, frames - 1), seconds));
}

/** The share of the way to its target at which a camera would leave the map behind. */
function shareOnMap({ position, target }: Camera, { extent, corner = [0, 0] }: Ground): number {
  const shares = [0, 1].map((axis) => {
    const from = position[2 * axis] - corner[axis], run = target[2 * axis] - position[2 * axis];
    return ((run < 0 ? 0 : extent[axis]) - from) / run;
  });
  return Math.min(...shares.filter((share) => share > 0));
}

/** Where the user has sent the camera. */
function placesIn({ position, target, view }: JourneyOptions, line?: Line): Pair[] {
  const saved = typeof view === "object" ? [view.position, view.target] : [];
  const places = [position, target, ...saved].flatMap((at): Pair[] =>
    at ? [[at[0], at.at(-1)!]] : []
  );
  return line ? [...places, ...boundsOf(line)] : places;
}
