// Well-known text: how `.prj` and `.aux.xml` files spell a coordinate system.

import { citing, type Crs } from "../../core/georeference.ts";
import {
  childrenOf,
  codeOf,
  find,
  type Tree,
  treeOf,
  unitOf,
} from "../../core/place/systems/tree.ts";
import { codeOfSystem, globeText } from "../../core/place/systems/usual.ts";
import type { Vertical } from "./vertical.ts";

const MAX_LENGTH = 2 ** 14;

/** Reads a system's kind, unit and code, and keeps its text without what that says of heights. */
export function crsIn(whole: string): Crs | undefined {
  const text = whole.slice(0, MAX_LENGTH);
  if (/^\s*Projection\s/i.test(text)) return listedCrs(text);
  const start = /(GEO[GD]|PROJ|LOCAL_|ENG)CR?S\s*\[/.exec(text);
  if (!start) return undefined;
  const flat = withoutVertical(closed(text.slice(start.index)).replace(/\s*[\r\n]\s*/g, ""));
  const tree = treeOf(flat)!, geographic = start[1].startsWith("GEO");
  const size = unitOf(tree), degrees = Number(((size ?? NaN) * 180 / Math.PI).toPrecision(7));
  const unit = !geographic
    ? size ?? 1
    : degrees && degrees !== 1
    ? size! * 180 / Math.PI
    : undefined;
  // Some of the texts that we write have their code as their name.
  const bare = /^\w+\["(?:EPSG:(\d+)|unknown)"/.exec(flat);
  const unnamed = bare && flat.includes(`DATUM["unknown",SPHEROID["WGS_1984"`) && geographic;
  if (/LOCAL|ENG/.test(start[1]) || unnamed) {
    return { geographic, epsg: Number(bare?.[1]) || undefined, unit };
  }
  const epsg = codeOf(tree) ?? (Number(bare?.[1]) || codeByName(tree, unit));
  return { geographic, epsg, unit, keys: citing(flat) };
}

/** ESRI may put the vertical system inside the other. */
function withoutVertical(text: string): string {
  const start = /,\s*VERT_?CS\[/.exec(text)?.index;
  if (start === undefined) return text;
  return text.slice(0, start) + text.slice(start + closed(text.slice(start)).length);
}

/** ESRI's texts have no codes. A system without a `unit` is in degrees. */
function codeByName(tree: Tree, unit?: number): number | undefined {
  const datum = find(tree, /^DATUM$/)?.items[0]?.replace(/^D_/, "") ?? "";
  if (Number(find(tree, /^PRIMEM$/)?.items[1])) return undefined;
  if (tree.keyword.startsWith("GEO")) return unit ? undefined : codeOfSystem(datum);
  if (unit !== 1) return undefined;
  const [name = ""] = tree.items, method = find(tree, /^PROJECTION$/)?.items[0];
  const value = (key: RegExp) =>
    Number(childrenOf(tree, /^PARAMETER$/).find(({ items }) => key.test(items[0]))?.items[1] ?? 0);
  const [meridian, east] = [value(/^central_meridian/i), value(/^false_easting/i)];
  if (/Mercator_Auxiliary_Sphere|Pseudo.Mercator/.test(`${name} ${method}`)) {
    const earth = Number(find(tree, /^SPHEROID$/)?.items[1]) === 6378137;
    const moved = meridian || east || value(/^false_northing/i) || value(/^standard_parallel/i);
    return earth && !moved ? 3857 : undefined;
  }
  const [, zone, half] = /^\w+_UTM_Zone_(\d+)([NS])$/.exec(name) ?? [];
  const asNamed = meridian === 6 * Number(zone) - 183 && east === 500000;
  return asNamed ? codeOfSystem(datum, Number(zone), half === "N") : undefined;
}

/** ArcInfo's older form has a key and a value on each line. Its foot is the US survey foot. */
function listedCrs(text: string): Crs {
  const geographic = /^\s*Projection\s+GEOGRAPHIC/i.test(text);
  const [feet, seconds] = [/^Units\s+FEET/im, /^Units\s+DS\b/im].map((unit) => unit.test(text));
  const unit = geographic ? (seconds ? 1 / 3600 : undefined) : feet ? 1200 / 3937 : 1;
  return { geographic, unit, keys: citing(text.replace(/^Zunits.*/im, "Zunits NO")) };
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

/** A text up to the bracket that closes its first one. */
function closed(text: string): string {
  let depth = 0;
  for (const { 0: mark, index } of text.matchAll(/"[^"]*"|[[\]]/g)) {
    if (mark === "[") depth++;
    else if (mark === "]" && --depth === 0) return text.slice(0, index + 1);
  }
  return text;
}

/** A system's unit, and its code as a name, with no claim about its datum or projection. */
export function bareText({ geographic, epsg, unit = 1 }: Crs): string {
  const name = epsg ? `EPSG:${epsg}` : "unknown";
  if (geographic) return globeText(name, "unknown");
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
