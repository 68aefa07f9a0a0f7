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
}

/** A band of this many cells stays in the cache, and is short enough for a prompt cancel. */
const BAND_CELLS = 2 ** 17;

/** However short a row is, it costs about as much as this many cells. */
const ROW_CELLS = 16;

/** Cuts a region into bands. The first `threads` of them are set aside, one for each thread. */
export function cutBands(region: Region, threads: number, split: Split, columns: number): Bands {
  const across = Math.ceil(region.width / columns), stacked = Math.ceil(threads / across);
  const wanted = Math.max(BAND_CELLS / Math.max(columns, ROW_CELLS), 8 * (split.reach ?? 0), 1);
  const each = Math.ceil(region.height / stacked / wanted);
  const rows = split.rows ?? Math.ceil(region.height / (stacked * each));
  const next = new Int32Array(sharedBuffer(8)).fill(threads, 0, 1);
  return { region, rows, columns, count: across * Math.ceil(region.height / rows), next };
}

/** The bands that this thread is working on. */
let inHand: Bands | undefined;

/** The bands that a thread gets, with their numbers: its own, and then whichever is next. */
export function* takeBands(bands: Bands, thread: number): Generator<[number, Region]> {
  const { region: { x, y, width, height }, rows, columns, count, next } = bands;
  const across = Math.ceil(width / columns);
  for (let index = thread; index < count; index = Atomics.add(next, 0, 1)) {
    const left = index % across * columns, top = Math.floor(index / across) * rows;
    inHand = bands;
    yield [index, {
      x: x + left,
      y: y + top,
      width: Math.min(columns, width - left),
      height: Math.min(rows, height - top),
    }];
  }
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
