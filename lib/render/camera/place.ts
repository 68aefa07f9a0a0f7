// From the camera's options and the ground to a camera.

import { type Camera, distanceOf, type Vector, vectorOf } from "../../core/camera.ts";
import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import type { Pair } from "../../core/grid.ts";
import { alike, carried, type SavedView } from "../../core/saved_view.ts";
import { figure } from "../../core/text.ts";
import { composed } from "./compose.ts";
import type { Ground } from "./ground.ts";
import type { CameraValues } from "./options.ts";
import { projector, sketchOf, surveyOf } from "./survey.ts";

/** How high a camera stands over the ground, as a share of the map's longer side. */
const EYE_HEIGHT = 1 / 200;

/** The search for the solid beside a gap: its steps across the map, and its directions. */
const GAP_STEPS = 2048;
const AROUND = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1]];

type Note = Tools["note"];

/** What multiplies a camera's true heights. Over ground that is pressed flat, they stay. */
function stretchOf({ exaggeration }: Ground): number {
  return exaggeration || 1;
}

/**
 * The camera that the options ask for, in drawn metres: its heights are exaggerated as the
 * ground's are. `aspect` is the picture's width over its height. `note` is told the options that
 * give the same camera, and anything amiss.
 */
export function cameraFor(
  options: CameraValues,
  ground: Ground,
  aspect: number,
  note: Note = () => {},
): Camera {
  const stretch = stretchOf(ground), { view, from, pitch, fov } = options;
  const drawn = ([x, y, z]: Vector): Vector => [x, y * stretch, z];
  const given = typeof view === "object" ? followed(view, ground, note) : options;
  let position = given.position && standing(given.position, ground, note);
  let target = given.target && aimedAt(given.target, ground);
  if (position && target && distanceOf(position, target) === 0) {
    throw new UsageError(`position and target must differ, but both come to ${position}`);
  }
  const asked = { position: position && drawn(position), target: target && drawn(target) };
  const chosen = composed(ground, { ...asked, from, pitch, fov, aspect });

  if (!position) checkPitch(chosen, ground, pitch);

  // What was chosen is rounded before it is used, so that the report gives the very same picture.
  // A point that is in line with a given one stays so, or a view from above would turn.
  const fixed = position ?? target;
  const rounded = (point: Vector) =>
    vectorOf((k) =>
      k !== 1 && point[k] === fixed?.[k]
        ? point[k]
        : roundedTo(point[k] / (k === 1 ? stretch : 1), precisionOf(chosen, k, stretch))
    );
  const isModel = ground.model && !position && !target;
  position ??= isModel
    ? rounded(chosen.position)
    : standing(rounded(chosen.position), ground, note);
  target ??= rounded(chosen.target);
  const camera = { position: drawn(position), target: drawn(target), fov: chosen.fov };
  const words = `--position ${position} --target ${target} --fov ${camera.fov}`;
  const exaggeration = Number(figure(ground.exaggeration, 15)), scaled = exaggeration !== 1;
  note(`camera: ${words}${scaled ? ` --exaggeration ${exaggeration}` : ""}`, {
    camera: { position, target, fov: camera.fov, ...scaled && { exaggeration } },
  });
  for (const name of ["position", "target"] as const) {
    if (!looksLikeDegrees(options[name], ground)) continue;
    note(
      `took the ${name} as metres from the map's top left corner, and not as degrees, which are written as in 44.27N,71.3W`,
    );
  }
  if (given.position && position[1] < lowestOf(ground)) {
    note(`the camera is lower than all of the ground, which ${whereIs(ground)}`);
  }
  if ((given.position || given.target) && !seesGround(camera, ground, aspect)) {
    note(`the camera sees none of the ground, which ${whereIs(ground)}`, { seesGround: false });
  }
  return camera;
}

/** Refuses a pitch at which a chosen camera would look up from under all the ground. */
export function checkPitch({ position }: Camera, ground: Ground, pitch = 0): void {
  if (pitch >= 0 || position[1] >= ground.levels[0] * ground.exaggeration) return;
  throw new UsageError(
    `at a pitch of ${pitch}° the camera would be under the ground; give a position, or a greater pitch`,
  );
}

/** Whether a point has fractions of a metre, just at the corner of a large map. */
function looksLikeDegrees(point: Vector | Pair | undefined, { extent }: Ground): boolean {
  const place = point ? [point[0], point.at(-1)!] : [];
  return Math.max(...extent) > 2000 && place.every((at) => Math.abs(at) <= 180) &&
    !place.every(Number.isInteger);
}

/** The saved view, moved as the editor would move it if the terrain is not the one it was set for. */
function followed(view: SavedView, ground: Ground, note: Note): SavedView {
  const { position, target, bounds } = view;
  if (!bounds || alike(bounds, ground, distanceOf(position, target))) return view;
  note("moved the saved view to suit the terrain, which is not the one that it was set for");
  const { extent, levels, heightAt } = ground;
  const moved = carried({ position, target, bounds }, { extent, levels }, heightAt);
  const rounded = (point: Vector) => vectorOf((k) => Number(figure(point[k], 7)));
  return { position: rounded(moved.position), target: rounded(moved.target) };
}

/** A position in true metres, which is never under the ground. */
function standing(point: Vector | Pair, ground: Ground, note: Note): Vector {
  const x = point[0], z = point.at(-1)!, stretch = stretchOf(ground);
  const top = point.length === 3 ? floorAt(ground, x, z) : footingAt(ground, x, z);
  const eye = EYE_HEIGHT * Math.max(...ground.extent) / stretch;
  // Beside the map and in a hole, it is the floor that a camera must not be under.
  const floor = Number.isNaN(top) && point.length === 3 ? ground.base ?? NaN : top;
  if (point.length === 3 && !(point[1] <= floor)) return point;
  const y = roundedTo((Number.isNaN(floor) ? lowestOf(ground) : floor) + eye, eye / 100);
  if (point.length === 3) {
    const text = `raised the camera from ${figure(point[1])} m to ${y} m`;
    note(`${text}, as the ground there is at ${figure(floor)} m`, { raised: y - point[1] });
  }
  return [x, y, z];
}

/** A target in drawn metres. */
export function targetOn(ground: Ground, point: Vector | Pair): Vector {
  const [x, y, z] = aimedAt(point, ground);
  return [x, y * stretchOf(ground), z];
}

/** A target in true metres. */
function aimedAt(point: Vector | Pair, ground: Ground): Vector {
  if (point.length === 3) return point;
  const [x, z] = point, floor = footingAt(ground, x, z);
  if (Number.isNaN(floor) && !isOnMap(ground, x, z)) {
    throw new UsageError(
      `target ${point} is not on the ground, which ${whereIs(ground)} of the map's top left; ` +
        "a point off the map takes three numbers, and degrees need their letters, as in 44.27N,71.3W",
    );
  }
  return [x, Number(figure(Number.isNaN(floor) ? lowestOf(ground) : floor, 7)), z];
}

/** The height of the ground or the open sea as a camera counts it, or NaN where there is neither. */
function floorAt(ground: Ground, east: number, south: number): number {
  const height = ground.heightAt(east, south), { sea = NaN } = ground;
  return (Number.isNaN(height) || height < sea ? sea : height) * (ground.exaggeration ? 1 : 0);
}

/** As `floorAt`, but a place in a gap between slabs or bars has the height of the nearest. */
function footingAt(ground: Ground, east: number, south: number): number {
  let floor = floorAt(ground, east, south);
  if (!ground.rows || !isOnMap(ground, east, south)) return floor;
  const step = Math.max(...ground.extent) / GAP_STEPS;
  for (let n = 0; n < GAP_STEPS * AROUND.length && Number.isNaN(floor); n++) {
    const [dx, dz] = AROUND[n % AROUND.length], far = step * Math.ceil((n + 1) / AROUND.length);
    floor = floorAt(ground, east + far * dx, south + far * dz);
  }
  return floor;
}

function isOnMap({ corner = [0, 0], extent }: Ground, east: number, south: number): boolean {
  return [east, south].every((at, k) => at >= corner[k] && at <= corner[k] + extent[k]);
}

function lowestOf({ levels, exaggeration }: Ground): number {
  return exaggeration ? levels[0] : 0;
}

function seesGround(camera: Camera, ground: Ground, aspect: number): boolean {
  const survey = surveyOf(ground), at = projector(camera, aspect);
  return survey.land.some((point) => at(point).every((share) => Math.abs(share) <= 1)) ||
    sketchOf(survey, camera, aspect).land > 0;
}

function whereIs({ extent, levels, corner = [0, 0] }: Ground): string {
  const [east, south] = corner.map((at, k) => `${figure(at)} to ${figure(at + extent[k])} m`);
  const up = `${figure(levels[0], 4)} to ${figure(levels[1], 4)} m`;
  return `lies ${east} east, ${up} up and ${south} south`;
}

/** The true metres along an axis that make no visible difference, even when looking nearly down. */
function precisionOf({ position, target }: Camera, axis: number, stretch: number): number {
  const level = Math.hypot(position[0] - target[0], position[2] - target[2]) || Infinity;
  return Math.min(distanceOf(position, target), 5 * level) / 2000 / (axis === 1 ? stretch : 1);
}

/** Rounds to the power of ten at or below `step`. */
function roundedTo(value: number, step: number): number {
  const decimals = Math.min(Math.max(-Math.floor(Math.log10(step)), 0), 20);
  return Number(value.toFixed(decimals)) + 0;
}
