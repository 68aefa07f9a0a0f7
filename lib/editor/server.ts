import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream/promises";
import { DrumlinError, messageOf, UsageError } from "../core/errors.ts";
import { MAX_JSON_BYTES } from "../graph/graph.ts";
import type { PageFiles } from "./page_files.ts";
import type { Failure } from "./protocol.ts";

const LOOPBACK = "127.0.0.1";

/** Answers a call, given its body. The signal aborts when the client disconnects. */
export type Handler = (body: never, signal: AbortSignal) => Response | Promise<Response>;

/** Handlers by method and path, such as `GET api/file`. */
export type Routes = ReadonlyMap<string, Handler>;

/** An error with an HTTP status. */
export class HttpError extends DrumlinError {
  constructor(readonly status: number, message: string) {
    super(message);
  }
}

/** A running server. Disposing of it cancels its work. */
export interface Server extends AsyncDisposable {
  /** The page's address, with the secret. */
  readonly address: string;
}

/** Serves the page and its calls to this machine alone, and only to those who know the address. */
export async function serve(port: number, files: PageFiles, routes: Routes): Promise<Server> {
  const secret = Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString("base64url");
  const safe = safeHeaders(files.importMapSource);

  async function answer(request: IncomingMessage, signal: AbortSignal): Promise<Response> {
    const path = authorize(request, host, secret);
    if (path === undefined) return Response.redirect(address, 307);
    const handler = routes.get(`${request.method} ${path}`);
    if (handler) return await handler(await bodyOf(request) as never, signal);
    const file = request.method === "GET" && await files.get(path || "index.html");
    if (file) return file;
    throw new HttpError(404, "there is no such address");
  }

  // Deno.serve does not tell when a request with a long body has been dropped.
  const server = createServer(async (request, reply) => {
    const gone = new AbortController();
    reply.on("close", () => gone.abort());
    const { status, headers, body } = await answer(request, gone.signal).catch((error) =>
      Response.json(failureOf(error), { status: error instanceof HttpError ? error.status : 400 })
    );
    // What is left of a refused body is thrown away.
    request.resume();
    reply.writeHead(status, { ...Object.fromEntries(headers), ...safe });
    // It fails only if the client has disconnected.
    await pipeline(body ?? [], reply).catch(() => {});
  });
  await once(server.listen(port, LOOPBACK), "listening").catch((error) => {
    const reason = error.code === "EADDRINUSE" ? "another program is using it" : messageOf(error);
    throw new DrumlinError(
      `view: cannot listen on port ${port}: ${reason}; pick another with --port, or leave that out`,
    );
  });
  // The address is the one that was really bound. A browser leaves out port 80, as this does.
  const bound = server.address() as AddressInfo;
  const { host } = new URL(`http://${bound.address}:${bound.port}`);
  const address = `http://${host}/${secret}/`;
  return {
    address,
    async [Symbol.asyncDispose]() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}

/** What the page is told of an error. */
export function failureOf(error: unknown): Failure {
  return { error: messageOf(error), faults: (error as Failure | undefined)?.faults };
}

/** Checks the secret, Host and Origin. Gives the path after the secret, if a slash follows it. */
function authorize({ url = "", method, headers }: IncomingMessage, host: string, secret: string) {
  const [, given, path] = url.match(/^\/?([^/?]*)(?:\/([^?]*))?/)!;
  const [theirs, ours] = [Buffer.from(given), Buffer.from(secret)];
  const authorized = theirs.length === ours.length && timingSafeEqual(theirs, ours) &&
    headers.host === host &&
    (headers.origin === undefined ? method === "GET" : headers.origin === `http://${host}`);
  if (!authorized) {
    throw new HttpError(403, "open the very address that the view command has printed");
  }
  return path as string | undefined;
}

async function bodyOf(request: IncomingMessage): Promise<unknown> {
  if (request.method === "GET") return undefined;
  // Files are streamed, and their handler has its own limit.
  if (request.method === "PUT") return request.iterator({ destroyOnReturn: false });
  const check = (length: number) => {
    if (length <= MAX_JSON_BYTES) return;
    throw new HttpError(413, `the request is past the limit of ${MAX_JSON_BYTES / 2 ** 20} MiB`);
  };
  check(Number(request.headers["content-length"] ?? 0));
  const pieces = [];
  let length = 0;
  for await (const piece of request.iterator({ destroyOnReturn: false })) {
    check(length += piece.length);
    pieces.push(piece);
  }
  const parsed = JSON.parse(Buffer.concat(pieces).toString());
  if (!parsed?.document) throw new UsageError("the request has no document");
  return parsed;
}

function safeHeaders(importMapSource: string): Record<string, string> {
  const policy = [
    "default-src 'none'",
    `script-src 'self' ${importMapSource}`,
    "style-src 'self'",
    "img-src 'self' blob: data:",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ];
  return {
    "cache-control": "no-store",
    "content-security-policy": policy.join("; "),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "no-referrer",
    "x-content-type-options": "nosniff",
    "x-frame-options": "DENY",
  };
}
