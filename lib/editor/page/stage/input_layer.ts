import { ARROWS, h } from "../dom.ts";
import { sketch } from "../drawing/sketch.ts";
import type { Editor } from "../editor.ts";
import type { Brush } from "./brush.ts";
import { heightAt, type Pair, type ShadedPreview } from "./height_grid.ts";
import { clamp } from "../../../core/clamp.ts";
import { layersAt } from "./readout.ts";
import { clearedContext, type Screen } from "./screen.ts";
import { BrushTool } from "./tools/brush_tool.ts";
import { CameraTool } from "./tools/camera_tool.ts";
import { GripTool } from "./tools/grip_tool.ts";
import { PenTool } from "./tools/pen_tool.ts";
import { Lookups } from "./tools/lookups.ts";
import { distance, type Gesture, isPlain, type Tool } from "./tools/tool.ts";

/** The pixels that an arrow key moves the pointer, and that a click may slip. */
const STEP = 10, SLIP = 3;

/** A gesture that is under way. */
interface Held {
  gesture: Gesture;
  /** The key that it lasts for, unless it is the pointer's. */
  key?: string;
  /** Where the pointer was pressed, until it has moved away. */
  start?: Pair;
  /** True if it is a click, should it end without a move. */
  clicks?: boolean;
}

/** The layer over the picture. It hands the pointer and the keys to the tools, and they draw on it. */
export class InputLayer {
  readonly element = h("canvas", {
    class: "stage-surface",
    tabindex: "0",
    role: "application",
    "aria-label": "Terrain",
    "aria-describedby": "stage-hint",
  });
  readonly readout = h("span", { class: "stage-readout" });
  readonly hint = h("span", { class: "stage-hint", id: "stage-hint" });
  readonly camera: CameraTool;
  /** Is told the name of the tool that comes first. */
  onTool?: (name: string) => void;
  readonly #screen: Screen;
  readonly #brush: Brush;
  readonly #pen: PenTool;
  readonly #tools: Tool[];
  #point?: Pair;
  #held?: Held;
  #marked = false;

  constructor(editor: Editor, screen: Screen, brush: Brush) {
    this.#screen = screen;
    this.#brush = brush;
    this.camera = new CameraTool(screen);
    this.#pen = new PenTool(editor, screen);
    const grips = new GripTool(editor, screen, new Lookups(editor, () => this.refresh()));
    this.#tools = [new BrushTool(brush, screen), this.#pen, grips, this.camera];
    sketch.listen(this, () => this.refresh());

    const { element, camera } = this;
    element.append(grips.status);
    element.onpointerdown = (event) => this.#press(event);
    element.onpointermove = (event) => event.isPrimary && this.#move(this.#pointOf(event));
    element.onpointerup = (event) => event.isPrimary && this.#release(true);
    element.onlostpointercapture = () => this.#release();
    element.onblur = () => {
      this.#release();
      if (!element.matches(":hover")) this.#move(undefined);
    };
    element.onfocus = () => this.#move(this.#point ?? this.#middle);
    element.onpointerleave = () => this.#move(undefined);
    element.oncontextmenu = (event) => event.preventDefault();
    element.onkeydown = (event) => {
      if (!this.#hear(event)) return;
      event.preventDefault();
      this.refresh();
    };
    element.onkeyup = ({ key }) => key === this.#held?.key && this.#release();
    element.addEventListener("wheel", (event) => camera.roll(event, this.#pointOf(event)), {
      passive: false,
    });
  }

  /** Brings the tools' marks, the hint and the readout up to date. */
  refresh(): void {
    this.#pen.follow();
    const { frame, viewer, size } = this.#screen, point = this.#point, tools = this.#active;
    const marking = frame ? tools.filter(({ draw }) => draw).reverse() : [];
    const context = marking.length > 0 || this.#marked ? clearedContext(this.element, size) : null;
    const cursors = marking.map((tool) =>
      tool.draw!(context!, tool === tools[0] ? point : undefined)
    );
    this.#marked = marking.length > 0;
    this.element.style.cursor = cursors.at(-1) ?? "";
    this.hint.textContent = viewer ? tools[0].hint! : "";
    this.onTool?.(viewer ? tools[0].name : "none");
    const picked = point && this.#screen.pick(point);
    this.readout.textContent = picked ? describe(picked.shaded, picked.place) : "";
  }

  get #active(): Tool[] {
    return this.#tools.filter(({ hint }) => hint !== undefined);
  }

  get #middle(): Pair {
    const [width, height] = this.#screen.size;
    return [width / 2, height / 2];
  }

  #pointOf({ clientX, clientY }: MouseEvent): Pair {
    const { left, top } = this.element.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  #press(event: PointerEvent): void {
    if (!this.#screen.frame || !event.isPrimary) return;
    this.#release();
    // A field of the panel commits first, or the gesture would start from the graph without it.
    this.element.focus({ preventScroll: true, focusVisible: false } as FocusOptions);
    this.element.setPointerCapture(event.pointerId);
    const start = this.#point = this.#pointOf(event);
    this.camera.displaced = this.#brush.on;
    for (const tool of this.#active) {
      const gesture = tool.press?.(start, event);
      if (!gesture) continue;
      this.#held = { gesture, start, clicks: tool === this.camera && isPlain(event) };
      break;
    }
    this.refresh();
  }

  #move(point: Pair | undefined): void {
    const held = this.#held;
    this.#point = point;
    if (held && point && !(held.start && distance(held.start, point) <= SLIP)) {
      held.start = undefined;
      held.gesture.move(point);
    }
    this.refresh();
  }

  #release(byPointer = false): void {
    const held = this.#held;
    if (!held) return;
    this.#held = undefined;
    held.gesture.end?.();
    if (byPointer && held.clicks && held.start) this.#active[0].click?.(held.start);
    this.refresh();
  }

  /** Returns whether the key was handled. */
  #hear(event: KeyboardEvent): boolean {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event, { frame, size } = this.#screen;
    if (!frame || altKey) return false;
    if (ctrlKey || metaKey) return this.#active.some((tool) => tool.command?.(event));
    const held = this.#held, tools = this.#active, { aims } = tools[0];
    const [x, y] = this.#point ??= this.#middle;
    if (key === "Escape" && held?.gesture.cancel) {
      this.#held = undefined;
      held.gesture.cancel();
      return true;
    }
    if (aims && key in ARROWS && !shiftKey) {
      const [right, down] = ARROWS[key];
      this.#move([clamp(x + right * STEP, 0, size[0]), clamp(y + down * STEP, 0, size[1])]);
      return true;
    }
    // No other edit may come in the middle of a drag.
    for (const tool of held && !held.key ? [this.camera] : tools) {
      const taken = tool.key?.(event, aims ? [x, y] : this.#middle);
      if (typeof taken === "object") this.#held = { gesture: taken, key };
      if (taken) return true;
    }
    return false;
  }
}

function describe(shaded: ShadedPreview, place: Pair): string {
  const { preview } = shaded, height = heightAt(preview, place);
  if (height === undefined) return "";
  const decimals = clamp(1 - Math.floor(Math.log10(Math.min(...preview.cell))), 0, 9);
  const [x, y] = place.map((metres) => metres.toFixed(decimals));
  const about = preview.width === preview.size[0] ? "" : "about ";
  const figure = preview.relative ? `${height.toFixed(4)} (relative)` : `${height.toFixed(2)} m`;
  const ground = Number.isNaN(height) ? "hole" : `height ${about}${figure}`;
  return `x ${x} m · y ${y} m · ${ground}${layersAt(shaded, place)}`;
}
