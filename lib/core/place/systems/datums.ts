// From degrees on one datum to degrees on another.

import { esriTable, rowOf } from "./codes.ts";
import { type Datum, Unknown, WGS_84 } from "./definition.ts";
import { library, NOWHERE, type Step } from "./projection.ts";
import { definitionInText, plain } from "./text.ts";
import { codeOfSystem } from "./usual.ts";

/** NAD27 is off by tens of metres under any one shift. */
const NAD_27 = 4267;

/**
 * For these, proj4's one shift is from 48 m to 1 km off PROJ's somewhere in the datum's area, or
 * cannot be checked.
 */
const UNEVEN = [4144, 4209, 4240, 4248, 4270, 4630, 4727, 4805, 4901, 6983, 6990];

/** The span of EPSG codes that holds the degrees of the datums from before satellites. */
const OLDER_CODES = [4120, 4904];

function nameOf({ name = "" }: Datum): string {
  const own = plain(name.replace(/^D_/, ""));
  if (/^(wgs(19)?84|worldgeodeticsystem1984(ensemble)?)$/.test(own)) return "wgs1984";
  return /^(unknown|unnamed|notspecified)/.test(own) ? "" : own;
}

function sameFigure(one: Datum, other: Datum): boolean {
  return Math.abs(one.a - other.a) < 0.01 && Math.abs(one.b - other.b) < 0.01;
}

function onEarth({ a }: Datum): boolean {
  return Math.abs(a / WGS_84.a - 1) < 0.005;
}

/** Whether two bodies differ, going by their size. */
export function otherBody(one: Datum, other: Datum): boolean {
  return Math.abs(one.a / other.a - 1) > 0.01;
}

/** Whether two datums are one, under whatever names. */
export async function sameDatum(one: Datum, other: Datum): Promise<boolean> {
  if (!sameFigure(one, other)) return false;
  // Other bodies have a name for each program and year, and no shifts.
  if (!onEarth(one)) return true;
  const names = [one, other].map(nameOf);
  if (names[0] === names[1] && (names[0] || `${one.shift}` === `${other.shift}`)) return true;
  const [own, others] = await Promise.all([one, other].map(listedAs));
  return !!own && !!others && (own.code === others.code || nameOf(own) === nameOf(others));
}

let older: Promise<Datum[]> | undefined;

/** A datum under the code and the name that the table has for it. */
async function listedAs(datum: Datum): Promise<Datum | undefined> {
  const name = nameOf(datum);
  const code = datum.code ?? codeOfSystem(name === "wgs1984" ? "WGS_1984" : bare(datum));
  const row = code && await rowOf(code);
  if (row) return { ...definitionInText(row.wkt).datum, code };
  if (!name) return undefined;
  older ??= esriTable().then((lookup) => {
    const [first, last] = OLDER_CODES;
    return Array.from({ length: last - first + 1 }, (_, k) => lookup(first + k))
      .filter((row) => row?.wkt.startsWith("GEOGCS"))
      .map((row) => ({ ...definitionInText(row!.wkt).datum, code: row!.latestWkid }));
  });
  return (await older).find((one) => nameOf(one) === name && sameFigure(one, datum));
}

function bare({ name = "" }: Datum): string {
  return name.replace(/^D_/, "");
}

/** The Helmert shift to WGS 84. It is empty where degrees can stay as they are. */
async function shiftOf(datum: Datum): Promise<readonly number[]> {
  const tidy = (shift: readonly number[]) => shift.some(Boolean) ? shift : [];
  const modern = sameFigure(datum, WGS_84);
  if (datum.shift) {
    if (![3, 7].includes(datum.shift.length) || !datum.shift.every(Number.isFinite)) {
      throw new Unknown(`the shift of the datum ${label(datum)} is malformed`);
    }
    return modern || datum.a === datum.b ? tidy(datum.shift) : datum.shift;
  }
  // Maps on a sphere, such as MODIS's, take their degrees from WGS 84 unchanged.
  if (datum.a === datum.b) return [];
  const code = (await listedAs(datum))?.code ?? datum.code;
  if (code === NAD_27 || nameOf(datum) === "northamericandatum1927") {
    throw new Unknown("NAD27 needs a datum grid (NADCON or NTv2), which Drumlin does not have");
  }
  if (UNEVEN.includes(code ?? 0)) {
    throw new Unknown(`no one shift to WGS 84 holds across the datum ${label(datum)}`);
  }
  if (code === WGS_84.code) return [];
  const { Proj } = await library();
  for (const key of [`EPSG_${code}`, nameOf(datum)].filter(Boolean)) {
    const known = new Proj(`+proj=longlat +datum=${key}`) as { datum_params?: string[] };
    const shift = known.datum_params?.map(Number);
    if (shift) return modern ? tidy(shift) : shift;
  }
  // The other datums on this ellipsoid were made by satellite, and agree to a metre or two.
  if (modern) return [];
  throw new Unknown(
    `the datum ${label(datum)} needs a grid or a shift to WGS 84, which Drumlin does not have`,
  );
}

function label(datum: Datum): string {
  return JSON.stringify(bare(datum) || "unknown");
}

/** The step from one datum to another on the same body, or nothing if degrees stay as they are. */
export async function datumStep(from: Datum, to: Datum): Promise<Step | undefined> {
  if (await sameDatum(from, to)) return undefined;
  if (!onEarth(from)) throw new Unknown("they give their body different shapes");
  const shifts = [await shiftOf(from), await shiftOf(to)];
  if (shifts.every((shift) => shift.length === 0)) return undefined;
  const [source, target] = [from, to].map(({ a, b }, k) =>
    shifts[k].length
      ? `+proj=longlat +a=${a} +b=${b} +towgs84=${shifts[k]}`
      : "+proj=longlat +datum=WGS84"
  );
  const { forward } = (await library())(source, target);
  return (lon, lat) =>
    Number.isFinite(lon + lat)
      ? forward([lon - 360 * Math.round(lon / 360), lat]) as [number, number]
      : NOWHERE;
}
