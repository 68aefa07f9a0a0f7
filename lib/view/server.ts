import { Buffer } from "node:buffer";
import { timingSafeEqual } from "node:crypto";
import { DrumlinError, messageOf, UsageError } from "../errors.ts";
import { MAX_JSON_BYTES } from "../graph/graph.ts";
import type { PageFiles } from "./page_files.ts";
import type { Failure } from "./protocol.ts";

const LOOPBACK = "127.0.0.1";

/** Answers a call, given its body. The signal tells when nobody waits for the answer any more. */
export type Handler = (body: never, signal: AbortSignal) => Response | Promise<Response>;

/** Handlers by method and path, such as `GET api/file`. */
export type Routes = ReadonlyMap<string, Handler>;

/** A failure that has a status of its own. */
export class Refusal extends DrumlinError {
  constructor(readonly status: number, message: string) {
    super(message);
  }
}

/** A running server. Disposing of it cancels its work, and waits for that. */
export interface Server extends AsyncDisposable {
  /** The page's address, with the secret. */
  readonly address: string;
}

/** Serves the page and its calls to this machine alone, and only to those who know the address. */
export function serve(port: number, files: PageFiles, routes: Routes): Server {
  const secret = Buffer.from(crypto.getRandomValues(new Uint8Array(24))).toString("base64url");
  const headers = safeHeaders(files.importMapSource);
  const closing = new AbortController();

  async function answer(request: Request, signal: AbortSignal): Promise<Response> {
    const path = admit(request, host, secret);
    if (path === undefined) {
      return new Response(null, { status: 307, headers: { location: address } });
    }
    const handler = routes.get(`${request.method} ${path}`);
    if (handler) return await handler(await bodyOf(request) as never, signal);
    const file = request.method === "GET" && await files.get(path || "index.html");
    if (file) return file;
    throw new Refusal(404, "there is no such address");
  }

  const server = listen(port, closing.signal, async (request) => {
    const signal = AbortSignal.any([request.signal, closing.signal]);
    const response = await answer(request, signal).catch((error) =>
      Response.json(failureOf(error), { status: error instanceof Refusal ? error.status : 400 })
    );
    for (const [name, value] of Object.entries(headers)) response.headers.set(name, value);
    return response;
  });
  // A browser leaves out port 80, as this does.
  const { host } = new URL(`http://${LOOPBACK}:${server.addr.port}`);
  const address = `http://${host}/${secret}/`;
  return {
    address,
    async [Symbol.asyncDispose]() {
      closing.abort();
      await server.finished;
    },
  };
}

/** What the page is told of an error. */
export function failureOf(error: unknown): Failure {
  return { error: messageOf(error), faults: (error as Failure | undefined)?.faults };
}

function listen(port: number, signal: AbortSignal, handler: Deno.ServeHandler<Deno.NetAddr>) {
  try {
    return Deno.serve({ hostname: LOOPBACK, port, signal, onListen() {} }, handler);
  } catch (error) {
    const reason = error instanceof Deno.errors.AddrInUse
      ? "another program is using it"
      : messageOf(error);
    throw new DrumlinError(
      `view: cannot listen on port ${port}: ${reason}; pick another with --port, or leave that out`,
    );
  }
}

/** The path after the secret, if the slash between them is there. */
function admit({ url, method, headers }: Request, host: string, secret: string) {
  const [, given, path] = (URL.parse(url)?.pathname ?? "").match(/^\/?([^/]*)(?:\/(.*))?/)!;
  const [theirs, ours] = [Buffer.from(given), Buffer.from(secret)];
  const origin = headers.get("origin");
  const admitted = theirs.length === ours.length && timingSafeEqual(theirs, ours) &&
    headers.get("host") === host &&
    (origin === null ? method === "GET" : origin === `http://${host}`);
  if (!admitted) throw new Refusal(403, "open the very address that the view command has printed");
  return path as string | undefined;
}

async function bodyOf({ method, body, headers }: Request): Promise<unknown> {
  if (method === "GET") return undefined;
  const check = (length: number) => {
    if (length <= MAX_JSON_BYTES) return;
    throw new Refusal(413, `the request is past the limit of ${MAX_JSON_BYTES / 2 ** 20} MiB`);
  };
  check(Number(headers.get("content-length") ?? 0));
  const pieces = [];
  let length = 0;
  for await (const piece of body ?? []) {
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
