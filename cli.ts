/**
 * Drumlin's command line. Run this file, or call {@linkcode commandLine} to add your own nodes.
 *
 * @module
 */

import { denoHost } from "./lib/hosts/deno.ts";
import { setPlatform } from "./lib/core/host.ts";
import { main } from "./lib/cli/main.ts";
import { catalogueOf, type Node } from "./lib/core/definition.ts";
import { REGISTRY } from "./nodes/registry.ts";

setPlatform(denoHost());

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
  return main(args, new Map([...REGISTRY, ...own]), async () => {
    const { FAMILIES } = await import("./nodes/catalogue.ts");
    return new Map([...FAMILIES, ["Your own", own]]);
  });
}

if (import.meta.main) Deno.exit(await commandLine(Deno.args));
