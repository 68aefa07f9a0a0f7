import type { Host } from "../core/host.ts";
import { type JobSetup, runJob } from "./run.ts";
import { blame, UsageError } from "../core/errors.ts";
import type { World } from "../core/world.ts";
import { gathered } from "../io/files/content.ts";
import { FileRecord } from "../io/files/record.ts";
import { Staging } from "../io/files/staging.ts";
import { removeLeftovers } from "../io/files/temporary.ts";
import type { Content } from "../core/definition.ts";
import { checkSize, MAX_FILE_CELLS, wholeOf } from "../core/grid.ts";
import type { OutputContext, Part } from "../core/spec.ts";
import { blameOn, type Terrain } from "../core/terrain.ts";
import { lazy } from "../core/lazy.ts";
import { isPattern, isWebName, patternOf } from "../io/tiles/names.ts";
import { finishReading } from "../engine/evaluate.ts";
import type { Job } from "../engine/job.ts";
import { checkLiteral, checkOutput, recordNamed, recordOpened } from "./output_files.ts";
import { partOf } from "./part.ts";
import type { Plan } from "../engine/plan.ts";
import { inputOf, prepare } from "../engine/prepare.ts";
import type { Report } from "../engine/report.ts";
import type { JobOptions } from "../engine/run.ts";
import { contextOf, type Step, upstreamSteps } from "../engine/step.ts";

type WebMap = import("./web/web_map.ts").WebMap;

/** What a job has to do with files, apart from those that its steps name. */
export interface JobFiles {
  /** Files that have been read for it, such as its graph. */
  alsoRead?: readonly string[];
  /** A file of the user's own to save with the outputs, once the checks have passed. */
  extra?: { path: string; contentOf(): Promise<Content> };
  /** The host to run in. Default: the platform's, with no sandbox. */
  host?: Host;
  /** Is given the job before anything is planned, and may give it a store. */
  begin?(job: Job, plan: Plan): void;
  /** Called before the first file is begun. */
  beginWriting?(): void;
}

/**
 * Runs outputs as one job. What they share is computed once. Their files appear together when all
 * have succeeded, but for tiles, which appear one by one. `bytes` holds what an output without a
 * file made.
 */
export async function runOutputs(
  ends: readonly Terrain[],
  options: JobOptions,
  files: JobFiles = {},
): Promise<{ report: Report; bytes: Uint8Array }> {
  const saved: Uint8Array[] = [];
  const { report } = await runJob(options, setupOf(ends, files), async (job, plan) => {
    const { steps, plain, staged, tiling, webMaps } = await checked(
      job,
      plan,
      ends,
      files,
      options,
    );
    const { record } = staged;
    await tiling?.digestInputs(plain);
    if (job.world.resume) {
      removeLeftovers(
        job.host.files,
        plain.flatMap((one) => !tiling?.has(one) && fileOf(one) || []),
      );
    }
    await Staging.run(staged, async (staging) => {
      if (files.extra) await staging.save(files.extra.path, await files.extra.contentOf());

      for (const step of steps) {
        const [area, file] = [wholeOf(step.grid), fileOf(step)];
        const part: Part = file !== undefined ? partOf(step, area, file, staging) : {
          area,
          file,
          async save(content, path) {
            if (path !== undefined) return await staging.save(path, content);
            saved.push(await gathered(content, () => job.breathe()));
          },
        };
        if (webMaps.has(step)) await webMaps.get(step)!.write(plan, staging);
        else if (!tiling?.has(step)) await writeOutput(job, plan, step, part);
        else {
          const eachPart = await job.work(step.report, (tools) => tiling.partsOf(step, tools));
          if (eachPart) await writeOutput(job, plan, step, part, eachPart);
        }
        finishReading(job, step);
      }
      record.checkInputs();
      // Windows does not replace a file that is open.
      plan.close();
      tiling?.removeLeftovers(staging);
    });
  });
  return { report, bytes: saved.length === 1 ? saved[0] : await gathered(saved) };
}

/** Makes the checks that `runOutputs` makes before any work, and stops there. */
export async function checkOutputs(
  ends: readonly Terrain[],
  options: JobOptions,
  files: JobFiles,
): Promise<void> {
  await runJob(
    options,
    setupOf(ends, files),
    (job, plan) => checked(job, plan, ends, files, options),
  );
}

function setupOf(ends: readonly Terrain[], { host }: JobFiles): JobSetup {
  const checkWorld = (world: World) => checkWeb(world, namesWebTiles(ends));
  return { host, reporting: true, tiled: namesTiles(ends), checkWorld };
}

/** Refuses the options that web tiles cannot have, and the one that only they can. */
function checkWeb(world: World, web: boolean): void {
  const refusal = (problem: string) => blame("world", new UsageError(problem));
  if (!web && world.maxZoom !== undefined) {
    throw refusal("max-zoom needs an output with {z}, {x} and {y} in its name, or a .pmtiles file");
  }
  const idle = web && (["for", "overlap", "tile", "resume"] as const).find((name) => world[name]);
  if (!idle) return;
  const why = idle === "for" || idle === "overlap"
    ? "lie on the standard grid"
    : "appear all together, as each zoom is made from the one below";
  throw refusal(`${idle} cannot be used with web tiles, which ${why}`);
}

/** Plans a job, and refuses all that can be known to be wrong with it before any work. */
async function checked(
  job: Job,
  plan: Plan,
  ends: readonly Terrain[],
  files: JobFiles,
  { signal }: JobOptions,
) {
  files.begin?.(job, plan);
  const { steps, record } = await planOutputs(job, plan, ends, files);
  const staged = { record, breathe: () => job.breathe(), signal };
  files.beginWriting?.();
  const plain = steps.filter((step) => !isWebName(fileOf(step)));
  const tiling = job.world.tileSize && (namesWebTiles(ends) ? namesTiles(ends) : steps.length > 0)
    ? await (await lazy<typeof import("./tiles/tiling.ts")>("lib/jobs/tiles/tiling.ts")).Tiling
      .of(job, plain, staged)
    : undefined;
  await checkWhole(job, plan, plain.filter((step) => !tiling?.has(step)), record);
  const webMaps = await webMapsOf(job, steps.filter((step) => !plain.includes(step)), record);
  return { steps, plain, staged, tiling, webMaps };
}

/** Has the outputs that make no tiles refuse what they could not save. */
async function checkWhole(
  job: Job,
  plan: Plan,
  outputs: Step[],
  record: FileRecord,
): Promise<void> {
  // Finding a file's holes is quick beside the steps that follow it.
  for (const step of upstreamSteps(outputs)) if (step.opened) await prepare(job, plan, step);
  for (const step of outputs) await checkOutput(step, job.world, fileOf(step), record);
}

async function webMapsOf(job: Job, outputs: Step[], record: FileRecord) {
  const maps = new Map<Step, WebMap>();
  for (const step of outputs) {
    const { WebMap } = await lazy<typeof import("./web/web_map.ts")>("lib/jobs/web/web_map.ts");
    maps.set(step, await WebMap.of(job, step, record));
  }
  return maps;
}

function fileOf({ terrain }: Step): string | undefined {
  return terrain.options.file as string | undefined;
}

/** Whether some output's name asks for tiles of the map's own grid. */
export function namesTiles(outputs: readonly Terrain[]): boolean {
  return outputs.some(({ node, options: { file } }) =>
    node.role === "output" && !isWebName(file) && isPattern(file)
  );
}

/** Whether some output's name asks for web tiles. */
export function namesWebTiles(outputs: readonly Terrain[]): boolean {
  return outputs.some(({ node, options }) => node.role === "output" && isWebName(options.file));
}

/** Plans some terrains, and gives the outputs among them and the record of the job's files. */
export async function planOutputs(
  job: Job,
  plan: Plan,
  ends: readonly Terrain[],
  { alsoRead = [], extra }: JobFiles,
): Promise<{ steps: Step[]; record: FileRecord }> {
  const record = new FileRecord(job.host.files);
  for (const path of alsoRead) if (path !== "-") record.keep(path);
  await recordNamed(record, ends, job.world);
  try {
    if (extra) checkLiteral(record.files, extra.path);
    if (extra) await record.plan(extra.path);
  } catch (error) {
    throw blame("save", error);
  }
  const steps = (await plan.add(ends)).filter(({ node }) => node.role === "output");
  recordOpened(record, plan);
  for (const { node, grid, terrain } of steps) {
    const { options } = terrain;
    // An output that makes only a region checks the size of that.
    if ((options.region && !node.own) || isWebName(options.file)) continue;
    const side = patternOf(options.file, job.world, node.tiles) && job.world.tileSize;
    const [width, height] = [grid.width, grid.height].map((all) => Math.min(all, side || all));
    try {
      checkSize({ width, height }, UsageError, MAX_FILE_CELLS);
    } catch (error) {
      throw blame("world", error);
    }
    const bytes = (node.holds?.(options, job.host) ?? 0) * width * height;
    try {
      if (bytes) job.memory.check(bytes, `it needs all ${width} × ${height} cells at once`);
    } catch (error) {
      throw blameOn(terrain, error);
    }
  }
  return { steps, record };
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
