// Fits a camera to points.

import { axesOf, type Camera, type Vector, vectorOf } from "./camera.ts";

/** Which way a camera looks, in degrees, and the shape of its picture. */
export interface Angle {
  /** The side that it stands on, clockwise from north. */
  readonly from: number;
  /** How far it looks down. */
  readonly pitch: number;
  readonly fov: number;
  /** The picture's width over its height. */
  readonly aspect: number;
}

/** The part of a picture to fill. The whole runs from −1 to 1, left to right and bottom to top. */
export interface Frame {
  readonly side: number;
  readonly bottom: number;
  readonly top: number;
}

/** The unit vector from a target to its camera. */
export function armOf({ from, pitch }: Pick<Angle, "from" | "pitch">): Vector {
  if (pitch >= 90 && from === 180) return [0, 1, 0];
  // Just short of straight down, a camera still knows which way it faces.
  const turn = from * Math.PI / 180, tilt = Math.min(pitch, 89.9) * Math.PI / 180;
  return [Math.sin(turn) * Math.cos(tilt), Math.sin(tilt), -Math.cos(turn) * Math.cos(tilt)];
}

/**
 * The nearest camera that has all the points in a frame. Each edge of the frame is a plane through
 * the camera, which is pushed up against the points, so there is no search.
 */
export function fitted(points: readonly Vector[], angle: Angle, frame: Frame): Camera {
  const { fov, aspect } = angle, half = Math.tan(fov * Math.PI / 360);
  const { right, up, forward } = axesOf({ position: armOf(angle), target: [0, 0, 0], fov });
  const side = frame.side * half * aspect, bottom = frame.bottom * half, top = frame.top * half;
  let left = Infinity, rightmost = -Infinity, low = Infinity, high = -Infinity;
  let nearest = Infinity, farthest = -Infinity;
  for (const [x, y, z] of points) {
    const u = x * right[0] + z * right[2], v = x * up[0] + y * up[1] + z * up[2];
    const depth = x * forward[0] + y * forward[1] + z * forward[2];
    left = Math.min(left, u + side * depth), rightmost = Math.max(rightmost, u - side * depth);
    low = Math.min(low, v - bottom * depth), high = Math.max(high, v - top * depth);
    nearest = Math.min(nearest, depth), farthest = Math.max(farthest, depth);
  }
  const back = Math.min(
    (left - rightmost) / (2 * side),
    (low - high) / (top - bottom),
    // A wide lens could see all the other points from the nearest one itself.
    nearest - 0.05 * (farthest - nearest),
  );
  const u = (left + rightmost) / 2, v = (low + high + (top + bottom) * back) / 2;
  const at = (depth: number) => vectorOf((k) => u * right[k] + v * up[k] + depth * forward[k]);
  return { position: at(back), target: at((nearest + farthest) / 2), fov };
}
