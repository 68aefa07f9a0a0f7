import type { Split } from "../model/definition.ts";
import type { Region } from "../model/grid.ts";

/** A region cut into bands of rows, which threads take one by one. */
export interface Bands {
  readonly region: Region;
  readonly rows: number;
  readonly count: number;
  /** In shared memory: the next band that no thread has taken, and 1 once the work is cancelled. */
  readonly next: Int32Array;
}

/** A band of this many cells stays in the cache, and is short enough for a prompt cancel. */
const BAND_CELLS = 2 ** 17;

/** Cuts a region into bands. The first `threads` of them are set aside, one for each thread. */
export function cutBands(region: Region, threads: number, split: Split): Bands {
  const wanted = Math.max(BAND_CELLS / region.width, 8 * (split.reach ?? 0), 1);
  const each = Math.ceil(region.height / threads / wanted);
  const rows = split.rows ?? Math.ceil(region.height / (threads * each));
  const next = new Int32Array(new SharedArrayBuffer(8)).fill(threads, 0, 1);
  return { region, rows, count: Math.ceil(region.height / rows), next };
}

/** The bands that this thread is working on. */
let inHand: Bands | undefined;

/** The bands that a thread gets, with their numbers: its own, and then whichever is next. */
export function* takeBands(bands: Bands, thread: number): Generator<[number, Region]> {
  const { region: { x, y, width, height }, rows, count, next } = bands;
  for (let index = thread; index < count; index = Atomics.add(next, 0, 1)) {
    const top = index * rows;
    inHand = bands;
    yield [index, { x, y: y + top, width, height: Math.min(rows, height - top) }];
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
