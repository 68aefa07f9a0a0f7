// The directory of a zip file and the bytes of its entries, as in PKWARE's APPNOTE.

import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";
import { damaged, textAt, viewAt } from "../rasters.ts";
import { crc32 } from "../zlib.ts";
import { checkGrowth, chunksOf, gunzipped } from "./inflate.ts";

/** A file in a zip. */
export interface Entry {
  name: string;
  size: number;
  packed: number;
  offset: number;
  method: number;
  encrypted: boolean;
  crc: number;
}

const STORED = 0, DEFLATED = 8;
const METHODS: Record<number, string> = { 9: "Deflate64", 12: "bzip2", 14: "LZMA", 93: "zstd" };
/** Stands for a number that is in the zip64 record. */
const WIDE = 2 ** 32 - 1;
const END = 22, LOCATOR = 20, CENTRAL = 46, LOCAL = 30;
const MAX_ENTRIES = 2 ** 18;
const GZIP_HEADER = Uint8Array.of(0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 255);

/** The files in a zip, without its folders. */
export function entriesOf(zip: Bytes): Entry[] {
  const { start, end } = findDirectory(zip);
  const entries: Entry[] = [];
  for (let at = start, count = 0; at < end; count++) {
    if (count === MAX_ENTRIES) {
      throw new DrumlinError(`${zip.label} holds more than the limit of ${MAX_ENTRIES} files`);
    }
    if (textAt(zip, at, 4) !== "PK\x01\x02") throw damaged(zip, "its list of files is broken");
    const head = viewAt(zip, at, CENTRAL);
    const [flags, method, nameLength, extraLength, commentLength] = [8, 10, 28, 30, 32]
      .map((at) => head.getUint16(at, true));
    const [crc, ...narrow] = [16, 24, 20, 42].map((at) => head.getUint32(at, true));
    const name = new TextDecoder().decode(zip.at(at + CENTRAL, nameLength)).replaceAll("\\", "/");
    const wide = wideNumbers(viewAt(zip, at + CENTRAL + nameLength, extraLength));
    const [size, packed, offset] = narrow.map((n) => n === WIDE ? wide.shift() ?? n : n);
    const entry = { size, packed, offset, method, encrypted: (flags & 1) === 1, crc };
    if (!name.endsWith("/")) entries.push({ name: name.replace(/^(\.?\/)+/, ""), ...entry });
    at += CENTRAL + nameLength + extraLength + commentLength;
  }
  return entries;
}

function findDirectory(zip: Bytes): { start: number; end: number } {
  // A comment of up to 64 KiB may follow the last record.
  const from = Math.max(0, zip.length - END - 2 ** 16);
  const found = textAt(zip, from, zip.length - from).lastIndexOf("PK\x05\x06");
  if (found < 0) throw damaged(zip, "it lacks the list of files that ends a zip");
  const at = from + found, last = viewAt(zip, at, END), disk = last.getUint16(4, true);
  if (disk > 0 && disk < 0xffff) {
    throw new DrumlinError(`${zip.label} is one part of a split zip; unpack it yourself`);
  }
  let [length, start] = [last.getUint32(12, true), last.getUint32(16, true)];
  if (at >= LOCATOR && textAt(zip, at - LOCATOR, 4) === "PK\x06\x07") {
    const record = viewAt(zip, longAt(viewAt(zip, at - LOCATOR, LOCATOR), 8), 56);
    [length, start] = [longAt(record, 40), longAt(record, 48)];
  }
  return { start, end: start + length };
}

/** The numbers in the zip64 record among an entry's extra fields. */
function wideNumbers(extra: DataView): number[] {
  for (let at = 0; at + 4 <= extra.byteLength; at += 4 + extra.getUint16(at + 2, true)) {
    if (extra.getUint16(at, true) !== 1) continue;
    const length = Math.min(extra.getUint16(at + 2, true), extra.byteLength - at - 4) >> 3;
    return Array.from({ length }, (_, k) => longAt(extra, at + 4 + 8 * k));
  }
  return [];
}

function longAt(view: DataView, at: number): number {
  return Number(view.getBigUint64(at, true));
}

/** An entry's bytes. It throws at their end if they fail its CRC. */
export async function* contentOf(zip: Bytes, entry: Entry, label: string) {
  const { size, packed, offset, method, crc } = entry;
  if (entry.encrypted) throw new DrumlinError(`${label} is encrypted; unpack it yourself`);
  if (method !== STORED && method !== DEFLATED) {
    const name = METHODS[method] ?? `method ${method}`;
    throw new DrumlinError(
      `${label} is packed with ${name}, which is not read; unpack it yourself`,
    );
  }
  checkGrowth(label, size, packed);
  const head = viewAt(zip, offset, LOCAL);
  const start = offset + LOCAL + head.getUint16(26, true) + head.getUint16(28, true);
  if (start + packed > zip.length) throw damaged(zip, "it ends too soon");
  const chunks = chunksOf(zip, start, packed);
  let length = 0, sum = 0;
  for await (const piece of method === STORED ? chunks : gunzipped(label, asGzip(chunks, entry))) {
    if ((length += piece.length) > size) throw damaged({ label }, "it is longer than it says");
    if (method === STORED) sum = crc32(piece, sum);
    yield piece;
  }
  if (length < size || (method === STORED && sum !== crc)) {
    throw damaged({ label }, "it fails its CRC");
  }
}

/** Gzip is deflate between a header and a CRC, so zlib checks that too. */
function* asGzip(chunks: Iterable<Uint8Array>, { crc, size }: Entry): Generator<Uint8Array> {
  const trailer = new Uint8Array(8);
  viewOf(trailer).setUint32(0, crc, true);
  viewOf(trailer).setUint32(4, size, true);
  yield GZIP_HEADER;
  yield* chunks;
  yield trailer;
}
