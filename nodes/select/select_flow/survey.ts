import type { Input } from "../../../lib/core/definition.ts";
import { type Field, rowOf } from "../../../lib/core/field.ts";
import { type Grid, type Region, resized, wholeOf } from "../../../lib/core/grid.ts";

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

/** Unless it is given, sea level is `low` if 1% of the map lies at that. −Infinity for no sea. */
export function seaOf({ data }: Field, low: number, given?: number): number {
  const lowest = data.reduce((count, height) => count + +(height <= low), 0);
  return Math.fround(given ?? (lowest >= data.length / 100 ? low : -Infinity));
}
