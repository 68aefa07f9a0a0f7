// One projection, both ways, as proj4 computes it.

import type { Pair } from "../../grid.ts";
import { lazy } from "../../lazy.ts";
import { type Definition, DEGREE } from "./definition.ts";

/** Takes one pair of coordinates to another, or to NaN. */
export type Step = (x: number, y: number) => Pair;

/** Between map coordinates and degrees from Greenwich, on the system's own datum. */
export interface Projection {
  readonly toDegrees: Step;
  readonly fromDegrees: Step;
}

interface Point {
  x: number;
  y: number;
}

/** A point that has no place. */
export const NOWHERE: Pair = Object.freeze([NaN, NaN] as const);

/** The projections whose x is proportional to longitude. */
const CYLINDRICAL = ["merc", "webmerc", "eqc", "cea", "mill"];

/** PROJ computes these on a sphere of the equator's radius, whatever the ellipsoid. */
const SPHERICAL = ["webmerc", "eqc", "mill", "moll", "robin", "eck6", "gnom"];

/** A point is on the map if it comes back within this many radii of where it was. */
const SLACK = 2e-5;

/** Loads the projection library. */
export async function library(): Promise<typeof import("../proj4.ts").proj4> {
  return (await lazy<typeof import("../proj4.ts")>("lib/core/place/proj4.ts")).proj4;
}

/** The change in x that goes once round the globe, if x repeats. */
export function periodIn({ method, values, datum, unit }: Definition): number | undefined {
  if (method === "longlat") return 360 / unit;
  if (!CYLINDRICAL.includes(method)) return undefined;
  const parallel = (values.lat_1 ?? 0) * DEGREE;
  const e2 = SPHERICAL.includes(method) ? 0 : 1 - (datum.b / datum.a) ** 2;
  const scale = Math.cos(parallel) / Math.sqrt(1 - e2 * Math.sin(parallel) ** 2);
  return 2 * Math.PI * datum.a * (parallel || method !== "merc" ? scale : values.k_0) / unit;
}

/** The projection of a definition. Degrees need no library. */
export async function projectionOf(definition: Definition): Promise<Projection> {
  const { method, datum, meridian, unit, axes } = definition;
  if (method === "longlat") {
    const onGlobe = (lon: number, lat: number) => Math.abs(lat) <= 90 + 1e-9 && isFinite(lon);
    return {
      toDegrees: (x, y) => onGlobe(x, y * unit) ? [x * unit + meridian, y * unit] : NOWHERE,
      fromDegrees: (lon, lat) =>
        onGlobe(lon, lat) ? [(lon - meridian) / unit, lat / unit] : NOWHERE,
    };
  }
  const own = new (await library()).Proj(projString(definition));
  const [forward, inverse] = [own.forward, own.inverse].map((step) => (x: number, y: number) => {
    try {
      const point = step.call(own, { x, y }) as Point | null;
      return point && Number.isFinite(point.x + point.y) ? point : undefined;
    } catch {
      // Some projections throw for a point that is off their map.
      return undefined;
    }
  });
  // Off its map, a projection may fold a point back onto another place. A cylinder only repeats.
  const folds = !CYLINDRICAL.includes(method), size = axes ? -unit : unit;
  return {
    toDegrees(x, y) {
      const east = (axes === "sw" ? y : x) * size, north = (axes === "sw" ? x : y) * size;
      const point = inverse(east, north);
      if (!point || Math.abs(point.y) > Math.PI / 2 + 1e-11) return NOWHERE;
      if (folds) {
        const back = forward(point.x, point.y);
        if (!back || Math.hypot(back.x - east, back.y - north) > SLACK * datum.a) return NOWHERE;
      }
      return [wrapped(point.x / DEGREE + meridian), point.y / DEGREE];
    },
    fromDegrees(lon, lat) {
      const east = wrapped(lon - meridian) * DEGREE, north = lat * DEGREE;
      const point = Math.abs(lat) <= 90 + 1e-9 && forward(east, north);
      if (!point) return NOWHERE;
      if (folds) {
        const back = inverse(point.x, point.y);
        const across = back ? wrapped((back.x - east) / DEGREE) * DEGREE * Math.cos(north) : NaN;
        if (!back || Math.hypot(across, back.y - north) > SLACK) return NOWHERE;
      }
      return axes === "sw" ? [point.y / size, point.x / size] : [point.x / size, point.y / size];
    },
  };
}

function wrapped(longitude: number): number {
  return Math.abs(longitude) <= 180 + 1e-9
    ? longitude
    : longitude - 360 * Math.round(longitude / 360);
}

function projString({ method, values, datum: { a, b } }: Definition): string {
  const name = method === "webmerc" ? "merc" : method.replace("_natural", "");
  const words = Object.entries(values).map(([key, value]) => {
    if (key === "lat_1" && (CYLINDRICAL.includes(method) || method === "stere")) key = "lat_ts";
    if (key === "lon_0" && name === "omerc") key = "lonc";
    // An exponent's plus sign would start another word.
    return `+${key}=${String(value).replace("+", "")}`;
  });
  if (method === "cea" && !values.lat_1) words.push("+lat_ts=0");
  if (method === "somerc") words.push(`+rf=${a / (a - b)}`);
  if (method === "omerc_natural") words.push("+no_uoff");
  if (method === "tmerc" && a === b) words.push("+approx");
  return `+proj=${name} ${words.join(" ")} +a=${a} +b=${SPHERICAL.includes(method) ? a : b}`;
}
