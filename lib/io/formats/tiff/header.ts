import { viewOf } from "../../files/content.ts";

/** A tag to write. An `offset` is as wide as the file's offsets are. */
export type Entry =
  | [tag: number, type: "short" | "long" | "offset" | "double", values: readonly number[]]
  | [tag: number, type: "text", text: string];

type Put = (view: DataView, at: number, value: number) => void;
type Type = [code: number, size: number, put: Put];

const SHORT: Type = [3, 2, (view, at, value) => view.setUint16(at, value, true)];
const LONG: Type = [4, 4, (view, at, value) => view.setUint32(at, value, true)];
const LONG_8: Type = [16, 8, (view, at, value) => view.setBigUint64(at, BigInt(value), true)];
const DOUBLE: Type = [12, 8, (view, at, value) => view.setFloat64(at, value, true)];
const TEXT: Type = [2, 1, (view, at, value) => view.setUint8(at, value)];

/** The start of a little-endian TIFF, or BigTIFF, with one image: all but the image's data. */
export function tiffHeader(entries: readonly Entry[], big: boolean): Uint8Array {
  const offset = big ? LONG_8 : LONG;
  const [, word, putWord] = offset;
  const [, countSize, putCount] = big ? LONG_8 : SHORT;
  const types = { short: SHORT, long: LONG, offset, double: DOUBLE, text: TEXT };
  const entrySize = 4 + 2 * word;
  const first = 2 * word + countSize;
  let end = first + entries.length * entrySize + word;
  const placed = entries.toSorted(([a], [b]) => a - b).map(([tag, name, given], k) => {
    const values = typeof given === "string"
      ? Array.from(`${given}\0`, (letter) => letter.charCodeAt(0))
      : given;
    const [entry, length] = [first + k * entrySize, values.length * types[name][1]];
    const at = length <= word ? entry + 4 + word : end;
    if (length > word) end += length + length % 2;
    return { tag, type: types[name], values, entry, at };
  });

  const bytes = new Uint8Array(end);
  const view = viewOf(bytes);
  bytes.set(big ? [73, 73, 43, 0, 8] : [73, 73, 42]);
  putWord(view, word, 2 * word);
  putCount(view, 2 * word, entries.length);
  for (const { tag, type: [code, size, put], values, entry, at } of placed) {
    view.setUint16(entry, tag, true);
    view.setUint16(entry + 2, code, true);
    putWord(view, entry + 4, values.length);
    if (at !== entry + 4 + word) putWord(view, entry + 4 + word, at);
    values.forEach((value, k) => put(view, at + k * size, value));
  }
  return bytes;
}
