import { build, noise, resample, upres } from "../../mod.ts";
import { HELD_OUT, realMap, scoreOf, TUNING } from "../support/enlarging.ts";
import { lacks } from "../support/environment.ts";
import { medians, row, stepTime } from "./measure.ts";

export default async function () {
  for (const factor of [2, 4, 16]) {
    const map = await build(noise({ wavelength: 60 }), { size: 4096 / factor });
    const timed = (terrain) => () => stepTime(terrain, { threads: 2 });
    const times = await medians(
      [upres(map, { factor }), resample(map, { size: 4096 })].map(timed),
      3,
    );
    row(`\`upres --factor ${factor}\` to 4096² / \`resample\``, ...times, "ms");
  }
  if (!lacks("data")) await printScores();
}

/** The table in docs/upres.md. Each cell has the figures for 4 and 8 times. Misses are bold. */
export async function printScores() {
  console.log("\n| map | set | roughness | Lanczos's | error |\n|---|---|--:|--:|--:|");
  let drift = 0;
  for (const [set, names] of Object.entries({ "tuning": TUNING, "held out": HELD_OUT })) {
    for (const name of names) {
      const truth = await realMap(name),
        scores = [await scoreOf(truth, 4), await scoreOf(truth, 8)];
      const both = (key, low = 0, high = Infinity) =>
        scores.map(({ [key]: value }) =>
          value >= low && value <= high ? value.toFixed(2) : `**${value.toFixed(2)}**`
        ).join(", ");
      const figures = [both("roughness", 0.7, 1.5), both("plainRoughness"), both("error", 0, 1.6)];
      console.log(`| \`${name}\` | ${set} | ${figures.join(" | ")} |`);
      drift = Math.max(drift, ...scores.map((score) => score.drift));
    }
  }
  console.log(`\nBlock means are off by at most ${drift.toExponential(1)} of the relief.`);
}
