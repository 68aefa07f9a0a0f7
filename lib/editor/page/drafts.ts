// Unsaved edits outlive the page and the server. The server keeps them beside the graph file, where
// a later one finds them on any port. Until it has them, they are in the browser's local storage.

import type { DraftRequest, DraftsReply } from "../protocol.ts";
import { ask } from "./api.ts";
import type { Draft, FileSync } from "./file_sync.ts";

const LAST_ID = "draft";

/** Keeps a tab's unsaved edits, under an id that no other tab has. */
export class DraftKeeper {
  readonly #file: FileSync;
  #store: DraftsReply;
  #wasNew: boolean;
  readonly #id = crypto.randomUUID();
  /** What was last kept, and whether the server has yet to be told. */
  #kept?: Draft;
  #due = false;
  #sending = false;
  #replaces?: string;
  /** The drafts of other pages that have gone. */
  #waiting: DraftRequest[] = [];

  constructor(file: FileSync, store: DraftsReply) {
    this.#file = file;
    this.#store = store;
    this.#wasNew = file.isNew;
  }

  /** Takes over the draft of a page that has gone: this tab's own if any, or else the newest. */
  async restore(): Promise<void> {
    const last = sessionStorage.getItem(LAST_ID);
    const local = Object.keys(localStorage).filter((key) => key.startsWith(this.#keyOf("")))
      .map((key): DraftRequest => JSON.parse(localStorage[key]));
    // Of two with one id, the browser's is the later.
    const found = new Map([...this.#store.drafts, ...local].map((one) => [one.id, one]));
    const drafts = [...found.values()].filter(({ state }) => state)
      .sort((a, b) => Number(b.id === last) - Number(a.id === last) || b.time - a.time);
    // These pages had no edits left, but could not tell the server so.
    for (const cleared of local.filter(({ state }) => !state)) {
      ask("draft", cleared).then(() => localStorage.removeItem(this.#keyOf(cleared.id)), () => {});
    }
    await this.#claim(this.#id);
    sessionStorage.setItem(LAST_ID, this.#id);
    for (const { id, document, state, time } of drafts) {
      if (!await this.#claim(id)) continue;
      if (!this.#file.restore({ ...state as Draft, document }, new Date(time))) continue;
      this.#replaces = id;
      this.#waiting = drafts;
      await this.#noteWaiting();
      return this.keep();
    }
  }

  /** Stores the edits if they have changed, or clears the draft once there are none. */
  keep(): void {
    if (this.#waiting.length > 0) this.#noteWaiting();
    // The first save may give the graph its name, under which drafts are kept from then on.
    if (this.#wasNew && !this.#file.isNew) {
      this.#wasNew = false;
      ask<DraftsReply>("drafts").then((store) => this.#store = store, () => {});
    }
    const draft = this.#file.draft, kept = this.#kept;
    const isKept = draft?.ids === kept?.ids && draft?.base === kept?.base;
    if (isKept && (this.#due || !this.#replaces)) return;
    this.#kept = draft;
    this.#due = true;
    try {
      localStorage.setItem(this.#keyOf(this.#id), JSON.stringify(this.#request()));
      if (this.#replaces) localStorage.removeItem(this.#keyOf(this.#replaces));
    } catch {
      // It is too large for the browser, which leaves the server.
    }
    if (!this.#sending) this.#send();
  }

  /** Tells the file which drafts are left. One that a page has once held is that page's. */
  async #noteWaiting(): Promise<void> {
    const { held = [] } = await navigator.locks.query();
    const isHeld = (id: string) => held.some(({ name }) => name === this.#lockOf(id));
    this.#waiting = this.#waiting.filter(({ id }) => !isHeld(id));
    this.#file.waiting = this.#waiting.map(({ time }) => new Date(time));
  }

  async #send(): Promise<void> {
    const key = this.#keyOf(this.#id);
    this.#sending = true;
    try {
      for (let sent: unknown = null; sent !== this.#kept;) {
        sent = this.#kept;
        await ask("draft", this.#request());
        this.#replaces = undefined;
      }
      this.#due = false;
      localStorage.removeItem(key);
    } catch {
      // The browser still has it, and the next edit tries the server again.
    }
    this.#sending = false;
  }

  #request(): DraftRequest {
    const { document = { version: 1, nodes: {} }, ...state } = this.#kept ?? {};
    const about = { id: this.#id, replaces: this.#replaces, time: Date.now() };
    return { ...about, name: this.#file.name, document, state: this.#kept && state };
  }

  /** Holds a draft for as long as this page lives. False if another page of this server has it. */
  #claim(id: string): Promise<boolean> {
    return new Promise((resolve) =>
      navigator.locks.request(this.#lockOf(id), { ifAvailable: true }, (lock) => {
        resolve(lock !== null);
        return lock && new Promise(() => {});
      })
    );
  }

  #lockOf(id: string): string {
    return `${this.#store.run} ${id}`;
  }

  #keyOf(id: string): string {
    return `draft ${this.#store.graph} ${id}`;
  }
}
