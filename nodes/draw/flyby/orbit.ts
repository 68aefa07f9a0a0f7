import type { Camera, Vector } from "../../../lib/core/camera.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { armOf, fitted } from "../../../lib/core/framing.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { figure } from "../../../lib/core/text.ts";
import { nearestViewOf } from "../../../lib/render/camera/scores.ts";
import type { Ground } from "../../../lib/render/camera/ground.ts";
import { isPlaced } from "../../../lib/render/camera/options.ts";
import { CLEARANCE } from "../../../lib/render/camera/path.ts";
import { highestNear } from "../../../lib/render/camera/path_ground.ts";
import { cameraFor, checkPitch } from "../../../lib/render/camera/place.ts";
import { surveyOf } from "../../../lib/render/camera/survey.ts";
import { groundOfModel, modelOf } from "../../../lib/render/perspective/model.ts";
import type { Setting } from "../../../lib/render/perspective/setting.ts";
import type { FrameSource, Motion } from "./frame_source.ts";
import { DEGREE, filmOf, type JourneyOptions } from "./journey.ts";

const SECONDS_A_TURN = 20;

/** A block is seen through a long lens, so that its near corner does not loom. */
const BLOCK = { pitch: 21, fov: 26 };

/** An island is seen from lower down through a wider lens, so that the horizon shows. */
const ISLAND = { pitch: 15, fov: 40 };

/** The places on a circle at which it is fitted to the frame, and at which the ground is cleared. */
const RING = 48, STATIONS = 1024;

/** Circles the whole map, as a block or an island, or else a target on it. */
export async function orbit(
  setting: Setting,
  motion: Motion,
  options: JourneyOptions,
  tools: Tools,
): Promise<FrameSource> {
  const { size, frames, fps, speed, loop } = motion, aspect = size[0] / size[1];
  const near = isPlaced(options) || options.target !== undefined;
  const across = Math.min(Math.max((near ? 3 : 1.5) * Math.max(...size), 128), 2048);
  const model = await modelOf(setting, Math.round(across), tools);
  const ground = groundOfModel(model, setting);
  const asked = speed * frames / fps / SECONDS_A_TURN;
  const turns = loop ? Math.max(1, Math.round(asked)) : asked;
  const start = near
    ? nearTarget(ground, options, aspect, tools)
    : wholeView(ground, options, aspect);
  const [x, , z] = near ? start.target : middleOf(ground);
  // Any other start has been set by the altitude already.
  const altitude = isPlaced(options) ? options.altitude : undefined;
  const at = circling(start, [x, z], ground, { cell: model.cell, altitude }, tools);
  return filmOf(model, (frame) => at(turns * frame / frames), motion, options, tools);
}

/**
 * The camera after so many turns clockwise round a centre. It keeps one height, which clears all
 * the ground under the circle by the altitude.
 */
export function circling(
  { position, target, fov }: Camera,
  centre: Pair,
  ground: Ground,
  { cell, altitude }: { cell: Pair; altitude?: number },
  { note }: Tools,
): (turns: number) => Camera {
  const radius = Math.hypot(position[0] - centre[0], position[2] - centre[1]);
  const clearance = CLEARANCE.least * Math.max(...ground.extent);
  const topAt = highestNear(ground, cell, Math.PI * radius / STATIONS + clearance);
  let height = position[1];
  for (let n = 0; n < STATIONS; n++) {
    const [x, , z] = turned(position, centre, n / STATIONS),
      least = topAt(x, z) + (altitude ?? clearance);
    if (least > height) height = least;
  }
  if (height > position[1]) {
    note(
      `raised the camera by ${figure(height - position[1], 3)} m, to clear the ground all round`,
    );
  }
  // Straight down, a camera would keep north at the top instead of turning.
  const upright = position[0] === target[0] && position[2] === target[2];
  const aim: Vector = [
    target[0],
    target[1],
    target[2] - (upright ? (height - target[1]) / 1e4 : 0),
  ];
  return (turns) => ({
    position: turned([position[0], height, position[2]], centre, turns),
    target: turned(aim, centre, turns),
    fov,
  });
}

function turned([x, y, z]: Vector, [east, south]: Pair, turns: number): Vector {
  const angle = 2 * Math.PI * (turns % 1), cos = Math.cos(angle), sin = Math.sin(angle);
  return [
    east + (x - east) * cos - (z - south) * sin,
    y,
    south + (x - east) * sin + (z - south) * cos,
  ];
}

/** Where `render` would stand, or the altitude above the target. */
function nearTarget(ground: Ground, options: JourneyOptions, aspect: number, tools: Tools): Camera {
  const { altitude, pitch, from = 180 } = options;
  if (isPlaced(options)) return cameraFor(options, ground, aspect, tools.note);
  const camera = cameraFor({ ...options, from, pitch: pitch ?? BLOCK.pitch }, ground, aspect);
  if (altitude === undefined) return camera;
  const { target, fov } = camera, side = Math.max(...ground.extent);
  // A low orbit looks more level, rather than come so near that the ground is a blur.
  const level = Math.atan2(altitude, nearestViewOf(ground, fov, aspect)) / DEGREE;
  const angle = { from, pitch: pitch ?? Math.min(BLOCK.pitch, level), fov };
  return aimed(target, target[1] + altitude, 4 * side, angle);
}

/** A camera that keeps all the land in its frame as it turns, unless it is given an altitude. */
function wholeView(ground: Ground, options: JourneyOptions, aspect: number): Camera {
  const island = ground.sea !== undefined, usual = island ? ISLAND : BLOCK;
  const { from = 180, pitch = usual.pitch, fov = usual.fov, altitude } = options;
  const { land, high, size } = surveyOf(ground), middle = middleOf(ground);
  const centre: Pair = [middle[0], middle[2]];
  const foot = (ground.sea ?? ground.base ?? ground.levels[0]) * ground.exaggeration;
  const radii = land.map(([x, , z]) => Math.hypot(x - centre[0], z - centre[1]));
  const rim = island ? Math.max(1.05 * Math.max(...radii), size / 6) : Math.hypot(...centre);
  // The outline that the land sweeps: the highest ground at each distance from the centre.
  const tops = new Float64Array(17).fill(foot);
  land.forEach(([, y], k) => {
    const ring = Math.ceil(16 * Math.min(radii[k] / rim, 1));
    tops[ring] = Math.max(tops[ring], y);
  });
  const outline = [[rim, foot], [0, high[1]], ...Array.from(tops, (y, k) => [rim * k / 16, y])];
  const points = outline.flatMap(([radius, y]) =>
    Array.from(
      { length: RING },
      (_, n) => turned([centre[0], y, centre[1] + radius], centre, from / 360 + n / RING),
    )
  );
  const frame = { side: 0.97, bottom: -0.95, top: 0.9 };
  const camera = fitted(points, { from, pitch, fov, aspect }, frame);
  checkPitch(camera, ground, pitch);
  if (altitude === undefined) return camera;
  const far = Math.hypot(...middle.map((value, k) => value - camera.position[k]));
  return aimed(middle, high[1] + altitude, 4 * far, { from, pitch, fov });
}

/** A camera at a height, as near to its target as the pitch lets it be, and at most `far` off. */
function aimed(
  target: Vector,
  height: number,
  far: number,
  { from, pitch, fov }: { from: number; pitch: number; fov: number },
): Camera {
  const rise = height - target[1], arm = armOf({ from, pitch });
  const range = Math.min(rise / Math.max(Math.sin(pitch * DEGREE), 0), Math.max(far, 2 * rise));
  const position: Vector = [target[0] + range * arm[0], height, target[2] + range * arm[2]];
  return { position, target: [target[0], height - range * arm[1], target[2]], fov };
}

/** The middle of the map or of an island's land, halfway up. */
function middleOf(ground: Ground): Vector {
  const { low, high, land } = surveyOf(ground),
    points = ground.sea === undefined ? [low, high] : land;
  const [x, z] = [0, 2].map((k) => {
    const all = points.map((point) => point[k]);
    return (Math.min(...all) + Math.max(...all)) / 2;
  });
  return [x, (low[1] + high[1]) / 2, z];
}
