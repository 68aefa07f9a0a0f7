// Arithmetic on the four bytes of a word at once. Top bits are dealt with apart from the rest, so
// that no byte carries into the next.

/** Adds each byte of one word to the same byte of another, modulo 256. */
export function addBytes(a: number, b: number): number {
  return (a & 0x7f7f7f7f) + (b & 0x7f7f7f7f) ^ (a ^ b) & ~0x7f7f7f7f;
}

/** Subtracts each byte of `b` from the same byte of `a`, modulo 256. */
export function subtractBytes(a: number, b: number): number {
  return (a | ~0x7f7f7f7f) - (b & 0x7f7f7f7f) ^ (a ^ ~b) & ~0x7f7f7f7f;
}
