import type { Point } from "./layout.ts";

export interface Bounds {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const ZOOMS = { least: 0.15, most: 2, fitted: 1.1, readable: 0.65 };

/** The room around a fitted graph. The buttons lie over the top. */
const MARGIN = { side: 20, top: 44, bottom: 4 };

/** Pans and zooms some content within its container. */
export class Viewport {
  /** True until the user pans or zooms. The graph is then fitted again whenever it changes. */
  fitted = true;
  #zoom = 1;
  #at: Point = [0, 0];
  readonly #container: HTMLElement;
  readonly #content: HTMLElement;

  constructor(container: HTMLElement, content: HTMLElement) {
    this.#container = container;
    this.#content = content;
  }

  /** The point of the content that is under the pointer. */
  pointOf({ clientX, clientY }: MouseEvent): Point {
    const { left, top } = this.#container.getBoundingClientRect(), [x, y] = this.#at;
    return [(clientX - left - x) / this.#zoom, (clientY - top - y) / this.#zoom];
  }

  pan(right: number, down: number): void {
    this.fitted = false;
    this.#show([this.#at[0] + right, this.#at[1] + down], this.#zoom);
  }

  /** Zooms about the pointer, or else the middle. */
  zoomBy(factor: number, pointer?: MouseEvent): void {
    const { left, top, width, height } = this.#container.getBoundingClientRect();
    const [x, y] = pointer
      ? [pointer.clientX - left, pointer.clientY - top]
      : [width / 2, height / 2];
    const zoom = Math.min(Math.max(this.#zoom * factor, ZOOMS.least), ZOOMS.most);
    const growth = zoom / this.#zoom;
    this.fitted = false;
    this.#show([x + (this.#at[0] - x) * growth, y + (this.#at[1] - y) * growth], zoom);
  }

  /** Shows all that is in the bounds or, if that would be too small to read, the part around a point. */
  fit({ left, top, right, bottom }: Bounds, around?: Point): void {
    const width = this.#container.clientWidth - 2 * MARGIN.side;
    const height = this.#container.clientHeight - MARGIN.top - MARGIN.bottom;
    const zoom = Math.max(
      Math.min(width / (right - left), height / (bottom - top), ZOOMS.fitted),
      around ? ZOOMS.readable : ZOOMS.least,
    );
    const offset = (room: number, from: number, to: number, wanted = (from + to) / 2) => {
      const half = Math.min(room / zoom, to - from) / 2;
      return room / 2 - zoom * Math.min(Math.max(wanted, from + half), to - half);
    };
    this.fitted = true;
    this.#show([
      MARGIN.side + offset(width, left, right, around?.[0]),
      MARGIN.top + offset(height, top, bottom, around?.[1]),
    ], zoom);
  }

  /** Pans just far enough to show an element of the content. */
  reveal(element: Element): void {
    const container = this.#container.getBoundingClientRect(),
      box = element.getBoundingClientRect();
    const shift = (before: number, after: number) =>
      before < 0 ? MARGIN.side - before : after < 0 ? after - MARGIN.side : 0;
    const right = shift(box.left - container.left, container.right - box.right);
    const down = shift(box.top - container.top, container.bottom - box.bottom);
    if (right || down) this.pan(right, down);
  }

  #show(at: Point, zoom: number): void {
    const [x, y] = this.#at = at;
    this.#zoom = zoom;
    this.#content.style.transform = `translate(${x}px, ${y}px) scale(${zoom})`;
    this.#container.style.backgroundPosition = `${x}px ${y}px`;
  }
}
