import { build, erode, levels, noise } from "../../mod.ts";
import { eroded, gradientsOf, meanSlope, OURS, REAL } from "../support/realism.ts";
import { figure } from "./measure.ts";

const PERCENTILES = [5, 25, 50, 75, 95, 99];
const STEPS = [1, 2, 4, 8, 16];

const degreesOf = (map) =>
  Float32Array.from(gradientsOf(map), ([x, y]) => Math.atan(Math.hypot(x, y)) * 180 / Math.PI);

/** How far, as a root mean square, a cell is from the mean of the four that are `step` cells off. */
function roughness({ width, height, data }, step) {
  const down = step * width;
  let sum = 0;
  for (let y = step; y < height - step; y++) {
    for (let k = y * width + step; k < (y + 1) * width - step; k++) {
      const around = data[k - step] + data[k + step] + data[k - down] + data[k + down];
      sum += (data[k] - around / 4) ** 2;
    }
  }
  return Math.sqrt(sum / ((width - 2 * step) * (height - 2 * step)));
}

/** Roughness is given as a share of the mean rise over its step, so it needs no scale. */
function describe(name, map, scaled = true) {
  const degrees = degreesOf(map).sort();
  const slopes = PERCENTILES.map((share) => degrees[Math.floor(degrees.length * share / 100)]);
  const rise = meanSlope(gradientsOf(map)) * map.cell[0];
  const columns = [
    name,
    ...slopes.map((slope) => scaled ? `${slope.toFixed(0)}°` : ""),
    ...STEPS.map((step) => (roughness(map, step) / (rise * step)).toFixed(2)),
  ];
  console.log(`| ${columns.join(" | ")} |`);
}

export default async function () {
  const hills = levels(noise({ wavelength: 3000 }), { to: [0, 1200] });
  for (const [when, terrain] of [["before", hills], ["after", erode(hills)]]) {
    const degrees = degreesOf(await build(terrain, { size: 512, cell: 15, seed: 5 }));
    const steep = degrees.filter((slope) => slope > 50).length / degrees.length;
    figure(`cells over 50° in hills 3 km wide and 1200 m high, ${when} erode`, 100 * steep, "%");
  }

  const heads = [
    ...PERCENTILES.map((share, k) => `${k ? "" : "slope: "}${share}%`),
    ...STEPS.map((step, k) => k ? `${step}` : "roughness: 1 cell"),
  ];
  console.log(`\n| ground | ${heads.join(" | ")} |\n|---|${"--:|".repeat(heads.length)}`);
  for (const { name, terrain, scaled } of REAL) describe(name, await build(terrain), scaled);
  for (const ours of OURS) describe(`${ours.name}, eroded`, await eroded(ours, 768, 1));
}
