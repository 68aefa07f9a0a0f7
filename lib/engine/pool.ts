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

  end(message: string): void {
    this.#worker.terminate();
    helpers.delete(this);
    for (const resolve of this.#waiting.values()) resolve({ failure: { message } });
    this.#waiting.clear();
  }
}

const helpers = new Set<Helper>();
let jobs = 0;
let idleTimer: ReturnType<typeof setTimeout> | undefined;

/** That many workers, started if need be. All the jobs of a process share them. */
export function hire(count: number): Helper[] {
  while (helpers.size < count) helpers.add(new Helper());
  return [...helpers].slice(0, count);
}

/** Keeps the workers alive until the returned function is called. */
export function holdPool(): () => void {
  jobs++;
  clearTimeout(idleTimer);
  return () => {
    if (--jobs > 0) return;
    if (helpers.size > 0) idleTimer = setTimeout(endPool, IDLE_MS);
    else loosenBuffers();
  };
}

function endPool(): void {
  for (const helper of helpers) helper.end("the pool was ended");
  loosenBuffers();
}
