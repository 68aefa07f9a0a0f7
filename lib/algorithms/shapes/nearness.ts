/*
 * How near a place is to a line, without the crease that plain distance has wherever two parts of
 * the line are equally far. Along the line, u = distance / width has minima and maxima. Each
 * minimum adds ((1 − u) / u)² and each maximum takes as much away, and the sum is turned back into
 * a u. With one minimum that is the plain distance. A second is born together with a maximum that
 * cancels it, so the result is smooth, and does not depend on how the line is cut into segments.
 */

import { type Grid, type Region, squaresOf } from "../../core/grid.ts";
import { HEIGHT, STRIDE, WIDTH } from "../../core/shapes/feature.ts";
import { checkCancelled } from "../../engine/bands.ts";
import { BATCH } from "../ribs/points.ts";
import { boxOf, distanceTo, indexSegments, type Segments } from "./segments.ts";

/**
 * What a path stands for. A ring ends where it starts, and is followed by its centre: the mean of
 * its points, with their spread as its height. A mark is a point that is found but not measured.
 */
export const LINE = 0, RING = 1, CENTRE = 2, MARK = 3;

/** Paths to measure from, whose widths are how far they reach to each side. It is plain data. */
export interface Skeleton extends Segments {
  /** For each path: its role, and the number of its last segment. */
  readonly roles: Uint8Array;
  readonly lasts: Int32Array;
}

/** The side of a square whose cells make one batch. */
const SQUARE = Math.sqrt(BATCH);

/** `sway` is how far the places near a path may be pushed before they are measured. */
export function skeletonOf(
  paths: readonly Float64Array[],
  roles: readonly number[] = paths.map(() => LINE),
  sway: (path: number) => number = () => 0,
): Skeleton {
  const segments = indexSegments(paths, (width, _, path) => width + sway(path));
  const lasts = new Int32Array(paths.length);
  segments.paths.forEach((path, n) => lasts[path] = n - 1);
  return { ...segments, roles: Uint8Array.from(roles), lasts };
}

/**
 * Cuts a region into batches, and visits each with those of `segments` that matter to it. Without
 * `everywhere`, it skips the batches that have none.
 */
export function eachBatch(
  skeleton: Skeleton,
  segments: readonly number[],
  region: Region,
  grid: Grid,
  { sway = 0, everywhere = false }: { sway?: number; everywhere?: boolean },
  visit: (square: Region, segments: readonly number[]) => void,
): void {
  const descend = (square: Region, candidates: readonly number[]) => {
    const [left, top, right, bottom] = boxOf(square, grid);
    const x = (left + right) / 2, y = (top + bottom) / 2;
    // A little more, for rounding.
    const radius = 0.5001 * Math.sqrt((right - left) ** 2 + (bottom - top) ** 2) +
      1e-12 * (Math.abs(x) + Math.abs(y));
    const near = narrowed(skeleton, candidates, x, y, radius, sway);
    if (near.length === 0 && !everywhere) return;
    checkCancelled();
    const side = Math.max(square.width, square.height);
    if (side <= SQUARE) return visit(square, near);
    for (const part of squaresOf(square, SQUARE * Math.ceil(side / 2 / SQUARE))) {
      descend(part, near);
    }
  };
  descend(region, segments);
}

const column = (): Float64Array => new Float64Array(BATCH);

/** The sums for a batch of places. */
export class Nearness {
  /** At each place: 1 − u, from 0 at a flank's width from the line to 1 on it. */
  readonly near = column();
  /** The line's height there. */
  readonly height = column();
  /** The way from the line. It is shorter than 1 where parts of the line disagree. */
  readonly awayX = column();
  readonly awayY = column();
  readonly #pulls = column();
  readonly #skeleton: Skeleton;

  constructor(skeleton: Skeleton) {
    this.#skeleton = skeleton;
  }

  /** Measures places from those of the segments that matter to them. */
  visit(segments: readonly number[], xs: Float64Array, ys: Float64Array, count: number): void {
    const { near, height, awayX, awayY } = this, pulls = this.#pulls;
    const { paths, roles } = this.#skeleton;
    for (const sums of [near, height, awayX, awayY, pulls]) sums.fill(0, 0, count);
    for (const n of segments) {
      const role = roles[paths[n]];
      if (role === CENTRE) this.#addCentre(n, xs, ys, count);
      else if (role !== MARK) this.#addSegment(n, xs, ys, count);
    }
    for (let i = 0; i < count; i++) {
      const sum = near[i], root = sum > 0 ? Math.sqrt(sum) : 0;
      near[i] = root / (1 + root);
      height[i] = sum > 0 ? height[i] / sum : 0;
      const pull = Math.max(pulls[i], Math.sqrt(awayX[i] * awayX[i] + awayY[i] * awayY[i]), 1e-30);
      awayX[i] /= pull, awayY[i] /= pull;
    }
  }

  /** Adds a segment's own minimum, its start if that is an extreme, and the end of a line. */
  #addSegment(n: number, xs: Float64Array, ys: Float64Array, count: number): void {
    const skeleton = this.#skeleton, { points, paths } = skeleton, at = STRIDE * n;
    const x = points[at], y = points[at + 1], width = points[at + WIDTH], top = points[at + HEIGHT];
    const toX = points[at + 4], toY = points[at + 5], toWidth = points[at + 4 + WIDTH];
    const dx = toX - x, dy = toY - y, square = dx * dx + dy * dy;
    const wider = toWidth - width, higher = points[at + 4 + HEIGHT] - top;
    const before = previous(skeleton, n), from = STRIDE * (before < 0 ? n : before);
    const inX = x - points[from],
      inY = y - points[from + 1],
      inWider = width - points[from + WIDTH];
    const ends = skeleton.lasts[paths[n]] === n && skeleton.roles[paths[n]] !== RING;
    for (let i = 0; i < count; i++) {
      const px = xs[i] - x, py = ys[i] - y, qx = xs[i] - toX, qy = ys[i] - toY;
      const away = px * px + py * py, along = px * dx + py * dy;
      // Whether u falls on the way into the start, out of the start, and into the end. The
      // last must have the same bits as the first has in the next segment.
      const arrives = before < 0 || (px * inX + py * inY) * width + away * inWider > 0;
      const fall = along * width + away * wider, leaves = fall > 0;
      const lastFall = (qx * dx + qy * dy) * toWidth + (qx * qx + qy * qy) * wider;
      if (arrives !== leaves) this.#add(i, arrives ? 1 : -1, px, py, 0, width, top);
      if (lastFall > 0) {
        // Only rounding makes u rise and then fall within a segment, but the count must still hold.
        if (!leaves) this.#add(i, -1, px, py, 0, width, top);
        if (ends) this.#add(i, 1, qx, qy, 0, toWidth, top + higher);
      } else if (leaves) {
        const t = Math.min(1, Math.max(0, fall / (square * width + along * wider) || 0));
        this.#add(i, 1, px - t * dx, py - t * dy, 0, width + t * wider, top + t * higher);
      }
    }
  }

  /** A ring has as many maxima as minima, which would leave nothing in the middle of a small one. */
  #addCentre(n: number, xs: Float64Array, ys: Float64Array, count: number): void {
    const { points } = this.#skeleton, at = STRIDE * n, spread = points[at + HEIGHT];
    const top = points[at - STRIDE + HEIGHT];
    for (let i = 0; i < count; i++) {
      this.#add(i, 1, xs[i] - points[at], ys[i] - points[at + 1], spread, points[at + WIDTH], top);
    }
  }

  #add(i: number, sign: number, x: number, y: number, z: number, width: number, top: number): void {
    const distance = Math.sqrt(x * x + y * y + z * z) + 1e-9 * width;
    if (distance >= width) return;
    const ratio = width / distance - 1, term = sign * ratio * ratio;
    const pull = sign * ratio * width / (distance * distance);
    this.near[i] += term, this.height[i] += term * top, this.#pulls[i] += pull;
    this.awayX[i] += pull * x / distance, this.awayY[i] += pull * y / distance;
  }
}

/** The segments that may add something within `radius` of a place, if each may be pushed by `sway`. */
function narrowed(
  skeleton: Skeleton,
  segments: readonly number[],
  x: number,
  y: number,
  radius: number,
  sway: number,
): number[] {
  const { points, paths, reaches, roles, lasts } = skeleton;
  /** 1 if u falls at one end of a segment for all those places, −1 if it rises, and else 0. */
  const trend = (n: number, end: number) => {
    const at = STRIDE * n, dx = points[at + 4] - points[at], dy = points[at + 5] - points[at + 1];
    const wider = points[at + 4 + WIDTH] - points[at + WIDTH], own = at + STRIDE * end;
    const px = x - points[own], py = y - points[own + 1], width = points[own + WIDTH];
    const away = px * px + py * py, fall = (px * dx + py * dy) * width + away * wider;
    const far = radius + sway,
      doubt = far *
        (Math.sqrt(dx * dx + dy * dy) * width + (2 * Math.sqrt(away) + far) * Math.abs(wider));
    return fall > doubt ? 1 : fall < -doubt ? -1 : 0;
  };
  return segments.filter((n) => {
    if (distanceTo(points, n, x, y) > reaches[n] + radius) return false;
    const before = previous(skeleton, n);
    if (before < 0 || (lasts[paths[n]] === n && roles[paths[n]] !== RING)) return true;
    return Math.abs(trend(before, 1) + trend(n, 0) + trend(n, 1)) < 3;
  });
}

/** The segment that ends where segment n starts, or −1. */
function previous({ paths, roles, lasts }: Skeleton, n: number): number {
  const path = paths[n];
  return paths[n - 1] === path ? n - 1 : roles[path] === RING ? lasts[path] : -1;
}
