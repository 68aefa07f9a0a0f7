import { fileURLToPath } from "node:url";
import { flyby, noise, ridges } from "../../mod.ts";
import { run, scratch } from "../support/environment.ts";
import { medians, peakMiB, row } from "./measure.ts";

const FILMS = {
  layers: [ridges(), { camera: "layers" }],
  flight: [noise({ kind: "ridged" }), { camera: "flight" }],
  slabs: [ridges(), { camera: "flight" }],
};

/** The peak memory of one GIF, made in a process of its own. */
async function peakOf(name, frames) {
  const args = ["run", "-A", fileURLToPath(import.meta.url), name, String(frames)];
  const { stdout, stderr } = await run(Deno.execPath(), args);
  if (stderr) throw new Error(stderr);
  return Number(stdout);
}

export default async function () {
  for (const [name, [terrain, how]] of Object.entries(FILMS)) {
    const [long, short] = [await peakOf(name, 2000), await peakOf(name, 60)];
    const work = `\`flyby\`, ${name}`;
    row(`${work}: peak for 2,000 frames / for 60`, long, short, "MiB");

    using folder = scratch();
    const timeOn = (threads) => async () =>
      (await flyby(terrain, folder.at("a.gif"), { ...how, frames: 250, threads })).milliseconds;
    const [one, two] = await medians([timeOn(1), timeOn(2)], 3);
    row(`${work}, 250 frames: one thread / two`, one, two, "ms");
  }
}

if (import.meta.main) {
  using folder = scratch();
  const [name, frames] = Deno.args, [terrain, how] = FILMS[name];
  await flyby(terrain, folder.at("a.gif"), { ...how, frames: Number(frames), threads: 2 });
  console.log(peakMiB());
}
