import { UsageError } from "../core/errors.ts";
import type { Definition } from "../core/definition.ts";
import { platformHost } from "../core/host.ts";
import { inputsOf, shapeFilesOf, type Terrain } from "../core/terrain.ts";
import type { WorldOptions } from "../core/world.ts";

/** The version of the graph format that this program writes, and the newest that it reads. */
export const GRAPH_VERSION = 1;

/** The most nodes in a graph file. */
export const MAX_NODES = 10_000;

/** The largest graph file or list, in bytes. */
export const MAX_JSON_BYTES = 16 * 2 ** 20;

/** Named terrains, and the world to build them in. */
export interface Graph {
  /** The world options that the graph sets. */
  readonly world: WorldOptions;
  /** Every node, inputs first. */
  readonly nodes: ReadonlyMap<string, Terrain>;
  /** How the editor shows the graph. Outputs with the option `view` have been given its camera. */
  readonly view?: unknown;
}

/** The nodes that make files. */
export function outputsOf({ nodes }: Graph): Terrain[] {
  return [...nodes.values()].filter(({ node }) => node.role === "output");
}

/** The outputs, and the other nodes that nothing reads. */
export function endsOf({ nodes }: Graph): Terrain[] {
  const read = new Set([...nodes.values()].flatMap(inputsOf).map(([, input]) => input));
  return [...nodes.values()].filter((one) => one.node.role === "output" || !read.has(one));
}

/** The files that a graph's sources read, or that its outputs write. */
export function filesOf({ nodes }: Graph, role: Definition["role"]): string[] {
  return [...nodes.values()].flatMap(({ node, options: { file } }) =>
    node.role === role && typeof file === "string" ? [file] : []
  );
}

/** The files of heights and of shapes that a graph reads. */
export function filesReadBy(graph: Graph): string[] {
  const { files } = platformHost();
  const shapes = [...graph.nodes.values()].flatMap((terrain) => shapeFilesOf(terrain, files));
  return [...filesOf(graph, "source"), ...shapes];
}

/** Refuses a graph that would do nothing, or would read something other than it seems to. */
export function checkRunnable(
  graph: Graph,
  { alsoRead = [], needsOutput = true }: { alsoRead?: string[]; needsOutput?: boolean } = {},
): void {
  if (needsOutput && outputsOf(graph).length === 0) {
    throw new UsageError("the graph has no output node, so running it would write nothing");
  }
  if ([...alsoRead, ...filesOf(graph, "source")].filter((file) => file === "-").length > 1) {
    throw new UsageError("standard input (-) can be read only once");
  }
}
