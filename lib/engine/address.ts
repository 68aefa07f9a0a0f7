import type { Kernel } from "../core/kernel.ts";
import type { Node } from "../core/definition.ts";

/** Where a worker finds a kernel. */
export interface Address {
  url: string;
  exportName: string;
}

/** The kernel that an export is or, if it is a node, has. */
export function kernelIn(exported: unknown): unknown {
  return (exported as Partial<Node> | undefined)?.definition?.band ?? exported;
}

/** Whether a module can be loaded, by a worker too, without a permission prompt. */
export function mayLoad(url: string): boolean {
  if (!URL.canParse(url)) return false;
  const { protocol, host } = new URL(url);
  const needed: Deno.PermissionDescriptor | undefined = protocol === "file:"
    ? { name: "read", path: new URL(url) }
    : /^https?:$/.test(protocol)
    ? { name: "import", host }
    : undefined;
  return needed !== undefined && Deno.permissions.querySync(needed).state === "granted";
}

const addresses = new WeakMap<object, Promise<Address | undefined>>();

/**
 * Where workers can find a kernel, or undefined if it has to stay on the calling thread. A worker
 * runs the kernel's module again, so that module must not be a program: neither the entry file, nor
 * one of the `callers` (a stack trace) that started this job.
 */
export async function addressOf(
  kernel: Kernel<never, unknown>,
  callers: string,
): Promise<Address | undefined> {
  const { url } = kernel;
  if (url === Deno.mainModule || callers.includes(`${url}:`) || !mayLoad(url)) return undefined;
  if (!addresses.has(kernel)) addresses.set(kernel, findExport(kernel));
  return await addresses.get(kernel);
}

async function findExport(kernel: Kernel<never, unknown>): Promise<Address | undefined> {
  const exports = await import(kernel.url);
  const exportName = Object.keys(exports).find((name) => kernelIn(exports[name]) === kernel);
  return exportName === undefined ? undefined : { url: kernel.url, exportName };
}
