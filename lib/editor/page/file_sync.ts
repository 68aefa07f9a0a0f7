import { isSame } from "../../core/same.ts";
import type {
  FileReply,
  NodeOrigin,
  RecipeReply,
  RevisionReply,
  SaveRequest,
} from "../protocol.ts";
import { ApiError, ask as askServer, NoServerError } from "./api.ts";
import type { Editor } from "./editor.ts";
import { isSameGraph, namesOf, recognized, type Snapshot, snapshotOf } from "./identity.ts";
import { type Collision, merge, type Side } from "./merge.ts";
import { own } from "./nodes.ts";

/** Why the file on disk and the page are out of step. */
export type SyncProblem =
  | { kind: "conflict"; collisions: Collision[] }
  | { kind: "broken" | "unsaved"; message: string }
  | { kind: "removed" };

/** The graph as a revision of the file has it. */
interface Stored extends Snapshot {
  revision: string | null;
}

/** Unsaved edits, with all that it takes to merge them into the file later. */
export interface Draft extends Snapshot {
  base: Stored;
  texts: Record<string, NodeOrigin["text"]>;
  /** The recipe that the graph was started from: its file's name and text, and its nodes' ids. */
  recipe?: { name: string; template: string; ids: string[] };
}

/** Keeps the graph and its file in step, and loses neither side's changes. */
export class FileSync {
  syncProblem?: SyncProblem;
  /** Set while the page's server does not answer. */
  noServer?: NoServerError;
  /** When the edits were made that came from a draft, until they are saved or discarded. */
  restored?: Date;
  /** When each of the drafts was made that no tab has taken up. */
  waiting: Date[] = [];
  /** The command that starts the editor again on this graph, without its port. */
  command?: string;
  readonly #editor: Editor;
  readonly #onChange: (message?: string) => void;
  readonly #ask: typeof askServer;
  /** What the page's graph comes from, and the last that was seen on disk. */
  #base: Stored;
  #seen: FileReply;
  /** By id, each node's last text in the file, so that Undo can bring its comments back. */
  #texts: Draft["texts"] = {};
  #recipe: Draft["recipe"];
  #answers: (Collision & { side: Side })[] = [];
  #queue: Promise<void> = Promise.resolve();

  /** `onChange` is called whenever the state may have changed. */
  constructor(
    editor: Editor,
    opened: FileReply,
    onChange: (message?: string) => void,
    ask = askServer,
  ) {
    this.#editor = editor;
    this.#onChange = onChange;
    this.#ask = ask;
    this.command = opened.command;
    this.#seen = opened;
    this.#base = { ...editor.snapshot, revision: null };
    if (opened.document) this.#agree(opened, editor.snapshot);
    else this.#catchUp();
  }

  get name(): string {
    return this.#recipeOf(this.#editor.snapshot)?.name ?? this.#seen.name;
  }

  /** The nodes that have unsaved edits, or have been added or deleted. */
  get editedNodes(): string[] {
    const [before, after] = [this.#base.document.nodes, this.#editor.document.nodes];
    return Object.keys({ ...after, ...before })
      .filter((name) => !isSame(own(before, name), own(after, name)));
  }

  /** Whether there are unsaved edits. Moving the view does not count. */
  get edited(): boolean {
    return this.syncProblem?.kind === "removed" || this.#differs();
  }

  get isNew(): boolean {
    return this.#seen.revision === null;
  }

  get draft(): Draft | undefined {
    if (!this.#differs()) return undefined;
    return { ...this.#editor.snapshot, base: this.#base, texts: this.#texts, recipe: this.#recipe };
  }

  /** Merges the edits of an earlier page with the file as it is now. False if they are damaged. */
  restore({ base, texts = {}, recipe, ...mine }: Draft, time: Date): boolean {
    try {
      // A trial, so that a damaged draft changes nothing.
      merge(base, mine, base, () => "mine");
    } catch {
      return false;
    }
    // What one command starts a new graph with is no change to what another started it with.
    const isAnotherStart = this.isNew && base.revision === null &&
      !isSame(base.document.nodes, this.#base.document.nodes);
    if (isAnotherStart) base = this.#base;
    [this.#base, this.#texts, this.#recipe] = [base, texts, recipe];
    this.#editor.rebase(() => base);
    this.#editor.replace(mine);
    this.#catchUp();
    if (this.#differs()) this.restored = time;
    return true;
  }

  /** Takes up a recipe as an edit. Its comments are kept for the first save. */
  startFrom({ name, document, texts, template }: RecipeReply): void {
    const snapshot = snapshotOf(document);
    for (const [node, id] of Object.entries(snapshot.ids)) this.#texts[id] = own(texts, node);
    this.#recipe = { name, template, ids: Object.values(snapshot.ids) };
    this.#editor.replace(snapshot);
  }

  /** Drops the unsaved edits, as a step that can be undone. */
  discard(): void {
    this.restored = undefined;
    this.#editor.replace(this.#base);
    this.#catchUp();
    this.#onChange();
  }

  /** Looks for a change on disk. */
  check(): Promise<void> {
    return this.#inTurn(async () => {
      const { revision } = await this.#ask<RevisionReply>("revision");
      if (revision !== this.#seen.revision) await this.#read();
      // An edit may have settled a collision, or made one.
      else if (this.syncProblem?.kind === "conflict") this.#catchUp();
    });
  }

  /** Saves, after merging any change on disk that collides with none of the edits. */
  save(): Promise<void> {
    return this.#saveInTurn(async () => {
      for (;;) {
        const { snapshot } = this.#editor, request = this.#requestFor(snapshot);
        try {
          this.#agree(await this.#ask("save", request), snapshot);
          this.restored = undefined;
          return `Saved ${this.name}`;
        } catch (error) {
          if (!(error instanceof ApiError) || error.status !== 409) throw error;
          await this.#read();
          if (this.#base.revision === request.revision) return "Not saved";
        }
      }
    });
  }

  /** Writes the page's graph to a new file. This tab, like every other, stays with the old one. */
  saveCopy(): Promise<void> {
    return this.#saveInTurn(async () => {
      const request = { ...this.#requestFor(this.#editor.snapshot), asCopy: true };
      return `Saved a copy as ${(await this.#ask<FileReply>("save", request)).name}`;
    });
  }

  /** Settles collisions. The merge is made once none is left. */
  choose(collisions: Collision[], side: Side): void {
    this.#answers.push(...collisions.map((collision) => ({ ...collision, side })));
    this.#onChange(this.#catchUp());
  }

  #differs(): boolean {
    return !isSameGraph(this.#editor.document, this.#base.document);
  }

  #requestFor({ document, ids }: Snapshot): SaveRequest {
    const names = namesOf(this.#base);
    const origins = Object.entries(ids)
      .map(([name, id]) => [name, { name: names[id], text: this.#texts[id] }]);
    const { revision } = this.#base, { name, template } = this.#recipeOf({ document, ids }) ?? {};
    return { document, revision, origins: Object.fromEntries(origins), name, template };
  }

  /** The recipe, while the graph has no file and still has some of its nodes. */
  #recipeOf({ ids }: Snapshot): Draft["recipe"] {
    const recipe = this.#base.revision === null ? this.#recipe : undefined;
    return Object.values(ids).some((id) => recipe?.ids.includes(id)) ? recipe : undefined;
  }

  async #read(): Promise<void> {
    this.#seen = await this.#ask("file");
    this.#onChange(this.#catchUp());
  }

  /** Brings what was last seen on disk into the page, if it can be. Gives a message if it was. */
  #catchUp(): string | undefined {
    const { document, revision, problem } = this.#seen, base = this.#base;
    if (!document) {
      if (revision === null) this.#base = { ...base, revision };
      this.syncProblem = revision === null
        ? { kind: "removed" }
        : { kind: "broken", message: problem! };
      return undefined;
    }
    const { snapshot } = this.#editor, theirs = recognized(document, base, snapshot);
    const collisions: Collision[] = [], answered = new Set<string>();
    const merged = merge(base, snapshot, theirs, (collision) => {
      // An answer holds only for the two values that were shown.
      const answer = this.#answers.find(({ key, mine, theirs }) =>
        key === collision.key && mine === collision.mine && theirs === collision.theirs
      );
      if (answer) answered.add(answer.key);
      else collisions.push(collision);
      return answer?.side ?? "theirs";
    });
    if (collisions.length > 0) {
      this.syncProblem = { kind: "conflict", collisions };
      return undefined;
    }
    const hadEdits = this.#differs();
    this.#agree(this.#seen, theirs);
    // Every step of the history gets their changes, so that no Undo takes one back unasked.
    this.#editor.rebase((step) =>
      merge(base, step, theirs, ({ key }) => answered.has(key) ? "mine" : "theirs")
    );
    // To take theirs is a step of its own, so that Undo brings mine back.
    if (!isSameGraph(merged.document, this.#editor.document)) this.#editor.replace(merged);
    return hadEdits ? `Merged your edits with ${this.name}` : `Loaded ${this.name} from disk`;
  }

  #agree(reply: FileReply, snapshot: Snapshot): void {
    this.command = reply.command;
    if (reply.revision !== null) this.#recipe = undefined;
    this.#seen = reply;
    this.#base = { ...snapshot, revision: reply.revision };
    for (const [name, id] of Object.entries(snapshot.ids)) this.#texts[id] = own(reply.texts, name);
    this.#answers = [];
    this.syncProblem = undefined;
  }

  /** Queues a save, and tells how it went. */
  #saveInTurn(work: () => Promise<string>): Promise<void> {
    return this.#inTurn(async () => {
      let message = "Not saved";
      try {
        message = await work();
      } catch (error) {
        if (error instanceof NoServerError) throw error;
        this.syncProblem = { kind: "unsaved", message: (error as Error).message };
      } finally {
        this.#onChange(message);
      }
    });
  }

  /** Queues a call, so that a poll never takes the page's own save for an outside change. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    return this.#queue = this.#queue.then(work)
      .then(() => undefined, (error) => {
        if (error instanceof NoServerError) return error;
        // The server is there, but cannot even open the file.
        if (this.#seen.revision === "") return undefined;
        this.#seen = { name: this.name, revision: "", problem: error.message };
        this.#catchUp();
      })
      .then((noServer) => {
        this.noServer = noServer;
        this.#onChange();
      });
  }
}
