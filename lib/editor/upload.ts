import { Buffer } from "node:buffer";
import { basename, dirname } from "node:path";
import { UsageError } from "../core/errors.ts";
import type { Files } from "../core/host.ts";
import { fileLabel } from "../core/text.ts";
import { MAX_JSON_BYTES } from "../graph/graph.ts";
import { kindOf } from "./file_kinds.ts";
import type { Upload, UploadReply } from "./protocol.ts";
import { companionsOf, store } from "./store.ts";

const MOST_BYTES = 2 ** 33, MOST_FILES = 64;

/** With a number and the longest ending, a name then fits in 255 bytes. */
const MOST_NAME_BYTES = 200;

/** A request's body, piece by piece. */
export type RawBody = AsyncIterator<Uint8Array>;

/** Refuses what `upload` would refuse by the list of files alone. */
export async function checkUpload(body: RawBody): Promise<void> {
  checked(await new BodyReader(body).listing());
}

/** Streams the files of a request into the folder of a graph file, which need not exist yet. */
export async function upload(body: RawBody, files: Files, graph: string): Promise<UploadReply> {
  const reader = new BodyReader(body), listing = await reader.listing();
  const wanted = checked(listing);
  const incoming = wanted.map(({ name, size }) => ({ name, content: reader.take(size) }));
  const names = await store(files, dirname(graph), incoming, [basename(graph), ...listing.taken]);
  return wanted.flatMap(({ kind }, k) => kind ? [{ name: names[k], kind }] : []);
}

/** The files with safe names, and the kind of each that is not another's companion. */
function checked({ files, taken }: Upload) {
  const isFile = (one: Upload["files"][0]) =>
    typeof one?.name === "string" && Number.isSafeInteger(one.size) && one.size >= 0;
  if (!Array.isArray(files) || !files.every(isFile) || !Array.isArray(taken)) {
    throw new UsageError("the request lists no files");
  }
  if (files.length > MOST_FILES) {
    throw new UsageError(
      `${files.length} files are past the limit of ${MOST_FILES} at once; ` +
        "copy them into the graph's folder yourself, and give read a pattern",
    );
  }
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_BYTES) {
    throw new UsageError(
      `that is past the limit of ${MOST_BYTES / 2 ** 30} GiB at once; ` +
        "leave it where it is, and start view with --allow and its path",
    );
  }
  const names = files.map(({ name }) => safeName(name)), all = new Set(names);
  const companions = names.filter((name) => kindOf(name, all) === "heights").flatMap(companionsOf)
    .map((name) => name.toLowerCase());
  return files.map(({ name: given, size }, k) => {
    const name = names[k], kind = kindOf(name, all), label = fileLabel(given);
    if (!kind && !companions.includes(name.toLowerCase())) {
      throw new UsageError(
        `${label} is not a heightmap, GeoJSON, GPX or SVG by its name; ` +
          "a sidecar, header, world file or .prj must come together with its heightmap",
      );
    }
    if (kind && size === 0) throw new UsageError(`${label} is empty`);
    if (Buffer.byteLength(name) > MOST_NAME_BYTES) {
      throw new UsageError(`${label} has a name of more than ${MOST_NAME_BYTES} bytes`);
    }
    if (names.findIndex((other) => other.toLowerCase() === name.toLowerCase()) < k) {
      throw new UsageError(`two of the files would be named ${fileLabel(name)}`);
    }
    return { name, size, kind };
  });
}

/** A name that is no path, pattern, option, hidden file or Windows device. */
function safeName(name: string): string {
  return name.normalize().replace(/^.*[/\\]/s, "").replace(/[^\p{L}\p{M}\p{N} _.,+()-]/gu, "_")
    .replace(/^[-. ]/, "_").replace(/^(con|prn|aux|nul|com\d|lpt\d)(?= *\.)/i, "$1_");
}

/** Cuts a body into its first line and the files that follow it. */
class BodyReader {
  readonly #body: RawBody;
  #rest: Uint8Array = new Uint8Array();

  constructor(body: RawBody) {
    this.#body = body;
  }

  async listing(): Promise<Upload> {
    const pieces = [];
    for (let length = 0; length <= MAX_JSON_BYTES;) {
      await this.#fill();
      const end = this.#rest.indexOf(0x0a) + 1;
      pieces.push(this.#cut(end || Infinity));
      if (end) return JSON.parse(Buffer.concat(pieces).toString());
      length += pieces.at(-1)!.length;
    }
    throw new UsageError("the request lists no files");
  }

  async *take(size: number): AsyncGenerator<Uint8Array> {
    for (let left = size; left > 0;) {
      await this.#fill();
      const piece = this.#cut(left);
      left -= piece.length;
      yield piece;
    }
  }

  async #fill(): Promise<void> {
    if (this.#rest.length > 0) return;
    const { done, value } = await this.#body.next();
    if (done) throw new Error("the request ended too soon");
    this.#rest = value;
  }

  #cut(most: number): Uint8Array {
    const piece = this.#rest.subarray(0, most);
    this.#rest = this.#rest.subarray(piece.length);
    return piece;
  }
}
