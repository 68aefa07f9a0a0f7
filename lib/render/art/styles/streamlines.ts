// Jobard and Lefer's evenly spaced streamlines, with a spacing that varies over the page.

import type { Path } from "../shapes.ts";

/** A field of directions, and how to fill it with lines. Lengths are in pixels. */
export interface FlowField {
  heading(x: number, y: number): number;
  /** The distance between lines at a place, up to `widest`. */
  spacing(x: number, y: number): number;
  contains(x: number, y: number): boolean;
  readonly widest: number;
  readonly stride: number;
  readonly shortest: number;
  readonly longest: number;
}

/** A line ends where it comes within this share of the spacing of another. */
const CLOSEST = 0.55;

/** A line through each of some places, unless an earlier line passes near it. */
export function streamlines(starts: readonly { x: number; y: number }[], field: FlowField): Path[] {
  const { widest, stride } = field, squares = new Map<number, number[]>(), paths: Path[] = [];
  const keyOf = (x: number, y: number) => Math.floor(x / widest) + 65536 * Math.floor(y / widest);
  const isFree = (x: number, y: number, share: number) => {
    if (!field.contains(x, y)) return false;
    const room = share * field.spacing(x, y), key = keyOf(x, y);
    for (let n = 0; n < 9; n++) {
      const near = squares.get(key + n % 3 - 1 + 65536 * (Math.floor(n / 3) - 1)) ?? [];
      for (let k = 0; k < near.length; k += 2) {
        if ((near[k] - x) ** 2 + (near[k + 1] - y) ** 2 < room * room) return false;
      }
    }
    return true;
  };
  const follow = (x: number, y: number, step: number) => {
    const points: [number, number][] = [];
    while (2 * stride * points.length < field.longest) {
      const first = field.heading(x, y);
      const angle = field.heading(x + step / 2 * Math.cos(first), y + step / 2 * Math.sin(first));
      x += step * Math.cos(angle), y += step * Math.sin(angle);
      if (!isFree(x, y, CLOSEST)) break;
      points.push([x, y]);
    }
    return points;
  };
  for (const { x, y } of starts) {
    if (!isFree(x, y, 1)) continue;
    const points = [...follow(x, y, -stride).reverse(), [x, y], ...follow(x, y, stride)];
    if (stride * (points.length - 1) < field.shortest) continue;
    for (const [x, y] of points) {
      const key = keyOf(x, y);
      if (!squares.get(key)?.push(x, y)) squares.set(key, [x, y]);
    }
    paths.push(points.flat());
  }
  return paths;
}
