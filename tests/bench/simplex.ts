import { createNoise2D } from "npm:simplex-noise@4.0.3";
import { randomFrom } from "../support/maps.ts";

const SIDE = 2048;
const simplex = createNoise2D(randomFrom(1)), octaves = new Float32Array(SIDE * SIDE);

/** The milliseconds that six octaves of noise take at 2048², on one thread. */
export function sixOctaves() {
  const started = performance.now();
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      let sum = 0;
      for (let n = 1; n <= 32; n *= 2) sum += simplex(x * n / 256, y * n / 256) / n;
      octaves[y * SIDE + x] = sum;
    }
  }
  return performance.now() - started;
}
