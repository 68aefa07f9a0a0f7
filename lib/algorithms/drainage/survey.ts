import type { Input } from "../../core/definition.ts";
import { type Field, rowOf } from "../../core/field.ts";
import { type Grid, type Pair, type Region, resized, wholeOf } from "../../core/grid.ts";

/** The heights that erosion works between. */
export interface ErosionBounds {
  /** What lies at or under this height does not change. −Infinity if there is no sea. */
  readonly sea: number;
  /** No land is cut below this height, which is above the sea. */
  readonly floor: number;
  /** No land is raised above this height. */
  readonly top: number;
}

/** The side of a square of the map's area, in metres. A narrow strip counts as a wider one. */
export function sideOf({ width, height, cell }: Grid): number {
  const across = width * cell[0], down = height * cell[1];
  return Math.max(Math.sqrt(across * down), Math.max(across, down) / 1.5);
}

/** The map's side, in cells. */
export function cellsAcross(grid: Grid): number {
  return sideOf(grid) / Math.max(...grid.cell);
}

/** The same ground in nearly square cells, `steps` of them to the map's side. */
export function coarsened(grid: Grid, steps: number): Grid {
  const count = (cells: number, size: number) =>
    Math.min(cells, Math.max(1, Math.round(cells * size * steps / sideOf(grid) + 1e-6)));
  return resized(grid, count(grid.width, grid.cell[0]), count(grid.height, grid.cell[1]));
}

/**
 * A terrain's heights on a coarser grid. Generated ground is computed only there, however vast the
 * map. A file has to be read whole anyway, so the steps after it keep the cells they were meant for.
 */
export async function readOn(
  input: Input,
  grid: Grid,
  breathe: () => Promise<void>,
): Promise<Field> {
  const isOwn = grid.width === input.grid.width && grid.height === input.grid.height;
  const source = isOwn || input.fromFile ? input : await input.on(grid);
  const mean = averager(source.grid, grid);
  for await (const { rows, field } of source.strips()) {
    for (let y = rows.y; y < rows.y + rows.height; y++) {
      mean.add(field, { ...rows, y, height: 1 });
      await breathe();
    }
  }
  return mean.result();
}

/** A whole field averaged onto a grid no finer than its own. */
export function averaged(from: Field, grid: Grid): Field {
  if (grid.width === from.width && grid.height === from.height) return from;
  const mean = averager(from, grid);
  mean.add(from, from);
  return mean.result();
}

/** Averages by area, strip by strip. A coarse cell is a hole only if there is no height in it. */
function averager(from: { width: number; height: number }, grid: Grid) {
  const { width, height } = grid, scaleX = width / from.width, scaleY = height / from.height;
  const sums = new Float64Array(width * height), weights = new Float64Array(width * height);
  const addRow = (row: Float32Array, start: number, weight: number) => {
    for (let x = 0; x < row.length; x++) {
      if (Number.isNaN(row[x])) continue;
      const bin = Math.floor(x * scaleX), k = start + bin;
      const first = weight * Math.min(1, (bin + 1) / scaleX - x);
      sums[k] += first * row[x];
      weights[k] += first;
      if (first === weight || bin + 1 === width) continue;
      sums[k + 1] += (weight - first) * row[x];
      weights[k + 1] += weight - first;
    }
  };
  return {
    add(field: Field, rows: Region): void {
      for (let y = rows.y; y < rows.y + rows.height; y++) {
        const bin = Math.floor(y * scaleY), first = Math.min(1, (bin + 1) / scaleY - y);
        addRow(rowOf(field, y), bin * width, first);
        if (first < 1 && bin + 1 < height) addRow(rowOf(field, y), (bin + 1) * width, 1 - first);
      }
    },
    result(): Field {
      const data = new Float32Array(sums.length);
      for (let k = 0; k < data.length; k++) data[k] = sums[k] / weights[k];
      return { ...wholeOf(grid), data };
    },
  };
}

/**
 * The limits of erosion. Unless it is given, sea level is the lowest height if 1% of the map lies
 * at exactly that.
 */
export function boundsOf({ data }: Field, [low, top]: Pair, given?: number): ErosionBounds {
  const lowest = data.reduce((count, height) => count + +(height <= low), 0);
  const sea = Math.fround(given ?? (lowest >= data.length / 100 ? low : -Infinity));
  if (sea < low) return { sea: -Infinity, floor: low, top };
  return { sea, floor: Math.fround(sea + Math.max(Math.abs(sea), top - low) * 2 ** -22), top };
}

/** The standard deviation of a field's heights. */
export function deviation({ data }: Field): number {
  const heights = data.filter((height) => !Number.isNaN(height));
  const mean = heights.reduce((sum, height) => sum + height, 0) / heights.length;
  const squares = heights.reduce((sum, height) => sum + (height - mean) ** 2, 0);
  return Math.sqrt(squares / heights.length) || 0;
}

/** The root mean square of a field's slopes, where it is not level. */
export function typicalSlope({ width, data }: Field, [cellX, cellY]: Pair): number {
  let sum = 0, count = 0;
  for (let k = 0; k < data.length; k++) {
    const east = (k + 1) % width ? (data[k + 1] - data[k]) / cellX : 0;
    const south = k + width < data.length ? (data[k + width] - data[k]) / cellY : 0;
    const square = east * east + south * south;
    if (square > 0) sum += square, count++;
  }
  return count && Math.sqrt(sum / count);
}
