import { fileURLToPath } from "node:url";
import { blur, build, levels, noise, smooth, smoothCurvature } from "../../mod.ts";
import { run, scratch } from "../support/environment.ts";
import { randomFrom } from "../support/maps.ts";
import { figure, peakMiB, row, succeed } from "./measure.ts";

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

/** Jobs that strain each kind of output.  */
const STRAINS = [
  "--size 4096 waves contours o.svg",
  "--size 4096 waves contours o.geojson",
  "--size 4000000x16 noise write o.png",
  "--size 4000000x16 noise normals o.png",
  "--size 2x8000000 noise write o.tif",
  "--size 4096 noise shade o.png --shadows --occlusion",
  "mountains flyby o.gif --camera flight --page 4096 --frames 2",
  "mountains flyby o.png --camera orbit --page 4096 --frames 2",
  "mountains draw o.png --page 16384",
  "--size 2048 mountains erode mesh o.glb",
];

async function strains() {
  using folder = scratch();
  const cli = fileURLToPath(new URL("../../cli.ts", import.meta.url));
  const drumlin = ["time", "-f", "%M", Deno.execPath(), "run", "-RW", cli, "--quiet"];
  for (const job of STRAINS) {
    const words = `--memory 256M --threads 8 ${job}`.split(" ");
    const peak = await succeed([...drumlin, ...words], folder.path) / 1024;
    figure(`peak of \`${job}\` in 256M, 8 threads`, peak, "MiB");
  }
}

async function trial(...args) {
  const script = fileURLToPath(import.meta.url);
  const { stdout, stderr } = await run(Deno.execPath(), ["run", "-A", script, ...args]);
  if (stderr) throw new Error(stderr);
  return JSON.parse(stdout);
}

export default async function () {
  const [early, late] = await trial("builds");
  row("peak after 200 builds of changing size / after 50", late, early, "MiB");
  const [long, short] = [await trial("chain", "20"), await trial("chain", "3")];
  row("peak of a chain of 20 nodes / of 3", long, short, "MiB");
  await strains();
}

if (import.meta.main) console.log(JSON.stringify(await TRIALS[Deno.args[0]](Number(Deno.args[1]))));
