import { albedo, build, mesh, noise } from "../../mod.ts";
import { medians, row } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

const timed = (work) => async () => {
  const started = performance.now();
  await work();
  return performance.now() - started;
};

export default async function () {
  const land = await build(noise(), { resolution: 2048 }), wet = { seaLevel: 0.4, threads: 2 };
  const [colours, peer, covered, bare] = await medians([
    timed(() => albedo(land, wet)),
    sixOctaves,
    timed(() => mesh(land, { ...wet, albedo: true })),
    timed(() => mesh(land, { threads: 2 })),
  ], 3);
  row("albedo as PNG at 2048² / six octaves of simplex-noise", colours, peer, "ms");
  row("a GLB with albedo and sea at 2048² / a bare one", covered, bare, "ms");
}
