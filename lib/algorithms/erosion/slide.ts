// Landslides, by the fast sweeping method for the eikonal equation. Most ground is stable, so the
// sweeps visit only the points that were too steep at first, or whose neighbours have slid since.

import type { Ground } from "./ground.ts";
import { bytes } from "./scratch.ts";

/** A point's mark says by which stencils it is still to be looked at. */
const STRAIGHT = 1, TURNED = 2;

/** Stable ground is skipped in runs of 16 points. */
const RUN_BITS = 4, IN_RUN = 15;

/** The steps to two neighbours that lie at right angles, and the metres to each. */
interface Stencil {
  readonly mark: number;
  readonly u: number;
  readonly v: number;
  readonly x: number;
  readonly y: number;
}

/**
 * Lets ground slide, by a share of the way, where it is steeper than its limit. A limit is a share
 * of the steepest slope. Where the input was steeper, most of its slope may stay.
 */
export function slide(ground: Ground, limits: Float32Array, share: number): void {
  const { region: { width, height }, grid: { cell: [x, y] } } = ground;
  const diagonal = Math.sqrt(x * x + y * y), straight = { mark: STRAIGHT, u: 1, v: width, x, y };
  // Each stencil is strictest on the slopes that face its own way, so the two take turns.
  const turned = Math.abs(x / y - 1) < 0.2
    ? { mark: TURNED, u: width + 1, v: width - 1, x: diagonal, y: diagonal }
    : straight;
  const slope = new Slope(ground, limits);
  for (let j = 1; j < height - 1; j++) slope.markSteep(j, straight, turned);
  for (const [stencil, across] of [[straight, 1], [turned, 1], [straight, -1]] as const) {
    for (let j = 1; j < height - 1; j++) slope.sweep(j, stencil, across);
    for (let j = height - 2; j > 0; j--) slope.sweep(j, stencil, -across);
  }
  for (let j = 1; j < height - 1; j++) slope.settle(j, share);
  ground.free(slope.slid);
}

/** Ground while it slides. Each method works on one row. */
class Slope {
  /** Each point is lowered by only the share of its slide that is carried on. */
  readonly slid: Float32Array;
  readonly #ground: Ground;
  readonly #limits: Float32Array;
  readonly #marks: Uint8Array;
  /** For each run of points, whether any was ever marked. */
  readonly #runs: Uint8Array;

  constructor(ground: Ground, limits: Float32Array) {
    this.slid = ground.plane();
    this.slid.set(ground.heights);
    this.#ground = ground;
    this.#limits = limits;
    this.#marks = bytes(limits.length);
    this.#runs = bytes((limits.length >> RUN_BITS) + 1);
  }

  /** Marks the points that are too steep, and those beside holes. */
  markSteep(j: number, { x, y }: Stencil, turned: Stencil): void {
    const { heights, region: { width }, erosion: { steepest } } = this.#ground;
    const limits = this.#limits, marks = this.#marks, runs = this.#runs, row = j * width;
    const perX = 1 / (x * x), perY = 1 / (y * y), steep = steepest * steepest;
    const perDiagonal = turned.mark === TURNED ? 1 / (turned.x * turned.x) : 0;
    let northWest = heights[row - width], north = heights[row - width + 1];
    let west = heights[row], own = heights[row + 1];
    let southWest = heights[row + width], south = heights[row + width + 1];
    for (let i = 1; i < width - 1; i++) {
      const k = row + i | 0, east = heights[k + 1 | 0], limit = limits[k];
      const northEast = heights[k + 1 - width | 0], southEast = heights[k + 1 + width | 0];
      const a = own - Math.min(own, west, east), b = own - Math.min(own, north, south);
      const c = own - Math.min(own, northWest, southEast);
      const d = own - Math.min(own, northEast, southWest);
      const most = limit * limit * steep;
      const mark = STRAIGHT * +!(a * a * perX + b * b * perY <= most) |
        TURNED * +!((c * c + d * d) * perDiagonal <= most);
      marks[k] = mark, runs[k >> RUN_BITS] |= mark;
      northWest = north, north = northEast, west = own, own = east;
      southWest = south, south = southEast;
    }
  }

  /** Lowers each marked point to what its neighbours can bear. */
  sweep(j: number, { mark, u, v, x, y }: Stencil, across: number): void {
    const { input, heights, floors, kind, carried, region: { width }, erosion } = this.#ground;
    const { slid } = this, limits = this.#limits, marks = this.#marks, runs = this.#runs;
    const perX = 1 / (x * x), perY = 1 / (y * y), sum = perX + perY, perSum = 1 / sum;
    const first = j * width + 1, last = first + width - 3;
    const steepest = erosion.steepest * erosion.steepest;
    for (let k = across > 0 ? first : last; k >= first && k <= last; k += across) {
      if (runs[k >> RUN_BITS] === 0) {
        k = across > 0 ? k | IN_RUN : k & ~IN_RUN;
        continue;
      }
      if ((marks[k] & mark) === 0 || kind[k] & 1) continue;
      marks[k] ^= mark;
      const own = heights[k], limit = limits[k], steep = limit * limit * steepest;
      const p = lowest(slid, k, u), q = lowest(slid, k, v);
      const a = p === k ? own : slid[p], b = q === k ? own : slid[q];
      const square = (own - a) * (own - a) * perX + (own - b) * (own - b) * perY;
      // Only the input's fall the same way counts, or the rim of a cliff would be left as a wall.
      const fall = Math.max(0, input[k] - input[p]), other = Math.max(0, input[k] - input[q]);
      const most = Math.max(steep, Math.sqrt(limit) * (fall * fall * perX + other * other * perY));
      if (!(square > most)) continue;
      const rise = Math.sqrt(most), alone = Math.min(a + rise * x, b + rise * y);
      const level = alone <= Math.max(a, b)
        ? alone
        : (a * perX + b * perY + Math.sqrt(most * sum - perX * perY * (a - b) * (a - b))) * perSum;
      const lowered = Math.fround(own + carried * (Math.max(level, floors[k]) - own));
      if (!(lowered < slid[k])) continue;
      slid[k] = lowered;
      markAbove(slid, marks, runs, k, width);
    }
  }

  /** Moves the ground by a share of its whole slide. */
  settle(j: number, share: number): void {
    const { heights, floors, carried, region: { width } } = this.#ground;
    const { slid } = this, runs = this.#runs;
    for (let k = j * width, end = k + width; k < end; k++) {
      if (runs[k >> RUN_BITS] === 0) k |= IN_RUN;
      else if (slid[k] < heights[k]) {
        heights[k] = Math.max(heights[k] + share * (slid[k] - heights[k]) / carried, floors[k]);
      }
    }
  }
}

/** Marks the neighbours that lie higher than a point that has slid, as no others rest on it. */
function markAbove(
  slid: Float32Array,
  marks: Uint8Array,
  runs: Uint8Array,
  k: number,
  width: number,
): void {
  const own = slid[k], up = k - width | 0, down = k + width | 0;
  marks[k - 1] |= STRAIGHT * +(slid[k - 1] > own), marks[k + 1] |= STRAIGHT * +(slid[k + 1] > own);
  marks[up] |= STRAIGHT * +(slid[up] > own), marks[down] |= STRAIGHT * +(slid[down] > own);
  marks[up - 1] |= TURNED * +(slid[up - 1] > own), marks[up + 1] |= TURNED * +(slid[up + 1] > own);
  marks[down - 1] |= TURNED * +(slid[down - 1] > own);
  marks[down + 1] |= TURNED * +(slid[down + 1] > own);
  for (let n = up; n <= down; n += width) runs[n - 1 >> RUN_BITS] = runs[n + 1 >> RUN_BITS] = 1;
}

/** The lowest of a point and those a step to each side, which may be holes. */
function lowest(heights: Float32Array, k: number, step: number): number {
  const first = k - step * +(heights[k - step] < heights[k]);
  return first + (k + step - first) * +(heights[k + step] < heights[first]);
}
