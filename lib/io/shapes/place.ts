// Decides what a file's coordinates mean on a map.

import { DrumlinError, messageOf, UsageError } from "../../core/errors.ts";
import type { Crs } from "../../core/georeference.ts";
import type { Grid } from "../../core/grid.ts";
import { conversionOf, nameOf, systemNamed, textOfSystem } from "../../core/place/system.ts";
import { otherBody } from "../../core/place/systems/datums.ts";
import { WGS_84 } from "../../core/place/systems/definition.ts";
import { definitionOf } from "../../core/place/systems/resolve.ts";
import { type Feature, STRIDE } from "../../core/shapes/feature.ts";
import { shellLine } from "../../core/shell.ts";
import { counted, figure, quote } from "../../core/text.ts";
import { type Bounds, boundsOf, grown, meet, spanOf } from "./bounds.ts";
import { Collector } from "./collector.ts";
import { affine, outlineOf, project, type Projection, projectionOnto } from "./project.ts";

/** What a file says of its coordinates. */
export type Space =
  | { readonly format: "list" }
  | { readonly format: "GeoJSON" | "GPX"; readonly system?: string }
  /** Its coordinates are shares of its page. `aspect` is the page's width over its height. */
  | { readonly format: "SVG"; readonly aspect: number };

/** A file's features in a map's metres, with a count of those that were too far off to keep. */
interface Placed {
  readonly collector: Collector;
  readonly far: readonly Feature[];
}

const DEGREES: Crs = { geographic: true, epsg: 4326 };
const LOCAL = /^(LOCAL_CS|ENGCRS)\s*\[/i;
const AS_LIST =
  'a list such as [{"line": [[0, 10], [80, 45]]}] is always in metres from the top left';

/** Puts a file's features on a map. */
export async function place(
  read: Collector,
  space: Space,
  grid: Grid,
  note: (text: string) => void,
): Promise<readonly Feature[]> {
  if (space.format === "list") return read.features;
  const { collector, far } = space.format === "SVG"
    ? await placed(read, pageOnto(grid, space.aspect, read.file, note))
    : grid.geo
    ? await onPlacedMap(read, space.format === "GPX" ? "EPSG:4326" : space.system, grid, note)
    : await onPlainMap(read, space, grid, note);
  if (far.length > 0) {
    note(`left out ${counted(far.length, "shape")} far off the map, such as ${far[0].label}`);
  }
  collector.keep();
  return collector.features;
}

async function placed(read: Collector, projection: Projection): Promise<Placed> {
  const collector = new Collector(read.file, read.tools), far = [];
  try {
    for (const feature of read.features) {
      if (collector.due()) await read.tools.breathe();
      if (!await project(feature, projection, collector)) far.push(feature);
    }
  } finally {
    collector.release();
  }
  return { collector, far };
}

function pageOnto(grid: Grid, aspect: number, file: string, note: (text: string) => void) {
  if (grid.endless === true) {
    throw new UsageError(`an endless world has no edges to fit the page of ${file} to; ${AS_LIST}`);
  }
  const [, , width, height] = metresOf(grid);
  if (Math.abs(aspect * height / width - 1) > 0.01) {
    const [page, map] = [aspect, width / height].map((ratio) => `${figure(ratio, 3)}:1`);
    note(`stretched the page of ${file}, which is ${page}, over the map, which is ${map}`);
  }
  return affine([0, width, 0, 0, 0, height]);
}

async function onPlainMap(
  read: Collector,
  { format, system }: { format: string; system?: string },
  grid: Grid,
  note: (text: string) => void,
): Promise<Placed> {
  const map = metresOf(grid), { label } = read.features[0], bounds = boundsOfAll(read.features);
  const local = system !== undefined && LOCAL.test(system);
  if (!local && (system || isSpeck(read.features, format, spanOf(map)))) {
    const what = system ? `is in ${titleOf(system)}` : "seems to be in degrees";
    throw new UsageError(
      `${label} ${what}, at ${describe(bounds)}, but the map has no place on the earth; ` +
        `read the terrain from a file that has one, such as a GeoTIFF, or give metres: ${AS_LIST}`,
    );
  }
  if (local && grid.endless === true) {
    throw new UsageError(
      `${label} is measured from a map's bottom left, which an endless world lacks; ${AS_LIST}`,
    );
  }
  const unit = Number(/UNIT\s*\["[^"]*",\s*([\d.]+)/.exec(system ?? "")?.[1] ?? 1);
  const found = await placed(
    read,
    affine(local ? [0, unit, 0, map[3], 0, -unit] : [0, 1, 0, 0, 0, 1]),
  );
  if (!grid.endless && !lands(found, grid)) {
    throw new UsageError(
      `${missing(read)}, and the map, which has no place on the earth, at ${describe(map)}, ` +
        `in metres from its ${local ? "bottom" : "top"} left`,
    );
  }
  if (format === "GPX") note(`took ${read.file} as metres, since the map has no place`);
  return found;
}

/** Whether coordinates look like degrees, and would make next to nothing as metres. */
function isSpeck(features: readonly Feature[], format: string, side: number): boolean {
  const bounds = boundsOfAll(features), span = spanOf(bounds);
  if (!mayBeDegrees(bounds)) return false;
  // Nobody types a place in metres to a tenth of a millimetre.
  const isFine = (value: number) => Math.abs(value * 1000 - Math.round(value * 1000)) > 1e-6;
  const measured = format === "GPX" ||
    features.some(({ paths }) => paths[0].some((value, k) => k % STRIDE < 2 && isFine(value)));
  return measured ? span < Math.min(10, side / 50) : span > 0 && span < Math.min(1, side / 100);
}

async function onPlacedMap(
  read: Collector,
  system: string | undefined,
  grid: Grid,
  note: (text: string) => void,
): Promise<Placed> {
  const { crs } = grid.geo!, { label } = read.features[0], bounds = boundsOfAll(read.features);
  const datum = (await definitionOf(crs))?.datum, own = await projectionOnto(grid);
  const from = await sourceOf(system, crs, label);
  // With no name, it is WGS 84 by the standard, or else the map's own coordinates.
  const standard = !system && datum && !otherBody(datum, WGS_84) ? DEGREES : undefined;
  const source = from ?? standard, fits = !source?.geographic || mayBeDegrees(bounds, source.unit);
  const asOwn = !from && !(standard && crs!.geographic) ? await placed(read, own) : undefined;
  const ownLands = asOwn && lands(asOwn, grid);
  let projection: Projection | undefined;
  try {
    projection = source && await projectionOnto(grid, source);
  } catch (error) {
    if (!(error instanceof DrumlinError)) throw error;
    if (from || (fits && !ownLands)) throw await unconverted(label, error, crs!);
  }
  const found = projection && fits ? await placed(read, projection) : undefined;
  if (found && lands(found, grid)) {
    // On a map of the whole world, degrees taken as metres land too, but as a speck.
    if (!ownLands || spanOf(outlineOf(grid)) > 1000 * 360) {
      if (from && !crs) note(`took the map, which names no system, to be in ${titleOf(system!)}`);
      return found;
    }
    throw new UsageError(
      `${label} lands on the map both as WGS 84 and as ${nameOf(crs)}; add to ${read.file} ` +
        `"crs": {"type": "name", "properties": {"name": "EPSG:4326"}}, or the map's system`,
    );
  }
  if (ownLands) {
    if (standard) {
      note(`took ${read.file}, which names no system, to be in the map's ${nameOf(crs)}`);
    }
    return asOwn;
  }

  const [x0, y0, x1, y1] = bounds, swapped: Bounds = [y0, x0, y1, x1];
  const inSource = projection && crs && outlineOf(grid, await conversionOf(crs, source!));
  const maps = [outlineOf(grid), ...inSource && !inSource.some(Number.isNaN) ? [inSource] : []];
  const [here, there] = maps.map(describe);
  const advice = maps.some((map) => meet(swapped, map))
    ? "; x and y seem to be swapped: longitude or easting comes first"
    : from && meet(bounds, maps[0])
    ? "; its numbers fit the map's system, so it may name the wrong one"
    : from && !fits
    ? "; its numbers are too large for degrees, so it names the wrong system; name the right one with: " +
      "ogr2ogr -a_srs EPSG:CODE OUT.geojson IN.geojson"
    : meet(bounds, metresOf(grid)) && !mayBeDegrees(bounds)
    ? `; on a map with a place, GeoJSON is in map coordinates, but ${AS_LIST}`
    : system
    ? ""
    : "; if it is in another system, name that with: ogr2ogr -a_srs EPSG:CODE OUT.geojson IN.geojson";
  throw new UsageError(
    `${missing(read)}${system ? ` in ${titleOf(system)}` : ""}, and the map at ${here} in ` +
      (crs ? nameOf(crs) : "a system that it does not name") +
      (there && there !== here ? `, which is ${there} in ${nameOf(source)}` : "") + advice,
  );
}

/** The system that a file names, unless that is a local one, which can only be the map's own. */
async function sourceOf(system: string | undefined, map: Crs | undefined, label: string) {
  if (system === undefined || LOCAL.test(system)) return undefined;
  if (map && (system === nameOf(map) || (!map.epsg && system === await textOfSystem(map)))) {
    return map;
  }
  try {
    return await systemNamed(system);
  } catch (error) {
    throw error instanceof DrumlinError ? await unconverted(label, error, map) : error;
  }
}

async function unconverted(label: string, error: Error, map?: Crs): Promise<UsageError> {
  // The advice after the reason is for rasters.
  const [reason] = messageOf(error).split("; ");
  const target = map && (map.epsg ? nameOf(map) : await textOfSystem(map));
  const advice = target &&
    `; convert it with: ${shellLine(["ogr2ogr", "-t_srs", target, "OUT.geojson", "IN"])}`;
  return new UsageError(`${label} cannot be put on the map: ${reason}${advice ?? ""}`);
}

/** Whether any feature is on the map, around it, or near enough for its width to matter. */
function lands({ collector }: Placed, grid: Grid): boolean {
  const map = metresOf(grid), near = grown(map, spanOf(map) / 10);
  return collector.features.some(({ paths }) => meet(boundsOf(paths), near));
}

function missing({ features }: Collector): string {
  const [{ label }] = features, where = describe(boundsOfAll(features));
  return features.length === 1
    ? `${label} misses the map: it lies at ${where}`
    : `${label} misses the map, as does the rest of the file: it lies at ${where}`;
}

function mayBeDegrees([west, south, east, north]: Bounds, unit = 1): boolean {
  return Math.max(-west, east) * unit <= 361 && Math.max(-south, north) * unit <= 90.001;
}

function metresOf({ width, height, cell }: Grid): Bounds {
  return [0, 0, width * cell[0], height * cell[1]];
}

function boundsOfAll(features: readonly Feature[]): Bounds {
  return boundsOf(features.flatMap(({ paths }) => paths));
}

function describe([left, low, right, high]: Bounds): string {
  const range = (from: number, to: number) =>
    figure(from, 7) + (from === to ? "" : ` to ${figure(to, 7)}`);
  return `x ${range(left, right)}, y ${range(low, high)}`;
}

function titleOf(system: string): string {
  return /^\w+:\d+$/.test(system) ? system : quote(/"([^"]*)"/.exec(system)?.[1] ?? system);
}
