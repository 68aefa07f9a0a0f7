import { hotLoop } from "../../../lib/core/hot_loop.ts";

/** Holes are also counted in blocks of columns, so that a few slow down only the cells near them. */
export const BLOCK = 128;

/** The sum of the heights, and the number of holes, in each column of the window. */
export class Columns {
  readonly sums: Float64Array;
  readonly holes: Float64Array;
  readonly holesInBlock: Float64Array;
  holeCount = 0;

  constructor(width: number, readonly rounder: number) {
    this.sums = new Float64Array(width);
    this.holes = new Float64Array(width);
    this.holesInBlock = new Float64Array(Math.ceil(width / BLOCK));
  }

  add(row: Float32Array, times: number): void {
    const { sums, rounder } = this;
    for (let i = 0, count = row.length | 0; i < count; i++) {
      const height = row[i];
      if (height === height) sums[i] += (height + rounder - rounder) * times;
      else this.#addCell(i, height, times);
    }
  }

  /** Adds two rows that have no hole, in little more than the time of one. */
  addPair(first: Float32Array, second: Float32Array): void {
    addBoth(this.sums, first, second, this.rounder);
  }

  slide(entering: Float32Array, leaving: Float32Array, holes: boolean): void {
    const { sums, rounder } = this;
    if (!holes) return slideAll(sums, entering, leaving, rounder);
    for (let i = 0; (i = slideUntilHole(sums, entering, leaving, rounder, i)) < sums.length; i++) {
      this.#addCell(i, entering[i], 1);
      this.#addCell(i, leaving[i], -1);
    }
  }

  #addCell(i: number, height: number, times: number): void {
    if (height === height) this.sums[i] += (height + this.rounder - this.rounder) * times;
    else {
      this.holes[i] += times;
      this.holesInBlock[Math.floor(i / BLOCK)] += times;
      this.holeCount += times;
    }
  }
}

// These loops are bound by their number of float operations, so each case has the fewest.

const addBoth = hotLoop(
  (sums: Float64Array, first: Float32Array, second: Float32Array, rounder: number): void => {
    for (let i = 0, count = sums.length | 0; i < count; i++) {
      sums[i] += (first[i] + rounder) + (second[i] - rounder);
    }
  },
);

const slideAll = hotLoop(
  (sums: Float64Array, entering: Float32Array, leaving: Float32Array, rounder: number): void => {
    for (let i = 0, count = sums.length | 0; i < count; i++) {
      sums[i] += (entering[i] + rounder) - (leaving[i] + rounder);
    }
  },
);

/** Returns where it stopped. A loop with no call in it runs much faster. */
const slideUntilHole = hotLoop((
  sums: Float64Array,
  entering: Float32Array,
  leaving: Float32Array,
  rounder: number,
  start: number,
): number => {
  const count = sums.length | 0;
  for (let i = start | 0; i < count; i++) {
    const change = (entering[i] + rounder) - (leaving[i] + rounder);
    if (change !== change) return i;
    sums[i] += change;
  }
  return count;
});
