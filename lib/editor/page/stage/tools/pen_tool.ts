import {
  FEWEST_POINTS,
  type Kind,
  KINDS,
  legsOf,
  type Shape,
  shapesOf,
} from "../../drawing/shapes.ts";
import { type Pen, sketch } from "../../drawing/sketch.ts";
import type { Editor } from "../../editor.ts";
import { own } from "../../nodes.ts";
import type { Pair } from "../height_grid.ts";
import type { Screen } from "../screen.ts";
import { Ground } from "./ground.ts";
import { drawGrip, drawLine } from "./marks.ts";
import { settingsOf } from "./settings.ts";
import { distance, type Tool } from "./tool.ts";

/** A click within these pixels of the last point ends a shape, as the second of a double click does. */
const SAME_POINT = 6;

/** Draws a new shape, point by point. It joins the graph when it is ended, as one undo step. */
export class PenTool implements Tool {
  readonly name = "pen";
  readonly aims = true;
  readonly #editor: Editor;
  readonly #screen: Screen;
  #places: Pair[] = [];
  #node?: string;

  constructor(editor: Editor, screen: Screen) {
    this.#editor = editor;
    this.#screen = screen;
    let last = sketch.pen;
    sketch.listen(this, () => {
      const was = last, pen = last = sketch.pen;
      if (!was || pen === was) return;
      const sameList = pen?.option === was.option;
      // A line that has been begun may go on as a polygon.
      if (sameList && pen.kind !== was.kind && pen.kind !== "point") return;
      if (!pen || sameList && pen.kind === was.kind) this.#end(was.kind, was);
      else this.#add(was.kind, was);
      this.#places = [];
    });
    // A shape is not lost by turning to something else without ending it.
    addEventListener("beforeunload", () => this.#end(), { capture: true });
    for (const type of ["pointerdown", "focusin"]) {
      addEventListener(type, ({ target }) => {
        if (target instanceof Element && !target.closest(".stage, #divider, .shape-pens")) {
          this.#end();
        }
      }, { capture: true });
    }
  }

  get hint(): string | undefined {
    const kind = this.#target()?.kind;
    if (!kind) return undefined;
    if (kind === "point") return "Click, or arrows and Space: place a point · Esc: cancel";
    return this.#places.length === 0
      ? `Click, or arrows and Space: start a ${kind} · drag: move the view · Esc: cancel`
      : "Click: add a point · double click or Enter: end · Backspace: take one back · Esc: cancel";
  }

  /** When another node is selected, puts the pen down, or takes it up if that node awaits shapes. */
  follow(): void {
    const { selected, document } = this.#editor;
    const node = JSON.stringify([selected, own(document.nodes, selected)?.type]);
    if (node === this.#node) return;
    this.#node = node;
    this.#places = [];
    const option = settingsOf(this.#editor).find(({ option, value }, index) =>
      option.kind === "shapes" && shapesOf(value)?.length === 0 &&
      (option.required || index === 0 && value !== undefined)
    )?.option;
    const takes = option?.takes ?? KINDS;
    sketch.take(option && { option, kind: takes.includes("line") ? "line" : takes.at(-1)! });
  }

  click(point: Pair): void {
    const ground = Ground.of(this.#screen), { kind, option } = this.#target()!;
    if (!ground) return;
    const isAt = (place?: Pair) =>
      !!place && distance(ground.pointOf(place) ?? [Infinity, 0], point) <= SAME_POINT;
    const closes = this.#places.length >= 3 && (option.takes ?? KINDS).includes("polygon");
    if (closes && isAt(this.#places[0])) return this.#end("polygon");
    if (isAt(this.#places.at(-1))) return this.#end();
    this.#places.push(ground.rounded(ground.placeAt(point)));
    if (kind === "point") this.#end();
  }

  key({ key, repeat }: KeyboardEvent, pointer: Pair): boolean {
    if (key === "Escape") {
      this.#places = [];
      sketch.take(undefined);
    } else if (key === "Backspace" || key === "Delete") this.#places.pop();
    else if (key === "Enter" && this.#places.length > 0) this.#end();
    else if (key !== " " && key !== "Enter") return false;
    else if (!repeat) this.click(pointer);
    return true;
  }

  /** Undo takes a point back, and a save or an export includes the shape. */
  command({ key, shiftKey }: KeyboardEvent): boolean {
    if (key === "s" || key === "e") this.#end();
    return key === "z" && !shiftKey && this.#places.pop() !== undefined;
  }

  draw(context: CanvasRenderingContext2D, pointer?: Pair): void {
    const ground = Ground.of(this.#screen), { kind, shapes } = this.#target()!;
    if (!ground) return;
    const places = pointer ? [...this.#places, ground.placeAt(pointer)] : this.#places;
    if (places.length >= 2) {
      const [legs] = legsOf(shapeOf(places.length > 2 ? kind : "line", places, shapes));
      drawLine(context, ground.drape(legs.flat()), true);
    }
    for (const place of places) {
      const point = ground.pointOf(place);
      if (point) drawGrip(context, point, "corner", { chosen: place === places.at(-1) });
    }
  }

  /** The option that is drawn into, unless it has gone or become a file. */
  #target(pen = sketch.pen) {
    const setting = settingsOf(this.#editor).find(({ option }) => option === pen?.option);
    const shapes = setting && shapesOf(setting.value);
    return shapes && { ...setting, shapes, kind: pen!.kind };
  }

  /** Puts the shape in the graph, if it has enough points. Returns its place in the list. */
  #add(kind: Kind, pen?: Pen): number | undefined {
    const target = this.#target(pen);
    if (!target || this.#places.length < FEWEST_POINTS[kind]) return undefined;
    const { shapes, set } = target;
    set([...shapes, shapeOf(kind, this.#places.splice(0), shapes)]);
    return shapes.length;
  }

  #end(kind = sketch.pen?.kind, pen = sketch.pen): void {
    const shape = kind && this.#add(kind, pen);
    if (shape !== undefined) sketch.choose({ option: pen!.option, shape });
  }
}

/** It is curved, unless the last line or polygon of its list is not. */
function shapeOf(kind: Kind, places: Pair[], list: Shape[]): Shape {
  if (kind === "point") return { point: places[0] };
  const { smooth } = list.findLast(({ point }) => !point) ?? { smooth: true };
  return { [kind]: places, ...smooth && { smooth } };
}
