import { apply, type Crs } from "../../../lib/core/georeference.ts";
import type { Grid } from "../../../lib/core/grid.ts";
import type { Levels } from "./levels.ts";
import type { Polyline } from "./open_lines.ts";

/** The text of a file of contour lines. */
export interface Document {
  readonly start: string;
  /** The text of the next run of points. */
  run(run: Polyline): string;
  readonly between: string;
  readonly end: string;
}

const PAGE = 1024;
const WGS_84 = 4326;

/** Lines on a page of the ground's shape. Every fifth level is heavier. */
export function svg({ width, height, cell }: Grid, { interval, elevations }: Levels): Document {
  const perMetre = PAGE / Math.max(width * cell[0], height * cell[1]);
  const [perX, perY] = cell.map((size) => size * perMetre);
  const round = rounder(Math.min(perX, perY) / 20);
  const [right, bottom] = [width * perX, height * perY].map(round);
  let firstPoint = "";
  return {
    start: `<svg xmlns="http://www.w3.org/2000/svg" width="${right}" height="${bottom}" ` +
      `viewBox="0 0 ${right} ${bottom}" fill="none" stroke="#8a5a2b" stroke-width="0.6" ` +
      `stroke-linecap="round" stroke-linejoin="round">\n`,
    run({ level, points, first, last }) {
      const elevation = elevations[level];
      const heavy = Math.round(elevation / interval) % 5 === 0;
      const look = heavy ? ` class="index" stroke-width="1.4"` : "";
      const data = eachPoint(points, (x, y) => `${round(x * perX)},${round(y * perY)}`);
      if (first) firstPoint = data[0];
      const close = (!first || data.length > 2) && firstPoint === data.at(-1) ? "Z" : "";
      return (first ? `<path data-elevation="${elevation}"${look} d="M` : " ") + data.join(" ") +
        (last ? `${close}"/>` : "");
    },
    between: "\n",
    end: "\n</svg>\n",
  };
}

/** LineStrings in map coordinates or, without any, in metres from the map's bottom left. */
export function geojson(
  { height, cell, geo }: Grid,
  { elevations }: Levels,
  system?: string,
): Document {
  const transform = geo?.transform ?? [0, cell[0], 0, height * cell[1], 0, -cell[1]];
  const [, a, b, , c, d] = transform;
  const round = rounder(Math.min(Math.hypot(a, c), Math.hypot(b, d)) / 1000);
  const name = nameOf(geo?.crs, system);
  const crs = name ? `"crs":${JSON.stringify({ type: "name", properties: { name } })},` : "";
  return {
    start: `{"type":"FeatureCollection",${crs}"features":[\n`,
    run({ level, points, first, last }) {
      const feature = `{"type":"Feature","properties":{"elevation":${elevations[level]}},` +
        `"geometry":{"type":"LineString","coordinates":[`;
      const data = JSON.stringify(eachPoint(points, (x, y) => apply(transform, x, y).map(round)));
      return (first ? feature : ",") + data.slice(1, -1) + (last ? "]}}" : "");
    },
    between: ",\n",
    end: "\n]}\n",
  };
}

/** A reader takes GeoJSON that names no system as WGS 84, so any other is named, even if unknown. */
function nameOf(crs: Crs | undefined, text?: string): string | undefined {
  if (crs?.epsg) return crs.epsg === WGS_84 ? undefined : `urn:ogc:def:crs:EPSG::${crs.epsg}`;
  if (text) return text;
  return crs?.geographic ? undefined : `LOCAL_CS["unknown",UNIT["metre",1]]`;
}

/** Rounds to the fewest decimals that keep a step. */
function rounder(step: number): (value: number) => number {
  const scale = 10 ** Math.max(0, Math.ceil(-Math.log10(step)));
  return (value) => Math.round(value * scale) / scale;
}

function eachPoint<T>(points: number[], make: (x: number, y: number) => T): T[] {
  const made = [];
  for (let k = 0; k < points.length; k += 2) made.push(make(points[k], points[k + 1]));
  return made;
}
