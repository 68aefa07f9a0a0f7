// What release 0.1.0 wrote, and what its manual showed, must keep working. The fixtures are its own
// output and text. Those with ".txt" added are so named that no formatter touches them.

import assert from "node:assert/strict";
import { join } from "node:path";
import { parse } from "../lib/cli/parse.ts";
import { build, read, runGraph } from "../mod.ts";
import { REGISTRY } from "../nodes/registry.ts";
import { lacks, ROOT, run, scratch } from "./support/environment.ts";
import { assertClose, assertSameBits } from "./support/maps.ts";

const FIXTURES = join(ROOT, "tests/fixtures/0.1.0");
const linesOf = (name) => Deno.readTextFileSync(join(FIXTURES, name)).trim().split("\n");

function copy(part, to) {
  return [...Deno.readDirSync(join(FIXTURES, part))].map(({ name }) => {
    Deno.copyFileSync(join(FIXTURES, part, name), join(to, name.replace(/\.txt$/, "")));
    return name.replace(/\.txt$/, "");
  });
}

Deno.test("the heightmaps of 0.1.0 read as they did", async () => {
  using folder = scratch();
  copy("files", folder.path);
  for (const line of linesOf("heightmaps.txt")) {
    const { name } = JSON.parse(line);
    const { width, height, cell, geo, relative, range, data } = await build(read(folder.at(name)));
    const bytes = Buffer.from(data.map((one) => Number.isNaN(one) ? NaN : one).buffer);
    const now = { name, width, height, cell, geo, relative, range, data: bytes.toString("base64") };
    assert.deepEqual(JSON.parse(JSON.stringify(now)), JSON.parse(line));
  }
});

Deno.test("the graphs of 0.1.0 write the heights that they did", async () => {
  using folder = scratch();
  copy("files", folder.path);
  await runGraph(folder.at("land-graph.json"));
  // Rough mountains and erosion look different now, so 0.1.0 made the expected bytes without them.
  const graph = JSON.parse(Deno.readTextFileSync(folder.at("land-graph.json")));
  graph.nodes.mountains.options.roughness = 0;
  graph.nodes.levels.input = graph.nodes.erode.input;
  delete graph.nodes.erode;
  const written = async (name, changed) => {
    const path = folder.at(`${name}-graph.json`);
    if (changed) Deno.writeTextFileSync(path, JSON.stringify(changed));
    await runGraph(path);
    return floatsIn(`${name}.r32`);
  };
  const floatsIn = (name) => new Float32Array(Deno.readFileSync(folder.at(name)).buffer);
  // `talus` and `denoise` round differently now: by a last bit each, on heights of up to 200 m.
  assertClose(await written("land", graph), floatsIn("land.expected"), 2 * 2 ** -16);
  graph.nodes.flatten.input = graph.nodes.talus.input;
  delete graph.nodes.talus;
  delete graph.nodes.denoise;
  assertSameBits(await written("land", graph), floatsIn("land-exact.expected"));
  assertSameBits(await written("mended"), floatsIn("mended.expected"));
});

Deno.test(
  "the commands in the manual of 0.1.0 are understood",
  { ignore: lacks("posix") },
  async () => {
    for (const line of linesOf("commands.txt")) {
      const script = line.replace(/ [|>] .*/, "").replace("drumlin", "printf '%s\\n'");
      await parse((await run("sh", ["-c", script])).stdout.trim().split("\n"), REGISTRY);
    }
  },
);

Deno.test(
  "the programs in the manual of 0.1.0 run unchanged",
  { ignore: lacks("posix") },
  async () => {
    using folder = scratch();
    const cwd = folder.at("docs");
    Deno.mkdirSync(cwd);
    copy("files", cwd);
    const names = copy("programs", cwd);
    // They look for Drumlin in several places, and for a node of the user's own.
    const entry = (name) => `export * from "${new URL(`../${name}`, import.meta.url)}";`;
    Deno.mkdirSync(join(cwd, "drumlin"));
    for (const place of ["mod.ts", "docs/mod.ts", "docs/drumlin/mod.ts", "docs/drumlin/cli.ts"]) {
      Deno.writeTextFileSync(folder.at(place), entry(place.split("/").at(-1)));
    }
    Deno.mkdirSync(folder.at("examples/nodes"), { recursive: true });
    Deno.renameSync(join(cwd, "mesa.ts"), folder.at("examples/nodes/mesa.ts"));
    for (const name of ["mesa", "terrace"]) {
      const text = `export { mesa as ${name} } from "../examples/nodes/mesa.ts";`;
      Deno.writeTextFileSync(join(cwd, `${name}.ts`), text);
    }
    const fragment = join(cwd, "graph-files-2.ts");
    const before =
      'import { noise, shade, write, writeAll } from "../mod.ts";\nconst land = noise();\n';
    Deno.writeTextFileSync(fragment, before + Deno.readTextFileSync(fragment));

    const deno = async (...args) => {
      const { code, stderr } = await run(Deno.execPath(), args, { cwd });
      assert.equal(code, 0, `${args}: ${stderr}`);
    };
    await deno("check", ...names);
    for (const name of names) {
      await deno(
        "run",
        "-RW",
        name,
        ..."noise mesa write a.png".split(" "),
      );
    }
  },
);
