import type { Brush } from "../brush.ts";
import type { Pair } from "../height_grid.ts";
import type { Screen } from "../screen.ts";
import { type Gesture, isPlain, type Tool } from "./tool.ts";

/** Paints with the brush, while that is on. */
export class BrushTool implements Tool {
  readonly name = "brush";
  readonly aims = true;
  readonly #brush: Brush;
  readonly #screen: Screen;

  constructor(brush: Brush, screen: Screen) {
    this.#brush = brush;
    this.#screen = screen;
  }

  get hint(): string | undefined {
    if (!this.#brush.on) return undefined;
    return "Drag, or hold Space and use arrows: smooth · with Shift: pan · right drag: move the view";
  }

  press(point: Pair, event: PointerEvent): Gesture | undefined {
    return isPlain(event) ? this.#stroke(point) : undefined;
  }

  key({ key }: KeyboardEvent, pointer: Pair): boolean | Gesture {
    return (key === " " || key === "Enter") && (this.#brush.painting || this.#stroke(pointer));
  }

  draw(context: CanvasRenderingContext2D, pointer?: Pair): void {
    const sight = this.#screen.sight()!, place = pointer && sight.placeAt(pointer);
    this.#brush.draw(context, (at) => sight.pointOf(at), this.#screen.frame!.shaded, place);
  }

  #stroke(start: Pair): Gesture {
    const brush = this.#brush, screen = this.#screen;
    const move = (point: Pair) => {
      const { frame } = screen;
      if (frame) brush.moveTo(screen.sight()!.placeAt(point), frame.shaded);
    };
    brush.begin();
    move(start);
    return {
      move,
      end: () => screen.frame ? brush.finish(screen.frame.shaded) : brush.cancel(),
      cancel: () => brush.cancel(),
    };
  }
}
