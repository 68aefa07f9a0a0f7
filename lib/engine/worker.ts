import type { Kernel } from "../core/kernel.ts";
import { type Address, kernelIn } from "./address.ts";
import { denoHost } from "../hosts/deno.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import { type Bands, dropBands, takeBands } from "./bands.ts";
import { runBand } from "./blocks.ts";

/** What the pool asks of a worker. */
export interface Task {
  address: Address;
  bands: Bands;
  args: unknown;
  thread: number;
  /** Whether to collect garbage afterwards. */
  collects: boolean;
}

/** What a worker answers: a result for each band that it took, or why it stopped. */
export interface Answer {
  results?: [number, unknown][];
  failure?: { message: string; usage?: boolean };
}

/** This file. Importing the URL keeps the file in every cache, install and package. */
export const WORKER_URL: string = import.meta.url;

/** The name by which this file knows that it is one of our workers. */
export const WORKER_NAME = "drumlin-worker";

interface WorkerScope {
  name?: string;
  onmessage(event: MessageEvent<{ id: number; task: Task }>): void;
  postMessage(message: Answer & { id: number }): void;
  close(): void;
}

const scope = globalThis as unknown as WorkerScope;

/** Whether this thread is one of our workers. */
export const IN_WORKER: boolean = scope.name === WORKER_NAME;

if (IN_WORKER) {
  // A worker that ends itself sends no event, and the pool would wait for it for ever.
  scope.close = Deno.exit = () => {
    throw new Error("a kernel tried to end its thread");
  };
  scope.onmessage = async ({ data: { id, task } }) => {
    try {
      scope.postMessage({ id, results: await work(task) });
      if (task.collects) denoHost().collectGarbage();
    } catch (error) {
      dropBands(task.bands);
      const failure = { message: messageOf(error), usage: error instanceof UsageError };
      scope.postMessage({ id, failure });
    }
  };
}

const modules = new Map<string, Record<string, unknown>>();

async function work({ address, bands, args, thread }: Task): Promise<[number, unknown][]> {
  if (!modules.has(address.url)) modules.set(address.url, await import(address.url));
  const kernel = kernelIn(modules.get(address.url)![address.exportName]) as Kernel<
    unknown,
    unknown
  >;
  await kernel.load?.();
  return Array.from(
    takeBands(bands, thread),
    ([index, band]) => [index, runBand(kernel, band, args)],
  );
}
