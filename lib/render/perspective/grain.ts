// Fine mottling, for ground that is seen from near by and for ripples. It is fixed to the ground.

import { hash } from "../../core/hash.ts";

const SIDE = 128, MASK = SIDE - 1;

const LATTICE = Float32Array.from(
  { length: SIDE * SIDE },
  (_, k) => (hash(1, k) & 1023) / 511.5 - 1,
);

/**
 * Fractal value noise about 0, at the first two numbers of `place`, in its longest wavelengths. The
 * third is the width of a pixel: octaves that are too fine for it fade out.
 */
export function grainAt(place: Float64Array, octaves: number): number {
  let x = place[0], y = place[1], pixel = place[2], sum = 0, weight = 1;
  for (let n = 0; n < octaves && pixel < 1; n++) {
    const i = Math.floor(x), j = Math.floor(y), s = x - i, t = y - j;
    const u = s * s * (3 - 2 * s), v = t * t * (3 - 2 * t);
    const left = i & MASK, right = left + 1 & MASK;
    const above = (j & MASK) * SIDE, below = ((j & MASK) + 1 & MASK) * SIDE;
    const upper = LATTICE[above + left] + u * (LATTICE[above + right] - LATTICE[above + left]);
    const lower = LATTICE[below + left] + u * (LATTICE[below + right] - LATTICE[below + left]);
    sum += weight * (pixel > 0.4 ? (1 - pixel) / 0.6 : 1) * (upper + v * (lower - upper));
    // Each octave is turned, so that the lattice does not show.
    const turned = 2 * x + y;
    y = 2 * y - x, x = turned, pixel *= Math.sqrt(5), weight *= 0.85;
  }
  return sum;
}
