// What shapes the ground between the streams.

import { blurred } from "./blur.ts";
import type { Ground } from "./ground.ts";

/** A stream that drains more points than this is what soft ground is worn down to. */
const BASE_POINTS = 100;

/** The share of its relief that the softest ground keeps. */
const LEFT_BY_PLANATION = 0.3;

/** A stream that drains this many points rises half as much as the ground, so it keeps its valley. */
const ENTRENCHED_POINTS = 30;

/** Wears ground down toward the stream that it drains to, by each point's own share of the way. */
export function plane(ground: Ground, shares: Float32Array): void {
  const { heights, routing: { order, receiver, area } } = ground, old = heights.slice();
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
  const { heights, region: { width }, grid: { cell: [x, y] }, routing: { area } } = ground;
  const old = new Float32Array(heights.length), alongX = y * y / (x * x + y * y) / 2;
  const enough = ENTRENCHED_POINTS * Math.max(1, ground.erosion.style.creep) ** 2;
  for (let k = 0; k < old.length; k++) old[k] = heights[k] - detail[k];
  for (let k = width; k < old.length - width; k++) {
    if (!ground.moves(k)) continue;
    const own = 2 * old[k];
    const bend = alongX * (old[k - 1] + old[k + 1] - own || 0) +
      (0.5 - alongX) * (old[k - width] + old[k + width] - own || 0);
    // A stream carries off what creeps into it.
    const stays = bend > 0 ? 1 / (1 + area[k] / enough) : 1;
    ground.set(k, heights[k] + shares[k] * bend * stays);
  }
}

/**
 * Lifts each point by its own share of what has been worn from around it since `start`. So a level
 * cuts its own valleys, and leaves the larger shapes as they were.
 */
export function rebound(ground: Ground, start: Float32Array, shares: Float32Array): void {
  const { heights, region: { width }, routing: { area } } = ground;
  const lost = new Float32Array(heights.length);
  for (let k = 0; k < lost.length; k++) lost[k] = start[k] - heights[k] || 0;
  const worn = blurred(lost, width, [1, 2, 4]);
  for (let k = 0; k < worn.length; k++) {
    if (!ground.moves(k)) continue;
    ground.set(k, heights[k] + shares[k] * worn[k] / (1 + area[k] / ENTRENCHED_POINTS));
  }
}

/**
 * Lets ground slide, by a share of the way, where it is steeper than its limit. A limit is a share
 * of the steepest slope. Where the input was steeper, most of its slope may stay. This is the fast
 * sweeping method for the eikonal equation.
 */
export function slide(ground: Ground, limits: Float32Array, share: number): void {
  const { heights, carried } = ground, slid = heights.slice();
  const { region: { width }, grid: { cell: [x, y] } } = ground, diagonal = Math.sqrt(x * x + y * y);
  const straight: Stencil = [1, width, x, y];
  // Each stencil is strictest on the slopes that face its own way, so the two take turns.
  const isSquare = Math.abs(x / y - 1) < 0.2;
  const turned: Stencil = isSquare ? [width + 1, width - 1, diagonal, diagonal] : straight;
  for (const [stencil, across] of [[straight, 1], [turned, 1], [straight, -1]] as const) {
    for (const down of [1, -1]) sweep(ground, slid, limits, stencil, across * down, down);
  }
  for (let k = 0; k < slid.length; k++) {
    if (slid[k] < heights[k]) ground.set(k, heights[k] + share * (slid[k] - heights[k]) / carried);
  }
}

/** The steps to two neighbours that lie at right angles, and the metres to each. */
type Stencil = readonly [number, number, number, number];

/** Each point in `heights` is lowered by only the share of its slide that is carried on. */
function sweep(
  ground: Ground,
  heights: Float32Array,
  limits: Float32Array,
  [u, v, x, y]: Stencil,
  across: number,
  down: number,
): void {
  const { input, carried, heights: old, region: { width, height }, erosion: { steepest } } = ground;
  const perX = 1 / (x * x), perY = 1 / (y * y), sum = perX + perY;
  for (let j = down > 0 ? 1 : height - 2; j > 0 && j < height - 1; j += down) {
    for (let i = across > 0 ? 1 : width - 2; i > 0 && i < width - 1; i += across) {
      const k = j * width + i, own = old[k], limit = limits[k] * limits[k];
      const p = lowest(heights, k, u), q = lowest(heights, k, v);
      const a = p === k ? own : heights[p], b = q === k ? own : heights[q];
      const square = (own - a) * (own - a) * perX + (own - b) * (own - b) * perY;
      if (!(square > limit * steepest * steepest) || !ground.moves(k)) continue;
      // Only the input's fall the same way counts, or the rim of a cliff would be left as a wall.
      const first = Math.max(0, input[k] - input[p]), second = Math.max(0, input[k] - input[q]);
      const before = first * first * perX + second * second * perY;
      const most = Math.max(limit * steepest * steepest, Math.sqrt(limits[k]) * before);
      if (square <= most) continue;
      const rise = Math.sqrt(most), alone = Math.min(a + rise * x, b + rise * y);
      const level = alone <= Math.max(a, b)
        ? alone
        : (a * perX + b * perY + Math.sqrt(most * sum - perX * perY * (a - b) * (a - b))) / sum;
      heights[k] = Math.min(heights[k], own + carried * (Math.max(level, ground.floorAt(k)) - own));
    }
  }
}

/** The lowest of a point and those a step to each side, which may be holes. */
function lowest(heights: Float32Array, k: number, step: number): number {
  const first = heights[k - step] < heights[k] ? k - step : k;
  return heights[k + step] < heights[first] ? k + step : first;
}
