import type { OptionDeclaration } from "../../protocol.ts";
import type { Kind } from "./shapes.ts";

/** What a click on the terrain draws, and for which option of the selected node. */
export interface Pen {
  option: OptionDeclaration;
  kind: Kind;
}

/** A shape by its place in an option's list, or one of its points. With no shape, a handle. */
export interface Chosen {
  option: OptionDeclaration;
  shape?: number;
  ring?: number;
  point?: number;
}

/** What the panel and the stage share while the user draws. The graph keeps none of it. */
class Sketch {
  pen?: Pen;
  chosen?: Chosen;
  /** The stage is told when the panel hands the keys over to it. */
  onHandOver?: () => void;
  /** The stage, and the panel's controls that are on the page. */
  readonly #listeners = new Map<object, () => void>();

  /** An `owner` has one listener, so a control takes the place of the last one of its option. */
  listen(owner: object, listener: () => void): void {
    this.#listeners.set(owner, listener);
  }

  take(pen: Pen | undefined): void {
    this.#become(pen, undefined);
  }

  choose(chosen: Chosen | undefined): void {
    this.#become(undefined, chosen);
  }

  #become(pen: Pen | undefined, chosen: Chosen | undefined): void {
    this.pen = pen;
    this.chosen = chosen;
    for (const listener of this.#listeners.values()) listener();
  }
}

export const sketch: Sketch = new Sketch();

export function isSame(a: Chosen | undefined, b: Chosen | undefined): boolean {
  return !!a && !!b && a.option === b.option && a.shape === b.shape && a.ring === b.ring &&
    a.point === b.point;
}
