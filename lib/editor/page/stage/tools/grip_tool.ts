import { ARROWS, h } from "../../dom.ts";
import { isSame, sketch } from "../../drawing/sketch.ts";
import { shapesOf } from "../../drawing/shapes.ts";
import type { Editor } from "../../editor.ts";
import type { Pair } from "../height_grid.ts";
import { clamp } from "../../../../core/clamp.ts";
import type { Screen } from "../screen.ts";
import type { Grip } from "./grip.ts";
import { between, Ground } from "./ground.ts";
import { handleGrips } from "./handle_grips.ts";
import { drawGrip, drawLine, drawRoute } from "./marks.ts";
import type { Lookups } from "./lookups.ts";
import { DRAG, settingsOf } from "./settings.ts";
import { shapeGrips } from "./shape_grips.ts";
import { distance, type Gesture, isPlain, type Tool } from "./tool.ts";

/** In pixels: how near the pointer must be to a handle and to a line, and an arrow key's step. */
const REACH = 10, LINE_REACH = 6, STEP = 4;

/** Shows the selected node's shapes and handles, and lets them be dragged. */
export class GripTool implements Tool {
  readonly name = "grips";
  /** Tells a screen reader what has been chosen. */
  readonly status = h("span", { class: "stage-chosen", "aria-live": "polite" });
  readonly #editor: Editor;
  readonly #screen: Screen;
  readonly #lookups: Lookups;
  /** The ground as it was when a drag began. */
  #held?: Ground;

  constructor(editor: Editor, screen: Screen, lookups: Lookups) {
    this.#editor = editor;
    this.#screen = screen;
    this.#lookups = lookups;
  }

  get hint(): string | undefined {
    const settings = settingsOf(this.#editor);
    if (settings.some(({ option, value }) => option.kind === "shapes" && shapesOf(value)?.length)) {
      return "Drag a point or a line, or N and arrows · I: insert a point · Delete: remove";
    }
    if (settings.some(({ option }) => option.handle === "place")) {
      return "Drag a handle, or choose it with N and use the arrows";
    }
    const { outlines } = this.#lookups;
    return outlines &&
      `${
        outlines.partial ? "Some of the" : "The"
      } file's shapes are shown. They are not edited here.`;
  }

  press(start: Pair, event: PointerEvent): Gesture | undefined {
    const ground = Ground.of(this.#screen);
    const grip = ground && !sketch.pen && isPlain(event) && this.#gripAt(start, ground);
    if (!grip) return undefined;
    const from = ground.placeAt(start);
    const seen = ground.pointOf(grip.place);
    // A handle keeps to the pointer, and a whole shape moves as the ground under the pointer does.
    const byHandle = grip.look && seen && distance(seen, start) <= REACH;
    this.#editor.endGesture();
    if (grip.look === "middle") grip.moveTo(grip.place);
    this.#choose(grip);
    this.#held = ground;
    const end = () => {
      this.#held = undefined;
      this.#editor.endGesture();
    };
    const values = () => JSON.stringify(settingsOf(this.#editor).map(({ value }) => value));
    let left = values();
    const moveTo = (place: Pair) => {
      // The grip knows the options as they were, so it would erase a change that came from disk.
      if (values() !== left) return;
      grip.moveTo(place);
      left = values();
    };
    return {
      move: ([x, y]) => {
        if (byHandle) {
          return moveTo(ground.placeAt([x + seen[0] - start[0], y + seen[1] - start[1]]));
        }
        const to = ground.placeAt([x, y]);
        moveTo([grip.place[0] + to[0] - from[0], grip.place[1] + to[1] - from[1]]);
      },
      end,
      cancel: () => {
        this.#editor.cancelGesture(DRAG);
        end();
      },
    };
  }

  click(): void {
    this.#choose(undefined);
  }

  key({ key, shiftKey }: KeyboardEvent): boolean | Gesture {
    const ground = Ground.of(this.#screen);
    if (!ground || sketch.pen) return false;
    const all = this.#grips(ground), grips = all.filter(({ look }) => look !== "middle");
    const index = grips.findIndex(({ chosen }) => isSame(chosen, sketch.chosen));
    const grip: Grip | undefined = grips[index];
    if (key.toLowerCase() === "n") {
      this.#choose(shiftKey ? grips.at(Math.max(index, 0) - 1) : grips[(index + 1) % grips.length]);
    } else if (!grip) return false;
    else if (key === "Escape") this.#choose(undefined);
    else if (key === "Delete" || key === "Backspace") grip.remove?.();
    else if (key.toLowerCase() === "i") this.#insertBeside(grip, all);
    else if (key in ARROWS && !shiftKey) {
      grip.moveTo(nudged(grip.place, ARROWS[key], ground));
      return { move() {}, end: () => this.#editor.endGesture() };
    } else return false;
    return true;
  }

  draw(context: CanvasRenderingContext2D, pointer?: Pair): string | undefined {
    const ground = this.#held ?? Ground.of(this.#screen), { chosen, pen } = sketch;
    if (!ground) return undefined;
    const grips = this.#grips(ground);
    const hovered = pointer && !pen && !this.#held
      ? this.#gripAt(pointer, ground, grips)
      : undefined;
    for (const line of this.#routes) drawRoute(context, ground.drape(line));
    context.setLineDash([6, 5]);
    for (const line of this.#lookups.outlines?.lines ?? []) {
      const points = ground.drape(line);
      if (points.length === 1) drawGrip(context, points[0], "middle");
      else drawLine(context, points, false);
    }
    context.setLineDash([]);
    for (const { outline = [], chosen: { option, shape } } of grips) {
      const isChosen = chosen?.option === option && chosen.shape === shape;
      for (const line of outline) drawLine(context, ground.drape(line), isChosen);
    }
    for (const grip of grips) {
      const { look, place } = grip, point = look && ground.pointOf(place);
      if (!point) continue;
      drawGrip(context, point, look, {
        chosen: look !== "middle" && isSame(grip.chosen, chosen),
        hovered: grip === hovered,
        faint: look !== "middle" && ground.hides(place),
      });
    }
    return hovered?.look === "middle" ? "copy" : hovered || this.#held ? "move" : undefined;
  }

  /** A routed road leaves its drawn line, and may be narrower than a cell. */
  get #routes(): Pair[][] {
    const { content, standsIn } = this.#screen;
    const routed = settingsOf(this.#editor).some(({ key, value }) => key === "route" && value);
    const shown = routed && !standsIn && content?.node === this.#editor.selected;
    return shown && content?.after?.preview.built || [];
  }

  #grips(ground: Ground): Grip[] {
    const settings = settingsOf(this.#editor);
    return [
      ...settings.flatMap((one) => one.option.kind === "shapes" ? shapeGrips(one, ground) : []),
      ...handleGrips(settings, ground, this.#lookups.aspect),
    ];
  }

  /** The nearest handle within reach, or else a line. */
  #gripAt(point: Pair, ground: Ground, grips = this.#grips(ground)): Grip | undefined {
    let nearest: Grip | undefined, least = REACH;
    for (const grip of grips) {
      const seen = grip.look && ground.pointOf(grip.place);
      // Where points are close, a press is for one of them rather than for a new one between.
      const away = seen ? distance(seen, point) + (grip.look === "middle" ? 3 : 0) : Infinity;
      if (away <= least) [nearest, least] = [grip, away];
    }
    return nearest ??
      grips.findLast(({ outline }) => outline?.some((line) => isOn(point, ground.drape(line))));
  }

  #choose(grip: Grip | undefined): void {
    this.status.textContent = grip?.label ?? "";
    sketch.choose(grip?.chosen);
  }

  /** Adds a point on the leg after a point or, at a line's end, on the leg before it. */
  #insertBeside({ chosen }: Grip, grips: Grip[]): void {
    const { ring = 0, point = 0 } = chosen;
    const middleAt = (point: number) =>
      grips.find((grip) =>
        grip.look === "middle" && isSame(grip.chosen, { ...chosen, ring, point })
      );
    const middle = middleAt(point + 1) ?? middleAt(point);
    if (!middle) return;
    middle.moveTo(middle.place);
    this.#editor.endGesture();
    this.#choose(middle);
  }
}

function isOn(point: Pair, line: Pair[]): boolean {
  return line.some((to, n) => {
    const from = line[n - 1] ?? to, [dx, dy] = [to[0] - from[0], to[1] - from[1]];
    const share = ((point[0] - from[0]) * dx + (point[1] - from[1]) * dy) /
      (dx * dx + dy * dy || 1);
    return distance(point, between(from, to, clamp(share, 0, 1))) <= LINE_REACH;
  });
}

/** A place a step east, west, north or south: whichever is seen most nearly the arrow's way. */
function nudged(place: Pair, [right, down]: Pair, ground: Ground): Pair {
  const probe = Math.max(...ground.extent) / 4, from = ground.pointOf(place);
  const ways = Object.values(ARROWS).map(([east, south]) => {
    const to = ground.pointOf([place[0] + east * probe, place[1] + south * probe]);
    const pixels = from && to ? distance(from, to) : 0;
    const lean = pixels && ((to![0] - from![0]) * right + (to![1] - from![1]) * down) / pixels;
    return { east, south, pixels, lean };
  });
  const { east, south } = ways.reduce((best, way) => way.lean > best.lean ? way : best);
  const metres = STEP * probe / Math.max(...ways.map(({ pixels }) => pixels), 1);
  // However near the camera is, a step outlives its rounding.
  const step = Math.max(ground.round(metres), ground.finest);
  return [place[0] + east * step, place[1] + south * step];
}
