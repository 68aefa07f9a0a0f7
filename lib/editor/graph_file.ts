import { isSame } from "../core/same.ts";
import { fileLabel } from "../core/text.ts";
import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import { basename, dirname, extname, join, resolve } from "node:path";
import { DrumlinError, messageOf, UsageError } from "../core/errors.ts";
import { onFile } from "../io/files/failure.ts";
import { temporaryName } from "../io/files/temporary.ts";
import { besideOf, isRaw } from "../io/formats/beside.ts";
import { MAX_JSON_BYTES } from "../graph/graph.ts";
import { parseJson, textOfJson } from "../graph/json.ts";
import { inDeclaredSpelling } from "../graph/load.ts";
import {
  type Member,
  membersOf,
  rearrange,
  type Removed,
  rewrite,
  type Wanted,
} from "../graph/rewrite.ts";
import { layOut } from "../graph/save.ts";
import type { Catalogue } from "../core/definition.ts";
import type { FileReply, GraphDocument, RecipeReply, SaveRequest } from "./protocol.ts";
import { HttpError } from "./server.ts";

const BOM = Buffer.from("\uFEFF");

/** What the editor starts from. */
export interface InitialGraph {
  /** The graph file, with no link in its path. */
  path: string;
  /** True if `path` is only a suggestion: the first save picks a name like it that is free. */
  unnamed: boolean;
  /** The graph while there is no file. */
  document: GraphDocument;
  /** World options that take the place of the file's, until a save puts them in it. */
  world: object;
  /** The command that opens the graph again, given its path once it has a file. */
  commandFor?: (path?: string) => string;
}

/** The graph file that is being edited. */
export class GraphFile {
  readonly folder: string;
  readonly #catalogue: Catalogue;
  #path: string;
  #unnamed: boolean;
  #world: object;
  /** What the page last called a graph that has no name yet. */
  shownName?: string;
  readonly #commandFor: InitialGraph["commandFor"];
  /** The items that saves have taken out of lists, so that Undo can bring their comments back. */
  readonly #removed: Removed[] = [];
  /** Until the file has been seen. */
  #fresh?: GraphDocument;
  /** The last bytes that were a graph. A copy takes its comments from them. */
  #lastGood?: Uint8Array;
  #saving: Promise<unknown> = Promise.resolve();

  constructor({ path, unnamed, document, world, commandFor }: InitialGraph, catalogue: Catalogue) {
    this.folder = dirname(path);
    this.#catalogue = catalogue;
    this.#path = path;
    this.#unnamed = unnamed;
    this.#world = world;
    this.#fresh = document;
    this.#commandFor = commandFor;
  }

  /** Where the graph is, unless it has no name yet. */
  get path(): string | undefined {
    return this.#unnamed ? undefined : this.#path;
  }

  /** Tells this graph from the others of its folder. One with no name is known by how it began. */
  get identity(): string {
    return basename(this.#path) + (this.#unnamed ? JSON.stringify(this.#fresh) : "");
  }

  /** Where a save would put a document. */
  pathFor(document: GraphDocument, name = this.shownName): string {
    return this.path ?? this.#freePath(document, name);
  }

  async revision(): Promise<string | null> {
    return revisionOf(await this.#bytes());
  }

  async read(): Promise<FileReply> {
    const bytes = await this.#bytes();
    const name = basename(this.#fresh ? this.pathFor(this.#fresh, "") : this.#path);
    if (bytes) this.#fresh = undefined;
    const known = { name, revision: revisionOf(bytes), ...this.#command() };
    try {
      const document = bytes ? this.#parsed(bytes) : this.#fresh;
      if (!document) throw new DrumlinError(`${fileLabel(name)} is no longer there`);
      this.#lastGood = bytes;
      const reply = { ...known, document, texts: bytes && this.#textsOf(bytes) };
      if (Object.keys(this.#world).length === 0) return reply;
      return { ...reply, document: { ...document, world: { ...document.world, ...this.#world } } };
    } catch (error) {
      return { ...known, problem: messageOf(error) };
    }
  }

  /** The graph in a recipe's text. If the file has no name yet, it is offered one after `stem`. */
  startFrom(template: string, stem: string): RecipeReply {
    const bytes = Buffer.from(template), document = this.#parsed(bytes);
    if (Object.keys(this.#world).length > 0) document.world = { ...document.world, ...this.#world };
    const name = basename(this.pathFor(document, stem));
    return { name, document, texts: this.#textsOf(bytes)!, template };
  }

  /** Saves one request at a time, so that of two with one revision the second is refused. */
  save(request: SaveRequest): Promise<FileReply> {
    const turn = this.#saving.then(() => this.#save(request));
    this.#saving = turn.catch(() => {});
    return turn;
  }

  async #save(
    { document: given, revision, asCopy, origins, template, name = "" }: SaveRequest,
  ): Promise<FileReply> {
    const document = inDeclaredSpelling(given, this.#catalogue) as GraphDocument;
    const checkRevision = (bytes?: Uint8Array) => {
      if (revisionOf(bytes) === revision) return;
      throw new HttpError(409, `${fileLabel(basename(this.#path))} has changed on disk`);
    };
    const old = asCopy ? undefined : await this.#bytes();
    if (!asCopy) checkRevision(old);
    const path = asCopy ? this.#freePath(document, name) : this.pathFor(document, name);
    const model = template === undefined ? this.#lastGood : Buffer.from(template);
    const bytes = this.#written(document, origins, old ?? model);
    if (!old || !bytes.equals(old)) {
      await put(path, bytes, old && (async () => checkRevision(await this.#bytes())));
    }
    if (!asCopy) {
      [this.#path, this.#unnamed, this.#world] = [path, false, {}];
      [this.#fresh, this.#lastGood] = [undefined, bytes];
    }
    const texts = this.#textsOf(bytes);
    return {
      name: basename(path),
      revision: revisionOf(bytes),
      document,
      texts,
      ...this.#command(),
    };
  }

  #command(): Pick<FileReply, "command"> | undefined {
    return this.#commandFor && { command: this.#commandFor(this.#fresh ? undefined : this.#path) };
  }

  #textsOf(bytes: Uint8Array): FileReply["texts"] {
    return Object.fromEntries(membersOf(textOfJson(bytes, this.#path), ["nodes"]));
  }

  /** Serializes a document, keeping the comments and layout of `old`. */
  #written(document: GraphDocument, origins: SaveRequest["origins"], old?: Uint8Array) {
    if (!old) [old, origins] = [Buffer.from(`${layOut(document, "")}\n`), undefined];
    // What is not a graph is refused before it is cut up.
    this.#parsed(old);
    const mark = BOM.equals(old.subarray(0, BOM.length)) ? "\uFEFF" : "";
    let bytes = Buffer.from(mark + withNodesOf(document, origins, textOfJson(old, this.#path)));
    // An edit can change which name a case-insensitive reference matches; a second pass fixes it.
    for (let pass = 0; pass < 3; pass++) {
      const meaning = this.#parsed(bytes);
      if (isSame(meaning, document)) return bytes;
      const text = rewrite(textOfJson(bytes, this.#path), meaning, document, this.#removed);
      bytes = Buffer.from(mark + text);
    }
    throw new DrumlinError("the graph would not be read back as it is, so it was not saved");
  }

  #parsed(bytes: Uint8Array): GraphDocument {
    const name = basename(this.#path), label = fileLabel(name);
    if (bytes.length > MAX_JSON_BYTES) {
      throw new UsageError(
        `${label} is past the limit of ${MAX_JSON_BYTES / 2 ** 20} MiB for JSON`,
      );
    }
    const json = parseJson(textOfJson(bytes, name), label);
    try {
      return inDeclaredSpelling(json, this.#catalogue) as GraphDocument;
    } catch (error) {
      throw new UsageError(`${label}: ${messageOf(error)}`);
    }
  }

  /** Reads the file, stopping once it is known to be too large. */
  #bytes(): Promise<Uint8Array | undefined> {
    return onFile("read", this.#path, async () => {
      const info = this.#unnamed ? undefined : entryAt(this.#path);
      if (!info) return undefined;
      // A link that has been put in its place could lead anywhere.
      if (!info.isFile) throw new Error("it is not a plain file");
      if (info.size > MAX_JSON_BYTES) return new Uint8Array(MAX_JSON_BYTES + 1);
      return await Deno.readFile(this.#path);
    });
  }

  /** A name that no file has, and that none of the document's files or their sidecars will have. */
  #freePath({ nodes }: GraphDocument, name?: string): string {
    const taken = Object.values(nodes).flatMap(({ options: { file, format } = {} }) => {
      if (typeof file !== "string") return [];
      const path = resolve(this.folder, file);
      return [path, ...besideOf(path, isRaw(path, format))];
    });
    const ending = extname(this.#path),
      stem = basename((this.#unnamed && name) || this.#path, ending);
    for (let number = 1;; number++) {
      const path = join(this.folder, `${stem}${number > 1 ? `-${number}` : ""}${ending}`);
      if (!entryAt(path) && !taken.includes(path)) return path;
    }
  }
}

/** Gives a file's text the document's nodes and boxes, each made from the text that was its own. */
function withNodesOf(
  { nodes, view }: GraphDocument,
  origins: SaveRequest["origins"] = {},
  text: string,
): string {
  const originOf = (name: string) => Object.hasOwn(origins, name) ? origins[name] : { name };
  const wanted = (record: object, withText: boolean) =>
    new Map(
      Object.entries(record).map(([key, value]): [string, Wanted] => {
        const { name, text } = originOf(key);
        return [key, { value, from: name, member: withText ? text as Member : undefined }];
      }),
    );
  text = rearrange(text, ["nodes"], wanted(nodes, true));
  return view?.boxes ? rearrange(text, ["view", "boxes"], wanted(view.boxes, false)) : text;
}

/** The directory entry at a path, even if it is a dangling link. */
export function entryAt(path: string): Deno.FileInfo | undefined {
  try {
    return Deno.lstatSync(path);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
  }
}

function revisionOf(bytes?: Uint8Array): string | null {
  return bytes ? createHash("sha256").update(bytes).digest("hex") : null;
}

/** Writes a file whole. It replaces one only with `checkOld`, which is asked at the last moment. */
async function put(path: string, bytes: Uint8Array, checkOld?: () => Promise<void>): Promise<void> {
  const temporary = temporaryName(path, path);
  const writing = <T>(action: () => T) => onFile("write", basename(path), action);
  try {
    await writing(async () => {
      // Renaming would replace even a file that its owner has made read-only.
      using old = checkOld && await Deno.open(path, { write: true });
      const mode = Deno.build.os === "windows" ? undefined : old?.statSync().mode ?? undefined;
      await Deno.writeFile(temporary, bytes, { createNew: true, mode });
      using file = await Deno.open(temporary, { write: true });
      await file.sync();
    });
    if (checkOld) await checkOld();
    else if (entryAt(path)) {
      throw new HttpError(409, `${fileLabel(basename(path))} has appeared on disk`);
    }
    await writing(() => Deno.renameSync(temporary, path));
  } finally {
    await Deno.remove(temporary).catch(() => {});
  }
}
