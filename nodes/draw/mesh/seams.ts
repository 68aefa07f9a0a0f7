import { type Field, indexOf } from "../../../lib/core/field.ts";
import { between, covers, type Grid, type Region, wholeOf } from "../../../lib/core/grid.ts";

/** The cells that a tile's mesh stands on: up to the first of the next tile, and no further. */
export function groundUnder({ x, y, width, height }: Region, grid: Grid, overlap: number): Region {
  const end = (cell: number, last: number) => cell < last ? cell - overlap + 1 : last;
  return between(x, y, end(x + width, grid.width), end(y + height, grid.height));
}

/**
 * Sets the normals of the vertices on a tile's border. They come from the cells around, which both
 * tiles see alike, so the field must cover one cell more than the region.
 */
export function setSeamNormals(
  normals: Float32Array,
  cells: ArrayLike<number>,
  field: Field,
  region: Region,
  { grid, lift }: { grid: Grid; lift: number },
): void {
  const at = (x: number, y: number) =>
    covers(wholeOf(grid), { x, y, width: 1, height: 1 }) ? field.data[indexOf(field, x, y)] : NaN;
  const rise = (x: number, y: number, dx: number, dy: number) => {
    const sides = [at(x, y) - at(x - dx, y - dy), at(x + dx, y + dy) - at(x, y)];
    const known = sides.filter((side) => !Number.isNaN(side));
    return known.reduce((mean, side) => mean + lift * side / known.length, 0);
  };
  const right = region.x + region.width - 1, bottom = region.y + region.height - 1;
  for (let k = 0; k < cells.length; k += 2) {
    const x = cells[k], y = cells[k + 1];
    if (x > region.x && x < right && y > region.y && y < bottom) continue;
    normals.set([-rise(x, y, 1, 0) / grid.cell[0], 1, -rise(x, y, 0, 1) / grid.cell[1]], 3 * k / 2);
  }
}
