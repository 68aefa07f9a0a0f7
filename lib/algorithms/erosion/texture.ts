// Noise of a few steps, for a fine level's bumps. Made afresh, it would cost more than any pass
// that uses it. So it is the sum of two tiles that are made once. Their sides are prime, so the sum
// repeats only after 48,000 steps, and a seed slides them against each other.

import type { Pair, Region } from "../../core/grid.ts";
import { hash } from "../../core/hash.ts";
import { type Fractal, fractalRows } from "../noise.ts";

const SIDES = [199, 241];

/** The points over which a tile's far edges fade into its near ones. */
const OVERLAP = 24;

/** The most pairs of tiles that a thread keeps. One world needs four. */
const MOST_KEPT = 8;

const kept = new Map<string, Float32Array[]>();

/**
 * Fills a region with noise from −1 to 1, with a deviation of about 0.45. The wavelength is in
 * steps, each the side of a square as large as a cell.
 */
export function fillTexture(
  out: Float32Array,
  fractal: Fractal,
  seed: number,
  { x, y, width, height }: Region,
  cell: Pair,
): void {
  const [a, b] = tilesOf(fractal, cell[0] / cell[1]), [sideA, sideB] = SIDES;
  const wrap = (at: number, side: number, axis: number) =>
    (at % side + side + (hash(seed, 2 * side + axis) >>> 2)) % side | 0;
  const leftA = wrap(x, sideA, 0), topA = wrap(y, sideA, 1);
  const leftB = wrap(x, sideB, 0), topB = wrap(y, sideB, 1);
  for (let j = 0; j < height; j++) {
    const rowA = (topA + j) % sideA * sideA, rowB = (topB + j) % sideB * sideB;
    for (let i = 0; i < width;) {
      const p = (leftA + i) % sideA, q = (leftB + i) % sideB;
      const count = Math.min(width - i, sideA - p, sideB - q);
      mixRun(out, j * width + i, count, a, rowA + p, b, rowB + q);
      i += count;
    }
  }
}

/** A sum of two values that is bent back to the range and the deviation of one. */
function mixed(a: number, b: number): number {
  const sum = a + b;
  return sum * (0.769 - 0.0675 * sum * sum);
}

function mixRun(
  out: Float32Array,
  k: number,
  count: number,
  a: Float32Array,
  p: number,
  b: Float32Array,
  q: number,
): void {
  for (let n = 0; n < count; n++) out[k + n | 0] = mixed(a[p + n | 0], b[q + n | 0]);
}

function tilesOf(fractal: Fractal, aspect: number): Float32Array[] {
  const key = JSON.stringify([fractal, aspect]);
  if (!kept.has(key)) {
    if (kept.size === MOST_KEPT) kept.clear();
    kept.set(key, SIDES.map((side) => tileOf(fractal, side, aspect)));
  }
  return kept.get(key)!;
}

function tileOf(fractal: Fractal, side: number, aspect: number): Float32Array {
  const size = side + OVERLAP, span = { x: 0, y: 0, width: size, height: size };
  const cell: Pair = [Math.sqrt(aspect), 1 / Math.sqrt(aspect)];
  const seed = hash(side, fractal.wavelength);
  const rowAt = fractalRows(fractal, seed, span, { width: size, height: size, cell });
  const tile = new Float32Array(side * side);
  for (let j = 0; j < size; j++) {
    const row = rowAt(j), first = j % side * side;
    for (let i = 0; i < OVERLAP; i++) row[i] = faded(row[side + i], row[i], i);
    if (j < side) tile.set(row.subarray(0, side), first);
    else for (let i = 0; i < side; i++) tile[first + i] = faded(row[i], tile[first + i], j - side);
  }
  return tile;
}

/** Fades one noise into another, at a point of the overlap, and keeps their deviation. */
function faded(from: number, to: number, point: number): number {
  const t = (point + 0.5) / OVERLAP, s = 1 - t;
  return Math.min(1, Math.max(-1, (s * from + t * to) / Math.sqrt(s * s + t * t)));
}
