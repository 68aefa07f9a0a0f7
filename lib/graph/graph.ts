import { resolve } from "node:path";
import { UsageError } from "../errors.ts";
import type { Definition } from "../model/definition.ts";
import { inputsOf, type Terrain } from "../model/terrain.ts";
import type { WorldOptions } from "../model/world.ts";
import { quote } from "../text.ts";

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
  /** How the editor shows the graph. It has no say in any output. */
  readonly view?: unknown;
}

/** The nodes that make files. */
export function outputsOf({ nodes }: Graph): Terrain[] {
  return [...nodes.values()].filter(({ node }) => node.role === "output");
}

/** The outputs, and the other nodes that nothing reads. */
export function endsOf({ nodes }: Graph): Terrain[] {
  const read = new Set(nodes.values().flatMap(inputsOf).map(([, input]) => input));
  return [...nodes.values()].filter((one) => one.node.role === "output" || !read.has(one));
}

/** The files that a graph's sources read, or that its outputs write. */
export function filesOf({ nodes }: Graph, role: Definition["role"]): string[] {
  return [...nodes.values()].flatMap(({ node, options: { file } }) =>
    node.role === role && typeof file === "string" ? [file] : []
  );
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
  const sources = [...graph.nodes.values()].filter(({ node }) => node.role === "source");
  for (const output of outputsOf(graph)) {
    const path = pathOf(output);
    const readers = sources.filter((source) => path && pathOf(source) === path);
    // Outputs appear when the job ends, so a file may replace only what it is made from.
    if (readers.some((reader) => !upstreamOf(output).has(reader))) {
      throw new UsageError(
        `${quote(output.options.file)} is written and also read, but it appears only when the ` +
          "job ends; go on from the step that writes it, or read it in a second job",
      );
    }
  }
}

function pathOf({ options: { file } }: Terrain): string | undefined {
  return typeof file === "string" && file !== "-" ? resolve(file) : undefined;
}

/** A terrain, and all that it is made from. */
export function upstreamOf(terrain: Terrain): Set<Terrain> {
  const found = new Set([terrain]);
  for (const one of found) for (const [, input] of inputsOf(one)) found.add(input);
  return found;
}
