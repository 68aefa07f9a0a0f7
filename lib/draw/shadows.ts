import { hotLoop } from "../maths/hot_loop.ts";
import type { Field } from "../model/field.ts";
import type { Pair } from "../model/grid.ts";
import type { Lighting } from "./hillshade.ts";
import { blend } from "./surface.ts";

/** The way to the sun, in steps of one column or one row. */
export interface Ray {
  /** A step in cells, along x and y. */
  step: Pair;
  /** How far the rays to the top and the bottom of the sun climb in a step. */
  climbs: Pair;
}

/** Far wider than the real sun's, for soft edges. */
const SUN_RADIUS = 2.5 * Math.PI / 180;

/** The ray to the sun, on the grid that the lighting is for. */
export function rayOf({ sun: [east, south, up], slopes }: Lighting): Ray {
  const x = east * slopes[0], y = south * slopes[1], longer = Math.max(Math.abs(x), Math.abs(y));
  const run = Math.hypot(east, south) / longer, altitude = Math.asin(up);
  const climb = (angle: number) => run * Math.tan(Math.min(Math.max(angle, 0), Math.PI / 2));
  return {
    step: [x / longer, y / longer],
    climbs: [climb(altitude + SUN_RADIUS), climb(altitude - SUN_RADIUS)],
  };
}

/**
 * For each cell, the height below which ground within 2 ** `doublings` steps hides a ray, or NaN if
 * there is no ground that way. Each pass doubles the distance, and no cell on the way is skipped.
 */
export function shadowTops(surface: Field, step: Pair, climb: number, doublings: number): Field {
  let from = { ...surface, data: new Float32Array(surface.data.length).fill(NaN) };
  let to = { ...surface, data: new Float32Array(surface.data.length) };
  const pass = (far: Field, steps: number) => {
    for (let j = 0; j < surface.height; j++) {
      castRow(to.data, from.data, far, j, steps * step[0], steps * step[1], steps * climb);
    }
    [from, to] = [to, from];
  };
  pass(surface, 1);
  for (let k = 0; k < doublings; k++) pass(from, 2 ** k);
  return from;
}

/** Takes the higher of `near` and what `far` has (dx, dy) away, less `drop`. dx or dy is whole. */
const castRow = hotLoop((
  out: Float32Array,
  near: Float32Array,
  { data, width, height }: Field,
  j: number,
  dx: number,
  dy: number,
  drop: number,
) => {
  const left = Math.floor(dx) | 0, top = Math.floor(dy) | 0, share = (dx - left) + (dy - top);
  const right = Math.ceil(dx) | 0, bottom = Math.ceil(dy) | 0;
  const hasTop = j + top >= 0 && j + top < height;
  const hasBottom = j + bottom >= 0 && j + bottom < height;
  const first = top * width + left, second = bottom * width + right;
  for (let i = 0, k = j * width; i < width; i++, k++) {
    const a = hasTop && i + left >= 0 && i + left < width ? data[k + first] : NaN;
    const b = hasBottom && i + right >= 0 && i + right < width ? data[k + second] : NaN;
    out[k] = higher(near[k], blend(a, b, share) - drop);
  }
});

/** The higher of two heights, either of which may be missing. */
export function higher(a: number, b: number): number {
  return b > a || Number.isNaN(a) ? b : a;
}

/** The share of the sun that is hidden at a height, from the shadows of its top and its bottom. */
export function hiddenShare(height: number, full: number, partial: number): number {
  if (!(height < partial)) return 0;
  if (height <= full) return 1;
  const share = (partial - height) / (partial - full);
  return share * share * (3 - 2 * share);
}
