// Poisson-disk points of which any part can be made by itself. In each round, every empty cell of
// the lattice draws a candidate from a hash. It is dropped if a point is too near, and else becomes
// one unless a candidate of higher rank is too near. So a round reaches twice the distance, and a
// margin of that for each round makes a region exact.

import { between, type Region } from "../../../lib/core/grid.ts";
import { hash } from "../../../lib/core/hash.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import { type Lattice, scalesIn } from "./lattice.ts";

/** With these, the pattern has nine tenths of the points that endless tries would give. */
const ROUNDS = 10;

/** The places along a cell's side. */
export const PLACES = 2 ** 16;

const [EMPTY, CANDIDATE] = [0, 1];

/** The state of a cell that has a point. */
export const POINT = 2;

/** The points of some cells of the lattice. Those near its edges are not to be used. */
export interface Pattern extends Region {
  readonly states: Uint8Array;
  /** Where each point lies, in `PLACES` from the region's corner. */
  readonly xs: Int32Array;
  readonly ys: Int32Array;
  /** Each cell's own seed. */
  readonly seeds: Int32Array;
  /** See `scalesIn`. */
  readonly scales?: Float32Array;
}

interface Work extends Pattern {
  /** The steps to the cells that may hold a point which is too near, nearest first. */
  readonly around: Int32Array;
  /** The cells that have a candidate, and the rank of each cell's. */
  readonly candidates: Int32Array;
  readonly ranks: Int32Array;
  /** The size of a place along x and y, as a share of the distance. */
  readonly unitX: number;
  readonly unitY: number;
  readonly flat: boolean;
}

/** A pattern that is exact in a region of the lattice. */
export function patternIn(region: Region, lattice: Lattice, seed: number): Pattern {
  const { reach, step, distance } = lattice;
  const within = (hops: number, more = 0) => {
    const [x, y] = reach.map((cells) => Math.ceil(hops * cells) + more * Math.ceil(cells));
    const { x: left, y: top, width, height } = region;
    return between(left - x, top - y, left + width + x, top + height + y);
  };
  const all = within(2 * ROUNDS - 1, 1), cells = all.width * all.height;
  const [xs, ys, seeds, candidates, ranks] = [0, 1, 2, 3, 4].map(() => new Int32Array(cells));
  const work: Work = {
    ...all,
    states: new Uint8Array(cells),
    xs,
    ys,
    seeds,
    scales: scalesIn(lattice, all),
    around: stepsAround(lattice, all.width),
    candidates,
    ranks,
    unitX: step[0] / distance / PLACES,
    unitY: step[1] / distance / PLACES,
    flat: lattice.flatToo || !lattice.scale,
  };
  for (let j = 0, k = 0; j < all.height; j++) {
    const row = hash(seed, all.y + j);
    for (let i = 0; i < all.width; i++) seeds[k++] = hash(row, all.x + i);
  }
  for (let round = 0; round < ROUNDS; round++) {
    const count = drawCandidates(work, within(2 * (ROUNDS - round) - 1), round);
    acceptCandidates(work, count);
  }
  return work;
}

function stepsAround({ reach }: Lattice, width: number): Int32Array {
  const [across, down] = reach.map(Math.ceil), steps = [];
  for (let j = -down; j <= down; j++) {
    for (let i = -across; i <= across; i++) if (i || j) steps.push([i * i + j * j, j * width + i]);
  }
  return Int32Array.from(steps.sort((a, b) => a[0] - b[0]), ([, step]) => step);
}

/** Draws a candidate in each empty cell of a region, and lists those that no point is too near. */
const drawCandidates = hotLoop((work: Work, region: Region, round: number): number => {
  const { states, xs, ys, seeds, around, candidates, ranks, width } = work;
  const left = region.x - work.x | 0, right = left + region.width | 0;
  const top = region.y - work.y | 0, bottom = top + region.height | 0;
  let count = 0;
  for (let j = top; j < bottom; j++) {
    cells: for (let i = left, k = j * width + i | 0; i < right; i++, k++) {
      if (states[k] !== EMPTY) continue;
      const bits = hash(seeds[k], round);
      xs[k] = i * PLACES + (bits & 0xffff);
      ys[k] = j * PLACES + (bits >>> 16);
      for (let n = 0; round > 0 && n < around.length; n++) {
        const other = k + around[n];
        if (states[other] === POINT && tooNear(work, k, other)) continue cells;
      }
      states[k] = CANDIDATE;
      ranks[k] = hash(bits, round);
      candidates[count++] = k;
    }
  }
  return count;
});

/** Makes a point of each candidate that outranks all those which are too near it. */
const acceptCandidates = hotLoop((work: Work, count: number): void => {
  const { states, around, candidates, ranks } = work;
  for (let c = 0; c < count; c++) {
    const k = candidates[c];
    for (let n = 0; n < around.length; n++) {
      const other = k + around[n];
      if (states[other] !== CANDIDATE || ranks[other] < ranks[k]) continue;
      if (!tooNear(work, k, other)) continue;
      // It still counts against its own neighbours, so it is only marked.
      candidates[c] = ~k;
      break;
    }
  }
  for (let c = 0; c < count; c++) {
    const k = candidates[c];
    if (k < 0) states[~k] = EMPTY;
    else states[k] = POINT;
  }
});

function tooNear({ xs, ys, unitX, unitY, flat, scales }: Work, a: number, b: number): boolean {
  const x = (xs[a] - xs[b]) * unitX, y = (ys[a] - ys[b]) * unitY;
  if (flat && x * x + y * y < 1) return true;
  return scales !== undefined && (isShort(x, y, scales, a) || isShort(x, y, scales, b));
}

/** Whether a vector is shorter than 1 on the ground, at a cell's scale. */
function isShort(x: number, y: number, scales: Float32Array, cell: number): boolean {
  const along = x * scales[3 * cell] + y * scales[3 * cell + 1], across = y * scales[3 * cell + 2];
  return along * along + across * across < 1;
}
