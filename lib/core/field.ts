import type { Pair, Region } from "./grid.ts";

/** The heights of one region. A hole is NaN. */
export interface Field extends Region {
  /** The region's cells, row by row from its top. */
  readonly data: Float32Array;
}

/** Where the map's cell (x, y) is in a field's data. */
export function indexOf(field: Region, x: number, y: number): number {
  return (y - field.y) * field.width + (x - field.x);
}

/** The map's row `y` in a field, cut to the columns of `span`. It shares the field's memory. */
export function rowOf(field: Field, y: number, span: Region = field): Float32Array {
  const start = indexOf(field, span.x, y);
  return field.data.subarray(start, start + span.width);
}

/** Some whole rows of a field, as a field that shares its memory. */
export function bandOf(field: Field, { y, height }: Region): Field {
  const { x, width } = field;
  const start = indexOf(field, x, y);
  return { x, y, width, height, data: field.data.subarray(start, start + width * height) };
}

/** Copies a region that both fields cover. */
export function copyRegion(to: Field, from: Field, region: Region = to): void {
  if (to.width === region.width && from.width === region.width && region.height > 0) {
    return bandOf(to, region).data.set(bandOf(from, region).data);
  }
  for (let y = region.y; y < region.y + region.height; y++) {
    rowOf(to, y, region).set(rowOf(from, y, region));
  }
}

/** The number of holes in a region of a field. */
export function holesIn(field: Field, region: Region): number {
  let holes = 0;
  for (let y = region.y; y < region.y + region.height; y++) {
    const row = rowOf(field, y, region);
    if (!row.includes(NaN)) continue;
    for (let i = 0; i < row.length; i++) if (Number.isNaN(row[i])) holes++;
  }
  return holes;
}

/** Moves heights that have strayed from a range onto its bounds. */
export function holdWithin(row: Float32Array, [low, high]: Pair): void {
  for (let i = 0; i < row.length; i++) {
    if (row[i] < low) row[i] = low;
    else if (row[i] > high) row[i] = high;
  }
}

/** The largest height. Files use values beyond it as no-data markers. */
export const MAX_HEIGHT = 1e9;
