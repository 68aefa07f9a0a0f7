// Coordinate systems. The projection library and the tables are loaded only by a call that needs them.

import { DrumlinError, UsageError } from "../errors.ts";
import { citedText, citing, type Crs, spelledAlike } from "../georeference.ts";
import type { Pair } from "../grid.ts";
import { shellLine } from "../shell.ts";
import { quote } from "../text.ts";
import { definitionOfCode, LAST_EPSG, rowOf } from "./systems/codes.ts";
import { datumStep, otherBody, sameDatum } from "./systems/datums.ts";
import { type Definition, degreesOn, normalised, Unknown } from "./systems/definition.ts";
import { periodIn, projectionOf } from "./systems/projection.ts";
import { definitionOf, resolve } from "./systems/resolve.ts";
import { definitionInText, nameOfMethod, textOfDefinition } from "./systems/text.ts";
import { codeOf, treeOf } from "./systems/tree.ts";
import { usualText, withCode } from "./systems/usual.ts";

/** Takes map coordinates to another system. A point that has no place there gives NaN. */
export type Conversion = (x: number, y: number) => Pair;

/** The system that a user names by a code or spells as well-known text. Others are refused. */
export async function systemNamed(name: string): Promise<Crs> {
  const code = Number(/^\s*(?:(?:EPSG|ESRI)\s*:{1,2}\s*)?(\d{1,9})\s*$/i.exec(name)?.[1]);
  const isText = /^\s*(PROJ|GEO[GD])CR?S\s*\[/.test(name) && !/VERT_?CS\s*\[/.test(name);
  if (!code && !isText) throw new UsageError(whyNoSystem(name.trim()));
  try {
    if (isText) return systemInText(name.trim().replace(/\s*[\r\n]\s*/g, ""));
    const [{ method, unit }, row] = [await definitionOfCode(code), await rowOf(code)];
    const crs = { geographic: method === "longlat", ...(unit !== 1 && { unit }) };
    const epsg = code <= LAST_EPSG && row?.latestWkid !== 3857 ? code : row?.latestWkid ?? code;
    return epsg > LAST_EPSG && row ? { ...crs, keys: citing(row.wkt) } : { ...crs, epsg };
  } catch (error) {
    if (!(error instanceof Unknown)) throw error;
    const label = isText ? quote(name.trim()) : name.trim();
    throw new UsageError(`cannot use the coordinate system ${label}: ${error.message}`);
  }
}

function systemInText(text: string): Crs {
  const { method, unit } = normalised(definitionInText(text)), epsg = codeOf(treeOf(text));
  const crs = { geographic: method === "longlat", keys: citing(text) };
  return { ...crs, ...(unit !== 1 && { unit }), ...(epsg && epsg <= LAST_EPSG && { epsg }) };
}

function whyNoSystem(name: string): string {
  const flat = /^((?:EPSG:)?\d+)\s*\+\s*(?:EPSG:)?\d+$/i.exec(name)?.[1];
  if (flat || /VERT_?CR?S\s*\[/.test(name)) {
    return `${quote(name)} has a vertical system, but heights are never moved to another datum; ` +
      `give ${flat ?? "its horizontal system"} alone`;
  }
  const taken = "a code such as EPSG:32633 or ESRI:104903, or well-known text";
  return /^(\+?proj=|\+init=|\w+:\S+$)/.test(name)
    ? `a coordinate system must be ${taken}; for ${quote(name)}, give ` +
      `--crs "$(${shellLine(["gdalsrsinfo", "-o", "wkt1", name])})"`
    : `${quote(name)} names no coordinate system; give ${taken}`;
}

/** What messages call a system. */
export function nameOf(crs: Crs | undefined): string {
  if (!crs) return "none";
  if (crs.epsg) return `EPSG:${crs.epsg}`;
  const name = titleOf(crs);
  if (name) return JSON.stringify(name);
  return crs.geographic ? "unnamed degrees" : "an unnamed system";
}

/** As `nameOf`, but a system without a name is told by its projection and its body. */
async function described(crs: Crs): Promise<string> {
  const definition = !crs.epsg && !titleOf(crs) && await definitionOf(crs);
  if (!definition) return nameOf(crs);
  const { method, datum } = definition;
  const kind = method === "longlat" ? "degrees" : nameOfMethod(method).replaceAll("_", " ");
  return `${kind} on ${datum.a === datum.b ? "a sphere" : "an ellipsoid"} of ${
    Math.round(datum.a / 1000)
  } km`;
}

function titleOf({ keys = {} }: Crs): string | undefined {
  const text = citedText(keys);
  const names = text
    ? [/^\s*Projection\s+(\w+)|"([^"]*)"/i.exec(text)?.slice(1).join("")]
    : [3073, 1026, 2049].map((key) =>
      `${keys[key] ?? ""}`.replace(/^\w+ Name = /, "").split("|")[0]
    );
  return names.find((name) => name && !/^(unknown|unnamed)$/i.test(name))?.slice(0, 80);
}

/** Why a system cannot be measured or converted, if it is neither known nor local. */
export async function problemOf(crs: Crs): Promise<string | undefined> {
  const found = await resolve(crs);
  return found instanceof Unknown ? found.message : undefined;
}

/** Whether coordinates mean the same in two systems. */
export async function sameSystem(a: Crs, b: Crs): Promise<boolean> {
  if (spelledAlike(a, b)) return true;
  const [one, other] = [await definitionOf(a), await definitionOf(b)];
  return !!one && !!other && sameProjection(one, other) && await sameDatum(one.datum, other.datum);
}

function sameProjection(one: Definition, other: Definition): boolean {
  const [own, others] = [one, other].map(({ values, meridian, unit }): Record<string, number> => (
    { ...values, meridian, unit }
  ));
  const slack = (key: string) => /^[xyh]_0/.test(key) ? 1e-3 : /k_0|unit/.test(key) ? 1e-9 : 1e-8;
  return one.method === other.method && one.axes === other.axes &&
    Object.keys({ ...own, ...others }).every((key) =>
      Math.abs(own[key] - others[key]) < slack(key)
    );
}

/**
 * The conversion between two systems. It throws, with their names, if one is unknown, if they are
 * on different bodies, or if it needs a datum grid.
 */
export async function conversionOf(from: Crs, to: Crs): Promise<Conversion> {
  if (await sameSystem(from, to)) return (x, y) => [x, y];
  const names = await Promise.all([from, to].map(described));
  const refusal = (problem: string, advice = "") =>
    new DrumlinError(`cannot convert from ${names[0]} to ${names[1]}: ${problem}${advice}`);
  const spelled = to.epsg ? nameOf(to) : await textOfSystem(to);
  const warp = spelled
    ? `; convert it with: ${
      shellLine(["gdalwarp", "-t_srs", spelled, "-r", "cubic", "IN.tif", "OUT.tif"])
    }`
    : "";
  const [source, target] = (await Promise.all([from, to].map(resolve))).map((found, k) => {
    const which = k ? "the second" : "the first";
    if (!found) throw refusal(`${which} is a local system, which lies nowhere on a globe`);
    if (found instanceof Unknown) throw refusal(`${which} is unknown, as ${found.message}`, warp);
    return found;
  });
  if (otherBody(source.datum, target.datum)) {
    const [one, other] = [source, target].map(({ datum }) => Math.round(datum.a / 1000));
    throw refusal(`they are on different bodies, with radii of ${one} and ${other} km`);
  }
  const shift = await datumStep(source.datum, target.datum).catch((error) => {
    throw error instanceof Unknown ? refusal(error.message, warp) : error;
  });
  const [{ toDegrees }, { fromDegrees }] = await Promise.all([source, target].map(projectionOf));
  return (x, y) => {
    let point = toDegrees(x, y);
    if (shift) point = shift(point[0], point[1]);
    return fromDegrees(point[0], point[1]);
  };
}

/** Degrees east of Greenwich and north, on a system's own datum or body. */
export async function degreesOf(crs: Crs): Promise<Crs> {
  const definition = await definitionOf(crs);
  // A conversion to these then says why the system has no degrees.
  if (!definition) return { geographic: true, epsg: 4326 };
  const { datum, method, meridian, unit } = definition;
  if (method === "longlat" && meridian === 0 && unit === 1) return crs;
  for (const epsg of [datum.code ?? 4326, 4269, 4258, 4267]) {
    const coded = { geographic: true, epsg };
    if (datum.shift?.some(Boolean) || epsg > LAST_EPSG) break;
    const known = await definitionOf(coded);
    const fits = known?.meridian === 0 && known.unit === 1;
    if (fits && await sameDatum(known.datum, datum)) return coded;
  }
  const text = textOfDefinition(degreesOn(datum), `Degrees on ${datum.name ?? "its datum"}`);
  return { geographic: true, keys: citing(text) };
}

/** A system as well-known text that GDAL reads, if enough is known of it. */
export async function textOfSystem(crs: Crs): Promise<string | undefined> {
  const { epsg, keys } = crs, cited = citedText(keys);
  if (cited?.includes("[")) return cited;
  const definition = await definitionOf(crs);
  // Degrees that name no datum are not given one.
  if (!definition || (!epsg && !keys)) return undefined;
  const { method, values, axes } = definition;
  // GDAL reads no scale factor for a cone with two parallels, as Michigan's has.
  if (method === "lcc" && values.k_0 !== 1 && values.lat_1 !== values.lat_2) return undefined;
  const listed = epsg && await definitionOf({ geographic: crs.geographic, epsg });
  if (!epsg || !listed || !sameProjection(listed, definition)) {
    return textOfDefinition(definition, titleOf(crs) ?? "unknown");
  }
  const row = await rowOf(epsg);
  if (row && row.wkt === usualText(row.latestWkid)) return row.wkt;
  // With a code and no axes, GDAL swaps x and y in some of these.
  if (method === "stere" || axes === "sw") return textOfDefinition(definition, nameOf(crs));
  return withCode(row?.wkt ?? textOfDefinition(definition, nameOf(crs)), epsg);
}

/** The change in x that goes once round the globe, if x repeats: 360 for degrees. */
export async function periodOf(crs: Crs): Promise<number | undefined> {
  const definition = await definitionOf(crs);
  if (definition) return periodIn(definition);
  return crs.geographic ? 360 / (crs.unit ?? 1) : undefined;
}
