import type { Host } from "../core/host.ts";
import { browserHost } from "./browser.ts";
import { baseDenoHost, denoFiles } from "./deno.ts";
import { isNode, nodeFiles, nodeHost } from "./node.ts";
import { provideFiles } from "./system.ts";

/** The host of the runtime that this is. `newWorker` is for a browser. */
export function detectHost(newWorker: () => Worker): Host {
  if (typeof Deno === "object") return baseDenoHost();
  return isNode() ? nodeHost() : browserHost(newWorker);
}

/** Lets this thread's host use paths. A bundle that never calls this does without their code. */
export function addFiles(): void {
  if (typeof Deno === "object") provideFiles(denoFiles);
  else if (isNode()) provideFiles(nodeFiles);
}
