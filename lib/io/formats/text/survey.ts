// The scattered points of a table: which have a height, where they lie, and how far apart.

import type { Tools } from "../../../core/definition.ts";
import { DrumlinError } from "../../../core/errors.ts";
import { MAX_HEIGHT } from "../../../core/field.ts";
import type { Pair } from "../../../core/grid.ts";
import { counted } from "../../../core/text.ts";
import { USUAL_NODATA } from "../guess_nodata.ts";
import type { FileReadOptions } from "../reading.ts";
import { NAME_THEM } from "./columns.ts";
import type { Rows } from "./rows.ts";

/** A usual no-data value is a height if the others come within this share of it. */
const APART = 0.05;

/** The x, y and z of each point that has a height. They take the place of the rows' values. */
export function pointsIn(
  rows: Rows,
  label: string,
  options: FileReadOptions,
  note: Tools["note"],
): Float64Array {
  const { values, width, height } = rows;
  const markers = options.literal ? [] : markersIn(rows);
  for (const nodata of markers) {
    note(`took ${Number(nodata.toPrecision(7))} for no data (--nodata none keeps it)`, { nodata });
  }
  if (options.nodata !== undefined) markers.push(Math.fround(options.nodata));
  let end = 0;
  for (let at = 0; at < values.length; at += width) {
    const z = values[at + 2];
    if (!(Math.abs(z) <= MAX_HEIGHT) || markers.includes(Math.fround(z))) continue;
    for (let k = 0; k < 3; k++) values[end++] = values[at + k];
  }
  if (end < 3 * height) note(`left out ${counted(height - end / 3, "point")} with no height`);
  if (end >= 9) return values.subarray(0, end);
  throw new DrumlinError(`${label} has ${counted(end / 3, "point")} with a height, but needs 3`);
}

/** Survey instruments write a point's number first, and then x and y in either order. */
export function refuseNumbering({ values, width, named }: Rows, label: string): void {
  if (named || width < 4) return;
  for (let at = 0; at < values.length; at += width) {
    if (!Number.isInteger(values[at]) || values[at] <= values[at - width]) return;
  }
  throw new DrumlinError(`the first column of ${label} seems to number its points; ${NAME_THEM}`);
}

/** The usual no-data values that stand apart. Once interpolated, they could not be told. */
function markersIn({ values, width }: Rows): number[] {
  const usual = new Set(USUAL_NODATA), found = new Set<number>();
  let low = Infinity, high = -Infinity;
  for (let at = 2; at < values.length; at += width) {
    const z = Math.fround(values[at]);
    if (Math.abs(z) > 900 && usual.has(z)) found.add(z);
    else if (Math.abs(z) <= MAX_HEIGHT) [low, high] = [Math.min(low, z), Math.max(high, z)];
  }
  return [...found].filter((z) => Math.max(low - z, z - high) > APART * Math.abs(z));
}

/** The least and greatest x, or y. */
export function spanOf(points: Float64Array, axis: number): Pair {
  let low = Infinity, high = -Infinity;
  for (let at = axis; at < points.length; at += 3) {
    low = Math.min(low, points[at]);
    high = Math.max(high, points[at]);
  }
  return [low, high];
}

/** Counts longitudes on past the 180th meridian, if that brings them together. */
export function unwrap(points: Float64Array, period: number): void {
  const [west, east] = spanOf(points, 0), middle = (west + east) / 2;
  if (east - west <= period / 2) return;
  const moved = (x: number) => x < middle ? x + period : x;
  let low = Infinity, high = -Infinity;
  for (let at = 0; at < points.length; at += 3) {
    low = Math.min(low, moved(points[at]));
    high = Math.max(high, moved(points[at]));
  }
  if (high - low >= period / 2) return;
  for (let at = 0; at < points.length; at += 3) points[at] = moved(points[at]);
}

/** The side of the square that each point has to itself, where there are any. */
export function spacingOf(points: Float64Array): number {
  const [[west, east], [south, north]] = [0, 1].map((axis) => spanOf(points, axis));
  const count = points.length / 3, [width, height] = [east - west, north - south];
  const side = 3 * Math.max(Math.sqrt(width * height / count), Math.max(width, height) / count);
  if (side === 0) return 0;
  const columns = Math.floor(width / side) + 1;
  const taken = new Uint8Array(columns * (Math.floor(height / side) + 1));
  for (let at = 0; at < points.length; at += 3) {
    const row = Math.floor((points[at + 1] - south) / side);
    taken[row * columns + Math.floor((points[at] - west) / side)] = 1;
  }
  return side / 3 * Math.sqrt(taken.reduce((sum, one) => sum + one, 0) / taken.length);
}
