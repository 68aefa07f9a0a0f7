// OpenEXR's PIZ: 16-bit words are renumbered, passed through a wavelet, and given Huffman codes.

import { viewOf } from "../../files/content.ts";
import type { Size } from "../rasters.ts";

const WORDS = 2 ** 16;
const LONGEST_CODE = 58;

/** Codes up to this length are looked up whole. */
const SHORT_CODE = 16;

/** Gives a chunk's bytes as they are without compression. It throws if they are damaged. */
export function expandPiz(
  packed: Uint8Array,
  { width, height }: Size,
  channels: number,
  sampleBytes: number,
): Uint8Array {
  const view = viewOf(packed);
  const [first, last] = [view.getUint16(0, true), view.getUint16(2, true)];
  if (last >= WORDS / 8) throw new Error("the list of words is too long");
  const inUse = new Uint16Array(WORDS);
  let top = 0, at = 4;
  for (let byte = first; byte <= last; byte++, at++) {
    for (let bit = byte ? 0 : 1; bit < 8; bit++) {
      if (packed[at] >> bit & 1) inUse[++top] = 8 * byte + bit;
    }
  }

  const step = sampleBytes / 2, stride = width * step;
  const words = new Uint16Array(channels * height * stride);
  decodeHuffman(words, packed.subarray(at + 4, at + 4 + view.getUint32(at, true)));
  const plain = new Uint16Array(words.length);
  for (let channel = 0; channel < channels; channel++) {
    const plane = words.subarray(channel * height * stride);
    for (let k = 0; k < step; k++) undoWavelet(plane.subarray(k), width, height, step, top);
    for (let y = 0; y < height; y++) {
      const from = y * stride, to = (y * channels + channel) * stride;
      for (let i = 0; i < stride; i++) plain[to + i] = inUse[plane[from + i]];
    }
  }
  return new Uint8Array(plain.buffer);
}

/** Reads bits, the highest of each byte first. */
class Bits {
  constructor(readonly bytes: Uint8Array, public at: number) {}

  /** The next bits, at most 16. Past the end they are zeros. */
  peek(count: number): number {
    const { bytes, at } = this, byte = at >>> 3;
    const next = bytes[byte] << 16 | bytes[byte + 1] << 8 | bytes[byte + 2];
    return next >> 24 - (at & 7) - count & (1 << count) - 1;
  }

  take(count: number): number {
    const value = this.peek(count);
    this.at += count;
    return value;
  }
}

function decodeHuffman(out: Uint16Array, packed: Uint8Array): void {
  // The last symbol is no word: it repeats the word before it.
  const [least, repeat, , count] = [0, 4, 8, 12].map((at) => viewOf(packed).getUint32(at, true));
  if (repeat > WORDS) throw new Error("there are too many symbols");
  const bits = new Bits(packed, 8 * 20);
  const nextSymbol = readCodes(bits, least, repeat);
  bits.at = 8 * Math.ceil(bits.at / 8);
  const end = bits.at + count;
  if (end > 8 * packed.length) throw new Error("the codes are cut off");
  let filled = 0;
  while (bits.at < end && filled < out.length) {
    const symbol = nextSymbol();
    if (symbol !== repeat) out[filled++] = symbol;
    else if (filled === 0) throw new Error("there is nothing to repeat");
    else out.fill(out[filled - 1], filled, filled += bits.take(8));
  }
  if (bits.at !== end || filled !== out.length) throw new Error("the codes do not fit the size");
}

/** Reads the length of each symbol's code, and gives the function that reads a symbol. */
function readCodes(bits: Bits, least: number, most: number): () => number {
  const byLength = Array.from({ length: LONGEST_CODE + 1 }, (): number[] => []);
  for (let symbol = least; symbol <= most;) {
    const length = bits.take(6);
    // Greater lengths stand for runs of symbols that have no code.
    if (length > LONGEST_CODE) symbol += length === 63 ? bits.take(8) + 6 : length - 57;
    else if (length === 0) symbol++;
    else byLength[length].push(symbol++);
  }
  // The longest codes have the lowest numbers.
  const firsts = new Int32Array(LONGEST_CODE + 1);
  const short = new Int32Array(2 ** SHORT_CODE);
  for (let length = LONGEST_CODE, first = 0; length > 0; length--) {
    const symbols = byLength[length], spare = SHORT_CODE - length;
    if (first + symbols.length > 2 ** length) throw new Error("there are too many codes");
    for (let k = 0; spare >= 0 && k < symbols.length; k++) {
      short.fill(symbols[k] << 5 | length, first + k << spare, first + k + 1 << spare);
    }
    firsts[length] = first;
    first = first + symbols.length >> 1;
  }
  return () => {
    let code = bits.peek(SHORT_CODE);
    const entry = short[code];
    bits.at += entry & 31 || SHORT_CODE;
    if (entry) return entry >> 5;
    for (let length = SHORT_CODE + 1; length <= LONGEST_CODE; length++) {
      code = 2 * code + bits.take(1);
      const k = code - firsts[length];
      if (k >= 0 && k < byLength[length].length) return byLength[length][k];
    }
    throw new Error("there is no such code");
  };
}

/** Turns means and differences back into pairs, from the coarsest level to the finest. */
function undoWavelet(words: Uint16Array, width: number, height: number, step: number, top: number) {
  // Words of more than 14 bits would overflow, so their sums wrap round.
  const undo = top < 2 ** 14
    ? (a: number, b: number) => {
      const difference = words[b] << 16 >> 16;
      words[a] += (difference & 1) + (difference >> 1);
      words[b] = words[a] - difference;
    }
    : (a: number, b: number) => {
      const difference = words[b];
      words[b] = words[a] - (difference >> 1);
      words[a] = words[b] + difference - 2 ** 15;
    };
  for (let half = 1 << 31 - Math.clz32(Math.min(width, height)) >> 1; half > 0; half >>= 1) {
    const right = half * step, down = right * width;
    for (let y = 0; y + half <= height; y += 2 * half) {
      for (let x = 0; x + half <= width; x += 2 * half) {
        const at = (y * width + x) * step;
        const wide = x + 2 * half <= width, tall = y + 2 * half <= height;
        if (tall) undo(at, at + down);
        if (tall && wide) undo(at + right, at + right + down);
        if (wide) undo(at, at + right);
        if (tall && wide) undo(at + down, at + right + down);
      }
    }
  }
}
