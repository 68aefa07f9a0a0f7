import type { Host } from "../core/host.ts";
import { browserHost } from "./browser.ts";
import { denoHost } from "./deno.ts";
import { isNode, nodeHost } from "./node.ts";

/** The host of the runtime that this is. `newWorker` is for a browser. */
export function detectHost(newWorker: () => Worker): Host {
  if (typeof Deno === "object") return denoHost();
  return isNode() ? nodeHost() : browserHost(newWorker);
}
