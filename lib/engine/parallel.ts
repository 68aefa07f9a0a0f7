import { DrumlinError, UsageError } from "../errors.ts";
import type { Split } from "../model/definition.ts";
import type { Region } from "../model/grid.ts";
import { cancelBands, cutBands, dropBands, takeBands } from "./bands.ts";
import { addressOf, type Kernel, mayLoad } from "./kernel.ts";
import { hire } from "./pool.ts";
import { type Answer, WORKER_URL } from "./worker.ts";

/** With fewer cells than this, a thread saves less time than it takes to start. */
const CELLS_PER_THREAD = 2 ** 18;

const WATCH_MS = 20;

/** How many threads to use for a region, the calling one included. */
export function threadsFor({ width, height }: Region, asked?: number): number {
  const fed = Math.floor(width * height / CELLS_PER_THREAD);
  const threads = Math.min(height, asked ?? Math.min(navigator.hardwareConcurrency, fed));
  return threads > 1 && mayLoad(WORKER_URL) ? threads : 1;
}

/** How to run a kernel. */
export interface Run extends Split {
  /** The threads that the user asked for. */
  threads?: number;
  /** The stack trace at the start of the job. */
  callers: string;
  /** Called on this thread after each of its bands, with the share done. It throws to cancel. */
  afterBand(done: number): Promise<void>;
}

/** Runs a kernel on every band of a region, on the workers and on this thread. */
export async function runBands<A, R>(
  kernel: Kernel<A, R>,
  region: Region,
  args: A,
  run: Run,
): Promise<{ results: R[]; threads: number }> {
  const wanted = threadsFor(region, run.threads);
  // This thread stays out of slow work, or it could not hear that the job is cancelled.
  const handsOff = run.slow && mayLoad(WORKER_URL);
  const address = wanted > 1 || handsOff ? await addressOf(kernel, run.callers) : undefined;
  const own = handsOff && address ? 0 : 1;
  const bands = cutBands(region, address ? wanted : 1, run);
  const threads = address ? Math.min(wanted, bands.count) : 1;
  const results = new Array<R>(bands.count);
  const answers: Promise<Answer>[] = [];
  try {
    hire(threads - own).forEach((helper, i) => {
      answers.push(helper.ask({ address: address!, bands, args, thread: i + own }));
    });
    await run.meanwhile?.();
    if (own === 0) await watch(Promise.all(answers), () => run.afterBand(0));
    for (const [index, band] of own ? takeBands(bands, 0) : []) {
      results[index] = kernel.run(band, args);
      await run.afterBand((index + 1) / bands.count);
    }
  } catch (error) {
    cancelBands(bands);
    throw error;
  } finally {
    // Even after a failure, the buffers are not free until every worker has left them.
    dropBands(bands);
    await Promise.all(answers);
  }
  for (const { results: theirs = [], failure } of await Promise.all(answers)) {
    if (failure) throw new (failure.usage ? UsageError : DrumlinError)(failure.message);
    for (const [index, result] of theirs) results[index] = result as R;
  }
  return { results, threads };
}

/** Waits for some work, and calls `check` now and then, which throws to stop waiting. */
async function watch(work: Promise<unknown>, check: () => Promise<void>): Promise<void> {
  const { promise, resolve, reject } = Promise.withResolvers();
  const timer = setInterval(() => check().catch(reject), WATCH_MS);
  work.then(resolve);
  await promise.finally(() => clearInterval(timer));
}
