import { fileURLToPath } from "node:url";
import { flyby, noise, ridges } from "../../mod.ts";
import { run, scratch } from "../support/environment.ts";
import { medians, peakMiB, row } from "./measure.ts";

const TERRAINS = { layers: ridges(), flight: noise({ kind: "ridged" }) };

/** The peak memory of one GIF, made in a process of its own. */
async function peakOf(camera, frames) {
  const args = ["run", "-A", fileURLToPath(import.meta.url), camera, String(frames)];
  const { stdout, stderr } = await run(Deno.execPath(), args);
  if (stderr) throw new Error(stderr);
  return Number(stdout);
}

export default async function () {
  for (const [camera, terrain] of Object.entries(TERRAINS)) {
    const [long, short] = [await peakOf(camera, 2000), await peakOf(camera, 60)];
    const work = `\`flyby\`, ${camera}`;
    row(`${work}: peak for 2,000 frames / for 60`, long, short, "MiB");

    using folder = scratch();
    const timeOn = (threads) => async () =>
      (await flyby(terrain, folder.at("a.gif"), { camera, frames: 250, threads })).milliseconds;
    const [one, two] = await medians([timeOn(1), timeOn(2)], 3);
    row(`${work}, 250 frames: one thread / two`, one, two, "ms");
  }
}

if (import.meta.main) {
  using folder = scratch();
  const [camera, frames] = Deno.args;
  await flyby(TERRAINS[camera], folder.at("a.gif"), { camera, frames: Number(frames), threads: 2 });
  console.log(peakMiB());
}
