import type { Scene } from "./feed.ts";
import type { Ground, Pair } from "./ground.ts";

/** What a viewer is showing, and the size in CSS pixels that it has for it. */
export interface Frame {
  ground: Ground;
  size: Pair;
}

/** A way to look at terrain. Points and moves are in CSS pixels, and places are in metres. */
export interface Viewer {
  /** Draws one side of a scene. A `hurried` picture may be rougher; it returns whether it is. */
  draw(
    pen: CanvasRenderingContext2D,
    frame: Frame,
    scene: Scene,
    side: "before" | "after",
    hurried: boolean,
  ): boolean;
  /** The place under a point, which may be off the map. */
  placeAt(frame: Frame, point: Pair): Pair | undefined;
  /** Where the ground at a place is seen. */
  pointOf(frame: Frame, place: Pair): Pair | undefined;
  /** Orbits, where that has a meaning, or else pans. */
  turn(frame: Frame, move: Pair): void;
  pan(frame: Frame, move: Pair): void;
  /** Comes closer by a factor, and keeps what is under a point there. */
  zoom(frame: Frame, factor: number, point: Pair): void;
}
