import { build, erode, levels, noise, radial } from "../../mod.ts";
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
  const [ours, peer, quarter, fourfold] = await medians([
    timed(land, 2048),
    sixOctaves,
    timed(land, 1024),
    timed(land, 4096),
  ], 3);
  row("erode at 2048² / six octaves of simplex-noise", ours, peer, "ms");
  row("erode at 2048² / at 1024²", ours, quarter, "ms");
  row("erode at 4096² / at 2048²", fourfold, ours, "ms");

  const hills = erode(noise({ wavelength: 2000 }).pipe(levels, { to: [0, 330] }));
  const tile = (size) => async () => {
    const started = performance.now(), region = { x: 8192, y: 8192, width: 1024, height: 1024 };
    await build(hills, { size, cell: 4, region, threads: 2 });
    return performance.now() - started;
  };
  const [vast, large] = await medians([tile(2 ** 24), tile(16384)], 3);
  row("an eroded tile of 1024² in a world of 2²⁴ / of 16384²", vast, large, "ms");

  const cone = erode(radial({ shape: "cone", radius: 750 }));
  for (const [name, terrain] of [["noise", land], ["a cone", cone]]) {
    const preview = await build(terrain, { resolution: 512 });
    const large = await build(terrain, { resolution: 2048 });
    const [drained, alike] = [drainedShare(large), valleyLikeness(preview, large)];
    figure(`cells that drain, on ${name} at 2048²`, 100 * drained, "%");
    figure(`likeness of valleys on ${name}, 512² to 2048²`, 100 * alike, "%");
  }
}
