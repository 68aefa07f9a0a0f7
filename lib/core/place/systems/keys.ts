// Definitions from GeoTIFF keys that spell a system out. The numbers are those of GeoTIFF 1.1.

import type { Crs } from "../../georeference.ts";
import { definitionOfCode, listed } from "./codes.ts";
import {
  type Definition,
  degreesOn,
  ellipsoid,
  Unknown,
  utm,
  type Values,
  WGS_84,
} from "./definition.ts";

type Keys = NonNullable<Crs["keys"]>;

const KEY = {
  degrees: 2048,
  citation: 2049,
  datum: 2050,
  meridianCode: 2051,
  ellipsoid: 2056,
  a: 2057,
  b: 2058,
  inverseFlattening: 2059,
  meridian: 2061,
  shift: 2062,
  projection: 3074,
  method: 3075,
};

const METHODS: Record<number, string | undefined> = {
  1: "tmerc",
  3: "omerc_natural",
  4: "labrd",
  7: "merc",
  8: "lcc",
  9: "lcc",
  10: "laea",
  11: "aea",
  12: "aeqd",
  13: "eqdc",
  14: "stere",
  15: "polar",
  16: "sterea",
  17: "eqc",
  18: "cass",
  19: "gnom",
  20: "mill",
  21: "ortho",
  22: "poly",
  23: "robin",
  24: "sinu",
  26: "nzmg",
  27: "tmerc",
  28: "cea",
  9815: "omerc",
};
const SOUTH_ORIENTATED = 27;

/** Writers differ in which of these keys they use for a parameter. */
const PARAMETERS = {
  lat_1: [3078],
  lat_2: [3079],
  lon_0: [3095, 3080, 3084, 3088],
  lat_0: [3081, 3085, 3089],
  x_0: [3082, 3086, 3090],
  y_0: [3083, 3087, 3091],
  k_0: [3092, 3093],
  alpha: [3094],
  gamma: [3096],
};

function numberOf(keys: Keys, key: number): number | undefined {
  return key in keys ? Number([keys[key]].flat()[0]) : undefined;
}

function codeOf(keys: Keys, key: number): number | undefined {
  const code = numberOf(keys, key);
  return code && code < 32767 ? code : undefined;
}

/** The definition in a system's keys. A local system has none. */
export async function definitionInKeys(
  { geographic, keys = {}, unit = 1 }: Crs,
): Promise<Definition | undefined> {
  if (geographic) return { ...await globeOf(keys, unit) ?? degreesOn(WGS_84), unit };
  const [projection, kind] = [codeOf(keys, KEY.projection), codeOf(keys, KEY.method)];
  if (!projection && !kind) {
    if (keys[1024] !== 1) return undefined;
    throw new Unknown("it names no projection");
  }
  const globe = await globeOf(keys, keys[2054] === 9105 ? 0.9 : 1);
  if (!globe) throw new Unknown("it names no ellipsoid");
  if (!kind) return { ...globe, ...await projectionOf(projection!), unit };

  const method = METHODS[kind];
  if (!method) throw new Unknown(`its projection, number ${kind} in GeoTIFF, is not supported`);
  const values: Values = {};
  for (const [name, places] of Object.entries(PARAMETERS)) {
    const value = places.map((key) => numberOf(keys, key)).find((one) => one !== undefined);
    // GDAL gives angles in degrees, whatever the system's unit.
    if (value !== undefined) values[name] = /^[xy]/.test(name) ? value * unit : value;
  }
  return { ...globe, method, values, unit, axes: kind === SOUTH_ORIENTATED ? "ws" : undefined };
}

async function projectionOf(code: number): Promise<Pick<Definition, "method" | "values" | "axes">> {
  const zone = code % 100, series = code - zone;
  if ((series === 16000 || series === 16100) && zone >= 1 && zone <= 60) {
    return { method: "tmerc", values: utm(zone, series === 16100) };
  }
  const { method, values, words } = await listed({ ProjectionGeoKey: code });
  if (/^(tmerc|lcc|aea|laea)$/.test(method) && !words.axis) return { method, values };
  throw new Unknown(`its projection, EPSG:${code}, is not supported`);
}

async function globeOf(keys: Keys, angle: number): Promise<Definition | undefined> {
  const shift = KEY.shift in keys ? [keys[KEY.shift]].flat().map(Number) : undefined;
  const [degrees, datum] = [codeOf(keys, KEY.degrees), codeOf(keys, KEY.datum)];
  // The older datums have the code of their degrees, plus 2000.
  const code = degrees ?? (datum && datum > 6000 && datum < 6905 ? datum - 2000 : undefined);
  const stated = numberOf(keys, KEY.meridian), prime = codeOf(keys, KEY.meridianCode) ?? 8901;
  if (stated === undefined && prime !== 8901 && !degrees) {
    throw new Unknown(`its prime meridian, EPSG:${prime}, comes without a longitude`);
  }
  if (code) {
    const globe = await definitionOfCode(code);
    const meridian = degrees || stated === undefined ? globe.meridian : stated * angle;
    return { ...globe, meridian, datum: { ...globe.datum, shift } };
  }
  let [a, b] = [numberOf(keys, KEY.a), numberOf(keys, KEY.b)];
  const figure = codeOf(keys, KEY.ellipsoid);
  if (a === undefined) {
    if (!figure && !datum) return undefined;
    const { words } = await listed(
      figure ? { GeogEllipsoidGeoKey: figure } : { GeogGeodeticDatumGeoKey: datum! },
    );
    if (!words.a) throw new Unknown(`its datum, EPSG:${figure ?? datum}, is unknown`);
    [a, b] = [Number(words.a), Number(words.b)];
  }
  const radii = b ? { a, b } : ellipsoid(a, numberOf(keys, KEY.inverseFlattening) ?? 0);
  const name = /Datum = ([^|]+)/.exec(String(keys[KEY.citation]))?.[1] ??
    (datum ? `datum EPSG:${datum}` : undefined);
  return { ...degreesOn({ ...radii, name, shift }), meridian: (stated ?? 0) * angle };
}
