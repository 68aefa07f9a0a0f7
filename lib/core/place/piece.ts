// A mapping as plain data: rectangles of the new grid, each with the polynomials that place it.

import { between, enclose, intersection, isEmpty, type Pair, type Region } from "../grid.ts";

/**
 * A rectangle's x, y, width and height, then nine factors for the source's column and nine for its
 * row. Factor 3j + i is that of xⁱ·yʲ, with x and y counted from the rectangle's corner.
 */
export type Piece = Float64Array;

/** Where the factors of each axis start in a piece, and its length. */
export const COLUMN = 4, ROW = 13, PIECE_LENGTH = 22;

/** How the source is sampled. */
export interface Sampling {
  /** The source's size, in cells. */
  readonly width: number;
  readonly height: number;
  /** The columns that go once round the globe, if the source has them all, and else 0. */
  readonly period: number;
  /** How heights are found: cells that line up are copied, and a great enlargement is a spline. */
  readonly method: "copy" | "cubic" | "spline";
}

/** All that a kernel needs of a mapping. A cell that is in no piece is a hole. */
export interface Lattice extends Sampling {
  /** The pieces, end to end. */
  readonly pieces: Float64Array;
}

/** The source cells around a point that interpolation reads, with those that bridge a hole. */
export const MARGIN = 7;

export const NOWHERE: Region = { x: 0, y: 0, width: 0, height: 0 };

/** The smallest region that holds the cells of both. */
export function joined(a: Region, b: Region): Region {
  return isEmpty(b) ? a : isEmpty(a) ? b : enclose(a, b);
}

export function latticeOf(sampling: Sampling, pieces: readonly Piece[]): Lattice {
  const packed = new Float64Array(pieces.length * PIECE_LENGTH);
  pieces.forEach((piece, n) => packed.set(piece, n * PIECE_LENGTH));
  return { ...sampling, pieces: packed };
}

/** Each piece that meets a region, and the part of the region that it holds. */
export function* piecesIn({ pieces }: Lattice, region: Region): Generator<[Piece, Region]> {
  for (let at = 0; at < pieces.length; at += PIECE_LENGTH) {
    const y = pieces[at + 1];
    if (y >= region.y + region.height || y + pieces[at + 3] <= region.y) continue;
    const piece = pieces.subarray(at, at + PIECE_LENGTH);
    const part = intersection(areaOf(piece), region);
    if (!isEmpty(part)) yield [piece, part];
  }
}

export function areaOf(piece: Piece): Region {
  return { x: piece[0], y: piece[1], width: piece[2], height: piece[3] };
}

/** The factor of xⁱ, `y` rows into a piece. `at` is the axis plus i. */
export function factorAt(piece: Piece, at: number, y: number): number {
  return piece[at] + y * (piece[at + 3] + y * piece[at + 6]);
}

/** The source's column or row at a point, which is counted from the piece's corner. */
export function valueAt(piece: Piece, axis: number, x: number, y: number): number {
  return factorAt(piece, axis, y) +
    x * (factorAt(piece, axis + 1, y) + x * factorAt(piece, axis + 2, y));
}

/** How many of the source's columns or rows one new cell spans at a point, however it is turned. */
export function stepAt(piece: Piece, axis: number, x: number, y: number): number {
  const across = valueAt(piece, axis, x + 0.5, y) - valueAt(piece, axis, x - 0.5, y);
  const down = valueAt(piece, axis, x, y + 0.5) - valueAt(piece, axis, x, y - 0.5);
  return Math.sqrt(across * across + down * down);
}

/** Bounds on the source's columns or rows under the centres of some of a piece's cells. */
export function spanOf(piece: Piece, axis: number, part: Region): Pair {
  const left = part.x - piece[0] + 0.5, right = left + part.width - 1;
  const top = part.y - piece[1] + 0.5, bottom = top + part.height - 1;
  const a = valueAt(piece, axis, left, top), b = valueAt(piece, axis, right, top);
  const c = valueAt(piece, axis, left, bottom), d = valueAt(piece, axis, right, bottom);
  // A parabola leaves its chord by a quarter of its leading factor times the length squared.
  const bend = (i: number, stride: number, far: number) =>
    Math.abs(piece[i]) +
    far * (Math.abs(piece[i + stride]) + far * Math.abs(piece[i + 2 * stride]));
  const bulge = (bend(axis + 2, 3, bottom) * (right - left) ** 2 +
    bend(axis + 6, 1, right) * (bottom - top) ** 2) / 4;
  return [Math.min(a, b, c, d) - bulge, Math.max(a, b, c, d) + bulge];
}

/** The cells of the source that part of a piece is made of. */
export function sourceOfPart(piece: Piece, part: Region, sampling: Sampling): Region {
  const { width, height, period, method } = sampling;
  const [across, down] = [spanOf(piece, COLUMN, part), spanOf(piece, ROW, part)];
  if (down[1] < 0 || down[0] >= height) return NOWHERE;
  if (!period && (across[1] < 0 || across[0] >= width)) return NOWHERE;
  const [x, y] = [COLUMN, ROW].map((axis) =>
    method === "copy" ? 0 : Math.max(MARGIN, Math.ceil(largestStep(piece, axis)) + 2)
  );
  let left = Math.floor(across[0]) - x, right = Math.floor(across[1]) + x + 1;
  if (period && (left < 0 || right > width)) {
    const shift = Math.floor(left / period) * period;
    const unbroken = (right <= 0 || left >= width) && right - shift <= period;
    [left, right] = unbroken ? [left - shift, right - shift] : [0, width];
  }
  const box = between(left, Math.floor(down[0]) - y, right, Math.floor(down[1]) + y + 1);
  return intersection(box, { x: 0, y: 0, width, height });
}

/** The cells of the source that a region is made of. It is empty if the region misses them. */
export function sourceOf(lattice: Lattice, region: Region): Region {
  let source = NOWHERE;
  for (const [piece, part] of piecesIn(lattice, region)) {
    source = joined(source, sourceOfPart(piece, part, lattice));
  }
  return source;
}

/** The step that no cell of a piece is sampled with more than. */
export function largestStep(piece: Piece, axis: number): number {
  let most = 0;
  for (let j = 0; j <= 1; j += 0.5) {
    for (let i = 0; i <= 1; i += 0.5) {
      most = Math.max(most, stepAt(piece, axis, i * piece[2], j * piece[3]));
    }
  }
  return most;
}

/** The column of the source that holds what lies at a column, which may be round the globe. */
export function wrapped(column: number, { width, period }: Sampling): number {
  if (!period || (column >= 0 && column < width)) return column;
  return column - Math.floor(column / period) * period;
}
