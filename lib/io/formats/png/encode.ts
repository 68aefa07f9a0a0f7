import { discard } from "../../../engine/buffers.ts";
import { viewOf } from "../../files/content.ts";
import { hotLoop } from "../../../core/hot_loop.ts";
import { scratchBytes } from "../../../core/scratch.ts";
import { crc32, loadZlib, zlib } from "../zlib.ts";

/** The eight bytes that every PNG starts with. */
export const SIGNATURE: Uint8Array = Uint8Array.of(137, 80, 78, 71, 13, 10, 26, 10);

/** The shape of an image's samples. */
export interface PngLayout {
  width: number;
  height: number;
  depth: 8 | 16;
  /** Grey, grey and alpha, RGB, or RGBA. */
  channels: 1 | 2 | 3 | 4;
}

/** Some rows, compressed so that they can be joined to others. */
export interface Piece {
  deflated: Uint8Array;
  /** The Adler-32 sums and the length of the bytes before compression. */
  checksum: [number, number];
  length: number;
}

const COLOUR_TYPES = [0, 4, 2, 6];
const ADLER_BASE = 65521;
const SUB = 1;
const UP = 2;

const filteredBytes = scratchBytes();

/** The rows in a piece. It depends on the image alone, so any number of threads gives one file. */
export function rowsPerPiece(layout: PngLayout): number {
  const rowsIn = (bytes: number) => Math.floor(bytes / bytesPerRow(layout));
  // A piece's first row packs worse, so there are four unless they would take megabytes.
  return Math.max(1, rowsIn(2 ** 19), Math.min(4, rowsIn(2 ** 21)));
}

/** The bytes of one row's samples. */
export function bytesPerRow({ width, depth, channels }: PngLayout): number {
  return width * channels * depth / 8;
}

/** Filters and compresses whole rows of big-endian samples. Any thread can, after `loadZlib`. */
export function packRows(
  samples: Uint8Array | Uint8ClampedArray,
  layout: PngLayout,
  level = 2,
): Piece {
  const stride = bytesPerRow(layout);
  const pixel = stride / layout.width;
  const filtered = filteredBytes(samples.length / stride * (stride + 1));
  // The first row looks left rather than up, so that a piece needs no other.
  filtered[0] = SUB;
  for (let i = 0; i < stride; i++) {
    filtered[i + 1] = samples[i] - (i < pixel ? 0 : samples[i - pixel]);
  }
  const [source, target] = [viewOf(samples), viewOf(filtered)];
  for (let from = stride, to = stride + 1; from < samples.length; from += stride, to += stride) {
    filtered[to++] = UP;
    filterUp(target, to, source, from, stride);
  }
  const deflated = zlib().deflate(filtered, { level, piece: true });
  const piece = { deflated: new Uint8Array(deflated), checksum: adler(filtered) };
  discard(deflated);
  return { ...piece, length: filtered.length };
}

/** As `packRows`, for samples that nothing else needs. It frees them. */
export function packAndFree(samples: Uint8Array, layout: PngLayout): Piece {
  const piece = packRows(samples, layout);
  discard(samples);
  return piece;
}

/** The checksum of some bytes and a piece that follows them. */
export function checksumWith([a, b]: Piece["checksum"], next: Piece): Piece["checksum"] {
  const { checksum, length } = next;
  return [(a + checksum[0]) % ADLER_BASE, (b + a * length + checksum[1]) % ADLER_BASE];
}

/** Joins pieces, top to bottom, into a PNG file. `chunks` go before the image data. */
export async function* joinPng(
  layout: PngLayout,
  pieces: Iterable<Piece> | AsyncIterable<Piece>,
  chunks: readonly Uint8Array[] = [],
): AsyncGenerator<Uint8Array> {
  const { width, height, depth, channels } = layout;
  const format = Uint8Array.of(depth, COLOUR_TYPES[channels - 1], 0, 0, 0);
  await loadZlib();
  yield SIGNATURE;
  yield chunk("IHDR", uint32(width), uint32(height), format);
  yield* chunks;
  let zlibHeader = Uint8Array.of(0x78, 0x01);
  let sums: Piece["checksum"] = [1, 0];
  for await (const piece of pieces) {
    yield chunk("IDAT", zlibHeader, piece.deflated);
    zlibHeader = new Uint8Array();
    sums = checksumWith(sums, piece);
  }
  const emptyFinalBlock = Uint8Array.of(3, 0);
  yield chunk("IDAT", emptyFinalBlock, uint32(sums[1] * 65536 + sums[0]));
  yield chunk("IEND");
}

/** A chunk with its length and CRC. */
export function chunk(type: string, ...parts: Uint8Array[]): Uint8Array {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const bytes = new Uint8Array(length + 12);
  let at = 0;
  for (const part of [uint32(length), new TextEncoder().encode(type), ...parts]) {
    bytes.set(part, at);
    at += part.length;
  }
  bytes.set(uint32(crc32(bytes.subarray(4, at))), at);
  return bytes;
}

/** Four bytes, big-endian. */
export function uint32(value: number): Uint8Array {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}

const filterUp = hotLoop(
  (target: DataView, to: number, source: DataView, from: number, stride: number): void => {
    const up = from - stride | 0;
    let i = 0;
    for (const end = stride & ~3; i < end; i += 4) {
      const word = source.getInt32(from + i | 0, true), above = source.getInt32(up + i | 0, true);
      target.setInt32(to + i | 0, subtractBytes(word, above), true);
    }
    for (; i < stride; i++) {
      target.setUint8(to + i, source.getUint8(from + i) - source.getUint8(up + i));
    }
  },
);

/**
 * Subtracts each byte of `b` from the same byte of `a`, modulo 256, with no borrow between them.
 */
function subtractBytes(a: number, b: number): number {
  return (a | ~0x7f7f7f7f) - (b & 0x7f7f7f7f) ^ (a ^ ~b) & ~0x7f7f7f7f;
}

/** Adler-32's two sums, both started from 0 so that they can be added to those before. */
function adler(bytes: Uint8Array): [number, number] {
  // zlib gives its sums, which start from 1, only at the end of a stream. Level 0 just copies.
  const stored = zlib().deflate(bytes, { level: 0 });
  const [a, b] = [2, 4].map((back) => viewOf(stored).getUint16(stored.length - back) + ADLER_BASE);
  discard(stored);
  return [(a - 1) % ADLER_BASE, (b - bytes.length % ADLER_BASE) % ADLER_BASE];
}
