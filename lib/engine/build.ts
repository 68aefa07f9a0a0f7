import { Buffer } from "node:buffer";
import { blame, UsageError } from "../errors.ts";
import { Staging } from "../files/staging.ts";
import type { Content, Input, Tools } from "../model/definition.ts";
import { copyRegion } from "../model/field.ts";
import { checkSize, covers, cropped, type Region, wholeOf } from "../model/grid.ts";
import { Heightmap } from "../model/heightmap.ts";
import { Terrain } from "../model/terrain.ts";
import { WORLD_OPTIONS, type WorldOptions } from "../model/world.ts";
import { record } from "../options/kinds.ts";
import { integer } from "../options/numbers.ts";
import { checkOptions, isPlainObject, type Options, unknownOption } from "../options/option.ts";
import { counted, figure, quote, suggestion } from "../text.ts";
import { evaluate, finishReading } from "./evaluate.ts";
import { type Controls, Job } from "./job.ts";
import { Plan } from "./plan.ts";
import { inputOf, prepare } from "./prepare.ts";
import type { Report } from "./report.ts";
import { contextOf, type Step } from "./step.ts";
import { IN_WORKER } from "./worker.ts";

/** The world to build in, and the means to follow and stop the work. */
export interface JobOptions extends WorldOptions, Controls {}

/** Options for {@linkcode build}. */
export interface BuildOptions extends JobOptions {
  /** Builds only these cells. They are the same as that part of the whole map. */
  region?: Region;
}

const CONTROLS = { signal: AbortSignal, onProgress: Function, onReport: Function };

const REGION = record({
  x: integer("The first column.", { min: 0, required: true }),
  y: integer("The first row.", { min: 0, required: true }),
  width: integer("The number of columns.", { min: 1, required: true }),
  height: integer("The number of rows.", { min: 1, required: true }),
});

/**
 * Computes a terrain's heights.
 *
 * @example
 * ```ts
 * import { build, waves } from "../../mod.ts";
 * const map = await build(waves(), { size: [640, 480], cell: 2 });
 * console.log(map.width, map.height, map.data[0]);
 * ```
 */
export async function build(terrain: Terrain, options: BuildOptions = {}): Promise<Heightmap> {
  if (!(terrain instanceof Terrain)) {
    throw new UsageError(`build: the input must be a terrain, got ${quote(terrain)}`);
  }
  const [jobOptions, own] = splitJobOptions("build", options, { region: REGION });
  const asked: Region | undefined =
    checkOptions("build", { region: REGION, ...WORLD_OPTIONS }, own).region;
  const { result } = await runJob(jobOptions, false, async (job, plan) => {
    const [step] = await plan.add([terrain]);
    const region = checkRegion(step, asked);
    await prepare(job, plan, step);
    const { field } = await evaluate(job, step, region);
    // Shared memory goes back to the pool; the caller gets an ordinary array.
    const data = new Float32Array(region.width * region.height);
    copyRegion({ ...region, data }, field);
    const grid = cropped(step.grid, region);
    return new Heightmap(grid, data, step.heights!.relative, step.heights!.range);
  });
  return result;
}

/** Scans a terrain, and gives what `use` makes of it. */
export async function inspect<T>(
  terrain: Terrain,
  options: JobOptions,
  use: (input: Input, tools: Tools) => Promise<T>,
): Promise<{ result: T; report: Report }> {
  return await runJob(options, true, async (job, plan) => {
    const [step] = await plan.add([terrain]);
    checkRegion(step);
    await prepare(job, plan, step);
    return await job.work(step.report, (tools) => use(inputOf(job, plan, step, tools), tools));
  });
}

/** Other files to save with a job's outputs, once its plan is known. */
export type Extras = (plan: Plan) => { path: string; content: Content }[];

/**
 * Runs outputs as one job. What they share is computed once, and their files appear together when
 * all have succeeded. `bytes` holds what an output without a file made.
 */
export async function runOutputs(
  outputs: readonly Terrain[],
  options: JobOptions,
  extras?: Extras,
): Promise<{ report: Report; bytes: Uint8Array }> {
  const pieces: Uint8Array[] = [];
  const { report } = await runJob(options, true, async (job, plan) => {
    const staging = new Staging(() => job.breathe());
    const discard = () => staging.discard();
    // At once, since a job that is stuck on a pipe may never reach its end.
    options.signal?.addEventListener("abort", discard);
    job.onEnd(() => options.signal?.removeEventListener("abort", discard));
    job.onEnd(discard);
    for (const { node, options: { file } } of outputs) {
      if (node.role !== "output" || typeof file !== "string") continue;
      await staging.check(file).catch((error) => Promise.reject(blame(node.name, error)));
    }
    const steps = await plan.add(outputs);
    for (const { path, content } of extras?.(plan) ?? []) await staging.save(path, content);
    for (const step of steps.filter(({ node }) => node.role === "output")) {
      checkRegion(step);
      await prepare(job, plan, step);
      await job.work(step.report, (tools) => {
        const file = step.terrain.options.file as string | undefined;
        const save = async (content: Content, path = file) => {
          if (path !== undefined) return await staging.save(path, content);
          for await (const piece of content instanceof Uint8Array ? [content] : content) {
            pieces.push(piece.slice());
          }
        };
        const view = (input: Step) => inputOf(job, plan, input, tools);
        const saving = { file, save, willSave: (path: string) => staging.willSave(path) };
        const context = { ...contextOf(step, job.world.seed, view), engine: job.world.for };
        return step.node.write!({ ...context, ...tools, ...saving });
      });
      finishReading(job, step);
    }
    await staging.commit();
  });
  return { report, bytes: new Uint8Array(Buffer.concat(pieces)) };
}

/** Splits a step's options into the job's and its own. Its own win where both have a name. */
export function splitJobOptions(step: string, given: unknown, own: Options): [JobOptions, object] {
  const names = [...Object.keys(WORLD_OPTIONS), ...Object.keys(CONTROLS)];
  const job: Record<string, unknown> = {}, rest: Record<string, unknown> = {};
  if (!isPlainObject(given ??= {})) {
    throw new UsageError(`${step}: options must be an object, got ${quote(given)}`);
  }
  for (const [name, value] of Object.entries(given as object)) {
    const forJob = names.includes(name) && !Object.hasOwn(own, name);
    // Any other unknown name gets the step's own message, as in a file or the flags.
    if (!forJob && suggestion(name, names) && !suggestion(name, Object.keys(own))) {
      throw blame(step, unknownOption(name, names));
    }
    (forJob ? job : rest)[name] = value;
  }
  return [job, rest];
}

async function runJob<T>(
  { signal, onProgress, onReport, ...world }: JobOptions,
  reporting: boolean,
  action: (job: Job, plan: Plan) => Promise<T>,
): Promise<{ result: T; report: Report }> {
  if (IN_WORKER) {
    throw new UsageError("a file that exports a node must not also build; workers import it");
  }
  const controls = { signal, onProgress, onReport };
  for (const [name, Kind] of Object.entries(CONTROLS)) {
    const value = controls[name as keyof Controls];
    if (value === undefined || value instanceof Kind) continue;
    throw new UsageError(`${name} must be of type ${Kind.name}, got ${quote(value)}`);
  }
  const job = new Job(checkOptions("world", WORLD_OPTIONS, world), controls, reporting);
  try {
    const plan = new Plan(job);
    const result = await action(job, plan);
    if (job.reporting) plan.steps.forEach(summarise);
    return { result, report: job.conclude() };
  } finally {
    job.end();
  }
}

function checkRegion({ grid }: Step, region: Region = wholeOf(grid)): Region {
  try {
    if (!covers(wholeOf(grid), region)) {
      const map = `${grid.width} × ${grid.height}`;
      throw new UsageError(`region must lie within the map's ${map} cells, got ${quote(region)}`);
    }
    checkSize(region, UsageError);
    return region;
  } catch (error) {
    throw blame("world", error);
  }
}

/** Adds to a step's report what its kernel found. */
function summarise({ node, terrain, outcomes, prepared, heights, report }: Step): void {
  if (outcomes.length === 0) return;
  if (node.reportsChange) {
    const changed = outcomes.reduce((sum, { change }) => sum + change!.cells, 0);
    const largestChange = outcomes.reduce((most, { change }) => Math.max(most, change!.largest), 0);
    const most = `, by at most ${figure(largestChange, 3)}${heights!.relative ? "" : " m"}`;
    report.notes.unshift(`changed ${counted(changed, "cell")}${changed ? most : ""}`);
    Object.assign(report, { changed, largestChange });
  }
  const results = outcomes.map(({ result }) => result);
  const note = node.report?.(results, { options: terrain.options, prepared });
  if (note) report.notes.push(note);
}
