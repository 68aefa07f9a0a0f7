/*
 * Meanders. A river's heading, not its offset, swings like a sine (a sine-generated curve), which
 * gives round loops with narrow necks. The first terms of that curve's Fourier series are laid along
 * the drawn line, with noise in the length and the size of each bend.
 */

import { ease } from "../../../lib/algorithms/ease.ts";
import { PointNoise } from "../../../lib/algorithms/noise.ts";
import {
  indexSegments,
  segmentsIn,
  shareAlong,
  valueAlong,
} from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { hash } from "../../../lib/core/hash.ts";
import { STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { columnOf, type Course, directionAt, runningLowest, smoothed, spread } from "./course.ts";

/** The mean length of two bends along the valley, in widths. */
const WAVELENGTH = 12;

/** The largest swing of a bend, in wavelengths / 2π, and how far the whole belt of bends wanders. */
const SWING = 3.6, WANDER = 2.4;

/** The farthest that a river strays from its line, in widths. */
const REACH = (1.1 * SWING + WANDER) * WAVELENGTH / (2 * Math.PI);

/** The valley's slope at which bends have lost half of what they can, and the share that stays. */
const STEEP = { slope: 0.04, kept: 0.22 };

/** Corners of the drawn line are rounded over this many widths to each side. */
const ROUNDING = 2;

/** Moves the stations of courses, of which each river must come ahead of its tributaries. */
export async function meander(
  courses: readonly Course[],
  { amount, cell, seed }: { amount: number; cell: number; seed: number },
  breathe: Tools["breathe"],
): Promise<void> {
  const rooms = amount > 0 ? await roomsOf(courses, cell, breathe) : [];
  for (const [k, course] of courses.entries()) {
    await breathe();
    // Seeded by its source, so that adding a river leaves the others as they are.
    const own = hash(hash(seed, Math.round(course.path[0])), Math.round(course.path[1]));
    if (amount > 0) course.path = await bent(course, rooms[k], amount, cell, own, breathe);
    if (course.joins) {
      steer(course, course.joins.course.path.subarray(STRIDE * course.joins.station));
    }
  }
}

async function bent(
  { path, spacing, ground }: Course,
  room: Float64Array,
  amount: number,
  cell: number,
  seed: number,
  breathe: Tools["breathe"],
): Promise<Float64Array> {
  const count = ground.length, given = columnOf(path, WIDTH).map((width) => Math.max(width, cell));
  const perWidth = given.reduce((sum, width) => sum + width) / count / spacing;
  const widths = smoothed(given, 4 * perWidth), axis = path.slice();
  for (const k of [0, 1]) {
    smoothed(columnOf(path, k), ROUNDING * perWidth).forEach((value, n) =>
      axis[STRIDE * n + k] = value
    );
  }
  const fall = runningLowest(ground);
  const slopes = smoothed(
    fall.map((height, n) => n > 0 ? (fall[n - 1] - height) / spacing : 0),
    5 * perWidth,
  );
  const clear = smoothed(spread(room, Math.min, 0.6 * spacing), perWidth);
  const [pace, size, lean, wander] = [9, 11, 17, 23].map((length, k) =>
    new PointNoise(hash(seed, k), length)
  );
  const result = path.slice();
  let travelled = 0, phase = hash(seed, 4) / 2 ** 29;
  for (let n = 1; n < count - 1; n++) {
    if (n % 4096 === 0) await breathe();
    const unit = widths[n] * WAVELENGTH / (2 * Math.PI), step = spacing / unit;
    const quick = 1 + 0.55 * softSign(4 * pace.at(travelled += step, 0));
    phase += step * quick;
    const steep = slopes[n] / STEEP.slope,
      flat = STEEP.kept + (1 - STEEP.kept) / (1 + steep * steep);
    const swing = SWING * amount * flat * (0.62 + 0.38 * softSign(5 * size.at(travelled, 0)));
    const drift = WANDER * Math.sqrt(amount) * softSign(3 * wander.at(travelled, 0));
    const needed = unit * (swing + 0.7 * WANDER * Math.sqrt(amount));
    const fits = softSign(1.5 * clear[n] / needed), a = fits * swing;
    const sin = sine(phase), cos = sine(phase + Math.PI / 2);
    const aside = a * sin * (1 - 0.005 * a * a * (3 - 4 * sin * sin)) + fits * drift;
    // Loops lean, most of them upstream.
    const tilt = 0.07 * a * a * (2 * lean.at(travelled, 0) - 0.6) * (sin * sin - 0.5);
    const ahead = (tilt - 2 * 0.11 * a * a / (1 + 0.08 * a) * sin * cos) / Math.max(quick, 0.8);
    const at = Math.min(count - 1, Math.max(0, n + ahead / step)),
      from = Math.min(Math.floor(at), count - 2);
    const t = at - from, [x0, y0] = directionAt(axis, from), [x1, y1] = directionAt(axis, from + 1);
    result[STRIDE * n] = valueAlong(axis, from, 0, t) - unit * aside * (y0 + t * (y1 - y0));
    result[STRIDE * n + 1] = valueAlong(axis, from, 1, t) + unit * aside * (x0 + t * (x1 - x0));
  }
  return result;
}

/** How far each station may move: nothing at an end, and not halfway to another stretch of river. */
async function roomsOf(
  courses: readonly Course[],
  cell: number,
  breathe: Tools["breathe"],
): Promise<Float64Array[]> {
  // A station for each width or two is enough.
  const steps = courses.map(({ path, spacing }) =>
    Math.ceil(Math.max(path.at(WIDTH - STRIDE)!, cell) / spacing)
  );
  const sparse = courses.map(({ path }, k) =>
    path.filter((_, at) => Math.floor(at / STRIDE) % steps[k] === 0 || at >= path.length - STRIDE)
  );
  const index = indexSegments(sparse, () => 0), { points } = index, rooms: Float64Array[] = [];
  let first = 0;
  for (const [k, { path, spacing, ground }] of courses.entries()) {
    const room = new Float64Array(ground.length).fill(Infinity);
    for (let n = 0; n < room.length; n += steps[k]) {
      if (n / steps[k] % 64 === 0) await breathe();
      const [x, y, width] = path.subarray(STRIDE * n), far = 2 * REACH * Math.max(width, cell);
      room[n] = far;
      for (const m of segmentsIn(index, [x - far, y - far, x + far, y + far])) {
        const t = shareAlong(points, m, x, y);
        const dx = valueAlong(points, m, 0, t) - x, dy = valueAlong(points, m, 1, t) - y;
        const distance = Math.sqrt(dx * dx + dy * dy), own = index.paths[m] === k;
        const along = Math.abs(Math.min((m - first + t) * steps[k], room.length - 1) - n) * spacing;
        if (own && along < 1.25 * distance + width + spacing) continue;
        room[n] = Math.min(room[n], Math.max(0, 0.45 * distance - width));
      }
    }
    room[0] = room[room.length - 1] = 0;
    rooms.push(room), first += sparse[k].length / STRIDE;
  }
  return rooms;
}

/** Bends a river's last stretch so that it ends exactly at a place. */
function steer({ path, spacing }: Course, [x, y]: Float64Array): void {
  const last = path.length / STRIDE - 1,
    dx = x - path[STRIDE * last],
    dy = y - path[STRIDE * last + 1];
  const span = Math.min(last, Math.ceil(5 * Math.sqrt(dx * dx + dy * dy) / spacing));
  for (let back = 1; back < span; back++) {
    const share = ease(1 - back / span), at = STRIDE * (last - back);
    path[at] += share * dx, path[at + 1] += share * dy;
  }
  path[STRIDE * last] = x, path[STRIDE * last + 1] = y;
}

function softSign(value: number): number {
  return value / Math.sqrt(1 + value * value);
}

/** The sine to three digits. `Math.sin` differs between runtimes, and this decides a river's cells. */
function sine(angle: number): number {
  const turns = angle / (2 * Math.PI), t = turns - Math.round(turns);
  const parabola = 8 * t * (1 - 2 * Math.abs(t));
  return parabola * (0.775 + 0.225 * Math.abs(parabola));
}
