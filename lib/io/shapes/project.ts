// Takes features from a file's coordinates to a map's metres.

import { UsageError } from "../../core/errors.ts";
import { apply, type Crs, inverse, type Transform } from "../../core/georeference.ts";
import type { Grid, Pair } from "../../core/grid.ts";
import { type Conversion, conversionOf, periodOf, sameSystem } from "../../core/place/system.ts";
import { type Feature, HEIGHT, STRIDE, WIDTH } from "../../core/shapes/feature.ts";
import { type Bounds, boundsOf, grown, meet, spanOf } from "./bounds.ts";
import type { Collector } from "./collector.ts";

/** A way to put a file's features on a map. */
export interface Projection {
  /** From the file's coordinates to metres from the map's top left. */
  readonly point: Conversion;
  /** Set if straight legs bend: the map's longer side, in metres. */
  readonly side?: number;
  /** The longest leg that is tested only at its middle, in the file's coordinates. */
  readonly longest?: number;
  /** The map's bounds in the file's coordinates, where x repeats every `period`. */
  readonly lap?: { readonly map: Bounds; readonly period: number; readonly once?: boolean };
  /** The file's coordinates beyond which nothing matters to the map. */
  readonly near?: Bounds;
}

/** The points along each side of a map that show where it lies in another system. */
const SAMPLES = 17;

/** The least margin around a map, in degrees, within which shapes are followed. */
const MARGIN = 5;

/** A leg longer than this share of a turn crosses the 180th meridian. */
const SEAM = 350 / 360;

/** The latitude beyond which maps of the world are cut off. */
const POLAR = 84;

/** How far a bent leg may stray, as a share of the map. */
const STRAY = { line: 2 ** -12, polygon: 2 ** -15 };

/** A leg that is still bent after this many halvings has a jump in it. */
const MOST_HALVINGS = 32;

/** Converted points are rounded to this, in metres, as runtimes' sines differ in the last bit. */
const GRAIN = 2 ** -12;

export function affine(transform: Transform): Projection {
  return { point: (x, y) => apply(transform, x, y) };
}

/** A placed map's bounds in its own coordinates, or in those that `convert` gives. */
export function outlineOf({ geo, width, height }: Grid, convert?: Conversion): Bounds {
  const path = new Float64Array(STRIDE * SAMPLES ** 2);
  for (let n = 0; n < SAMPLES ** 2; n++) {
    const [across, down] = [n % SAMPLES, Math.floor(n / SAMPLES)].map((k) => k / (SAMPLES - 1));
    const point = apply(geo!.transform, across * width, down * height);
    path.set(convert?.(...point) ?? point, STRIDE * n);
  }
  return boundsOf([path]);
}

/** The projection onto a placed map from a system, or from the map's own. */
export async function projectionOnto(grid: Grid, from?: Crs): Promise<Projection> {
  const { geo, width, height, cell: [cellX, cellY] } = grid, { crs, transform } = geo!;
  const toCells = inverse(transform), period = crs && await periodOf(crs);
  const toMetres: Conversion = (x, y) => {
    const [column, row] = apply(toCells, x, y);
    return [column * cellX, row * cellY];
  };
  if (!from || !crs || await sameSystem(from, crs)) {
    return { point: toMetres, lap: period ? { map: outlineOf(grid), period } : undefined };
  }
  const [convert, back] = [await conversionOf(from, crs), await conversionOf(crs, from)];
  const centre = apply(transform, width / 2, height / 2), [middle] = back(...centre);
  const turn = from.geographic ? await periodOf(from) : undefined;
  const side = Math.max(width * cellX, height * cellY);
  const point: Conversion = (x, y) => {
    const [east, north] = convert(x, y);
    // Where the map's x repeats, it runs on with the longitude and does not wrap.
    const expected = centre[0] + (turn && period ? (x - middle) / turn * period : 0);
    const [across, down] = toMetres(period ? nearest(east, expected, period) : east, north);
    return [Math.round(across / GRAIN) * GRAIN, Math.round(down / GRAIN) * GRAIN];
  };
  if (!turn) return { point, side };
  const degree = turn / 360,
    map = outlineOf(grid, (x, y) => {
      const [longitude, latitude] = back(x, y);
      const expected = middle + (period ? (x - centre[0]) / period * turn : 0);
      return [nearest(longitude, expected, turn), latitude];
    });
  // Part of the map is off the globe.
  if (map.some(Number.isNaN)) return { point, side, longest: degree };
  const [west, south, east, north] = grown(map, Math.max(MARGIN * degree, spanOf(map) / 8));
  // Around a pole, every longitude is near, and a turn leads back to the same place.
  const round = east - west > turn / 2, pole = (90 - 1e-9) * degree;
  const near: Bounds = [
    round ? -Infinity : west,
    Math.max(south, -pole),
    round ? Infinity : east,
    Math.min(north, pole),
  ];
  return { point, side, longest: degree, near, lap: { map, period: turn, once: round && !period } };
}

function nearest(x: number, to: number, period: number): number {
  return x + period * Math.round((to - x) / period);
}

/**
 * Adds a feature to a collector, once for each turn of the globe on which it meets the map. False
 * if it lies too far off to be projected.
 */
export async function project(
  feature: Feature,
  projection: Projection,
  collector: Collector,
): Promise<boolean> {
  const period = projection.lap?.period;
  if (period && feature.kind === "line") feature = unwrapped(feature, period);
  if (period === 360 && feature.kind === "polygon") checkCut(feature);
  const shifts = shiftsOf(feature, projection);
  for (const shift of shifts) {
    const pathsBy = async (way: Projection) => {
      const paths = [];
      for (const path of feature.paths) {
        paths.push(await projectPath(path, shift, feature, way, collector));
      }
      return paths;
    };
    const paths = await pathsBy(projection);
    const bent = paths.some((path, n) => path.length > feature.paths[n].length);
    const corners = bent && await pathsBy({ ...projection, side: undefined });
    collector.add({ ...feature, paths, ...corners && { corners } });
  }
  return shifts.length > 0;
}

/** A line that steps from 179° to -179° goes on to 181°. One that spans the whole globe stays. */
function unwrapped(line: Feature, period: number): Feature {
  const path = line.paths[0].slice();
  for (let at = STRIDE; at < path.length; at += STRIDE) {
    const given = line.paths[0],
      step = given[at] - given[at - STRIDE],
      turns = Math.abs(step / period);
    const added = path[at - STRIDE] - given[at - STRIDE];
    path[at] += period *
      Math.round(added / period - (turns > SEAM && turns < 1 ? Math.sign(step) : 0));
  }
  return { ...line, paths: [path] };
}

/** Refuses a ring that steps over the 180th meridian, as it may as well go the long way round. */
function checkCut({ paths, label }: Feature): void {
  for (const ring of paths) {
    for (let at = 0; at < ring.length; at += STRIDE) {
      const next = ring[(at + STRIDE) % ring.length], turns = Math.abs(next - ring[at]) / 360;
      // Antarctica and the oceans are closed along a pole, from ±180° or a rounding error less.
      if (turns <= SEAM || turns >= 1 || Math.abs(ring[at + 1]) > POLAR) continue;
      throw new UsageError(
        `${label} steps from ${ring[at]}° to ${next}°, which may go either way round the globe; ` +
          `cut it at the 180th meridian with: ogr2ogr -lco RFC7946=YES OUT.geojson IN.geojson`,
      );
    }
  }
}

function shiftsOf({ paths }: Feature, { lap, near }: Projection): number[] {
  if (!lap) return [0];
  const { map, period, once } = lap, [left, low, right, high] = boundsOf(paths);
  // What lies further out than 0 to 360 does is no longitude.
  if (Math.max(-left, right) > 2 * period) return [0];
  const best = nearest(0, (map[0] + map[2] - left - right) / 2, period);
  const others = once ? [] : [best - period, best + period];
  const shifts = [best, ...others.filter((by) => left + by < map[2] && right + by > map[0])];
  return shifts.filter((by) => !near || meet([left + by, low, right + by, high], near));
}

async function projectPath(
  path: Float64Array,
  shift: number,
  { kind, smooth, label }: Feature,
  { point, side, near, longest = Infinity }: Projection,
  collector: Collector,
): Promise<Float64Array> {
  const count = path.length / STRIDE;
  let made = new Float64Array(path.length), used = 0;
  const add = ([x, y]: Pair, width: number, height: number) => {
    if (used === made.length) {
      collector.expect(used / STRIDE);
      const larger = new Float64Array(2 * used);
      larger.set(made), made = larger;
    }
    made[used++] = x, made[used++] = y, made[used++] = width, made[used++] = height;
  };
  // Far from its own ground a projection may fold back onto the map, so far points are drawn in.
  const onMap = ([x, y]: Pair): Pair => {
    const found = near
      ? point(Math.min(Math.max(x, near[0]), near[2]), Math.min(Math.max(y, near[1]), near[3]))
      : point(x, y);
    if (Number.isFinite(found[0] + found[1])) return found;
    throw new UsageError(`${label} has the point [${x}, ${y}], which has no place on the map`);
  };
  const stray = side && !smooth && kind !== "point" ? side * STRAY[kind] : 0;
  const bend = (a: Pair, b: Pair, from: Pair, to: Pair, halvings: number): void => {
    const long = Math.max(Math.abs(b[0] - a[0]), Math.abs(b[1] - a[1])) > longest;
    const dx = to[0] - from[0], dy = to[1] - from[1], length = Math.sqrt(dx * dx + dy * dy);
    if (!long && length < side! / 256) return;
    const half: Pair = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2], middle = onMap(half);
    const x = middle[0] - from[0] - dx / 2, y = middle[1] - from[1] - dy / 2;
    const straight = Math.abs(x * dy - y * dx) <= stray * length &&
      Math.abs(x * dx + y * dy) <= length * length / 4;
    if (!long && straight) return;
    if (halvings === MOST_HALVINGS) {
      throw new UsageError(`${label} crosses an edge of the map's projection; cut it there`);
    }
    bend(a, half, from, middle, halvings + 1);
    add(middle, NaN, NaN);
    bend(half, b, middle, to, halvings + 1);
  };
  let last: Pair | undefined, lastOnMap: Pair | undefined;
  for (let n = 0; n < count + Number(kind === "polygon"); n++) {
    const at = STRIDE * (n % count), here: Pair = [path[at] + shift, path[at + 1]];
    const found = onMap(here), before = used;
    if (stray && last) bend(last, here, lastOnMap!, found, 0);
    if (n < count) add(found, path[at + WIDTH], path[at + HEIGHT]);
    last = here, lastOnMap = found;
    if (collector.due(1 + used - before)) await collector.tools.breathe();
  }
  return used < made.length ? made.slice(0, used) : made;
}
