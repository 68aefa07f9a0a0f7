import type { Palette } from "../palette/palette.ts";
import type { Pair } from "../../core/grid.ts";
import type { ArtSettings } from "./options.ts";

/** One line of a terrain, and where it stands. */
export interface Layer {
  /** Heights from 0 to 1 at equal steps across the page, as many in each layer. A hole is NaN. */
  readonly heights: Float32Array;
  /** A whole number that stays with the layer, and seeds its marks. */
  readonly id: number;
  /** 0 at the horizon and 1 for the nearest in a still. By {@linkcode EXIT_DEPTH} it has left. */
  readonly depth: number;
  /** From 0, sunk and unseen, to 1, fully risen. */
  readonly rise: number;
}

/** The place of a stack of lines on its page, in pixels. */
export interface StackLayout {
  /** The x of the map's left side, and the map's width. */
  readonly left: number;
  readonly width: number;
  /** How far each line runs on past both sides of the map, down to height 0. */
  readonly flank: number;
  /** The y of height 0 in the farthest line. */
  readonly horizon: number;
  /** From there down to height 0 in the nearest. */
  readonly travel: number;
  /** From height 0 up to height 1. */
  readonly relief: number;
}

/** Where the layers stand, unless the settings say. */
export interface Layout {
  /** As shares of the height of the page, down to any shore. */
  readonly horizon: number;
  readonly relief: number;
  /** How much the layers bunch toward the horizon, from 0 to 1. */
  readonly bunching: number;
  /** Where the land ends and a lake begins, as a share of the way down the page. */
  readonly shore?: number;
}

/** Thin streaks along the wind, or heaps that tower behind the land. */
export type Clouds = "streaks" | "billows";

/** What a still adds to its layers. */
export interface Scenery {
  readonly clouds?: Clouds;
  /** Trees along the nearer crests. */
  readonly woods: boolean;
  /** In `lines`: echoes that swell with the light, and so are each of many strokes. */
  readonly engraved?: boolean;
}

/** The sun or the moon, in pixels. A radius of 0 leaves it out, but the light comes from it. */
export interface Sun {
  readonly x: number;
  readonly y: number;
  readonly radius: number;
  /** Which side the light comes from: −1 for the left, 1 for the right. */
  readonly side: number;
}

/** All that decides a picture. It is plain data, so it can go to a worker. */
export interface LayerScene {
  readonly settings: ArtSettings;
  /** The page's width and height in pixels. */
  readonly size: Pair;
  readonly palette: Palette;
  readonly seed: number;
  /** How many layers stand from depth 0 to 1. It sizes the marks, so an animation keeps it fixed. */
  readonly count: number;
  /** From far to near. */
  readonly layers: readonly Layer[];
  /** In a plot: the pen's width in pixels. All is then drawn in strokes, and none is hidden. */
  readonly pen?: number;
  /** A still picks these to suit its skyline. An animation's must suit any, so it has neither. */
  readonly layout?: Layout;
  readonly sun?: Sun;
  readonly scenery?: Scenery;
  /** How many bands the layers are joined into, if the marks need more room than one layer has. */
  readonly bands?: number;
  /** Where the lines stand, in the style `stack`. */
  readonly stack?: StackLayout;
}

/** The depth at which a layer has slid wholly off the page. */
export const EXIT_DEPTH = 1.4;

/** Heights as shares of the way from `low` to `high`. Level ground lies in the middle. */
export function scaledTo(heights: Float32Array, [low, high]: Pair): Float32Array {
  return heights.map((height) => high > low ? (height - low) / (high - low) : 0.5 + 0 * height);
}
