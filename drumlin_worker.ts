// The entry of workers in a browser. A page looks for it beside its own bundle, so it has a name
// that none of the user's programs would have.

import { NAMED_KERNELS } from "./lib/core/kernel.ts";
import { VERSION } from "./lib/core/version.ts";
import { type Port, serve } from "./lib/engine/worker.ts";
import { browserHost } from "./lib/hosts/browser.ts";
import { build } from "./lib/jobs/build.ts";
import * as nodes from "./nodes/mod.ts";

if ("WorkerGlobalScope" in globalThis) {
  const port = globalThis as unknown as Port;
  // A bundler keeps only the kernels that something uses.
  Object.assign(port, { drumlin: [nodes, build] });
  serve(browserHost(), port);
  const kernels = [...NAMED_KERNELS.keys()].filter((name) => NAMED_KERNELS.get(name));
  port.postMessage({ version: VERSION, kernels });
}
