import { clamp } from "../../../core/clamp.ts";
import type { Preview } from "../api.ts";
import type { Points } from "./points.ts";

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
  /** The lowest and highest of the height grid. */
  levels: Pair;
  /** The preview's heights, with the water's in their place where it is wet. */
  surface: HeightGrid;
  /** For each cell, the water's level in the preview's unit, or NaN where it is dry. */
  water?: Float32Array;
  /** For each cell, the weight that tints it. */
  weights?: Float32Array;
  points?: Points;
  /** Set if it wears an output's picture, which is lit by the view's sun or finished as it is. */
  draped?: "lit" | "finished";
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

/** Downsamples by means to at most `side` cells each way, times `scale`. */
export function shrunk(from: HeightGrid, side: number, scale = 1): HeightGrid {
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
  for (let k = 0; k < data.length; k++) data[k] = data[k] / counts[k] * scale;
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

/** Bilinear, as the mesh is, but for the cells beside a hole, which are level. */
export function heightBetween(grid: HeightGrid, [x, y]: Pair): number {
  const { width, height, cell, data } = grid;
  const u = clamp(x / cell[0] - 0.5, 0, width - 1), v = clamp(y / cell[1] - 0.5, 0, height - 1);
  const left = Math.floor(u), right = Math.ceil(u);
  const top = Math.floor(v) * width, bottom = Math.ceil(v) * width;
  const upper = data[top + left] + (u - left) * (data[top + right] - data[top + left]);
  const lower = data[bottom + left] + (u - left) * (data[bottom + right] - data[bottom + left]);
  const between = upper + v % 1 * (lower - upper);
  if (!Number.isNaN(between)) return between;
  return heightAt(grid, [(u + 0.5) * cell[0], (v + 0.5) * cell[1]]) ?? NaN;
}
