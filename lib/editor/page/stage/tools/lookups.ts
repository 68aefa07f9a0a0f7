import type { OutlinesReply } from "../../../protocol.ts";
import { call, fetchHeights } from "../../api.ts";
import { shapesOf } from "../../drawing/shapes.ts";
import type { Editor } from "../../editor.ts";
import { upstreamOf } from "../../nodes.ts";
import { extentOf } from "../height_grid.ts";
import { upstreamKeyOf } from "../request.ts";
import { settingsOf } from "./settings.ts";

/** What only the server knows of the selected node's marks. It asks once, and then calls `onKnown`. */
export class Lookups {
  readonly #editor: Editor;
  readonly #onKnown: () => void;
  readonly #last = new Map<string, { key: string; asking: AbortController; answer?: unknown }>();

  constructor(editor: Editor, onKnown: () => void) {
    this.#editor = editor;
    this.#onKnown = onKnown;
  }

  /** The length over the width of the terrain that the node places: a file's, or else a square's. */
  get aspect(): number {
    const editor = this.#editor, { document } = editor, settings = settingsOf(editor);
    const node = settings.find(({ option }) => option.kind === "terrain" && option.required)?.value;
    if (typeof node !== "string" || !settings.some(({ option }) => option.handle)) return 1;
    const fromFile = [...upstreamOf(document, node)]
      .some((one) => editor.declarationOf(document.nodes[one].type)?.role === "source");
    if (!fromFile) return 1;
    return this.#ask("aspect", upstreamKeyOf(document, node), async (signal) => {
      const preview = await fetchHeights({ document, node, detail: "coarse" }, signal);
      const [across, along] = extentOf(preview);
      return along / across;
    }) ?? 1;
  }

  /** The node's shapes that come from files, as they lie on its map. */
  get outlines(): OutlinesReply | undefined {
    const { document, selected: node } = this.#editor;
    const options = settingsOf(this.#editor)
      .filter(({ option, value }) => option.kind === "shapes" && !shapesOf(value));
    if (options.length === 0) return undefined;
    const { input = "" } = document.nodes[node!];
    const key = JSON.stringify([options.map(({ value }) => value), upstreamKeyOf(document, input)]);
    const request = { document, node, options: options.map(({ key }) => key) };
    return this.#ask(
      "outlines",
      key,
      async (signal) => await (await call("outlines", request, signal)).json() as OutlinesReply,
    );
  }

  #ask<T>(topic: string, of: string, ask: (signal: AbortSignal) => Promise<T>): T | undefined {
    const key = `${this.#editor.inputChanges} ${of}`, last = this.#last.get(topic);
    if (last?.key === key) return last.answer as T;
    last?.asking.abort();
    const next = { key, asking: new AbortController(), answer: undefined as unknown };
    this.#last.set(topic, next);
    ask(next.asking.signal).then((answer) => {
      next.answer = answer;
      this.#onKnown();
    }, () => {/* The stage shows the same fault. */});
    return undefined;
  }
}
