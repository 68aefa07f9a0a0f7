import type { Node } from "../core/definition.ts";
import type { Threads } from "../core/host.ts";
import { type Kernel, NAMED_KERNELS } from "../core/kernel.ts";

/**
 * Where a worker finds a kernel: among a module's exports or, with no URL, by the kernel's name.
 */
export interface Address {
  url?: string;
  name: string;
}

type Exports = Record<string, unknown>;

const addresses = new WeakMap<object, Promise<Address | undefined>>();
const modules = new Map<string, Promise<Exports>>();

/**
 * The export that a kernel is, or undefined if it has to stay on the calling thread. A worker runs
 * the kernel's module again, so that module must not be a program: neither the entry file, nor one
 * of the `callers` (a stack trace) that started this job.
 */
export async function exportOf(
  kernel: Kernel<never, unknown>,
  threads: Threads,
  callers: string,
): Promise<Address | undefined> {
  if (!URL.canParse(kernel.url) || isAmong(callers, kernel.url) || !threads.mayLoad(kernel.url)) {
    return undefined;
  }
  if (!addresses.has(kernel)) addresses.set(kernel, findExport(kernel));
  return await addresses.get(kernel);
}

/** The kernel at an address. */
export async function kernelAt({ url, name }: Address): Promise<Kernel<unknown, unknown>> {
  const found = url ? kernelIn((await load(url))[name]) : NAMED_KERNELS.get(name);
  return found as Kernel<unknown, unknown>;
}

/** Whether a stack trace names a module. Bun's have paths, where others have URLs. */
function isAmong(callers: string, url: string): boolean {
  const path = new URL(url).pathname.slice(1);
  return callers.includes(`${url}:`) ||
    encodeURI(callers.replaceAll("\\", "/")).includes(`${path}:`);
}

async function findExport(kernel: Kernel<never, unknown>): Promise<Address | undefined> {
  // Webpack leaves each module the URL of its source. To import that would run a second copy.
  const self = await load(import.meta.url).catch(() => undefined);
  if (self?.kernelAt !== kernelAt) return undefined;
  const exports = await load(kernel.url);
  const name = Object.keys(exports).find((name) => kernelIn(exports[name]) === kernel);
  return name === undefined ? undefined : { url: kernel.url, name };
}

function load(url: string): Promise<Exports> {
  if (!modules.has(url)) modules.set(url, import(/* webpackIgnore: true */ /* @vite-ignore */ url));
  return modules.get(url)!;
}

/** The kernel that an export is or, if it is a node, has. */
function kernelIn(exported: unknown): unknown {
  return (exported as Partial<Node> | undefined)?.definition?.band ?? exported;
}
