// What shapes the ground between the streams.

import { blurWidely } from "./blur.ts";
import type { Ground } from "./ground.ts";
import { copyOf } from "./scratch.ts";

export { slide } from "./slide.ts";

/** A stream that drains more points than this is what soft ground is worn down to. */
const BASE_POINTS = 100;

/** The share of its relief that the softest ground keeps. */
const LEFT_BY_PLANATION = 0.3;

/** A stream that drains this many points rises half as much as the ground, so it keeps its valley. */
const ENTRENCHED_POINTS = 30;

/** Wears ground down toward the stream that it drains to, by each point's own share of the way. */
export function plane(ground: Ground, shares: Float32Array): void {
  const { heights, routing: { order, receiver, area } } = ground, old = copyOf(heights);
  for (let n = order.length - 1; n >= 0; n--) {
    const k = order[n], to = receiver[k];
    if (to === k || area[k] > BASE_POINTS) continue;
    const low = heights[to] + LEFT_BY_PLANATION * Math.max(0, old[k] - old[to]);
    if (low < old[k]) ground.set(k, old[k] + shares[k] * (low - old[k]));
  }
  ground.free(old);
}

/**
 * Soil creep: moves each point toward the mean of its neighbours, by its own share of the way. The
 * part of the heights that is `detail` stays.
 */
export function creep(ground: Ground, shares: Float32Array, detail: Float32Array): void {
  const { heights, region: { height } } = ground, old = ground.plane();
  withoutDetail(old, heights, detail);
  for (let j = 1; j < height - 1; j++) creepRow(ground, j, old, shares);
  ground.free(old);
}

function withoutDetail(out: Float32Array, heights: Float32Array, detail: Float32Array): void {
  for (let k = 0; k < out.length; k++) out[k] = heights[k] - detail[k];
}

function creepRow(ground: Ground, j: number, old: Float32Array, shares: Float32Array): void {
  const { heights, floors, kind, region: { width }, grid: { cell }, routing: { area } } = ground;
  const x = cell[0], y = cell[1], alongX = y * y / (x * x + y * y) / 2, alongY = 0.5 - alongX;
  const most = Math.max(1, ground.erosion.style.creep), enough = ENTRENCHED_POINTS * most * most;
  for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
    if (kind[k] & 1) continue;
    const own = 2 * old[k], across = old[k - 1 | 0] + old[k + 1 | 0] - own;
    const down = old[k - width | 0] + old[k + width | 0] - own;
    const bend = (across === across ? alongX * across : 0) + (down === down ? alongY * down : 0);
    // A stream carries off what creeps into it.
    const gone = Math.max(0, bend) * area[k] / (area[k] + enough);
    heights[k] = Math.max(heights[k] + shares[k] * (bend - gone), floors[k]);
  }
}

/**
 * Lifts each point by its own share of what has been worn from around it since `start`. So a level
 * cuts its own valleys, and leaves the larger shapes as they were.
 */
export function rebound(ground: Ground, start: Float32Array, shares: Float32Array): void {
  const worn = ground.lostSince(start);
  blurWidely(worn, ground);
  lift(ground, worn, shares);
  ground.free(worn);
}

function lift(ground: Ground, worn: Float32Array, shares: Float32Array): void {
  const { heights, floors, kind, routing: { area } } = ground;
  for (let k = 0; k < worn.length; k++) {
    if (kind[k] & 1) continue;
    const rise = shares[k] * worn[k] * ENTRENCHED_POINTS / (ENTRENCHED_POINTS + area[k]);
    heights[k] = Math.max(heights[k] + rise, floors[k]);
  }
}
