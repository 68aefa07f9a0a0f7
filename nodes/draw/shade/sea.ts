import { type Field, indexOf } from "../../../lib/core/field.ts";

/**
 * Fills `shares` with how much of each cell is under water, along the map's row `y` from column
 * `x`. The shore is placed between cells, so it has no steps. The field covers a cell more each
 * way, where the map does.
 */
export function wetRow(
  shares: Float32Array,
  field: Field,
  x: number,
  y: number,
  level: number,
): void {
  const { data, width } = field;
  const up = y > field.y ? width : 0, down = y + 1 < field.y + field.height ? width : 0;
  for (let i = 0, k = indexOf(field, x, y); i < shares.length; i++, k++) {
    const left = x + i > field.x ? 1 : 0, right = x + i + 1 < field.x + width ? 1 : 0;
    const above = data[k] - level, side = above > 0 ? 1 : -1;
    // How fast the ground goes toward the water's level, and on past it.
    const alongX = toward(side * (data[k] - data[k - left]), side * (data[k] - data[k + right]));
    const alongY = toward(side * (data[k] - data[k - up]), side * (data[k] - data[k + down]));
    const cellsToShore = above / Math.sqrt(alongX * alongX + alongY * alongY);
    // Many maps store their sea as exactly its level.
    shares[i] = above === 0 ? 1 : Math.min(Math.max(0.5 - cellsToShore, 0), 1);
  }
}

function toward(one: number, other: number): number {
  return Math.max(one || 0, other || 0, 0);
}
