// What BMP and TGA share: rows of little-endian pixels, which are colours or places in a palette.

import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { rowOf } from "../../../core/field.ts";
import type { Pixels } from "../colour.ts";
import { damaged, type Size } from "../rasters.ts";

/** The bits of a colour that hold red, green, blue and alpha. An alpha of 0 is none. */
export type Masks = readonly [number, number, number, number];

/** Blue first, a byte each. */
export const BGR: Masks = [0xff0000, 0xff00, 0xff, 0];
/** Five bits each. */
export const BGR_555: Masks = [0x7c00, 0x3e0, 0x1f, 0];

/** An image whose rows are not compressed, or no longer. */
export interface Packed extends Size {
  bits: number;
  masks: Masks;
  /** The colours by index. There may be gaps. */
  palette?: readonly number[];
  southFirst: boolean;
  eastFirst?: boolean;
  /** True if its colours have been multiplied by their alpha. */
  premultiplied?: boolean;
  /** A row, counted as stored. It is valid until the next is asked for. */
  row(y: number): Uint8Array;
}

/** The same masks with this one for alpha. */
export function withAlphaMask([red, green, blue]: Masks, alpha: number): Masks {
  return [red, green, blue, alpha];
}

/** A little-endian number of one to four bytes. */
export function numberAt(bytes: Uint8Array, at: number, size: number): number {
  let value = 0;
  for (let k = 0; k < size; k++) value |= bytes[at + k] << 8 * k;
  return value;
}

/** An image's pixels. Many programs leave alpha at 0 throughout, which then hides nothing. */
export async function pixelsOf(file: Bytes, image: Packed, tools: Tools): Promise<Pixels> {
  const { width, height, bits, palette, southFirst, eastFirst, premultiplied } = image;
  const colourAt = (row: Uint8Array, x: number): number => {
    const stored = bits >= 8
      ? numberAt(row, x * bits >> 3, bits >> 3)
      : row[x * bits >> 3] >> 8 - bits - (x * bits & 7) & (1 << bits) - 1;
    const colour = palette ? palette[stored] : stored;
    if (colour === undefined) throw damaged(file, "a pixel is not in its palette");
    return colour;
  };
  let hasAlpha = false;
  for (let y = 0; y < height && image.masks[3] && !hasAlpha; y++) {
    const row = image.row(y);
    for (let x = 0; x < width; x++) if (colourAt(row, x) & image.masks[3]) hasAlpha = true;
    if (y % 64 === 0) await tools.breathe();
  }
  const [red, green, blue, alpha] = image.masks.map(channelOf);
  const full = image.masks.slice(0, 3).every((mask) => mask >>> lowestBit(mask) === 255);
  return {
    label: file.label,
    width,
    height,
    top: 255,
    alpha: hasAlpha,
    unfitForCode: image.masks[0] === image.masks[1]
      ? "8-bit grey"
      : full
      ? undefined
      : "colour of under 8 bits",
    reader: (sampleOf) => ({
      read(out) {
        // In the file's own order, which is the way that it is buffered.
        for (let j = 0; j < out.height; j++) {
          const y = out.y + (southFirst ? out.height - 1 - j : j);
          const [samples, row] = [rowOf(out, y), image.row(southFirst ? height - 1 - y : y)];
          for (let i = 0; i < samples.length; i++) {
            const colour = colourAt(row, eastFirst ? width - 1 - out.x - i : out.x + i);
            const a = hasAlpha ? alpha(colour) : 255;
            const r = red(colour), g = green(colour), b = blue(colour);
            samples[i] = premultiplied && a
              ? sampleOf(divided(r, a), divided(g, a), divided(b, a), a)
              : sampleOf(r, g, b, a);
          }
        }
      },
    }),
  };
}

/** Whether a mask is one run of at most 8 bits. */
export function isChannel(mask: number): boolean {
  const top = mask >>> lowestBit(mask);
  return top > 0 && top < 256 && (top & top + 1) === 0;
}

/** Gets a channel out of a colour, from 0 to 255. */
function channelOf(mask: number): (colour: number) => number {
  const shift = lowestBit(mask), top = mask >>> shift;
  const levels = Uint8Array.from({ length: top + 1 }, (_, level) => Math.round(255 * level / top));
  return (colour) => levels[colour >>> shift & top];
}

function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

function divided(level: number, alpha: number): number {
  return Math.min(255, Math.round(255 * level / alpha));
}
