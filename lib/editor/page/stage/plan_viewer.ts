import type { Editor } from "../editor.ts";
import type { StageContent } from "./preview_loader.ts";
import { extentOf, type Pair, type ShadedPreview } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";
import { areNumbers } from "../../../core/saved_view.ts";
import { moved } from "./split.ts";
import { drawPoints } from "./points.ts";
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
  /** The map that a view with no extent was first seen on. */
  #assumed?: Pair;

  constructor(editor: Editor) {
    this.#editor = editor;
  }

  follow(frame: Frame): void {
    const { centre, zoom, carried } = this.#planOf(frame);
    if (carried) this.#keep(frame, centre, zoom);
  }

  draw(
    context: CanvasRenderingContext2D,
    frame: Frame,
    content: StageContent,
    side: "before" | "after",
  ) {
    const shaded = content[side]!, { scale } = this.#planOf(frame);
    const [across, along] = extentOf(shaded.preview), { final, cell } = shaded.preview;
    const { a, b, c, d, e, f } = frame.overlay?.matrix ?? new DOMMatrix();
    const pixels = scale * Math.hypot(a, b) * Math.min(...cell);
    context.save();
    context.imageSmoothingEnabled = !final || pixels < SHARP_CELL;
    context.imageSmoothingQuality = final ? "high" : "low";
    context.translate(...this.pointOf({ ...frame, overlay: undefined }, [0, 0]));
    context.scale(scale, scale);
    context.transform(a, b, c, d, e, f);
    context.drawImage(this.#canvasOf(shaded, side), 0, 0, across, along);
    if (shaded.points) drawPoints(context, shaded.points);
    context.restore();
    return false;
  }

  liftOf(): number {
    return 0;
  }

  placeAt(frame: Frame, [x, y]: Pair): Pair {
    const { centre, scale } = this.#planOf(frame), [width, height] = frame.size;
    const place: Pair = [centre[0] + (x - width / 2) / scale, centre[1] + (y - height / 2) / scale];
    return frame.overlay ? moved(frame.overlay.matrix.inverse(), place) : place;
  }

  pointOf(frame: Frame, place: Pair): Pair {
    const [x, y] = frame.overlay ? moved(frame.overlay.matrix, place) : place;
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
    const extent = extentOf(shaded.preview);
    const centre: Pair = [clamp(x, 0, extent[0]), clamp(y, 0, extent[1])];
    this.#editor.setView({ plan: { centre, zoom, extent } });
  }

  /** The place in the middle of the stage, and `scale` in pixels to a metre. */
  #planOf({ shaded, size }: Frame) {
    const [across, along] = extentOf(shaded.preview), { plan } = this.#editor.view;
    const fitted = FILL * Math.min(size[0] / across, size[1] / along);
    if (!plan || !areNumbers(plan.centre, 2) || !(plan.zoom > 0)) {
      return { centre: [across / 2, along / 2] as Pair, zoom: 1, scale: fitted, carried: false };
    }
    const stated = areNumbers(plan.extent, 2) && Math.min(...plan.extent!) > 0;
    const from = stated ? plan.extent! : this.#assumed ??= [across, along];
    const ratios = [across / from[0], along / from[1]], { zoom, centre: [x, y] } = plan;
    const carried = ratios.some((ratio) => Math.abs(ratio - 1) > 1e-6);
    const centre: Pair = carried ? [x * ratios[0], y * ratios[1]] : [x, y];
    return { centre, zoom, scale: zoom * fitted, carried };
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
