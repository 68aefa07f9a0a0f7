/**
 * The `view` command. The command line loads it when it is asked for, and no program needs to.
 *
 * @module
 */

import { checkAccess, type Files, platformHost } from "../core/host.ts";
import { sandboxed } from "../hosts/sandbox.ts";
import { writeRule } from "../graph/write_rule.ts";
import { yieldToServer } from "./yield.ts";
import { accessRule } from "./access.ts";
import { runJob } from "../jobs/run.ts";
import { basename, extname, join, relative } from "node:path";
import type { Interruption } from "../cli/interrupt.ts";
import type { Command, Viewing } from "../cli/parse.ts";
import { programWords } from "../cli/program.ts";
import { shellLine } from "../core/shell.ts";
import type { Editing } from "../cli/view.ts";
import { namesOf } from "../jobs/output_files.ts";
import { namesTiles } from "../jobs/outputs.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import {
  endsOf,
  filesOf,
  filesReadBy,
  type Graph,
  GRAPH_VERSION,
  outputsOf,
} from "../graph/graph.ts";
import { graphOf } from "../graph/load.ts";
import { folderOf, fromGraph } from "../graph/paths.ts";
import { documentOf } from "../graph/save.ts";
import type { Catalogue } from "../core/definition.ts";
import { RUN_OPTIONS, WORLD_OPTIONS } from "../core/world.ts";
import { checkOptions, isPath } from "../core/options/option.ts";
import { splitPick } from "../core/terrain.ts";
import { quote } from "../core/text.ts";
import { entryAt, GraphFile, type InitialGraph } from "./graph_file.ts";
import { pageFiles } from "./page_files.ts";
import type { GraphDocument } from "./protocol.ts";
import { routesOf } from "./routes.ts";
import { serve } from "./server.ts";
import { startRoutes } from "./start_routes.ts";

const NEW_GRAPH = { version: GRAPH_VERSION, nodes: { mountains: { type: "mountains" } } };

/** Serves the editor until it is interrupted. */
export const view: Editing = async (task, command, { families, catalogue }, interruption) => {
  const { signal, beginWriting } = interruption;
  const steps: Graph = { world: command.world, nodes: task.nodes };
  const file = new GraphFile({
    ...await initialGraphOf(task, command, catalogue, interruption),
    commandFor: (path) => commandAgain(task, command, catalogue, path),
  }, catalogue);
  const { document, problem } = await file.read();
  if (!document) throw new UsageError(problem);

  const outputs = [...task.allow, ...namesWrittenBy(steps)];
  const { files } = platformHost();
  const host = sandboxed(
    { ...platformHost(), yield: yieldToServer },
    accessRule(files, {
      folder: file.folder,
      inputs: filesReadBy(steps),
      outputs,
      graphFile: () => file.path,
    }),
  );
  const running = Object.entries(command.world).filter(([key]) => RUN_OPTIONS.includes(key));
  await using routes = routesOf({
    file,
    families,
    catalogue,
    host: sandboxed(host, writeRule(files, [file.folder], outputs)),
    running: Object.fromEntries(running),
  });
  const allRoutes = new Map([...routes, ...startRoutes(file, host.files, catalogue)]);
  beginWriting();
  await using server = await serve(task.port, await pageFiles(), allRoutes);
  const { address } = server;
  console.log(command.json ? JSON.stringify({ address }) : address);
  if (!command.quiet) {
    console.error("Open that address in a browser. Ctrl-C stops the editor.");
    for (const refusal of refusalsOf(host.files, document, file.folder, catalogue)) {
      console.error(refusal);
    }
  }
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener("abort", resolve));
};

async function initialGraphOf(
  { file, nodes }: Viewing,
  { save, world }: Command,
  catalogue: Catalogue,
  { signal }: Interruption,
): Promise<InitialGraph> {
  const named = file ?? save;
  if (file !== undefined && save !== undefined) {
    throw new UsageError("view: a graph file is saved where it is, so leave out --save");
  }
  if (save !== undefined && !/\.jsonc?$/i.test(save)) {
    throw new UsageError(
      `save: a graph file's name must end in .json or .jsonc, got ${quote(save)}`,
    );
  }
  if (save !== undefined && entryAt(save)) {
    throw new UsageError(
      `save: ${quote(save)} exists already; pick another name, or view that file`,
    );
  }
  const graph = { world, nodes };
  const folder = folderOf(named ?? "-"), unnamed = named === undefined;
  const path = unnamed
    ? join(folder, `${stemOf(graph)}.json`)
    : platformHost().files.realPath(named);
  if (!entryAt(folder)?.isDirectory) {
    throw new UsageError(`view: there is no folder for ${quote(named)}`);
  }
  const making = Object.entries(world).filter(([key]) => !RUN_OPTIONS.includes(key));
  if (file === undefined && nodes.size === 0) {
    const document = { version: GRAPH_VERSION, nodes: {} };
    return { path, unnamed, document, world: Object.fromEntries(making) };
  }
  if (file !== undefined) {
    const document = entryAt(path)
      ? NEW_GRAPH
      : spelledOut(graphOf(NEW_GRAPH, folder, catalogue), folder);
    return { path, unnamed, document, world: Object.fromEntries(making) };
  }

  for (const name of [...filesReadBy(graph), ...filesOf(graph, "output")]) {
    const info = await Deno.stat(name).catch(() => undefined);
    if (name !== "-" && (!info || info.isFile || info.isDirectory)) continue;
    throw new UsageError(`view: the editor works on files, and ${quote(name)} is a stream`);
  }
  // Steps that cannot even be planned are refused before the editor starts.
  const tiled = namesTiles(outputsOf(graph));
  await runJob({ ...world, signal }, { tiled }, (_, plan) => plan.add(endsOf(graph)));
  return { path, unnamed, document: spelledOut(graph, folder), world: {} };
}

/** The command as it was typed, without its port, or else one for the file that has been saved. */
function commandAgain(
  { file, allow }: Viewing,
  { args }: Command,
  catalogue: Catalogue,
  saved?: string,
): string {
  const program = programWords(catalogue).filter((word) => word !== "--allow-net")
    .map((word) => word === "-RW" ? "-RWN" : word);
  if (saved === undefined || file !== undefined) {
    const typed = args.filter((word, k) => !/^--port(=|$)/i.test(word) && args[k - 1] !== "--port");
    return shellLine([...program, ...typed]);
  }
  const name = relative(".", saved).replace(/^-/, "./-");
  return shellLine([...program, "view", name, ...allow.flatMap((path) => ["--allow", path])]);
}

/** A graph's document with every option spelled out, passed through JSON as the page gets it. */
function spelledOut(graph: Graph, folder: string): GraphDocument {
  return JSON.parse(JSON.stringify(documentOf(graph, folder)));
}

/** A new graph is named after its first file, or else its first step. */
function stemOf(graph: Graph): string {
  const [file] = [...filesOf(graph, "source"), ...filesOf(graph, "output")];
  if (file === undefined) return graph.nodes.keys().next().value ?? "terrain";
  return basename(file, extname(file)).replace(/[-_. ]*[xy]?[{*?].*/, "") || "terrain";
}

/** The names of a command's outputs, and the patterns that they imply: of tiles, and of frames. */
function namesWrittenBy(graph: Graph): string[] {
  const world = checkOptions("world", WORLD_OPTIONS, graph.world);
  return outputsOf(graph).flatMap((output) => {
    const { node, options } = output;
    const file = options.file as string, ending = extname(file);
    const inFrames = node.name === "flyby" && options.format === "png";
    const frames = inFrames ? [`${file.slice(0, file.length - ending.length)}-%d${ending}`] : [];
    return [file, inFrames ? frames : namesOf(output, world).names].flat();
  });
}

/** A warning for each of a graph's files that the sandbox refuses. */
function refusalsOf(
  files: Files,
  { nodes }: GraphDocument,
  folder: string,
  catalogue: Catalogue,
): string[] {
  return Object.values(nodes).flatMap(({ type, options = {} }) => {
    const node = catalogue.get(type);
    return Object.entries(options).flatMap(([key, path]) => {
      if (!isPath(node?.options[key], path)) return [];
      const access = key === "file" && node?.role === "output" ? "output" : "read";
      try {
        const given = fromGraph(path, folder), picks = node?.options[key].kind !== "file";
        checkAccess(files, access, picks ? splitPick(given, files).path : given);
        return [];
      } catch (error) {
        return [`warning: ${messageOf(error)}`];
      }
    });
  });
}
