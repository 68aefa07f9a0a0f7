import type {
  CatalogueReply,
  CheckReply,
  GraphDocument,
  NodeDeclaration,
  View,
} from "../protocol.ts";
import { edited, isSameGraph, type Snapshot, snapshotOf } from "./identity.ts";
import { KnownFaults } from "./known_faults.ts";

/** What has changed: the nodes or the world, the `view`, or the faults and reports. */
export type Topic = "graph" | "view" | "diagnostics";

const MOST_UNDOS = 200;

/** The graph that is being edited, and its history. Every part of the page works through it. */
export class Editor {
  readonly catalogue: CatalogueReply;
  /** By node name, from the last preview. */
  #previewFaults: Readonly<Record<string, string>> = {};
  /** From earlier previews, and from exports. */
  readonly knownFaults = new KnownFaults();
  reports: Readonly<Record<string, string[]>> = {};
  /** What `run` would refuse before any work. */
  checked: CheckReply = { faults: {} };
  /** How many times the graph's input files have changed on disk. */
  inputChanges = 0;
  #now: Snapshot;
  #past: Snapshot[] = [];
  #future: Snapshot[] = [];
  #gesture?: string;
  readonly #listeners: [Topic, () => void][] = [];

  constructor(catalogue: CatalogueReply, document: GraphDocument) {
    this.catalogue = catalogue;
    this.#now = snapshotOf(document);
  }

  /** It is replaced by each change, and never changed in place. */
  get document(): GraphDocument {
    return this.#now.document;
  }

  get snapshot(): Snapshot {
    return this.#now;
  }

  get view(): View {
    return this.document.view ?? {};
  }

  /** The node that is shown: the one that the view names, or else the last. */
  get selected(): string | undefined {
    const { nodes } = this.document, { node } = this.view;
    return node !== undefined && Object.hasOwn(nodes, node) ? node : Object.keys(nodes).at(-1);
  }

  /** By node name, the faults that the checks, the previews and the exports have found. */
  get faults(): Readonly<Record<string, string>> {
    return { ...this.knownFaults.under(this), ...this.checked.faults, ...this.#previewFaults };
  }

  get canUndo(): boolean {
    return this.#past.length > 0;
  }

  get canRedo(): boolean {
    return this.#future.length > 0;
  }

  declarationOf(type: string): NodeDeclaration | undefined {
    return this.catalogue.families.flatMap(({ nodes }) => nodes).find(({ name }) => name === type);
  }

  on(topic: Topic, listener: () => void): void {
    this.#listeners.push([topic, listener]);
  }

  /** Changes a copy of the document. Changes in a row with one `gesture` are undone as one. */
  edit(change: (draft: GraphDocument) => void, gesture?: string): void {
    const next = edited(this.#now, change);
    if (JSON.stringify(next.document) !== JSON.stringify(this.document)) {
      this.replace(next, gesture);
    }
  }

  /** Takes another graph, as a step that can be undone. */
  replace(next: Snapshot, gesture?: string): void {
    if (gesture === undefined || gesture !== this.#gesture) {
      this.#past = [...this.#past.slice(1 - MOST_UNDOS), this.#now];
    }
    this.#gesture = gesture;
    this.#future = [];
    this.#become(next);
  }

  /** Changes the graph and every step of its history, so that the change cannot be undone. */
  rebase(change: (step: Snapshot) => Snapshot): void {
    const now = change(this.#now);
    // A step that would no longer change anything is dropped.
    const changed = (steps: Snapshot[]) =>
      steps.map(change).filter((step, k, all) =>
        !isSameGraph(step.document, (all[k + 1] ?? now).document)
      );
    [this.#past, this.#future] = [changed(this.#past), changed(this.#future)];
    this.endGesture();
    this.#become(now);
  }

  /** Makes the next change an undo step of its own, as when a slider is let go. */
  endGesture(): void {
    this.#gesture = undefined;
  }

  /** Takes back the changes of a gesture that has not been ended, and leaves nothing to redo. */
  cancelGesture(gesture: string): void {
    if (gesture === this.#gesture) this.#stepHistory(this.#past, []);
  }

  /** Changes how the graph is shown. That is saved, but adds no undo step. */
  setView(change: View): void {
    const document = { ...this.document, view: { ...this.view, ...change } };
    this.#now = { ...this.#now, document };
    this.#emit("view");
  }

  setDiagnostics(faults: Editor["faults"], reports: Editor["reports"] = this.reports): void {
    this.#previewFaults = faults;
    this.reports = reports;
    this.#emit("diagnostics");
  }

  /** Tells the page that the known faults may be others now. */
  showFaults(): void {
    this.#emit("diagnostics");
  }

  setChecked(checked: CheckReply): void {
    this.checked = checked;
    this.#emit("diagnostics");
  }

  noteChangedInput(): void {
    this.inputChanges++;
    this.#emit("view");
    if (!this.knownFaults.isEmpty) this.showFaults();
  }

  undo(): void {
    this.#stepHistory(this.#past, this.#future);
  }

  redo(): void {
    this.#stepHistory(this.#future, this.#past);
  }

  #stepHistory(from: Snapshot[], to: Snapshot[]): void {
    const next = from.pop();
    if (!next) return;
    to.push(this.#now);
    this.endGesture();
    // The camera stays where it is, but the boxes and the selection go back with their nodes.
    const { boxes, node } = next.document.view ?? {};
    this.#become({ ...next, document: { ...next.document, view: { ...this.view, boxes, node } } });
  }

  #become(snapshot: Snapshot): void {
    this.#now = snapshot;
    this.#emit("graph");
    this.#emit("view");
    if (!this.knownFaults.isEmpty) this.showFaults();
  }

  #emit(topic: Topic): void {
    for (const [wanted, listener] of this.#listeners) if (wanted === topic) listener();
  }
}
