import { platformHost } from "../core/host.ts";
import type { JobFiles } from "../jobs/outputs.ts";
import { UsageError } from "../core/errors.ts";
import { extname } from "../core/path.ts";
import { mapInputs, type Terrain } from "../core/terrain.ts";
import { RUN_OPTIONS, WORLD_OPTIONS } from "../core/world.ts";
import { checkOptions, isPath, isPlainObject } from "../core/options/option.ts";
import { isSame } from "../core/same.ts";
import { savedViewOf } from "../core/saved_view.ts";
import { quote } from "../core/text.ts";
import { type Graph, GRAPH_VERSION, MAX_JSON_BYTES, MAX_NODES } from "./graph.ts";
import { folderOf, toGraph } from "./paths.ts";

const LINE = 100;

/** The file that saves a graph with a job's outputs. It replaces only another graph. */
export function saving(graph: Graph, path: string): NonNullable<JobFiles["extra"]> {
  // Someone who takes --save for an output must not get JSON in place of their picture.
  if (path !== "-" && !/\.jsonc?$/i.test(path)) {
    throw new UsageError(
      `save: a graph file's name must end in .json or .jsonc, got ${quote(path)}; ` +
        "heights and pictures are saved by an output step",
    );
  }
  return {
    path,
    async contentOf() {
      const old = path === "-" ? undefined : platformHost().files.peek(path);
      if (old?.kind === "file" && old.size > 0 && !await holdsGraph(path)) {
        throw new UsageError(`save: ${quote(path)} exists and is not a graph; pick another name`);
      }
      const document = documentOf(graph, folderOf(path));
      const content = new TextEncoder().encode(`${layOut(document, "")}\n`);
      if (content.length > MAX_JSON_BYTES || graph.nodes.size > MAX_NODES) {
        throw new UsageError("save: the graph would be past the limits of a graph file");
      }
      return content;
    },
  };
}

async function holdsGraph(path: string): Promise<boolean> {
  const [{ readJson }, { inDeclaredSpelling }] = [
    await import("./json.ts"),
    await import("./load.ts"),
  ];
  return await readJson(path).then((json) => inDeclaredSpelling(json, new Map()))
    .then(() => true, () => false);
}

/**
 * A graph as its file holds it. Defaults are spelled out, so that a new one never changes it. The
 * world's size and cell are there only if they were given, as a graph that reads a file has none.
 */
export function documentOf(graph: Graph, folder: string): object {
  const world = Object.entries(checkOptions("world", WORLD_OPTIONS, graph.world))
    .filter(([name]) => !RUN_OPTIONS.includes(name));
  const names = new Map([...graph.nodes.entries()].map(([name, terrain]) => [terrain, name]));
  const camera = savedViewOf(isPlainObject(graph.view) && graph.view.camera);
  const nodes = [...graph.nodes.entries()].map(([name, terrain]) => {
    const { node, input, options } = terrain;
    const named = mapInputs(options, (terrain) => names.get(terrain));
    const spelled = Object.entries(node.options).flatMap(([key, option]): [string, unknown][] => {
      const value = named[key];
      if (value === undefined || (key === "format" && nameGivesFormat(terrain))) return [];
      if (option.savedView && isSame(value, camera)) return [[key, true]];
      return [[key, isPath(option, value) ? toGraph(value, folder) : value]];
    });
    const link = input && { input: names.get(input) };
    return [name, { type: node.name, ...link, options: Object.fromEntries(spelled) }];
  });
  return {
    version: GRAPH_VERSION,
    world: Object.fromEntries(world),
    nodes: Object.fromEntries(nodes),
    view: graph.view,
  };
}

/** Whether an output's format follows from its file's ending, and so must follow a new ending. */
function nameGivesFormat({ node, input, options }: Terrain): boolean {
  if (node.role !== "output" || !extname(options.file as string)) return false;
  try {
    const settled = node.settle?.({ ...options, format: undefined }, input);
    return (settled as { format?: unknown } | undefined)?.format === options.format;
  } catch {
    // The ending names no format.
    return false;
  }
}

/** JSON for people to edit: what fits on a line stays on one. */
export function layOut(value: unknown, indent: string, lead = 0): string {
  const isList = Array.isArray(value);
  if (!isList && !isPlainObject(value)) return JSON.stringify(value);
  const inner = indent + (indent.endsWith("\t") ? "\t" : "  ");
  const parts = Object.entries(value).filter(([, item]) => item !== undefined).map(
    ([key, item]) => {
      const label = isList ? "" : `${JSON.stringify(key)}: `;
      return label + layOut(item, inner, label.length);
    },
  );
  const line = isList ? `[${parts.join(", ")}]` : parts.length ? `{ ${parts.join(", ")} }` : "{}";
  if (indent && indent.length + lead + line.length < LINE && !line.includes("\n")) return line;
  return `${line[0]}\n${inner}${parts.join(`,\n${inner}`)}\n${indent}${line.at(-1)}`;
}
