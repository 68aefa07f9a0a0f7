import type { HeightsRequest } from "../../protocol.ts";
import { call, fetchHeights, type Preview, Refusal } from "../api.ts";
import type { Editor } from "../editor.ts";
import type { Ground } from "./ground.ts";
import { type Order, recipeOf } from "./order.ts";
import { groundOf } from "./shading.ts";

/** What there is to show: terrain, with its input in a split, or a picture by `draw`. */
export interface Scene {
  after?: Ground;
  before?: Ground;
  sky: readonly [top: string, horizon: string];
  art?: { file: Blob; image: ImageBitmap };
}

export type State = "busy" | "coarse" | "full" | "error";

/** Where a feed's results go. */
export interface Audience {
  show(scene: Scene): void;
  tell(state: State, message?: string): void;
}

type Detail = HeightsRequest["detail"];

/** The milliseconds without a change after which full detail is asked for. */
const PAUSE = 200;

/** Turns orders into scenes: coarse ones while changes keep coming, and then a full one. */
export class Feed {
  readonly #editor: Editor;
  readonly #audience: Audience;
  #order?: Order;
  #serving = false;
  #coarse = new AbortController();
  #full = new AbortController();
  /** What the scene on show was made from, if it has full detail. */
  #finished?: string;
  /** What the editor's reports are of. */
  #reported?: string;

  constructor(editor: Editor, audience: Audience) {
    this.#editor = editor;
    this.#audience = audience;
  }

  want(order: Order | undefined): void {
    if (this.#order && JSON.stringify(order) === JSON.stringify(this.#order)) return;
    // A coarse picture of the same node is left to land, or a dragged slider would show none.
    if (order?.node !== this.#order?.node) this.#coarse.abort();
    this.#full.abort();
    this.#order = order;
    if (order) this.#audience.tell("busy");
    else {
      this.#finished = undefined;
      this.#audience.show({ sky: ["#0000", "#0000"] });
      this.#audience.tell("full", "Add a node to see its terrain.");
    }
    if (!this.#serving) this.#serveAll();
  }

  async #serveAll(): Promise<void> {
    this.#serving = true;
    let order: Order | undefined;
    while (this.#order && this.#order !== order) {
      order = this.#order;
      [this.#coarse, this.#full] = [new AbortController(), new AbortController()];
      try {
        await this.#serve(order, this.#coarse.signal, this.#full.signal);
      } catch (error) {
        if (order === this.#order) this.#fail(error as Error);
      }
    }
    this.#serving = false;
  }

  async #serve(order: Order, coarse: AbortSignal, full: AbortSignal): Promise<void> {
    const { document, node, before, look, art } = order;
    // This is asked for whatever has changed, since it tells the faults of the whole graph.
    const draft = await fetchHeights({ document, node, detail: "coarse" }, coarse);
    // The heights may also change with a file, or with the grid of a node further on.
    const sum = new Int32Array(draft.data.buffer, draft.data.byteOffset).reduce((a, b) => a + b);
    const recipe = JSON.stringify([recipeOf(document, node), draft.size, draft.cell, sum]);
    const source = JSON.stringify([recipe, before, look, art]);
    if (source === this.#finished) {
      full.throwIfAborted();
      this.#editor.setFindings(draft.faults);
      return this.#audience.tell("full");
    }

    await this.#present(order, draft, "coarse", coarse);
    this.#finished = undefined;
    let preview = draft;
    if (!draft.final) {
      full.throwIfAborted();
      if (recipe !== this.#reported) this.#reported = undefined;
      this.#editor.setFindings(draft.faults, this.#reported ? this.#editor.reports : {});
      this.#audience.tell("coarse");
      await pause(full);
      preview = await fetchHeights({ document, node, detail: "full" }, full);
      await this.#present(order, preview, "full", full);
    }
    full.throwIfAborted();
    [this.#finished, this.#reported] = [source, recipe];
    // Cells counted on a smaller grid are not those that a run would count.
    const reports = preview.width === preview.size[0] ? preview.reports : {};
    this.#editor.setFindings(draft.faults, reports);
    this.#audience.tell("full");
  }

  async #present(order: Order, preview: Preview, detail: Detail, signal: AbortSignal) {
    const { document, before, look } = order;
    const { ground: ramp, sky } = this.#editor.catalogue.palettes[look.palette];
    const scene: Scene = { sky };
    if (order.art) scene.art = await artOf(order, preview, signal);
    else scene.after = await groundOf(preview, look, ramp, preview, signal);
    if (before !== undefined) {
      const request = { document, node: before, detail: preview.final ? "full" : detail } as const;
      const input = await fetchHeights(request, signal);
      // One height has one colour on both sides, if they are in the same unit.
      const scale = input.relative === preview.relative ? preview : input;
      const dry = scale === preview ? look : { ...look, seaLevel: undefined };
      scene.before = await groundOf(input, dry, ramp, scale, signal);
    }
    signal.throwIfAborted();
    this.#audience.show(scene);
    // Lets the page paint it, and hear the slider again, before the next is asked for.
    await new Promise((resume) => setTimeout(resume));
  }

  #fail(error: Error): void {
    this.#finished = this.#reported = undefined;
    this.#editor.setFindings(error instanceof Refusal ? error.faults : {}, {});
    this.#audience.tell("error", error.message);
  }
}

async function artOf({ document, node, art }: Order, preview: Preview, signal: AbortSignal) {
  const draft = { ...document, world: { ...document.world, resolution: preview.width } };
  const request = { document: preview.final ? document : draft, node, options: art };
  const file = await (await call("picture", request, signal)).blob();
  return { file, image: await createImageBitmap(file) };
}

function pause(signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, PAUSE);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
