// Finds a road's way between its points.

import type { Box } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { figure } from "../../../lib/core/text.ts";
import type { Course } from "./courses.ts";
import {
  aimOf,
  CLOSE,
  lineBetween,
  markBehind,
  markStraying,
  pointAhead,
  stopsOf,
} from "./drawn.ts";
import { costFrom, guideOf } from "./guide.ts";
import { BRIDGE, latticeOf, markCrowding, pointAt, WATER_TOLL } from "./lattice.ts";
import { BYTES_PER_STEP, type RouteRules, search, type Stop, type Way } from "./search.ts";
import { Sampler } from "./sampler.ts";
import { Smoother } from "./smoother.ts";
import { norm, type Site } from "./stations.ts";

/** A search, and another if that finds nothing. */
const EFFORTS = [{ steps: 380_000, thorough: false }, { steps: 1_000_000, thorough: true }];

/** How far around two points a way is sought, in turn, over the distance between them. */
const MARGINS = [1, 4, 16];

/** Each step of a way is cut into this many pieces before it is smoothed. */
const PIECES = 3;

/** A smooth course along the points of another that keeps off `others`, or why there is none. */
export async function routeOf(
  course: Course,
  others: readonly Float64Array[],
  rules: RouteRules,
  site: Site,
  tools: Tools,
): Promise<Course | string> {
  const { path, height: level = NaN } = course, { width, height, cell } = site.input.grid;
  const isOnMap = (x: number, y: number) =>
    x >= 0 && y >= 0 && x <= width * cell[0] * (1 + 1e-9) && y <= height * cell[1] * (1 + 1e-9);
  const numbers = stopsOf(course, rules.radius);
  const stops = numbers.map((n): Stop => {
    const [x, y, , own] = path.subarray(STRIDE * n);
    return { x, y, height: Number.isNaN(own) ? level : own };
  });
  const off = stops.find(({ x, y }) => !isOnMap(x, y));
  if (off) return `its point ${placeOf(off)} is off the map`;

  const points = [stops[0].x, stops[0].y, path[WIDTH], stops[0].height], given = [0];
  const avoided = [...others, points];
  for (let leg = 1, from = stops[0]; leg < stops.length; leg++) {
    const line = lineBetween(path, [numbers[leg - 1], numbers[leg]], rules.width, isOnMap);
    const last = line.length / STRIDE - 1;
    // A drawn line is followed a stretch at a time, of which the first half is kept.
    for (let next = 1, aim = 0, skip = 1, arrived = false; !arrived;) {
      aim = Math.min(last, Math.max(aim + skip, aimOf(line, next, from, rules.radius)));
      const [x, y] = line.subarray(STRIDE * aim);
      const goal = aim === last ? stops[leg] : { x, y, height: NaN, rough: true };
      const drawn = last > 1 ? line.subarray(STRIDE * (next - 1), STRIDE * (aim + 1)) : undefined;
      const way = !drawn && rampBetween(from, goal, rules) ||
        await wayBetween(from, goal, drawn, avoided, rules, site, tools);
      if (typeof way === "string") {
        if (aim === last) return way;
        skip *= 4;
        continue;
      }
      if (way.corners) {
        tools.note(
          `${course.label} has no room to turn at ${placeOf(from)}, and makes a corner there`,
        );
      }
      from = way.arrival, arrived = aim === last, skip = 1;
      next = arrived ? last : pointAhead(line, next, aim, from);
      append(points, way, line[STRIDE * next + WIDTH]);
    }
    points[points.length - 1] = stops[leg].height;
    given.push(points.length / STRIDE - 1);
  }
  const routed = smoothed(Float64Array.from(points), given);
  // The search may run along the very edge, and smoothing must not take it over.
  for (let at = 0; at < routed.length; at += STRIDE) {
    routed[at] = Math.min(width * cell[0], Math.max(0, routed[at]));
    routed[at + 1] = Math.min(height * cell[1], Math.max(0, routed[at + 1]));
  }
  return { label: course.label, name: course.name, path: routed };
}

/** Adds a way to a path, which comes to have the width `after`. */
function append(path: number[], { points }: Way, after: number): void {
  const before = path.at(WIDTH - STRIDE)!, pieces = PIECES * (points.length / 2 - 1);
  for (let piece = 1; piece <= pieces; piece++) {
    const at = 2 * Math.floor((piece - 1) / PIECES), t = ((piece - 1) % PIECES + 1) / PIECES;
    const along = (k: number) => points[at + k] * (1 - t) + points[at + 2 + k] * t;
    path.push(along(0), along(1), before + (after - before) * piece / pieces, NaN);
  }
}

/** The straight way between two close pins, if the grade allows it. */
function rampBetween(start: Stop, goal: Stop, { radius, steepest }: RouteRules): Way | undefined {
  const run = norm(goal.x - start.x, goal.y - start.y);
  const fits = Math.abs(goal.height - start.height) <= steepest * (run + radius / 100);
  if (!fits || run >= CLOSE * radius) return undefined;
  return { points: [start.x, start.y, goal.x, goal.y], arrival: goal, corners: false };
}

function placeOf({ x, y }: Stop): string {
  return `(${figure(x)}, ${figure(y)})`;
}

/** `drawn` is a line to keep near. The last of `others` is the route's own way so far. */
async function wayBetween(
  start: Stop,
  goal: Stop,
  drawn: Float64Array | undefined,
  others: readonly ArrayLike<number>[],
  rules: RouteRules,
  site: Site,
  { breathe, hold }: Tools,
): Promise<Way | string> {
  const distance = norm(goal.x - start.x, goal.y - start.y);
  const between = `from ${placeOf(start)} to ${placeOf(goal)}`;
  let why = "";
  for (const times of MARGINS) {
    const margin = times * Math.max(distance, 20 * rules.radius, 40 * rules.width);
    const box: Box = [
      Math.min(start.x, goal.x) - margin,
      Math.min(start.y, goal.y) - margin,
      Math.max(start.x, goal.x) + margin,
      Math.max(start.y, goal.y) + margin,
    ];
    const ends = [start, goal].map(({ x, y }) => [x, y] as const);
    const lattice = await latticeOf(box, rules.width, ends, site, breathe);
    markCrowding(lattice, others, 1.5 * rules.width);
    const ground = new Sampler(lattice);
    const closed = [start, goal].find(({ x, y }) => Number.isNaN(ground.at(x, y)));
    if (closed) {
      const isWet = lattice.tolls[pointAt(lattice, closed.x, closed.y)] === WATER_TOLL;
      return `its point ${placeOf(closed)} is ${
        isWet ? "in open water" : "on a hole, or beside one"
      }`;
    }
    if (drawn) {
      markStraying(lattice, drawn, rules.width);
      markBehind(lattice, others.at(-1)!, ends, rules.width);
    }
    const guide = await guideOf(lattice, ends[1], rules.grade, breathe);
    if (costFrom(guide, start.x, start.y) === Infinity) {
      why = `holes, or water too wide for a bridge of ${figure(BRIDGE * rules.width, 3)} m, ` +
        `cut off every way ${between}`;
    } else {
      for (const effort of EFFORTS) {
        const memory = hold(BYTES_PER_STEP * effort.steps, "its search for a route");
        const way = await search(lattice, guide, start, goal, rules, effort, breathe)
          .finally(() => memory.dispose());
        if (way) return way;
      }
      why =
        `there is no room ${between} to climb within ${figure(rules.depth, 3)} m of the ground, ` +
        `with turns of ${figure(rules.radius, 3)} m; raise --max-grade or --max-depth, ` +
        "or lower --turn-radius";
    }
    if (lattice.whole) break;
  }
  return why;
}

/**
 * Irons out the wobble of a search's few headings. Hairpins keep their radius, and `given` points
 * stay.
 */
function smoothed(path: Float64Array, given: readonly number[]): Float64Array {
  const count = path.length / STRIDE, smoother = new Smoother(count);
  const runOf = (from: number, to: number) =>
    [0, 1].map((k) => path[4 * to + k] - path[4 * from + k]);
  const weights = Float64Array.from({ length: count }, (_, n) => {
    const before = Math.max(0, n - 2 * PIECES), after = Math.min(count - 1, n + 2 * PIECES);
    const [ax, ay] = runOf(before, n), [bx, by] = runOf(n, after);
    const bend = 1 - (ax * bx + ay * by) / (norm(ax, ay) * norm(bx, by)) || 0;
    return 1 + 400 * bend * bend;
  });
  for (const n of given) weights[n] = 1e9;
  for (let n = 0; n < count; n++) {
    smoother.hold(n, weights[n]);
    if (n > 0 && n + 1 < count) smoother.stiffen(n, (1.5 * PIECES) * (1.5 * PIECES) * 20, 1, 1);
  }
  smoother.factor();
  const result = path.slice();
  for (const k of [0, 1]) {
    const values = weights.map((weight, n) => weight * (path[STRIDE * n + k] - path[k]));
    smoother.solve(values);
    values.forEach((value, n) => result[STRIDE * n + k] = path[k] + value);
    for (const n of given) result[STRIDE * n + k] = path[STRIDE * n + k];
  }
  return result;
}
