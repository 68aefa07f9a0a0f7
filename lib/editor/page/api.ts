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
  const response = await fetch(`api/${name}`, { ...posting, signal });
  if (!response.ok) throw new ApiError(response.status, await response.json());
  return response;
}

/** The names in the graph's folder. With no server there are none, and nothing can replace them. */
export function fetchFileNames(): Promise<FolderReply> {
  return call("folder").then((reply) => reply.json()).catch(() => []);
}

export async function fetchHeights(request: HeightsRequest, signal: AbortSignal): Promise<Preview> {
  const bytes = await (await call("heights", request, signal)).arrayBuffer();
  const length = new DataView(bytes).getUint32(0, true);
  const info: PreviewInfo = JSON.parse(new TextDecoder().decode(new Uint8Array(bytes, 4, length)));
  if (!("port" in request && request.port)) noteMeasures(request.node, info);
  return { ...info, data: new Float32Array(bytes, 4 + length) };
}
