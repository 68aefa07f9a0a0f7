import { type JobFiles, runOutputs } from "../jobs/outputs.ts";
import type { JobOptions } from "../engine/run.ts";
import type { Report } from "../engine/report.ts";
import { UsageError } from "../core/errors.ts";
import { type Catalogue, catalogueOf, type Node } from "../core/definition.ts";
import { terrainOf } from "../engine/node.ts";
import { pastOutputs, type Terrain } from "../core/terrain.ts";
import { file, list } from "../core/options/kinds.ts";
import { checkOptions } from "../core/options/option.ts";
import { quote } from "../core/text.ts";
import { checkRunnable, type Graph, outputsOf } from "./graph.ts";

const FILE = file("The graph file.");
const ALLOW = list("What it may write besides.", file("A path."), { max: 10_000, default: [] });

/** Options for loading a graph file. */
export interface GraphOptions {
  /** Your own nodes, for the file to use beside Drumlin's. */
  nodes?: readonly Node[];
}

/** Options for running a graph file. */
export interface RunOptions extends GraphOptions, JobOptions {
  /** Files, patterns and folders that it may write besides, whatever they hold now. */
  allow?: readonly (string | URL)[];
}

/** One file for {@linkcode writeAll}: an output node, and the arguments to call it with. */
export type Writing = readonly [output: Node, input: Terrain, file: string | URL, options?: object];

/** Loads a graph file that uses the catalogue's nodes and the user's own. */
export async function load(
  path: string | URL | Uint8Array,
  catalogue: Catalogue,
  { nodes = [] }: GraphOptions,
): Promise<Graph> {
  const { loadGraphBytes, loadGraphFile } = await import("./load.ts");
  const known = new Map([...catalogue, ...catalogueOf(nodes)]);
  if (path instanceof Uint8Array) return loadGraphBytes(path, known);
  return await loadGraphFile(checkOptions("graph", { file: FILE }, { file: path }).file, known);
}

/** A graph whose nodes can all be built: an output stands for the terrain that it passes on. */
export function buildable({ world, nodes }: Graph): Graph {
  return {
    world,
    nodes: new Map([...nodes.entries()].map(([name, one]) => [name, pastOutputs(one)])),
  };
}

/** Loads a graph file and writes its outputs, as far as a graph is trusted to. */
export async function runFile(
  path: string | URL,
  catalogue: Catalogue,
  { nodes, allow, ...options }: RunOptions,
): Promise<Report> {
  const checked = checkOptions("graph", { file: FILE, allow: ALLOW }, { file: path, allow });
  const graph = await load(checked.file, catalogue, { nodes });
  const { hostForGraph } = await import("./write_rule.ts");
  const host = hostForGraph(checked.file, checked.allow);
  return await run(graph, options, { alsoRead: [checked.file], host });
}

/** Writes a graph's outputs. World options that are given override the graph's. */
export async function run(graph: Graph, options: JobOptions, files: JobFiles): Promise<Report> {
  checkRunnable(graph);
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  const job = { ...graph.world, ...Object.fromEntries(given) };
  return (await runOutputs(outputsOf(graph), job, files)).report;
}

/**
 * Writes several files in one job. What they share is computed once, and they appear together
 * when all have succeeded.
 *
 * @example
 * ```ts ignore
 * import { shade, waves, write, writeAll } from "../../mod.ts";
 * const dunes = waves({ skew: 0.6 });
 * await writeAll([[write, dunes, "dunes.png"], [shade, dunes, "look.png"]], { size: 512 });
 * ```
 */
export async function writeAll(
  files: readonly Writing[],
  options: JobOptions = {},
): Promise<Report> {
  const outputs = files.map((writing) => {
    if (!Array.isArray(writing) || writing[0]?.definition?.role !== "output") {
      throw new UsageError(
        `writeAll: each item must be [output, terrain, file, options], got ${quote(writing)}`,
      );
    }
    const [{ definition }, input, file, own] = writing;
    return terrainOf(definition, { ...own, file }, input);
  });
  return (await runOutputs(outputs, options)).report;
}
