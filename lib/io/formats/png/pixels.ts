import type { Bytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";
import { type Chooser, COLOURED } from "../colour.ts";
import { damaged, type PngHeader } from "./chunks.ts";

/** Gets one sample out of each pixel. */
export interface Picker {
  /** Whether every pixel is sure to give a sample, where the header alone can tell. */
  solid?: boolean;
  /** Set if each pixel is a 16-bit sample as it stands, but for any that marks a hole. */
  plain?: { hole?: number };
  /** Fills `out` from a row's pixels, starting at pixel `first`. */
  pick(out: Float32Array, row: Uint8Array, first: number): void;
}

/** Thrown at a pixel that should be grey and is not. */
export class ColouredPixel extends Error {}

/** What a pixel gives in place of a sample if it is not in the palette. */
const UNLISTED = COLOURED - 1;

/** The highest value of a channel. */
export function topOf({ indexed, depth }: PngHeader): number {
  return indexed ? 255 : 2 ** depth - 1;
}

/** Whether any pixel can be transparent. */
export function hasAlpha({ channels, chunks }: PngHeader): boolean {
  return channels % 2 === 0 || chunks.has("tRNS");
}

/** Whether the pixels are 8-bit colours. Optimisers give a tile with few of them a palette. */
export function holdsRgbCode({ indexed, depth, channels }: PngHeader): boolean {
  return indexed || (depth === 8 && channels > 2);
}

/** Unpacks pixels for `sampleOf`. 16-bit grey needs no choice, and is taken as it is. */
export function pickerFor(bytes: Bytes, header: PngHeader, sampleOf: Chooser): Picker {
  const { depth, channels, indexed, chunks } = header;
  const top = topOf(header);
  const transparency = channels % 2 ? chunks.get("tRNS") : undefined;
  if (transparency && !indexed && transparency.length !== 2 * channels) {
    throw damaged(bytes, "its tRNS chunk has the wrong length");
  }
  if (depth === 16 && channels === 1) {
    const hole = transparency && viewOf(transparency).getUint16(0);
    // Unless it is alpha that is asked for.
    if (hole === undefined || Number.isNaN(sampleOf(hole, hole, hole, 0))) {
      const pick: Picker["pick"] = (out, row, first) => pickGrey16(out, row, first, hole ?? -1);
      return { solid: hole === undefined, plain: { hole }, pick };
    }
  }

  const keyAt = (k: number) =>
    transparency && !indexed ? viewOf(transparency).getUint16(2 * (k % channels)) & top : -1;
  const [keyRed, keyGreen, keyBlue] = [0, 1, 2].map(keyAt);
  const refusal = (fault: number) =>
    fault === UNLISTED ? damaged(bytes, "a pixel is not in its palette") : new ColouredPixel();

  if (channels === 1 && depth < 16) {
    const table = indexed
      ? paletteSamples(bytes, header, sampleOf)
      : Float32Array.from({ length: top + 1 }, (_, v) => sampleOf(v, v, v, v === keyRed ? 0 : top));
    return {
      solid: table.every((sample) => sample >= 0),
      pick(out, row, first) {
        for (let i = 0; i < out.length; i++) {
          if ((out[i] = table[valueAt(row, first + i, depth)]) < 0) throw refusal(out[i]);
        }
      },
    };
  }
  const step = channels > 2 ? 1 : 0;
  return {
    pick(out, row, first) {
      for (let i = 0, at = first * channels; i < out.length; i++, at += channels) {
        const red = valueAt(row, at, depth);
        const green = valueAt(row, at + step, depth);
        const blue = valueAt(row, at + 2 * step, depth);
        const keyed = red === keyRed && green === keyGreen && blue === keyBlue;
        const alpha = channels % 2 === 0 ? valueAt(row, at + channels - 1, depth) : keyed ? 0 : top;
        if ((out[i] = sampleOf(red, green, blue, alpha)) < 0) throw refusal(out[i]);
      }
    },
  };
}

function paletteSamples(
  bytes: Bytes,
  { depth, chunks }: PngHeader,
  sampleOf: Chooser,
): Float32Array {
  const palette = chunks.get("PLTE");
  if (!palette || palette.length % 3) throw damaged(bytes, "its palette is missing or malformed");
  return Float32Array.from({ length: 2 ** depth }, (_, index) => {
    if (3 * index >= palette.length) return UNLISTED;
    const [red, green, blue] = palette.subarray(3 * index);
    return sampleOf(red, green, blue, chunks.get("tRNS")?.[index] ?? 255);
  });
}

function pickGrey16(out: Float32Array, row: Uint8Array, first: number, hole: number): void {
  const view = viewOf(row);
  for (let i = 0, count = out.length; i < count; i++) {
    const sample = view.getUint16(2 * (first + i));
    out[i] = sample === hole ? NaN : sample;
  }
}

function valueAt(row: Uint8Array, index: number, depth: number): number {
  if (depth === 8) return row[index];
  if (depth === 16) return row[2 * index] << 8 | row[2 * index + 1];
  const bit = index * depth;
  return row[bit >> 3] >> 8 - depth - (bit & 7) & (1 << depth) - 1;
}
