import { build, denoise, destep, heightmap, mountains } from "../../mod.ts";
import { randomFrom } from "../support/maps.ts";
import { roundedTo } from "../support/rounded_maps.ts";
import { medians, row, stepTime } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

const SIDE = 2048;

export default async function () {
  const [small, large] = [await damaged(SIDE / 2), await damaged(SIDE)];
  const timed = (terrain) => () => stepTime(terrain, { threads: 2 });
  const [peer, ...times] = await medians([
    sixOctaves,
    ...[large, small].map(({ rounded }) => timed(destep(rounded))),
    ...[large, small].map(({ noisy }) => timed(denoise(noisy))),
  ], 5);
  row("`destep` at 2048² / six octaves of simplex-noise", times[0], peer, "ms");
  row("`destep` at 2048² / at 1024²", times[0], times[1], "ms");
  row("`denoise` at 2048² / at 1024²", times[2], times[3], "ms");
}

async function damaged(size) {
  const { truth, rounded } = roundedTo(256, await build(mountains(), { size }));
  const random = randomFrom(1), data = truth.map((height) => height + 0.2 * random());
  return { rounded, noisy: heightmap({ width: size, height: size, data }) };
}
