// Definitions by code.

import { lazy } from "../../lazy.ts";
import { type Definition, Unknown, type Values } from "./definition.ts";
import type { Row } from "./esri_codes.ts";
import { definitionInText } from "./text.ts";
import { usualText } from "./usual.ts";

/** Higher codes are Esri's own, which a GeoTIFF can hold only as text. */
export const LAST_EPSG = 32766;

/** The codes that Web Mercator had before 3857. */
const WEB_MERCATOR = [3785, 900913, 102100, 102113];

/** Loads Esri's table, which has most EPSG systems as text, and those of other bodies. */
export async function esriTable(): Promise<(code: number) => Row | undefined> {
  const table = await lazy<typeof import("./esri_codes.ts")>(
    "lib/core/place/systems/esri_codes.ts",
  );
  return table.lookup;
}

/** A code's system as text, if that is known. */
export async function rowOf(code: number): Promise<Row | undefined> {
  const latestWkid = WEB_MERCATOR.includes(code) ? 3857 : code, wkt = usualText(latestWkid);
  const row = wkt ? { latestWkid, wkt } : (await esriTable())(code);
  // Esri once had codes of its own that EPSG has since given to other systems.
  if (row && code <= LAST_EPSG && row.latestWkid > LAST_EPSG) return undefined;
  return row && /^(PROJ|GEOG)CS/.test(row.wkt) ? row : undefined;
}

/** The definition of an EPSG or Esri code. */
export async function definitionOfCode(code: number): Promise<Definition> {
  const row = await rowOf(code);
  if (row) {
    const definition = definitionInText(row.wkt);
    const degrees = definition.method === "longlat" ? row.latestWkid : row.gcsWkid;
    return { ...definition, datum: { ...definition.datum, code: degrees } };
  }
  // Esri leaves out some, such as South Africa's, whose axes point west and south.
  const { method, values, words, unit } = await listed({ ProjectedCRSGeoKey: code });
  if (!words.a) throw new Unknown("its code is unknown");
  const axes = words.axis === "ws" ? "ws" : undefined;
  // This table does not tell apart the variants of other projections.
  if (!/^(longlat|tmerc|lcc|stere)$/.test(method) || !(axes || /^(en|ne|nn|ss)/.test(words.axis))) {
    throw new Unknown("its projection is not supported");
  }
  const shift = words.towgs84?.split(",").map(Number);
  const datum = { a: +words.a, b: +words.b, shift, name: `datum of EPSG:${code}` };
  return { method, values, datum, meridian: +words.pm || 0, unit: +words.to_meter || unit, axes };
}

/** What the table of GeoTIFF's codes has for some keys. */
export async function listed(
  keys: Record<string, number>,
): Promise<{ method: string; values: Values; words: Record<string, string>; unit: number }> {
  const { toProj4 } = await lazy<typeof import("./key_codes.ts")>(
    "lib/core/place/systems/key_codes.ts",
  );
  const { proj4, conversionParameters } = toProj4(keys);
  const pairs = proj4.split(" ").map((word) => word.slice(1).split("="));
  const values = pairs.filter(([name]) => /^(lat|lon|k|x|y)_\d$/.test(name));
  const words = Object.fromEntries(pairs);
  if (words.lat_ts) values.push(["lat_1", words.lat_ts]);
  return {
    method: words.proj,
    values: Object.fromEntries(values.map(([name, value]) => [name, Number(value)])),
    words,
    unit: conversionParameters.x,
  };
}
