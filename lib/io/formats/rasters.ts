import { DrumlinError } from "../../core/errors.ts";
import type { Bytes } from "../files/bytes.ts";
import { viewOf } from "../files/content.ts";
import type { Tools } from "../../core/definition.ts";
import { copyRegion, type Field, rowOf } from "../../core/field.ts";
import { between, checkSize, MAX_FILE_CELLS } from "../../core/grid.ts";
import { counted } from "../../core/text.ts";
import type { Raster } from "./format.ts";

/** A map's size in cells. */
export interface Size {
  width: number;
  height: number;
}

/** Samples of one size that lie in a file row after row. */
export interface RasterLayout extends Size {
  start: number;
  sampleBytes: number;
  /** The bytes from one sample and one row to the next, if there are others between them. */
  strides?: { sample: number; row: number };
  southFirst?: boolean;
  sampleAt(view: DataView, at: number): number;
}

/** The error for a file that breaks its format's rules. */
export function damaged({ label }: Pick<Bytes, "label">, problem: string): DrumlinError {
  return new DrumlinError(`${label} is damaged or cut off: ${problem}`);
}

/** A view of bytes that must be there. It is valid until the file is read again. */
export function viewAt(bytes: Bytes, start: number, length: number): DataView {
  if (!(start >= 0 && length >= 0 && start + length <= bytes.length)) {
    throw damaged(bytes, "it ends too soon");
  }
  return viewOf(bytes.at(start, length));
}

/** Some bytes as text, one to a character. */
export function textAt(bytes: Bytes, start: number, length: number): string {
  return new TextDecoder("latin1").decode(bytes.at(start, length));
}

/** Refuses a size that is no size, is past the limit, or has more cells than `room`. */
export function checkClaim(bytes: Bytes, { width, height }: Size, room = Infinity): void {
  if (![width, height].every((side) => Number.isInteger(side) && side > 0)) {
    throw damaged(bytes, `it gives its size as ${width} × ${height}`);
  }
  checkSize({ width, height }, DrumlinError, MAX_FILE_CELLS);
  if (width * height > room) {
    throw damaged(bytes, `${counted(bytes.length, "byte")} cannot hold ${width} × ${height} cells`);
  }
}

/** Why a file that cannot be read in strips takes memory, and what to do about it. */
export function heldWhole({ label }: Pick<Bytes, "label">): string {
  return `${label} has to be decoded whole (GeoTIFF, raw and non-interlaced PNG do not)`;
}

/** Counts the memory for decoding a whole map, or refuses it. Call it before that is taken. */
export function holdWhole(file: Pick<Bytes, "label">, size: Size, tools: Tools, perCell = 4): void {
  checkSize(size);
  tools.reserve(perCell * size.width * size.height, heldWhole(file));
}

/** Reads any region straight from the file. */
export function fromFile(bytes: Bytes, layout: RasterLayout): (out: Field) => void {
  const { width, height, start, sampleBytes, southFirst, sampleAt } = layout;
  const { sample: step, row: rowBytes } = layout.strides ??
    { sample: sampleBytes, row: width * sampleBytes };
  checkClaim(bytes, layout, (bytes.length - start) / sampleBytes);
  return (out) => {
    // In the file's own order, which is the way that it is buffered.
    for (let j = 0; j < out.height; j++) {
      const y = out.y + (southFirst ? out.height - 1 - j : j);
      const first = start + (southFirst ? height - 1 - y : y) * rowBytes + out.x * step;
      const view = viewAt(bytes, first, (out.width - 1) * step + sampleBytes);
      const row = rowOf(out, y);
      for (let i = 0; i < row.length; i++) row[i] = sampleAt(view, i * step);
    }
  };
}

/** Reads samples, with a hole wherever their alpha is 0. */
export function withAlpha(
  read: (out: Field) => void,
  readAlpha: (out: Field) => void,
): (out: Field) => void {
  return (out) => {
    const alpha = new Float32Array(out.data.length);
    read(out);
    readAlpha({ ...out, data: alpha });
    for (let i = 0; i < alpha.length; i++) if (alpha[i] === 0) out.data[i] = NaN;
  };
}

/** A map that had to be decoded whole. */
export function fromMemory({ width, height }: Size, data: Float32Array): Raster {
  const whole = { x: 0, y: 0, width, height, data };
  return { width, height, solid: false, read: (out) => copyRegion(out, whole) };
}

/** Reads any region of a map that is decoded `rows` whole rows at a time. */
export function fromBands(
  { width, height }: Size,
  rows: number,
  decode: (band: Field) => void,
): (out: Field) => void {
  let memory: Float32Array | undefined;
  let decoded = -1;
  return (out) => {
    const [right, bottom] = [out.x + out.width, out.y + out.height];
    memory ??= new Float32Array(width * Math.min(rows, height));
    for (let y = out.y - out.y % rows; y < bottom; y += rows) {
      const end = Math.min(y + rows, height);
      const band = { ...between(0, y, width, end), data: memory.subarray(0, width * (end - y)) };
      if (decoded !== y) {
        decoded = -1;
        decode(band);
        decoded = y;
      }
      copyRegion(out, band, between(out.x, Math.max(y, out.y), right, Math.min(end, bottom)));
    }
  };
}
