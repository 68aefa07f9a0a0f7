// Compression in JavaScript, for a host that has none of its own.

import { Deflate, Inflate, Z_FILTERED, Z_FINISH, Z_SYNC_FLUSH } from "npm:pako@3.0.3";
import type { Zlib } from "../../core/compression.ts";
import { concat } from "../files/content.ts";

const ZLIB_WINDOW = 15, GZIP_WINDOW = 15 + 16;

/** A stream is fed this many bytes at a time, which expand to 4 MiB at most. */
const FEED = 2 ** 12;

/** Pako, as a `Zlib`. */
export const scriptZlib: Zlib = {
  deflate(bytes, { level, filtered, piece }) {
    const deflate = new Deflate({ level, raw: !!piece, strategy: filtered ? Z_FILTERED : 0 });
    const pieces: Uint8Array[] = [];
    deflate.onData = (data) => pieces.push(data);
    deflate.push(bytes, piece ? Z_SYNC_FLUSH : Z_FINISH);
    return concat(pieces);
  },
  inflate: {
    whole: (packed, { limit }) => inflated(packed, ZLIB_WINDOW, limit),
    async *stream(chunks) {
      const inflate = new Inflate({ windowBits: ZLIB_WINDOW });
      const pieces: Uint8Array[] = [];
      inflate.onData = (data) => pieces.push(data);
      for (const chunk of chunks) {
        for (let at = 0; at < chunk.length; at += FEED) {
          if (!inflate.push(chunk.subarray(at, at + FEED), Z_SYNC_FLUSH)) {
            throw new Error(inflate.msg);
          }
          yield* pieces.splice(0);
          if (inflate.ended) return;
        }
      }
      throw new Error("unexpected end of file");
    },
  },
  gunzip: (packed, { limit, partial }) => inflated(packed, GZIP_WINDOW, limit, partial),
  async *gunzipStream(chunks) {
    const pieces: Uint8Array[] = [];
    let inflate: Inflate | undefined;
    for (const chunk of chunks) {
      for (let at = 0; at < chunk.length; at += FEED) {
        // Pako goes on to the next member by itself, but only within one push. Zeros are padding.
        if (inflate?.ended && chunk[at] === 0) return;
        if (!inflate || inflate.ended) inflate = new Inflate({ windowBits: GZIP_WINDOW });
        inflate.onData = (data) => pieces.push(data);
        if (!inflate.push(chunk.subarray(at, at + FEED), Z_SYNC_FLUSH)) {
          throw new Error(inflate.msg);
        }
        yield* pieces.splice(0);
      }
    }
    if (!inflate?.ended) throw new Error("unexpected end of file");
  },
};

function inflated(packed: Uint8Array, windowBits: number, limit = Infinity, partial = false) {
  const inflate = new Inflate({ windowBits });
  const pieces: Uint8Array[] = [];
  let length = 0;
  inflate.onData = (data) => {
    if ((length += data.length) > limit) throw new RangeError(`it has more than ${limit} bytes`);
    pieces.push(data);
  };
  if (!inflate.push(packed, Z_SYNC_FLUSH)) throw new Error(inflate.msg);
  if (!inflate.ended && !partial) throw new Error("unexpected end of file");
  return concat(pieces);
}
