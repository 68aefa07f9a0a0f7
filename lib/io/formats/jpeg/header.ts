import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";
import { counted } from "../../../core/text.ts";

/** What a JPEG says before its first scan. */
export interface JpegHeader {
  width: number;
  height: number;
  /** EXIF's number, from 1 to 8, for how viewers turn the stored pixels. */
  orientation: number;
  /** True if three components are red, green and blue themselves, not brightness and chroma. */
  plainRgb: boolean;
}

/** The most cells in a JPEG, which is decoded whole. */
const MAX_JPEG_CELLS = 2 ** 26;
const MAX_JPEG_BYTES = 2 ** 28;

const SCAN = 0xda, EXIF = 0xe1, ADOBE = 0xee;
/** Baseline, extended and progressive frames. The others are lossless or arithmetic. */
const FRAMES = [0xc0, 0xc1, 0xc2];
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];
const ORIENTATION_TAG = 0x112;

/** The error for a JPEG that breaks the format's rules. */
export function damaged({ label }: Bytes, problem: string): DrumlinError {
  return new DrumlinError(`${label} is a damaged JPEG: ${problem}`);
}

/** Reads the header, and refuses what the decoder would misread or take too much memory for. */
export function readHeader(bytes: Bytes): JpegHeader {
  if (latin1(bytes.at(0, 2)) !== "\xff\xd8") {
    throw new DrumlinError(`${bytes.label} is not a JPEG: it does not start with the signature`);
  }
  if (bytes.length > MAX_JPEG_BYTES) {
    throw unsupported(bytes, `is past the limit of ${MAX_JPEG_BYTES / 2 ** 20} MiB`);
  }
  let frame, orientation, transform;
  for (const { marker, data } of segmentsOf(bytes)) {
    if (OTHER_FRAMES.includes(marker)) throw unsupported(bytes, "is lossless or arithmetic-coded");
    if (FRAMES.includes(marker)) frame = parseFrame(bytes, data);
    if (marker === ADOBE && latin1(data.subarray(0, 5)) === "Adobe") transform = data[11];
    if (marker === EXIF && latin1(data.subarray(0, 5)) === "Exif\0") {
      orientation ??= orientationIn(viewOf(data.subarray(6)));
    }
  }
  if (!frame) throw damaged(bytes, "it has no frame");
  const { width, height, namedRgb } = frame;
  const plainRgb = transform === undefined ? namedRgb : transform === 0;
  return { width, height, orientation: orientation ?? 1, plainRgb };
}

function* segmentsOf(bytes: Bytes): Generator<{ marker: number; data: Uint8Array }> {
  for (let at = 2; at + 4 <= bytes.length;) {
    const [lead, marker, high, low] = bytes.at(at, 4);
    // Writers leave padding and stray bytes between segments.
    if (lead !== 0xff || marker === 0xff || marker === 0) {
      at++;
      continue;
    }
    if (marker === SCAN) return;
    const length = high << 8 | low;
    if (length < 2) throw damaged(bytes, "a segment has no length");
    if (at + 2 + length > bytes.length) break;
    yield { marker, data: bytes.at(at + 4, length - 2) };
    at += 2 + length;
  }
  throw new DrumlinError(`${bytes.label} is cut off after ${counted(bytes.length, "byte")}`);
}

function parseFrame(bytes: Bytes, data: Uint8Array) {
  const [depth, components] = [data[0], data[5]];
  if (data.length !== 6 + 3 * components) throw damaged(bytes, "its frame has the wrong length");
  const [height, width] = [1, 3].map((at) => viewOf(data).getUint16(at));
  const size = `${width} × ${height}`;
  if (depth !== 8) throw unsupported(bytes, `has ${depth}-bit samples`);
  if (components !== 1 && components !== 3) throw unsupported(bytes, "is neither grey nor RGB");
  if (width === 0 || height === 0) throw damaged(bytes, `its size is ${size}`);
  // Each block of 8 × 8 takes at least one bit.
  if (width * height > bytes.length * 8 * 64) {
    throw damaged(bytes, `its ${counted(bytes.length, "byte")} cannot hold ${size} cells`);
  }
  if (width * height > MAX_JPEG_CELLS) {
    throw unsupported(bytes, `has ${size} cells, past the limit of 8192 × 8192`);
  }
  return { width, height, namedRgb: String.fromCharCode(data[6], data[9], data[12]) === "RGB" };
}

/**
 * Looks in the first directory of EXIF's TIFF structure. Like viewers, it passes over a bad one.
 */
function orientationIn(tiff: DataView): number | undefined {
  if (tiff.byteLength < 8) return undefined;
  const little = tiff.getUint16(0) === 0x4949;
  const start = tiff.getUint32(4, little) + 2;
  if (start > tiff.byteLength) return undefined;
  const end = Math.min(tiff.byteLength, start + 12 * tiff.getUint16(start - 2, little));
  for (let at = start; at + 12 <= end; at += 12) {
    const value = tiff.getUint16(at + 8, little);
    if (tiff.getUint16(at, little) === ORIENTATION_TAG && value >= 1 && value <= 8) return value;
  }
}

function unsupported({ label }: Bytes, trait: string): DrumlinError {
  return new DrumlinError(`${label} is a JPEG that ${trait}; convert it to PNG or TIFF first`);
}

function latin1(bytes: Uint8Array): string {
  return String.fromCharCode(...bytes);
}
