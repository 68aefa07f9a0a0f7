/** Mixes two 32-bit integers into one whose bits all depend on both. The result is signed. */
export function hash(seed: number, value: number): number {
  let bits = Math.imul(seed, 0x9e3779b1) + value + 0x7f4a7c15 | 0;
  bits = Math.imul(bits ^ bits >>> 16, 0x85ebca6b);
  bits = Math.imul(bits ^ bits >>> 13, 0xc2b2ae35);
  return bits ^ bits >>> 16;
}

/** A number from 0 up to 1 that depends on nothing but its arguments. */
export function chance(seed: number, value: number): number {
  return (hash(seed, value) >>> 0) / 2 ** 32;
}

/** A node's seed. Its name is mixed in so that two kinds of node never draw the same numbers. */
export function seedOf(worldSeed: number, name: string, nodeSeed: number): number {
  let seed = 0;
  for (const letter of `${worldSeed} ${name} ${nodeSeed}`) seed = hash(seed, letter.charCodeAt(0));
  return seed;
}
