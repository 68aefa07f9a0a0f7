import type { FileReply, GraphDocument, RevisionReply } from "../protocol.ts";
import { ApiError, call } from "./api.ts";
import { h } from "./dom.ts";
import type { Editor } from "./editor.ts";

/** Why the file on disk and the page are out of step. */
export type SyncProblem =
  | { kind: "conflict"; theirs: FileReply }
  | { kind: "broken" | "unsaved"; message: string }
  | { kind: "removed" };

/** Keeps the graph and its file in step, and loses neither side's changes. */
export class FileSync {
  name: string;
  syncProblem?: SyncProblem;
  /** False while the server does not answer. */
  connected = true;
  readonly #editor: Editor;
  readonly #onChange: (message?: string) => void;
  /** The revision that the page's graph comes from, and the last that was seen on disk. */
  #base: string | null;
  #seen: string | null;
  #saved: string;
  #queue: Promise<void> = Promise.resolve();

  /** `onChange` is called whenever the state may have changed. */
  constructor(editor: Editor, opened: FileReply, onChange: (message?: string) => void) {
    this.#editor = editor;
    this.#onChange = onChange;
    this.name = opened.name;
    this.#seen = opened.revision;
    this.#base = opened.document ? opened.revision : null;
    this.#saved = contentOf(editor.document);
    if (!opened.document) this.syncProblem = { kind: "broken", message: opened.problem! };
  }

  /** Whether there are unsaved edits. Moving the view does not count. */
  get edited(): boolean {
    return contentOf(this.#editor.document) !== this.#saved;
  }

  get isNew(): boolean {
    return this.#seen === null;
  }

  /** Looks for a change on disk. */
  check(): Promise<void> {
    return this.#inTurn(async () => {
      const { revision }: RevisionReply = await (await call("revision")).json();
      if (revision !== this.#seen) await this.#catchUp();
    });
  }

  save(asCopy = false): Promise<void> {
    return this.#inTurn(async () => {
      const { document } = this.#editor;
      try {
        const reply = await call("save", { document, revision: this.#base, asCopy });
        this.#agree(await reply.json(), document);
        this.#onChange(`Saved ${this.name}`);
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        if (error.status === 409) await this.#catchUp();
        else this.syncProblem = { kind: "unsaved", message: error.message };
        this.#onChange("Not saved");
      }
    });
  }

  /** Hands the graph to the browser, for when there is no server to save it. */
  download(): void {
    const text = JSON.stringify(this.#editor.document, null, 2);
    const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    h("a", { href, download: this.name }).click();
  }

  /** Takes the graph on disk, as a step that can be undone. The camera stays. */
  load(theirs: FileReply): void {
    const document = theirs.document!;
    this.#editor.edit((draft) => {
      const view = { ...document.view, ...draft.view, boxes: document.view?.boxes };
      for (const key of Object.keys(draft)) Reflect.deleteProperty(draft, key);
      Object.assign(draft, document, { view });
    });
    this.#agree(theirs, document);
    this.#onChange(`Loaded ${this.name} from disk`);
  }

  async #catchUp(): Promise<void> {
    const theirs: FileReply = await (await call("file")).json();
    this.#seen = theirs.revision;
    if (theirs.revision === this.#base) this.syncProblem = undefined;
    else if (theirs.revision === null) {
      [this.#base, this.#saved] = [null, ""];
      this.syncProblem = { kind: "removed" };
    } else if (!theirs.document) this.syncProblem = { kind: "broken", message: theirs.problem! };
    else if (contentOf(theirs.document) === contentOf(this.#editor.document)) {
      this.#agree(theirs, theirs.document);
    } else if (this.edited) this.syncProblem = { kind: "conflict", theirs };
    else this.load(theirs);
  }

  #agree({ name, revision }: FileReply, document: GraphDocument): void {
    this.name = name;
    this.#base = this.#seen = revision;
    this.#saved = contentOf(document);
    this.syncProblem = undefined;
  }

  /** Queues a call, so that a poll never takes the page's own save for an outside change. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    return this.#queue = this.#queue.then(work)
      .then(() => true, (error) => {
        if (!(error instanceof ApiError)) return false;
        // The server is there, but cannot even open the file.
        if (this.#seen !== "") this.syncProblem = { kind: "broken", message: error.message };
        this.#seen = "";
        return true;
      })
      .then((connected) => {
        this.connected = connected;
        this.#onChange();
      });
  }
}

function contentOf({ world = {}, nodes, view }: GraphDocument): string {
  return JSON.stringify([world, nodes, view?.boxes ?? {}]);
}
