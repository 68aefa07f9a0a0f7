// The straight pieces of many paths, indexed so that a band sees only those near it.

import Flatbush from "npm:flatbush@4.9.0";
import { type Grid, type Region, sampleOffset, squaresOf } from "../../core/grid.ts";
import { sharedBuffer, sharedDoubles, sharedInts } from "../../core/portable.ts";
import { STRIDE } from "../../core/shapes/feature.ts";
import { checkCancelled } from "../../engine/bands.ts";

/** Plain data in shared memory, so `prepare` may return it. Segment n runs from point n to n + 1. */
export interface Segments {
  /** x, y, width and height for each point, path after path. */
  readonly points: Float64Array;
  /** The number of each point's path. */
  readonly paths: Int32Array;
  /** How far from each segment its effect reaches, in metres, or −1 at the last point of a path. */
  readonly reaches: Float64Array;
  /** A packed R-tree of all that each segment reaches. */
  readonly tree: Uint8Array;
}

/** A rectangle in metres. */
export type Box = readonly [left: number, top: number, right: number, bottom: number];

/**
 * Indexes paths. One of a single point gives a segment of no length. `reach` is asked about each
 * point, and a segment takes the greater of its two ends'.
 */
export function indexSegments(
  paths: readonly Float64Array[],
  reach: (width: number, height: number, path: number) => number,
): Segments {
  const count = paths.reduce((sum, path) => sum + Math.max(2, path.length / STRIDE), 0);
  const points = sharedDoubles(STRIDE * count);
  const owners = sharedInts(count);
  const reaches = sharedDoubles(count);
  if (count === 0) return { points, paths: owners, reaches, tree: new Uint8Array() };
  const tree = new Flatbush(count);
  let n = 0;
  paths.forEach((path, index) => {
    const last = n + Math.max(2, path.length / STRIDE) - 1;
    points.set(path, STRIDE * n);
    points.set(path.subarray(-STRIDE), STRIDE * last);
    let next = reach(path[2], path[3], index);
    for (; n < last; n++) {
      const at = STRIDE * n, own = next;
      const x = points[at], y = points[at + 1], toX = points[at + 4], toY = points[at + 5];
      next = reach(points[at + 6], points[at + 7], index);
      const far = reaches[n] = Math.max(own, next);
      owners[n] = index;
      tree.add(
        Math.min(x, toX) - far,
        Math.min(y, toY) - far,
        Math.max(x, toX) + far,
        Math.max(y, toY) + far,
      );
    }
    // The last point starts no segment, but holds a place so that numbers match.
    owners[n] = index, reaches[n++] = -1;
    tree.add(points[STRIDE * last], points[STRIDE * last + 1]);
  });
  tree.finish();
  const packed = new Uint8Array(sharedBuffer(tree.data.byteLength));
  packed.set(new Uint8Array(tree.data));
  return { points, paths: owners, reaches, tree: packed };
}

/** A ring as a line that ends where it starts. */
export function closed(ring: Float64Array): Float64Array {
  const line = new Float64Array(ring.length + STRIDE);
  line.set(ring);
  line.set(ring.subarray(0, STRIDE), ring.length);
  return line;
}

/** The numbers of the segments whose boxes, grown by their reach, meet a box, in rising order. */
export function segmentsIn({ tree, reaches }: Segments, box: Box): Int32Array {
  if (tree.length === 0) return new Int32Array();
  // A cache on disk may have moved the tree off a multiple of 8 bytes.
  const { buffer, byteOffset } = tree.byteOffset % 8 ? Uint8Array.from(tree) : tree;
  const found = Flatbush.from(buffer, byteOffset).search(...box, (n) => reaches[n] >= 0);
  return Int32Array.from(found).sort();
}

/** The box around the samples of a region. */
export function boxOf({ x, y, width, height }: Region, grid: Grid): Box {
  const offset = sampleOffset(grid), [cellX, cellY] = grid.cell;
  const [left, top] = [(x + offset) * cellX, (y + offset) * cellY];
  return [left, top, (x + width - 1 + offset) * cellX, (y + height - 1 + offset) * cellY];
}

/** The share of segment n, from 0 to 1, at which it comes nearest to a place. */
export function shareAlong(points: Float64Array, n: number, x: number, y: number): number {
  const at = STRIDE * n, dx = points[at + 4] - points[at], dy = points[at + 5] - points[at + 1];
  const along = ((x - points[at]) * dx + (y - points[at + 1]) * dy) / (dx * dx + dy * dy || 1);
  return along < 0 ? 0 : along > 1 ? 1 : along;
}

/** One of the numbers of a point, such as `WIDTH`, at a share of the way along segment n. */
export function valueAlong(points: Float64Array, n: number, k: number, share: number): number {
  const at = STRIDE * n + k;
  return points[at] + share * (points[at + STRIDE] - points[at]);
}

/** The distance from a place to segment n. */
export function distanceTo(points: Float64Array, n: number, x: number, y: number): number {
  const share = shareAlong(points, n, x, y);
  const dx = x - valueAlong(points, n, 0, share), dy = y - valueAlong(points, n, 1, share);
  return Math.sqrt(dx * dx + dy * dy);
}

/**
 * Narrows a list of segments for a square, given the distance of each from the square's middle
 * and the square's `radius`. It may drop only those that have no effect on any of its cells.
 */
export type Narrowing = (near: number[], distances: number[], radius: number) => number[];

/** Squares are cut no smaller than this side, in cells. */
const SMALLEST = 8;

/**
 * Visits the small squares of a region that some segment reaches, each with those that may, in
 * rising order. The squares depend on the region, so a cell's result must not depend on the
 * segments that miss it.
 */
export function eachSquare(
  segments: Segments,
  region: Region,
  grid: Grid,
  visit: (square: Region, near: readonly number[]) => void,
  narrow?: Narrowing,
): void {
  const { points, reaches } = segments;
  const descend = (square: Region, candidates: Iterable<number>) => {
    const [left, top, right, bottom] = boxOf(square, grid);
    const x = (left + right) / 2, y = (top + bottom) / 2;
    // A little more, for rounding.
    const radius = 0.5001 * Math.sqrt((right - left) ** 2 + (bottom - top) ** 2) +
      1e-12 * (Math.abs(x) + Math.abs(y));
    let near: number[] = [];
    const distances: number[] = [];
    for (const n of candidates) {
      const distance = distanceTo(points, n, x, y);
      if (distance <= reaches[n] + radius) near.push(n), distances.push(distance);
    }
    if (near.length === 0) return;
    checkCancelled();
    if (narrow) near = narrow(near, distances, radius);
    const side = Math.max(square.width, square.height);
    if (side <= SMALLEST) return visit(square, near);
    for (const part of squaresOf(square, Math.ceil(side / 2))) descend(part, near);
  };
  for (const square of squaresOf(region, 32 * SMALLEST)) {
    descend(square, segmentsIn(segments, boxOf(square, grid)));
  }
}
