// GeoJSON, as in RFC 7946, with the `crs` member of the 2008 specification.

import { UsageError } from "../../core/errors.ts";
import { isPlainObject } from "../../core/options/option.ts";
import { type Feature, MAX_COORDINATE, STRIDE } from "../../core/shapes/feature.ts";
import { counted, quote, suggestion } from "../../core/text.ts";
import { type Collector, MAX_DEPTH } from "./collector.ts";
import { isBlank, nameIn, sizesOf } from "./properties.ts";

type Json = Record<string, unknown>;

/** A point, a line or a polygon, with the positions of each of its paths still unchecked. */
interface Part {
  kind: Feature["kind"];
  paths: unknown[][];
}

const KINDS = new Map<unknown, Feature["kind"]>([
  ["Point", "point"],
  ["MultiPoint", "point"],
  ["LineString", "line"],
  ["MultiLineString", "line"],
  ["Polygon", "polygon"],
  ["MultiPolygon", "polygon"],
]);

/** Keys that mark a feature of OpenStreetMap, whose `height` is the thing's own, from foot to top. */
const OSM_KEYS = [
  "osm_id",
  "osm_way_id",
  "@id",
  "aerialway",
  "amenity",
  "barrier",
  "bridge",
  "building",
  "building:part",
  "highway",
  "historic",
  "leisure",
  "man_made",
  "natural",
  "power",
  "railway",
  "tourism",
  "tunnel",
  "waterway",
];

/** Collects the features of some GeoJSON objects. It gives the system that they name, if any. */
export async function readGeoJson(
  objects: readonly unknown[],
  collector: Collector,
): Promise<string | undefined> {
  let system: string | undefined, number = 0;
  // PostGIS puts a `crs` in each geometry.
  const noteSystem = ({ crs }: Json, label: string) => {
    const named = crs === undefined || crs === null ? system : systemIn(crs, label);
    if (named === (system ??= named)) return;
    throw new UsageError(`${label} is in ${quote(named)}, but the rest is in ${quote(system)}`);
  };
  for (const object of objects) {
    let members = [object];
    if (isPlainObject(object) && object.type === "FeatureCollection") {
      noteSystem(object, collector.file);
      if (!Array.isArray(object.features)) {
        throw new UsageError(`${collector.file} is a FeatureCollection with no list of features`);
      }
      members = object.features;
    }
    for (const member of members) {
      if (collector.due(8)) await collector.tools.breathe();
      await readFeature(member, ++number, collector, noteSystem);
    }
  }
  return system;
}

async function readFeature(
  member: unknown,
  number: number,
  collector: Collector,
  noteSystem: (object: Json, label: string) => void,
): Promise<void> {
  const feature = isPlainObject(member) ? member : {};
  const properties = isPlainObject(feature.properties) ? feature.properties : {};
  // Shapefiles have WIDTH, and KML has Name.
  const property = (key: string) =>
    properties[key] ?? properties[key[0].toUpperCase() + key.slice(1)] ??
      properties[key.toUpperCase()];
  const name = nameIn(property("name")), label = collector.labelOf("feature", number, name);
  noteSystem(feature, label);
  if (!collector.wants([name, nameIn(feature.id)], [nameIn(property("layer"))])) return;
  const parts: Part[] = [];
  const isFeature = feature.type === "Feature" || "geometry" in feature;
  const gather = (geometry: unknown, depth: number): void => {
    if (geometry === undefined || geometry === null) return;
    if (!isPlainObject(geometry)) {
      throw new UsageError(`${label} has ${quote(geometry)} where a geometry should be`);
    }
    if (depth > MAX_DEPTH) throw new UsageError(`${label} nests more than ${MAX_DEPTH} deep`);
    noteSystem(geometry, label);
    if (geometry.type !== "GeometryCollection") return addParts(geometry, parts, label);
    for (const one of listIn(geometry.geometries, label)) gather(one, depth + 1);
  };
  gather(isFeature ? feature.geometry : member, 0);
  if (parts.length === 0) throw new UsageError(`${label} has no geometry`);

  let points = 0, n = 0;
  for (const { paths } of parts) for (const path of paths) points += path.length;
  collector.expect(points);
  const { own, fill } = sizesOf(
    {
      width: widthIn(property, points, label, collector),
      height: heightIn(property, parts, label, collector),
      smooth: property("smooth"),
    },
    points,
    label,
    collector,
  );
  for (const [index, { kind, paths: lists }] of parts.entries()) {
    const part = parts.length > 1 ? `part ${index + 1} of ${label}` : label, paths = [];
    for (const positions of lists) {
      const path = new Float64Array(STRIDE * positions.length).fill(NaN);
      for (let k = 0; k < positions.length; k++) {
        if (collector.due()) await collector.tools.breathe();
        const position = positions[k];
        if (!Array.isArray(position) || !isCoordinate(position[0]) || !isCoordinate(position[1])) {
          throw new UsageError(
            `${part} has ${quote(position)} where a point should be: two numbers, each within ` +
              `±${MAX_COORDINATE.toExponential()}`,
          );
        }
        path[STRIDE * k] = position[0], path[STRIDE * k + 1] = position[1];
        fill(path, STRIDE * k, n++);
      }
      if (kind === "line" && positions.length < 2) {
        throw new UsageError(`${part} is a line of only one point`);
      }
      paths.push(kind === "polygon" ? ringOf(path, paths.length, part) : path);
    }
    collector.add({ kind, label: part, ...name && { name }, ...own, paths });
  }
}

/** A feature's `widths`, as `lines` writes them, or else its `width`. */
function widthIn(
  property: (key: string) => unknown,
  points: number,
  label: string,
  collector: Collector,
): unknown {
  const text = property("widths");
  if (typeof text !== "string" || isBlank(text) || !collector.uses("width")) {
    return property("width");
  }
  const widths = text.split(";").slice(0, -1);
  if (widths.length === points) return widths;
  // A shapefile cuts long text short, and an editor adds and removes points.
  collector.tell(
    "widths",
    `left out the widths of ${label} and any like it, as it has ` +
      `${widths.length} for ${counted(points, "point")}; its one width holds`,
  );
  return property("width");
}

/** A feature's height, or its third coordinates if it says that they are its heights. */
function heightIn(
  property: (key: string) => unknown,
  parts: readonly Part[],
  label: string,
  collector: Collector,
): unknown {
  if (!collector.uses("height")) return undefined;
  const meant = property("drumlin:height"), height = property("height");
  if (!isBlank(meant)) return meant;
  if (!isBlank(height)) {
    const key = OSM_KEYS.find((key) => !isBlank(property(key)) && property(key) !== "no");
    if (!key) return height;
    collector.tell(
      "height",
      `left out the height of ${label} and any like it: beside the tag ${quote(key)} ` +
        `it is the thing's own, not the ground's; to use it, name it "drumlin:height"`,
    );
  }
  if (property("height_in") !== "z") return undefined;
  return parts.flatMap(({ paths }) => paths.flat()).map((position) => {
    if (Array.isArray(position) && position.length > 2) return position[2];
    throw new UsageError(
      `${label} has a height_in of "z", but no third coordinate in ${quote(position)}`,
    );
  });
}

function addParts({ type, coordinates }: Json, parts: Part[], label: string): void {
  const kind = KINDS.get(type);
  if (!kind) {
    const advice = type === "Topology"
      ? "; convert TopoJSON with: ogr2ogr OUT.geojson IN.json"
      : suggestion(typeof type === "string" ? type : "", [...KINDS.keys()] as string[]);
    const what = type === undefined ? "has no type" : `has the type ${quote(type)}`;
    throw new UsageError(`${label} ${what}, so it is no GeoJSON geometry${advice}`);
  }
  const all = listIn(coordinates, label);
  for (const one of (type as string).startsWith("Multi") ? all : [all]) {
    const list = listIn(one, label);
    if (list.length === 0) continue;
    const paths = kind === "point" ? [[list]] : kind === "line" ? [list] : list;
    parts.push({ kind, paths: paths.map((path) => listIn(path, label)) });
  }
}

function listIn(value: unknown, label: string): unknown[] {
  if (Array.isArray(value)) return value;
  if (value === undefined || value === null) return [];
  throw new UsageError(`${label} has ${quote(value)} where a list should be`);
}

function isCoordinate(value: unknown): value is number {
  return typeof value === "number" && Math.abs(value) <= MAX_COORDINATE;
}

/** A closed path without its last point. */
function ringOf(path: Float64Array, index: number, label: string): Float64Array {
  const count = path.length / STRIDE, last = path.length - STRIDE;
  const broken = `${label} has a broken ring: ${index ? `hole ${index}` : "its outline"}`;
  if (count >= 3 && (path[0] !== path[last] || path[1] !== path[last + 1])) {
    const [start, end] = [0, last].map((at) => `[${path[at]}, ${path[at + 1]}]`);
    throw new UsageError(`${broken} is not closed, as it starts at ${start} and ends at ${end}`);
  }
  if (count < 4) {
    throw new UsageError(
      `${broken} has ${counted(count, "point")}, but needs three and then the first again`,
    );
  }
  return path.subarray(0, last);
}

/** A `crs` member as "EPSG:32633", or else as it is spelled. */
function systemIn(crs: unknown, label: string): string {
  const { name, code } = isPlainObject(crs) && isPlainObject(crs.properties)
    ? crs.properties
    : { name: crs, code: undefined };
  const text = typeof name === "string" ? name.trim() : nameIn(code)?.replace(/^(?=\d)/, "EPSG:");
  if (!text) {
    throw new UsageError(
      `${label} has a crs that names no system; write it as ` +
        `{"type": "name", "properties": {"name": "EPSG:32633"}}`,
    );
  }
  if (text.includes("[")) return text;
  const ogc = /CRS:?(84|83|27)h?$/i.exec(text)?.[1];
  if (ogc) return `EPSG:${{ 84: 4326, 83: 4269, 27: 4267 }[ogc]}`;
  // A URN or a URL has a version before the code, and a compound one has the horizontal part first.
  const [, authority, number] = /(EPSG|ESRI)(?:[:/][\d.]*[:/]|:|\.xml#)(\d+)/i.exec(text) ?? [];
  if (!authority) return text;
  // 4979 is WGS 84 with heights.
  return `${authority.toUpperCase()}:${number === "4979" ? 4326 : number}`;
}
