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

import { asOwn } from "./lib/engine/own_node.ts";
import { detectHost } from "./lib/hosts/detect.ts";
import { setPlatform } from "./lib/core/host.ts";
import type { Report } from "./lib/engine/report.ts";
import type { Graph } from "./lib/graph/graph.ts";
import {
  buildable,
  type GraphOptions,
  load,
  runFile,
  type RunOptions,
} from "./lib/graph/library.ts";
import { withImports } from "./lib/jobs/imports.ts";
import { type Output, output as outputOf } from "./lib/jobs/output.ts";
import type { Declarations, OutputSpec } from "./lib/core/spec.ts";
import { type ShapeRules, type Shapes, shapes as shapesOption } from "./lib/io/shapes/option.ts";
import type { Declared } from "./lib/core/options/numbers.ts";
import { addImports } from "./lib/core/lazy.ts";
import { CATALOGUE } from "./nodes/catalogue.ts";

export * from "./nodes/mod.ts";

export { build, type BuildOptions, type RegionOptions } from "./lib/jobs/build.ts";
export type { JobOptions } from "./lib/engine/run.ts";
export type { Controls } from "./lib/engine/job.ts";
export type { Progress, Report, StepReport } from "./lib/engine/report.ts";
export type { CameraOptions } from "./lib/render/camera/options.ts";
export type { Vector } from "./lib/core/camera.ts";
export type { Bounds, SavedView } from "./lib/core/saved_view.ts";
export type { SunOptions } from "./lib/render/perspective/sun_options.ts";
export type { Compass } from "./lib/core/options/compass.ts";
export type { PaletteChoice, PaletteName } from "./lib/render/palette/palette.ts";
export type { Shape, ShapePoint } from "./lib/io/shapes/inline.ts";
export type { Shapes };
export type { WaterOptions } from "./lib/algorithms/water_level.ts";
export { DrumlinError, UsageError } from "./lib/core/errors.ts";
export type { Graph } from "./lib/graph/graph.ts";
export { type GraphOptions, type RunOptions, writeAll, type Writing } from "./lib/graph/library.ts";
export type { Crs, Georeference, Transform } from "./lib/core/georeference.ts";
export { type Grid, type Pair, positionOf, type Region, wholeOf } from "./lib/core/grid.ts";
export { Heightmap, heightmap, type HeightmapOptions } from "./lib/engine/heightmap.ts";
export type { TargetName } from "./lib/core/world.ts";
export { Terrain } from "./lib/core/terrain.ts";
export type { WorldOptions } from "./lib/core/world.ts";

// For writing your own nodes.
export { checkCancelled } from "./lib/engine/bands.ts";
export { type Kernel, kernel } from "./lib/core/kernel.ts";
export { chance, hash } from "./lib/core/hash.ts";
export { tagged } from "./lib/core/definition.ts";
export type {
  Content,
  Definition,
  Endless,
  Heights,
  Input,
  Node,
  Opened,
  Prepared,
  Split,
  Statistics,
  Strip,
  StripOptions,
  Tag,
  Tools,
} from "./lib/core/definition.ts";
export { type Field, indexOf, rowOf } from "./lib/core/field.ts";
export { filter, generator, reshaper, source } from "./lib/engine/own_node.ts";
export type {
  Filter,
  Generator,
  MaskOption,
  OptionsArgument,
  Reshaper,
  Source,
} from "./lib/engine/node.ts";
export type { Output };
export type {
  Computing,
  Declarations,
  Described,
  FilterContext,
  FilterSpec,
  GeneratorSpec,
  KernelContext,
  Mask,
  OutputContext,
  OutputSpec,
  Part,
  Preparation,
  PrepareContext,
  ReshaperSpec,
  Seen,
  SourceSpec,
} from "./lib/core/spec.ts";
export { choice, flag, list, type ListRules, record, terrain } from "./lib/core/options/kinds.ts";
export {
  fraction,
  heights,
  integer,
  metres,
  number,
  pair,
  seed,
} from "./lib/core/options/numbers.ts";
export type { Feature } from "./lib/core/shapes/feature.ts";
export { type PathDefaults, pathsOf } from "./lib/core/shapes/path.ts";
export type { Declared, ShapeRules };
export type { Limits, PairRules, Presence } from "./lib/core/options/numbers.ts";
export type { Option, Options, Values } from "./lib/core/options/option.ts";

// Vite and webpack know this form, and bundle the file. Other bundlers leave it to the user.
setPlatform(
  detectHost(() => new Worker(new URL("./drumlin_worker.js", import.meta.url), { type: "module" })),
);

// What `build` may need. The rest come with the nodes that read and write, to keep bundles small.
addImports({ "lib/io/targets/fit.ts": () => import("./lib/io/targets/fit.ts") });

/** Declares shapes, which `prepare` and `write` get as features on their map. */
export function shapes<const P extends ShapeRules>(
  summary: string,
  rules?: P,
): Declared<Shapes, P> & { readonly kind: "shapes" } {
  return withImports(shapesOption(summary, rules));
}

/** Makes an output's function from its declaration. */
export function output<O, D extends Declarations<NoInfer<O>>>(spec: OutputSpec<D>): Output<O> {
  return withImports(outputOf<O, D>(asOwn(spec)));
}

/**
 * Reads and checks a graph file or its bytes, and gives its world and its nodes as terrains. An output's name
 * gives the terrain that it would write.
 *
 * @example
 * ```ts ignore
 * import { build, loadGraph } from "./mod.ts";
 * const { world, nodes } = await loadGraph("hills.json");
 * const map = await build(nodes.get("hills")!, world);
 * ```
 */
export async function loadGraph(
  file: string | URL | Uint8Array,
  options: GraphOptions = {},
): Promise<Graph> {
  return buildable(await withImports(load)(file, CATALOGUE, options));
}

/**
 * Writes the outputs of a graph file. World options that are given here override the file's. It
 * writes only in its own folder and the working folder, and what `allow` names.
 *
 * @example
 * ```ts ignore
 * import { runGraph } from "./mod.ts";
 * await runGraph("hills.json", { resolution: 4096 });
 * ```
 */
export async function runGraph(file: string | URL, options: RunOptions = {}): Promise<Report> {
  return await withImports(runFile)(file, CATALOGUE, options);
}
