import { indexPolygons } from "../../../lib/algorithms/shapes/coverage.ts";
import { closed } from "../../../lib/algorithms/shapes/segments.ts";
import { STATIONS_AT_ONCE, surveyPath } from "../../../lib/algorithms/shapes/stations.ts";
import type { Input, Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Grid, Pair } from "../../../lib/core/grid.ts";
import { sharedDoubles } from "../../../lib/core/portable.ts";
import { type Feature, HEIGHT, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { pathsOf } from "../../../lib/core/shapes/path.ts";
import { counted } from "../../../lib/core/text.ts";
import { type Earthwork, type Earthworks, outline } from "./earthworks.ts";
import { fitGrade } from "./grade.ts";
import { discSamples, footprintOf } from "./pads.ts";
import { countStations, stationsOf } from "./stations.ts";

/** How shapes become roads and pads, in metres. One that has no height follows the ground. */
export interface Design {
  width: number;
  height?: number;
  bank?: number;
  smoothing?: number;
}

/** What a shape's stations are. A road's are counted, and made only if they fit in memory. */
interface Plan {
  /** A road's corners, or all of a pad's stations. */
  path: Float64Array;
  count: number;
  /** For a pad: how many of its last stations only measure its ground. */
  samples?: number;
  radius: number;
  bank: number;
}

/** Its four numbers, its distance along the road, its ground and link in the survey, and its fit. */
const BYTES_PER_STATION = 8 * STRIDE + 8 + 12 + 32;

/** Lays out each shape and gives it levels. Those with no ground under them are left out. */
export async function planEarthworks(
  features: readonly Feature[],
  design: Design,
  input: Input,
  { breathe, reserve }: Pick<Tools, "breathe" | "reserve">,
): Promise<Earthworks> {
  const { grid } = input, plans = [];
  let total = 0;
  for (const feature of features) {
    plans.push({ ...planOf(feature, design, grid), first: total });
    total += plans.at(-1)!.count;
    await breathe();
  }
  reserve(BYTES_PER_STATION * total, `its shapes are measured at ${counted(total, "point")}`);
  const stations = sharedDoubles(STRIDE * total);
  const along = new Float64Array(total);
  for (const { path, samples, first } of plans) {
    let n = first;
    if (samples !== undefined) stations.set(path, STRIDE * n);
    for (const [station, metres] of samples === undefined ? stationsOf(path, grid) : []) {
      if (metres === 0 || n % STATIONS_AT_ONCE === 0) await breathe();
      stations.set(station, STRIDE * n), along[n++] = metres;
    }
  }
  const follows = ({ path }: Plan) => Number.isNaN(path[HEIGHT]);
  const ground = plans.some(follows) ? await surveyPath(stations, input, breathe) : undefined;
  const perMetre = plans.every(follows) ? 1 : input.metresPerUnit();

  const works: Earthwork[] = [];
  let cost = 0, [low, high] = input.range;
  for (const [index, plan] of plans.entries()) {
    const { first, count, samples, radius, bank } = plan, end = first + count - (samples ?? 0);
    let levels = ground?.subarray(first, end);
    if (!follows(plan)) levels = undefined;
    else if (samples !== undefined) levels!.fill(meanOf(ground!.subarray(end, first + count)));
    else {
      const span = (design.smoothing ?? 20 * radius) / 2;
      await fitGrade(levels!, along.subarray(first, end), span, breathe);
    }
    for (let n = first, at = STRIDE * n + HEIGHT; n < end; n++, at += STRIDE) {
      stations[at] = levels ? levels[n - first] : stations[at] / perMetre;
      if (!levels) low = Math.min(low, stations[at]), high = Math.max(high, stations[at]);
    }
    if (Number.isNaN(stations[STRIDE * first + HEIGHT])) continue;
    const polygon = features[index].kind === "polygon" ? index : undefined;
    const work = { start: STRIDE * first, end: STRIDE * end, radius, bank, polygon, runs: [] };
    cost += await outline(work, stations, grid, breathe);
    works.push(work);
  }
  return { stations, works, polygons: indexPolygons(features), range: [low, high], cost };
}

function planOf(feature: Feature, { width, height, bank }: Design, grid: Grid): Plan {
  const paths = pathsOf(feature, { width, height }), [path] = paths;
  const follows = Number.isNaN(path[HEIGHT]);
  if (feature.kind === "polygon") {
    checkLevel(feature, paths);
    const { samples, side } = footprintOf(feature, paths, grid);
    // A station with no place ends each ring, so that no piece joins two.
    const rim = paths.flatMap((ring) => [...closed(ring), NaN, NaN, NaN, NaN])
      .map((value, k) => [value, value, 0, path[HEIGHT]][k % STRIDE]);
    return padOf(rim, follows ? samples : [], 0, bank ?? side / 2);
  }
  let radius = 0;
  for (let at = WIDTH; at < path.length; at += STRIDE) radius = Math.max(radius, path[at] / 2);
  if (radius === 0) throw new UsageError(`${feature.label} has a width of 0`);
  bank ??= 2 * radius;
  if (path.length > STRIDE) return { path, count: countStations(path, grid), radius, bank };
  // A round pad is a piece of no length.
  const samples = follows ? discSamples(path[0], path[1], radius) : [];
  return padOf([...path, ...path], samples, radius, bank);
}

function padOf(outline: number[], samples: Pair[], radius: number, bank: number): Plan {
  const path = Float64Array.from([...outline, ...samples.flatMap(([x, y]) => [x, y, 0, NaN])]);
  return { path, count: path.length / STRIDE, samples: samples.length, radius, bank };
}

function checkLevel({ label }: Feature, rings: Float64Array[]): void {
  const level = rings[0][HEIGHT];
  const differs = (value: number, k: number) =>
    k % STRIDE === HEIGHT && !Number.isNaN(value) && value !== level;
  if (!rings.some((ring) => ring.some(differs))) return;
  throw new UsageError(`a pad is level, but the points of ${label} have different heights`);
}

function meanOf(levels: Float64Array): number {
  let sum = 0, count = 0;
  for (const level of levels) if (!Number.isNaN(level)) sum += level, count++;
  return sum / count;
}
