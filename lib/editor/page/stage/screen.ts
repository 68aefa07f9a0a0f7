import { h } from "../dom.ts";
import type { StageContent } from "./preview_loader.ts";
import type { Pair, ShadedPreview } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";
import { Sight } from "./sight.ts";
import { liftNoteOf, type Overlay, overlayOf } from "./split.ts";
import type { Frame, Viewer } from "./viewer.ts";

/** The milliseconds of stillness after which a rough picture is drawn again properly. */
const REDRAW_DELAY = 200;

/** The ground under a point: its place on its own map, and which map that is. */
export interface Picked {
  place: Pair;
  shaded: ShadedPreview;
}

/** The canvases that the content is drawn on: the result, and over its left part the input. */
export class Screen {
  readonly element: HTMLElement;
  content?: StageContent;
  viewer?: Viewer;
  /** True while the picture is of the input of a node that has failed. */
  standsIn = false;
  /** Keys of the cells of the picture, unless its node has failed, and of the selected node. */
  readonly cells: { shown?: string; selected?: string } = {};
  readonly #canvases = {
    after: h("canvas", { class: "stage-after" }),
    before: h("canvas", { class: "stage-before" }),
  };
  readonly #divider = h(
    "div",
    { class: "stage-divider", role: "slider", tabindex: "0", "aria-label": "Split position" },
    h("span", {}, "Before"),
    h("span", {}, "After"),
  );
  readonly #note = h("p", { class: "stage-split-note" });
  readonly #overlays = new WeakMap<StageContent, Overlay>();
  readonly #onDrawn: () => void;
  #split = 0.5;
  #frameAsked = 0;
  #settling = 0;

  constructor(onDrawn: () => void) {
    this.#onDrawn = onDrawn;
    const { after, before } = this.#canvases, divider = this.#divider;
    this.element = h("div", { class: "stage-screen" }, after, before, divider, this.#note);
    new ResizeObserver(() => this.drawSoon()).observe(this.element);
    this.#divide(0.5);
    divider.onpointerdown = (event) => divider.setPointerCapture(event.pointerId);
    divider.onpointermove = ({ pointerId, clientX }) => {
      const { left, width } = this.element.getBoundingClientRect();
      if (divider.hasPointerCapture(pointerId)) this.#divide((clientX - left) / width);
    };
    divider.onkeydown = (event) => {
      const move = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 }[event.key];
      if (!move) return;
      event.preventDefault();
      this.#divide(this.#split + move);
    };
  }

  get size(): Pair {
    const { width, height } = this.element.getBoundingClientRect();
    return [Math.max(1, width), Math.max(1, height)];
  }

  /** Undefined unless terrain is on show. */
  get frame(): Frame | undefined {
    return this.viewer && this.content?.after && { shaded: this.content.after, size: this.size };
  }

  /** Whether a place that is picked, on either side, is a place on the selected node's map. */
  get editable(): boolean {
    const { shown, selected } = this.cells;
    return this.frame !== undefined && shown !== undefined && shown === selected &&
      this.#overlay?.matches !== false;
  }

  /** How the picture is seen now. `frame` may stand in for its own. */
  sight(frame: Frame | undefined = this.frame): Sight | undefined {
    return frame && new Sight(this.viewer!, frame, this.#overlay, this.#split * frame.size[0]);
  }

  /** What is under a point, on that side of a split. In 2D the place may be off the map. */
  pick(point: Pair): Picked | undefined {
    const frame = this.sight()?.frameAt(point), place = frame && this.viewer!.placeAt(frame, point);
    return place && { place, shaded: (frame!.overlay ?? frame!).shaded };
  }

  /** Draws at the next frame, for a camera that is moving. */
  drawSoon(): void {
    this.#frameAsked ||= requestAnimationFrame(() => this.draw(true));
  }

  draw(fast = false): void {
    if (this.frame) this.viewer!.follow(this.frame);
    cancelAnimationFrame(this.#frameAsked);
    clearTimeout(this.#settling);
    this.#frameAsked = 0;
    const { content, frame, size } = this;
    // After a change of mode, the old picture stays until there is one of the new kind.
    if (!content || content.after && !frame) return;
    this.element.classList.toggle("is-split", content.before !== undefined);
    const overlay = this.#overlay,
      lifted = overlay && liftNoteOf(this.viewer!.liftOf(frame!, overlay));
    this.#note.textContent = [overlay?.note, lifted].filter(Boolean).join(". ");
    let rough = false;
    for (const side of content.before ? ["after", "before"] as const : ["after"] as const) {
      const context = clearedContext(this.#canvases[side], size);
      const own = frame && side === "before" ? { ...frame, overlay } : frame;
      if (own) rough = this.viewer!.draw(context, own, content, side, fast) || rough;
      else if (content.art) drawFitted(context, content.art.image, size);
    }
    this.element.toggleAttribute("data-rough", rough);
    if (rough) this.#settling = Number(setTimeout(() => this.draw(), REDRAW_DELAY));
    this.#onDrawn();
  }

  /** What is on show, as a PNG. */
  picture(): Promise<Blob> {
    if (this.content?.art) return Promise.resolve(this.content.art.file);
    this.draw();
    const { after, before } = this.#canvases, { width, height } = after;
    const context = new OffscreenCanvas(width, height).getContext("2d")!;
    context.drawImage(after, 0, 0);
    if (this.content?.before) {
      const part = [0, 0, Math.round(this.#split * width), height] as const;
      context.clearRect(...part);
      context.drawImage(before, ...part, ...part);
    }
    return context.canvas.convertToBlob();
  }

  get #overlay(): Overlay | undefined {
    const { content } = this;
    if (!content?.before || !content.after) return undefined;
    if (!this.#overlays.has(content)) {
      this.#overlays.set(content, overlayOf(content.before, content.after));
    }
    return this.#overlays.get(content);
  }

  #divide(share: number): void {
    this.#split = clamp(share, 0.02, 0.98);
    this.element.style.setProperty("--split", `${100 * this.#split}%`);
    this.#divider.setAttribute("aria-valuenow", (100 * this.#split).toFixed());
  }
}

/** Clears a canvas and sizes it in device pixels. The context works in CSS pixels. */
export function clearedContext(canvas: HTMLCanvasElement, size: Pair): CanvasRenderingContext2D {
  const [width, height] = size.map((pixels) => Math.round(pixels * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext("2d")!;
  context.reset();
  context.scale(width / size[0], height / size[1]);
  return context;
}

function drawFitted(context: CanvasRenderingContext2D, image: ImageBitmap, [width, height]: Pair) {
  const scale = 0.96 * Math.min(width / image.width, height / image.height);
  const across = image.width * scale, down = image.height * scale;
  context.imageSmoothingQuality = "high";
  context.drawImage(image, (width - across) / 2, (height - down) / 2, across, down);
}
