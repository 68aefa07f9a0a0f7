// Zstandard in JavaScript, for a host that has none of its own.

import { Decompress } from "npm:fzstd@0.1.1";
import type { Expander } from "../../../core/compression.ts";
import { concat } from "../../files/content.ts";

/** The package is fed this many bytes at a time, which expand to 8 MiB at most. */
const FEED = 2 ** 8;

/** The most history that a frame may ask for, as in the reference decoder. */
const MAX_WINDOW = 2 ** 27;

/** Fzstd, as an `Expander`. */
export const scriptZstd: Expander = {
  whole(packed, { limit }) {
    const pieces = [];
    let length = 0;
    for (const piece of expanded([packed])) {
      if ((length += piece.length) > limit) throw new RangeError(`it has more than ${limit} bytes`);
      pieces.push(piece);
    }
    return concat(pieces);
  },
  async *stream(chunks) {
    yield* expanded(chunks);
  },
};

function* expanded(chunks: Iterable<Uint8Array>): Generator<Uint8Array> {
  const pieces: Uint8Array[] = [];
  const stream = new Decompress((piece) => pieces.push(piece));
  let checked = false;
  for (const chunk of chunks) {
    if (!checked && windowOf(chunk) > MAX_WINDOW) throw new Error("it asks for too much memory");
    checked = true;
    for (let at = 0; at < chunk.length; at += FEED) {
      stream.push(chunk.slice(at, at + FEED));
      yield* pieces.splice(0);
    }
  }
  stream.push(new Uint8Array(), true);
  yield* pieces;
}

/** About the history that a frame's header asks for, which the package allocates unchecked. */
function windowOf(frame: Uint8Array): number {
  const flags = frame[4], oneSegment = flags & 32;
  if (!oneSegment) return 2 ** (10 + (frame[5] >> 3));
  const at = 5 + [0, 1, 2, 4][flags & 3];
  return frame.subarray(at, at + 2 ** (flags >> 6)).reduceRight((sum, byte) => 256 * sum + byte, 0);
}
