// Measures of how good a camera's picture would be. Their weights were chosen by eye.

import { axesOf, type Camera, distanceOf, type Vector, vectorOf } from "../../core/camera.ts";
import { clamp } from "../../core/clamp.ts";
import type { Ground } from "./ground.ts";
import { projector, reachTowards, sketchOf, type Survey } from "./survey.ts";

/** The share of a landscape that is best taken by land. The rest is sky. */
const LAND = 0.62;

/**
 * What the picture's longer side should span at the nearest ground: a share of the map's side, and
 * enough cells not to be a blur, unless those are more than the share `most`.
 */
export const NEAREST = { share: 0.22, cells: 210, most: 0.45 };

/**
 * Water should take half the share of the picture that it takes of the map, up to the share `enough`.
 * Under the share `pond` of the map, it is not sought.
 */
const WATER = { enough: 0.1, pond: 0.005 };

/**
 * Makes the measure of how good a camera's picture is. `subject` is what must show. A camera whose
 * position is `given` could avoid near ground only by looking at the sky, so that counts for little.
 */
export function scorer(
  survey: Survey,
  aspect: number,
  subject: Vector,
  given?: "position" | "target",
): (camera: Camera) => number {
  const { land, low, high, size } = survey, relief = high[1] - low[1] || 1;
  const stride = 2 * Math.floor(land.length / 400) + 1;
  const marks = land.filter((_, k) => k % stride === 0);
  // High ground matters most.
  const weights = marks.map(([, y]) => 0.01 + ((y - low[1]) / relief) ** 3);
  const total = weights.reduce((sum, weight) => sum + weight);
  const prominence = prominenceOf(survey, subject);
  // A lone peak is the whole subject, so it is worth going near.
  const loneness = (prominence / relief) ** 3, sharp = sharpSpanOf(survey.ground);
  const blurring = given ? 0 : Math.max(0, 0.8 - 6 * loneness);

  return (camera) => {
    const { position } = camera, at = projector(camera, aspect);
    const sketch = sketchOf(survey, camera, aspect);
    let shown = 0;
    for (let k = 0; k < marks.length; k++) if (isInside(at(marks[k]))) shown += weights[k] / total;
    const [x, y] = at(subject);
    const seen = Math.abs(x) < 0.8 && Math.abs(y) < 0.8 && isSeen(survey, position, subject);
    // The sky shows on both sides of a summit, a little below its top, if it stands out.
    const { right, forward } = axesOf(camera), far = distanceOf(position, subject);
    const againstSky = [[-0.1, 0], [0, 0.012], [0.1, 0]].filter(([aside, above]) => {
      const point = vectorOf((k) => subject[k] + far * (k === 1 ? above : aside * right[k]));
      return seen && reachTowards(survey, position, point) === Infinity;
    }).length;
    const half = Math.tan(camera.fov * Math.PI / 360);
    // Near ground, or a long lens, magnifies the cells.
    const span = 2 * sketch.nearest * half * Math.max(aspect, 1) / size;
    const looming = (given === "position" ? 0.2 : 1) * Math.max(0, 1 - span / NEAREST.share) +
      blurring * Math.max(0, Math.log2(sharp / span));
    const stature = Math.min(prominence / (2 * far * half), 0.25);
    const gains = 0.9 * shown + Math.min(shown, 0.35) + (seen ? 0.6 : 0) + 0.12 * againstSky +
      36 * loneness * stature;
    // Looking straight down is the easy way to hide the map's edge, and shows no relief.
    const steepness = given ? clamp(6 * (-forward[1] - 0.5), 0, 2.5) : 0;
    const losses = 1.5 * Math.abs(sketch.land - LAND) + (sketch.underside && 0.4) +
      5 * sketch.underside + 2.2 * sketch.beyond + looming + steepness;
    return gains - losses - (isInOpenAir(survey, camera) ? 0 : 10);
  };
}

/** Makes the measure of how well a camera shows the water, from 0 to 1. With none, that is 1. */
export function waterSeen(survey: Survey, aspect: number): (camera: Camera) => number {
  const { wet, heights, ground: { extent } } = survey, share = wet.length / heights.length;
  if (share < WATER.pond) return () => 1;
  const stride = 2 * Math.floor(wet.length / 80) + 1,
    marks = wet.filter((_, k) => k % stride === 0);
  const area = share * extent[0] * extent[1] / marks.length;
  return (camera) => {
    const { position } = camera, at = projector(camera, aspect);
    const frame = aspect * (2 * Math.tan(camera.fov * Math.PI / 360)) ** 2;
    let shown = 0;
    for (const mark of marks) {
      if (!isInside(at(mark)) || !isSeen(survey, position, mark)) continue;
      shown += area * (position[1] - mark[1]) / distanceOf(position, mark) ** 3 / frame;
    }
    return Math.min(shown / Math.min(share / 2, WATER.enough), 1);
  };
}

/** The least distance from which a place is seen with its surroundings, and without a blur. */
export function nearestViewOf(ground: Ground, fov: number, aspect: number): number {
  const span = Math.max(NEAREST.share, sharpSpanOf(ground)) * Math.max(...ground.extent);
  return span / (2 * Math.tan(fov * Math.PI / 360) * Math.max(aspect, 1));
}

/** The least share of the map's side that a picture can span without its cells showing. */
export function sharpSpanOf({ cells = Infinity }: Ground): number {
  return Math.min(NEAREST.cells / cells, NEAREST.most);
}

/** How far a point rises over nearly all of the ground at some distance round it. */
function prominenceOf({ land, size }: Survey, [x, y, z]: Vector): number {
  const ring = land.filter((point) =>
    Math.abs(distanceOf(point, [x, point[1], z]) / size - 0.15) < 0.03
  )
    .map((point) => point[1]).sort((a, b) => a - b);
  return Math.max(0, y - (ring[Math.floor(0.85 * ring.length)] ?? y));
}

/** The share of a picture that points fall in, by the cells of a coarse lattice. */
export function coverOf(points: readonly Vector[], camera: Camera, aspect: number): number {
  const cells = points.map(projector(camera, aspect))
    .map(([x, y]) => 64 * Math.floor(12 * y) + Math.floor(12 * x));
  return new Set(cells).size / (24 * 24);
}

/** Whether no ground hides a point. */
export function isSeen(survey: Survey, from: Vector, [x, y, z]: Vector): boolean {
  // The survey is coarse, so the ground just round the point does not count.
  const far = distanceOf(from, [x, y, z]);
  return reachTowards(survey, from, [x, y, z]) * far > far - 0.04 * survey.size;
}

/** Whether a camera is clear of the ground. */
export function isInOpenAir({ ground, size }: Survey, { position: [x, y, z] }: Camera): boolean {
  return !(y < ground.heightAt(x, z) * ground.exaggeration + size / 1000);
}

/** Whether a projected point is in the picture. */
export function isInside([x, y]: number[]): boolean {
  return Math.abs(x) <= 1 && Math.abs(y) <= 1;
}
