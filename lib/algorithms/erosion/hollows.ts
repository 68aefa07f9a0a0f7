// Giving hollows a way out. Each function follows the routes that were found last, and leaves alone
// what already falls.

import { type Ground, justAbove } from "./ground.ts";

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

/** Raises each point above the one that it drains to, where that one could not be cut. */
export function tilt(ground: Ground, grade: number): void {
  const { heights, routing: { order, receiver, distance } } = ground;
  for (let n = order.length - 1; n >= 0; n--) {
    const k = order[n], to = receiver[k], least = heights[to] + grade * distance[k];
    if (to !== k && !(heights[k] > Math.fround(least))) ground.bury(k, justAbove(least));
  }
}
