import type { Crs, Transform } from "../../../core/georeference.ts";
import { codeOfSystem } from "../../../core/place/systems/usual.ts";
import { KEY } from "../tiff/tags.ts";
import { metresIn } from "../tiff/units.ts";
import type { EnviHeader, HeaderKeys } from "./header.ts";

/** By `data type`. The others are complex. */
const TYPES: Record<number, string | undefined> = {
  1: "u1",
  2: "i2",
  3: "i4",
  4: "f4",
  5: "f8",
  12: "u2",
  13: "u4",
  14: "i8",
  15: "u8",
};

const DATUMS: [RegExp, string][] = [
  [/^wgs.?84$/i, "WGS_1984"],
  [/^north america 1983$/i, "North_American_1983"],
  [/^north america 1927$/i, "North_American_1927"],
];

/** Reads a header in ENVI's dialect. */
export function enviHeader(keys: HeaderKeys): EnviHeader {
  const [width, height, bands] = [
    keys.count("samples"),
    keys.count("lines"),
    keys.count("bands", 1),
  ];
  const code = keys.count("data type");
  const type = TYPES[code] ?? keys.refuse(`its data type, ${code}, is not one of real numbers`);
  if (keys.number("file compression")) keys.refuse("its data is gzipped; use gdal_translate");
  if (keys.list("major frame offsets")?.some(Number)) {
    keys.refuse("its rows have frame offsets; use gdal_translate");
  }
  const layout = keys.text("interleave")?.toLowerCase() ?? "bsq";
  const order = keys.number("byte order");
  return {
    width,
    height,
    bands,
    type,
    endian: order === undefined ? undefined : order ? "big" : "little",
    start: keys.count("header offset", 0, 0),
    strides: keys.strides(layout, width, height, bands, Number(type[1])),
    nodata: keys.number("data ignore value"),
    wkt: keys.text("coordinate system string"),
    unit: keys.text("data units"),
    scales: keys.list("data gain values")?.map(Number),
    offsets: keys.list("data offset values")?.map(Number),
    names: keys.list("band names"),
    ...mapInfo(keys),
  };
}

/** The projection, a pixel counted from 1, its place, a cell's size, and then named values. */
function mapInfo(keys: HeaderKeys): Pick<EnviHeader, "transform" | "crs"> {
  const items = keys.list("map info");
  if (!items) return {};
  const named = (name: string) =>
    items.find((item) => item.toLowerCase().startsWith(name))?.split("=")[1]?.trim();
  const [column, row, east, north, x, y] = items.slice(1, 7).map(Number);
  const degrees = Number(named("rotation") ?? 0);
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of(degrees * Math.PI / 180));
  const [west, top] = [east - (column - 1) * x, north + (row - 1) * y];
  // As in GDAL, half a turn stands for a map that is stored south up.
  const transform: Transform = Math.abs(degrees) === 180
    ? [west, x, 0, top, 0, y]
    : [west, cos * x, sin * x, top, sin * y, -cos * y];
  if (!transform.every(Number.isFinite) || x * y === 0) keys.refuse("its map info is malformed");
  return { transform, crs: systemIn(items, named("units")) };
}

function systemIn(items: string[], units = ""): Crs | undefined {
  const [projection, , , , , , , zone, half] = items;
  const datum = DATUMS.find(([name]) => items.some((item) => name.test(item)))?.[1] ?? "";
  if (/^geographic/i.test(projection) || /^degrees$/i.test(units)) {
    return { geographic: true, epsg: codeOfSystem(datum) };
  }
  const unit = metresIn(units) ?? 1;
  if (/^arbitrary/i.test(projection) && unit === 1) return undefined;
  const utm = /^utm$/i.test(projection) && unit === 1;
  const epsg = utm ? codeOfSystem(datum, Number(zone), /^n/i.test(half ?? "")) : undefined;
  // These are true to scale. Any other is kept by its name, as a projection that is unknown.
  if (/^(utm|state plane|arbitrary)/i.test(projection)) return { geographic: false, epsg, unit };
  return { geographic: false, unit, keys: { [KEY.model]: 1, [KEY.citation]: projection } };
}
