import type { Region } from "./grid.ts";

/** Work on a band of rows that any thread can do. */
export interface Kernel<A, R> {
  /** The URL of the file that exports it. */
  readonly url: string;
  /** What workers find it by in a bundle, where it has no URL. Only Drumlin's own have a name. */
  name?: string;
  /** Fetches what `run` needs. Each thread awaits it before it runs the kernel. */
  load?(): Promise<void>;
  /** Does the work. `args` and the result are copied between threads; shared memory is not. */
  run(band: Region, args: A): R;
}

/** The kernels that this thread has loaded, by name. A name that two of them have finds neither. */
export const NAMED_KERNELS: Map<string, Kernel<never, unknown> | undefined> = new Map();

/**
 * Makes a kernel for `parallel`. Export it from the file whose `import.meta.url` is `url`. Only
 * Drumlin's own kernels take a `name`.
 */
export function kernel<A, R>(
  url: string,
  run: (band: Region, args: A) => R,
  name?: string,
): Kernel<A, R> {
  const made = { url, name, run };
  if (name) NAMED_KERNELS.set(name, NAMED_KERNELS.has(name) ? undefined : made);
  return made;
}
