// Giving hollows a way out. Each function follows the routes that were found last, and leaves alone
// what already falls.

import { type Ground, justAbove } from "./ground.ts";
import { blockSide } from "./margins.ts";

/** The least fall from one block into the next, as a share of the usual rise in a step. */
const SEAM_FALL = 0.04;

/** Fills each hollow by a share of its depth. */
export function flood(ground: Ground, share: number): void {
  const levels = ground.plane();
  levels.set(ground.heights);
  fillToward(ground, levels, share);
  ground.free(levels);
}

function fillToward(ground: Ground, levels: Float32Array, share: number): void {
  const { heights, routing: { order, receiver } } = ground;
  for (let n = order.length - 1; n >= 0; n--) {
    const k = order[n], level = levels[receiver[k]];
    if (level <= levels[k]) continue;
    levels[k] = level;
    ground.bury(k, heights[k] + share * (level - heights[k]));
  }
}

/** Cuts through what dams a stream, so that it falls by more than `grade` all the way. */
export function breach(ground: Ground, grade: number): void {
  const { heights, routing: { order, receiver, distance } } = ground;
  for (let n = 0; n < order.length; n++) {
    const k = order[n], to = receiver[k], below = heights[k] - grade * distance[k];
    if (heights[to] < Math.fround(below) || to === k || !ground.moves(to)) continue;
    ground.set(to, -justAbove(-below));
  }
}

/**
 * The grade with which `breach` and `tilt` make a stream step down from one block into the next.
 * Else the small difference between two blocks would dam it on level ground. So that the grade acts
 * nowhere else, this overwrites the routes' distances: one step across a block's edge, and 0 inside.
 */
export function gradeAtSeams(ground: Ground): number {
  const { step, erosion, region: { x, y, width, height }, routing: { receiver, distance } } =
    ground;
  const side = blockSide(ground.grid);
  const cross = (a: number, b: number) => {
    if (receiver[a] === b) distance[a] = step;
    if (receiver[b] === a) distance[b] = step;
  };
  distance.fill(0);
  for (let i = -x & side - 1; i < width - 1; i += side) {
    for (let k = width + i; k < width * (height - 1); k += width) {
      for (let n = -1; n <= 1; n++) cross(k, k - 1 + n * width);
    }
  }
  for (let j = -y & side - 1; j < height - 1; j += side) {
    for (let k = j * width + 1; k < (j + 1) * width - 1; k++) {
      for (let n = -1; n <= 1; n++) cross(k, k - width + n);
    }
  }
  return SEAM_FALL * erosion.weathering * erosion.slope;
}

/** Raises each point above the one that it drains to, where that one could not be cut. */
export function tilt(ground: Ground, grade: number): void {
  const { heights, routing: { order, receiver, distance } } = ground;
  for (let n = order.length - 1; n >= 0; n--) {
    const k = order[n], to = receiver[k], least = heights[to] + grade * distance[k];
    if (to !== k && !(heights[k] > Math.fround(least))) ground.bury(k, justAbove(least));
  }
}
