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
  /**
   * Where cells go on past the map: on every side, or only to the south, as under a fly-by. `width`
   * and `height` then only give the map's scale, and {@linkcode wholeOf} gives the cells.
   */
  readonly endless?: true | "south";
  /** The level of detail. At level n, sample (i, j) lies at cell (i·2ⁿ, j·2ⁿ) of level 0. */
  readonly lod?: number;
  /** For a part of a world: the metres from the world's (0, 0) to its first cell's top left. */
  readonly origin?: Pair;
  /**
   * For an inset: the metres that a relative height of 1 stands for, whatever the world says.
   *
   * @internal
   */
  readonly relativeHeight?: number;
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

/**
 * How far a region of an endless world may lie from (0, 0) along each axis, in cells of level 0.
 */
export const MAX_DISTANCE = 2 ** 30;

/** Where an endless grid's cells stop: farther than any region, reach or fly-by goes. */
const FAR = 2 ** 48;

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

/** The region that covers a grid. An endless grid's edges lie farther out than any job goes. */
export function wholeOf({ width, height, endless }: Grid): Region {
  if (endless === true) return between(-FAR, -FAR, FAR, FAR);
  return { x: 0, y: 0, width, height: endless ? FAR : height };
}

/** How far into its cell a sample lies, in cells: ½ at level 0, and half as far at each next. */
export function sampleOffset({ lod = 0 }: Pick<Grid, "lod">): number {
  return 0.5 / 2 ** lod;
}

/** Where sample (i, j) lies, in metres east and south of the world's (0, 0). */
export function positionOf(
  grid: Pick<Grid, "cell" | "lod" | "origin">,
  i: number,
  j: number,
): Pair {
  const { cell, origin } = grid, offset = sampleOffset(grid);
  // A power of two scales exactly, so a sample has the same position at every level, to the bit.
  const x = (i + offset) * cell[0], y = (j + offset) * cell[1];
  return origin ? [origin[0] + x, origin[1] + y] : [x, y];
}

/** An endless grid of level 0 at a coarser level of detail. The map keeps its size in metres. */
export function coarsened(grid: Grid, lod: number): Grid {
  if (lod === 0) return grid;
  const factor = 2 ** lod, cell: Pair = [grid.cell[0] * factor, grid.cell[1] * factor];
  return { ...grid, width: grid.width / factor, height: grid.height / factor, cell, lod };
}

/** The region with these edges. `right` and `bottom` lie just outside it. */
export function between(left: number, top: number, right: number, bottom: number): Region {
  return { x: left, y: top, width: Math.max(0, right - left), height: Math.max(0, bottom - top) };
}

/** A region with a margin around it, as far as the grid goes. */
export function grow(region: Region, [marginX, marginY]: Pair, grid: Grid): Region {
  const whole = wholeOf(grid);
  return between(
    Math.max(whole.x, region.x - marginX),
    Math.max(whole.y, region.y - marginY),
    Math.min(whole.x + whole.width, region.x + region.width + marginX),
    Math.min(whole.y + whole.height, region.y + region.height + marginY),
  );
}

/** Whether a region has no cells. */
export function isEmpty({ width, height }: Region): boolean {
  return !(width > 0 && height > 0);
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

/** The cells that are in both regions. */
export function intersection(a: Region, b: Region): Region {
  return between(
    Math.max(a.x, b.x),
    Math.max(a.y, b.y),
    Math.min(a.x + a.width, b.x + b.width),
    Math.min(a.y + a.height, b.y + b.height),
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

/** A region as a grid of its own, with edges, and with its samples in the middle of its cells. */
export function cropped(grid: Grid, { x, y, width, height }: Region): Grid {
  const { endless: _endless, lod: _lod, ...kept } = grid, shift = sampleOffset(grid) - 0.5;
  const [left, top] = grid.origin ?? [0, 0];
  const origin: Pair = [left + (x + shift) * grid.cell[0], top + (y + shift) * grid.cell[1]];
  const geo = grid.geo && remapped(grid.geo, [x, 1, 0, y, 0, 1]);
  return { ...kept, width, height, origin, geo };
}

/** "512 × 512 cells of 30 m". */
export function describeGrid({ width, height, cell }: Grid): string {
  const [x, y] = cell.map((size) => figure(size));
  return `${width} × ${height} cells of ${x === y ? x : `${x} × ${y}`} m`;
}
