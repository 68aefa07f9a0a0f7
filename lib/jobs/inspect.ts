import type { Input, Tools } from "../core/definition.ts";
import type { Terrain } from "../core/terrain.ts";
import { inputOf, prepare } from "../engine/prepare.ts";
import type { Report } from "../engine/report.ts";
import type { JobOptions } from "../engine/run.ts";
import { runJob } from "./run.ts";

/** Scans a terrain, and gives what `use` makes of it. */
export async function inspect<T>(
  terrain: Terrain,
  options: JobOptions,
  use: (input: Input, tools: Tools) => Promise<T>,
): Promise<{ result: T; report: Report }> {
  return await runJob(options, { reporting: true }, async (job, plan) => {
    const [step] = await plan.add([terrain]);
    await prepare(job, plan, step);
    return await job.work(step.report, (tools) => use(inputOf(job, plan, step, tools), tools));
  });
}
