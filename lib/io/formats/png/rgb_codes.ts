// Terrain-RGB and Terrarium: metres as one 24-bit number in red, green and blue.

import type { Pair } from "../../../core/grid.ts";
import type { Chooser } from "../colour.ts";
import { chunk } from "./encode.ts";

/** One way to hold metres in a colour. */
export interface RgbCode {
  /** Its format's name. */
  name: string;
  title: string;
  stepsPerMetre: number;
  /** The number that stands for 0 m. */
  zero: number;
}

export const TERRAIN_RGB: RgbCode = {
  name: "terrain-rgb",
  title: "Terrain-RGB",
  stepsPerMetre: 10,
  zero: 100000,
};

export const TERRARIUM: RgbCode = {
  name: "terrarium",
  title: "Terrarium",
  stepsPerMetre: 256,
  zero: 2 ** 23,
};

export const RGB_CODES: readonly RgbCode[] = [TERRAIN_RGB, TERRARIUM];

/** The highest number that a colour holds. A float32 holds each one exactly. */
export const RGB_TOP = 2 ** 24 - 1;

/** How the text chunk that names a file's code starts. */
export const MARK = "Height encoding\0";

/** An 8-bit colour as one number. */
export const packColour: Chooser = (red, green, blue, alpha) =>
  alpha === 0 ? NaN : red << 16 | green << 8 | blue;

/** The height that a packed colour stands for. */
export function metresOf({ zero, stepsPerMetre }: RgbCode, colour: number): number {
  return (colour - zero) / stepsPerMetre;
}

/** The heights that a code can hold. */
export function spanOf(code: RgbCode): Pair {
  return [metresOf(code, 0), metresOf(code, RGB_TOP)];
}

/** The chunk that lets a file be read without naming its code. */
export function markChunk({ name }: RgbCode): Uint8Array {
  return chunk("tEXt", new TextEncoder().encode(MARK + name));
}
