import type { Tag } from "../definition.ts";

/** The numbers that each point of a path takes up: x, y, width and height. */
export const STRIDE = 4;

/** Where a point's width and its height are among those. */
export const WIDTH = 2, HEIGHT = 3;

/** The most points in one set of shapes, before and after its curves are drawn. */
export const MAX_POINTS = 4_000_000;

/** How far a point may lie from the map's corner, in metres. */
export const MAX_COORDINATE = 1e12;

/** A point, a line or a polygon, as a node sees it: in metres from its map's top left. */
export interface Feature {
  /** What its paths stand for. */
  readonly kind: "point" | "line" | "polygon";
  /** What messages call it, such as `feature 3 ("Mill Lane") of "roads.geojson"`. */
  readonly label: string;
  /** The name that the user gave it. */
  readonly name?: string;
  /**
   * x, y, width and height for each point, with NaN where a point has no width or height of its
   * own. A point or a line has one path. A polygon has one for each ring, whose first point is not
   * repeated at its end.
   */
  readonly paths: readonly Float64Array[];
  /** The same without the points that were added where its legs bend on the map, if any were. */
  readonly corners?: readonly Float64Array[];
  /** The width of the points that have none. */
  readonly width?: number;
  /** The height of the points that have none. */
  readonly height?: number;
  /** True if a curve passes through the points. */
  readonly smooth?: boolean;
  /** True if a ring within another is a hole only when it runs the other way, as in SVG. */
  readonly nonzero?: boolean;
}

/** A line that a node has made. Its heights are in metres. */
export interface MadeLine {
  readonly kind: "road" | "river" | "shore";
  readonly name?: string;
  /** x, y, width and height for each point. */
  readonly path: Float64Array;
}

/** The centre lines of what a step has built, for `lines` to save. */
export const LINES: Tag<readonly MadeLine[]> = { name: "lines" };
