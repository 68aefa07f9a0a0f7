// Turns drawn lines into courses: evenly spaced stations, in the order in which they were drawn.

import type { Input, Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { type Feature, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { distancesAlong, pathsOf } from "../../../lib/core/shapes/path.ts";
import { counted } from "../../../lib/core/text.ts";
import { columnOf, type Course, divided } from "./course.ts";
import { SOURCE_WIDTH } from "./network.ts";
import { surveyAll } from "./survey.ts";

/** The most stations of all rivers together, and the most cells that they may pass through. */
const MAX_STATIONS = 1_000_000;

/** Stations in a length of river that equals its least width. */
const STATIONS_PER_WIDTH = 3;

/** How far past the map's edge a river is followed, in widths. */
const MARGIN = 20;

/** What all of a river's lists take, while it is planned. */
const BYTES_PER_STATION = 1000;

/** Lines that have no length, or no ground under them, are left out. */
export async function layOut(
  features: readonly Feature[],
  width: number,
  input: Input,
  { breathe, hold }: Pick<Tools, "breathe" | "hold">,
): Promise<{ courses: Course[]; release(): void }> {
  const lines = [];
  let total = 0;
  for (const feature of features) {
    await breathe();
    const drawn = pathsOf(feature, { width })[0].map((value, at) =>
      at % STRIDE === WIDTH ? Math.max(value, 1e-6) : value
    );
    const widths = columnOf(drawn, WIDTH).sort();
    const path = nearMap(drawn, input.grid, MARGIN * widths.at(-1)!), along = distancesAlong(path);
    if (!(along.at(-1)! > 0)) continue;
    const own = feature.paths[0].some((value, at) => at % STRIDE === WIDTH && value >= 0);
    const least = Math.max(widths[0] * (own ? 1 : SOURCE_WIDTH), 0.05 * widths.at(-1)!);
    const spacing = Math.max(least, Math.min(...input.ownCell)) / STATIONS_PER_WIDTH;
    const pieces = Math.max(4, Math.ceil(along.at(-1)! / spacing));
    lines.push({ feature, path, along, pieces, own });
    checkLength(total += pieces + 1, "point");
  }
  const held = hold(BYTES_PER_STATION * total, `its rivers have ${counted(total, "point")}`);
  const paths = [];
  for (const { path, along, pieces } of lines) {
    paths.push(divided(path, along, pieces)), await breathe();
  }
  const grounds = await surveyAll(paths, input, breathe), courses: Course[] = [];
  for (const [k, { feature, along, pieces, own }] of lines.entries()) {
    const ground = grounds[k], path = paths[k];
    if (ground.every(Number.isNaN) || distancesAlong(path)[pieces] === 0) continue;
    courses.push({
      label: feature.label,
      name: feature.name,
      path,
      spacing: along.at(-1)! / pieces,
      ground,
      mouthWidth: columnOf(path, WIDTH).reduce((a, b) => Math.max(a, b)),
      widths: own ? "points" : feature.width === undefined ? "network" : "feature",
    });
  }
  return { courses, release: () => held.dispose() };
}

/** Refuses rivers that are too long to plan. */
export function checkLength(count: number, noun: "point" | "cell"): void {
  if (count <= MAX_STATIONS) return;
  throw new UsageError(
    `its rivers are too long: they take more than the limit of ${counted(MAX_STATIONS, noun)}; ` +
      "give them to several steps",
  );
}

/** The part of a path from where it first comes within `margin` of the map to where it last is. */
function nearMap(path: Float64Array, { width, height, cell }: Grid, margin: number): Float64Array {
  const ends = [width * cell[0] + margin, height * cell[1] + margin];
  let first: number[] | undefined, last: number[] | undefined;
  for (let at = 0; at + STRIDE < path.length; at += STRIDE) {
    let from = 0, to = 1;
    for (let k = 0; k < 2; k++) {
      const start = path[at + k], run = path[at + STRIDE + k] - start;
      const a = (-margin - start) / run, b = (ends[k] - start) / run;
      from = Math.max(from, Math.min(a, b)), to = Math.min(to, Math.max(a, b));
    }
    if (from < to) first ??= [at, from], last = [at, to];
  }
  if (!first || !last) return new Float64Array();
  const part = path.slice(first[0], last[0] + 2 * STRIDE);
  for (let k = 0; k < STRIDE; k++) {
    const [a, b] = [first[0] + k, last[0] + k];
    part[k] = path[a] + first[1] * (path[a + STRIDE] - path[a]);
    part[part.length - STRIDE + k] = path[b + STRIDE] +
      (1 - last[1]) * (path[b] - path[b + STRIDE]);
  }
  return part;
}
