import assert from "node:assert/strict";
import { Ajv } from "npm:ajv@8.17.1";
import { parse } from "../../../lib/cli/parse.ts";
import { graphOf } from "../../../lib/graph/load.ts";
import { saving } from "../../../lib/graph/save.ts";
import { noise, write } from "../../../mod.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { cli, lacks, ROOT, scratch } from "../../support/environment.ts";

const isValid = new Ajv({ keywords: ["allowComments", "allowTrailingCommas"] })
  .compile(JSON.parse(Deno.readTextFileSync(`${ROOT}graph.schema.json`)));

const FILES = {
  contours: "a.svg",
  flyby: "a.gif",
  scatter: "a.csv",
  lines: "a.csv",
  mesh: "a.glb",
};

/** What a step needs beside its name. */
const NEEDS = {
  blend: "--with [ noise ]",
  clip: '--shapes [{"polygon":[[1,2],[9,2],{"x":5,"y":9,"height":3}]}]',
  "select-shapes": "--shapes a.geojson",
  crop: "--size 9",
  curve: "--preset dune curve --points 0:0,0.5:0.2,1:1",
  flatten: '--strokes [{"points":[[1,2]],"radius":3}]',
  stamp: "--with [ radial ] --at 4,5 --width 9",
  road: '--shapes [{"line":[[1,2],[30,40]]}]',
  pad: "--size 2000",
  raise: '--shapes [{"line":[[1,2],[9,2]]}]',
  river: '--shapes [{"line":[[1,2],[9,2]]}]',
  reproject: "--crs utm",
  resample: "--size 9",
  scale: "--extent 90",
  scatter: "--spacing 9 --density [ noise ]",
  albedo: "--preset desert --layer [ invert ] --colours tan/red",
  splat: "--layer [ noise ] --layer [ invert ]",
  "smooth-brush": '--strokes [{"points":[[1,2]],"radius":3}]',
};

Deno.test("every node's saved form passes the schema and loads as the same terrain", async () => {
  for (const [name, { role, options }] of CATALOGUE) {
    const start = role === "generator" || role === "source" ? "" : "waves";
    const words = [
      start,
      name === "lines" && "water",
      name,
      options.file && (FILES[name] ?? "a.png"),
      NEEDS[name],
      "--save g.json",
    ];
    const { task } = await parse(words.filter(Boolean).join(" ").split(" "), CATALOGUE);
    const content = await saving({ ...task, world: {} }, "g.json").contentOf();
    const saved = JSON.parse(new TextDecoder().decode(content));
    assert(isValid(saved), `${name}: ${JSON.stringify(isValid.errors)}`);
    assert.deepEqual(graphOf(saved, Deno.cwd(), CATALOGUE).nodes, task.nodes);
    for (const [key, option] of Object.entries(options)) {
      if (option.default !== undefined) assert(key in saved.nodes[name].options, `${name} ${key}`);
    }
  }
});

Deno.test("the schema refuses what the loader refuses", () => {
  const withNode = (a) => ({ version: 1, nodes: { w: { type: "waves" }, a } });
  for (
    const wrong of [
      { version: 2, nodes: {} },
      { version: 1 },
      { version: 1, nodes: {}, world: { size: 1.5 } },
      withNode({ type: "wave" }),
      withNode({ type: "waves", input: "w" }),
      withNode({ type: "waves", skew: 0 }),
      withNode({ type: "waves", options: { skew: 2 } }),
      withNode({ type: "waves", options: { skw: 0 } }),
      withNode({ type: "smooth" }),
      withNode({ type: "write", input: "w" }),
      withNode({ type: "blend", input: "w", options: { with: "w", mode: "mox" } }),
    ]
  ) {
    assert(!isValid(wrong), JSON.stringify(wrong));
    assert.throws(() => graphOf(wrong, ".", CATALOGUE), { name: "UsageError" });
  }
});

Deno.test("a saved command gives the same bytes, from any folder", async () => {
  using folder = scratch();
  Deno.mkdirSync(folder.at("graphs"));
  await write(noise(), folder.at("in.png"), { size: 33 });
  const words = "--threads 2 --seed 4 read in.png warp --mask [ waves ] blend --with in.png " +
    "write out.png shade look.png --save graphs/g.json";
  assert.equal((await cli(words, { cwd: folder.path })).code, 0);
  const { world, nodes } = JSON.parse(Deno.readTextFileSync(folder.at("graphs/g.json")));
  assert.deepEqual(world, { seed: 4 });
  assert.deepEqual([nodes.read.options.file, nodes.blend.options.opacity], ["../in.png", 0.5]);

  const take = () =>
    ["out.png", "look.png"].map(folder.at).map((path) => {
      const bytes = Deno.readFileSync(path);
      Deno.removeSync(path);
      return bytes;
    });
  const first = take();
  await cli(["run", folder.at("graphs/g.json"), "--allow", folder.path], { cwd: ROOT });
  assert.deepEqual(take(), first);
  await cli("run g.json --seed 5 --allow ..", { cwd: folder.at("graphs") });
  assert.notDeepEqual(take(), first);
});

Deno.test("a graph that is saved with no size or cell makes the same bytes", async () => {
  using folder = scratch();
  const first = await cli("--resolution 32 noise levels --to 0,9 write - --save g.json", {
    cwd: folder.path,
  });
  assert.equal(first.code, 0);
  assert.deepEqual((await cli("run g.json", { cwd: folder.path })).bytes, first.bytes);
});

Deno.test("a command with no output is saved, with what it gave of the world's grid", async () => {
  const { stdout } = await cli("--size 8x4 waves --save -");
  assert.deepEqual(JSON.parse(stdout).world, { size: [8, 4], seed: 0 });
});

Deno.test(
  "links neither mislead the paths nor hide an input",
  { ignore: lacks("posix") },
  async () => {
    using folder = scratch();
    const cwd = folder.path;
    Deno.mkdirSync(folder.at("deep/down"), { recursive: true });
    Deno.symlinkSync("deep/down", folder.at("link"));
    await cli("--size 4 waves write a.png --save link/g.json", { cwd });
    Deno.removeSync(folder.at("a.png"));
    await cli("run link/g.json", { cwd });
    assert.deepEqual(folder.list(), ["a.png", "deep", "link"]);
    const { stderr } = await cli("run link/g.json --save deep/down/g.json", { cwd });
    assert.match(stderr, /is an input of this job/);
  },
);
