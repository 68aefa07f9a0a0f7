import { blame, UsageError } from "../errors.ts";
import { gathered } from "../files/content.ts";
import { Staging } from "../files/staging.ts";
import { removeLeftovers } from "../files/temporary.ts";
import type { Content } from "../model/definition.ts";
import { checkSize, MAX_FILE_CELLS, wholeOf } from "../model/grid.ts";
import type { OutputContext, Part } from "../model/spec.ts";
import type { Terrain } from "../model/terrain.ts";
import { isPattern, patternOf } from "../tiles/names.ts";
import { finishReading } from "./evaluate.ts";
import type { Job } from "./job.ts";
import type { Plan } from "./plan.ts";
import { inputOf, prepare } from "./prepare.ts";
import type { Report } from "./report.ts";
import { type JobOptions, runJob } from "./run.ts";
import { contextOf, type Step } from "./step.ts";

/** Other files to save with a job's outputs, once its plan is known. */
export type Extras = (plan: Plan) => { path: string; content: Content }[];

/**
 * Runs outputs as one job. What they share is computed once. Their files appear together when all
 * have succeeded, but for tiles, which appear one by one. `bytes` holds what an output without a
 * file made.
 */
export async function runOutputs(
  outputs: readonly Terrain[],
  options: JobOptions,
  extras?: Extras,
): Promise<{ report: Report; bytes: Uint8Array }> {
  const saved: Uint8Array[] = [];
  const { report } = await runJob(options, true, async (job, plan) => {
    using staging = new Staging(() => job.breathe(), options.signal);
    for (const { node, options: { file } } of outputs) {
      if (node.role !== "output" || typeof file !== "string") continue;
      if (patternOf(file, job.world, node.tiles)) continue;
      if (job.world.resume) await removeLeftovers([file]);
      await staging.check(file).catch((error) => Promise.reject(blame(node.name, error)));
    }
    const steps = await planOutputs(job, plan, outputs);
    const tiling = job.world.tileSize && steps.length > 0
      ? new (await import("../tiles/tiling.ts")).Tiling(job, plan, steps, options.signal)
      : undefined;
    for (const { path, content } of extras?.(plan) ?? []) await staging.save(path, content);

    for (const step of steps) {
      const file = step.terrain.options.file as string | undefined;
      const whole: Part = {
        area: wholeOf(step.grid),
        file,
        willSave: (path) => staging.willSave(path),
        async save(content, path = file) {
          if (path !== undefined) return await staging.save(path, content);
          saved.push(await gathered(content));
        },
      };
      if (!tiling?.has(step)) await writeOutput(job, plan, step, whole);
      else {
        const eachPart = await job.work(step.report, (tools) => tiling.partsOf(step, tools));
        if (eachPart) await writeOutput(job, plan, step, whole, eachPart);
      }
      finishReading(job, step);
    }
    await staging.commit();
  }, namesTiles(outputs));
  return { report, bytes: saved.length === 1 ? saved[0] : await gathered(saved) };
}

/** Whether some output's name asks for tiles. */
export function namesTiles(outputs: readonly Terrain[]): boolean {
  return outputs.some(({ node, options }) => node.role === "output" && isPattern(options.file));
}

/** Plans some terrains, and gives the outputs among them. Refuses a file that is too large. */
export async function planOutputs(job: Job, plan: Plan, ends: readonly Terrain[]): Promise<Step[]> {
  const steps = (await plan.add(ends)).filter(({ node }) => node.role === "output");
  for (const { node, grid, terrain: { options } } of steps) {
    const side = patternOf(options.file, job.world, node.tiles) && job.world.tileSize;
    const [width, height] = [grid.width, grid.height].map((all) => Math.min(all, side || all));
    try {
      checkSize({ width, height }, UsageError, MAX_FILE_CELLS);
    } catch (error) {
      throw blame("world", error);
    }
    const bytes = (node.holds?.(options) ?? 0) * width * height;
    try {
      if (bytes) job.memory.check(bytes, `it needs all ${width} × ${height} cells at once`);
    } catch (error) {
      throw blame(node.name, error);
    }
  }
  return steps;
}

/** Has a planned output make its file: `whole`, or those that `eachPart` takes it through. */
export async function writeOutput(
  job: Job,
  plan: Plan,
  step: Step,
  whole: Part,
  eachPart: OutputContext<unknown>["eachPart"] = (make) => make(whole),
): Promise<void> {
  await prepare(job, plan, step);
  await job.work(step.report, (tools) => {
    const view = (input: Step) => inputOf(job, plan, input, tools, step.node);
    const { for: engine, overlap = 0, seed } = job.world;
    const saving = { ...whole, eachPart, engine, overlap };
    return step.node.write!({ ...contextOf(step, seed, view), ...tools, ...saving });
  });
}
