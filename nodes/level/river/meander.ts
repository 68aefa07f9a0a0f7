// Lays meanders along drawn lines, as far as the slope and the other rivers let them grow.

import { ease } from "../../../lib/algorithms/ease.ts";
import {
  indexSegments,
  segmentsIn,
  shareAlong,
  valueAlong,
} from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { hash } from "../../../lib/core/hash.ts";
import { STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { distancesAlong } from "../../../lib/core/shapes/path.ts";
import { Bends, FARTHEST } from "./bends.ts";
import {
  columnOf,
  type Course,
  directionAt,
  divided,
  gapBetween,
  runningLowest,
  smoothed,
  spread,
} from "./course.ts";

/** The mean length of two bends along the valley, in widths. */
const WAVELENGTH = 13;

/** The farthest that a river strays from its line, in widths. */
const REACH = FARTHEST * WAVELENGTH / (2 * Math.PI);

/** The slope, and the cut in widths, at which bends lose half of what they can, and what stays. */
const STEEP = { slope: 0.04, cut: 2, kept: 0.2 };

/** The widths to each side over which the drawn line's corners are rounded, and then the bends. */
const ROUNDING = 2.5, TIGHTEST = 1.15;

/** Moves the stations of courses, of which each river must come ahead of its tributaries. */
export async function meander(
  courses: readonly Course[],
  { amount, cell, seed }: { amount: number; cell: number; seed: number },
  breathe: Tools["breathe"],
): Promise<void> {
  const rooms = amount > 0 ? await roomsOf(courses, cell, breathe) : [];
  /** For each river, the new number of each of its stations. */
  const moved = new Map<Course, Float64Array>();
  for (const [k, course] of courses.entries()) {
    await breathe();
    // Seeded by its source, so that adding a river leaves the others as they are.
    const own = hash(hash(seed, Math.round(course.path[0])), Math.round(course.path[1]));
    if (amount > 0) {
      const path = await bent(course, rooms[k], amount, cell, own, breathe);
      await breathe();
      const along = distancesAlong(path), last = along.length - 1, length = along[last];
      course.path = rounded(
        divided(path, along, last),
        TIGHTEST * meanWidth(path, cell) * last / length,
      );
      moved.set(course, along.map((metres) => Math.round(metres / length * last)));
    }
    if (!course.joins) continue;
    const { course: main, station } = course.joins;
    course.joins.station = moved.get(main)?.[station] ?? station;
    steer(course, main.path.subarray(STRIDE * course.joins.station));
  }
}

/** The radius of a path's turn. Offsets past it would fold over on the inside. */
function radiusAt(path: Float64Array, n: number): number {
  const [x0, y0] = directionAt(path, n - 1), [x1, y1] = directionAt(path, n + 1);
  const turn = Math.sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0));
  return gapBetween(path, n - 1, path, n + 1) / (turn + 1e-12);
}

function meanWidth(path: Float64Array, cell: number): number {
  const widths = columnOf(path, WIDTH);
  return widths.reduce((sum, width) => sum + Math.max(width, cell), 0) / widths.length;
}

/** A path with its corners rounded over some stations, or fewer where it is narrower. */
function rounded(path: Float64Array, stations: number): Float64Array {
  const result = path.slice(), widths = columnOf(path, WIDTH), mean = meanWidth(path, 0);
  for (const k of [0, 1]) {
    const [narrow, wide] = [0.4, 1.3].map((share) => smoothed(columnOf(path, k), share * stations));
    widths.forEach((width, n) => {
      result[STRIDE * n + k] = narrow[n] + ease(width / mean - 0.4) * (wide[n] - narrow[n]);
    });
  }
  return result;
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
  const perWidth = meanWidth(path, cell) / spacing;
  const widths = smoothed(given, 4 * perWidth), axis = rounded(path, ROUNDING * perWidth);
  await breathe();
  const fall = runningLowest(ground);
  const slopes = fall.map((height, n) => n > 0 ? (fall[n - 1] - height) / spacing : 0);
  const cuts = ground.map((height, n) => (height - fall[n]) / widths[n] || 0);
  const steep = smoothed(
    slopes.map((slope, n) => slope / STEEP.slope + cuts[n] / STEEP.cut),
    5 * perWidth,
  );
  for (let n = 1; n < count - 1; n++) room[n] = Math.min(room[n], 0.5 * radiusAt(axis, n));
  const clear = smoothed(spread(room, Math.min, 0.5 * spacing), perWidth);
  const bends = new Bends(seed), result = path.slice();
  for (let n = 1; n < count - 1; n++) {
    if (n % 4096 === 0) await breathe();
    const unit = widths[n] * WAVELENGTH / (2 * Math.PI), step = spacing / unit;
    const flat = STEEP.kept + (1 - STEEP.kept) / (1 + steep[n] * steep[n]);
    const [ahead, aside] = bends.next(step, amount * flat, Math.sqrt(amount), clear[n] / unit);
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
