// The terrain, and the world that it is built in. Try changing these.
import { blend, curve, erode, levels, noise, selectHeight } from "../../mod.ts";

export const WORLD = { endless: true, cell: 12, seed: 3 } as const;

/** White where mountains stand, and black in the valleys between the ranges. */
const ranges = noise({ wavelength: 9000, octaves: 3, seed: 1 })
  .pipe(selectHeight, { min: 0.7, falloff: 0.55 });

const lowlands = noise({ wavelength: 2200, octaves: 4, roughness: 0.42, seed: 2 })
  .pipe(levels, { to: [-110, 80] });

// A few octaves are enough: erosion makes the detail.
const peaks = noise({ kind: "ridged", wavelength: 5000, octaves: 5, roughness: 0.47, seed: 3 })
  .pipe(curve, { points: [[0, 0], [0.5, 0.27], [0.8, 0.6], [1, 1]] })
  .pipe(levels, { to: [0, 1650] });

/** `erode` keeps its work with this object, so every chunk is built from the same one. */
export const land = blend(lowlands, { with: peaks, mode: "add", mask: ranges })
  .pipe(erode, { amount: 0.5, spacing: 1000, seaLevel: 0, maxSlope: 55 });
