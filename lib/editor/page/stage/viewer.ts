import type { StageContent } from "./preview_loader.ts";
import type { Pair, ShadedPreview } from "./height_grid.ts";
import type { Overlay } from "./split.ts";

/** What a viewer is showing, and the size in CSS pixels that it has for it. */
export interface Frame {
  /** The result, which the camera is set on. */
  shaded: ShadedPreview;
  size: Pair;
  /** For the Before side of a split: the ground that is seen instead, and that places are on. */
  overlay?: Overlay;
}

/** A way to look at terrain. Points and moves are in CSS pixels, and places are in metres. */
export interface Viewer {
  /** Moves the view's camera with the terrain, if that has changed much since the camera was set. */
  follow(frame: Frame): void;
  /** Draws one side of a split. A `fast` picture may be rougher; it returns whether it is. */
  draw(
    context: CanvasRenderingContext2D,
    frame: Frame,
    content: StageContent,
    side: "before" | "after",
    fast: boolean,
  ): boolean;
  /** The metres by which the input of a split is raised, to be in view. */
  liftOf(frame: Frame, overlay: Overlay): number;
  /** The place under a point, which may be off the map. The sky and the side walls have none. */
  placeAt(frame: Frame, point: Pair): Pair | undefined;
  /** Where the ground at a place is seen. */
  pointOf(frame: Frame, place: Pair): Pair | undefined;
  /** Whether other ground stands between the eye and the ground at a place. */
  hides(frame: Frame, place: Pair): boolean;
  /** Orbits, where that has a meaning, or else pans. */
  turn(frame: Frame, move: Pair): void;
  pan(frame: Frame, move: Pair): void;
  /** Comes closer by a factor, and keeps what is under a point there. */
  zoom(frame: Frame, factor: number, point: Pair): void;
}
