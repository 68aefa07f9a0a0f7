import { runJob } from "./run.ts";
import { blame, UsageError } from "../core/errors.ts";
import type { Input, Tools } from "../core/definition.ts";
import { copyRegion } from "../core/field.ts";
import { checkSize, covers, cropped, type Region, wholeOf } from "../core/grid.ts";
import { Heightmap } from "../engine/heightmap.ts";
import { Terrain } from "../core/terrain.ts";
import { WORLD_OPTIONS } from "../core/world.ts";
import { record } from "../core/options/kinds.ts";
import { integer } from "../core/options/numbers.ts";
import { checkOptions } from "../core/options/option.ts";
import { quote } from "../core/text.ts";
import { tilesOf } from "../io/tiles/layout.ts";
import { inputOf, prepare } from "../engine/prepare.ts";
import type { Report } from "../engine/report.ts";
import { type JobOptions, splitJobOptions } from "../engine/run.ts";
import type { Step } from "../engine/step.ts";
import { stripsOf } from "../engine/strips.ts";

/** Options for {@linkcode build}. */
export interface BuildOptions extends JobOptions {
  /** Builds only these cells. They are the same as that part of the whole map. */
  region?: Region;
}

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
  const { result } = await runJob(jobOptions, {}, async (job, plan) => {
    const [step] = await plan.add([terrain]);
    const region = checkRegion(
      step,
      asked ?? (job.world.tile && tilesOf(step.grid, job.world)[0].area),
    );
    await prepare(job, plan, step);
    // Shared memory goes back to the pool; the caller gets an ordinary array.
    const data = new Float32Array(region.width * region.height);
    for await (const { rows, field } of stripsOf(job, [step], { area: region, last: true })) {
      copyRegion({ ...region, data }, field, rows);
    }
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
  return await runJob(options, { reporting: true }, async (job, plan) => {
    const [step] = await plan.add([terrain]);
    await prepare(job, plan, step);
    return await job.work(step.report, (tools) => use(inputOf(job, plan, step, tools), tools));
  });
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
