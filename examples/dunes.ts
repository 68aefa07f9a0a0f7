// A dune field: straight waves, given a dune's profile, bent, and set 14 m tall.
import { blend, curve, levels, noise, shade, warp, waves } from "../mod.ts";

const swell = noise({ wavelength: 160, octaves: 2 }).pipe(curve, { points: "0:0,0.6:0.9,1:1" });

const dunes = waves({ wavelength: 70, direction: 25, skew: 0.5 })
  .pipe(curve, { preset: "dune" })
  .pipe(warp, { amount: 32, wavelength: 200, octaves: 2 })
  .pipe(blend, { with: swell, mode: "multiply" })
  .pipe(levels, { to: [0, 14] });

await shade(dunes, "dunes.png", { size: [440, 270], cell: 2, palette: "desert", altitude: 30 });
