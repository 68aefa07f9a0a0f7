/**
 * Drumlin makes, smooths and ships terrain heightmaps.
 *
 * @example
 * ```ts
 * import { build, levels, waves } from "./mod.ts";
 * const map = await build(waves({ skew: 0.6 }).pipe(levels, { to: [0, 12] }), { size: 256 });
 * console.log(map.width, map.height, map.data[0]);
 * ```
 *
 * @module
 */

export * from "./nodes/mod.ts";

export { build, type BuildOptions, type JobOptions } from "./lib/engine/build.ts";
export type { Controls } from "./lib/engine/job.ts";
export type { Progress, Report, StepReport } from "./lib/engine/report.ts";
export { DrumlinError, UsageError } from "./lib/errors.ts";
export type { Grid, Pair, Region } from "./lib/model/grid.ts";
export { Heightmap, heightmap, type HeightmapOptions } from "./lib/model/heightmap.ts";
export { Terrain } from "./lib/model/terrain.ts";
export type { WorldOptions } from "./lib/model/world.ts";

// For writing your own nodes.
export { maskWeight } from "./lib/engine/finish.ts";
export { type Kernel, kernel } from "./lib/engine/kernel.ts";
export { chance, hash } from "./lib/maths/hash.ts";
export type * from "./lib/model/definition.ts";
export { copyRegion, type Field, indexOf, rowOf } from "./lib/model/field.ts";
export { filter, generator, reshaper, source } from "./lib/model/node.ts";
export type {
  Filter,
  Generator,
  MaskOption,
  OptionsArgument,
  Reshaper,
  Source,
} from "./lib/model/node.ts";
export { type Output, output } from "./lib/model/output.ts";
export type * from "./lib/model/spec.ts";
export { choice, flag, list, type ListRules, record, terrain } from "./lib/options/kinds.ts";
export { fraction, heights, integer, metres, number, pair, seed } from "./lib/options/numbers.ts";
export type { Declared, Limits, PairRules, Presence } from "./lib/options/numbers.ts";
export type { Option, Options, Values } from "./lib/options/option.ts";
