import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";
import { checkSize, MAX_FILE_CELLS } from "../../../core/grid.ts";
import { counted, quote } from "../../../core/text.ts";
import { crc32 } from "../zlib.ts";
import { SIGNATURE } from "./encode.ts";
import { MARK } from "./calibration.ts";

/** What a PNG says before its image data. */
export interface PngHeader {
  width: number;
  height: number;
  depth: number;
  /** The samples in a pixel. A palette image has one. */
  channels: number;
  indexed: boolean;
  interlaced: boolean;
  /** The data of the small chunks that bear on heights, by type. */
  chunks: Map<string, Uint8Array>;
  /** The name of the code that its colours hold heights in, if a text chunk gives one. */
  mark?: string;
}

interface Chunk {
  type: string;
  /** Where its data lies. */
  start: number;
  length: number;
}

/** By colour type: the samples in a pixel, and the depths allowed. */
const COLOUR_TYPES: Record<number, [number, number[]]> = {
  0: [1, [1, 2, 4, 8, 16]],
  2: [3, [8, 16]],
  3: [1, [1, 2, 4, 8]],
  4: [2, [8, 16]],
  6: [4, [8, 16]],
};
const KEPT = ["IHDR", "PLTE", "tRNS", "pCAL", "sCAL"];
const PIECE = 2 ** 18;
/** Deflate cannot shrink anything by more than this. */
const MOST_COMPRESSION = 1032;

/** The error for a PNG that breaks the format's rules. */
export function damaged({ label }: Bytes, problem: string): DrumlinError {
  return new DrumlinError(`${label} is a damaged PNG: ${problem}`);
}

/** Reads the header, and checks the structure and the CRCs of the whole file. */
export async function readHeader(bytes: Bytes, breathe: () => Promise<void>): Promise<PngHeader> {
  if (bytes.at(0, 8).some((byte, i) => byte !== SIGNATURE[i])) {
    throw new DrumlinError(`${bytes.label} is not a PNG: it does not start with the signature`);
  }
  let header: PngHeader | undefined;
  let compressed = 0, breathAt = 0;
  for (const chunk of chunksOf(bytes)) {
    const { type, start, length } = chunk;
    if (!header && type !== "IHDR") throw damaged(bytes, `it starts with ${type}, not IHDR`);
    if (type === "IDAT" || KEPT.includes(type)) checkCrc(bytes, chunk);
    else if (/^[A-Z]/.test(type)) throw damaged(bytes, `it has an unknown vital chunk, ${type}`);
    if (type === "IDAT") compressed += length;
    else if (KEPT.includes(type)) {
      if (length > PIECE) throw damaged(bytes, `its ${type} chunk is too long`);
      if (header?.chunks.has(type)) throw damaged(bytes, `it has two ${type} chunks`);
      header ??= parseHeader(bytes, bytes.at(start, length));
      header.chunks.set(type, new Uint8Array(bytes.at(start, length)));
    }
    if (header && type === "tEXt") {
      const text = String.fromCharCode(...bytes.at(start, Math.min(length, 64)));
      if (text.startsWith(MARK)) {
        checkCrc(bytes, chunk);
        header.mark = text.slice(MARK.length);
      }
    }
    if (start > breathAt) {
      breathAt = start + PIECE;
      await breathe();
    }
  }
  if (!header || compressed === 0) throw damaged(bytes, "it has no image data");
  const { width, height, depth, channels } = header;
  if (width * height * channels * depth / 8 > compressed * MOST_COMPRESSION) {
    const data = counted(compressed, "byte");
    throw damaged(bytes, `its ${data} of image data cannot hold ${width} × ${height} cells`);
  }
  return header;
}

/** The compressed image data, in pieces of a handy size however the file has cut it up. */
export function* imageData(bytes: Bytes): Generator<Uint8Array> {
  let piece = new Uint8Array(PIECE);
  let filled = 0;
  for (const { type, start, length } of chunksOf(bytes)) {
    for (let done = 0; type === "IDAT" && done < length;) {
      const part = bytes.at(start + done, Math.min(length - done, PIECE - filled));
      piece.set(part, filled);
      done += part.length;
      filled += part.length;
      if (filled < PIECE) continue;
      yield piece;
      [piece, filled] = [new Uint8Array(PIECE), 0];
    }
  }
  yield piece.subarray(0, filled);
}

/** The chunks before IEND. */
function* chunksOf(bytes: Bytes): Generator<Chunk> {
  for (let start = 16; start + 4 <= bytes.length;) {
    const head = bytes.at(start - 8, 8);
    const length = viewOf(head).getUint32(0);
    const type = String.fromCharCode(head[4], head[5], head[6], head[7]);
    if (!/^[a-z]{4}$/i.test(type)) throw damaged(bytes, `${quote(type)} is no chunk's name`);
    if (type === "IEND") return;
    if (start + length + 4 > bytes.length) break;
    yield { type, start, length };
    start += length + 12;
  }
  throw new DrumlinError(`${bytes.label} is cut off after ${counted(bytes.length, "byte")}`);
}

function checkCrc(bytes: Bytes, { type, start, length }: Chunk): void {
  const end = start + length;
  let crc = 0;
  for (let at = start - 4; at < end; at += PIECE) {
    crc = crc32(bytes.at(at, Math.min(PIECE, end - at)), crc);
  }
  if (crc !== viewOf(bytes.at(end, 4)).getUint32(0)) {
    throw damaged(bytes, `its ${type} chunk fails its checksum`);
  }
}

function parseHeader(bytes: Bytes, data: Uint8Array): PngHeader {
  if (data.length !== 13) throw damaged(bytes, "its header has the wrong length");
  const [width, height] = [0, 4].map((at) => viewOf(data).getUint32(at));
  const [depth, colourType, compression, filter, interlace] = data.subarray(8);
  const [channels, depths] = COLOUR_TYPES[colourType] ?? [];
  if (!depths?.includes(depth)) {
    throw damaged(bytes, `there is no colour type ${colourType} with ${depth} bits`);
  }
  if (compression || filter || interlace > 1) throw damaged(bytes, "it names an unknown method");
  if (width === 0 || height === 0) throw damaged(bytes, `its size is ${width} × ${height}`);
  checkSize({ width, height }, DrumlinError, MAX_FILE_CELLS);
  const [indexed, interlaced] = [colourType === 3, interlace === 1];
  return { width, height, depth, channels, indexed, interlaced, chunks: new Map() };
}
