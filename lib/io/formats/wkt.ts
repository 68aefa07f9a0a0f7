// Well-known text: how `.prj` and `.aux.xml` files spell a coordinate system.

import type { Crs } from "../../core/georeference.ts";
import { KEY, USER_DEFINED } from "./tiff/tags.ts";
import type { Vertical } from "./vertical.ts";

/** A GeoTIFF citation that starts like this holds the text of a system that has no keys. */
const CITED = "ESRI PE String = ";
const MAX_LENGTH = 2 ** 14;

const WGS_84 = `SPHEROID["WGS_1984",6378137.0,298.257223563]`;
const GRS_80 = `SPHEROID["GRS_1980",6378137.0,298.257222101]`;

/** The usual datums of elevation files. UTM zone n has the code `north` or `south` plus n. */
const DATUMS = [
  { epsg: 4326, name: "WGS_1984", shape: WGS_84, zones: 60, north: 32600, south: 32700 },
  { epsg: 4269, name: "North_American_1983", shape: GRS_80, zones: 23, north: 26900 },
  { epsg: 4258, name: "ETRS_1989", shape: GRS_80, zones: 37, north: 25800 },
];

/** Reads a system, as far as a cell's size on the ground depends on it, and keeps its text. */
export function crsIn(whole: string): Crs | undefined {
  const text = whole.slice(0, MAX_LENGTH);
  if (/^\s*Projection\s/i.test(text)) return listedCrs(text);
  const start = /(GEO[GD]|PROJ|LOCAL_)CR?S\[/.exec(text);
  if (!start) return undefined;
  const flat = closed(text.slice(start.index)).replace(/\s*[\r\n]\s*/g, "");
  const geographic = start[1].startsWith("GEO");
  const size = Number([...flat.matchAll(/UNIT\["[^"]*", ?([\d.]+)/g)].at(-1)?.[1]) || 1;
  const unit = geographic ? undefined : size;
  const bare = /^\w+\["(?:EPSG:(\d+)|unknown)"/.exec(flat);
  if (start[1] === "LOCAL_" || (bare && flat.includes(`DATUM["unknown"`))) {
    return { geographic, epsg: Number(bare?.[1]) || undefined, unit };
  }
  const code = /(?:AUTHORITY|ID)\["EPSG", ?"?(\d+)"?\] *\]$/.exec(flat)?.[1];
  return { geographic, epsg: Number(code) || codeByName(flat, unit), unit, keys: citing(flat) };
}

/** The unit and the direction of the heights, as far as the text gives them. */
export function verticalIn(whole: string): Vertical {
  const text = whole.slice(0, MAX_LENGTH);
  const start = /VERT(?:_?CS|CRS|ICALCRS)\[/.exec(text);
  if (!start) return { name: /^Zunits +(?!NO\b)(\w+)/im.exec(text)?.[1] };
  const vertical = closed(text.slice(start.index));
  const [, name, metres] = /UNIT\["([^"]*)"(?:,\s*([\d.]+))?/.exec(vertical) ?? [];
  const down = /AXIS\["[^"]*",\s*down|PARAMETER\["Direction",\s*-1/i.test(vertical);
  return { name, metres: Number(metres) || undefined, down };
}

/** ArcInfo's older form has a key and a value on each line. Its foot is the US survey foot. */
function listedCrs(text: string): Crs {
  const geographic = /^\s*Projection\s+GEOGRAPHIC/i.test(text);
  const unit = geographic ? undefined : /^Units\s+FEET/im.test(text) ? 1200 / 3937 : 1;
  return { geographic, unit, keys: citing(text.replace(/^Zunits.*/im, "Zunits NO")) };
}

/** A text up to the bracket that closes its first one. */
function closed(text: string): string {
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(/"[^"]*"|[[\]]/g)) {
    if (mark === "[") depth++;
    else if (mark === "]" && --depth === 0) return text.slice(0, index + 1);
  }
  return text;
}

function citing(text: string): Crs["keys"] {
  return { [KEY.model]: USER_DEFINED, [KEY.projectedCitation]: CITED + text };
}

/** ESRI's texts have no codes. A system without a `unit` is in degrees. */
function codeByName(text: string, unit?: number): number | undefined {
  if (/Mercator_Auxiliary_Sphere|Pseudo.Mercator/.test(text)) return 3857;
  const datum = /DATUM\["(?:D_)?([^"]*)"/.exec(text)?.[1] ?? "";
  if (unit === undefined) return codeOfSystem(datum);
  const [, zone, half] = /^PROJCS\["\w+_UTM_Zone_(\d+)([NS])"/.exec(text) ?? [];
  return unit === 1 ? codeOfSystem(datum, Number(zone), half === "N") : undefined;
}

/** The EPSG code of degrees on one of the usual datums, or of a UTM zone on it. */
export function codeOfSystem(name: string, zone?: number, north = true): number | undefined {
  const datum = DATUMS.find((datum) => datum.name === name);
  if (!datum || zone === undefined) return datum?.epsg;
  const first = north ? datum.north : datum.south;
  return first && zone >= 1 && zone <= datum.zones ? first + zone : undefined;
}

/** The text that GeoTIFF keys hold in place of a definition. */
export function citedText(keys: Crs["keys"]): string | undefined {
  const citation = String(keys?.[KEY.projectedCitation]);
  return citation.startsWith(CITED) ? citation.slice(CITED.length) : undefined;
}

/** A system in full, if it came as text or is one of the usual ones. */
export function fullText({ epsg = 0, keys }: Crs): string | undefined {
  const cited = citedText(keys);
  if (cited) return cited;
  const coded = (text: string) => `${text.slice(0, -1)},AUTHORITY["EPSG","${epsg}"]]`;
  for (const { epsg: own, name, shape, zones, north, south } of DATUMS) {
    const globe = globeText(`GCS_${name}`, `D_${name}`, shape);
    if (epsg === own) return coded(globe);
    if (epsg === 3857) {
      const values = { Central_Meridian: 0, Standard_Parallel_1: 0, Auxiliary_Sphere_Type: 0 };
      const kind = "Mercator_Auxiliary_Sphere";
      return coded(mapText(`${name}_Web_${kind}`, globe, kind, values));
    }
    for (const [half, first = NaN] of [["N", north], ["S", south]] as const) {
      const zone = epsg - first;
      if (!(zone >= 1 && zone <= zones)) continue;
      return coded(mapText(`${name}_UTM_Zone_${zone}${half}`, globe, "Transverse_Mercator", {
        False_Easting: 500000,
        False_Northing: half === "S" ? 10000000 : 0,
        Central_Meridian: 6 * zone - 183,
        Scale_Factor: 0.9996,
        Latitude_Of_Origin: 0,
      }));
    }
  }
}

/** A system's unit, and its code as a name, with no claim about its datum or projection. */
export function bareText({ geographic, epsg, unit = 1 }: Crs): string {
  const name = epsg ? `EPSG:${epsg}` : "unknown";
  if (geographic) return globeText(name, "unknown", WGS_84);
  return `LOCAL_CS["${name}",UNIT["${unit === 1 ? "metre" : "unknown"}",${unit}]]`;
}

/** Adds to a system's text that heights are metres, in a form that GDAL reads from a `.prj`. */
export function withMetres(text: string): string {
  if (/^\s*Projection\s/i.test(text)) {
    return text.replace(/^Zunits.*\r?\n?/im, "").replace(/\r?\n/, "$&Zunits METERS$&");
  }
  // ESRI's form, which more programs read, has no place for a local system.
  return text.startsWith("LOCAL_CS")
    ? `COMPD_CS["unknown",${text},VERT_CS["unknown",VERT_DATUM["unknown",2005],` +
      `UNIT["metre",1,AUTHORITY["EPSG","9001"]],AXIS["Up",UP]]]`
    : `${text},VERTCS["unknown",VDATUM["unknown"],PARAMETER["Vertical_Shift",0.0],` +
      `PARAMETER["Direction",1.0],UNIT["Meter",1.0]]`;
}

function globeText(name: string, datum: string, shape: string): string {
  return `GEOGCS["${name}",DATUM["${datum}",${shape}],PRIMEM["Greenwich",0.0],` +
    `UNIT["Degree",0.0174532925199433]]`;
}

function mapText(name: string, globe: string, kind: string, values: Record<string, number>) {
  const list = Object.entries(values).map(([key, value]) => `PARAMETER["${key}",${value}]`);
  return `PROJCS["${name}",${globe},PROJECTION["${kind}"],${list},UNIT["Meter",1.0]]`;
}
