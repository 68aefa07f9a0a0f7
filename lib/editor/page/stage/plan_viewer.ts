import type { Editor } from "../editor.ts";
import type { StageContent } from "./preview_loader.ts";
import { clamp, extentOf, type Pair, type ShadedPreview } from "./height_grid.ts";
import { areNumbers } from "./appearance.ts";
import type { Frame, Viewer } from "./viewer.ts";

/** The share of the stage that the whole map fills. */
const FILL = 0.96;

/** Cells are drawn as squares once they are this many pixels across. */
const SHARP_CELL = 6;
const LARGEST_CELL = 96;

/** The map from above. */
export class PlanViewer implements Viewer {
  readonly #editor: Editor;
  readonly #canvases: Record<string, { canvas: OffscreenCanvas; colours?: ImageData }> = {};

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  draw(
    context: CanvasRenderingContext2D,
    frame: Frame,
    content: StageContent,
    side: "before" | "after",
  ) {
    const shaded = content[side]!, { scale } = this.#planOf(frame);
    const [across, along] = extentOf(shaded.preview), { final, cell } = shaded.preview;
    context.imageSmoothingEnabled = !final || scale * Math.min(...cell) < SHARP_CELL;
    context.imageSmoothingQuality = final ? "high" : "low";
    const [left, top] = this.pointOf(frame, [0, 0]);
    context.drawImage(this.#canvasOf(shaded, side), left, top, across * scale, along * scale);
    return false;
  }

  placeAt(frame: Frame, [x, y]: Pair): Pair {
    const { centre, scale } = this.#planOf(frame), [width, height] = frame.size;
    return [centre[0] + (x - width / 2) / scale, centre[1] + (y - height / 2) / scale];
  }

  pointOf(frame: Frame, [x, y]: Pair): Pair {
    const { centre, scale } = this.#planOf(frame), [width, height] = frame.size;
    return [width / 2 + (x - centre[0]) * scale, height / 2 + (y - centre[1]) * scale];
  }

  hides(): boolean {
    return false;
  }

  turn(frame: Frame, move: Pair): void {
    this.pan(frame, move);
  }

  pan(frame: Frame, [right, down]: Pair): void {
    const [width, height] = frame.size;
    const centre = this.placeAt(frame, [width / 2 - right, height / 2 - down]);
    this.#keep(frame, centre, this.#planOf(frame).zoom);
  }

  zoom(frame: Frame, factor: number, point: Pair): void {
    const { centre, zoom, scale } = this.#planOf(frame), [x, y] = this.placeAt(frame, point);
    const { preview } = frame.shaded, cell = extentOf(preview)[0] / preview.size[0];
    const by = clamp(factor, 0.5 / zoom, Math.max(1, LARGEST_CELL / cell / scale));
    this.#keep(frame, [x + (centre[0] - x) / by, y + (centre[1] - y) / by], zoom * by);
  }

  #keep({ shaded }: Frame, [x, y]: Pair, zoom: number): void {
    const [across, along] = extentOf(shaded.preview);
    this.#editor.setView({ plan: { centre: [clamp(x, 0, across), clamp(y, 0, along)], zoom } });
  }

  /** The place in the middle of the stage, and `scale` in pixels to a metre. */
  #planOf({ shaded, size }: Frame) {
    const [across, along] = extentOf(shaded.preview), { plan } = this.#editor.view;
    const whole = { centre: [across / 2, along / 2], zoom: 1 };
    const { centre, zoom } = plan && areNumbers(plan.centre, 2) && plan.zoom > 0 ? plan : whole;
    return { centre, zoom, scale: zoom * FILL * Math.min(size[0] / across, size[1] / along) };
  }

  #canvasOf({ colours }: ShadedPreview, side: string): OffscreenCanvas {
    const cached = this.#canvases[side] ??= { canvas: new OffscreenCanvas(1, 1) };
    if (cached.colours !== colours) {
      Object.assign(cached.canvas, { width: colours.width, height: colours.height });
      cached.canvas.getContext("2d")!.putImageData(colours, 0, 0);
      cached.colours = colours;
    }
    return cached.canvas;
  }
}
