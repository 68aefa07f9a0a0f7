import { build, denoise, destep, heightmap, mountains } from "../../mod.ts";
import { lacks } from "../support/environment.ts";
import { randomFrom } from "../support/maps.ts";
import { errorsOf, fineMaps, roundedTo } from "../support/rounded_maps.ts";
import { medians, row, stepTime } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

const SIDE = 2048;

export default async function () {
  const [small, large] = [await damaged(SIDE / 2), await damaged(SIDE)];
  const timed = (terrain) => () => stepTime(terrain, { threads: 2 });
  for (const [node, damage, atMost] of [[destep, "rounded", 1.5], [denoise, "noisy", 2.5]]) {
    const [ours, peer, quarter] = await medians(
      [timed(node(large[damage])), sixOctaves, timed(node(small[damage]))],
      5,
    );
    const name = `\`${node.definition.name}\``;
    row(`${name} at 2048² / six octaves of simplex-noise`, ours, peer, "ms", { atMost });
    row(`${name} at 2048² / at 1024²`, ours, quarter, "ms", { atMost: 5 });
  }
  if (!lacks("data")) await errorRows();
}

async function damaged(size) {
  const { truth, rounded } = roundedTo(256, await build(mountains(), { size }));
  const random = randomFrom(1), data = truth.map((height) => height + 0.2 * random());
  return { rounded, noisy: heightmap({ width: size, height: size, data }) };
}

/** RMS errors in thousandths of a step, on each whole real map. */
async function errorRows() {
  const ratios = [];
  for (const { name, load } of fineMaps()) {
    const map = await load();
    for (const levels of [256, 64]) {
      const { width, plain, blurred, mended } = await errorsOf(roundedTo(levels, map));
      const work = `\`destep\`'s error, ${name} in ${levels} levels`;
      const goal = { atMost: width > 5 ? 0.5 : 1 };
      const rounded = `as rounded, with terraces ${width.toFixed(1)} cells wide`;
      row(`${work} / ${rounded}`, 1000 * mended, 1000 * plain, "‰", goal);
      row(`${work} / the best blur's`, 1000 * mended, 1000 * blurred, "‰");
      ratios.push(mended / blurred);
    }
  }
  const mean = ratios.reduce((a, b) => a + b) / ratios.length;
  row("`destep`'s error / the best blur's, on average", 100 * mean, 100, "%", { atMost: 0.9 });
}
