// The part of the ground that a camera may see, which alone has to be painted and lit.

import { axesOf, type Camera, focalOf } from "../../core/camera.ts";
import { between, intersection, type Pair, type Region } from "../../core/grid.ts";
import type { Model } from "./model.ts";

/** For every `SIDE` rows of a model, the first column and the one after the last. */
export type Footprint = Pair[];

const SIDE = 32;

/** The most cells that a texture's coarsest level is sampled across. */
const MOST_BLUR = 128;

/** The squares of cells whose box, from the floor to the highest top, reaches into the picture. */
export function footprintOf(model: Model, camera: Camera, size: Pair): Footprint {
  const { heights: { width, height }, cell, floor, bounds: [low, high] } = model;
  const { right, up, forward } = axesOf(camera), focal = focalOf(camera, size[1]);
  const inwards = [right, up].flatMap((axis, n) =>
    [-1, 1].map((sign) => forward.map((ahead, k) => ahead * size[n] / 2 + sign * focal * axis[k]))
  );
  const eye = camera.position, bottom = Math.min(floor, low[1]);
  const farthest = Math.hypot(...eye.map((at, k) => Math.max(at - low[k], high[k] - at)));
  const blur = Math.min(4 * farthest / focal / Math.min(...cell), MOST_BLUR) + 4;
  const half = [(SIDE / 2 + blur) * cell[0], (high[1] - bottom) / 2, (SIDE / 2 + blur) * cell[1]];
  const shows = (middle: number[]) =>
    inwards.every((inward) =>
      inward.reduce(
        (sum, part, k) => sum + part * (middle[k] - eye[k]) + Math.abs(part) * half[k],
        0,
      ) >= 0
    );
  return Array.from({ length: Math.ceil(height / SIDE) }, (_, j) => {
    const south = low[2] + (j + 0.5) * SIDE * cell[1];
    let first = width, end = 0;
    for (let x = 0; x < width; x += SIDE) {
      if (!shows([low[0] + (x + SIDE / 2) * cell[0], bottom + half[1], south])) continue;
      first = Math.min(first, x), end = x + SIDE;
    }
    return [first, end];
  });
}

/** The parts of a band that lie in a footprint. Without one, all of it is seen. */
export function partsSeen(band: Region, footprint?: Footprint): Region[] {
  if (!footprint) return [band];
  return footprint
    .flatMap(([first, end], j) => first < end ? between(first, j * SIDE, end, (j + 1) * SIDE) : [])
    .map((part) => intersection(part, band))
    .filter(({ width, height }) => width > 0 && height > 0);
}
