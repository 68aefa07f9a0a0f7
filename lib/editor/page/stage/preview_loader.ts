import type { GraphDocument, HeightsRequest } from "../../protocol.ts";
import { ApiError, call, fetchHeights, type Preview, received } from "../api.ts";
import type { Editor } from "../editor.ts";
import { upstreamOf } from "../nodes.ts";
import type { ShadedPreview } from "./height_grid.ts";
import { type StageRequest, upstreamKeyOf } from "./request.ts";
import { fetchScenery } from "./scenery.ts";
import { shadePreview, spansOf } from "./shading.ts";

/** What there is to show: terrain, with its input in a split, or a picture by `draw` or `render`. */
export interface StageContent {
  /** The node that it is of. While the stage's state is busy or error, it may be out of date. */
  node?: string;
  /** The graph that it was made from, without its view. */
  document?: GraphDocument;
  after?: ShadedPreview;
  before?: ShadedPreview;
  sky: readonly [top: string, horizon: string];
  art?: { file: Blob; image: ImageBitmap };
  /** True if one with more detail is to follow. */
  draft?: boolean;
  /** What the user is told of its layers. */
  caption?: string;
}

export type State = "busy" | "coarse" | "full" | "error";

/** Receives a loader's results and its state. */
export interface LoaderListener {
  show(content: StageContent): void;
  /** `standsIn` is true if the node has failed, and its input is on show in its place. */
  setState(state: State, message?: string, standsIn?: boolean): void;
}

type Detail = HeightsRequest["detail"];

/** The milliseconds without a change after which full detail is asked for. */
const PAUSE = 200;

/** Fetches and shades previews: coarse ones while changes keep coming, and then a full one. */
export class PreviewLoader {
  readonly #editor: Editor;
  readonly #listener: LoaderListener;
  #request?: StageRequest;
  #loading?: Promise<void>;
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
    if (request) this.#loading ??= this.#loadLatest();
  }

  /** Resolves when there is nothing more to load. */
  async finished(): Promise<void> {
    while (this.#loading) await this.#loading;
  }

  async #loadLatest(): Promise<void> {
    let request: StageRequest | undefined;
    while (this.#request && this.#request !== request) {
      request = this.#request;
      [this.#coarse, this.#full] = [new AbortController(), new AbortController()];
      try {
        await this.#loadOne(request, this.#coarse.signal, this.#full.signal);
      } catch (error) {
        if (error instanceof ApiError) this.#editor.knownFaults.add(error, request);
        const ground = error instanceof ApiError && await this.#showStandIn(request);
        if (request === this.#request) this.#fail(error as Error, ground);
      }
    }
    this.#loading = undefined;
  }

  async #loadOne(request: StageRequest, coarse: AbortSignal, full: AbortSignal): Promise<void> {
    const { document, node } = request;
    const draft = await this.#loadDraft(request, coarse, full).catch((error) => {
      // Its cells may only be too coarse for some node. Full detail tells whether there is a fault.
      if (!(error instanceof ApiError)) throw error;
    });
    if (draft?.done) return;
    this.#finished = undefined;
    if (draft) await pause(full);
    const preview = await fetchHeights({ document, node, detail: "full" }, full);
    await this.#present(request, preview, "full", full);
    full.throwIfAborted();
    this.#finish(preview, draft?.keys);
  }

  /** It is `done` if no more is needed: the map is small, or what is on show has not changed. */
  async #loadDraft(request: StageRequest, coarse: AbortSignal, full: AbortSignal) {
    const { node } = request, document = draftOf(request.document, node);
    // Fetched after every change, since its reply lists the faults of the whole graph.
    const draft = await fetchHeights({ document, node, detail: "coarse" }, coarse);
    const keys = keysOf(request, draft);
    if (keys.content === this.#finished) {
      full.throwIfAborted();
      this.#editor.setDiagnostics(draft.faults);
      this.#listener.setState("full");
      return { done: true };
    }
    const done = await this.#present(request, draft, "coarse", coarse, document);
    this.#finished = undefined;
    full.throwIfAborted();
    if (done) this.#finish(draft, keys);
    else {
      if (keys.upstream !== this.#reported) this.#reported = undefined;
      this.#editor.setDiagnostics(draft.faults, this.#reported ? this.#editor.reports : {});
      this.#listener.setState("coarse");
    }
    return { done, keys };
  }

  #finish(preview: Preview, keys?: ReturnType<typeof keysOf>): void {
    [this.#finished, this.#reported] = [keys?.content, keys?.upstream];
    // Cells counted on a smaller grid are not those that a run would count.
    const reports = preview.width === preview.size[0] ? preview.reports : {};
    this.#editor.setDiagnostics(preview.faults, reports);
    this.#listener.setState("full");
  }

  /** Shows a preview that was made from `document`. Returns whether it has full detail. */
  async #present(
    request: StageRequest,
    preview: Preview,
    detail: Detail,
    signal: AbortSignal,
    document = request.document,
  ): Promise<boolean> {
    const { node, layers, before, appearance } = request;
    const { ground: ramp, sky } = this.#editor.catalogue.palettes[appearance.palette];
    const content: StageContent = { node, document: request.document, sky };
    const after = await fetchScenery({ document, node, detail }, layers, signal, preview);
    const input = before &&
      await fetchScenery({ document, node: before.node, detail }, before.layers, signal);
    const [span, inputSpan] = spansOf(after, input);
    if (request.art) content.art = await artOf({ ...request, document }, preview, signal);
    else content.after = await shadePreview(after, appearance.sun, ramp, span, signal);
    if (input) content.before = await shadePreview(input, appearance.sun, ramp, inputSpan, signal);
    const final = after.final && (input?.final ?? true) && document === request.document;
    signal.throwIfAborted();
    this.#listener.show({ ...content, draft: !final, caption: after.captions.join(" · ") });
    // Lets the page paint it, and handle input, before the next is asked for.
    await new Promise((resume) => setTimeout(resume));
    return final;
  }

  /** Returns whether there was one to show. Why not is told by the fault of the node itself. */
  async #showStandIn(request: StageRequest): Promise<boolean> {
    if (!request.standIn || request !== this.#request) return false;
    const instead = { ...request, ...request.standIn, before: undefined }, { signal } = this.#full;
    const { document, node } = instead;
    this.#finished = undefined;
    const dry = { ...instead, layers: { ...instead.layers, water: undefined } };
    return await fetchHeights({ document, node, detail: "full" }, signal)
      .then((preview) =>
        // The water may be what is at fault.
        this.#present(instead, preview, "full", signal)
          .catch(() => this.#present(dry, preview, "full", signal))
      )
      .then(() => true, () => false);
  }

  #fail(error: Error, standsIn: boolean): void {
    this.#finished = this.#reported = undefined;
    this.#editor.setDiagnostics(error instanceof ApiError ? error.faults : {}, {});
    this.#listener.setState("error", error.message, standsIn);
  }
}

/** Cache keys for the node's heights, and for all that is shown of it. */
function keysOf({ document, node, inputChanges, ...looks }: StageRequest, draft: Preview) {
  // The heights may also change with a file, or with the grid of a node downstream.
  const sum = new Int32Array(draft.data.buffer, draft.data.byteOffset).reduce((a, b) => a + b);
  const upstream = JSON.stringify([
    upstreamKeyOf(document, node),
    inputChanges,
    draft.size,
    draft.cell,
    sum,
  ]);
  // A mask's ground is not upstream of it, nor is the albedo under points.
  const { ground, weights, picture } = looks.layers;
  const others = [ground, weights?.node, picture?.node]
    .map((one) => one === undefined || upstreamKeyOf(document, one));
  return { upstream, content: JSON.stringify([upstream, node, others, looks]) };
}

/** On coarse cells a road may not keep its grade, so a draft builds it all the same. */
function draftOf(document: GraphDocument, node: string): GraphDocument {
  const { nodes } = document;
  const roads = [...upstreamOf(document, node)].filter((name) =>
    nodes[name].type === "road" && (nodes[name].options?.tooSteep ?? "fail") === "fail"
  );
  if (roads.length === 0) return document;
  const built = roads.map((name) => [
    name,
    { ...nodes[name], options: { ...nodes[name].options, tooSteep: "build" } },
  ]);
  return { ...document, nodes: { ...nodes, ...Object.fromEntries(built) } };
}

async function artOf({ document, node, art }: StageRequest, preview: Preview, signal: AbortSignal) {
  const draft = !preview.final, view = { camera: art!.view };
  const world = draft ? { ...document.world, resolution: preview.width } : document.world;
  const body = { document: { ...document, world, view }, node, draft, options: art };
  const file = await received((await call("picture", body, signal)).blob());
  return { file, image: await createImageBitmap(file) };
}

function pause(signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    setTimeout(resolve, PAUSE);
    signal.addEventListener("abort", () => reject(signal.reason));
  });
}
