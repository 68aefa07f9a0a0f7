import { addBytes } from "./bytewise.ts";

/** Undoes a filter in place. `pixel` is the bytes in a pixel, rounded up. */
type Unfilter = (row: Uint8Array, above: Uint8Array, pixel: number) => void;

/**
 * By filter type. Both rows start their buffers, which are padded to a multiple of four bytes.
 * A filter that looks left takes each byte of a pixel in turn, to keep its neighbour in a register.
 */
export const UNFILTERS: readonly Unfilter[] = [() => {}, sub, up, average, paeth];

function sub(row: Uint8Array, _above: Uint8Array, pixel: number): void {
  if (pixel === 2) return subOfPairs(new Int32Array(row.buffer));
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
  const words = new Int32Array(row.buffer);
  const wordsAbove = new Int32Array(above.buffer);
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
  for (let lane = 0; lane < pixel; lane++) {
    for (let i = lane, left = 0, corner = 0; i < row.length; i += pixel) {
      const over = above[i];
      const fromLeft = magnitude(over - corner);
      const fromOver = magnitude(left - corner);
      const fromCorner = magnitude(left + over - 2 * corner);
      // Masks in place of branches, which low bytes make as good as random.
      const notOver = fromCorner - fromOver >> 31;
      const other = over ^ (over ^ corner) & notOver;
      const notLeft = (fromOver - fromLeft | fromCorner - fromLeft) >> 31;
      row[i] = left = row[i] + (left ^ (left ^ other) & notLeft) & 255;
      corner = over;
    }
  }
}

function magnitude(value: number): number {
  const sign = value >> 31;
  return (value ^ sign) - sign;
}
