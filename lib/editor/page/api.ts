import type { Failure, FolderReply, HeightsRequest, PreviewInfo } from "../protocol.ts";
import { noteMeasures } from "./measures.ts";

/** A request that the server refused. */
export class ApiError extends Error {
  readonly status: number;
  readonly faults: Record<string, string>;

  constructor(status: number, { error, faults = {} }: Failure) {
    super(error);
    this.status = status;
    this.faults = faults;
  }
}

/** A request that found no server, or one that has been started since the page was opened. */
export class NoServerError extends Error {
  readonly isReplaced: boolean;

  constructor(isReplaced = false) {
    super(
      isReplaced
        ? "The editor's server has been started again, with a new address."
        : "The editor's server has stopped.",
    );
    this.isReplaced = isReplaced;
  }
}

/** A node's heights, row by row from the top. NaN is a hole. */
export interface Preview extends PreviewInfo {
  data: Float32Array;
}

/** Asks the server for something: with a body by POST, and without by GET. */
export async function call(name: string, body?: object, signal?: AbortSignal): Promise<Response> {
  const posting = body && {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  };
  return await send(name, { ...posting, signal });
}

/** Makes any request of the server, and throws unless it succeeds. */
export async function send(name: string, request: RequestInit): Promise<Response> {
  const response = await received(fetch(`api/${name}`, request));
  if (response.ok) return response;
  // Another program may have the port by now.
  const failure = await response.json().catch(() => undefined);
  request.signal?.throwIfAborted();
  if (typeof failure?.error !== "string") throw new NoServerError();
  throw response.status === 403 ? new NoServerError(true) : new ApiError(response.status, failure);
}

/** The JSON that a call gives. */
export async function ask<T>(name: string, body?: object): Promise<T> {
  return await received((await call(name, body)).json());
}

/** Waits for a reply or a part of one. A browser tells of a lost connection with a TypeError. */
export function received<T>(reply: Promise<T>): Promise<T> {
  return reply.catch((error) =>
    Promise.reject(error instanceof TypeError ? new NoServerError() : error)
  );
}

/** The names in the graph's folder. With no server there are none, and nothing can replace them. */
export function fetchFileNames(): Promise<FolderReply> {
  return call("folder").then((reply) => reply.json()).catch(() => []);
}

export async function fetchHeights(
  request: HeightsRequest,
  signal?: AbortSignal,
): Promise<Preview> {
  const bytes = await received((await call("heights", request, signal)).arrayBuffer());
  const length = new DataView(bytes).getUint32(0, true);
  const info: PreviewInfo = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
  if (request.port === undefined) noteMeasures(request.node, info);
  return { ...info, data: new Float32Array(bytes, 4 + length) };
}
