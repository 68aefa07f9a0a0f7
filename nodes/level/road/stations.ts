// A station is a point on a road's centre line at which the ground is measured and a height is set.

import { STATIONS_AT_ONCE, surveyPath } from "../../../lib/algorithms/shapes/stations.ts";
import type { WaterLevel } from "../../../lib/algorithms/water_level.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Field } from "../../../lib/core/field.ts";
import type { Grid, Pair, Region } from "../../../lib/core/grid.ts";
import { HEIGHT, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { counted } from "../../../lib/core/text.ts";
import type { Course } from "./courses.ts";

/** The most stations in one step. */
export const MAX_STATIONS = 2_000_000;

/** Stations lie at most this many half widths apart, and this many cells. */
const SPACING = 2, MOST_CELLS = 64;

/** The ground, and the water on it. */
export interface Site {
  readonly input: Input;
  /** The metres in one unit of its heights. */
  readonly unit: number;
  readonly water?: Input;
  readonly level?: WaterLevel;
}

/** The stations of one course from `first` to `last`, as far as it stays on the map. */
export interface Road {
  readonly course: Course;
  readonly first: number;
  readonly last: number;
  /** The stations at which the course itself starts or ends, rather than leaves the map. */
  readonly ends: readonly number[];
}

/** The stations of all roads, road after road. Heights are in metres. */
export interface Stations {
  readonly roads: readonly Road[];
  /** x, y, width and the pinned height or NaN. */
  readonly points: Float64Array;
  /** The number of each station's road. */
  readonly owners: Int32Array;
  /** Half of the width that is levelled. */
  readonly halves: Float64Array;
  /** The metres to the next station, or 0 at a road's last. */
  readonly lengths: Float64Array;
  /** NaN on a hole. */
  readonly ground: Float64Array;
  /** The ground's slope across the road, from 0 up. */
  readonly tilts: Float64Array;
}

/**
 * Sets out stations along courses and measures the site there. No half width is under `leastHalf`.
 */
export async function stationsOf(
  courses: readonly Course[],
  leastHalf: number,
  site: Site,
  breathe: Tools["breathe"],
): Promise<Stations> {
  const { roads, points } = await setOut(courses, leastHalf, site.input.grid, breathe);
  const count = points.length / STRIDE, owners = new Int32Array(count);
  const halves = new Float64Array(count), lengths = new Float64Array(count);
  roads.forEach(({ first, last }, road) => {
    for (let n = first, at = STRIDE * n; n <= last; n++, at += STRIDE) {
      owners[n] = road, halves[n] = Math.max(leastHalf, points[at + WIDTH] / 2);
      if (n < last) lengths[n] = norm(points[at + 4] - points[at], points[at + 5] - points[at + 1]);
    }
  });
  const { ground, tilts } = await surveyGround(points, halves, lengths, site, breathe);
  return { roads, points, owners, halves, lengths, ground, tilts };
}

/** A vector's length. `Math.hypot` differs between runtimes. */
export function norm(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}

async function setOut(
  courses: readonly Course[],
  leastHalf: number,
  { width, height, cell }: Grid,
  breathe: Tools["breathe"],
): Promise<Pick<Stations, "roads" | "points">> {
  const roads: Road[] = [], points: number[] = [], extent = [width * cell[0], height * cell[1]];
  let legs = 0;
  for (const course of courses) {
    const { path, height: level = NaN } = course;
    let first = points.length / STRIDE, starts = false;
    const finish = (ends: boolean) => {
      const last = points.length / STRIDE - 1;
      if (last <= first) points.length = STRIDE * first;
      else {roads.push({
          course,
          first,
          last,
          ends: [starts ? [first] : [], ends ? [last] : []].flat(),
        });}
      first = points.length / STRIDE, starts = false;
    };
    for (let at = 0; at + STRIDE < path.length; at += STRIDE) {
      if (legs++ % STATIONS_AT_ONCE === 0) await breathe();
      const dx = path[at + 4] - path[at], dy = path[at + 5] - path[at + 1];
      const east = within(path[at], dx, extent[0]), south = within(path[at + 1], dy, extent[1]);
      const from = Math.max(0, east[0], south[0]), to = Math.min(1, east[1], south[1]);
      if (!(from < to)) {
        finish(false);
        continue;
      }
      const half = Math.max(leastHalf, Math.min(path[at + WIDTH], path[at + 4 + WIDTH]) / 2);
      const spacing = Math.min(SPACING * half, MOST_CELLS * Math.max(...cell));
      const pieces = Math.max(1, Math.ceil((to - from) * norm(dx, dy) / spacing));
      checkCount(points.length / STRIDE + pieces);
      const isLast = at + 2 * STRIDE === path.length, isNew = points.length === STRIDE * first;
      if (at === 0) starts = from === 0;
      for (let k = isNew ? 0 : 1; k <= pieces; k++) {
        const t = k === pieces ? to : from + (to - from) * k / pieces;
        const x = Math.min(extent[0], Math.max(0, t === 1 ? path[at + 4] : path[at] + t * dx));
        const y = Math.min(extent[1], Math.max(0, t === 1 ? path[at + 5] : path[at + 1] + t * dy));
        const pin = t === 0 ? path[at + HEIGHT] : t === 1 ? path[at + 4 + HEIGHT] : NaN;
        if (k > 0) {
          // Points that crowd the one before add nothing that cells could show.
          const gap = norm(x - points.at(-4)!, y - points.at(-3)!);
          const needed = isLast || to < 1 || !Number.isNaN(pin);
          if (gap <= (needed ? 1e-9 : 0.05) * spacing) continue;
        }
        const own = path[at + WIDTH] + t * (path[at + 4 + WIDTH] - path[at + WIDTH]);
        points.push(x, y, own, Number.isNaN(pin) ? level : pin);
      }
      if (to < 1 || isLast) finish(to === 1);
    }
  }
  return { roads, points: Float64Array.from(points) };
}

function checkCount(count: number): void {
  if (count <= MAX_STATIONS) return;
  throw new UsageError(
    `the roads are too long for their width: they need more than ` +
      `${counted(MAX_STATIONS, "station")}, a width apart`,
  );
}

/** The shares of a run between which it lies from 0 to `end`. */
function within(start: number, run: number, end: number): Pair {
  if (run === 0) return start >= 0 && start <= end ? [0, 1] : [1, 0];
  const a = -start / run, b = (end - start) / run;
  return [Math.min(a, b), Math.max(a, b)];
}

/** Measures the ground on the centre line, and a road's width to either side of it. */
async function surveyGround(
  points: Float64Array,
  halves: Float64Array,
  lengths: Float64Array,
  { input, unit }: Site,
  breathe: Tools["breathe"],
): Promise<Pick<Stations, "ground" | "tilts">> {
  const count = halves.length, places = new Float64Array(3 * points.length);
  for (let n = 0; n < count; n++) {
    const from = lengths[n] > 0 ? n : n - 1,
      at = STRIDE * from,
      scale = 2 * halves[n] / lengths[from];
    for (let side = -1; side <= 1; side++) {
      const to = STRIDE * (3 * n + 1 + side);
      places[to] = points[STRIDE * n] + side * scale * (points[at + 5] - points[at + 1]);
      places[to + 1] = points[STRIDE * n + 1] - side * scale * (points[at + 4] - points[at]);
    }
  }
  const levels = await surveyPath(places, input, breathe);
  return {
    ground: halves.map((_, n) => unit * levels[3 * n + 1]),
    tilts: halves.map((half, n) =>
      unit * Math.abs(levels[3 * n + 2] - levels[3 * n]) / (4 * half) || 0
    ),
  };
}

/** Reads a region of the ground, and of the water's surface if there is one. */
export function readSite<T>(
  { input, water }: Site,
  region: Region,
  use: (ground: Field, surface?: Field) => T | Promise<T>,
): Promise<T> {
  return input.window(
    region,
    (ground) => water ? water.window(region, (surface) => use(ground, surface)) : use(ground),
  );
}

/**
 * Visits each square of four cell centres that segment n passes through, by its top left cell, with
 * the shares of the segment at which it enters and leaves.
 */
export function eachCellOn(
  points: Float64Array,
  n: number,
  { cell }: Pick<Grid, "cell">,
  visit: (i: number, j: number, from: number, to: number) => void,
): void {
  const at = STRIDE * n, x = points[at] / cell[0] - 0.5, y = points[at + 1] / cell[1] - 0.5;
  const dx = points[at + 4] / cell[0] - 0.5 - x, dy = points[at + 5] / cell[1] - 0.5 - y;
  for (let i = Math.floor(x), j = Math.floor(y), from = 0; from < 1;) {
    const east = dx === 0 ? 1 : (i + Number(dx > 0) - x) / dx;
    const south = dy === 0 ? 1 : (j + Number(dy > 0) - y) / dy;
    const to = Math.min(1, east, south);
    if (to > from) visit(i, j, from, to);
    if (east <= south) i += Math.sign(dx);
    else j += Math.sign(dy);
    from = to;
  }
}
