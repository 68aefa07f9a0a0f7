import { createNoise2D } from "npm:simplex-noise@4.0.3";
import { randomFrom } from "../support/maps.ts";

const simplex = createNoise2D(randomFrom(1));

/** The milliseconds that six octaves of noise take on one thread. */
export function sixOctaves(side = 2048) {
  const octaves = new Float32Array(side * side).fill(1);
  const started = performance.now();
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) {
      let sum = 0;
      for (let n = 1; n <= 32; n *= 2) sum += simplex(x * n / 256, y * n / 256) / n;
      octaves[y * side + x] = sum;
    }
  }
  return performance.now() - started;
}
