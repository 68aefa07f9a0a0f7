import type { Tools } from "../../core/definition.ts";
import type { Crs, Georeference, Transform } from "../../core/georeference.ts";
import type { Grid, Pair } from "../../core/grid.ts";
import { lazy } from "../../core/lazy.ts";
import { figure } from "../../core/text.ts";
import type { Raster } from "./format.ts";
import type { Size } from "./rasters.ts";

/** Along a meridian, to within 0.6%. */
export const METRES_PER_DEGREE = 111133;

/** The system of a file that names none, but seems to be in degrees. It is known by identity. */
export const GUESSED_DEGREES: Crs = { geographic: true };

/** Where a north-up map lies, in its own coordinates: two outer edges, and a cell's size. */
export interface Placement {
  west: number;
  south: number;
  step: Pair;
  crs?: Crs;
}

/**
 * The position that a placement stands for, or else its cell. A corner at 0, 0 is how files say "nowhere".
 */
export function placed(
  { west, south, step }: Placement,
  { height }: Size,
  crs?: Crs,
): Pick<Raster, "cell" | "geo"> {
  if (!crs && west === 0 && south === 0) return { cell: step };
  const transform: Transform = [west, step[0], 0, south + height * step[1], 0, -step[1]];
  return { geo: crs ? { transform, crs } : { transform } };
}

/** The placement to write. A map that lies nowhere, or not north up, gets a corner at 0, 0. */
export function placementOf(grid: Grid): Placement {
  const { geo, cell, height } = grid;
  const [west, a, b, north, c, d] = geo?.transform ?? [0, 0, 0, 0, 0, 0];
  const nowhere = { west: 0, south: 0, step: cell };
  if (!(a > 0 && d < 0 && b === 0 && c === 0)) return nowhere;
  // These formats have no angle but the degree.
  if (geo?.crs?.geographic && (geo.crs.unit ?? 1) !== 1) return nowhere;
  const placement: Placement = { west, south: north + height * d, step: [a, -d] };
  const degrees = fitsGlobe(placement, grid) &&
    Math.abs(cell[1] / -d / METRES_PER_DEGREE - 1) < 0.01;
  return { ...placement, crs: geo?.crs ?? (degrees ? { geographic: true } : undefined) };
}

/** Says what a file with this placement does not keep of a grid. */
export async function reportPlacement(
  placement: Placement,
  grid: Grid,
  note: Tools["note"],
): Promise<void> {
  const { geo } = placed(placement, grid, placement.crs);
  if (grid.geo && !geo && (grid.geo.crs || grid.geo.transform[0])) {
    note("no position, as this format needs north up and a usual unit (a GeoTIFF keeps it)");
  }
  const cell = geo?.crs
    ? await (await lazy<typeof import("../../core/place/ground.ts")>("lib/core/place/ground.ts"))
      .groundCell(geo, grid.width, grid.height)
    : placement.step;
  if (cell.some((size, axis) => Math.abs(size / grid.cell[axis] - 1) > 0.01)) {
    const [implied, own] = [cell, grid.cell].map((pair) => pair.map((size) => figure(size)));
    note(`its position implies cells of ${implied.join(" × ")} m, so read it with --cell ${own}`);
  }
}

/** Whether a placement could be in degrees of longitude and latitude. */
export function fitsGlobe({ west, south, step: [x, y] }: Placement, { width, height }: Size) {
  const [east, north] = [west + width * x, south + height * y];
  return west >= -180 - x && east <= 360 + x && south >= -90 - y && north <= 90 + y &&
    Math.abs(south + north) < 180;
}

/** Small cells at a place on the globe are taken for degrees. */
export function looksLikeDegrees(placement: Placement, size: Size): boolean {
  const { west, south, step: [x, y] } = placement;
  // Surveys of a flume or a model have small cells too, but they count from their own corner.
  const local = Math.abs(west) <= x && Math.abs(south) <= y;
  const global = south < -80 && Math.abs(size.width * x - 360) <= x;
  return fitsGlobe(placement, size) && (global || Math.max(x, y) < (local ? 0.001 : 0.5));
}

/** Like `placed`, for a file that names no unit. */
export function placedByGuess(
  placement: Placement,
  size: Size,
  note: Tools["note"],
): Pick<Raster, "cell" | "geo"> {
  if (!looksLikeDegrees(placement, size)) return placed(placement, size);
  note("its coordinates look like degrees (if they are metres, give --cell)", { degrees: true });
  return placed(placement, size, GUESSED_DEGREES);
}

/** A georeference that names no system may turn out to be in degrees. */
export function withGuessedSystem(
  geo: Georeference,
  size: Size,
  note: Tools["note"],
): Georeference {
  const [west, a, b, north, c, d] = geo.transform;
  const placement = a > 0 && d < 0 && b === 0 && c === 0
    ? { west, south: north + size.height * d, step: [a, -d] as const }
    : { west: 0, south: 0, step: [Math.hypot(a, c), Math.hypot(b, d)] as const };
  return { ...geo, crs: placedByGuess(placement, size, note).geo?.crs };
}
