import { h } from "../dom.ts";
import type { Brush } from "./brush.ts";
import { clamp, heightAt, type Pair, type ShadedPreview } from "./height_grid.ts";
import { clearedContext, type Screen } from "./screen.ts";

const ARROWS: Record<string, Pair> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOMS: Record<string, number> = { "+": 1.25, "=": 1.25, "-": 0.8 };
const PAINT_KEYS = [" ", "Enter"];

/** The pixels that an arrow key moves the camera, and the ring. */
const CAMERA_STEP = 24, RING_STEP = 10;

/** The layer over the picture that handles the pointer and the keys, and shows the brush. */
export class InputLayer {
  readonly element = h("canvas", {
    class: "stage-surface",
    tabindex: "0",
    role: "application",
    "aria-label": "Terrain",
    "aria-describedby": "stage-hint",
  });
  readonly readout = h("span", { class: "stage-readout" });
  readonly #screen: Screen;
  readonly #brush: Brush;
  #point?: Pair;
  #drag?: "turn" | "pan";
  #marked = false;

  constructor(screen: Screen, brush: Brush) {
    this.#screen = screen;
    this.#brush = brush;
    const { element } = this;
    element.onpointerdown = (event) => this.#press(event);
    element.onpointermove = (event) => event.isPrimary && this.#move(this.#pointOf(event));
    element.onlostpointercapture = element.onblur = () => this.#release();
    element.onfocus = () => this.#move(this.#point ?? this.#middle);
    element.onpointerleave = () => this.#move(undefined);
    element.oncontextmenu = (event) => event.preventDefault();
    element.onkeydown = (event) => this.#hear(event) ? event.preventDefault() : undefined;
    element.onkeyup = ({ key }) => PAINT_KEYS.includes(key) && this.#release();
    element.addEventListener("wheel", (event) => this.#roll(event), { passive: false });
  }

  /** Brings the ring and the readout up to date. */
  refresh(): void {
    const { frame, viewer, size } = this.#screen, point = this.#point, place = this.#place();
    const marked = this.#brush.on && frame !== undefined;
    if (marked || this.#marked) {
      const context = clearedContext(this.element, size);
      if (marked) {
        this.#brush.draw(
          context,
          (at) => viewer!.pointOf(frame, at),
          frame.shaded,
          place,
        );
      }
    }
    this.#marked = marked;
    this.readout.textContent = place ? describe(this.#screen.shadedAt(point!)!, place) : "";
  }

  get #middle(): Pair {
    const [width, height] = this.#screen.size;
    return [width / 2, height / 2];
  }

  #place(): Pair | undefined {
    const { frame, viewer } = this.#screen;
    return frame && this.#point && viewer!.placeAt(frame, this.#point);
  }

  #pointOf({ clientX, clientY }: MouseEvent): Pair {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #press(event: PointerEvent): void {
    if (!this.#screen.frame || !event.isPrimary) return;
    this.element.setPointerCapture(event.pointerId);
    this.#point = this.#pointOf(event);
    const { on } = this.#brush;
    if (event.shiftKey || event.button === 1 || event.button === 2 && !on) this.#drag = "pan";
    else if (event.button === 0 && on) this.#brush.begin();
    else this.#drag = "turn";
    this.#move(this.#point);
  }

  #move(point: Pair | undefined): void {
    const { frame, viewer } = this.#screen, last = this.#point;
    this.#point = point;
    if (frame && this.#drag && point && last) {
      return viewer![this.#drag](frame, [point[0] - last[0], point[1] - last[1]]);
    }
    if (frame && this.#brush.painting) this.#brush.moveTo(this.#place(), frame.shaded);
    this.refresh();
  }

  #release(): void {
    const { frame } = this.#screen;
    this.#drag = undefined;
    if (frame) this.#brush.finish(frame.shaded);
    this.refresh();
  }

  #roll(event: WheelEvent): void {
    const { frame, viewer } = this.#screen;
    if (!frame) return;
    event.preventDefault();
    // A pinch on a touchpad comes as small steps with the control key.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 6 : 1);
    viewer!.zoom(frame, Math.exp(-clamp(pixels, -300, 300) / 600), this.#pointOf(event));
  }

  /** Returns whether the key was handled. */
  #hear({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    const { frame, viewer, size } = this.#screen, brush = this.#brush;
    if (!frame || ctrlKey || metaKey || altKey) return false;
    const middle = this.#middle, [x, y] = this.#point ?? middle;
    if (key in ZOOMS) viewer!.zoom(frame, ZOOMS[key], brush.on ? [x, y] : middle);
    else if (key in ARROWS) {
      const [right, down] = ARROWS[key];
      if (brush.on && !shiftKey) {
        const to = [x + right * RING_STEP, y + down * RING_STEP];
        this.#move([clamp(to[0], 0, size[0]), clamp(to[1], 0, size[1])]);
      } else {
        this.#point ??= middle;
        viewer![shiftKey ? "pan" : "turn"](frame, [-right * CAMERA_STEP, -down * CAMERA_STEP]);
      }
    } else if (brush.on && PAINT_KEYS.includes(key)) {
      if (!brush.painting) brush.begin();
      this.#move([x, y]);
    } else if (key === "Escape" && brush.painting) {
      brush.cancel();
      this.refresh();
    } else return false;
    return true;
  }
}

function describe({ preview }: ShadedPreview, place: Pair): string {
  const height = heightAt(preview, place);
  if (height === undefined) return "";
  const decimals = clamp(1 - Math.floor(Math.log10(Math.min(...preview.cell))), 0, 9);
  const [x, y] = place.map((metres) => metres.toFixed(decimals));
  const about = preview.width === preview.size[0] ? "" : "about ";
  const figure = preview.relative ? `${height.toFixed(4)} (relative)` : `${height.toFixed(2)} m`;
  return `x ${x} m · y ${y} m · ${Number.isNaN(height) ? "hole" : `height ${about}${figure}`}`;
}
