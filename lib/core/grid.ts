import { DrumlinError } from "./errors.ts";
import { counted, figure } from "./text.ts";
import { type Georeference, remapped, samePlace } from "./georeference.ts";

/** Two numbers: along x and y, or low and high. */
export type Pair = readonly [number, number];

/** The cells that a terrain is sampled on. */
export interface Grid {
  /** Cells along x, which runs east. */
  readonly width: number;
  /** Cells along y, which runs south. */
  readonly height: number;
  /** A cell's size along x and y, in metres. */
  readonly cell: Pair;
  /** True if nothing stated the cell's size, so that no file may store it as fact. */
  readonly cellAssumed?: boolean;
  /** Where on the earth the cells lie, if a file said so. */
  readonly geo?: Georeference;
  /** On a grid that runs on past the map's south edge, for a fly-by: the rows of the map itself. */
  readonly mapHeight?: number;
}

/** A rectangle of cells, counted from the map's top left. */
export interface Region {
  /** The first column. */
  readonly x: number;
  /** The first row. */
  readonly y: number;
  /** The number of columns. */
  readonly width: number;
  /** The number of rows. */
  readonly height: number;
}

/** The longest side of a world, in cells. */
export const MAX_SIDE = 2 ** 24;

/** The most cells that are ever held at once: about 23,000 × 23,000. */
export const MAX_CELLS = 2 ** 29;

/** The most cells in a file that is read or written in strips: 65,536 × 65,536. */
export const MAX_FILE_CELLS = 2 ** 32;

/** Refuses a size that is past a limit, before any memory is taken for it. */
export function checkSize(
  { width, height }: { width: number; height: number },
  Kind: typeof DrumlinError = DrumlinError,
  most: number = MAX_CELLS,
): void {
  if (width * height <= most && Math.max(width, height) <= MAX_SIDE) return;
  const side = Math.floor(Math.sqrt(most));
  throw new Kind(
    `a size of ${width} × ${height} is past the limit of ${counted(most, "cell")} ` +
      `(${side} × ${side}), with at most ${counted(MAX_SIDE, "cell")} on a side`,
  );
}

/** The region that covers a grid. */
export function wholeOf({ width, height }: Grid): Region {
  return { x: 0, y: 0, width, height };
}

/** The region with these edges. `right` and `bottom` lie just outside it. */
export function between(left: number, top: number, right: number, bottom: number): Region {
  return { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
}

/** A region with a margin around it, as far as the grid goes. */
export function grow(region: Region, [marginX, marginY]: Pair, grid: Grid): Region {
  return between(
    Math.max(0, region.x - marginX),
    Math.max(0, region.y - marginY),
    Math.min(grid.width, region.x + region.width + marginX),
    Math.min(grid.height, region.y + region.height + marginY),
  );
}

/** The smallest region that holds both. */
export function enclose(a: Region, b: Region): Region {
  return between(
    Math.min(a.x, b.x),
    Math.min(a.y, b.y),
    Math.max(a.x + a.width, b.x + b.width),
    Math.max(a.y + a.height, b.y + b.height),
  );
}

/** Whether every cell of `inner` is in `outer`. */
export function covers(outer: Region, inner: Region): boolean {
  return outer.x <= inner.x && outer.x + outer.width >= inner.x + inner.width &&
    outer.y <= inner.y && outer.y + outer.height >= inner.y + inner.height;
}

/** A region in squares, row by row, for work whose own memory must not grow with the region. */
export function* squaresOf({ x, y, width, height }: Region, side: number): Generator<Region> {
  for (let top = y; top < y + height; top += side) {
    for (let left = x; left < x + width; left += side) {
      yield between(left, top, Math.min(left + side, x + width), Math.min(top + side, y + height));
    }
  }
}

/** The number of tiles along a side of a map. The last may be short, but is more than overlap. */
export function tilesAlong(cells: number, size: number, overlap: number): number {
  return Math.max(1, Math.ceil((cells - overlap) / (size - overlap)));
}

/** Whether two grids have the same cells, give or take the rounding of a file's header. */
export function sameGrid(a: Grid, b: Grid): boolean {
  return a.width === b.width && a.height === b.height &&
    a.cell.every((size, axis) => Math.abs(size / b.cell[axis] - 1) < 1e-6) &&
    (!a.geo || !b.geo || samePlace(a.geo, b.geo, a));
}

/** The same ground, cut into another number of cells. Without `height`, cells keep their shape. */
export function resized(
  grid: Grid,
  width: number,
  height: number = Math.max(1, Math.round(grid.height * width / grid.width)),
): Grid {
  const [cellX, cellY] = grid.cell;
  const [stepX, stepY] = [grid.width / width, grid.height / height];
  const geo = grid.geo && remapped(grid.geo, [0, stepX, 0, 0, 0, stepY]);
  return { ...grid, width, height, cell: [cellX * stepX, cellY * stepY], geo };
}

/** A region as a grid of its own. */
export function cropped(grid: Grid, { x, y, width, height }: Region): Grid {
  return { ...grid, width, height, geo: grid.geo && remapped(grid.geo, [x, 1, 0, y, 0, 1]) };
}

/** "512 × 512 cells of 30 m". */
export function describeGrid({ width, height, cell }: Grid): string {
  const [x, y] = cell.map((size) => figure(size));
  return `${width} × ${height} cells of ${x === y ? x : `${x} × ${y}`} m`;
}
