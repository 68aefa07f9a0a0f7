/** Undoes a filter in place. `pixel` is the bytes in a pixel, rounded up. */
type Unfilter = (row: Uint8Array, above: Uint8Array, pixel: number) => void;

/**
 * By filter type. Both rows start their buffers, which are padded to a multiple of four bytes.
 * A filter that looks left takes each byte of a pixel in turn, to keep its neighbour in a register.
 */
export const UNFILTERS: readonly Unfilter[] = [() => {}, sub, up, average, paeth];

function sub(row: Uint8Array, _above: Uint8Array, pixel: number): void {
  for (let lane = 0; lane < pixel; lane++) {
    for (let i = lane, left = 0; i < row.length; i += pixel) row[i] = left = row[i] + left & 255;
  }
}

function up(row: Uint8Array, above: Uint8Array): void {
  const words = new Int32Array(row.buffer);
  const wordsAbove = new Int32Array(above.buffer);
  for (let i = 0, count = row.length + 3 >> 2; i < count; i++) {
    // Four sums at once. The top bits are added apart, so that no byte carries into the next.
    const a = words[i], b = wordsAbove[i];
    words[i] = (a & 0x7f7f7f7f) + (b & 0x7f7f7f7f) ^ (a ^ b) & ~0x7f7f7f7f;
  }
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
