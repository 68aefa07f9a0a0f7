import { errorsOf, fineMaps, roundedTo } from "../support/rounded_maps.ts";
import { figure, row } from "./measure.ts";

/** RMS errors in thousandths of a step, on each whole real map. */
export default async function () {
  const ratios = [];
  for (const { name, load } of fineMaps()) {
    const map = await load();
    for (const levels of [256, 64]) {
      const { width, plain, blurred, mended } = await errorsOf(roundedTo(levels, map));
      const work = `\`destep\`'s error, ${name} in ${levels} levels`;
      const rounded = `as rounded, with terraces ${width.toFixed(1)} cells wide`;
      row(`${work} / ${rounded}`, 1000 * mended, 1000 * plain, "‰");
      row(`${work} / the best blur's`, 1000 * mended, 1000 * blurred, "‰");
      ratios.push(mended / blurred);
    }
  }
  const mean = ratios.reduce((a, b) => a + b) / ratios.length;
  figure("`destep`'s error as a share of the best blur's, on average", 100 * mean, "%");
}
