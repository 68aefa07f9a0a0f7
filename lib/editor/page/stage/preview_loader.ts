import type { GraphDocument, HeightsRequest } from "../../protocol.ts";
import { ApiError, call, fetchHeights, type Preview } from "../api.ts";
import type { Editor } from "../editor.ts";
import type { ShadedPreview } from "./height_grid.ts";
import { type StageRequest, upstreamKeyOf } from "./request.ts";
import { shadePreview } from "./shading.ts";

/** What there is to show: terrain, with its input in a split, or a picture by `draw`. */
export interface StageContent {
  /** The node that it is of. While the stage's state is busy or error, it may be out of date. */
  node?: string;
  /** The graph that it was made from, without its view. */
  document?: GraphDocument;
  after?: ShadedPreview;
  before?: ShadedPreview;
  sky: readonly [top: string, horizon: string];
  art?: { file: Blob; image: ImageBitmap };
}

export type State = "busy" | "coarse" | "full" | "error";

/** Receives a loader's results and its state. */
export interface LoaderListener {
  show(content: StageContent): void;
  setState(state: State, message?: string): void;
}

type Detail = HeightsRequest["detail"];

/** The milliseconds without a change after which full detail is asked for. */
const PAUSE = 200;

/** Fetches and shades previews: coarse ones while changes keep coming, and then a full one. */
export class PreviewLoader {
  readonly #editor: Editor;
  readonly #listener: LoaderListener;
  #request?: StageRequest;
  #loading = false;
  #coarse = new AbortController();
  #full = new AbortController();
  /** The cache key of the content on show, if it has full detail. */
  #finished?: string;
  /** The upstream key that the editor's reports belong to. */
  #reported?: string;

  constructor(editor: Editor, listener: LoaderListener) {
    this.#editor = editor;
    this.#listener = listener;
  }

  load(request: StageRequest | undefined): void {
    if (this.#request && JSON.stringify(request) === JSON.stringify(this.#request)) return;
    // A coarse picture of the same node is not aborted, or a dragged slider would show none.
    if (request?.node !== this.#request?.node) this.#coarse.abort();
    this.#full.abort();
    this.#request = request;
    if (request) this.#listener.setState("busy");
    else {
      this.#finished = undefined;
      this.#listener.show({ sky: ["#0000", "#0000"] });
      this.#listener.setState("full", "Add a node to see its terrain.");
    }
    if (!this.#loading) this.#loadLatest();
  }

  async #loadLatest(): Promise<void> {
    this.#loading = true;
    let request: StageRequest | undefined;
    while (this.#request && this.#request !== request) {
      request = this.#request;
      [this.#coarse, this.#full] = [new AbortController(), new AbortController()];
      try {
        await this.#loadOne(request, this.#coarse.signal, this.#full.signal);
      } catch (error) {
        if (request === this.#request) this.#fail(error as Error);
      }
    }
    this.#loading = false;
  }

  async #loadOne(request: StageRequest, coarse: AbortSignal, full: AbortSignal): Promise<void> {
    const { document, node, before, appearance, art } = request;
    // Fetched after every change, since its reply lists the faults of the whole graph.
    const draft = await fetchHeights({ document, node, detail: "coarse" }, coarse);
    // The heights may also change with a file, or with the grid of a node downstream.
    const sum = new Int32Array(draft.data.buffer, draft.data.byteOffset).reduce((a, b) => a + b);
    const upstreamKey = JSON.stringify([
      upstreamKeyOf(document, node),
      request.inputChanges,
      draft.size,
      draft.cell,
      sum,
    ]);
    const source = JSON.stringify([upstreamKey, before, appearance, art]);
    if (source === this.#finished) {
      full.throwIfAborted();
      this.#editor.setDiagnostics(draft.faults);
      return this.#listener.setState("full");
    }

    await this.#present(request, draft, "coarse", coarse);
    this.#finished = undefined;
    let preview = draft;
    if (!draft.final) {
      full.throwIfAborted();
      if (upstreamKey !== this.#reported) this.#reported = undefined;
      this.#editor.setDiagnostics(draft.faults, this.#reported ? this.#editor.reports : {});
      this.#listener.setState("coarse");
      await pause(full);
      preview = await fetchHeights({ document, node, detail: "full" }, full);
      await this.#present(request, preview, "full", full);
    }
    full.throwIfAborted();
    [this.#finished, this.#reported] = [source, upstreamKey];
    // Cells counted on a smaller grid are not those that a run would count.
    const reports = preview.width === preview.size[0] ? preview.reports : {};
    this.#editor.setDiagnostics(draft.faults, reports);
    this.#listener.setState("full");
  }

  async #present(request: StageRequest, preview: Preview, detail: Detail, signal: AbortSignal) {
    const { document, node, before, appearance } = request;
    const { ground: ramp, sky } = this.#editor.catalogue.palettes[appearance.palette];
    const content: StageContent = { node, document, sky };
    if (request.art) content.art = await artOf(request, preview, signal);
    else content.after = await shadePreview(preview, appearance, ramp, preview, signal);
    if (before !== undefined) {
      const body = { document, node: before, detail: preview.final ? "full" : detail } as const;
      const input = await fetchHeights(body, signal);
      // One height has one colour on both sides, if they are in the same unit.
      const scale = input.relative === preview.relative ? preview : input;
      const dry = scale === preview ? appearance : { ...appearance, seaLevel: undefined };
      content.before = await shadePreview(input, dry, ramp, scale, signal);
    }
    signal.throwIfAborted();
    this.#listener.show(content);
    // Lets the page paint it, and handle input, before the next is asked for.
    await new Promise((resume) => setTimeout(resume));
  }

  #fail(error: Error): void {
    this.#finished = this.#reported = undefined;
    this.#editor.setDiagnostics(error instanceof ApiError ? error.faults : {}, {});
    this.#listener.setState("error", error.message);
  }
}

async function artOf({ document, node, art }: StageRequest, preview: Preview, signal: AbortSignal) {
  const draft = { ...document, world: { ...document.world, resolution: preview.width } };
  const body = { document: preview.final ? document : draft, node, options: art };
  const file = await (await call("picture", body, signal)).blob();
  return { file, image: await createImageBitmap(file) };
}

function pause(signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, PAUSE);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
