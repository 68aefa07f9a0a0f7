import type { Pair } from "../height_grid.ts";

/** What follows a press, until the pointer is let go. Points are in CSS pixels. */
export interface Gesture {
  move(point: Pair): void;
  end?(): void;
  /** Takes back what it has done, on Esc. */
  cancel?(): void;
}

/** A use of the pointer and the keys on the terrain. What a tool leaves goes to the next. */
export interface Tool {
  /** The stage's `data-tool`. */
  readonly name: string;
  /** How to use it, or undefined while it has nothing to do, and is then left out. */
  readonly hint: string | undefined;
  /** True if the arrow keys move the pointer. */
  readonly aims?: boolean;
  press?(point: Pair, event: PointerEvent): Gesture | undefined;
  /** A press of the main button that the camera took, and that did not move. */
  click?(point: Pair): void;
  /** Returns whether it took the key, or a gesture that lasts while the key is held. */
  key?(event: KeyboardEvent, pointer: Pair): boolean | Gesture;
  /** The same for a key with Ctrl, which the rest of the page then leaves alone. */
  command?(event: KeyboardEvent): boolean;
  /** Draws over the picture. Returns the CSS cursor for what is under the pointer, if any. */
  draw?(context: CanvasRenderingContext2D, pointer?: Pair): string | void;
}

/** Whether a press is for a tool. Shift and the other buttons always move the camera. */
export function isPlain({ button, shiftKey }: PointerEvent): boolean {
  return button === 0 && !shiftKey;
}

export function distance(a: Pair, b: Pair): number {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
