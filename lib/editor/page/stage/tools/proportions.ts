import { fetchHeights } from "../../api.ts";
import type { Editor } from "../../editor.ts";
import { own, portsOf } from "../../nodes.ts";
import { extentOf } from "../height_grid.ts";
import { upstreamKeyOf } from "../request.ts";
import { settingsOf } from "./settings.ts";

/** The proportions of the terrain that the selected node places: a file's, or else a square's. */
export class Proportions {
  readonly #editor: Editor;
  readonly #onKnown: () => void;
  #key?: string;
  #aspect = 1;
  #asking = new AbortController();

  constructor(editor: Editor, onKnown: () => void) {
    this.#editor = editor;
    this.#onKnown = onKnown;
  }

  /** Its length over its width. It is 1 until the server has said. */
  get aspect(): number {
    const { document } = this.#editor, settings = settingsOf(this.#editor);
    const node = settings.find(({ option }) => option.kind === "terrain" && option.required)?.value;
    const placed = settings.some(({ option }) => option.handle === "place");
    if (!placed || typeof node !== "string" || !this.#isFromFile(node)) return 1;
    const key = upstreamKeyOf(document, node);
    if (key !== this.#key) {
      this.#asking.abort();
      [this.#key, this.#aspect, this.#asking] = [key, 1, new AbortController()];
      fetchHeights({ document, node, detail: "coarse" }, this.#asking.signal).then((preview) => {
        const [across, along] = extentOf(preview);
        this.#aspect = along / across;
        this.#onKnown();
      }, () => {/* The stage shows the same fault. */});
    }
    return this.#aspect;
  }

  #isFromFile(name: string): boolean {
    const upstream = new Set([name]);
    for (const one of upstream) {
      const node = own(this.#editor.document.nodes, one);
      if (node && this.#editor.declarationOf(node.type)?.role === "source") return true;
      for (const { from } of node ? portsOf(node) : []) if (from) upstream.add(from);
    }
    return false;
  }
}
