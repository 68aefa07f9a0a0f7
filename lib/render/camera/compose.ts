// Chooses what the user has left open of a camera, by trying many and scoring what each would see.

import { axesOf, type Camera, distanceOf, type Vector, vectorOf } from "../../core/camera.ts";
import { type Angle, armOf, fitted } from "../../core/framing.ts";
import { FIELD_OF_VIEW } from "../../core/saved_view.ts";
import type { Ground } from "./ground.ts";
import {
  coverOf,
  isInOpenAir,
  isInside,
  isSeen,
  NEAREST,
  scorer,
  sharpSpanOf,
  waterSeen,
} from "./scores.ts";
import {
  boxOf,
  cornersOf,
  projector,
  reach,
  sketchOf,
  summitFrom,
  type Survey,
  surveyOf,
} from "./survey.ts";

/** What the user has fixed. Points are in drawn metres. */
export interface Asked extends Partial<Angle> {
  readonly aspect: number;
  readonly position?: Vector;
  readonly target?: Vector;
}

/** Other things being equal, the camera stands in the south, so the picture reads like the map. */
const USUAL_SIDE = 190;

/** The field of view across the picture's diagonal, in degrees. It is about a 32 mm lens. */
const DIAGONAL = 68;

/** A longer lens, which is tried too, has this share of that field. */
const LONG_LENS = 0.6;

/**
 * What is tried for a landscape: pitches as shares of the field of view, distances as shares of the
 * map's side, and the summit's place in the picture.
 */
const PITCHES = [0.06, 0.17, 0.28, 0.42];
/** These are tried too over a coarse map, where low relief leaves no other way to stand back. */
const STEEP_PITCHES = [0.56, 0.7];
const DISTANCES = [0.3, 0.42, 0.56, 0.72, 0.9];
const SUMMIT_AT = [[-0.3, 0.52], [0, 0.52], [0.3, 0.52]];

/** Ground with less relief than this share of its size has no skyline, and is shown whole. */
const FLAT = 0.01;

/** So is a map with fewer cells along its longer side, which is a blur from near by. */
const FEWEST_CELLS = 200;

/** So is ground that no camera can see without this share of the picture showing its underside. */
const MOST_UNDERSIDE = 0.02;

/** And ground whose best landscape scores less than this for showing its water. */
const LEAST_WATER = 0.25;

/** A camera that looks from one side. */
interface Candidate extends Camera {
  readonly from: number;
}

export function composed(ground: Ground, given: Asked): Camera {
  // From above, the picture is a map, so north is at its top.
  const asked = (given.pitch ?? 0) > 80 ? { ...given, from: given.from ?? 180 } : given;
  const { position, target, aspect } = asked;
  if (position && target) return { position, target, fov: asked.fov ?? FIELD_OF_VIEW };
  if (ground.model && !position && !target) {
    const { from = 180, pitch = 28, fov = FIELD_OF_VIEW } = asked;
    const frame = { side: 0.94, bottom: -0.94, top: 0.94 };
    return fitted(cornersOf(...boxOf(ground)), { from, pitch, fov, aspect }, frame);
  }
  const survey = surveyOf(ground);
  if (position) return lookingFrom(survey, position, { ...asked, fov: asked.fov ?? FIELD_OF_VIEW });
  const half = Math.tan(DIAGONAL * Math.PI / 360) / Math.sqrt(1 + aspect * aspect);
  const lens = {
    ...asked,
    fov: asked.fov ?? Math.max(1, Math.round(Math.atan(half) * 360 / Math.PI)),
  };
  if (target) return lookingAt(survey, target, lens);
  if (ground.sea !== undefined) return island(survey, lens);
  const fovs = orElse(asked.fov, [lens.fov, Math.ceil(LONG_LENS * lens.fov)]);
  return landscape(survey, lens, fovs) ??
    whole(survey, { ...lens, fov: asked.fov ?? Math.min(lens.fov, FIELD_OF_VIEW) });
}

type Lens = Asked & Pick<Angle, "fov">;

/** Ground from side to side, with the summit high in the picture and the map's edges out of it. */
function landscape(survey: Survey, lens: Lens, fovs: number[]): Camera | undefined {
  const { ground, summit, size, low, high, land, heights } = survey, { aspect } = lens;
  if (ground.rows || high[1] - low[1] < FLAT * size || land.length < 0.7 * heights.length) return;
  if ((ground.cells ?? Infinity) < FEWEST_CELLS) return;
  // From high above there is no skyline either.
  if (lens.pitch !== undefined && lens.pitch > 40) return;
  const pitches = sharpSpanOf(ground) > NEAREST.share ? [...PITCHES, ...STEEP_PITCHES] : PITCHES;
  const angles = fovs.flatMap((fov) =>
    sidesOf(lens).flatMap((from) =>
      orElse(lens.pitch, pitches.map((share) => share * fov))
        .map((pitch) => ({ from, pitch, fov, aspect }))
    )
  );
  const candidates = angles.flatMap((angle) => {
    const { right, up, forward } = axesOf(facing([0, 0, 0], angle, 1));
    const half = Math.tan(angle.fov * Math.PI / 360);
    const zoom = Math.max(1, 0.3 / (half * Math.max(aspect, 1)));
    const ray = (x: number, y: number) =>
      vectorOf((k) => forward[k] + half * (x * aspect * right[k] + y * up[k]));
    // They lie a little outside the picture, as the survey is coarse.
    const corners = [ray(-1.04, -1.06), ray(1.04, -1.06)];
    return SUMMIT_AT.map(([x, y]) => ray(x, y)).flatMap((toSummit) =>
      DISTANCES.map((share) => share * size * zoom).flatMap((distance) => {
        const position = vectorOf((k) => summit[k] - distance * toSummit[k]);
        // Most fail this quick test.
        const grounded = corners.map((corner) => reach(survey, position, ...corner))
          .every((far) => far > 0 && far < Infinity);
        return grounded ? [facing(position, angle, distance)] : [];
      })
    );
  });
  if (candidates.length === 0) return;
  const score = scorer(survey, aspect, summit), water = waterSeen(survey, aspect);
  const camera = best(
    candidates,
    (one) => score(one) + 1.5 * water(one),
  );
  if (water(camera) < LEAST_WATER) return;
  const clear = sketchOf(survey, camera, aspect).underside <= MOST_UNDERSIDE;
  return clear && isInOpenAir(survey, camera) ? camera : undefined;
}

/** All of the land with water round it, from low enough that the horizon is in the picture. */
function island(survey: Survey, lens: Lens): Camera {
  const { ground, land, summit } = survey, half = Math.tan(lens.fov * Math.PI / 360);
  const shore = land.map(([x, , z]): Vector => [x, ground.sea! * ground.exaggeration, z]);
  const pitch = lens.pitch ?? Math.min(Math.atan(0.62 * half) * 180 / Math.PI, 20);
  const frame = { side: 0.92, bottom: -0.82, top: 0.82 }, points = [...land, ...shore];
  const candidates = sidesOf(lens).map((from) => ({
    ...fitted(points, { ...lens, from, pitch }, frame),
    from,
  }));
  return best(candidates, (camera) => {
    const seen = isSeen(survey, camera.position, summit) ? 0.1 : 0;
    return coverOf(land, camera, lens.aspect) + seen;
  });
}

/** All of the ground as an object, turned so that it takes as much of the picture as it can. */
function whole(survey: Survey, lens: Lens): Camera {
  const { ground, land, low, high, size, width, height } = survey;
  const foot = ground.base === undefined ? low[1] : ground.base * ground.exaggeration;
  // A sample stands for the ground half way to the next.
  const [stepX, stepZ] = [ground.extent[0] / width / 2, ground.extent[1] / height / 2];
  const points = land.flatMap(([x, y, z]) =>
    cornersOf([x - stepX, foot, z - stepZ], [x + stepX, y, z + stepZ])
  );
  const steep = lens.aspect < 1 || high[1] - low[1] < FLAT * size;
  const pitch = lens.pitch ?? (steep ? 38 : 24), frame = { side: 0.94, bottom: -0.92, top: 0.86 };
  // Rows are seen from the front, and at enough of a slant to show their depth.
  const sides = orElse(lens.from, ground.rows ? [155, 205] : sidesOf(lens));
  const candidates = sides.map((from) => ({
    ...fitted(points, { ...lens, from, pitch }, frame),
    from,
  }));
  const water = waterSeen(survey, lens.aspect);
  return best(
    candidates,
    (camera) => coverOf(land, camera, lens.aspect) + 0.1 * (water(camera) - 1),
  );
}

/** A view of a point and its surroundings, from where nothing hides it. */
function lookingAt(survey: Survey, target: Vector, lens: Lens): Camera {
  const { fov, aspect } = lens, half = Math.tan(fov * Math.PI / 360);
  const usual = 0.3 * survey.size / (half * Math.max(aspect, 1));
  const candidates = sidesOf(lens).flatMap((from) =>
    orElse(lens.pitch, [10, 16, 24, 36, 55, 80]).flatMap((pitch) =>
      [usual, 0.7 * usual].map((distance) => {
        const arm = armOf({ from, pitch });
        return { position: vectorOf((k) => target[k] + distance * arm[k]), target, fov, from };
      })
    )
  );
  const score = scorer(survey, aspect, target, "target");
  return best(
    candidates,
    (camera) => score(camera) + (isSeen(survey, camera.position, target) ? 3 : 0),
  );
}

/** The best view from a point. */
function lookingFrom(survey: Survey, position: Vector, lens: Lens): Camera {
  const { low, high, land } = survey, { fov, aspect } = lens, summit = summitFrom(survey, position);
  const middle = vectorOf((k) => (low[k] + high[k]) / 2);
  const [toMiddle, toSummit] = [middle, summit].map((point) => angleOf(position, point));
  const distance = Math.max(toMiddle.distance, survey.size / 4);
  const { from = toMiddle.from, pitch = toMiddle.pitch } = lens;
  const centred = facing(position, { from, pitch, fov }, distance);
  if (land.map(projector(centred, aspect)).every(isInside)) return centred;
  const pitches = Array.from({ length: 31 }, (_, k) => 4 * k - 30);
  const candidates = orElse(lens.from, [toSummit.from, toMiddle.from, ...sidesOf(lens)])
    .flatMap((from) =>
      orElse(lens.pitch, [toSummit.pitch + fov / 4, toMiddle.pitch, ...pitches])
        .map((pitch) => facing(position, { from, pitch, fov }, distance))
    );
  return best(candidates, scorer(survey, aspect, summit, "position"));
}

function best(candidates: Candidate[], score: (camera: Candidate) => number): Camera {
  let chosen = candidates[0], most = -Infinity;
  for (const camera of candidates) {
    const turn = Math.abs((camera.from - USUAL_SIDE + 540) % 360 - 180) / 180;
    const worth = score(camera) - 0.08 * turn;
    if (worth > most) [chosen, most] = [camera, worth];
  }
  return { position: chosen.position, target: chosen.target, fov: chosen.fov };
}

function sidesOf({ from }: Asked): number[] {
  return orElse(from, Array.from({ length: 16 }, (_, k) => 22.5 * k));
}

function orElse(given: number | undefined, choices: number[]): number[] {
  return given === undefined ? choices : [given];
}

function facing(position: Vector, angle: Omit<Angle, "aspect">, distance: number): Candidate {
  const arm = armOf(angle), { fov, from } = angle;
  return { position, target: vectorOf((k) => position[k] - distance * arm[k]), fov, from };
}

function angleOf(position: Vector, target: Vector) {
  const [x, y, z] = vectorOf((k) => position[k] - target[k]), level = Math.hypot(x, z);
  return {
    from: level ? Math.atan2(x, -z) * 180 / Math.PI : 180,
    pitch: Math.atan2(y, level) * 180 / Math.PI,
    distance: distanceOf(position, target),
  };
}
