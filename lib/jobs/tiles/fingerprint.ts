import { cacheToolsOf } from "../../hosts/cache_tools.ts";
import type { Job } from "../../engine/job.ts";
import type { Files, Host } from "../../core/host.ts";
import { extname, resolve } from "../../core/path.ts";
import { VERSION } from "../../core/version.ts";
import { type Step, upstreamSteps } from "../../engine/step.ts";
import { UsageError } from "../../core/errors.ts";
import type { Definition } from "../../core/definition.ts";
import { mapInputs, shapeFilesOf, shapesOf, splitPick } from "../../core/terrain.ts";

/** Some disks keep times to two seconds, so a younger file could change and keep its stamp. */
const SETTLED_MS = 2500;

/** The SHA-256 of some bytes and plain values, in hexadecimal. */
export function digestOf(files: Files, ...parts: unknown[]): string {
  const hash = cacheToolsOf(files).hash();
  for (const part of parts) {
    hash.update(ArrayBuffer.isView(part) ? part as Uint8Array : JSON.stringify([part]));
  }
  return hash.digest("hex");
}

/** The SHA-256 of a file, or "" if there is none to read. */
export async function digestOfFile(
  files: Files,
  path: string,
  breathe: () => Promise<void>,
): Promise<string> {
  const info = files.stat(path);
  if (info?.kind !== "file") return "";
  const file = await files.open(path, "look");
  try {
    const hash = cacheToolsOf(files).hash(),
      buffer = new Uint8Array(Math.min(info.size + 1, 2 ** 20));
    for (let at = 0, count; (count = file.readAt(buffer, at)) > 0; at += count) {
      hash.update(buffer.subarray(0, count));
      await breathe();
    }
    return hash.digest("hex");
  } finally {
    file.close();
  }
}

/** A name that changes whenever a file does, if it is large and old enough to be worth one. */
export function stampOf(files: Files, path: string): string | undefined {
  const info = files.stat(path);
  if (!info?.changed || info.size < 2 ** 16 || Date.now() - info.changed < SETTLED_MS) return;
  return digestOf(files, resolve(path), info);
}

/** Digests of all that decides a step's result: the code, the graph, the world and the inputs. */
export class Fingerprints {
  readonly #files: Files;
  readonly #world: unknown[];
  readonly #digestOfInput: (path: string) => Promise<string>;
  readonly #trusts: (node: Definition) => boolean;
  readonly #known = new Map<Step, string | undefined>();

  constructor(
    { host, world }: Job,
    digestOfInput: (path: string) => Promise<string>,
    trusts = (node: Definition) => !node.own,
  ) {
    this.#trusts = trusts;
    this.#files = host.files;
    this.#world = [code ??= codeDigest(host), world.seed, world.height, world.for];
    this.#digestOfInput = digestOfInput;
  }

  /** Nothing for what a user's own node or a pipe has a part in, as its source cannot be known. */
  async of(step: Step): Promise<string | undefined> {
    const isKnown = (one: Step) => this.#known.has(one);
    for (const one of isKnown(step) ? [] : upstreamSteps([step], isKnown)) {
      this.#known.set(one, await this.#take(one));
    }
    return this.#known.get(step);
  }

  /** The same, for a job that cannot do without. */
  async toResume(step: Step): Promise<string> {
    const fingerprint = await this.of(step);
    if (fingerprint) return fingerprint;
    throw new UsageError(
      "resume cannot tell whether your own nodes, or a pipe, still give what they gave; " +
        "build the missing tiles with tile",
    );
  }

  async #take({ node, terrain, grid, ownCell, inputs, opened, relativeHeight }: Step) {
    const above = Object.entries(inputs).map(([name, input]) => [name, this.#known.get(input)]);
    if (!this.#trusts(node) || (opened && !opened.origins) || above.some(([, known]) => !known)) {
      return undefined;
    }
    const isPipe = (path: string) => path === "-" || this.#files.stat(path)?.kind !== "file";
    if (shapeFilesOf(terrain, this.#files).some(isPipe)) return undefined;
    const shapeFiles: [name: string, file: string | Uint8Array, pick?: string][] = [];
    for (const [name, value] of shapesOf(terrain)) {
      if (value instanceof Uint8Array) shapeFiles.push([name, value]);
      if (typeof value !== "string") continue;
      const { path, pick } = splitPick(value, this.#files);
      shapeFiles.push([name, path, pick]);
    }
    const origins = [];
    for (const one of [...opened?.origins ?? [], ...shapeFiles.map(([, file]) => file)]) {
      if (ArrayBuffer.isView(one)) origins.push(digestOf(this.#files, one));
      else origins.push(await this.#digestOfInput(typeof one === "string" ? one : one.path));
    }
    // A file counts by its kind and its content, so a job may name it from anywhere.
    const { file, ...options } = mapInputs(terrain.options, () => true);
    for (const [name, , pick] of shapeFiles) options[name] = pick ?? true;
    const plain = Object.entries(options).filter(([, value]) => !ArrayBuffer.isView(value));
    const kind = typeof file === "string" && extname(file);
    return digestOf(
      this.#files,
      this.#world,
      node.name,
      plain,
      kind,
      [grid, ownCell],
      relativeHeight,
      above,
      origins,
    );
  }
}

let code: string | undefined;

/**
 * A digest of Drumlin's code: its address and version if run by URL, or else its source files,
 * which may have been edited.
 */
function codeDigest({ name, files }: Host): string {
  // Bundlers take `new URL(…, import.meta.url)` for assets, and a bundle may have no URL.
  const here = import.meta.url;
  const bundled = !/\/tiles\/fingerprint\.[tj]s$/.test(here);
  const sources = bundled
    ? undefined
    : cacheToolsOf(files).sources(["../../", "../../../nodes/"].map((one) => new URL(one, here)));
  return digestOf(files, VERSION, name, ...sources ?? [here]);
}
