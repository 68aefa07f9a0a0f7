import { deflateSync } from "node:zlib";
import { chunk, SIGNATURE, uint32 } from "../../../../../lib/io/formats/png/encode.ts";

/** A PNG made by hand. `rows` are bytes, each with its filter type first; `data` replaces them. */
export function craft({ width, height = 1, depth = 8, type = 0, rows, data, chunks = [] }) {
  return new Uint8Array(Buffer.concat([
    SIGNATURE,
    chunk("IHDR", uint32(width), uint32(height), Uint8Array.of(depth, type, 0, 0, 0)),
    ...chunks,
    chunk("IDAT", data ?? deflateSync(Uint8Array.from(rows.flat()))),
    chunk("IEND"),
  ]));
}

/** The types of a PNG's chunks, each with its data as text. */
export function chunksIn(png) {
  const bytes = Buffer.from(png);
  const found = {};
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUint32BE(at)) {
    const end = at + 8 + bytes.readUint32BE(at);
    found[bytes.toString("latin1", at + 4, at + 8)] = bytes.toString("latin1", at + 8, end);
  }
  return found;
}
