// A private PNG chunk, right after the header, in every web tile that we write.
//
// Browsers multiply colours by alpha, so a transparent pixel of Terrain-RGB is a pit of -10,000 m.
// Holes are therefore opaque, and this chunk lists them: a bit for each pixel, row by row, lowest
// bit first, in zlib. With no holes it is empty. Its name tells editors to drop it with the pixels.

import { DrumlinError, messageOf } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { concat, viewOf } from "../../files/content.ts";
import type { Field } from "../../../core/field.ts";
import { chunk } from "./encode.ts";
import { crc32, zlib } from "../zlib.ts";

const TYPE = "drUM";

/** Where a PNG's header ends. */
const START = 33;

/** The bytes of a file that `isMarked` needs. */
export const MARK_END = START + 8;

/** A PNG with the mark, which lists the holes among `heights`. Await `loadZlib` first. */
export function marked(png: Uint8Array, heights?: Float32Array): Uint8Array {
  const data = heights?.includes(NaN) ? [zlib().deflate(holeBits(heights), { level: 6 })] : [];
  return concat([png.subarray(0, START), chunk(TYPE, ...data), png.subarray(START)]);
}

/** Whether a file that starts with these bytes is a web tile of ours. */
export function isMarked(start: Uint8Array): boolean {
  return String.fromCharCode(...start.subarray(START + 4, MARK_END)) === TYPE;
}

/** Gives the function that makes a tile's listed holes in a field, if it lists any. */
export function listedHoles(
  bytes: Bytes,
  { width, height }: { width: number; height: number },
): ((out: Field) => void) | undefined {
  if (!isMarked(bytes.at(0, MARK_END))) return undefined;
  const length = viewOf(bytes.at(START, 4)).getUint32(0), size = Math.ceil(width * height / 8);
  if (length === 0) return undefined;
  let bits: Uint8Array;
  try {
    const body = bytes.at(START + 4, length + 8);
    if (crc32(body.subarray(0, -4)) !== viewOf(body).getUint32(length + 4)) {
      throw new Error("it fails its checksum");
    }
    bits = zlib().inflate.whole(body.subarray(4, -4), { size, limit: size });
    if (bits.length !== size) throw new Error("it is too short");
  } catch (error) {
    throw new DrumlinError(`${bytes.label} has a damaged list of holes: ${messageOf(error)}`);
  }
  return (out) => {
    for (let y = out.y, k = 0; y < out.y + out.height; y++) {
      for (let at = y * width + out.x, end = at + out.width; at < end; at++, k++) {
        if (bits[at >>> 3] >> (at & 7) & 1) out.data[k] = NaN;
      }
    }
  };
}

function holeBits(heights: Float32Array): Uint8Array {
  const bits = new Uint8Array(Math.ceil(heights.length / 8));
  for (let k = 0; k < heights.length; k++) {
    if (Number.isNaN(heights[k])) bits[k >> 3] |= 1 << (k & 7);
  }
  return bits;
}
