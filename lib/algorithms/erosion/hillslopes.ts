// What shapes the ground between the streams.

import { blurWidely } from "./blur.ts";
import type { Ground } from "./ground.ts";
import { copyOf } from "./scratch.ts";

/** A stream that drains more points than this is what soft ground is worn down to. */
const BASE_POINTS = 100;

/** The share of its relief that the softest ground keeps. */
const LEFT_BY_PLANATION = 0.3;

/** A stream that drains this many points rises half as much as the ground, so it keeps its valley. */
const ENTRENCHED_POINTS = 30;

/** Wears ground down toward the stream that it drains to, by each point's own share of the way. */
export function plane(ground: Ground, shares: Float32Array): void {
  const old = copyOf(ground.heights);
  wearToStreams(ground, old, shares);
  ground.free(old);
}

function wearToStreams(ground: Ground, old: Float32Array, shares: Float32Array): void {
  const { heights, routing: { order, receiver, area } } = ground;
  for (let n = order.length - 1; n >= 0; n--) {
    const k = order[n], to = receiver[k];
    if (to === k || area[k] > BASE_POINTS) continue;
    const low = heights[to] + LEFT_BY_PLANATION * Math.max(0, old[k] - old[to]);
    if (low < old[k]) ground.set(k, old[k] + shares[k] * (low - old[k]));
  }
}

/**
 * Soil creep: moves each point toward the mean of its neighbours, by its own share of the way. The
 * part of the heights that is `detail` stays.
 */
export function creep(ground: Ground, shares: Float32Array, detail: Float32Array): void {
  const { height } = ground.region, old = ground.plane();
  for (let j = 0; j < height; j++) takeOutDetail(ground, j, old, detail);
  for (let j = 1; j < height - 1; j++) creepRow(ground, j, old, shares);
  ground.free(old);
}

function takeOutDetail(ground: Ground, j: number, out: Float32Array, detail: Float32Array): void {
  const { heights, region: { width } } = ground;
  for (let k = j * width, end = k + width; k < end; k++) out[k] = heights[k] - detail[k];
}

function creepRow(ground: Ground, j: number, old: Float32Array, shares: Float32Array): void {
  const { heights, floors, kind, region: { width }, grid: { cell }, routing: { area } } = ground;
  const x = cell[0], y = cell[1], alongX = y * y / (x * x + y * y) / 2, alongY = 0.5 - alongX;
  const most = Math.max(1, ground.erosion.style.creep), enough = ENTRENCHED_POINTS * most * most;
  let west = old[j * width], own = old[j * width + 1];
  for (let k = j * width + 1, end = k + width - 2; k < end; k++) {
    const east = old[k + 1 | 0], across = west + east - 2 * own;
    const down = old[k - width | 0] + old[k + width | 0] - 2 * own;
    west = own, own = east;
    if (kind[k] & 1) continue;
    const bend = (across === across ? alongX * across : 0) + (down === down ? alongY * down : 0);
    // A stream carries off what creeps into it.
    const drained = area[k], gone = Math.max(0, bend) * drained / (drained + enough);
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
  for (let j = 0; j < ground.region.height; j++) liftRow(ground, j, worn, shares);
  ground.free(worn);
}

function liftRow(ground: Ground, j: number, worn: Float32Array, shares: Float32Array): void {
  const { heights, floors, kind, region: { width }, routing: { area } } = ground;
  for (let k = j * width, end = k + width; k < end; k++) {
    if (kind[k] & 1) continue;
    const rise = shares[k] * worn[k] * ENTRENCHED_POINTS / (ENTRENCHED_POINTS + area[k]);
    heights[k] = Math.max(heights[k] + rise, floors[k]);
  }
}
