import { scratchBytes } from "../../../lib/core/scratch.ts";
import { hotLoop } from "../../../lib/core/hot_loop.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import type { Pair } from "../../../lib/core/grid.ts";

/** A palette, and how to mix each colour from two of its entries. */
export interface DitherPalette {
  palette: number[][];
  /**
   * For each colour of 7 bits a channel: the nearest entry, a second one and its share, a byte
   * each, or 0 until some thread needs it. All threads find the same, so they need no lock.
   */
  mixes: Int32Array;
}

const COLOURS = 2 ** 21;
/** Bayer's matrix, for ordered dithering. Unlike error diffusion, it holds still between frames. */
const THRESHOLDS = Uint8Array.of(0, 2, 3, 1);
const KNOWN = 1 << 24;

const indexBytes = scratchBytes();

/** A dither palette with no mix worked out yet. */
export function ditherPaletteOf(palette: number[][], { borrow }: Tools): DitherPalette {
  return { palette, mixes: new Int32Array(borrow(4 * COLOURS), 0, COLOURS).fill(0) };
}

/** The palette's entry for each pixel. The next call on this thread overwrites them. */
export const dither: (pixels: Uint8Array, size: Pair, inks: DitherPalette) => Uint8Array = hotLoop(
  (pixels, [width, height], { palette, mixes }) => {
    const indices = indexBytes(width * height);
    const entries = Uint8Array.from(palette.flat());
    for (let y = 0, i = 0, k = 0; y < height; y++) {
      for (let x = 0; x < width; x++, i++, k += 3) {
        const key = pixels[k] >> 1 << 14 | pixels[k + 1] >> 1 << 7 | pixels[k + 2] >> 1;
        const mix = mixes[key] ||= findMix(key, entries);
        indices[i] = (mix >> 16 & 255) > THRESHOLDS[(y & 1) << 1 | x & 1] ? mix >> 8 : mix;
      }
    }
    return indices;
  },
);

function findMix(key: number, entries: Uint8Array): number {
  const red = 2 * (key >> 14) + 0.5, green = 2 * (key >> 7 & 127) + 0.5;
  const blue = 2 * (key & 127) + 0.5;
  let nearest = 0, least = Infinity;
  for (let k = 0; k < entries.length; k += 3) {
    const r = red - entries[k], g = green - entries[k + 1], b = blue - entries[k + 2];
    if (r * r + g * g + b * b < least) [nearest, least] = [k, r * r + g * g + b * b];
  }
  const r0 = entries[nearest], g0 = entries[nearest + 1], b0 = entries[nearest + 2];
  let second = 0, quarters = 0;
  // A pattern costs bytes, so it has to be clearly nearer than the plain entry.
  least -= 1.5;
  for (let k = 0; k < entries.length; k += 3) {
    const dr = entries[k] - r0, dg = entries[k + 1] - g0, db = entries[k + 2] - b0;
    // Entries far apart would show as grain.
    const grain = 0.012 * (dr * dr + dg * dg + db * db);
    for (let share = 1; share <= 2 && grain < least; share++) {
      const r = red - r0 - dr * share / 4, g = green - g0 - dg * share / 4;
      const b = blue - b0 - db * share / 4;
      const error = r * r + g * g + b * b + grain;
      if (error < least) [second, quarters, least] = [k, share, error];
    }
  }
  return KNOWN | quarters << 16 | second / 3 << 8 | nearest / 3;
}
