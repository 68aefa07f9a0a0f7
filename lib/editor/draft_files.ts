import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import { UsageError } from "../core/errors.ts";
import { MAX_JSON_BYTES } from "../graph/graph.ts";
import { onFile } from "../io/files/failure.ts";
import { entryAt, type GraphFile } from "./graph_file.ts";
import type { DraftRequest, DraftsReply } from "./protocol.ts";

const ID = /^[\da-f-]{36}$/;
const NAME = /^\.drumlin-([\da-f]{16})-([\da-f-]{36})\.draft$/;

/** A draft that no page has taken up for this long is removed. */
const KEPT_MS = 30 * 24 * 3600 * 1000;

/** The unsaved edits of each tab, as hidden files in the graph's folder. */
export class DraftFiles {
  readonly #file: GraphFile;
  readonly #folder: string;
  readonly #run = crypto.randomUUID();

  constructor(file: GraphFile) {
    this.#file = file;
    this.#folder = Deno.realPathSync(file.folder);
  }

  list(): DraftsReply {
    const ours = this.#mark(), { path: named } = this.#file;
    // A graph with no name is also found by the one that its page showed, while no file has that.
    const shownAs = named && !entryAt(named) && this.#mark(basename(named));
    const drafts = this.#entries().flatMap(({ path, mark, id }): DraftRequest[] => {
      try {
        const { size, mtime } = Deno.statSync(path);
        if ((mark === ours || shownAs) && size <= MAX_JSON_BYTES) {
          const draft = JSON.parse(Deno.readTextFileSync(path));
          const isOurs = mark === ours || draft.shownAs === shownAs;
          if (isOurs && draft.document.nodes) return [{ ...draft, id }];
        }
        if (Date.now() - Number(mtime) > KEPT_MS) Deno.removeSync(path);
      } catch {
        // A damaged draft must not keep the editor from opening.
      }
      return [];
    });
    return { graph: ours, run: this.#run, drafts };
  }

  /** Writes a tab's draft whole, or removes it. No step waits, so requests cannot interleave. */
  put({ replaces, name, ...draft }: DraftRequest): Promise<void> {
    if (!ID.test(draft.id)) throw new UsageError("a draft's id must be a UUID");
    this.#file.shownName = name;
    const shownAs = this.#file.path ? undefined : this.#mark(name);
    const target = join(this.#file.folder, `.drumlin-${this.#mark()}-${draft.id}.draft`);
    return onFile("write", target, () => {
      if (draft.state) {
        const temporary = `${target}.${this.#run}`;
        try {
          Deno.writeTextFileSync(temporary, JSON.stringify({ ...draft, shownAs }), {
            createNew: true,
            mode: 0o600,
          });
          Deno.renameSync(temporary, target);
        } finally {
          // What a full disk has left would block every later draft.
          if (entryAt(temporary)) Deno.removeSync(temporary);
        }
      }
      for (const { path, id } of this.#entries()) {
        const isCurrent = draft.state && path === target;
        if (!isCurrent && (id === draft.id || id === replaces)) Deno.removeSync(path);
      }
    });
  }

  /** It has the folder's path, so a draft that came with someone else's folder is not taken up. */
  #mark(identity = this.#file.identity): string {
    return hashOf(JSON.stringify([this.#folder, identity]));
  }

  #entries(): { path: string; mark: string; id: string }[] {
    return [...Deno.readDirSync(this.#file.folder)].flatMap(({ name, isFile }) => {
      const [, mark, id] = NAME.exec(name) ?? [];
      return isFile && id ? [{ path: join(this.#file.folder, name), mark, id }] : [];
    });
  }
}

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}
