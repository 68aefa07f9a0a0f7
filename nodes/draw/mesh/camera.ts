import type { Triple } from "../../../lib/render/palette/colour.ts";

/** A camera as glTF states it. */
export interface Camera {
  position: Triple;
  /** A unit quaternion. */
  rotation: [number, number, number, number];
  /** The field of view from top to bottom, in radians. */
  yfov: number;
  aspect: number;
  near: number;
  far: number;
}

const YFOV = 0.6;
const ASPECT = 1.5;
const PITCH = 28;

/** The share of the frame's width or height that the geometry's box takes. */
const FILL = 0.94;

/** A view from the south that looks down on all of a box. */
export function cameraFor([low, high]: [Triple, Triple]): Camera {
  const [x, y, z] = low.map((least, k) => (least + high[k]) / 2);
  const half = low.map((least, k) => (high[k] - least) / 2);
  const tilt = PITCH * Math.PI / 180, sin = Math.sin(tilt), cos = Math.cos(tilt);
  const slope = FILL * Math.tan(YFOV / 2);
  let distance = 0;
  for (const up of [-half[1], half[1]]) {
    for (const south of [-half[2], half[2]]) {
      const offAxis = Math.max(half[0] / ASPECT, Math.abs(up * cos - south * sin));
      distance = Math.max(distance, up * sin + south * cos + offAxis / slope);
    }
  }
  return {
    position: [x, y + distance * sin, z + distance * cos],
    rotation: [-Math.sin(tilt / 2), 0, 0, Math.cos(tilt / 2)],
    yfov: YFOV,
    aspect: ASPECT,
    near: distance / 1000,
    far: 10 * distance,
  };
}
