// Files of shapes. The format is told by the content, and each reader is loaded when it is needed.

import { legacyHookDecode } from "npm:@exodus/bytes@1.16.0/encoding-lite.js";
import type { Tools } from "../../core/definition.ts";
import { UsageError } from "../../core/errors.ts";
import { lazy } from "../../core/lazy.ts";
import { isPlainObject, type OpenShapes } from "../../core/options/option.ts";
import { checkPointCount } from "../../core/shapes/path.ts";
import { shellLine } from "../../core/shell.ts";
import { splitPick } from "../../core/terrain.ts";
import { fileLabel, quote } from "../../core/text.ts";
import { openBytes } from "../files/bytes.ts";
import { Collector, type Wanted } from "./collector.ts";
import { readGeoJson } from "./geojson.ts";
import { featuresOf, SHAPE_LIST } from "./inline.ts";
import { jsonValues } from "./json.ts";
import { place, type Space } from "./place.ts";

/** The largest file of shapes. */
export const MAX_BYTES = 2 ** 28;

/** Formats that are left to GDAL, by how their files start. */
const FOREIGN: readonly [title: string, start: string][] = [
  ["a shapefile", "\0\0\x27\x0a"],
  ["a GeoPackage", "SQLite format 3\0"],
  ["FlatGeobuf", "fgb\x03"],
  ["a zip archive, such as KMZ or a zipped shapefile", "PK\x03\x04"],
];

/** Parses a file of shapes, given by its path or its bytes, or a GeoJSON object. */
export async function readShapes(
  value: string | Uint8Array | { type: string },
  tools: Tools,
  uses?: Wanted["uses"],
): Promise<OpenShapes> {
  const split = typeof value === "string" ? splitPick(value, tools.host.files) : undefined;
  const given = split?.path ?? value, pick = split?.pick;
  const isFile = typeof given === "string" || given instanceof Uint8Array;
  const collector = new Collector(isFile ? fileLabel(given) : "the GeoJSON", tools, { pick, uses });
  let space: Space;
  try {
    space = isFile
      ? await readFile(given, collector)
      : { format: "GeoJSON", system: await readGeoJson([given], collector) };
  } finally {
    collector.release();
  }
  if (collector.features.length === 0 && pick !== undefined) throw collector.nothingPicked();
  if (collector.features.length === 0 && space.format !== "list") {
    throw new UsageError([`${collector.file} has no shapes`, ...collector.notes].join("; "));
  }
  checkPointCount(collector.features, collector.file);
  collector.keep();
  return (grid, note) => {
    for (const text of collector.notes) note(text);
    return place(collector, space, grid, note);
  };
}

async function readFile(file: string | Uint8Array, collector: Collector): Promise<Space> {
  const foreign = (title: string, path = typeof file === "string" && file !== "-" ? file : "IN") =>
    new UsageError(
      `${collector.file} is ${title}, and shapes are GeoJSON, GPX or SVG; convert it with: ` +
        shellLine(["ogr2ogr", "-t_srs", "EPSG:4326", "OUT.geojson", path]),
    );
  const text = await textOf(file, collector, foreign), start = /\S/.exec(text)?.[0];
  if (!start) throw new UsageError(`${collector.file} is empty`);
  if ("{[/".includes(start)) return await readJson(text, collector);
  if (start !== "<") {
    throw new UsageError(
      `${collector.file} is not GeoJSON, GPX or SVG: it starts with ` +
        quote(text.trimStart().slice(0, 20)),
    );
  }
  const { readXml } = await lazy<typeof import("./xml.ts")>("lib/io/shapes/xml.ts");
  return await readXml(text.trimStart(), collector, async (root) => {
    if (root === "gpx") {
      return (await lazy<typeof import("./gpx.ts")>("lib/io/shapes/gpx.ts")).gpxReader(collector);
    }
    if (root === "svg") {
      const { svgReader } = await lazy<typeof import("./svg/read.ts")>("lib/io/shapes/svg/read.ts");
      return svgReader(collector);
    }
    throw foreign(root === "kml" ? "KML" : `XML with the root ${quote(root)}`);
  });
}

async function textOf(
  file: string | Uint8Array,
  collector: Collector,
  foreign: (title: string, path?: string) => Error,
): Promise<string> {
  const bytes = await openBytes(file, collector.tools);
  try {
    const head = String.fromCharCode(...bytes.at(0, 256));
    const [title] = FOREIGN.find(([, start]) => head.startsWith(start)) ?? [];
    const zipped = typeof file === "string" && /\.zip$/i.test(file);
    if (title) throw foreign(title, zipped ? `/vsizip/${file}` : undefined);
    if (head.startsWith("\x1f\x8b")) {
      throw new UsageError(`${bytes.label} is compressed; unpack it with gunzip, or save it plain`);
    }
    if (bytes.length > MAX_BYTES) {
      throw new UsageError(
        `${bytes.label} is past the limit of ${MAX_BYTES / 2 ** 20} MiB for a file of shapes`,
      );
    }
    // The bytes, and up to two for each character.
    collector.hold(3 * bytes.length);
    // A declaration that can be read a byte at a time is not in UTF-16, whatever it says.
    const encoding = /^\s*<\?xml[^>]*encoding\s*=\s*["'](?!utf-?16)([\w-]+)/i.exec(head)?.[1];
    const all = bytes.at(0, bytes.length);
    try {
      return legacyHookDecode(all, encoding);
    } catch {
      throw new UsageError(
        `${bytes.label} is in the encoding ${quote(encoding)}; save it as UTF-8`,
      );
    }
  } finally {
    bytes.close();
  }
}

async function readJson(text: string, collector: Collector): Promise<Space> {
  const values = (await jsonValues(text, collector)).flat(), [first] = values;
  if (isPlainObject(first) && ("type" in first || "geometry" in first || "features" in first)) {
    return { format: "GeoJSON", system: await readGeoJson(values, collector) };
  }
  const shapes = SHAPE_LIST.accept(values, collector.file)!;
  for (const feature of featuresOf(shapes, ` of ${collector.file}`)) {
    if (collector.wants([feature.name])) collector.add(feature);
  }
  return { format: "list" };
}
