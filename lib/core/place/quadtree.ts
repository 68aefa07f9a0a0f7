// Projecting every cell is slow, so a few points of each rectangle are projected, and the rest lie
// on parabolas through them. A rectangle where those do not fit is cut in four. The rectangles are
// fixed to the whole map, so that every strip and tile gets the same ones.

import { between, covers, intersection, isEmpty, type Pair, type Region } from "../grid.ts";
import {
  areaOf,
  COLUMN,
  joined,
  NOWHERE,
  type Piece,
  PIECE_LENGTH,
  ROW,
  type Sampling,
  sourceOfPart,
  spanOf,
  stepAt,
  valueAt,
} from "./piece.ts";

/** How far an interpolated point may be off, in cells of the new grid. */
const TOLERANCE = 0.01;

/** No piece spans more than this share of the map, as its few points would say too little. */
const LARGEST_SHARE = 1 / 4;

/** A rectangle this small, as a share of the map, is off the globe if all of its points are. */
const BLIND_SHARE = 1 / 64;

/** On a large map, the parts of a rectangle this small are not kept: an edge has very many. */
const KEPT_SIDE = 128;

/** The points that a fit is checked at, as shares of a rectangle. A cubic's error peaks near them. */
const CHECKS = [[0.2, 0.2], [0.8, 0.2], [0.2, 0.8], [0.8, 0.8]];

/** What is known of where the new grid's points fall. */
export interface Projection {
  pointAt(column: number, row: number): Pair;
  /** The columns and rows of the source that go once round the globe, if its x repeats. */
  readonly lap?: Pair;
  /** Regions of the new grid outside which the source does not lie. */
  readonly footprint: readonly Region[];
}

interface Branch {
  readonly area: Region;
  pieces?: Piece[];
  children?: Branch[];
  /** The cells of the source that all of it is made of. */
  source?: Region;
}

/** The pieces of a projected mapping, which are worked out as regions ask for them. */
export class Quadtree {
  readonly #root: Branch;
  readonly #projection: Projection;
  readonly #sampling: Sampling;
  readonly #largest: number;
  readonly #blind: number;
  readonly #kept: number;

  constructor(whole: Region, projection: Projection, sampling: Sampling) {
    this.#root = { area: whole };
    this.#projection = projection;
    this.#sampling = sampling;
    this.#largest = Math.max(1, LARGEST_SHARE * sideOf(whole));
    this.#kept = Math.min(KEPT_SIDE, sideOf(whole) / 256);
    this.#blind = Math.min(
      BLIND_SHARE * sideOf(whole),
      ...projection.footprint.map((box) => sideOf(box) / 4),
    );
  }

  /** The pieces that meet a region. */
  async piecesIn(region: Region, breathe: () => Promise<void>): Promise<Piece[]> {
    const found: Piece[] = [], open = [this.#root];
    for (let count = 1; open.length > 0; count++) {
      const branch = open.pop()!;
      if (isEmpty(intersection(branch.area, region))) continue;
      if (count % 256 === 0) await breathe();
      const children = this.#childrenOf(branch);
      found.push(...branch.pieces!);
      open.push(...children);
    }
    return found;
  }

  /** Works out what `sourceOf` needs for a region, which takes seconds along the edge of a globe. */
  async survey(region: Region, breathe: () => Promise<void>, branch = this.#root): Promise<void> {
    if (branch.source || isEmpty(intersection(branch.area, region))) return;
    if (sideOf(branch.area) > this.#kept) {
      for (const child of this.#childrenOf(branch)) await this.survey(region, breathe, child);
    } else {
      this.sourceOf(region, branch);
      await breathe();
    }
  }

  /** The cells of the source that a region is made of. */
  sourceOf(region: Region, branch: Branch = this.#root): Region {
    if (isEmpty(intersection(branch.area, region))) return NOWHERE;
    if (branch.source && (!branch.children || covers(region, branch.area))) return branch.source;
    const children = this.#childrenOf(branch);
    // Children that are not kept are counted all together, and once.
    const asked = branch.children ? region : branch.area, whole = covers(asked, branch.area);
    const part = intersection(branch.area, asked);
    const source = [
      ...branch.pieces!.map((piece) => sourceOfPart(piece, part, this.#sampling)),
      ...children.map((child) => this.sourceOf(asked, child)),
    ].reduce(joined, NOWHERE);
    if (whole) branch.source = source;
    return source;
  }

  #childrenOf(branch: Branch): Branch[] {
    if (!branch.pieces) {
      const pieces = this.#piecesFor(branch.area);
      branch.pieces = pieces ?? [];
      if (pieces) branch.children = [];
    }
    const children = branch.children ?? quartersOf(branch.area).map((area) => ({ area }));
    if (sideOf(branch.area) > this.#kept) branch.children = children;
    return children;
  }

  /** The pieces that place a rectangle, or undefined if it has to be cut. */
  #piecesFor(area: Region): Piece[] | undefined {
    const { pointAt, lap, footprint } = this.#projection, side = sideOf(area);
    if (footprint.every((box) => isEmpty(intersection(box, area)))) return [];
    if (side > this.#largest) return undefined;
    const { x, y, width, height } = area, middle = pointAt(x + width / 2, y + height / 2);
    const at = (u: number, v: number) =>
      nearest(pointAt(x + u * width, y + v * height), middle, lap);
    if (side === 1) {
      if (Number.isNaN(middle[0])) return [];
      return copiesOf(cellPiece(area, middle, at, this.#sampling), this.#sampling, lap);
    }
    const points = [0, 0.5, 1].flatMap((v) => [0, 0.5, 1].map((u) => at(u, v)));
    const lost = points.filter(([column]) => Number.isNaN(column)).length;
    if (lost > 0) return lost === points.length && side <= this.#blind ? [] : undefined;
    const piece = pieceThrough(area, points);
    const fits = CHECKS.every(([u, v]) => {
      const point = at(u, v), [i, j] = [u * width, v * height];
      return [COLUMN, ROW].every((axis, n) =>
        Math.abs(valueAt(piece, axis, i, j) - point[n]) <= TOLERANCE * stepAt(piece, axis, i, j)
      );
    });
    return fits ? copiesOf(piece, this.#sampling, lap) : undefined;
  }
}

/** A point, moved by whole laps of the globe to lie nearest to another. */
export function nearest(point: Pair, to: Pair, lap: Pair | undefined): Pair {
  if (!lap) return point;
  const laps = Math.round(lapsIn([to[0] - point[0], to[1] - point[1]], lap));
  return laps ? [point[0] + laps * lap[0], point[1] + laps * lap[1]] : point;
}

/** A piece on each lap of the globe on which it may meet the source. */
export function copiesOf(piece: Piece, sampling: Sampling, lap: Pair | undefined): Piece[] {
  if (!lap) return [piece];
  const { width, height, period } = sampling, area = areaOf(piece);
  const [across, down] = [spanOf(piece, COLUMN, area), spanOf(piece, ROW, area)];
  const middle = Math.round(lapsIn(
    [(width - across[0] - across[1]) / 2, (height - down[0] - down[1]) / 2],
    lap,
  ));
  const size = Math.hypot(width + across[1] - across[0], height + down[1] - down[0]);
  const more = period ? 0 : Math.min(8, Math.ceil(size / Math.hypot(...lap) / 2));
  // Where copies overlap the last one counts, so the nearest comes last.
  const laps = Array.from({ length: 2 * more + 1 }, (_, n) => n - more)
    .sort((a, b) => Math.abs(b) - Math.abs(a));
  return laps.map((n) => {
    const copy = piece.slice();
    copy[COLUMN] += (middle + n) * lap[0];
    copy[ROW] += (middle + n) * lap[1];
    return copy;
  }).filter((copy) => !isEmpty(sourceOfPart(copy, area, sampling)));
}

function lapsIn([x, y]: Pair, lap: Pair): number {
  return (x * lap[0] + y * lap[1]) / (lap[0] ** 2 + lap[1] ** 2);
}

function sideOf({ width, height }: Region): number {
  return Math.max(width, height);
}

/** A rectangle in four, or in two if it is long. */
export function quartersOf({ x, y, width, height }: Region): Region[] {
  const cuts = (start: number, length: number, other: number) =>
    length > 1 && 2 * length > other
      ? [[start, start + Math.floor(length / 2)], [start + Math.floor(length / 2), start + length]]
      : [[start, start + length]];
  return cuts(y, height, width).flatMap(([top, bottom]) =>
    cuts(x, width, height).map(([left, right]) => between(left, top, right, bottom))
  );
}

function blankPiece({ x, y, width, height }: Region): Piece {
  const piece = new Float64Array(PIECE_LENGTH);
  piece.set([x, y, width, height]);
  return piece;
}

/** The piece that passes through three rows of three points. */
function pieceThrough(area: Region, points: Pair[]): Piece {
  const piece = blankPiece(area);
  const fit = (at: number, stride: number, length: number) => {
    const a = piece[at], b = piece[at + stride], c = piece[at + 2 * stride];
    piece[at + stride] = (4 * b - 3 * a - c) / length;
    piece[at + 2 * stride] = 2 * (a - 2 * b + c) / length ** 2;
  };
  [COLUMN, ROW].forEach((axis, n) => {
    points.forEach((point, k) => piece[axis + k] = point[n]);
    for (let j = 0; j < 3; j++) fit(axis + 3 * j, 1, area.width);
    for (let i = 0; i < 3; i++) fit(axis + i, 3, area.height);
  });
  return piece;
}

/** The piece of one cell, whose centre is projected. Its sides may lie past a pole or an edge. */
function cellPiece(
  area: Region,
  middle: Pair,
  at: (u: number, v: number) => Pair,
  { width, height }: Sampling,
): Piece {
  const piece = blankPiece(area), sides = [[at(0, 0.5), at(1, 0.5)], [at(0.5, 0), at(0.5, 1)]];
  [COLUMN, ROW].forEach((axis, n) => {
    const [across, down] = sides.map(([before, after]) => {
      const [a, b] = [middle[n] - before[n], after[n] - middle[n]];
      return 2 * (Math.abs(a) < Math.abs(b) || Number.isNaN(b) ? a : b) || 0;
    });
    // A pole lies on the very edge of a map in degrees, and counts as inside.
    const inside = Math.min(Math.max(middle[n], 1e-6), [width, height][n] - 1e-6);
    const centre = Math.abs(inside - middle[n]) < 1e-5 ? inside : middle[n];
    piece[axis] = centre - (across + down) / 2;
    piece[axis + 1] = across;
    piece[axis + 3] = down;
  });
  return piece;
}
