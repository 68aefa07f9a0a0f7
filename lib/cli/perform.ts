import type { Registry } from "../core/definition.ts";
import { type JobFiles, runOutputs } from "../jobs/outputs.ts";
import { UsageError } from "../core/errors.ts";
import type { Job } from "../engine/job.ts";
import { lazy } from "../core/lazy.ts";
import { checkRunnable, endsOf, filesOf, type Graph, outputsOf } from "../graph/graph.ts";
import type { Interruption } from "./interrupt.ts";
import type { Command } from "./parse.ts";
import { progressBar, reportLines } from "./report.ts";
import { allOf } from "./registry.ts";

/** Does what a command asks, and prints the result. */
export async function perform(
  command: Command,
  registry: Registry,
  { signal, beginWriting }: Interruption,
): Promise<void> {
  const { task, save, quiet, json } = command;
  if (task.kind === "info") {
    const { describe, descriptionText } = await lazy<typeof import("./info.ts")>("lib/cli/info.ts");
    const description = await describe(task.terrain, { ...command.world, signal });
    return console.log(json ? JSON.stringify(description) : descriptionText(description));
  }
  if (task.kind === "compare") {
    const { compare, comparisonText } = await lazy<typeof import("./compare.ts")>(
      "lib/cli/compare.ts",
    );
    if (task.picture !== undefined) beginWriting();
    const comparison = await compare(task.terrains, task.picture, { ...command.world, signal });
    return console.log(json ? JSON.stringify(comparison) : comparisonText(comparison));
  }

  const loaded = task.kind === "run"
    ? await (await lazy<typeof import("../graph/load.ts")>("lib/graph/load.ts")).loadGraphFile(
      task.file,
      await allOf(registry),
    )
    : { world: {}, nodes: task.nodes };
  const graph: Graph = { ...loaded, world: { ...loaded.world, ...command.world } };
  const alsoRead = [...command.lists, ...task.kind === "run" ? [task.file] : []];
  checkRunnable(graph, { alsoRead, needsOutput: !save });
  if (json && [save, ...filesOf(graph, "output")].includes("-")) {
    throw new UsageError("--json and a file named - cannot both use standard output");
  }
  const files: JobFiles = {
    alsoRead,
    extra: save
      ? (await lazy<typeof import("../graph/save.ts")>("lib/graph/save.ts")).saving(graph, save)
      : undefined,
    host: task.kind === "run"
      ? (await lazy<typeof import("../graph/write_rule.ts")>("lib/graph/write_rule.ts"))
        .hostForGraph(task.file, [
          ...task.allow,
          ...save ? [save] : [],
        ])
      : undefined,
    beginWriting,
  };

  if (command.jobs) {
    const { printJobs } = await lazy<typeof import("./jobs.ts")>("lib/cli/jobs.ts");
    const catalogue = await allOf(registry);
    return await printJobs(command, { graph, catalogue, files, signal });
  }

  const bar = quiet ? undefined : progressBar();
  const outputs = outputsOf(graph);
  const { report } = await runOutputs(
    save ? endsOf(graph) : outputs,
    { ...graph.world, signal, onProgress: bar?.draw },
    outputs.length ? { ...files, begin: startWorkers } : files,
  ).finally(() => bar?.clear());

  // Without an output, the steps were only planned.
  const done = { ...report, steps: outputs.length ? report.steps : [], saved: save };
  if (json) console.log(JSON.stringify(done));
  else if (!quiet) { for (const line of reportLines(done)) console.error(line); }
}

/** Where the map's size is stated, its workers can load while the job is planned. */
function startWorkers(job: Job): void {
  const { size, resolution, endless, tileSize } = job.world;
  if (size && !resolution && !endless && !tileSize) {
    job.startWorkers({ width: size[0], height: size[1] });
  }
}
