/**
 * Drumlin's command line. Run this file, or call {@linkcode commandLine} to add your own nodes.
 *
 * @module
 */

import path from "node:path";
import { denoHost } from "./lib/hosts/deno.ts";
import { setPlatform } from "./lib/core/host.ts";
import type { Topics } from "./lib/cli/help.ts";
import { main } from "./lib/cli/main.ts";
import { catalogueOf, type Node } from "./lib/core/definition.ts";
import { lazy } from "./lib/core/lazy.ts";
import { LISTINGS, REGISTRY } from "./nodes/registry.ts";

setPlatform(denoHost(path));

/**
 * Runs the command line with your own nodes among its steps, and gives the exit code. A node that
 * has the name of one of Drumlin's takes its place.
 *
 * @example
 * ```ts
 * import { commandLine } from "./cli.ts";
 * const exitCode = await commandLine(["--version"], { nodes: [] });
 * ```
 */
export function commandLine(
  args: readonly string[],
  { nodes = [] }: { nodes?: readonly Node[] } = {},
): Promise<number> {
  const own = catalogueOf(nodes);
  const listed = [...Map.groupBy(LISTINGS, ({ family }) => family)]
    .map(([family, nodes]) => [family, new Map(nodes.map((node) => [node.name, node]))] as const);
  return main(args, {
    registry: new Map([...REGISTRY, ...own]),
    topics: new Map<string, Topics>([...listed, ["Your own", own]]),
    async families() {
      const { FAMILIES } = await lazy<typeof import("./nodes/catalogue.ts")>("nodes/catalogue.ts");
      return new Map([...FAMILIES, ["Your own", own]]);
    },
  });
}

if (import.meta.main) Deno.exit(await commandLine(Deno.args));
