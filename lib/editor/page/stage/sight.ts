import type { Pair } from "./height_grid.ts";
import { moved, type Overlay } from "./split.ts";
import type { Frame, Viewer } from "./viewer.ts";

/** Relates points of the screen to places on the result's map, on whichever side of a split. */
export class Sight {
  readonly #viewer: Viewer;
  readonly #frame: Frame;
  readonly #overlay?: Overlay;
  readonly #divider: number;

  /** The overlay is seen to the left of `divider`, which is in pixels. */
  constructor(viewer: Viewer, frame: Frame, overlay: Overlay | undefined, divider: number) {
    this.#viewer = viewer;
    this.#frame = frame;
    this.#overlay = overlay;
    this.#divider = divider;
  }

  /** The frame of the side that a point is on. */
  frameAt([x]: Pair): Frame {
    return { ...this.#frame, overlay: x < this.#divider ? this.#overlay : undefined };
  }

  placeAt(point: Pair): Pair | undefined {
    const frame = this.frameAt(point), place = this.#viewer.placeAt(frame, point);
    return place && frame.overlay ? moved(frame.overlay.matrix, place) : place;
  }

  pointOf(place: Pair): Pair | undefined {
    return this.#viewer.pointOf(...this.#sideOf(place));
  }

  /** Whether other ground stands in front of the ground at a place. */
  hides(place: Pair): boolean {
    return this.#viewer.hides(...this.#sideOf(place));
  }

  /** The side on which a place is seen, and the same place on that side's map. */
  #sideOf(place: Pair): [Frame, Pair] {
    const point = this.#overlay && this.#viewer.pointOf(this.#frame, place);
    const frame = point ? this.frameAt(point) : this.#frame;
    return [frame, frame.overlay ? moved(frame.overlay.matrix.inverse(), place) : place];
  }
}
