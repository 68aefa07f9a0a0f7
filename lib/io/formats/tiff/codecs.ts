import type { Expander } from "../../../core/compression.ts";
import { lazy } from "../../../core/lazy.ts";
import { loadZlib, zlib } from "../zlib.ts";
import { expandLzw } from "./lzw.ts";

/** One kind of compression. Each piece that it gives is valid until the next is asked for. */
interface Codec {
  /** Whether the predictor tag applies to it. */
  predicts: boolean;
  /** Expands a block that is in memory, and should come to `size` bytes. */
  whole(packed: Uint8Array, size: number): Iterable<Uint8Array>;
  /** Expands a block that is too large for that. */
  stream(chunks: Iterable<Uint8Array>): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

const DEFLATE = codecOf(() => zlib().inflate);

let scriptZstd: Expander | undefined;

/** The compressions that are read, by their code. */
export const CODECS: Record<number, Codec> = {
  1: own((chunks) => chunks, false),
  5: own(expandLzw, true),
  8: DEFLATE,
  32773: own(expandPackBits, false),
  32946: DEFLATE,
  50000: codecOf(() => zlib().zstd ?? scriptZstd!),
};

/** LERC's blocks are no stream of bytes, so lerc.ts decodes them. */
export const LERC = 34887;

/** The compression that may be laid over a LERC block, by its number in LERC's tag. */
export const LERC_PACKINGS = [1, 8, 50000];

/** The names of other compressions. */
export const UNREAD_CODECS: Record<number, string> = {
  2: "CCITT",
  3: "CCITT",
  4: "CCITT",
  6: "JPEG",
  7: "JPEG",
  34712: "JPEG 2000",
  34925: "LZMA",
  50001: "WebP",
  50002: "JPEG XL",
  52546: "JPEG XL",
};

/** Gets the codecs ready on this thread. */
export async function loadCodecs(): Promise<void> {
  await loadZlib();
  if (!zlib().zstd) {
    scriptZstd ??=
      (await lazy<typeof import("./fzstd.ts")>("lib/io/formats/tiff/fzstd.ts")).scriptZstd;
  }
}

function own(stream: (chunks: Iterable<Uint8Array>) => Iterable<Uint8Array>, predicts: boolean) {
  return { predicts, whole: (packed: Uint8Array) => stream([packed]), stream };
}

function codecOf(expander: () => Expander): Codec {
  return {
    predicts: true,
    // Some writers pad a block, but none by this much.
    whole: (packed, size) => [expander().whole(packed, { size, limit: 2 * size + 2 ** 16 })],
    stream: (chunks) => expander().stream(chunks),
  };
}

function* expandPackBits(chunks: Iterable<Uint8Array>): Generator<Uint8Array> {
  const out = new Uint8Array(2 ** 14);
  let filled = 0, literals = 0, repeats = 0;
  for (const chunk of chunks) {
    for (let i = 0; i < chunk.length; i++) {
      const byte = chunk[i];
      if (literals > 0) {
        out[filled++] = byte;
        literals--;
      } else if (repeats > 0) {
        out.fill(byte, filled, filled += repeats);
        repeats = 0;
      } else if (byte < 128) literals = byte + 1;
      else if (byte > 128) repeats = 257 - byte;
      if (filled > out.length - 128) {
        yield out.subarray(0, filled);
        filled = 0;
      }
    }
  }
  yield out.subarray(0, filled);
}
