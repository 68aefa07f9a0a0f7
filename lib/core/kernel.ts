import type { Region } from "./grid.ts";

/** Work on a band of rows that any thread can do. */
export interface Kernel<A, R> {
  /** The URL of the file that exports it. */
  readonly url: string;
  /** Fetches what `run` needs. Each thread awaits it before it runs the kernel. */
  load?(): Promise<void>;
  /** Does the work. `args` and the result are copied between threads; shared memory is not. */
  run(band: Region, args: A): R;
}

/** Makes a kernel for `parallel`. Export it from the file whose `import.meta.url` is `url`. */
export function kernel<A, R>(url: string, run: (band: Region, args: A) => R): Kernel<A, R> {
  return { url, run };
}
