// Which pen draws what, and in which colour.

import { type Colour, fromOklab, oklabOf } from "../palette/colour.ts";
import { colourAt, type Stops } from "../palette/ramp.ts";
import type { Group } from "../art/shapes.ts";
import { placed } from "./paths.ts";
import type { Stroke } from "./plot.ts";

/** Inks from `ink` itself to a paler one that still shows on the paper, in the hues of a ramp. */
export function inksOf(count: number, ink: Colour, paper: Colour, ramp: Stops): Colour[] {
  const [strongest] = oklabOf(ink), [blank] = oklabOf(paper);
  return Array.from({ length: count }, (_, n) => {
    if (n === 0) return ink;
    const share = n / (count - 1), [, a, b] = oklabOf(colourAt(ramp, 0.75 * share));
    return fromOklab(strongest + 0.55 * share * (blank - strongest), 1.3 * a, 1.3 * b);
  });
}

/** The pen of each of some things in a row, so that every pen draws about the same length. */
export function shareOut(lengths: readonly number[], pens: number): number[] {
  const total = lengths.reduce((sum, length) => sum + length, 0) || 1;
  let done = 0, pen = -1;
  return lengths.map((length, n) => {
    const fair = Math.floor(pens * ((done += length) - length / 2) / total);
    // No pen is passed over, and one thing is left for each pen to come.
    return pen = Math.min(Math.max(fair, pen, pens - lengths.length + n), pen + 1, pens - 1);
  });
}

/** How many pens draw the ground. The user's shapes take the last one, unless there is no other. */
export function groundPens(pens: number, hasShapes: boolean): number {
  return hasShapes && pens > 1 ? pens - 1 : pens;
}

/** The strokes of the user's shapes, from a page whose pixels are `scale` millimetres. */
export function strokesOf(
  groups: readonly Group[],
  pen: number,
  [scale, left, top]: readonly [scale: number, left: number, top: number],
): Stroke[] {
  return groups.flatMap(({ shapes }) => shapes).map(({ paths, stroke = 0 }) => ({
    pen,
    width: stroke * scale,
    paths: paths.map((path) => placed(path, scale, left, top)),
    keepsDots: true,
  }));
}
