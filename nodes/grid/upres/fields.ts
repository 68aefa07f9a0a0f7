// Small operations on scratch fields. A filter leaves the field's rim wrong, so callers keep a margin.

import type { Field } from "../../../lib/core/field.ts";
import type { Region } from "../../../lib/core/grid.ts";

/** A field of zeros. */
export function blank({ x, y, width, height }: Region): Field {
  return { x, y, width, height, data: new Float32Array(width * height) };
}

/** A region with a margin on every side, which may pass the map's edge. */
export function widened({ x, y, width, height }: Region, by: number): Region {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

/** The same ground, with each cell cut into `parts` along a side. */
export function divided({ x, y, width, height }: Region, parts: number): Region {
  return { x: x * parts, y: y * parts, width: width * parts, height: height * parts };
}

/** Blurs with weights of 1, 2, 1 along each axis. `to` must not be `from`. */
export function blur(to: Float32Array, from: Float32Array, width: number): Float32Array {
  const count = from.length - 2 * width | 0;
  const here = from.subarray(width), below = from.subarray(2 * width), out = to.subarray(width - 1);
  for (let k = 0, left = 0, middle = 0; k < count; k++) {
    const right = from[k] + below[k] + 2 * here[k];
    out[k] = (left + right + 2 * middle) * 0.0625;
    left = middle, middle = right;
  }
  return to;
}

/** What `blur` takes away. */
export function highPass(to: Float32Array, from: Float32Array, width: number): Float32Array {
  blur(to, from, width);
  for (let k = 0; k < to.length; k++) to[k] = from[k] - to[k];
  return to;
}

/** Arrays as long as a field's, whose contents do not matter. */
export type Spares = readonly Float32Array[];

/** How far a cell's eight neighbours lie from it, in a field's data. */
export function neighbours(width: number): number[] {
  return [-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1];
}
