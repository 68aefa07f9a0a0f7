// The entry of workers in a browser. A page looks for it beside its own bundle, so it has a name
// that none of the user's programs would have. It leaves out sources and outputs, whose code loads
// lazily: Vite cannot split a worker's bundle unless it is told to.

import * as crests from "./lib/algorithms/erosion/crests.ts";
import * as lakeCover from "./lib/algorithms/erosion/lake_cover.ts";
import { NAMED_KERNELS } from "./lib/core/kernel.ts";
import { addImports } from "./lib/core/lazy.ts";
import * as lay from "./lib/core/place/lay.ts";
import { VERSION } from "./lib/core/version.ts";
import * as finish from "./lib/engine/finish.ts";
import * as statistics from "./lib/engine/statistics.ts";
import * as stretch from "./lib/engine/stretch.ts";
import { serve, type WorkerPort } from "./lib/engine/worker.ts";
import { browserHost } from "./lib/hosts/browser.ts";
import * as erode from "./nodes/erode/mod.ts";
import * as generate from "./nodes/generate/mod.ts";
import * as grid from "./nodes/grid/mod.ts";
import * as level from "./nodes/level/mod.ts";
import * as repair from "./nodes/repair/mod.ts";
import * as select from "./nodes/select/mod.ts";
import * as shape from "./nodes/shape/mod.ts";
import * as smooth from "./nodes/smooth/mod.ts";

if ("WorkerGlobalScope" in globalThis) {
  addImports({
    "lib/algorithms/erosion/crests.ts": () => Promise.resolve(crests),
    "lib/algorithms/erosion/lake_cover.ts": () => Promise.resolve(lakeCover),
  });
  // A bundler keeps only the kernels that something refers to.
  const nodes = [erode, generate, grid, level, repair, select, shape, smooth];
  const kept = [finish, lay, statistics, stretch, ...nodes];
  const port = Object.assign(globalThis as unknown as WorkerPort, { kept });
  serve(browserHost(), port);
  const kernels = [...NAMED_KERNELS.keys()].filter((name) => NAMED_KERNELS.get(name));
  port.postMessage({ version: VERSION, kernels });
}
