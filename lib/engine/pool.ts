import { loosenBuffers } from "./buffers.ts";
import { type Answer, type Task, WORKER_NAME, WORKER_URL } from "./worker.ts";

/** A worker cannot be unreferenced, so idle ones are ended to let the program exit. */
const IDLE_MS = 100;

/** One worker, and the tasks that it has yet to answer. */
class Helper {
  readonly #worker = new Worker(WORKER_URL, { type: "module", name: WORKER_NAME });
  readonly #waiting = new Map<number, (answer: Answer) => void>();
  #lastId = 0;

  constructor() {
    this.#worker.onmessage = ({ data }) => {
      this.#waiting.get(data.id)?.(data);
      this.#waiting.delete(data.id);
    };
    this.#worker.onmessageerror = () => this.end("a worker's answer could not be read");
    this.#worker.onerror = (event) => {
      event.preventDefault();
      this.end(`a worker failed: ${event.message}`);
    };
  }

  ask(task: Task): Promise<Answer> {
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, task });
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  get idle(): boolean {
    return this.#waiting.size === 0;
  }

  end(message: string): void {
    this.#worker.terminate();
    helpers.delete(this);
    for (const resolve of this.#waiting.values()) resolve({ failure: { message } });
    this.#waiting.clear();
  }
}

const helpers = new Set<Helper>();
const leases = new Set<PoolLease>();
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** That many workers, started if need be, as far as some job's lease allows. All jobs share them. */
export function hire(count: number): Helper[] {
  while (helpers.size < Math.min(count, mostWorkers())) helpers.add(new Helper());
  return [...helpers].slice(0, count);
}

/** Keeps the workers alive for a job, and bounds their number. */
export class PoolLease {
  #threads: number;

  constructor(threads: number) {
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
    if (helpers.size > 0) idleTimer = setTimeout(endPool, IDLE_MS);
    else loosenBuffers();
  }
}

/** Frees the memory of idle workers, but for the first few. They start again when needed. */
export function endIdleWorkers(keep = 0): void {
  for (const helper of [...helpers].slice(keep)) if (helper.idle) helper.end("it was idle");
}

function mostWorkers(): number {
  return Math.max(0, ...leases.values().map(({ threads }) => threads));
}

function endPool(): void {
  for (const helper of helpers) helper.end("the pool was ended");
  loosenBuffers();
}
