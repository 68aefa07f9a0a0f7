// The one camera of stills, fly-bys, GLBs and the editor.

import type { Pair } from "./grid.ts";

/** Metres east, up and south. On a map, they are measured from its top left corner at height 0. */
export type Vector = readonly [number, number, number];

/** A pinhole camera that does not roll. */
export interface Camera {
  readonly position: Vector;
  /** The point in the middle of the picture. */
  readonly target: Vector;
  /** The field of view from the picture's top to its bottom, in degrees. */
  readonly fov: number;
}

/** Unit vectors along a picture's rows, up its columns, and into it. */
export interface Axes {
  readonly right: Vector;
  readonly up: Vector;
  readonly forward: Vector;
}

/** A camera that looks straight down has north at the top of its picture. */
export function axesOf({ position, target }: Camera): Axes {
  const forward = unit(minus(target, position)), [x, y, z] = forward;
  const right: Vector = x === 0 && z === 0 ? [1, 0, 0] : unit([-z, 0, x]);
  return { right, up: [-right[2] * y, right[2] * x - right[0] * z, right[0] * y], forward };
}

/** The focal length in pixels, for a picture of so many rows. */
export function focalOf({ fov }: Camera, rows: number): number {
  return rows / 2 / Math.tan(fov * Math.PI / 360);
}

/**
 * Where a point lies in a picture, in pixels from its top left corner, and how far ahead of the
 * camera it is. The pixels mean nothing unless that depth is positive.
 */
export function project(
  camera: Camera,
  [width, height]: Pair,
  point: Vector,
): { x: number; y: number; depth: number } {
  const { right, up, forward } = axesOf(camera), offset = minus(point, camera.position);
  const depth = dot(offset, forward), scale = focalOf(camera, height) / depth;
  return {
    x: width / 2 + scale * dot(offset, right),
    y: height / 2 - scale * dot(offset, up),
    depth,
  };
}

/** A vector from a function of the axis' number. */
export function vectorOf(part: (axis: number) => number): Vector {
  return [part(0), part(1), part(2)];
}

export function distanceOf(a: Vector, b: Vector): number {
  const offset = minus(a, b);
  return Math.sqrt(dot(offset, offset));
}

function minus(a: Vector, b: Vector): Vector {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

function dot(a: Vector, b: Vector): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

function unit(vector: Vector): Vector {
  const length = Math.sqrt(dot(vector, vector));
  return [vector[0] / length, vector[1] / length, vector[2] / length];
}
