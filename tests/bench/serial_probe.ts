// Loaded before a program, this gives Drumlin a host of so many cores, whose workers all run on the
// calling thread. The engine deals out work as it would there, and each band is timed.
import { setPlatform } from "../../lib/core/host.ts";
import { kernelAt } from "../../lib/engine/address.ts";
import { takeBands } from "../../lib/engine/bands.ts";
import { runBand } from "../../lib/engine/blocks.ts";
import { denoHost } from "../../lib/hosts/deno.ts";

const { cores, file } = JSON.parse(Deno.env.get("SERIAL_PROBE"));

const libc = Deno.dlopen("libc.so.6", {
  clock_gettime: { parameters: ["i32", "buffer"], result: "i32" },
});
const [PROCESS, THREAD] = [2, 3], time = new BigInt64Array(2);

/** Milliseconds of CPU time, which other programs on the machine do not add to. */
function used(clock) {
  libc.symbols.clock_gettime(clock, time);
  return Number(time[0]) * 1e3 + Number(time[1]) / 1e6;
}

// A job waits for its reads and writes, so they belong on this thread's clock.
for (const name of ["read", "write"]) {
  Deno.FsFile.prototype[name] = function (bytes) {
    return new Promise((resolve) => resolve(this[`${name}Sync`](bytes)));
  };
}

/** Each run of a kernel that went to workers, by its bands. */
const runs = new Map();

async function work({ address, bands, args, thread }) {
  if (!runs.has(bands)) runs.set(bands, { name: address.name, threads: 0, times: [] });
  const run = runs.get(bands), results = [];
  run.threads++;
  const kernel = await kernelAt(address);
  await kernel.load?.();
  run.name = kernel.name ?? run.name;
  run.shared = run.threads > 1 && bands.count > 1;
  // A profile tells parallel work by this function's name.
  function sharedBand(band) {
    return runBand(kernel, band, args);
  }
  for (const [index, band] of takeBands(bands, thread)) {
    const started = used(THREAD);
    results.push([index, run.shared ? sharedBand(band) : runBand(kernel, band, args)]);
    run.times[index] = used(THREAD) - started;
  }
  return results;
}

const host = denoHost();
setPlatform({
  ...host,
  threads: {
    ...host.threads,
    count: cores,
    keepsCallerFree: true,
    start: ({ message, failure }) => ({
      postMessage: ({ id, task }) =>
        work(task).then((results) => message({ id, results }), (error) => failure(error.message)),
      terminate() {},
    }),
  },
});

addEventListener("unload", () => {
  const clocks = { thread: used(THREAD), process: used(PROCESS) };
  Deno.writeTextFileSync(file, JSON.stringify({ ...clocks, runs: [...runs.values()] }));
});
