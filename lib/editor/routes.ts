import type { Host } from "../core/host.ts";
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import type { Families } from "../cli/main.ts";
import { programWords } from "../cli/program.ts";
import { shellLine } from "../core/shell.ts";
import { checkOutputs } from "../jobs/outputs.ts";
import { checkRunnable, outputsOf } from "../graph/graph.ts";
import { graphOf } from "../graph/load.ts";
import { fromGraph } from "../graph/paths.ts";
import type { Catalogue } from "../core/definition.ts";
import type { WorldOptions } from "../core/world.ts";
import type { JobOptions } from "../engine/run.ts";
import { describeCatalogue } from "./catalogue.ts";
import { Checks } from "./checks.ts";
import { DraftFiles } from "./draft_files.ts";
import { exported } from "./export.ts";
import type { GraphFile } from "./graph_file.ts";
import { Inputs } from "./inputs.ts";
import { oneLiner } from "./one_liner.ts";
import { Previews } from "./previews.ts";
import type {
  CommandReply,
  DraftRequest,
  ExportEvent,
  ExportRequest,
  GraphDocument,
  HeightsRequest,
  OutlinesRequest,
  OutputRequest,
  PictureRequest,
  SaveRequest,
} from "./protocol.ts";
import { failureOf, type Handler, type Routes } from "./server.ts";

const PROGRESS_MS = 50;

/** What the routes need. */
export interface RouteContext {
  file: GraphFile;
  families: Families;
  catalogue: Catalogue;
  /** A sandbox that keeps every job to the files that the editor may use. */
  host: Host;
  /** The world options from the command line that say only how to run. */
  running: WorldOptions;
}

/** The calls that protocol.ts describes. Disposing of them waits for exports to clear up. */
export function routesOf(context: RouteContext): Routes & AsyncDisposable {
  const { file, families, catalogue, running } = context;
  const previews = new Previews(context.host, catalogue, file.folder, running.threads);
  const checks = new Checks(context.host, catalogue, file.folder, running);
  const inputs = new Inputs(context.host, catalogue, file.folder);
  const exports = new Set<Promise<void>>();
  const drafts = new DraftFiles(file);
  const routes = new Map(Object.entries<Handler>({
    "GET api/catalogue": () => Response.json(describeCatalogue(families, catalogue)),
    "GET api/file": async () => Response.json(await file.read()),
    "GET api/revision": async () => Response.json({ revision: await file.revision() }),
    "GET api/folder": async () =>
      Response.json(await Array.fromAsync(Deno.readDir(file.folder), ({ name }) => name)),
    "GET api/drafts": () => Response.json(drafts.list()),
    "POST api/draft": (request: DraftRequest) => drafts.put(request).then(() => Response.json({})),
    "POST api/save": async (request: SaveRequest) => Response.json(await file.save(request)),
    async "POST api/heights"(request: HeightsRequest, signal) {
      const { info, data } = await previews.heights(request, signal);
      const json = Buffer.from(JSON.stringify(info));
      const head = Buffer.alloc(4 + Math.ceil(json.length / 4) * 4, " ");
      head.writeUInt32LE(head.length - 4);
      head.set(json, 4);
      return new Response(ReadableStream.from([head, new Uint8Array(data.buffer)]));
    },
    "POST api/output": async (request: OutputRequest, signal) =>
      new Response(await previews.output(request, signal)),
    "POST api/outlines": async (request: OutlinesRequest, signal) =>
      Response.json(await previews.outlines(request, signal)),
    async "POST api/picture"(request: PictureRequest, signal) {
      const png = await previews.picture(request, signal) as Uint8Array<ArrayBuffer>;
      return new Response(png, { headers: { "content-type": "image/png" } });
    },
    async "POST api/check"({ document }: SaveRequest, signal) {
      // Half a set of tiles is not what a run would find.
      await Promise.all(exports);
      return Response.json(await checks.of(document, signal));
    },
    "POST api/inputs": async ({ document }: SaveRequest, signal) =>
      Response.json(await inputs.of(document, signal)),
    "POST api/export": (request: ExportRequest, signal) =>
      exportResponse(request, context, signal, exports),
    "POST api/command": async ({ document }: SaveRequest) =>
      Response.json(await commandOf(document, context)),
  }));
  return Object.assign(routes, {
    async [Symbol.asyncDispose]() {
      await Promise.all(exports);
    },
  });
}

async function commandOf(
  document: GraphDocument,
  { file, catalogue, host, running }: RouteContext,
): Promise<CommandReply> {
  const graph = graphOf(document, file.folder, catalogue);
  checkRunnable(graph);
  await checkOutputs(outputsOf(graph), { ...graph.world, ...running }, { host });
  const ours = graph.nodes.values().every(({ node }) => !node.own);
  const program = ours ? ["drumlin"] : programWords(catalogue);
  const words = await oneLiner(graph, catalogue);
  if (words) return { command: shellLine([...program, ...words]) };
  const path = fromGraph(basename(file.pathFor(document)), file.folder).replace(/^-/, "./-");
  return { command: shellLine([...program, "run", path]), needsSave: true };
}

function exportResponse(
  request: ExportRequest,
  context: RouteContext,
  signal: AbortSignal,
  exports: Set<Promise<void>>,
): Response {
  const dropped = new AbortController();
  const lines = new ReadableStream<Uint8Array>({
    async start(controller) {
      const send = (event: ExportEvent) => {
        if (!dropped.signal.aborted) controller.enqueue(Buffer.from(`${JSON.stringify(event)}\n`));
      };
      const { promise, resolve } = Promise.withResolvers<void>();
      // A cancelled export may still be putting its old files back.
      const earlier = Promise.all(exports);
      exports.add(promise);
      await earlier;
      let due = 0;
      try {
        const graph = graphOf(request.document, context.file.folder, context.catalogue);
        const options: JobOptions = {
          ...context.running,
          signal: AbortSignal.any([signal, dropped.signal]),
          onProgress({ step, fraction }) {
            if (performance.now() < due) return;
            due = performance.now() + PROGRESS_MS;
            send({ step, fraction });
          },
        };
        send(await exported(graph, options, context.host, request.replaceInputs));
      } catch (error) {
        send(failureOf(error));
      }
      exports.delete(promise);
      resolve();
      if (!dropped.signal.aborted) controller.close();
    },
    cancel: () => dropped.abort(),
  });
  return new Response(lines, { headers: { "content-type": "application/x-ndjson" } });
}
