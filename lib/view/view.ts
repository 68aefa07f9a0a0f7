/**
 * The `view` command. The command line loads it when it is asked for.
 *
 * @module
 */

import type { Interruption } from "../cli/interrupt.ts";
import type { Families } from "../cli/main.ts";
import type { Command, Viewing } from "../cli/parse.ts";
import type { Catalogue } from "../model/definition.ts";
import { GraphFile } from "./graph_file.ts";
import { pageFiles } from "./page_files.ts";
import { routesOf } from "./routes.ts";
import { serve } from "./server.ts";

/** Serves the editor until it is interrupted. */
export async function view(
  task: Viewing,
  command: Command,
  families: Families,
  catalogue: Catalogue,
  { signal }: Interruption,
): Promise<void> {
  const file = new GraphFile(task.file!, {
    version: 1,
    nodes: { mountains: { type: "mountains" } },
  });
  const routes = routesOf({
    file,
    families,
    catalogue,
    running: { threads: command.world.threads },
  });
  await using server = serve(task.port, await pageFiles(), routes);
  console.log(server.address);
  await new Promise((resolve) => signal.addEventListener("abort", resolve));
}
