// A map as it lies before a viewer who stands on one side of it.

import type { Grid, Pair } from "../../core/grid.ts";

/** The side that layers are seen from, unless another is asked for. */
export const SOUTH = 180;

/** The least rectangle that faces the viewer and holds the map. Lengths are in metres. */
export interface View {
  /** Where the viewer stands, in degrees clockwise from north, under 360. */
  readonly from: number;
  /** The rectangle's width, and its depth. */
  readonly size: Pair;
  /** A step of one cell, to the right and toward the viewer. */
  readonly cell: Pair;
  /** True unless the viewer faces one of the map's sides. */
  readonly oblique: boolean;
  /** How far a place lies from the rectangle's left side, and from its far side. */
  place(east: number, south: number): Pair;
  /** The inverse of `place`: metres east and south of the map's top left corner. */
  ground(right: number, near: number): Pair;
}

/** The view of a map from a direction. */
export function viewOf({ width, height, cell }: Grid, from: number = SOUTH): View {
  const oblique = from % 90 !== 0, angle = from * Math.PI / 180;
  // The way to the viewer, east and south. It is exact at the four sides.
  const [x, y] = [Math.sin(angle), -Math.cos(angle)].map((part) =>
    oblique ? part : Math.round(part)
  );
  const wide = width * cell[0], tall = height * cell[1];
  const left = Math.min(wide * y, 0) + Math.min(-tall * x, 0);
  const far = Math.min(wide * x, 0) + Math.min(tall * y, 0);
  return {
    from: from % 360,
    size: [Math.abs(wide * y) + Math.abs(tall * x), Math.abs(wide * x) + Math.abs(tall * y)],
    cell: [1 / Math.hypot(y / cell[0], x / cell[1]), 1 / Math.hypot(x / cell[0], y / cell[1])],
    oblique,
    place: (east, south) => [east * y - south * x - left, east * x + south * y - far],
    ground: (right, near) => [
      (right + left) * y + (near + far) * x,
      (near + far) * y - (right + left) * x,
    ],
  };
}

/** How many cells lie across a view, and along it. */
export function cellsOf({ size, cell }: View): Pair {
  return [Math.max(1, Math.round(size[0] / cell[0])), Math.max(1, Math.round(size[1] / cell[1]))];
}
