import type { Chosen } from "../../drawing/sketch.ts";
import type { Pair } from "../height_grid.ts";
import type { Look } from "./marks.ts";

/** Something on the ground to drag: a handle at a place, or a whole shape by its outline. */
export interface Grip {
  /** What is chosen once it has been taken. */
  chosen: Chosen;
  /** What a screen reader calls it. */
  label: string;
  place: Pair;
  /** With none, only its outline is drawn. */
  look?: Look;
  /** Lines of places, which can be dragged too. */
  outline?: Pair[][];
  /** Edits the graph as it was when the grip was made, so that the grip lies at a place. */
  moveTo(place: Pair): void;
  remove?(): void;
}
