import { runJob } from "./run.ts";
import { blame, UsageError } from "../core/errors.ts";
import type { Input } from "../core/definition.ts";
import {
  checkSize,
  coarsened,
  covers,
  cropped,
  type Grid,
  MAX_DISTANCE,
  type Region,
  wholeOf,
} from "../core/grid.ts";
import { Heightmap } from "../engine/heightmap.ts";
import { Terrain } from "../core/terrain.ts";
import { WORLD_OPTIONS } from "../core/world.ts";
import { record } from "../core/options/kinds.ts";
import { integer } from "../core/options/numbers.ts";
import { checkOptions, type Option } from "../core/options/option.ts";
import { quote } from "../core/text.ts";
import { tilesOf } from "../io/tiles/layout.ts";
import { prepare } from "../engine/prepare.ts";
import { type JobOptions, splitJobOptions } from "../engine/run.ts";
import { stripsOf } from "../engine/strips.ts";

/** Which part of a world to build, and how finely. */
export interface RegionOptions {
  /** Builds only these cells, which match the whole map and join up with any other region. */
  region?: Region;
  /** In an endless world, builds every 2ⁿth cell, and region counts in those. Default: 0. */
  lod?: number;
}

/** Options for {@linkcode build}. */
export interface BuildOptions extends JobOptions, RegionOptions {}

/** The declarations of {@linkcode RegionOptions}, for `build` and for outputs. */
export const REGION_OPTIONS: {
  region: Option<Region | undefined>;
  lod: Option<number | undefined>;
} = {
  region: {
    ...record({
      x: integer("The first column.", { required: true }),
      y: integer("The first row.", { required: true }),
      width: integer("The number of columns.", { min: 1, required: true }),
      height: integer("The number of rows.", { min: 1, required: true }),
    }),
    summary:
      "Builds only these cells, which match the whole map and join up with any other region.",
    required: false,
  },
  lod: integer(
    "In an endless world, builds every 2ⁿth cell, and region counts in those. Default: 0.",
    { min: 0, max: 20 },
  ),
};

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
  const [jobOptions, own] = splitJobOptions("build", options, REGION_OPTIONS);
  const asked: RegionOptions = checkOptions("build", { ...REGION_OPTIONS, ...WORLD_OPTIONS }, own);
  const { result } = await runJob(jobOptions, {}, async (job, plan) => {
    const [step] = await plan.add([terrain], asked.lod);
    let region = asked.region ?? (job.world.tile && tilesOf(step.grid, job.world)[0].area);
    try {
      region = checkRegion(step.grid, { ...asked, region });
    } catch (error) {
      throw blame("world", error);
    }
    await prepare(job, plan, step);
    // Shared memory goes back to the pool; the caller gets an ordinary array.
    const data = new Float32Array(region.width * region.height);
    const strips = stripsOf(job, [step], { area: region, last: true, into: { ...region, data } });
    while (!(await strips.next()).done);
    const grid = cropped(step.grid, region);
    const { relative, range } = step.heights!;
    return new Heightmap(grid, data, relative, range, step.relativeHeight);
  });
  return result;
}

/**
 * For an output with {@linkcode REGION_OPTIONS}: its input at that level of detail, the cells to
 * make, and those cells as a grid of their own, with its `origin`. Such an output declares
 * `endless: ({ region }) => region !== undefined || { instead: "give it a region" }`.
 */
export async function regionOf(
  input: Input,
  options: RegionOptions,
): Promise<{ input: Input; area: Region; grid: Grid }> {
  const grid = input.grid.endless ? coarsened(input.grid, options.lod ?? 0) : input.grid;
  const area = checkRegion(grid, options);
  return { input: grid.lod ? await input.on(grid) : input, area, grid: cropped(grid, area) };
}

/** The cells of a grid that the options ask for. Throws if it does not have them. */
export function checkRegion(grid: Grid, { region, lod = 0 }: RegionOptions): Region {
  if (grid.endless) {
    if (!region) throw new UsageError("an endless world cannot be built whole; give a region");
    const far = MAX_DISTANCE / 2 ** lod;
    if (!covers({ x: -far, y: -far, width: 2 * far, height: 2 * far }, region)) {
      const limit = `from ${-far} to ${far}${lod ? ` at lod ${lod}` : ""}`;
      throw new UsageError(`region must lie ${limit} along each axis, got ${quote(region)}`);
    }
  } else if (lod > 0) {
    throw new UsageError("lod needs an endless world; for a coarser map, use resolution");
  } else if (!covers(wholeOf(grid), region ??= wholeOf(grid))) {
    const map = `${grid.width} × ${grid.height}`;
    throw new UsageError(`region must lie within the map's ${map} cells, got ${quote(region)}`);
  }
  checkSize(region, UsageError);
  return region;
}
