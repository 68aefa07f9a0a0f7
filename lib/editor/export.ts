import { reportLines } from "../cli/report.ts";
import { messageOf, originOf } from "../core/errors.ts";
import { checkAccess, type Files, type Host } from "../core/host.ts";
import { basename } from "../core/path.ts";
import type { Plan } from "../engine/plan.ts";
import type { JobOptions } from "../engine/run.ts";
import { filesOf, type Graph, outputsOf } from "../graph/graph.ts";
import { run } from "../graph/library.ts";
import { isPattern } from "../io/tiles/names.ts";
import { checkReadBack } from "../jobs/output_files.ts";
import { namesTiles } from "../jobs/outputs.ts";
import type { ExportEvent } from "./protocol.ts";
import { withRollback } from "./rollback.ts";

/** Runs a graph's outputs, and gives the event that ends the export. */
export async function exported(
  graph: Graph,
  options: JobOptions,
  host: Host,
  replaceInputs = false,
): Promise<ExportEvent> {
  let planned: Plan | undefined;
  try {
    for (const path of filesOf(graph, "output")) checkAccess(host.files, "output", path);
    const wouldReplace = replaceInputs ? [] : replacedInputs(graph, host.files);
    if (wouldReplace.length > 0) {
      // There is no use in asking about what a run refuses.
      checkReadBack(host.files, outputsOf(graph));
      return { wouldReplace };
    }
    const runIn = (host: Host) => run(graph, options, { host, begin: (_, plan) => planned = plan });
    const tiled = graph.world.tileSize !== undefined || namesTiles(outputsOf(graph));
    const report = await (tiled ? withRollback(host, runIn) : runIn(host));
    return { done: true, lines: reportLines(report) };
  } catch (error) {
    const message = messageOf(error);
    const [name] = graph.nodes.entries().find(([, terrain]) =>
      planned ? planned.failedAt(terrain, error) : terrain === originOf(error)
    ) ?? [];
    return { error: message, faults: name === undefined ? undefined : { [name]: message } };
  }
}

/** The names of the files that the graph both reads and writes. */
function replacedInputs(graph: Graph, files: Files): string[] {
  const written = new Set(filesOf(graph, "output").map((path) => files.realPath(path)));
  const replaced = filesOf(graph, "source").filter((path) =>
    !files.refusal("look", path) && (isPattern(path) || files.peek(path)) &&
    written.has(files.realPath(path))
  );
  return [...new Set(replaced)].map((path) => basename(path));
}
