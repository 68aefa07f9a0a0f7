import { build, denoise, destep, heightmap, mountains } from "../../mod.ts";
import { randomFrom } from "../support/maps.ts";
import { roundedTo } from "../support/rounded_maps.ts";
import { medians, row, stepTime } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

const SIDE = 2048;

export default async function () {
  const [small, large] = [await damaged(SIDE / 2), await damaged(SIDE)];
  const timed = (terrain) => () => stepTime(terrain, { threads: 2 });
  for (const [node, damage] of [[destep, "rounded"], [denoise, "noisy"]]) {
    const [ours, peer, quarter] = await medians(
      [timed(node(large[damage])), sixOctaves, timed(node(small[damage]))],
      5,
    );
    const name = `\`${node.definition.name}\``;
    row(`${name} at 2048² / six octaves of simplex-noise`, ours, peer, "ms");
    row(`${name} at 2048² / at 1024²`, ours, quarter, "ms");
  }
}

async function damaged(size) {
  const { truth, rounded } = roundedTo(256, await build(mountains(), { size }));
  const random = randomFrom(1), data = truth.map((height) => height + 0.2 * random());
  return { rounded, noisy: heightmap({ width: size, height: size, data }) };
}
