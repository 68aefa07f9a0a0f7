import { build, erode, noise, radial, selectFlow } from "../../mod.ts";
import { drainedShare, valleyLikeness } from "../support/drainage.ts";
import { figure, medians, row } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

/** The whole build, since `erode` also computes its input on coarser grids. */
const timed = (terrain, resolution) => async () => {
  const started = performance.now();
  await build(terrain, { resolution, threads: 2 });
  return performance.now() - started;
};

export default async function () {
  const land = erode(noise());
  const [ours, peer, quarter, fourfold, flow] = await medians([
    timed(land, 2048),
    sixOctaves,
    timed(land, 1024),
    timed(land, 4096),
    timed(selectFlow(noise()), 2048),
  ], 3);
  row("erode at 2048² / six octaves of simplex-noise", ours, peer, "ms");
  row("erode at 2048² / at 1024²", ours, quarter, "ms");
  row("erode at 4096² / at 2048²", fourfold, ours, "ms");
  row("select-flow at 2048² / six octaves of simplex-noise", flow, peer, "ms");

  const cone = erode(radial({ shape: "cone", radius: 750 }));
  for (const [name, terrain] of [["noise", land], ["a cone", cone]]) {
    const preview = await build(terrain, { resolution: 512 });
    const large = await build(terrain, { resolution: 2048 });
    const [drained, alike] = [drainedShare(large), valleyLikeness(preview, large)];
    figure(`cells that drain, on ${name} at 2048²`, 100 * drained, "%");
    figure(`likeness of valleys on ${name}, 512² to 2048²`, 100 * alike, "%");
  }
}
