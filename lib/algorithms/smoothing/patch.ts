import { hotLoop } from "../../core/hot_loop.ts";
import { copyRegion, type Field } from "../../core/field.ts";
import { between, type Region } from "../../core/grid.ts";
import { type AxisTest, axisTest, type Threshold, thresholdsInRow } from "./threshold.ts";

/** The columns of each row in which something changed. A row with `first > last` is unchanged. */
interface Spans {
  first: Int32Array;
  last: Int32Array;
}

/** Which cells are rough, among a patch's columns from `start` up to `end`. */
interface Test {
  start: number;
  end: number;
  curvature: boolean;
  x: AxisTest;
  y: AxisTest;
}

/**
 * A private copy of a region, relaxed by red-black Gauss–Seidel: rough cells become the mean of
 * their neighbours. It has a border of holes, so the edge of the map needs no test of its own.
 */
export class Patch {
  readonly field: Field;
  /** The tests along each row. */
  readonly #tests: Test[][];

  /** `memory` holds the copy, with room for the border. */
  constructor(from: Field, region: Region, threshold: Threshold, memory: Float32Array) {
    const { x, y, width, height } = region;
    const padded = between(x - 1, y - 1, x + width + 1, y + height + 1);
    this.field = { ...padded, data: memory.subarray(0, padded.width * padded.height).fill(NaN) };
    copyRegion(this.field, from, region);
    const curvature = threshold.units.endsWith("per-metre");
    const testsOf = (row: number) =>
      thresholdsInRow(threshold, [x, row], width).map((run) => ({
        start: run.start - padded.x,
        end: run.end - padded.x,
        curvature,
        x: axisTest(run.threshold, 0),
        y: axisTest(run.threshold, 1),
      }));
    this.#tests = threshold.sizes
      ? Array.from({ length: padded.height }, (_, j) => testsOf(padded.y + j))
      : new Array(padded.height).fill(testsOf(y));
  }

  /**
   * Runs iterations, after a pass that takes out lone spikes if `spikesFirst` is set. Returns false
   * if it is certain that no cell of `core` changed.
   */
  relax(iterations: number, spikesFirst: boolean, core: Region): boolean {
    const { field } = this, { width, height } = field;
    const left = core.x - field.x, top = core.y - field.y;
    let spans = emptySpans(height, width);
    let changed = false;
    if (spikesFirst) {
      if (!this.#removeSpikes(spans)) return false;
      changed = this.#touches(spans, core);
    }
    for (let half = 0; half < 2 * iterations; half++) {
      const before = spans;
      spans = emptySpans(height, width);
      // Cells further out can no longer reach the core.
      const margin = 2 * iterations - half - 1;
      const west = Math.max(1, left - margin);
      const east = Math.min(width - 2, left + core.width - 1 + margin);
      const bottom = Math.min(height - 1, top + core.height + margin);
      for (let j = Math.max(1, top - margin); j < bottom; j++) {
        let first = west, last = east;
        // Once it has been seen, a cell needs another look only if a neighbour has changed.
        if (half >= 2) {
          first = Math.max(
            west,
            Math.min(before.first[j - 1], before.first[j] - 1, before.first[j + 1]),
          );
          last = Math.min(
            east,
            Math.max(before.last[j - 1], before.last[j] + 1, before.last[j + 1]),
          );
        }
        for (const test of this.#tests[j]) {
          let from = Math.max(first, test.start);
          const to = Math.min(last, test.end - 1);
          // Each half takes the cells for which i + j, on the whole map, has its parity.
          from += field.x + from + field.y + j + half & 1;
          if (from <= to) sweep(field, j, from, to, test, spans);
        }
      }
      changed ||= this.#touches(spans, core);
      if (half > 0 && spans.last.every((last) => last < 0)) break;
    }
    return changed;
  }

  /** Updates the rough cells that stand out more than any neighbour. False if no cell is rough. */
  #removeSpikes(spans: Spans): boolean {
    const { data, width, height } = this.field;
    const peaks = new Int32Array(width);
    const standOuts = [0, 1, 2].map(() => new Float64Array(width));
    let measured = 0;
    for (let j = 1; j < height - 1; j++) {
      const tests = this.#tests[j], origin = j * width;
      const hasRough = (test: Test) =>
        findRough(data, origin + test.start, origin + test.end, width, test) >= 0;
      if (!tests.some(hasRough)) continue;
      for (let row = Math.max(measured + 1, j - 1); row <= j + 1; row++) {
        if (row < height - 1) measureRow(standOuts[row % 3], data, row * width);
        else standOuts[row % 3].fill(0);
      }
      measured = j + 1;
      const [above, row, below] = [j - 1, j, j + 1].map((row) => standOuts[row % 3]);
      // No two peaks are neighbours, and the rows that they touch have been measured already.
      levelPeaks(
        this.field,
        j,
        peaks.subarray(0, findPeaks(peaks, above, row, below)),
        tests,
        spans,
      );
    }
    return measured > 0;
  }

  #touches({ first, last }: Spans, core: Region): boolean {
    const left = core.x - this.field.x, top = core.y - this.field.y;
    for (let j = top; j < top + core.height; j++) {
      if (last[j] >= left && first[j] < left + core.width) return true;
    }
    return false;
  }
}

function emptySpans(rows: number, width: number): Spans {
  return { first: new Int32Array(rows).fill(width + 1), last: new Int32Array(rows).fill(-2) };
}

/** Updates the rough ones among every second cell of a row, from `first` to `last`. */
const sweep = hotLoop(
  (field: Field, j: number, first: number, last: number, test: Test, spans: Spans): void => {
    const { data } = field, width = field.width | 0, { curvature } = test;
    const { limit: limitX, across: acrossX, along: alongX } = test.x;
    const { limit: limitY, across: acrossY, along: alongY } = test.y;
    const origin = j * width | 0, end = origin + last | 0;
    let firstChanged = -1, lastChanged = -1;
    for (let k = origin + first | 0, east = data[k - 1]; k <= end; k = k + 2 | 0) {
      const height = data[k], west = east, north = data[k - width | 0], south = data[k + width | 0];
      east = data[k + 1 | 0];
      const over = isOver(height - west, east - height, curvature, limitX, acrossX, alongX) |
        isOver(height - north, south - height, curvature, limitY, acrossY, alongY);
      if (!over) continue;
      const mean = Math.fround(meanOf(west + east, north + south));
      if (!(Math.abs(mean - height) > 0)) continue;
      data[k] = mean;
      if (firstChanged < 0) firstChanged = k;
      lastChanged = k;
    }
    if (lastChanged < 0) return;
    if (spans.last[j] < 0) spans.first[j] = firstChanged - origin;
    spans.last[j] = lastChanged - origin;
  },
);

/** The first rough cell from `start` up to `end`, or −1. */
const findRough = hotLoop(
  (data: Float32Array, start: number, end: number, width: number, test: Test): number => {
    for (let k = start | 0; k < end; k++) if (isRough(data, k, width | 0, test)) return k;
    return -1;
  },
);

/** Finds how far each cell of a row is from its own mean; 0 if it has none. */
const measureRow = hotLoop((out: Float64Array, data: Float32Array, origin: number): void => {
  const width = out.length | 0;
  for (let i = 1, k = origin + 1 | 0; i < width - 1; i++, k = k + 1 | 0) {
    const distance = Math.abs(data[k] - meanAt(data, k, width));
    out[i] = distance === distance ? distance : 0;
  }
});

/** Lists the columns whose value is greater than that of each neighbour, and counts them. */
const findPeaks = hotLoop(
  (peaks: Int32Array, above: Float64Array, row: Float64Array, below: Float64Array): number => {
    let count = 0;
    for (let i = 1; i < row.length - 1; i++) {
      peaks[count] = i;
      count = count +
          +(row[i] > Math.max(Math.max(row[i - 1], row[i + 1]), Math.max(above[i], below[i]))) | 0;
    }
    return count;
  },
);

/** Updates the rough ones among some cells of a row. */
const levelPeaks = hotLoop(
  ({ data, width }: Field, j: number, columns: Int32Array, tests: Test[], spans: Spans): void => {
    for (let n = 0, run = 0, test = tests[0]; n < columns.length; n++) {
      while (columns[n] >= test.end) test = tests[++run];
      const k = j * width + columns[n] | 0;
      if (!isRough(data, k, width | 0, test)) continue;
      data[k] = meanAt(data, k, width | 0);
      if (spans.last[j] < 0) spans.first[j] = columns[n];
      spans.last[j] = columns[n];
    }
  },
);

function isRough(data: Float32Array, k: number, width: number, { curvature, x, y }: Test): number {
  const height = data[k];
  return isOver(height - data[k - 1], data[k + 1] - height, curvature, x.limit, x.across, x.along) |
    isOver(
      height - data[k - width],
      data[k + width] - height,
      curvature,
      y.limit,
      y.across,
      y.along,
    );
}

/** 1 or 0, since a branch on each test would be mispredicted. A rise of NaN is over nothing. */
function isOver(
  a: number,
  b: number,
  curvature: boolean,
  limit: number,
  across: number,
  along: number,
): number {
  return curvature
    ? +(Math.abs(b - a) * across > limit + along * a * b)
    : +(Math.abs(a) > limit) | +(Math.abs(b) > limit);
}

/** An axis counts only if both of its neighbours are there, so a plane stays a plane. */
function meanOf(alongX: number, alongY: number): number {
  const both = alongX + alongY;
  return both === both ? both / 4 : (alongX === alongX ? alongX : alongY) / 2;
}

function meanAt(data: Float32Array, k: number, width: number): number {
  return meanOf(data[k - 1] + data[k + 1], data[k - width] + data[k + width]);
}
