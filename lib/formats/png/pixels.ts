import { UsageError } from "../../errors.ts";
import { type Bytes, viewOf } from "../../files/bytes.ts";
import type { Channel } from "../format.ts";
import { damaged, type Header } from "./chunks.ts";

/** Gets one sample out of each pixel. */
export interface Picker {
  /** The highest sample. */
  top: number;
  /** True if no pixel can be a hole, or be refused for its colour. */
  solid: boolean;
  /** Fills `out` from a row's pixels, starting at pixel `first`. */
  pick(out: Float32Array, row: Uint8Array, first: number): void;
}

/** Channels may differ by this share of the scale, from dithering or lossy tools, and be grey. */
const COLOUR_NOISE = 4 / 255;

/** What a pixel gives in place of a sample if it is coloured, or is not in the palette. */
const COLOURED = -1;
const UNLISTED = -2;

/** Chooses how pixels become samples. Without a channel, the image must be grey. */
export function pickerFor(bytes: Bytes, header: Header, channel?: Channel): Picker {
  const { depth, channels, indexed, chunks } = header;
  const top = indexed ? 255 : 2 ** depth - 1;
  const transparency = channels % 2 ? chunks.get("tRNS") : undefined;
  const opaque = channels % 2 === 1 && !transparency;
  if (channel === "alpha" && opaque) throw new UsageError(`${bytes.label} has no alpha channel`);
  if (transparency && !indexed && transparency.length !== 2 * channels) {
    throw damaged(bytes, "its tRNS chunk has the wrong length");
  }
  if (depth === 16 && channels === 1 && opaque) return { top, solid: true, pick: pickGrey16 };

  const sampleOf = chooser(channel, top);
  const keyAt = (k: number) =>
    transparency && !indexed ? viewOf(transparency).getUint16(2 * (k % channels)) & top : -1;
  const [keyRed, keyGreen, keyBlue] = [0, 1, 2].map(keyAt);
  const refusal = (fault: number) =>
    fault === UNLISTED ? damaged(bytes, "a pixel is not in its palette") : new UsageError(
      `${bytes.label} is in colour, so its heights are unclear; ` +
        "if one channel holds them, name it with --channel red, green, blue or alpha",
    );

  if (channels === 1) {
    const table = indexed
      ? paletteSamples(bytes, header, sampleOf)
      : Float32Array.from({ length: top + 1 }, (_, v) => sampleOf(v, v, v, v === keyRed ? 0 : top));
    return {
      top,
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
    top,
    solid: channel === "alpha" || (opaque && channel !== undefined),
    pick(out, row, first) {
      for (let i = 0, at = first * channels; i < out.length; i++, at += channels) {
        const red = valueAt(row, at, depth);
        const green = valueAt(row, at + step, depth);
        const blue = valueAt(row, at + 2 * step, depth);
        const keyed = red === keyRed && green === keyGreen && blue === keyBlue;
        const alpha = channels !== 3 ? valueAt(row, at + channels - 1, depth) : keyed ? 0 : top;
        if ((out[i] = sampleOf(red, green, blue, alpha)) < 0) throw refusal(out[i]);
      }
    },
  };
}

type Chooser = (red: number, green: number, blue: number, alpha: number) => number;

function chooser(channel: Channel | undefined, top: number): Chooser {
  const noise = Math.round(top * COLOUR_NOISE);
  return (red, green, blue, alpha) => {
    if (channel === "alpha") return alpha;
    if (alpha === 0) return NaN;
    if (channel) return channel === "red" ? red : channel === "green" ? green : blue;
    return Math.max(red, green, blue) - Math.min(red, green, blue) > noise ? COLOURED : red;
  };
}

function paletteSamples(bytes: Bytes, { depth, chunks }: Header, sampleOf: Chooser): Float32Array {
  const palette = chunks.get("PLTE");
  if (!palette || palette.length % 3) throw damaged(bytes, "its palette is missing or malformed");
  return Float32Array.from({ length: 2 ** depth }, (_, index) => {
    if (3 * index >= palette.length) return UNLISTED;
    const [red, green, blue] = palette.subarray(3 * index);
    return sampleOf(red, green, blue, chunks.get("tRNS")?.[index] ?? 255);
  });
}

function pickGrey16(out: Float32Array, row: Uint8Array, first: number): void {
  const view = viewOf(row);
  for (let i = 0, count = out.length; i < count; i++) out[i] = view.getUint16(2 * (first + i));
}

function valueAt(row: Uint8Array, index: number, depth: number): number {
  if (depth === 8) return row[index];
  if (depth === 16) return row[2 * index] << 8 | row[2 * index + 1];
  const bit = index * depth;
  return row[bit >> 3] >> 8 - depth - (bit & 7) & (1 << depth) - 1;
}
