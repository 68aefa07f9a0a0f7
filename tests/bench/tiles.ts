import { fileURLToPath } from "node:url";
import { commandLine } from "../../cli.ts";
import { run, scratch } from "../support/environment.ts";
import { figure, medians, peakMiB, row } from "./measure.ts";

/** Runs a command line in a process of its own, and gives its time and its peak of memory. */
async function trial(words, cwd) {
  const args = ["run", "-A", fileURLToPath(import.meta.url), "--quiet", ...words.split(" ")];
  const start = performance.now();
  const { code, stdout, stderr } = await run(Deno.execPath(), args, { cwd });
  if (code !== 0) throw new Error(stderr);
  return { time: performance.now() - start, peak: Number(stdout) };
}

export default async function () {
  using folder = scratch();
  const time = (words) => async () => (await trial(words, folder.path)).time;
  const jobs = {
    "noise smooth write": (side) => `--size ${side} noise smooth write ${side}.png`,
    "read smooth write": (side) => `read ${side}.png smooth write again.png`,
  };
  for (const [name, wordsFor] of Object.entries(jobs)) {
    const [small] = await medians([time(`--memory 512M ${wordsFor(4096)}`)], 3);
    const large = await trial(`--memory 512M ${wordsFor(16384)}`, folder.path);
    const perCell = [1e6 * large.time / 16384 ** 2, 1e6 * small / 4096 ** 2];
    row(`${name}, a cell at 16384² / at 4096²`, ...perCell, "ns");
    figure(`${name}, peak at 16384² in 512M`, large.peak, "MiB");
  }
  const times = await medians([
    time("--size 65536 --tile-size 1024 --tile 31,17 noise smooth write {x}_{y}.png"),
    time("--size 1024 noise smooth write one.png"),
  ]);
  row("a 1024² tile of 65536² / a 1024² map", ...times, "ms");
}

if (import.meta.main) {
  const code = await commandLine(Deno.args);
  console.log(String(peakMiB()));
  Deno.exit(code);
}
