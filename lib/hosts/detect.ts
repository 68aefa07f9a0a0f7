import type { Files, Host } from "../core/host.ts";
import { browserHost } from "./browser.ts";
import { denoFiles, denoHostWithoutPaths } from "./deno.ts";
import { isNode, nodeFiles, nodeHostWithoutPaths } from "./node.ts";

let files: Files | undefined;

/** The host of the runtime that this is. `newWorker` is for a browser. */
export function detectHost(newWorker: () => Worker): Host {
  const host = typeof Deno === "object"
    ? denoHostWithoutPaths()
    : isNode()
    ? nodeHostWithoutPaths()
    : browserHost(newWorker);
  return {
    ...host,
    get files() {
      return files ?? host.files;
    },
  };
}

/** Lets that host use paths. A bundle that never calls this does without their code. */
export function addFiles(): void {
  files ??= typeof Deno === "object" ? denoFiles() : isNode() ? nodeFiles() : undefined;
}
