import { Buffer } from "node:buffer";
import type { Families } from "../cli/main.ts";
import { reportLines } from "../cli/report.ts";
import { run } from "../graph/library.ts";
import { graphOf } from "../graph/load.ts";
import type { Catalogue } from "../model/definition.ts";
import { describeCatalogue } from "./catalogue.ts";
import type { GraphFile } from "./graph_file.ts";
import { Previews } from "./previews.ts";
import type {
  ExportEvent,
  GraphDocument,
  HeightsRequest,
  PictureRequest,
  SaveRequest,
} from "./protocol.ts";
import { failureOf, type Handler, type Routes } from "./server.ts";

const PROGRESS_MS = 50;

/** What the editor works on, and with. */
export interface Desk {
  file: GraphFile;
  families: Families;
  catalogue: Catalogue;
  /** The world options from the command line that say only how to run. */
  running: { threads?: number };
}

/** The calls that protocol.ts describes. */
export function routesOf(desk: Desk): Routes {
  const { file, families, catalogue, running } = desk;
  const previews = new Previews(catalogue, file.folder, running.threads);
  return new Map(Object.entries<Handler>({
    "GET api/catalogue": () => Response.json(describeCatalogue(families, catalogue)),
    "GET api/file": async () => Response.json(await file.read()),
    "GET api/revision": async () => Response.json({ revision: await file.revision() }),
    "POST api/save": async (request: SaveRequest) => Response.json(await file.save(request)),
    async "POST api/heights"(request: HeightsRequest, signal) {
      const { facts, data } = await previews.heights(request, signal);
      const json = Buffer.from(JSON.stringify(facts));
      const head = Buffer.alloc(4 + Math.ceil(json.length / 4) * 4, " ");
      head.writeUInt32LE(head.length - 4);
      head.set(json, 4);
      return new Response(ReadableStream.from([head, new Uint8Array(data.buffer)]));
    },
    async "POST api/picture"(request: PictureRequest, signal) {
      const png = await previews.picture(request, signal) as Uint8Array<ArrayBuffer>;
      return new Response(png, { headers: { "content-type": "image/png" } });
    },
    "POST api/export": ({ document }: SaveRequest, signal) => exporting(document, desk, signal),
    "POST api/command": () => Response.json({ command: `drumlin run ${file.path}` }),
  }));
}

function exporting(document: GraphDocument, desk: Desk, signal: AbortSignal): Response {
  const dropped = new AbortController();
  const lines = new ReadableStream<Uint8Array>({
    async start(controller) {
      const send = (event: ExportEvent) => {
        if (!dropped.signal.aborted) controller.enqueue(Buffer.from(`${JSON.stringify(event)}\n`));
      };
      let due = 0;
      try {
        const report = await run(graphOf(document, desk.file.folder, desk.catalogue), {
          ...desk.running,
          signal: AbortSignal.any([signal, dropped.signal]),
          onProgress({ step, fraction }) {
            if (performance.now() < due) return;
            due = performance.now() + PROGRESS_MS;
            send({ step, fraction });
          },
        });
        send({ done: true, lines: reportLines(report) });
      } catch (error) {
        send(failureOf(error));
      }
      if (!dropped.signal.aborted) controller.close();
    },
    cancel: () => dropped.abort(),
  });
  return new Response(lines, { headers: { "content-type": "application/x-ndjson" } });
}
