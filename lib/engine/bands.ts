import { sharedBuffer } from "../core/portable.ts";
import type { Split } from "../core/definition.ts";
import type { Region } from "../core/grid.ts";

/** A region cut into bands of rows, which threads take one by one. */
export interface Bands {
  readonly region: Region;
  readonly rows: number;
  /** The width of a band. If it is less than the region's, bands also lie side by side. */
  readonly columns: number;
  readonly count: number;
  /** In shared memory: the next band that no thread has taken, and 1 once the work is cancelled. */
  readonly next: Int32Array;
  /** In shared memory, if the split asks for `finished` bands: the state of each. */
  readonly states?: Uint8Array;
}

/** A band of this many cells stays in the cache, and is short enough for a prompt cancel. */
const BAND_CELLS = 2 ** 17;

/** Of many threads, each gets this many bands, so that all finish together, if they are not too small. */
const BANDS_PER_THREAD = 4, LEAST_BAND_CELLS = 2 ** 14;

const FINISHED = 1, HANDED_OVER = 2;

/** However short a row is, it costs about as much as this many cells. */
const ROW_CELLS = 16;

/** Cuts a region into bands. The first `threads` of them are set aside, one for each thread. */
export function cutBands(region: Region, threads: number, split: Split, columns: number): Bands {
  const across = Math.ceil(region.width / columns), stacked = Math.ceil(threads / across);
  const share = threads > 2
    ? region.width * region.height / (BANDS_PER_THREAD * threads)
    : Infinity;
  const cells = Math.min(BAND_CELLS, Math.max(LEAST_BAND_CELLS, share));
  const wanted = Math.max(cells / Math.max(columns, ROW_CELLS), 8 * (split.reach ?? 0), 1);
  const each = Math.ceil(region.height / stacked / wanted);
  const rows = split.rows ?? Math.ceil(region.height / (stacked * each));
  const next = new Int32Array(sharedBuffer(8)).fill(threads, 0, 1);
  const count = across * Math.ceil(region.height / rows);
  const states = split.finished && new Uint8Array(sharedBuffer(count));
  return { region, rows, columns, count, next, states };
}

/** The bands that this thread is working on. */
let inHand: Bands | undefined;

/** The bands that a thread gets, with their numbers: its own, and then whichever is next. */
export function* takeBands(bands: Bands, thread: number): Generator<[number, Region]> {
  const { count, next, states } = bands;
  for (let index = thread; index < count; index = Atomics.add(next, 0, 1)) {
    inHand = bands;
    yield [index, bandAt(bands, index)];
    if (states) Atomics.store(states, index, FINISHED);
  }
}

/** The bands that threads have finished since the last call. */
export function finishedBands(bands: Bands): Region[] {
  const { states = new Uint8Array() } = bands, finished = [];
  for (let index = -1; (index = states.indexOf(FINISHED, index + 1)) >= 0;) {
    // The atomic access is what makes the band's cells visible to this thread.
    Atomics.exchange(states, index, HANDED_OVER);
    finished.push(bandAt(bands, index));
  }
  return finished;
}

function bandAt({ region: { x, y, width, height }, rows, columns }: Bands, index: number): Region {
  const across = Math.ceil(width / columns);
  const left = index % across * columns, top = Math.floor(index / across) * rows;
  return {
    x: x + left,
    y: y + top,
    width: Math.min(columns, width - left),
    height: Math.min(rows, height - top),
  };
}

/** Makes every thread stop after the band that it is on. */
export function dropBands({ next, count }: Bands): void {
  Atomics.store(next, 0, count);
}

/** Also stops the bands in hand, in kernels that call `checkCancelled`. */
export function cancelBands({ next }: Bands): void {
  Atomics.store(next, 1, 1);
}

/** Throws if the job is cancelled. The kernel of a `slow` node calls it between its passes. */
export function checkCancelled(): void {
  if (inHand && Atomics.load(inHand.next, 1)) throw new Error("the work was cancelled");
}
