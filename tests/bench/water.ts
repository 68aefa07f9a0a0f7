import { build, erode, noise, water } from "../../mod.ts";
import { medians, row } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

/** Only `water` is timed, on ground that is built beforehand. */
async function timed(ground, resolution, threads = 2) {
  const map = await build(ground, { resolution });
  return async () => {
    const started = performance.now();
    await build(water(map, { seaLevel: 0.25 }), { threads });
    return performance.now() - started;
  };
}

export default async function () {
  const rough = noise({ wavelength: 200, roughness: 0.7, octaves: 9 });
  const [peer, eroded, alone, pitted, fourfold] = await medians([
    sixOctaves,
    await timed(erode(noise()), 2048),
    await timed(erode(noise()), 2048, 1),
    await timed(rough, 2048),
    await timed(rough, 4096),
  ], 3);
  row("water on eroded ground at 2048² / six octaves of simplex-noise", eroded, peer, "ms");
  row("the same on one thread", alone, peer, "ms");
  row("water on rough noise at 2048² / six octaves of simplex-noise", pitted, peer, "ms");
  row("water at 4096² / at 2048²", fourfold, pitted, "ms");
}
