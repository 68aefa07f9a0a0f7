import type { Tools } from "../model/definition.ts";
import type { Crs, Transform } from "../model/georeference.ts";
import type { Grid, Pair } from "../model/grid.ts";
import type { Raster } from "./format.ts";
import { groundCell } from "./ground.ts";
import type { Size } from "./rasters.ts";

/** Where a north-up map lies, in its own coordinates: two outer edges, and a cell's size. */
export interface Placing {
  west: number;
  south: number;
  step: Pair;
}

/** The cell and position that a placing stands for. A corner at 0, 0 is how files say "nowhere". */
export function placed(
  { west, south, step }: Placing,
  { width, height }: Size,
  crs?: Crs,
): Pick<Raster, "cell" | "geo"> {
  if (!crs && west === 0 && south === 0) return { cell: step };
  const transform: Transform = [west, step[0], 0, south + height * step[1], 0, -step[1]];
  const geo = crs ? { transform, crs } : { transform };
  return { cell: groundCell(geo, width, height), geo };
}

/** The placing to write. A map that lies nowhere, or not north up, gets a corner at 0, 0. */
export function placingOf({ geo, cell, height }: Grid): Placing & { crs?: Crs } {
  const [west, a, b, north, c, d] = geo?.transform ?? [0, 0, 0, 0, 0, 0];
  if (!(a > 0 && d < 0 && b === 0 && c === 0)) return { west: 0, south: 0, step: cell };
  return { west, south: north + height * d, step: [a, -d], crs: geo?.crs };
}

/** Whether a placing could be in degrees of longitude and latitude. */
export function fitsGlobe({ west, south, step: [x, y] }: Placing, { width, height }: Size) {
  const [east, north] = [west + width * x, south + height * y];
  return west >= -180 - x && east <= 360 + x && south >= -90 - y && north <= 90 + y &&
    Math.abs(south + north) < 180;
}

/** Like `placed`, for a file that names no unit: small cells at a place on the globe are degrees. */
export function placedByGuess(
  placing: Placing,
  size: Size,
  note: Tools["note"],
): Pick<Raster, "cell" | "geo"> {
  const { west, south, step: [x, y] } = placing;
  // Surveys of a flume or a model have small cells too, but they count from their own corner.
  const local = Math.abs(west) <= x && Math.abs(south) <= y;
  const global = south < -80 && Math.abs(size.width * x - 360) <= x;
  if (!fitsGlobe(placing, size) || !(global || Math.max(x, y) < (local ? 0.001 : 0.5))) {
    return placed(placing, size);
  }
  note("its coordinates look like degrees (if they are metres, give --cell)", { degrees: true });
  return placed(placing, size, { geographic: true });
}
