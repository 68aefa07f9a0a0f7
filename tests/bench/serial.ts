// `deno run -A tests/bench/serial.ts WORDS …` shows what is serial in a command line's job.
import { fileURLToPath } from "node:url";

const ROOT = new URL("../../", import.meta.url);
const pathOf = (name) => fileURLToPath(new URL(name, ROOT));
const sum = (values) => values.reduce((total, value) => total + value, 0);

export const CORES = 16;

/**
 * Runs a script on one thread, with its work dealt out as for so many cores. Gives milliseconds of
 * CPU time: in `all`, `serial`, and the `span` that the job would take on those cores if workers cost
 * nothing to start or to call. A `profile` names the serial `parts`, but leaves out the exit.
 */
export async function dealOut(words, { cwd, cores = CORES, profile = false } = {}) {
  const folder = Deno.makeTempDirSync(), file = `${folder}/times`;
  const read = (name) => JSON.parse(Deno.readTextFileSync(`${folder}/${name}`));
  try {
    const profiling = ["--cpu-prof", `--cpu-prof-dir=${folder}`, "--cpu-prof-name=profile"];
    const deno = [Deno.execPath(), "run", "-A", "--preload", pathOf("tests/bench/serial_probe.ts")];
    const { success, stderr } = await new Deno.Command("bash", {
      args: ["-c", 'time "$@"', "-", ...deno, ...profile ? profiling : [], ...words],
      env: { SERIAL_PROBE: JSON.stringify({ cores, file }), TIMEFORMAT: "%3U %3S", LC_ALL: "C" },
      cwd,
    }).output();
    const text = new TextDecoder().decode(stderr);
    if (!success) throw new Error(text);
    const { thread, process, runs } = read("times");
    const exit = 1000 * sum(text.trim().split(/\s/).slice(-2).map(Number)) - process;
    const all = thread + (profile ? 0 : exit);
    const kernels = [...Map.groupBy(runs.filter((run) => run.shared), (run) => run.name)]
      .map(([name, runs]) => ({
        name,
        runs: runs.length,
        bands: sum(runs.map(({ times }) => times.length)),
        threads: Math.max(...runs.map(({ threads }) => threads)),
        work: sum(runs.map(({ times }) => sum(times))),
        span: sum(runs.map(spanOf)),
      }));
    const serial = all - sum(kernels.map(({ work }) => work));
    const span = serial + sum(kernels.map(({ span }) => span));
    return { all, serial, span, kernels, parts: profile ? serialParts(read("profile")) : [] };
  } finally {
    Deno.removeSync(folder, { recursive: true });
  }
}

/** The time to the end of the last band, where each band goes to the thread that is free first. */
function spanOf({ threads, times }) {
  const ends = Array(threads).fill(0);
  for (const time of times) ends[ends.indexOf(Math.min(...ends))] += time;
  return Math.max(...ends);
}

/** The shares of the serial samples, by the innermost function of ours and the outermost one. */
function serialParts({ nodes, samples }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  for (const node of nodes) for (const id of node.children ?? []) byId.get(id).parent = node;
  const names = [];
  let shared = false;
  for (const id of samples) {
    const stack = [];
    for (let node = byId.get(id); node.parent; node = node.parent) stack.push(node.callFrame);
    const [leaf] = stack;
    if (!leaf || leaf.functionName === "(idle)") continue;
    // The collector has no stack, and goes with the work that it interrupts.
    if (stack.length > 1 || leaf.url) shared = stack.some((f) => f.functionName === "sharedBand");
    if (shared) continue;
    const ours = stack.filter(({ url }) => url.startsWith(ROOT.href) && !url.includes("_probe"))
      .map(({ functionName, url }) => `${functionName} ${url.slice(ROOT.href.length)}`.trim());
    const outer = ours.findLast((name) => !name.includes("lib/engine/")) ?? ours[0];
    const other = leaf.url ? "(Deno's own code)" : leaf.functionName;
    names.push(outer === ours[0] ? outer ?? other : `${ours[0]}, under ${outer}`);
  }
  return [...Map.groupBy(names, (name) => name)]
    .map(([name, { length }]) => ({ name, share: length / names.length }));
}

if (import.meta.main) {
  const words = Deno.args[0].endsWith(".ts") ? Deno.args : [pathOf("cli.ts"), ...Deno.args];
  const { all, serial, span, kernels, parts } = await dealOut(words, { profile: true });
  const ms = (time) => `${time.toFixed(0).padStart(6)} ms`;
  const share = (time) => `${ms(time)} ${(100 * time / all).toFixed(1).padStart(5)}%`;
  const largest = (list, key) => list.sort((a, b) => b[key] - a[key]).slice(0, 15);
  console.log(`${ms(all)} in all\n${share(serial)} serial`);
  console.log(`${ms(span)} on ${CORES} cores at best: ${(all / span).toFixed(1)} times as fast`);
  console.log("\nSerial parts, from profile samples:");
  for (const part of largest(parts, "share")) console.log(share(part.share * serial), part.name);
  console.log(`\nParallel kernels, and their time on ${CORES} cores:`);
  for (const { name, runs, bands, threads, work, span } of largest(kernels, "span")) {
    const pieces = `${runs} runs of ${(bands / runs).toFixed(1)} bands on up to ${threads} threads`;
    console.log(`${share(work)} ${ms(span)} ${name}: ${pieces}, ${(work / span).toFixed(1)} times`);
  }
}
