// A camera as glTF states it.

import { axesOf, type Camera, distanceOf, type Vector } from "../../../lib/core/camera.ts";

/** The shape of the camera's picture, which is that of `render`'s default page. */
export const ASPECT = 16 / 9;

/** One camera or, with `seconds`, several at even times. They differ only in place and aim. */
export interface Shot {
  cameras: readonly Camera[];
  seconds?: number;
}

/** The lens, with clipping planes that keep all of a box in the picture. `unit` is in metres. */
export function perspectiveOf({ cameras }: Shot, [low, high]: Vector[], unit: number): object {
  const size = distanceOf(low, high);
  const reaches = cameras.map(({ position }) => distanceOf(position, low) + size);
  const [{ position, target, fov }] = cameras;
  return {
    yfov: fov * Math.PI / 180,
    aspectRatio: ASPECT,
    znear: unit * Math.min(distanceOf(position, target), size) / 2000,
    zfar: unit * 4 * reaches.reduce((a, b) => Math.max(a, b)),
  };
}

/**
 * Each camera's unit quaternion. glTF's looks along −z, so it is tilted about x and then turned
 * about y. Neighbours are on the same side, so that the way between them is the short one.
 */
export function rotationsOf({ cameras }: Shot): number[][] {
  let last = [0, 0, 0, 1];
  return cameras.map((camera) => {
    const { right, up, forward } = axesOf(camera);
    const turn = Math.atan2(-right[2], right[0]) / 2, tilt = Math.atan2(forward[1], up[1]) / 2;
    const sin = Math.sin(turn), cos = Math.cos(turn), dip = Math.sin(tilt), level = Math.cos(tilt);
    const next = [cos * dip, sin * level, -sin * dip, cos * level];
    const agreement = next.reduce((sum, part, k) => sum + part * last[k], 0);
    return last = agreement < 0 ? next.map((part) => -part) : next;
  });
}
