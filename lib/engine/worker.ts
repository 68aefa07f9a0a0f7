// What a worker does, on any platform. Each host has an entry that connects it.

import { messageOf, UsageError } from "../core/errors.ts";
import { type Host, setPlatform } from "../core/host.ts";
import { type Address, kernelAt } from "./address.ts";
import { type Bands, dropBands, takeBands } from "./bands.ts";
import { runBand } from "./blocks.ts";

/** What the pool asks of a worker. */
export interface WorkerTask {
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

/** The first message of a worker that was bundled on its own, and so may be of another version. */
export interface Handshake {
  version: string;
  /** The names of the kernels that it has. */
  kernels: string[];
}

/** A worker's message port to the thread that started it. */
export interface WorkerPort {
  onmessage: ((event: { data: { id: number; task: WorkerTask } }) => void) | null;
  postMessage(message: Answer & { id: number } | Handshake): void;
}

let serving = false;

/** Whether this thread is one of our workers. */
export function inWorker(): boolean {
  return serving;
}

/** Makes this thread one of our workers. */
export function serve(host: Host, port: WorkerPort): void {
  serving = true;
  setPlatform(host);
  port.onmessage = async ({ data: { id, task } }) => {
    try {
      port.postMessage({ id, results: await work(task) });
      if (task.collects) host.collectGarbage();
    } catch (error) {
      dropBands(task.bands);
      const failure = { message: messageOf(error), usage: error instanceof UsageError };
      port.postMessage({ id, failure });
    }
  };
}

async function work({ address, bands, args, thread }: WorkerTask): Promise<[number, unknown][]> {
  const kernel = await kernelAt(address);
  await kernel.load?.();
  return Array.from(
    takeBands(bands, thread),
    ([index, band]) => [index, runBand(kernel, band, args)],
  );
}
