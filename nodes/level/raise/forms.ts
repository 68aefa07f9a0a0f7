// Turns features into landforms: their sizes, and the lines that their slopes are measured from.

import type { Crest } from "../../../lib/algorithms/erosion/crests.ts";
import { closed } from "../../../lib/algorithms/shapes/segments.ts";
import { indexPolygons, type Polygons } from "../../../lib/algorithms/shapes/coverage.ts";
import {
  CENTRE,
  LINE,
  MARK,
  RING,
  type Skeleton,
  skeletonOf,
} from "../../../lib/algorithms/shapes/nearness.ts";
import { thinned } from "../../../lib/algorithms/shapes/thin.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { UsageError } from "../../../lib/core/errors.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import { type Feature, HEIGHT, STRIDE, WIDTH } from "../../../lib/core/shapes/feature.ts";
import { distancesAlong, pathsOf } from "../../../lib/core/shapes/path.ts";
import { crestsAlong } from "./crests.ts";
import { inradiusOf } from "./inradius.ts";
import { type Profile, PROFILES } from "./profiles.ts";

/** What the options ask of every feature that does not say otherwise. */
export interface Design {
  height?: number;
  width?: number;
  profile?: Profile;
  absolute: boolean;
  roughness: number;
  /** The least width of a line or a point, from foot to foot. */
  leastWidth: number;
}

/** One landform. Lengths and heights are in metres. */
export interface Form {
  kind: Feature["kind"];
  profile: Profile;
  /** The mean width of its flank, which sets the size of its spurs. */
  flank: number;
  /** The least and the greatest of its heights. */
  low: number;
  high: number;
  /** The share of a polygon's flank that is left untouched, as its outline has been thinned. */
  inset: number;
  /** How far roughness may push its crest aside. */
  sway: number;
  /** True if any of it was narrower than the least width. */
  widened: boolean;
}

/** All landforms, as plain data. */
export interface Forms {
  forms: Form[];
  /** Crests and outlines, and a mark for each pin: a point where roughness leaves the crest alone. */
  skeleton: Skeleton;
  /** The form of each of its paths. */
  owners: Int32Array;
  polygons: Polygons;
}

/** How far roughness may push a crest aside, as a share of the mean flank. */
const MAX_SWAY = 0.16;

/** How far a pin holds the crest, as a share of the flank. */
const PIN_REACH = 0.6;

/** A landform's height as a share of its flank, where one of them is not given. */
const STEEPNESS = { up: 0.5, down: 0.15 };

/** A flank's default width as a share of the map's shorter side. */
const FLANK_OF_MAP = 0.2;

export async function planForms(
  features: readonly Feature[],
  design: Design,
  grid: Grid,
  breathe: Tools["breathe"],
): Promise<{ plan: Forms; crests: Crest[] }> {
  const forms: Form[] = [], paths: Float64Array[] = [], owners: number[] = [], roles: number[] = [];
  const crests: Crest[][] = [];
  const add = (path: Float64Array, role: number) => {
    paths.push(path), owners.push(forms.length), roles.push(role);
  };
  for (const feature of features) {
    const { form, lines } = await formOf(feature, design, grid, breathe);
    for (const line of lines) {
      const count = line.length / STRIDE, end = line.length - STRIDE;
      const ring = count > 2 && line[0] === line[end] && line[1] === line[end + 1];
      add(line, ring ? RING : LINE);
      if (ring) add(centreOf(line), CENTRE);
    }
    for (const [x, y] of design.roughness > 0 ? pinsOf(feature, form.flank) : []) {
      add(Float64Array.of(x, y, PIN_REACH * form.flank, 0), MARK);
    }
    const rises = form.profile !== "basin" && (design.absolute || form.high > 0);
    if (rises && form.kind !== "polygon") crests.push(crestsAlong(lines[0]));
    forms.push(form);
  }
  const skeleton = skeletonOf(paths, roles, (path) => forms[owners[path]].sway);
  const polygons = indexPolygons(features);
  return {
    plan: { forms, skeleton, owners: Int32Array.from(owners), polygons },
    crests: crests.flat(),
  };
}

async function formOf(
  feature: Feature,
  design: Design,
  grid: Grid,
  breathe: Tools["breathe"],
): Promise<{ form: Form; lines: Float64Array[] }> {
  const { kind, label } = feature, area = kind === "polygon";
  const drawn = pathsOf(feature, design).map((path) => area ? closed(path) : path);
  const [low, high] = extremesOf(drawn, HEIGHT), given = high >= low;
  if (!given && design.absolute) {
    throw new UsageError(`absolute needs a height, and ${label} has none`);
  }
  const profile = design.profile ??
    (given && low < 0 && high <= 0 ? "basin" : area ? "hill" : "ridge");
  const steepness = profile === "basin" ? STEEPNESS.down : STEEPNESS.up;

  let fallback = FLANK_OF_MAP * Math.min(grid.width * grid.cell[0], grid.height * grid.cell[1]);
  const tallest = Math.max(-low, high);
  if (area) {
    const needed = drawn.some((path) => Number.isNaN(path[WIDTH]));
    fallback = needed ? PROFILES[profile].flank * await inradiusOf(drawn, breathe) : NaN;
  } else if (tallest > 0 && !design.absolute) fallback = tallest / steepness;
  else if (kind === "line") {
    fallback = Math.min(fallback, distancesAlong(drawn[0]).at(-1)! / 2 || fallback);
  }
  const least = area ? 0 : design.leastWidth / 2;
  let widened = false;
  for (const path of drawn) {
    for (let at = 0; at < path.length; at += STRIDE) {
      const width = Number.isNaN(path[at + WIDTH]) ? fallback : path[at + WIDTH] / (area ? 1 : 2);
      path[at + WIDTH] = Math.max(width, least, 1e-9), widened ||= width < least;
      if (!given) path[at + HEIGHT] = steepness * width;
      if (profile === "basin" && !design.absolute) path[at + HEIGHT] = -Math.abs(path[at + HEIGHT]);
    }
  }

  const flank = meanOf(drawn, WIDTH), lines: Float64Array[] = [];
  const heights = area ? [0, 0].fill(meanOf(drawn, HEIGHT)) : extremesOf(drawn, HEIGHT);
  let inset = 0;
  for (const path of drawn) {
    const { line, error } = await thinned(path, breathe);
    lines.push(line), inset = Math.max(inset, area ? error : 0);
  }
  const sway = area ? 0 : MAX_SWAY * design.roughness * flank;
  const form = { kind, profile, flank, low: heights[0], high: heights[1], inset, sway, widened };
  return { form, lines };
}

/** A peak, and the points of a line that have their own heights, but for those close to the last. */
function pinsOf({ kind, paths: [path] }: Feature, flank: number): number[][] {
  const pins: number[][] = [], gap = flank / 16;
  for (let at = 0; kind !== "polygon" && at < path.length; at += STRIDE) {
    if (kind === "line" && Number.isNaN(path[at + HEIGHT])) continue;
    const [x, y] = pins.at(-1) ?? [Infinity, 0];
    if (Math.abs(path[at] - x) + Math.abs(path[at + 1] - y) > gap) {
      pins.push([path[at], path[at + 1]]);
    }
  }
  return pins;
}

function centreOf(ring: Float64Array): Float64Array {
  const [x, y, width] = [0, 1, WIDTH].map((k) => meanOf([ring], k));
  const squares = ring.map((_, at) =>
    at % STRIDE ? 0 : (ring[at] - x) ** 2 + (ring[at + 1] - y) ** 2
  );
  return Float64Array.of(x, y, width, Math.sqrt(meanOf([ring], 0, [squares])));
}

function extremesOf(paths: readonly Float64Array[], k: number): [number, number] {
  let low = Infinity, high = -Infinity;
  for (const path of paths) {
    for (let at = k; at < path.length; at += STRIDE) {
      if (path[at] < low) low = path[at];
      if (path[at] > high) high = path[at];
    }
  }
  return [low, high];
}

/** The mean of each point's number `k` among `values`, over the length of some paths. */
function meanOf(paths: readonly Float64Array[], k: number, values = paths): number {
  const first = values[0][k];
  let sum = 0, length = 0;
  paths.forEach((path, index) => {
    const along = distancesAlong(path), own = values[index];
    for (let n = 1; n < along.length; n++) {
      const mean = (own[STRIDE * n + k] + own[STRIDE * (n - 1) + k]) / 2;
      sum += (mean - first) * (along[n] - along[n - 1]);
    }
    length += along.at(-1)!;
  });
  return first + (length > 0 ? sum / length : 0);
}
