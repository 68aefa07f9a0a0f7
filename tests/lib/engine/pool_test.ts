import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import {
  build,
  DrumlinError,
  filter,
  noise,
  smooth,
  smoothCurvature,
  talus,
  waves,
} from "../../../mod.ts";
import { ROOT, run, scratch } from "../../support/environment.ts";
import { assertSameBits } from "../../support/maps.ts";
import { double, fragile } from "../../support/own_nodes.ts";

const MOD = new URL("../../../mod.ts", import.meta.url);

async function threadsOf(terrain, options) {
  let threads;
  await build(terrain, { ...options, onReport: ({ steps }) => threads = steps.at(-1).threads });
  return threads;
}

Deno.test("a user's node runs on the workers, and a small job stays on one thread", async () => {
  assert.equal(await threadsOf(double(waves()), { size: 64, threads: 3 }), 3);
  assert.equal(await threadsOf(double(waves()), { size: 64 }), 1);
  const cores = Math.min(navigator.hardwareConcurrency, 4);
  assert.equal(await threadsOf(waves(), { size: 1024 }), cores);
});

Deno.test("a node's file may name a map by its URL, which the workers then do too", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(
    folder.at("half.ts"),
    `import { filter, read } from "${MOD}";
    export const rock = read(new URL("rock.png", import.meta.url));
    export const half =
      filter({ name: "half", url: import.meta.url, summary: "", options: {}, cell: (h) => h / 2 });`,
  );
  const { half } = await import(pathToFileURL(folder.at("half.ts")).href);
  assert.equal(await threadsOf(half(waves()), { size: 8, threads: 3 }), 3);
});

Deno.test("a node that its file does not export stays on the calling thread", async () => {
  const url = new URL("../../support/own_nodes.ts", import.meta.url).href;
  const namesake = filter({ name: "double", url, summary: "", options: {}, cell: () => 5 });
  const { data } = await build(namesake(waves()), { size: 8, threads: 3 });
  assert.deepEqual(new Set(data), new Set([5]));
});

Deno.test("a failure in a worker comes back as an error, and the pool lives on", async () => {
  const expected = {
    throw: /no good/,
    close: /end its thread/,
    exit: /end its thread/,
    stray: /stray error/,
    result: /clone/,
  };
  for (const [how, message] of Object.entries(expected)) {
    await assert.rejects(build(fragile(waves(), { how }), { size: 32, threads: 3 }), (error) => {
      assert.ok(error instanceof DrumlinError);
      assert.match(error.message, /^fragile: /);
      assert.match(error.message, message);
      return true;
    });
    assert.equal(await threadsOf(waves(), { size: 32, threads: 3 }), 3);
  }
});

Deno.test("builds may run at the same time", async () => {
  const make = (seed, threads) => build(smooth(noise()), { size: 90 + seed, seed, threads });
  const together = await Promise.all([1, 2, 3, 4, 5, 6].map((seed) => make(seed, 3)));
  for (const [n, { data }] of together.entries()) assertSameBits(data, (await make(n + 1, 1)).data);
});

Deno.test("progress rises to 1, and a signal cancels with its own reason", async () => {
  const terrain = smoothCurvature(noise(), { threshold: 0, iterations: 30 });
  const fractions = [];
  await build(terrain, { size: 600, threads: 2, onProgress: (p) => fractions.push(p.fraction) });
  assert.deepEqual(fractions, fractions.toSorted((a, b) => a - b));
  assert.ok(new Set(fractions).size > 3);
  assert.equal(fractions.at(-1), 1);

  const controller = new AbortController();
  const reason = new Error("enough");
  const onProgress = ({ step }) => step === "smooth-curvature" && controller.abort(reason);
  const options = { size: 600, threads: 2, signal: controller.signal, onProgress };
  await assert.rejects(build(terrain, options), (error) => error === reason);
  await assert.rejects(build(terrain, options), (error) => error === reason);
  await assert.rejects(
    build(smoothCurvature(noise(), { threshold: 0, iterations: 100_000 }), {
      signal: AbortSignal.timeout(200),
    }),
    { name: "TimeoutError" },
  );
});

const PROGRAM = `
  import { build, filter, waves } from "${MOD}";
  export const half = filter({
    name: "half", url: import.meta.url, summary: "", options: {}, cell: (height) => height / 2,
  });
  console.log("started");
  const { range } = await build(half(waves({ wavelength: 2 / 3 })), { size: 64, threads: 3 });
  console.log(range[1].toFixed(2));`;

Deno.test("a program that declares a node is not run again by the workers, and exits", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("program.ts"), PROGRAM);
  Deno.writeTextFileSync(folder.at("launcher.ts"), `import "./program.ts";`);
  for (const entry of ["program.ts", "launcher.ts"]) {
    const result = await run(Deno.execPath(), ["run", "-R", folder.at(entry)], { cwd: ROOT });
    assert.deepEqual([result.code, result.stdout, result.stderr], [0, "started\n0.25\n", ""]);
  }
});

Deno.test("a slow kernel is cancelled in the middle of a band", async () => {
  // It would run for many minutes.
  const terrain = talus(noise({ wavelength: 20 }), { angle: 1, iterations: 2000 });
  for (const threads of [undefined, 1]) {
    const controller = new AbortController();
    const onProgress = ({ step }) => step === "talus" && controller.abort(new Error("enough"));
    await assert.rejects(
      build(terrain, { size: 3000, threads, signal: controller.signal, onProgress }),
      /enough/,
    );
  }
  assert.equal((await build(noise(), { size: 64, threads: 3 })).width, 64);
});
