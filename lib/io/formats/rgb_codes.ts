// Metres as one 24-bit number in red, green and blue, whatever kind of image holds them.

import { UsageError } from "../../core/errors.ts";
import type { Pair } from "../../core/grid.ts";

/** One way to hold metres in a colour. */
export interface RgbCode {
  /** Its format's name. One of the user's own has none. */
  name?: string;
  title: string;
  stepsPerMetre: number;
  /** The number that stands for 0 m. */
  zero: number;
  /** True if the number is in two's complement, with the lowest for no data. */
  signed?: boolean;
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

/** The bit that is the sign in a signed code. */
export const RGB_SIGN = 2 ** 23;

/** The code that the options of `read` ask for, if any. A named one fills in what they leave out. */
export function codeOf(
  { format, base, step, signed }: {
    format?: string;
    base?: number;
    step?: number;
    signed?: boolean;
  },
): RgbCode | undefined {
  const named = RGB_CODES.find(({ name }) => name === format);
  if (base === undefined && step === undefined) return named;
  base ??= named && metresOf(named, 0);
  step ??= named && 1 / named.stepsPerMetre;
  if (base === undefined || step === undefined) {
    throw new UsageError("base and step go together, unless --format names a code that has both");
  }
  // Decimal fractions are inexact, and would miss 0 m by a hair.
  const [stepsPerMetre, zero] = [1 / step, -base / step].map((n) => Number(n.toPrecision(15)));
  return { title: `a code from ${base} m in steps of ${step}`, stepsPerMetre, zero, signed };
}

/** The height that a packed colour stands for. */
export function metresOf({ zero, stepsPerMetre, signed }: RgbCode, colour: number): number {
  if (signed && colour >= RGB_SIGN) colour = colour === RGB_SIGN ? NaN : colour - 2 * RGB_SIGN;
  return (colour - zero) / stepsPerMetre;
}

/** The heights that a code can hold. */
export function spanOf(code: RgbCode): Pair {
  return [metresOf(code, 0), metresOf(code, RGB_TOP)];
}
