import { withResolvers } from "../core/portable.ts";
import type { Kernel } from "../core/kernel.ts";
import { type Address, exportOf } from "./address.ts";
import type { Host, Threads } from "../core/host.ts";
import { DrumlinError, UsageError } from "../core/errors.ts";
import type { Split } from "../core/definition.ts";
import type { Region } from "../core/grid.ts";
import { cancelBands, cutBands, dropBands, finishedBands, takeBands } from "./bands.ts";
import { columnsFor, runBand } from "./blocks.ts";
import { acquireWorkers, workerCount, workersHave } from "./pool.ts";
import type { Answer } from "./worker.ts";

/** With fewer cells than this, a thread saves less time than it takes to start. */
const CELLS_PER_THREAD = 2 ** 18;

/** The same for a worker that is running already, and for a kernel that is `slow`. */
const CELLS_PER_READY_THREAD = 2 ** 16, SLOW_CELLS_PER_THREAD = 2 ** 15;

/** A band that cannot be cut to fewer cells than this counts as slow. */
const SLOW_CELLS = 2 ** 20;

/** After bands that take more bytes than this, garbage is collected even with memory to spare. */
const LARGE_SCRATCH = 2 ** 25;

/** Results that were saved and dropped pile up until they take the memory of this many threads. */
const GARBAGE_THREADS = 2;

/** A collection takes as long as a small tile, so it waits for this many bytes of garbage. */
const LEAST_GARBAGE = 2 ** 23;

/** About how many bytes kernels have dropped since the last collection. */
let garbage = 0;

const WATCH_MS = 20;

/** A job that has failed or is cancelled waits this long for the workers to leave their bands. */
const GRACE_MS = 250;

/** How many threads to use for a region, the calling one included. */
export function threadsFor(
  { width, height }: Pick<Region, "width" | "height">,
  asked: number | undefined,
  threads: Threads,
  { slow, reach = 0 }: Split = {},
): number {
  const cells = width * height;
  const cheaplyFed = slow
    ? cells / SLOW_CELLS_PER_THREAD
    : Math.min(cells / CELLS_PER_READY_THREAD, workerCount() + 1);
  // A band that is thinner than its reach is mostly work that others do too.
  const fed = Math.floor(Math.max(cells / CELLS_PER_THREAD, Math.min(cheaplyFed, height / reach)));
  const count = Math.min(height, asked ?? Math.min(threads.count, fed));
  return count > 1 && threads.mayStart() ? count : 1;
}

/** How to run a kernel. */
export interface KernelRun extends Split {
  host: Host;
  /** The threads that the user asked for. */
  threads?: number;
  /** The threads that the memory allows. */
  most: number;
  /** Called if the run fails, and leaves a worker at work on the shared memory. */
  abandon(): void;
  /** Has the stack trace at the start of the job. */
  origin: Error;
  /** Called on this thread after each of its bands, with the share done. It throws to cancel. */
  afterBand(done: number): Promise<void>;
}

/** Runs a kernel on every band of a region, on the workers and on this thread. */
export async function runBands<A, R>(
  kernel: Kernel<A, R>,
  region: Region,
  args: A,
  run: KernelRun,
): Promise<{ results: R[]; threads: number }> {
  const columns = columnsFor(region, args, run.reach);
  const { host } = run;
  const wanted = Math.min(threadsFor(region, run.threads, host.threads, run), run.most);
  // This thread stays out of slow work, or it could not hear that the job is cancelled.
  const slow = run.slow || columns * Math.min(run.rows ?? 1, region.height) > SLOW_CELLS;
  const usesWorkers = wanted > 1 || slow && host.threads.mayStart();
  const address = usesWorkers ? await addressOf(kernel, run) : undefined;
  const own = address && (slow || host.threads.keepsCallerFree) ? 0 : 1;
  const bands = cutBands(region, address ? wanted : 1, run, columns);
  const threads = address ? Math.min(wanted, bands.count) : 1;
  const shortOfMemory = wanted + GARBAGE_THREADS > run.most;
  const collects = run.scratch !== undefined && (shortOfMemory || run.scratch > LARGE_SCRATCH) &&
    isWorthCollecting(run.scratch * bands.count);
  const results = new Array<R>(bands.count);
  const answers: Promise<Answer>[] = [];
  const handOver = () => run.finished && finishedBands(bands).forEach((one) => run.finished!(one));
  try {
    acquireWorkers(threads - own, host.threads, (worker, i) => {
      answers.push(worker.ask({ address: address!, bands, args, thread: i + own, collects }));
    });
    await kernel.load?.();
    await run.meanwhile?.();
    for (const [index, band] of own ? takeBands(bands, 0) : []) {
      results[index] = runBand(kernel, band, args);
      handOver();
      await run.afterBand((index + 1) / bands.count);
    }
    handOver();
    if (answers.length > 0) {
      await watch(Promise.all(answers), () => (handOver(), run.afterBand(own)));
    }
  } catch (error) {
    cancelBands(bands);
    dropBands(bands);
    // Even after a failure, the buffers are not free until every worker has left them.
    if (!await settlesWithin(Promise.all(answers), GRACE_MS)) run.abandon();
    throw error;
  }
  for (const { results: theirs = [], failure } of await Promise.all(answers)) {
    if (failure) throw new (failure.usage ? UsageError : DrumlinError)(failure.message);
    for (const [index, result] of theirs) results[index] = result as R;
  }
  handOver();
  if (collects) host.collectGarbage();
  return { results, threads };
}

/** Counts some more garbage. A kernel that states no scratch may still leave large results. */
function isWorthCollecting(bytes: number): boolean {
  garbage += bytes;
  if (bytes > 0 && garbage < LEAST_GARBAGE) return false;
  garbage = 0;
  return true;
}

/** Where workers can find a kernel, or undefined if it has to stay on the calling thread. */
async function addressOf(
  kernel: Kernel<never, unknown>,
  { host: { threads }, origin }: KernelRun,
): Promise<Address | undefined> {
  if (threads.finds === "by url") return await exportOf(kernel, threads, origin.stack ?? "");
  const { name } = kernel;
  return name && await workersHave(name, threads) ? { name } : undefined;
}

async function settlesWithin(work: Promise<unknown>, milliseconds: number): Promise<boolean> {
  const { promise, resolve } = withResolvers<boolean>();
  const timer = setTimeout(resolve, milliseconds, false);
  work.then(() => resolve(true));
  return await promise.finally(() => clearTimeout(timer));
}

/** Waits for some work, and calls `check` now and then, which throws to stop waiting. */
async function watch(work: Promise<unknown>, check: () => Promise<void>): Promise<void> {
  const { promise, resolve, reject } = withResolvers();
  const timer = setInterval(() => check().catch(reject), WATCH_MS);
  work.then(resolve);
  await promise.finally(() => clearInterval(timer));
}
