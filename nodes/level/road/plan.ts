// From shapes to the earthworks that a kernel builds.

import { indexSegments, type Segments } from "../../../lib/algorithms/shapes/segments.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { DrumlinError, UsageError } from "../../../lib/core/errors.ts";
import type { Pair } from "../../../lib/core/grid.ts";
import { type Feature, HEIGHT, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { counted, figure } from "../../../lib/core/text.ts";
import { type Course, coursesOf } from "./courses.ts";
import { clashOf } from "./crossing.ts";
import { type Design, designOf } from "./design.ts";
import { isFinished, stopsOf } from "./drawn.ts";
import { earlierRoads } from "./earlier.ts";
import type { Earthworks } from "./earthworks.ts";
import { networkOf } from "./network.ts";
import { routeOf } from "./route.ts";
import { norm, type Site, type Stations, stationsOf } from "./stations.ts";
import { BANK, SEGMENT, SPREAD } from "./surface.ts";
import { triesOf } from "./tries.ts";
import { type Survey, surveyOf } from "./survey.ts";

/** The most runs from one point to the next that a step routes. */
const MAX_LEGS = 1000;

/** The memory for a station, with its usual neighbours. */
const BYTES_PER_STATION = 600;

/** What the user asks for. */
export interface Request {
  readonly shapes: readonly Feature[];
  readonly width: number;
  readonly maxGrade: number;
  readonly maxDepth?: number;
  readonly tooSteep: "fail" | "skip" | "build";
  readonly route?: boolean;
  readonly turnRadius?: number;
}

/** Roads that are ready to be built. */
export interface Plan {
  readonly stations: Survey;
  readonly design: Design;
  readonly earthworks: Earthworks;
}

/** Lays out the roads, or throws an error that says why one cannot be built. */
export async function planRoads(request: Request, site: Site, tools: Tools): Promise<Plan> {
  const { shapes, width, maxGrade, tooSteep, route = false } = request, { breathe, note } = tools;
  const { input: { grid, ownCell, range }, unit, level } = site;
  // A road is widened to the cells around its centre line, but not to those of a coarse preview.
  const [cellX, cellY] = grid.cell.map((size, axis) =>
    Math.min(size, Math.max(width, ownCell[axis] * (1 + 1e-9)))
  );
  const leastHalf = 1.001 * norm(cellX, cellY);
  const cells = {
    grid,
    range: [range[0] * unit, range[1] * unit] as Pair,
    holdGrade: cellX === grid.cell[0] && cellY === grid.cell[1],
  };
  // Routes and limits go by the map's own cells, so that they are the same at every resolution.
  const leastWidth = 2 * norm(...ownCell);
  const rules = {
    grade: maxGrade / 100,
    depth: request.maxDepth ?? Math.max(10, 4 * width),
    sea: (level?.sea ?? NaN) * unit,
  };
  const given = coursesOf(shapes, width, route), attempts = given.map(() => 0);
  const widestOf = ({ path }: Course) =>
    path.reduce(
      (most, value, k) => k % STRIDE === WIDTH && value > most ? value : most,
      leastWidth,
    );
  const radiusOf = (course: Course) => request.turnRadius ?? 2 * widestOf(course);
  checkPoints(given, shapes, route, note);
  if (route) checkLegs(given.map((course) => stopsOf(course, radiusOf(course))));
  else if (request.turnRadius !== undefined) note("--turn-radius does nothing without --route");

  const skipped: string[] = [], courses = new Map<Course, number>();
  const tries = triesOf(rules), best = new Map<number, [Course, number]>();
  const layOut = async (index: number) => {
    const course = given[index];
    const isFirst = attempts[index] === 0 && !best.has(index);
    if (!route || isFirst && isFinished(course, radiusOf(course))) {
      return void courses.set(course, index);
    }
    const others = [...courses.keys()].map(({ path }) => path);
    const own = { steepest: rules.grade, radius: radiusOf(course), width: widestOf(course) };
    while (attempts[index] < tries.length) {
      const limits = tries[attempts[index]++];
      const found = await routeOf(course, others, { ...own, ...limits }, site, tools);
      if (typeof found !== "string") return void courses.set(found, index);
      if (best.has(index)) {
        // With no way at the whole depth, there is none at a lower grade either.
        if (limits.depth === rules.depth) attempts[index] = tries.length;
        continue;
      }
      const why = `found no way for ${course.label} at ${figure(maxGrade)}%: ${found}`;
      if (tooSteep !== "skip") throw new DrumlinError(why);
      return void skipped.push(why);
    }
    attempts[index] = Infinity, courses.set(best.get(index)![0], index);
  };
  for (let index = 0; index < given.length; index++) await layOut(index);

  const earlier = await earlierRoads(site, leastHalf, breathe);
  for (;;) {
    const laid = await stationsOf([...courses.keys()], leastHalf, site, breathe);
    const bare = withoutGround(laid);
    if (bare.length > 0) {
      note(`left out ${counted(bare.length, "road")} with only holes under it: ${bare[0].label}`);
      for (const course of bare) courses.delete(course);
      continue;
    }
    const stations = await surveyOf(laid, earlier, rules.depth, site, breathe);
    const count = stations.owners.length;
    const memory = tools.hold(
      BYTES_PER_STATION * count,
      `its roads have ${counted(count, "station")}`,
    );
    const { design, steep, clash } = await networkOf(stations, leastHalf, breathe)
      .then(async (network) => {
        const design = await designOf(stations, network, rules, cells, breathe);
        const steep = steepOnes(stations, design, rules.grade);
        const clash = steep[0] && clashOf(steep[0][0], stations, network, rules.grade);
        return { design, steep, clash };
      })
      .finally(() => memory.dispose());
    const again = steep.filter(([course]) => route && attempts[courses.get(course)!] < Infinity);
    for (const [course, need] of again) {
      const index = courses.get(course)!;
      if (need <= (best.get(index)?.[1] ?? Infinity)) best.set(index, [course, need]);
      courses.delete(course);
      await layOut(index);
    }
    if (again.length > 0) continue;
    if (clash) {
      if (tooSteep !== "skip") {
        throw new DrumlinError(`${clash}; there are no flyovers, so change or remove a height`);
      }
      courses.delete(steep[0][0]), skipped.push(`${steep[0][0].label}, as ${clash}`);
      continue;
    }
    if (steep.length > 0 && tooSteep === "skip") {
      for (const [course, need] of steep) {
        courses.delete(course),
          skipped.push(route ? noRoute(course, maxGrade) : needOf(course, need));
      }
      continue;
    }
    if (steep.length > 0 && (tooSteep === "fail" || steep[0][1] === Infinity)) {
      throw new DrumlinError(
        refusal(steep, request, rules.depth) + whatHolds(steep[0][0], stations),
      );
    }
    tell("left out", skipped, "skipped", note);
    tell("passed the grade on", steep.map((pair) => needOf(...pair)), "steeper", note);
    if (count > 0 && !cells.holdGrade) {
      note(
        "at this resolution the cells are wider than the road, so only its line keeps the grade",
      );
    } else if (
      stations.halves.some((half, n) => 2 * half > 1.25 * stations.points[4 * n + WIDTH])
    ) {
      note(
        `levelled a width of ${figure(2 * leastHalf, 3)} m, the least that these cells can hold`,
      );
    }
    return { stations, design, earthworks: earthworksOf(stations, design, earlier, site) };
  }
}

function checkPoints(
  courses: readonly Course[],
  shapes: readonly Feature[],
  route: boolean,
  note: Tools["note"],
): void {
  const loose = shapes.filter(({ kind }) => kind === "point");
  if (loose.length > 0 && !(route && loose.length > 1)) {
    const why = `${loose[0].label} is a point, and a road needs a line, or two points and --route`;
    if (courses.length === 0) throw new UsageError(why);
    note(`left out ${counted(loose.length, "shape")}: ${why}`);
  }
}

function checkLegs(stops: readonly number[][]): void {
  const legs = stops.reduce((sum, { length }) => sum + length - 1, 0);
  if (legs > MAX_LEGS) {
    throw new UsageError(
      `--route joins at most ${counted(MAX_LEGS, "pair")} of points, got ${legs}; ` +
        "give only the places that the road must pass",
    );
  }
}

function withoutGround({ roads, ground }: Stations): Course[] {
  const grounded = new Set<Course>(), all = new Set<Course>();
  for (const { course, first, last } of roads) {
    all.add(course);
    if (!ground.subarray(first, last + 1).every(Number.isNaN)) grounded.add(course);
  }
  return [...all].filter((course) => !grounded.has(course));
}

/** The courses that need more than the grade, with what they need, the steepest first. */
function steepOnes({ roads }: Stations, { needs }: Design, grade: number): [Course, number][] {
  const steep = new Map<Course, number>();
  roads.forEach(({ course }, road) => {
    if (needs[road] > (steep.get(course) ?? grade)) steep.set(course, needs[road]);
  });
  return [...steep].sort((a, b) => b[1] - a[1] || 0);
}

function needOf({ label }: Course, grade: number): string {
  return grade === Infinity
    ? `${label} is held to two heights at one place`
    : `${label} needs a grade of ${Math.ceil(1000 * grade) / 10}%`;
}

/** It names no grade, since another limit gives another route. */
function noRoute({ label }: Course, maxGrade: number): string {
  return `found no way for ${label} that can be built at ${figure(maxGrade)}%`;
}

function refusal(steep: [Course, number][], { maxGrade, route }: Request, depth: number): string {
  const [[course, grade]] = steep;
  const more = steep.length > 1
    ? `, and ${counted(steep.length - 1, "other road")} cannot keep it`
    : "";
  if (grade === Infinity) {
    return `${needOf(course, grade)}, by its own points or by a road or water that it meets; ` +
      "change a height, or leave it out with --too-steep skip";
  }
  if (route) {
    return `${noRoute(course, maxGrade)} within ${figure(depth, 3)} m of the ground${more}; ` +
      "add or move a point, raise --max-grade or --max-depth, or give --too-steep skip or build";
  }
  return `${needOf(course, grade)} to meet its ends and heights within ${
    figure(depth, 3)
  } m of the ` +
    `ground, but --max-grade is ${figure(maxGrade)}${more}; ` +
    "let --route find a longer way, raise --max-grade or --max-depth, " +
    "or give --too-steep skip or build";
}

/** What else limits a road's heights, for the end of a refusal. */
function whatHolds(course: Course, { roads, meetings, shores }: Survey): string {
  const has = (heights: Float64Array) =>
    roads.some((road) =>
      road.course === course && heights.subarray(road.first, road.last + 1).some(Number.isFinite)
    );
  if (has(meetings.heights)) return "; it also meets an earlier step's road: try both in one step";
  return has(shores) ? "; it also passes water, which its cutting must not drain" : "";
}

function tell(verb: string, reasons: string[], key: string, note: Tools["note"]): void {
  if (reasons.length === 0) return;
  const some = [...reasons.slice(0, 3), ...reasons.length > 3 ? ["…"] : []].join("; ");
  note(`${verb} ${counted(reasons.length, "road")}: ${some}`, { [key]: reasons });
}

function earthworksOf(
  { roads, points, halves, lengths }: Stations,
  { table, range }: Design,
  earlier: Segments | undefined,
  { unit, level, input }: Site,
): Earthworks {
  // The index is asked for a reach by a point's width, so the width stands for the reach here.
  const reaches = points.slice();
  for (let n = 0; n < halves.length; n++) {
    const row = SEGMENT * (lengths[n] > 0 ? n : n - 1);
    const bank = table[row + BANK] + (lengths[n] > 0 ? 0 : table[row + SPREAD]);
    reaches[STRIDE * n + WIDTH] = halves[n] + bank, reaches[STRIDE * n + HEIGHT] = 0;
  }
  const paths = roads.map(({ first, last }) =>
    reaches.subarray(STRIDE * first, STRIDE * (last + 1))
  );
  const bounds: Pair = [
    Math.min(input.range[0], Math.fround(range[0] / unit)),
    Math.max(input.range[1], Math.fround(range[1] / unit)),
  ];
  const segments = indexSegments(paths, (reach) => reach);
  return { segments, earlier, table, unit, range: bounds, level };
}
