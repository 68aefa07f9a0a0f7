import type { Preview } from "../api.ts";

/** Two numbers: a place in metres from the map's top left, or a point of the screen in pixels. */
export type Pair = readonly [number, number];

/** Heights in metres on a grid that is small enough to light or to mesh. NaN is a hole. */
export interface HeightGrid {
  width: number;
  height: number;
  cell: Pair;
  data: Float32Array;
}

/** A preview that is ready to be shown. */
export interface ShadedPreview {
  preview: Preview;
  /** Lit and coloured, with a pixel for each cell. Holes are clear. */
  colours: ImageData;
  heightGrid: HeightGrid;
  /** The water's level in metres, or −Infinity. */
  sea: number;
  /** The lowest and highest of the height grid. */
  levels: Pair;
}

/** The map's width and length, in metres. */
export function extentOf({ width, height, cell }: HeightGrid): Pair {
  return [width * cell[0], height * cell[1]];
}

/** The height of the cell at a place: NaN in a hole, and undefined off the map. */
export function heightAt(
  { width, height, cell, data }: HeightGrid,
  [x, y]: Pair,
): number | undefined {
  const column = Math.floor(x / cell[0]), row = Math.floor(y / cell[1]);
  const inside = column >= 0 && column < width && row >= 0 && row < height;
  return inside ? data[row * width + column] : undefined;
}

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** Downsamples by means to at most `side` cells each way, times `scale`, and at least `floor`. */
export function shrunk(from: HeightGrid, side: number, scale = 1, floor = -Infinity): HeightGrid {
  const step = Math.ceil(Math.max(from.width, from.height) / side);
  const width = Math.ceil(from.width / step), height = Math.ceil(from.height / step);
  const data = new Float32Array(width * height), counts = new Uint16Array(data.length);
  const columns = Uint16Array.from(
    { length: from.width },
    (_, x) => (x + 0.5) * width / from.width,
  );
  for (let y = 0, k = 0; y < from.height; y++) {
    const row = Math.floor((y + 0.5) * height / from.height) * width;
    for (let x = 0; x < from.width; x++, k++) {
      if (Number.isNaN(from.data[k])) continue;
      data[row + columns[x]] += from.data[k];
      counts[row + columns[x]]++;
    }
  }
  for (let k = 0; k < data.length; k++) data[k] = Math.max(data[k] / counts[k] * scale, floor);
  const [across, along] = extentOf(from);
  return { width, height, cell: [across / width, along / height], data };
}

/** The lowest and highest height, or zeros if there are only holes. */
export function levelsOf({ data }: HeightGrid): Pair {
  let low = Infinity, high = -Infinity;
  for (let k = 0; k < data.length; k++) {
    if (data[k] < low) low = data[k];
    if (data[k] > high) high = data[k];
  }
  return low <= high ? [low, high] : [0, 0];
}
