// deno-fmt-ignore-file
// Made by `deno task docs`.

/**
 * Imports all of Drumlin, so that `deno cache offline.ts` fetches it for use without a network.
 *
 * @module
 */

import "./mod.ts";
import "./cli.ts";
import "./lib/cli/compare.ts";
import "./lib/cli/info.ts";
import "./lib/cli/jobs.ts";
import "./lib/cli/view.ts";
import "./lib/editor/view.ts";
import "./lib/graph/json.ts";
import "./lib/graph/load.ts";
import "./lib/graph/save.ts";
import "./lib/graph/write_rule.ts";
