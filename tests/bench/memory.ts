import { fileURLToPath } from "node:url";
import { blur, build, levels, noise, smooth, smoothCurvature } from "../../mod.ts";
import { run } from "../support/environment.ts";
import { randomFrom } from "../support/maps.ts";
import { peakMiB, row } from "./measure.ts";

/** Each runs in a process of its own, and gives peaks of resident memory. */
const TRIALS = {
  async builds() {
    const random = randomFrom(1);
    const peaks = [];
    for (let n = 1; n <= 200; n++) {
      const size = [random(), random()].map((share) => 300 + Math.floor(share * 1748));
      await build(noise({ octaves: 1 }).pipe(smooth).pipe(blur), { size, threads: 2 });
      // Now and then the pool is left idle for long enough to end.
      if (n % 10 === 0) await new Promise((resolve) => setTimeout(resolve, 150));
      if (n === 50 || n === 200) peaks.push(peakMiB());
    }
    return peaks;
  },
  async chain(length) {
    let terrain = noise({ octaves: 1 });
    for (let n = 1; n < length; n++) terrain = [levels, smooth, smoothCurvature][n % 3](terrain);
    await build(terrain, { size: 4096, threads: 2 });
    return peakMiB();
  },
};

async function trial(...args) {
  const script = fileURLToPath(import.meta.url);
  const { stdout, stderr } = await run(Deno.execPath(), ["run", "-A", script, ...args]);
  if (stderr) throw new Error(stderr);
  return JSON.parse(stdout);
}

export default async function () {
  const [early, late] = await trial("builds");
  row("peak after 200 builds of changing size / after 50", late, early, "MiB", { atMost: 1.15 });
  const [long, short] = [await trial("chain", "20"), await trial("chain", "3")];
  row("peak of a chain of 20 nodes / of 3", long, short, "MiB", { atMost: 1.25 });
}

if (import.meta.main) console.log(JSON.stringify(await TRIALS[Deno.args[0]](Number(Deno.args[1]))));
