import assert from "node:assert/strict";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { help } from "../lib/cli/help.ts";
import { kebabCase } from "../lib/core/text.ts";
import { heightmap, levels, waves, write } from "../mod.ts";
import { CATALOGUE, FAMILIES } from "../nodes/catalogue.ts";
import { cli, ROOT, run, scratch } from "./support/environment.ts";

Deno.test("help and the version need no permission", async () => {
  const bare = (...words) =>
    run(Deno.execPath(), ["run", "--no-prompt", join(ROOT, "cli.ts"), ...words]);
  const { version } = JSON.parse(Deno.readTextFileSync(join(ROOT, "deno.json")));
  assert.equal((await bare("--version")).stdout, `drumlin ${version}\n`);
  const { code, stdout } = await bare("help");
  assert.equal(code, 0);
  for (const name of CATALOGUE.keys()) assert(stdout.includes(`\n  ${name} `), name);
});

Deno.test("a step's help has every option, however it is asked for", () => {
  const ask = (...words) => help(words, FAMILIES, CATALOGUE);
  for (const [name, { options }] of CATALOGUE) {
    const page = ask("help", name);
    for (const key of Object.keys(options)) {
      assert(page.includes(key === "file" ? "FILE" : `--${kebabCase(key)}`), `${name} ${key}`);
    }
    assert.equal(ask("read", "a.png", name, "--help", "write", "b.png"), page);
    assert.equal(ask("--help", name), page);
  }
  assert.throws(() => ask("help", "smoth"), /did you mean "smooth"/);
});

Deno.test("piped output is whole, and is what the library writes", async () => {
  const { bytes, stderr } = await cli("--size 700 waves levels --to 0,9 write - --format r32");
  const terrain = levels(waves(), { to: [0, 9] });
  assert.equal(bytes.length, 4 * 700 * 700);
  assert.deepEqual(bytes, await write(terrain, { size: 700, format: "r32" }));
  assert.match(stderr, /^waves +[\d.]+ m?s\nlevels .*\nwrite - .*\ntotal .*\n$/);
});

Deno.test("--json moves the report to standard output, and --quiet drops it", async () => {
  using folder = scratch();
  const [json, quiet] = await Promise.all(
    ["--json", "--quiet"].map((flag) =>
      cli(`--size 32 waves smooth write a${flag}.png ${flag}`, { cwd: folder.path })
    ),
  );
  const { steps } = JSON.parse(json.stdout);
  assert.deepEqual(steps.map(({ step }) => step), ["waves", "smooth", "write"]);
  assert(steps[1].changed > 0 && steps[1].largestChange > 0);
  assert.deepEqual([json.stderr, quiet.stdout, quiet.stderr, quiet.code], ["", "", "", 0]);
});

Deno.test("info describes a file, with the options of read", async () => {
  const data = Float32Array.of(10, 20, NaN, 30, 40, 50);
  const stdin = await write(heightmap({ width: 3, height: 2, data }), { format: "r32" });
  const words = "info - --format r32 --size 3x2 --cell 2,5";
  const { width, height, cell, min, max, mean, holes } = JSON.parse(
    (await cli(`${words} --json`, { stdin })).stdout,
  );
  assert.deepEqual([width, height, cell, min, max, mean, holes], [3, 2, [2, 5], 10, 50, 30, 1]);
  assert.match((await cli(words, { stdin })).stdout, /heights +10 to 50 m, mean 30 m\n/);
});

Deno.test("bad input gives its exit code and one line, and changes no file", async () => {
  using folder = scratch();
  const files = { "a.png": "old", "new.json": '{"version": 2}', "s.json": "[]" };
  for (const [name, text] of Object.entries(files)) Deno.writeTextFileSync(folder.at(name), text);
  const cases = [
    ["waves --skew 2 write a.png", 2, /waves: skew must be a number from -1 to 1, got 2/],
    ["--size 100000 waves write a.png --save g.json", 2, /past the limit/],
    ["read gone.png write a.png --save g.json", 1, /"gone.png": there is no such file/],
    ["run new.json", 2, /use a newer Drumlin/],
    ["waves write - --format png", 2, /cannot both use standard output/],
    ["read - blend --with - write a.png", 2, /can be read only once/],
    ["waves --save a.png", 2, /must end in .json/],
    ["waves smooth-brush --strokes @s.json --save ./s.json", 2, /is an input of this job/],
  ];
  for (const [words, exitCode, pattern] of cases) {
    const { code, stdout, stderr } = await cli(`${words} --json`, { cwd: folder.path });
    const { error } = JSON.parse(stdout);
    assert.match(error.message, pattern);
    assert.deepEqual([code, error.exitCode, stderr], [
      exitCode,
      exitCode,
      `error: ${error.message}\n`,
    ]);
  }
  assert.deepEqual(folder.list(), Object.keys(files));
  for (const [name, text] of Object.entries(files)) {
    assert.equal(Deno.readTextFileSync(folder.at(name)), text);
  }
});

Deno.test("a user's own node works as a step, and in the graph that it saves", async () => {
  using folder = scratch();
  const url = (name) => JSON.stringify(pathToFileURL(join(ROOT, name)));
  Deno.writeTextFileSync(
    folder.at("mine.ts"),
    `import { commandLine } from ${url("cli.ts")};
    import { filter, number } from ${url("mod.ts")};
    const fill = filter({ name: "fill", url: import.meta.url, summary: "Fills.",
      options: { at: number("The height.") }, cell: (_, { at }) => at });
    Deno.exit(await commandLine(Deno.args, { nodes: [fill] }));`,
  );
  for (
    const words of ["--size 1 waves fill --at 7 write - --format r32 --save g.json", "run g.json"]
  ) {
    const args = ["run", "-RW", "mine.ts", ...words.split(" ")];
    const { bytes, stderr } = await run(Deno.execPath(), args, { cwd: folder.path });
    assert.deepEqual(bytes, new Uint8Array(Float32Array.of(7).buffer), stderr);
  }
});
