import type { Lattice } from "./lattice.ts";

/** Interpolates a lattice. After `at`, its fields hold the slope and the toll there. */
export class Sampler {
  east = 0.5;
  south = 0.5;
  toll = 0.5;
  /** Whether there is water or a hole anywhere, which a step must not jump. */
  readonly hasGaps: boolean;
  readonly #lattice: Lattice;

  constructor(lattice: Lattice) {
    this.#lattice = lattice;
    this.hasGaps = lattice.wet || lattice.heights.includes(NaN);
  }

  /** The height at a place, or NaN where no road can go. */
  at(x: number, y: number): number {
    const { width, height, origin, spacing, heights, tolls } = this.#lattice;
    const u = (x - origin[0]) / spacing[0], v = (y - origin[1]) / spacing[1];
    if (!(u >= -0.5001 && v >= -0.5001 && u <= width - 0.4999 && v <= height - 0.4999)) return NaN;
    const i = Math.min(width - 2, u | 0), j = Math.min(height - 2, v | 0), k = j * width + i;
    const s = Math.min(1, Math.max(0, u - i)), t = Math.min(1, Math.max(0, v - j));
    const a = heights[k], b = heights[k + 1], c = heights[k + width], d = heights[k + width + 1];
    const north = a + s * (b - a), south = c + s * (d - c);
    this.east = ((b - a) * (1 - t) + (d - c) * t) / spacing[0];
    this.south = (south - north) / spacing[1];
    this.toll = (tolls[k] * (1 - s) + tolls[k + 1] * s) * (1 - t) +
      (tolls[k + width] * (1 - s) + tolls[k + width + 1] * s) * t;
    return north + t * (south - north);
  }
}
