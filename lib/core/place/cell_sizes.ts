// The size of each cell of a map on which it changes, as plain data for kernels.

import type { Grid } from "../grid.ts";
import { cellMeasureOf, groundCell } from "./ground.ts";

/** What `cellsInRow` needs. It is plain data, so `prepare` may return it. */
export interface CellSizes {
  readonly rows: Float64Array;
}

/** The shapes of a run of cells: see `CellShape`. */
export interface CellRow {
  readonly x: Float32Array;
  readonly y: Float32Array;
  readonly skew: Float32Array;
}

/** How a grid's cells change across it. Nothing if `grid.cell` holds everywhere, or was given. */
export async function cellSizesOf(grid: Grid): Promise<CellSizes | undefined> {
  const { geo, width, height, cell } = grid;
  if (!geo?.crs || !(geo.crs.geographic || geo.crs.epsg === 3857)) return undefined;
  if (Math.abs((await groundCell(geo, width, height))[0] / cell[0] - 1) > 0.01) return undefined;
  const measure = await cellMeasureOf(geo), rows = new Float64Array(3 * height);
  for (let y = 0; y < height; y++) rows.set(measure(width / 2, y + 0.5), 3 * y);
  return { rows };
}

/** Room for a run of cells. */
export function cellRow(length: number): CellRow {
  const [x, y, skew] = [0, 1, 2].map(() => new Float32Array(length));
  return { x, y, skew };
}

/** Fills `out` with the cells of row `y`, from column `x` on. A cell's values never depend on `x`. */
export function cellsInRow(out: CellRow, { rows }: CellSizes, _x: number, y: number): void {
  out.x.fill(rows[3 * y]);
  out.y.fill(rows[3 * y + 1]);
  out.skew.fill(rows[3 * y + 2]);
}
