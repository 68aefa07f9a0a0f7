import type { Pair } from "../../core/grid.ts";

/** Points in pixels from the page's top left, as x, y, x, y and so on. */
export type Path = number[];

/** Colours that blend down the page, from `top` to `bottom`, and stay the same beyond. */
export interface Gradient {
  readonly top: number;
  readonly bottom: number;
  /** Two or more, evenly spaced, as 0xRRGGBB. */
  readonly colours: readonly number[];
}

/** One colour as 0xRRGGBB, or a gradient. */
export type Paint = number | Gradient;

/** Paths that share a paint. */
export interface Shape {
  /** Filled paths are closed, and do not overlap each other. */
  readonly paths: readonly Path[];
  readonly paint: Paint;
  /** The width of a line with round ends and corners. If unset, the paths are filled. */
  readonly stroke?: number;
  /** From 0 to 1, which is the default. */
  readonly opacity?: number;
  /** True if filled paths may lie within each other, and each then cuts a hole in the last. */
  readonly evenOdd?: boolean;
  /** The depth of the layer that it belongs to. A plot draws a layer with one pen. */
  readonly depth?: number;
}

/** The shapes that show one named thing. Only an SVG has the name. */
export interface Group {
  readonly name?: string;
  readonly shapes: readonly Shape[];
  /** Where the name is written, if it is: the anchor on its baseline, and its size in pixels. */
  readonly label?: {
    readonly x: number;
    readonly y: number;
    readonly height: number;
    readonly anchor: "start" | "middle" | "end";
    readonly paint: number;
    readonly halo?: number;
  };
}

/** A page's width and height in pixels, and the shapes on it, from back to front. */
export interface Picture {
  readonly size: Pair;
  readonly background: Paint;
  readonly shapes: readonly Shape[];
  /** In front of those. */
  readonly groups?: readonly Group[];
}

/** The outline of a rectangle. */
export function rectangle(left: number, top: number, right: number, bottom: number): Path {
  return [left, top, right, top, right, bottom, left, bottom];
}

/** The outline of a circle, which ends where it starts, at the angle `start`. */
export function circle(x: number, y: number, radius: number, start = 0): Path {
  const sides = 24 + Math.ceil(12 * Math.sqrt(radius));
  return Array.from({ length: sides + 1 }, (_, k) => start + 2 * Math.PI * k / sides)
    .flatMap((angle) => [x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
}
