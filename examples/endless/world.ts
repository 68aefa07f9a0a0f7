// The terrain, and the world that it is built in. Try changing these.
import { blend, curve, levels, noise, selectHeight, warp } from "../../mod.ts";

export const WORLD = { endless: true, cell: 6, seed: 3 } as const;

/** White where mountains stand, and black in the valleys between the ranges. */
const ranges = noise({ wavelength: 9000, octaves: 3, seed: 1 })
  .pipe(selectHeight, { min: 0.7, falloff: 0.55 });

const lowlands = noise({ wavelength: 2200, octaves: 7, roughness: 0.42, seed: 2 })
  .pipe(levels, { to: [-110, 80] });

const peaks = noise({ kind: "ridged", wavelength: 5000, octaves: 9, roughness: 0.47, seed: 3 })
  .pipe(warp, { amount: 100, wavelength: 1300 })
  .pipe(curve, { points: [[0, 0], [0.5, 0.27], [0.8, 0.6], [1, 1]] })
  .pipe(levels, { to: [0, 1500] });

export const land = blend(lowlands, { with: peaks, mode: "add", mask: ranges });
