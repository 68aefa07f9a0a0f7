import type { Threads, WorkerHandle } from "../core/host.ts";
import { withResolvers } from "../core/portable.ts";
import { VERSION } from "../core/version.ts";
import { releaseSpareBuffers } from "./buffers.ts";
import type { Answer, Handshake, WorkerTask } from "./worker.ts";

/** One worker, and the tasks that it has yet to answer. */
class PoolWorker {
  readonly #handle: WorkerHandle;
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #lastId = 0;

  constructor(threads: Threads) {
    this.#handle = threads.start({
      message: (data) => {
        const answer = data as Answer & { id: number };
        this.#waiting.get(answer.id)?.(answer);
        this.#waiting.delete(answer.id);
      },
      failure: (reason) => this.end(`a worker failed: ${reason}`),
    });
  }

  ask(task: WorkerTask): Promise<Answer> {
    const id = ++this.#lastId;
    this.#handle.postMessage({ id, task });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  get idle(): boolean {
    return this.#waiting.size === 0;
  }

  end(message: string): void {
    this.#handle.terminate();
    workers.delete(this);
    for (const resolve of this.#waiting.values()) resolve({ failure: { message } });
    this.#waiting.clear();
  }
}

const workers = new Set<PoolWorker>();
const leases = new Set<PoolLease>();
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/**
 * Starts workers until there are that many, as far as some job's lease allows. All jobs share them.
 * `use` gets each before the next is started, as that holds this thread up for some milliseconds.
 */
export function acquireWorkers(
  count: number,
  threads: Threads,
  use?: (worker: PoolWorker, index: number) => void,
): void {
  if (threads.finds === "by name" && !bundledKernels?.size) return;
  [...workers].slice(0, count).forEach((worker, index) => use?.(worker, index));
  while (workers.size < Math.min(count, mostWorkers())) {
    const worker = new PoolWorker(threads);
    workers.add(worker);
    use?.(worker, workers.size - 1);
  }
}

/** How many workers are running. */
export function workerCount(): number {
  return workers.size;
}

/** The first job waits this long for the workers' bundle to load, and then starts without it. */
const HANDSHAKE_MS = 2000;

/** The kernels in the workers' bundle, once that is known. None if it is missing or out of date. */
let bundledKernels: Set<string> | undefined;
let handshakeDone: Promise<void> | undefined;

/** Whether the workers' bundle has a kernel. The first call starts a worker to ask. */
export async function workersHave(name: string, threads: Threads): Promise<boolean> {
  await (handshakeDone ??= awaitHandshake(threads));
  return bundledKernels?.has(name) ?? false;
}

function awaitHandshake(threads: Threads): Promise<void> {
  const { promise, resolve } = withResolvers<void>();
  const timer = setTimeout(resolve, HANDSHAKE_MS);
  let handle: WorkerHandle | undefined;
  function heard(handshake?: Handshake) {
    bundledKernels ??= new Set(handshake?.version === VERSION ? handshake.kernels : []);
    handle?.terminate();
    clearTimeout(timer);
    resolve();
  }
  try {
    handle = threads.start({ message: (data) => heard(data as Handshake), failure: () => heard() });
  } catch {
    // A page may not start a worker from another origin.
    heard();
  }
  return promise;
}

/** Keeps the workers alive for a job, and bounds their number. */
export class PoolLease {
  readonly #idleMilliseconds: number;
  #threads: number;

  constructor(threads: number, idleMilliseconds: number) {
    this.#idleMilliseconds = idleMilliseconds;
    this.#threads = threads;
    leases.add(this);
    clearTimeout(idleTimer);
  }

  /** The most threads that the job may work on. */
  get threads(): number {
    return this.#threads;
  }

  /** Lowers that number for the rest of the job, as a worker keeps the memory that it has used. */
  lower(threads: number): void {
    this.#threads = Math.min(this.#threads, threads);
    endIdleWorkers(mostWorkers());
  }

  end(): void {
    leases.delete(this);
    if (leases.size > 0) return;
    if (workers.size > 0) idleTimer = setTimeout(endPool, this.#idleMilliseconds);
    else releaseSpareBuffers();
  }
}

/** Frees the memory of idle workers, but for the first few. They start again when needed. */
export function endIdleWorkers(keep = 0): void {
  for (const worker of [...workers].slice(keep)) if (worker.idle) worker.end("it was idle");
}

function mostWorkers(): number {
  return Math.max(0, ...[...leases].map(({ threads }) => threads));
}

function endPool(): void {
  for (const worker of workers) worker.end("the pool was ended");
  releaseSpareBuffers();
}
