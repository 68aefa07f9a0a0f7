import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import { viewOf } from "../../files/content.ts";

/** The tags of one image in a TIFF. Values are read when asked for. */
export interface Directory {
  readonly little: boolean;
  numbers(tag: number): Float64Array | undefined;
  /** A tag's first number. */
  number(tag: number): number | undefined;
  /** A tag's bytes, one to a character. */
  text(tag: number): string | undefined;
}

type Getter = (view: DataView, at: number, little: boolean) => number;

const BYTE: [number, Getter] = [1, (view, at) => view.getUint8(at)];

/** The size and the reader of each type of value, by its code. */
const TYPES: Record<number, [number, Getter] | undefined> = {
  1: BYTE,
  2: BYTE,
  3: [2, (view, at, little) => view.getUint16(at, little)],
  4: [4, (view, at, little) => view.getUint32(at, little)],
  7: BYTE,
  8: [2, (view, at, little) => view.getInt16(at, little)],
  9: [4, (view, at, little) => view.getInt32(at, little)],
  11: [4, (view, at, little) => view.getFloat32(at, little)],
  12: [8, (view, at, little) => view.getFloat64(at, little)],
  16: [8, (view, at, little) => Number(view.getBigUint64(at, little))],
};

/** An image with a mask and every overview of both has fewer than this. */
const MAX_DIRECTORIES = 64;
const MAX_VALUES = 2 ** 24;

/** The error for a file that breaks the format's rules. */
export function damaged(label: string, reason: string): DrumlinError {
  return new DrumlinError(`${label} is a damaged TIFF: ${reason}`);
}

/** The directories of a TIFF or BigTIFF, in the file's order. */
export function readDirectories(bytes: Bytes): Directory[] {
  const start = String.fromCharCode(...bytes.at(0, 4));
  if (!/^(II[*+]\0|MM\0[*+])$/.test(start)) throw new DrumlinError(`${bytes.label} is not a TIFF`);
  const little = start[0] === "I";
  const [wordType, countType] = start.includes("+") ? [16, 16] : [4, 3];
  const [word, countSize] = [TYPES[wordType]![0], TYPES[countType]![0]];
  const entrySize = 4 + 2 * word;

  const values = (type: number, at: number, count: number) => {
    if (!TYPES[type]) throw damaged(bytes.label, `a tag has the unexpected type ${type}`);
    const [size, get] = TYPES[type];
    if (at + size * count > bytes.length) throw damaged(bytes.label, "its tags are cut short");
    if (count > MAX_VALUES) throw damaged(bytes.label, `a tag claims ${count} values`);
    const view = viewOf(bytes.at(at, size * count));
    return new Float64Array(count).map((_, k) => get(view, size * k, little));
  };
  const value = (type: number, at: number) => values(type, at, 1)[0];

  const directories = new Map<number, Directory>();
  let at = value(wordType, word);
  while (at !== 0 && !directories.has(at) && directories.size < MAX_DIRECTORIES) {
    const count = value(countType, at);
    if (count > 4096) throw damaged(bytes.label, `an image claims ${count} tags`);
    const entries = new Map<number, number>();
    for (let k = 0, entry = at + countSize; k < count; k++, entry += entrySize) {
      entries.set(value(3, entry), entry);
    }
    const numbers = (tag: number) => {
      const entry = entries.get(tag);
      if (entry === undefined) return undefined;
      const [type, length] = [value(3, entry + 2), value(wordType, entry + 4)];
      const field = entry + 4 + word;
      const inline = length * (TYPES[type]?.[0] ?? 0) <= word;
      return values(type, inline ? field : value(wordType, field), length);
    };
    directories.set(at, {
      little,
      numbers,
      number: (tag) => numbers(tag)?.[0],
      text: (tag) => numbers(tag)?.reduce((text, code) => text + String.fromCharCode(code), ""),
    });
    at = value(wordType, at + countSize + count * entrySize);
  }
  return [...directories.values()];
}
