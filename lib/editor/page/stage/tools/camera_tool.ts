import { ARROWS } from "../../dom.ts";
import type { Pair } from "../height_grid.ts";
import { clamp } from "../../../../core/clamp.ts";
import type { Screen } from "../screen.ts";
import type { Gesture, Tool } from "./tool.ts";

const ZOOMS: Record<string, number> = { "+": 1.25, "=": 1.25, "-": 0.8 };

/** The pixels that an arrow key moves the camera. */
const STEP = 24;

/** Orbits, pans and zooms. It is the last tool, and takes every press. */
export class CameraTool implements Tool {
  readonly name = "camera";
  /** Whether the view is from above, where there is no orbit. */
  flat = false;
  /** True while another tool has the main button's drag, so that the right one orbits. */
  displaced = false;
  readonly #screen: Screen;

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  get hint(): string {
    return `Drag or arrows: ${this.flat ? "pan" : "orbit · with Shift: pan"} · wheel or + −: zoom`;
  }

  press(last: Pair, { shiftKey, button }: PointerEvent): Gesture {
    const how = shiftKey || button === 1 || button === 2 && !this.displaced ? "pan" : "turn";
    return {
      move: (point) => {
        const { frame, viewer } = this.#screen;
        if (frame) viewer![how](frame, [point[0] - last[0], point[1] - last[1]]);
        last = point;
      },
    };
  }

  key({ key, shiftKey }: KeyboardEvent, pivot: Pair): boolean {
    const { frame, viewer } = this.#screen;
    if (key in ZOOMS) viewer!.zoom(frame!, ZOOMS[key], pivot);
    else if (key in ARROWS) {
      const [right, down] = ARROWS[key];
      viewer![shiftKey ? "pan" : "turn"](frame!, [-right * STEP, -down * STEP]);
    } else return false;
    return true;
  }

  roll(event: WheelEvent, point: Pair): void {
    const { frame, viewer } = this.#screen;
    if (!frame) return;
    event.preventDefault();
    // A pinch on a touchpad comes as small steps with the control key.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 6 : 1);
    viewer!.zoom(frame, Math.exp(-clamp(pixels, -300, 300) / 600), point);
  }
}
