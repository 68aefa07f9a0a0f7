import {
  bytesPerRow,
  checksumWith,
  joinPng,
  packRows,
  type Piece,
  type PngLayout,
} from "../../../lib/io/formats/png/encode.ts";
import { withZlib } from "../../../lib/io/formats/zlib.ts";
import { viewOf } from "../../../lib/io/files/content.ts";
import type { Tools } from "../../../lib/core/definition.ts";
import { encodedFrames, fitFrames, type FrameKernel, frameKernel } from "./batches.ts";
import type { FrameSource, Motion } from "./frame_source.ts";

/** A slot holds the two halves of the checksum, and then the deflated rows. */
const CHECKSUM_BYTES = 4;

/** A larger frame is compressed in pieces, as that takes three times their memory. */
const PIECE_BYTES = 3 * 2 ** 18;

/** Each frame as the content of a PNG file. Use one up before taking the next. */
export async function* pngFrames(
  source: FrameSource,
  motion: Motion,
  tools: Tools,
): AsyncGenerator<AsyncIterable<Uint8Array>> {
  const [width, height] = motion.size;
  const layout: PngLayout = { width, height, depth: 8, channels: 3 };
  const length = height * (3 * width + 1);
  // Deflate makes what it cannot shrink at most an eighth longer.
  const room = 1024 + Math.ceil(1.15 * length);
  const threads = fitFrames(motion.size, room + 3 * Math.min(length, PIECE_BYTES), tools);
  const format = { encoding: encodingPng, settings: layout, room, threads };
  for await (const slot of encodedFrames(source, motion, format, tools)) {
    const checksum: [number, number] = [viewOf(slot).getUint16(0), viewOf(slot).getUint16(2)];
    yield joinPng(layout, [{ deflated: slot.subarray(CHECKSUM_BYTES), checksum, length }]);
  }
}

/** Draws a frame and compresses its rows. */
export const encodingPng: FrameKernel<PngLayout> = withZlib(frameKernel(
  import.meta.url,
  (slot, pixels, layout) => {
    const stride = bytesPerRow(layout), step = stride * Math.floor(PIECE_BYTES / stride);
    let checksum: Piece["checksum"] = [0, 0], length = CHECKSUM_BYTES;
    for (let at = 0; at < pixels.length; at += step) {
      const piece = packRows(pixels.subarray(at, at + step), layout);
      checksum = checksumWith(checksum, piece);
      slot.set(piece.deflated, length);
      length += piece.deflated.length;
    }
    checksum.forEach((half, k) => viewOf(slot).setUint16(2 * k, half));
    return length;
  },
));
