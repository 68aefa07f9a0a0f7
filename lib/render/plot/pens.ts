// Which pen draws what, and in which colour.

import type { Tools } from "../../core/definition.ts";
import { type Colour, fromOklab, oklabOf } from "../palette/colour.ts";
import { paletteOf, type PaletteValue } from "../palette/palette.ts";
import { paperOf } from "../art/paints.ts";
import { colourAt, evenly, type Stops } from "../palette/ramp.ts";
import type { Group } from "../art/shapes.ts";
import type { PaperSettings } from "./options.ts";
import { placed } from "./paths.ts";
import type { Materials, Stroke } from "./plot.ts";

/** Inks that are all lighter than this, in Oklab, go on black paper. */
const PALE = 0.75;

/** Among darker inks, one that is lighter than this would not show on white, so all go on grey. */
const WHITE = 0.93;

/** The passes of the user's shapes, where they have no pen of their own to tell them by. */
const BOLD_PASSES = 3;

/** The paper and so many inks. The user's own colours are the inks, as they stand. */
export async function coloursOf(
  choice: PaletteValue,
  seed: number,
  count: number,
  note: Tools["note"],
): Promise<Pick<Materials, "paper" | "inks">> {
  if (typeof choice === "string") {
    const palette = await paletteOf(choice, seed), paper = paperOf(palette);
    return { paper, inks: inksOf(count, palette.ink, paper, palette.layers) };
  }
  const { parseColour } = await import("../palette/own_palette.ts");
  const own = choice.map((text) => parseColour(text, "palette")).slice(0, count);
  if (choice.length > count) {
    note(`the palette's colours after the first ${count} have no pen (add some with --pens)`);
  }
  const lights = own.map((ink) => oklabOf(ink)[0]), last = own.pop()!;
  const paper = Math.min(...lights) > PALE ? 0 : Math.max(...lights) > WHITE ? 0xa0a0a0 : 0xffffff;
  return { paper, inks: [...own, ...inksOf(count - own.length, last, paper, evenly(last, last))] };
}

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
  { pens = 1, penWidth = 0 }: PaperSettings,
  [scale, left, top]: readonly [scale: number, left: number, top: number],
): Stroke[] {
  return groups.flatMap(({ shapes }) => shapes).map(({ paths, stroke = 0 }) => ({
    pen: pens - 1,
    width: Math.max(stroke * scale, pens === 1 ? BOLD_PASSES * penWidth : 0),
    paths: paths.map((path) => placed(path, scale, left, top)),
    fromUser: true,
  }));
}
