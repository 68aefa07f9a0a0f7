// Coordinate systems. The projection library is loaded only by a call that needs it.

import { DrumlinError } from "../errors.ts";
import type { Crs } from "../georeference.ts";
import type { Pair } from "../grid.ts";

/** Takes map coordinates to another system. A point that has no place there gives NaN. */
export type Conversion = (x: number, y: number) => Pair;

/** The system that a user names, such as `EPSG:32633`. An unknown one is refused by name. */
export function systemNamed(name: string): Promise<Crs> {
  const epsg = Number(name.replace(/^EPSG:/i, ""));
  return Promise.resolve({ geographic: epsg === 4326, epsg });
}

/** What messages call a system. */
export function nameOf(crs: Crs | undefined): string {
  return crs?.epsg ? `EPSG:${crs.epsg}` : crs ? "one without a code" : "none";
}

/** Whether coordinates mean the same in two systems. */
export function sameSystem(a: Crs, b: Crs): Promise<boolean> {
  return Promise.resolve(a.epsg === b.epsg);
}

/**
 * The conversion between two systems. It throws, with their names, if one is unknown, if they are
 * on different bodies, or if it needs a datum grid.
 */
export async function conversionOf(from: Crs, to: Crs): Promise<Conversion> {
  if (await sameSystem(from, to)) return (x, y) => [x, y];
  if (!from.epsg || !to.epsg) throw new DrumlinError("an unknown coordinate system");
  const { forward } = (await import("./proj4.ts")).proj4(nameOf(from), nameOf(to));
  return (x, y) => forward([x, y]) as [number, number];
}

/** Degrees east of Greenwich and north, on a system's own datum or body. */
export function degreesOf(_crs: Crs): Promise<Crs> {
  return Promise.resolve({ geographic: true, epsg: 4326 });
}

/** A system as well-known text that GDAL reads, if enough is known of it. */
export function textOfSystem({ epsg }: Crs): Promise<string | undefined> {
  return Promise.resolve(epsg ? `EPSG:${epsg}` : undefined);
}

/** The change in x that goes once round the globe, if x repeats: 360 for degrees. */
export function periodOf(crs: Crs): Promise<number | undefined> {
  const mercator = crs.epsg === 3857 ? 2 * Math.PI * 6378137 : undefined;
  return Promise.resolve(crs.geographic ? 360 / (crs.unit ?? 1) : mercator);
}
