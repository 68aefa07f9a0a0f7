// deno-lint-ignore-file no-process-global
// There is no static import of a built-in module, so that a bundle for browsers can hold this file.

import type { Transform } from "node:stream";
import type { Expander, Zlib } from "../core/compression.ts";

/** The native zlib of Deno, Node and Bun. */
export function systemZlib(): Zlib {
  const zlib = process.getBuiltinModule("node:zlib");
  const { Z_DEFAULT_STRATEGY, Z_FILTERED, Z_FINISH, Z_SYNC_FLUSH } = zlib.constants;
  return {
    deflate: (bytes, { level, filtered, piece }) =>
      (piece ? zlib.deflateRawSync : zlib.deflateSync)(bytes, {
        level,
        strategy: filtered ? Z_FILTERED : Z_DEFAULT_STRATEGY,
        finishFlush: piece ? Z_SYNC_FLUSH : Z_FINISH,
        // With room for all of it, nothing has to be joined.
        chunkSize: bytes.length + 1024,
      }),
    inflate: expander(zlib.inflateSync, zlib.createInflate),
    gunzip: (packed, { limit, partial }) =>
      zlib.gunzipSync(packed, {
        maxOutputLength: limit,
        finishFlush: partial ? Z_SYNC_FLUSH : Z_FINISH,
      }),
    gunzipStream: expander(zlib.gunzipSync, zlib.createGunzip).stream,
    // Node has it from version 22.15.
    zstd: "zstdDecompressSync" in zlib
      ? expander(zlib.zstdDecompressSync, zlib.createZstdDecompress)
      : undefined,
    crc32: zlib.crc32,
  };
}

function expander(
  expand: (packed: Uint8Array, options: object) => Uint8Array,
  create: (options: object) => Transform,
): Expander {
  return {
    whole: (packed, { size, limit }) =>
      expand(packed, { chunkSize: size + 64, maxOutputLength: limit }),
    async *stream(chunks) {
      const { Readable } = process.getBuiltinModule("node:stream");
      const source = Readable.from(chunks, { highWaterMark: 1 });
      const expanded = create({ chunkSize: 2 ** 18 });
      source.on("error", (error) => expanded.destroy(error)).pipe(expanded);
      try {
        // Not as Buffers, whose `subarray` is slower.
        for await (const { buffer, byteOffset, length } of expanded) {
          yield new Uint8Array(buffer, byteOffset, length);
        }
      } finally {
        source.destroy();
      }
    },
  };
}
