import type { Crs, Transform } from "../../core/georeference.ts";
import type { Grid } from "../../core/grid.ts";
import { lazy } from "../../core/lazy.ts";

/** The text around the features of a GeoJSON file, which go on a line each. */
export interface Collection {
  readonly start: string;
  readonly end: string;
  /** What the user must be told, if the file cannot say where it lies. */
  readonly note?: string;
}

const WGS_84 = 4326;

/** From cells to map coordinates or, without any, to metres from the map's bottom left. */
export function transformOf({ height, cell, geo }: Grid): Transform {
  return geo?.transform ?? [0, cell[0], 0, height * cell[1], 0, -cell[1]];
}

/** A FeatureCollection in a map's system. */
export async function collectionOf({ geo }: Grid): Promise<Collection> {
  const text = geo?.crs && !geo.crs.epsg ? await systemText(geo.crs) : undefined;
  const name = nameOf(geo?.crs, text);
  const crs = name ? `"crs":${JSON.stringify({ type: "name", properties: { name } })},` : "";
  const note = geo
    ? "the coordinate system has no EPSG code to name it by, so set it where you open the file"
    : "the map has no georeference, so coordinates are metres from its bottom left";
  return {
    start: `{"type":"FeatureCollection",${crs}"features":[\n`,
    end: "\n]}\n",
    note: geo?.crs?.epsg || text ? undefined : note,
  };
}

/** A reader takes GeoJSON that names no system as WGS 84, so any other is named, even if unknown. */
function nameOf(crs: Crs | undefined, text?: string): string | undefined {
  if (crs?.epsg) return crs.epsg === WGS_84 ? undefined : `urn:ogc:def:crs:EPSG::${crs.epsg}`;
  if (text) return text;
  return crs?.geographic ? undefined : `LOCAL_CS["unknown",UNIT["metre",1]]`;
}

async function systemText(crs: Crs): Promise<string | undefined> {
  type Systems = typeof import("../../core/place/system.ts");
  return (await lazy<Systems>("lib/core/place/system.ts")).textOfSystem(crs);
}
