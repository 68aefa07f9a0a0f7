import { hotLoop } from "../../../core/hot_loop.ts";

/** Undoes a filter in place. `pixel` is the bytes in a pixel, rounded up. */
type Unfilter = (row: Uint8Array, above: Uint8Array, pixel: number) => void;

/**
 * By filter type. Both rows start at a multiple of four bytes, and are padded to one.
 * A filter that looks left takes each byte of a pixel in turn, to keep its neighbour in a register.
 */
export const UNFILTERS: readonly Unfilter[] = [() => {}, sub, up, average, paeth];

function sub(row: Uint8Array, _above: Uint8Array, pixel: number): void {
  if (pixel === 2) return subOfPairs(wordsOf(row));
  for (let lane = 0; lane < pixel; lane++) {
    for (let i = lane, left = 0; i < row.length; i += pixel) row[i] = left = row[i] + left & 255;
  }
}

/** 16-bit grey, two pixels at a time. Deno runs only on little-endian machines. */
function subOfPairs(words: Int32Array): void {
  for (let i = 0, left = 0; i < words.length; i++) {
    const both = addBytes(addBytes(words[i], words[i] << 16), left | left << 16);
    words[i] = both;
    left = both >>> 16;
  }
}

function up(row: Uint8Array, above: Uint8Array): void {
  const words = wordsOf(row);
  const wordsAbove = wordsOf(above);
  for (let i = 0; i < words.length; i++) words[i] = addBytes(words[i], wordsAbove[i]);
}

function average(row: Uint8Array, above: Uint8Array, pixel: number): void {
  for (let lane = 0; lane < pixel; lane++) {
    for (let i = lane, left = 0; i < row.length; i += pixel) {
      row[i] = left = row[i] + (left + above[i] >> 1) & 255;
    }
  }
}

function paeth(row: Uint8Array, above: Uint8Array, pixel: number): void {
  const steps = paethSteps ??= tabulatePaeth();
  if (pixel === 2) return paethOfPairs(pairsOf(row), pairsOf(above), steps);
  for (let lane = 0; lane < pixel; lane++) {
    for (let i = lane, left = 0, corner = 0; i < row.length; i += pixel) {
      row[i] = left = row[i] + corner + steps[placeOf(left - corner, above[i] - corner)] & 255;
      corner = above[i];
    }
  }
}

/**
 * Undoes Paeth for 16-bit grey. Each byte depends on its left neighbour, so the high and low bytes
 * are interleaved to overlap their latency.
 */
const paethOfPairs = hotLoop((row: Uint16Array, above: Uint16Array, steps: Uint8Array): void => {
  let high = 0, low = 0, cornerHigh = 0, cornerLow = 0;
  for (let i = 0, count = row.length | 0; i < count; i++) {
    const pair = row[i], overHigh = above[i] & 255, overLow = above[i] >> 8;
    high = pair + cornerHigh + steps[placeOf(high - cornerHigh, overHigh - cornerHigh)] & 255;
    low = (pair >> 8) + cornerLow + steps[placeOf(low - cornerLow, overLow - cornerLow)] & 255;
    row[i] = high | low << 8;
    cornerHigh = overHigh;
    cornerLow = overLow;
  }
});

let paethSteps: Uint8Array | undefined;

/**
 * Builds a lookup table for Paeth. Relative to the corner byte, the prediction depends only on the
 * other two neighbours.
 */
function tabulatePaeth(): Uint8Array {
  const steps = new Uint8Array(2 ** 18);
  for (let over = -255; over <= 255; over++) {
    for (let left = -255; left <= 255; left++) {
      const fromLeft = Math.abs(over), fromOver = Math.abs(left);
      const fromCorner = Math.abs(left + over);
      const leftWins = fromLeft <= fromOver && fromLeft <= fromCorner;
      steps[placeOf(left, over)] = leftWins ? left : fromOver <= fromCorner ? over : 0;
    }
  }
  return steps;
}

const placeOf = (left: number, over: number): number => ((over << 9) + 0x20100 | 0) + left | 0;

function wordsOf({ buffer, byteOffset, length }: Uint8Array): Int32Array {
  return new Int32Array(buffer, byteOffset, Math.ceil(length / 4));
}

function pairsOf({ buffer, byteOffset, length }: Uint8Array): Uint16Array {
  return new Uint16Array(buffer, byteOffset, length / 2);
}

/**
 * Adds each byte of one word to the same byte of another, modulo 256. The top bits are added
 * apart from the rest, so that no byte carries into the next.
 */
function addBytes(a: number, b: number): number {
  return (a & 0x7f7f7f7f) + (b & 0x7f7f7f7f) ^ (a ^ b) & ~0x7f7f7f7f;
}
