import { DrumlinError } from "../../../core/errors.ts";
import {
  citedText,
  citing,
  type Crs,
  type Georeference,
  remapped,
  type Transform,
} from "../../../core/georeference.ts";
import { textOfList } from "../../../core/place/systems/arcinfo.ts";
import type { Vertical } from "../vertical.ts";
import { crsIn, verticalIn } from "../wkt.ts";
import { damaged, type Directory } from "./directory.ts";
import type { Entry } from "./header.ts";
import { KEY, TAG, USER_DEFINED } from "./tags.ts";
import { METRE, unitOfSystem, UNITS } from "./units.ts";

/** GeoTIFF keys by number: a code, a text, or a list of real numbers. */
export type GeoKeys = NonNullable<Crs["keys"]>;

const PROJECTED = 1, GEOGRAPHIC = 2;
const PIXEL_IS_POINT = 2;
const SEMI_MAJOR_AXIS = 2057;

/** Degrees in each unit of angle other than the degree. */
const ANGLES: Record<number, number> = {
  9101: 180 / Math.PI,
  9103: 1 / 60,
  9104: 1 / 3600,
  9105: 0.9,
};

/** The EPSG systems that measure depth. */
const DEPTHS = `5336 5612 5614 5706 5715 5734 5739 5789 5831 5861 5862 5863 5864 5865 5866 5867 5873
  6357 6358 6359 7976 8051 8053 8358 8378 8897 9287 9288 9672`.split(/\s+/).map(Number);

/** Heights in metres, and the same in feet or as depths: NAVD88, NGVD29 and mean sea level. */
const COUNTERPARTS: [number, number[]][] = [
  [5703, [6360, 8228, 6357, 6358]],
  [7968, [5702, 6359]],
  [5714, [8050, 8052, 5715, 8051, 8053]],
];

/** The keys of an image, which are none for a plain TIFF. */
export function readKeys(label: string, tags: Directory): GeoKeys {
  const list = tags.numbers(TAG.geoKeys) ?? [];
  const [doubles, text] = [tags.numbers(TAG.geoDoubles), tags.text(TAG.geoText)];
  const keys: Record<number, GeoKeys[number]> = {};
  if (list[3] > 256) throw damaged(label, `it claims ${list[3]} GeoTIFF keys`);
  for (let at = 4; at <= 4 * list[3] && at + 4 <= list.length; at += 4) {
    const [key, place, count, value] = list.slice(at, at + 4);
    if (key === 0) continue;
    if (place === 0) keys[key] = value;
    else if (place === TAG.geoKeys && value < list.length) keys[key] = list[value];
    else if (place === TAG.geoText && text) {
      keys[key] = text.slice(value, value + count).replace(/\|?\0*$/, "");
    } else if (place === TAG.geoDoubles && doubles && value + count <= doubles.length) {
      keys[key] = [...doubles.subarray(value, value + Math.min(count, 16))];
    }
  }
  return keys;
}

/** Where an image lies, if it says so with a transform. */
export function readGeoreference(label: string, tags: Directory, keys: GeoKeys) {
  const transform = readTransform(tags);
  if (!transform) return undefined;
  const [, a, b, , c, d] = transform;
  if (!transform.every(Number.isFinite) || a * d === b * c) {
    throw damaged(label, "its georeference gives its cells no size");
  }
  const geo: Georeference = { transform, crs: crsOf(label, keys) };
  return keys[KEY.rasterType] === PIXEL_IS_POINT ? remapped(geo, [-0.5, 1, 0, -0.5, 0, 1]) : geo;
}

function readTransform(tags: Directory): Transform | undefined {
  const [scale, tie, m] = [TAG.pixelScale, TAG.tiepoints, TAG.transformation].map(tags.numbers);
  if (scale && scale[0] && scale[1] && tie && tie.length >= 6) {
    // As in GDAL, a negative scale along y is taken for its writer's slip.
    const [x, y] = [scale[0], -Math.abs(scale[1])];
    return [tie[3] - tie[0] * x, x, 0, tie[4] - tie[1] * y, 0, y];
  }
  return m?.length === 16 ? [m[3], m[0], m[1], m[7], m[4], m[5]] : undefined;
}

function crsOf(label: string, keys: GeoKeys): Crs | undefined {
  if (Object.keys(keys).every((key) => Number(key) === KEY.rasterType)) return undefined;
  const model = keys[KEY.model];
  const cited = model === USER_DEFINED && crsIn(citedText(keys) ?? "");
  if (cited) {
    // The text's vertical part must not outlive heights that are converted.
    const { metres = 1, down } = verticalIn(citedText(keys)!);
    return { ...cited, keys: metres === 1 && !down ? keys : { ...keys, ...cited.keys } };
  }
  const geographic = model === GEOGRAPHIC ||
    (model !== PROJECTED && KEY.geographicCrs in keys && !(KEY.projectedCrs in keys) &&
      !(KEY.linearUnit in keys));
  const epsg = codeOf(keys, geographic ? KEY.geographicCrs : KEY.projectedCrs);
  if (geographic) return { geographic, epsg, keys, unit: ANGLES[Number(keys[KEY.angularUnit])] };
  const unit = keys[KEY.linearUnit] === USER_DEFINED
    ? Number(keys[KEY.linearUnitSize] ?? 1)
    : statedUnit(label, keys, KEY.linearUnit, KEY.projectedCrs);
  // ArcGIS gives Web Mercator no code, only a name.
  const names = `${keys[KEY.citation]} ${keys[KEY.projectedCitation]}`;
  const webMercator = /(web|pseudo).mercator|mercator.auxiliary.sphere/i.test(names);
  const earth = Number(keys[SEMI_MAJOR_AXIS] ?? 6378137) === 6378137;
  return { geographic, epsg: epsg ?? (webMercator && earth ? 3857 : undefined), keys, unit };
}

/** The unit and the direction of the heights, as far as the keys give them. */
export function verticalOf(label: string, keys: GeoKeys): Vertical {
  const metres = statedUnit(label, keys, KEY.verticalUnit, KEY.verticalCrs);
  if (metres === undefined) return verticalIn(citedText(keys) ?? "");
  const system = codeOf(keys, KEY.verticalCrs);
  // No key holds the direction, so a system without a code shows it only in its name.
  const down = system
    ? DEPTHS.includes(system)
    : /\bdepth\b/i.test(`${keys[KEY.verticalCitation]}`);
  return { metres, down: system || down ? down : undefined };
}

function statedUnit(label: string, keys: GeoKeys, unitKey: number, systemKey: number) {
  const system = codeOf(keys, systemKey);
  const unit = codeOf(keys, unitKey) ?? (system && (unitOfSystem(system) ?? METRE));
  if (unit && !UNITS[unit]) throw new DrumlinError(`${label} is in an unknown unit, EPSG:${unit}`);
  return unit && UNITS[unit];
}

function codeOf(keys: GeoKeys, key: number): number | undefined {
  const code = keys[key];
  return typeof code === "number" && code > 0 && code !== USER_DEFINED ? code : undefined;
}

/** The keys to write for a coordinate system, now that heights are metres or relative. */
export function keysToWrite(crs: Crs | undefined, relative: boolean): GeoKeys {
  // Every program reads a code, and only some a system that is cited as text.
  if (crs?.epsg && crs.epsg < USER_DEFINED && (!crs.keys || crs.keys[KEY.model] === USER_DEFINED)) {
    return crs.geographic
      ? { [KEY.model]: GEOGRAPHIC, [KEY.rasterType]: 1, [KEY.geographicCrs]: crs.epsg }
      : { [KEY.model]: PROJECTED, [KEY.rasterType]: 1, [KEY.projectedCrs]: crs.epsg };
  }
  // ArcInfo's older form is no well-known text, and GDAL would warn of it.
  const cited = citedText(crs?.keys);
  if (cited?.includes("[") === false) {
    const text = textOfList(cited, crs?.unit ?? 1);
    return text ? { ...citing(text) } : {};
  }
  const keys = { ...crs?.keys };
  const { metres, down } = verticalOf("the input", keys);
  if (metres === undefined || (metres === 1 && !down && !relative)) return keys;
  const citation = keys[KEY.citation];
  if (typeof citation === "string") keys[KEY.citation] = citation.split(" + ")[0];
  delete keys[KEY.verticalCitation];
  const system = codeOf(keys, KEY.verticalCrs);
  if (system && (down || unitOfSystem(system))) {
    const counterpart = COUNTERPARTS.find(([, others]) => others.includes(system));
    keys[KEY.verticalCrs] = counterpart?.[0] ?? USER_DEFINED;
  }
  keys[KEY.verticalUnit] = METRE;
  if (relative) {
    for (const key of [KEY.verticalCrs, KEY.verticalDatum, KEY.verticalUnit]) delete keys[key];
  }
  return keys;
}

/** The tags that hold a transform and keys. */
export function geoEntries(transform: Transform, keys: GeoKeys): Entry[] {
  const half = keys[KEY.rasterType] === PIXEL_IS_POINT ? 0.5 : 0;
  const [x, a, b, y, c, d] = remapped({ transform }, [half, 1, 0, half, 0, 1]).transform;
  const vertical = KEY.verticalCrs in keys ? 1 : 0;
  const entries: Entry[] = b === 0 && c === 0 && a > 0 && d < 0
    ? [[TAG.pixelScale, "double", [a, -d, vertical]], [TAG.tiepoints, "double", [0, 0, 0, x, y, 0]]]
    : [[TAG.transformation, "double", [a, b, 0, x, c, d, 0, y, 0, 0, 0, 0, 0, 0, 0, 1]]];

  // GDAL heeds vertical keys only from version 1.1 on.
  const list = [1, 1, vertical, Object.keys(keys).length];
  const doubles: number[] = [];
  let text = "";
  for (const [name, value] of Object.entries(keys)) {
    const key = Number(name);
    if (typeof value === "number") list.push(key, 0, 1, value);
    else if (typeof value === "string") {
      list.push(key, TAG.geoText, value.length + 1, text.length);
      text += `${value}|`;
    } else {
      list.push(key, TAG.geoDoubles, value.length, doubles.length);
      doubles.push(...value);
    }
  }
  if (list.length > 4) entries.push([TAG.geoKeys, "short", list]);
  if (doubles.length > 0) entries.push([TAG.geoDoubles, "double", doubles]);
  if (text) entries.push([TAG.geoText, "text", text]);
  return entries;
}
