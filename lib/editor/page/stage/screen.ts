import { h } from "../dom.ts";
import type { Scene } from "./feed.ts";
import { clamp, type Ground, type Pair } from "./ground.ts";
import type { Frame, Viewer } from "./viewer.ts";

/** The milliseconds of stillness after which a rough picture is drawn again properly. */
const SETTLING = 200;

/** The canvases that a scene is drawn on: the result, and over its left part the input. */
export class Screen {
  readonly element: HTMLElement;
  scene?: Scene;
  viewer?: Viewer;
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
  readonly #onDrawn: () => void;
  #split = 0.5;
  #frameAsked = 0;
  #settling = 0;

  constructor(onDrawn: () => void) {
    this.#onDrawn = onDrawn;
    const { after, before } = this.#canvases, divider = this.#divider;
    this.element = h("div", { class: "stage-screen" }, after, before, divider);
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
    return this.viewer && this.scene?.after && { ground: this.scene.after, size: this.size };
  }

  /** The ground on the side of the divider that a point is on. */
  groundAt([x]: Pair): Ground | undefined {
    return x < this.#split * this.size[0] && this.scene?.before || this.scene?.after;
  }

  /** Draws at the next frame, for a camera that is moving. */
  drawSoon(): void {
    this.#frameAsked ||= requestAnimationFrame(() => this.draw(true));
  }

  draw(hurried = false): void {
    cancelAnimationFrame(this.#frameAsked);
    clearTimeout(this.#settling);
    this.#frameAsked = 0;
    const { scene, frame, size } = this;
    // After a change of mode, the old picture stays until there is one of the new kind.
    if (!scene || scene.after && !frame) return;
    this.element.classList.toggle("is-split", scene.before !== undefined);
    let rough = false;
    for (const side of scene.before ? ["after", "before"] as const : ["after"] as const) {
      const pen = clearedPen(this.#canvases[side], size);
      if (frame) rough = this.viewer!.draw(pen, frame, scene, side, hurried) || rough;
      else if (scene.art) drawFitted(pen, scene.art.image, size);
    }
    this.element.toggleAttribute("data-rough", rough);
    if (rough) this.#settling = Number(setTimeout(() => this.draw(), SETTLING));
    this.#onDrawn();
  }

  /** What is on show, as a PNG. */
  picture(): Promise<Blob> {
    if (this.scene?.art) return Promise.resolve(this.scene.art.file);
    this.draw();
    const { after, before } = this.#canvases, { width, height } = after;
    const pen = new OffscreenCanvas(width, height).getContext("2d")!;
    pen.drawImage(after, 0, 0);
    if (this.scene?.before) {
      const part = [0, 0, Math.round(this.#split * width), height] as const;
      pen.clearRect(...part);
      pen.drawImage(before, ...part, ...part);
    }
    return pen.canvas.convertToBlob();
  }

  #divide(share: number): void {
    this.#split = clamp(share, 0.02, 0.98);
    this.element.style.setProperty("--split", `${100 * this.#split}%`);
    this.#divider.setAttribute("aria-valuenow", (100 * this.#split).toFixed());
  }
}

/** Empties a canvas, and gives it a pixel for each of the screen's. The pen works in CSS pixels. */
export function clearedPen(canvas: HTMLCanvasElement, size: Pair): CanvasRenderingContext2D {
  const [width, height] = size.map((pixels) => Math.round(pixels * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pen = canvas.getContext("2d")!;
  pen.reset();
  pen.scale(width / size[0], height / size[1]);
  return pen;
}

function drawFitted(pen: CanvasRenderingContext2D, image: ImageBitmap, [width, height]: Pair) {
  const scale = 0.96 * Math.min(width / image.width, height / image.height);
  const across = image.width * scale, down = image.height * scale;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(image, (width - across) / 2, (height - down) / 2, across, down);
}
