import { hotLoop } from "../../../core/hot_loop.ts";
import { encoder } from "../encoder.ts";
import type { MapToWrite } from "../format.ts";
import { scratchBytes } from "../../../core/scratch.ts";
import { loadZlib, withZlib, zlib } from "../zlib.ts";

/**
 * A compressed strip or, where a band ends within a strip, some of its rows as yet uncompressed.
 */
type StripPiece = { strip: Uint8Array } | { rows: Uint8Array };

const STRIP_BYTES = 2 ** 18;
const STRIPS_IN_BAND = 2;
const QUIET_NAN = 0x7fc00000;

const stripMemory = scratchBytes();

/** The rows in a strip. It depends on the width alone, so any number of threads gives one file. */
export function rowsPerStrip(width: number): number {
  return 2 ** Math.max(0, Math.floor(Math.log2(STRIP_BYTES / 4 / width)));
}

/** A terrain's strips of floats, predicted and deflated, from the top. */
export async function* stripsOf({ grid, encode }: MapToWrite): AsyncGenerator<Uint8Array> {
  await loadZlib();
  const rows = rowsPerStrip(grid.width);
  const cut = new Uint8Array(4 * grid.width * rows);
  let filled = 0;
  const strips = cut.length > STRIP_BYTES ? 1 : STRIPS_IN_BAND;
  for await (const parts of encode(encodingTiff, rows, strips * rows)) {
    for (const part of parts) {
      if ("strip" in part) {
        yield part.strip;
        continue;
      }
      cut.set(part.rows, filled);
      filled = (filled + part.rows.length) % cut.length;
      if (filled === 0) yield compress(cut);
    }
  }
  if (filled > 0) yield compress(cut.subarray(0, filled));
}

/** Cuts a band into the file's strips. */
export const encodingTiff = withZlib(encoder(import.meta.url, (band, samplesOf, rows: number) => {
  const stride = 4 * band.width;
  const parts: StripPiece[] = [];
  for (let j = 0; j < band.height;) {
    const count = Math.min(rows - (band.y + j) % rows, band.height - j);
    const bytes = stripMemory(count * stride);
    for (let at = 0; at < bytes.length; at += stride) {
      const samples = samplesOf(j++);
      const words = new Int32Array(samples.buffer, samples.byteOffset, samples.length);
      predict(bytes.subarray(at, at + stride), words);
    }
    parts.push(count === rows ? { strip: compress(bytes) } : { rows: bytes.slice() });
  }
  return parts;
}));

function compress(bytes: Uint8Array): Uint8Array {
  return new Uint8Array(zlib().deflate(bytes, { level: 6 }));
}

/** The floating-point predictor: a row's highest bytes first, each less the one before. */
const predict = hotLoop((out: Uint8Array, words: Int32Array) => {
  const count = words.length;
  // Each run of bytes goes on from the last byte of the run before it.
  let before = plain(words[count - 1]) >>> 8;
  for (let i = 0; i < count; i++) {
    const word = plain(words[i]);
    out[i] = (word >> 24) - (before >> 24);
    out[count + i] = (word >> 16) - (before >> 16);
    out[2 * count + i] = (word >> 8) - (before >> 8);
    out[3 * count + i] = word - before;
    before = word;
  }
});

/** Gives NaNs one bit pattern, so that the file's bytes do not depend on how they arose. */
function plain(word: number): number {
  return (word & 0x7fffffff) > 0x7f800000 ? QUIET_NAN : word;
}
