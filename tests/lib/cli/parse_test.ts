import assert from "node:assert/strict";
import { parse } from "../../../lib/cli/parse.ts";
import { documentOf } from "../../../lib/graph/save.ts";
import { UsageError } from "../../../mod.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { scratch } from "../../support/environment.ts";

const read = (words) => parse(typeof words === "string" ? words.split(" ") : words, CATALOGUE);

/** The steps of a command, as plain data. */
async function nodesOf(words) {
  const { task, world } = await read(words);
  return documentOf({ nodes: task.nodes, world }, Deno.cwd()).nodes;
}

Deno.test("negative numbers and = give the same values", async () => {
  const spaced = await nodesOf("waves --skew -0.5 levels --to -20,300 write a.png");
  assert.equal(spaced.waves.options.skew, -0.5);
  assert.deepEqual(spaced.levels.options.to, [-20, 300]);
  assert.deepEqual(await nodesOf("waves --skew=-.5 levels --to=[-20,300] write a.png"), spaced);
});

Deno.test("brackets may touch their words or be quoted with them", async () => {
  const around = (...group) => nodesOf(["waves", "blend", ...group, "write", "a.png"]);
  const clean = await around(..."--with [ levels --mask [ read b[1].png ] --to [0,9] ]".split(" "));
  assert.deepEqual([clean.levels.input, clean.levels.options.mask], ["waves", "read"]);
  assert.deepEqual([clean.read.options.file, clean.blend.options.with], ["b[1].png", "levels"]);
  for (
    const group of [
      "--with [levels --mask [read b[1].png] --to [0,9]]".split(" "),
      "--with=[levels --to=0,9 --mask=[read b[1].png]]".split(" "),
      "--with [levels --to 0,9 --mask b[1].png]".split(" "),
      ["--with", "[ levels --mask [ read 'b[1].png' ] --to [0, 9] ]"],
      ["--with", '[levels --to 0,9 --mask [read "b[1].png"]]'],
    ]
  ) assert.deepEqual(await around(...group), clean, group.join(" "));
  assert.equal((await around("--with", "[old] map.png")).read.options.file, "[old] map.png");
  assert.equal((await around("--with", "[read 'my map.png']")).read.options.file, "my map.png");
});

Deno.test("a list is JSON, or a file of JSON with comments", async () => {
  using folder = scratch();
  const json = '[{"points": [[1, 2], [3, 4]], "radius": 5}]';
  Deno.writeTextFileSync(folder.at("s.json"), `\uFEFF// road\r\n${json.slice(0, -1)},]`);
  for (const strokes of [json, `@${folder.at("s.json")}`]) {
    for (
      const words of [
        ["smooth-brush", "--strokes", strokes],
        ["blend", "--with", "[smooth-brush", "--strokes", `${strokes}]`],
        ["blend", "--with", `[smooth-brush --strokes ${strokes}]`],
      ]
    ) {
      const nodes = await nodesOf(["waves", ...words, "write", "a.png"]);
      assert.deepEqual(nodes["smooth-brush"].options.strokes, JSON.parse(json));
    }
  }
});

Deno.test("an option is the step's if it has one, and else the world's", async () => {
  const words = "--seed 1 noise --seed 2 --size 8x4 write --quiet a.png --height 30";
  const { world, quiet } = await read(words);
  assert.deepEqual([world, quiet], [{ seed: 1, size: [8, 4], height: 30 }, true]);
  assert.equal((await nodesOf(words)).noise.options.seed, 2);
  const info = await read("info a.r16 --size 5 --json");
  assert.deepEqual([info.task.terrain.options.size, info.world, info.json], [[5, 5], {}, true]);
});

Deno.test("a new pipeline may follow an output", async () => {
  const nodes = await nodesOf("waves write a.png noise write b.png");
  assert.deepEqual([nodes.write.input, nodes.write_2.input], ["waves", "noise"]);
});

Deno.test("a wrong command is refused with its cause", async () => {
  const cases = {
    "waves smoth write a.png": /unknown step "smoth" \(did you mean "smooth"\?\)/,
    "inf a.png": /did you mean "info"/,
    "in.png smooth write a.png": /did you mean "read in.png"/,
    "hills.json": /did you mean "run hills.json"/,
    "waves out.png": /did you mean "write out.png"/,
    "smooth write a.png": /^smooth: there is no terrain to work on; begin with read FILE/,
    "read a.png noise write b.png": /^noise: .* would drop the result of read/,
    "waves": /^waves: nothing writes its result/,
    "waves write a.png smooth": /^smooth: nothing writes its result/,
    "--size 8": /no step to run/,
    "waves write shade a.png": /^write: file is missing before the step "shade"/,
    "waves write": /^write: file is missing/,
    "waves --skew 0 --skew 1 write a.png": /^waves: skew is given twice/,
    "--size 8 waves --size 9 write a.png": /^world: size is given twice/,
    "waves --skew --phase 1 write a.png": /^waves: skew needs a value; it must be a number/,
    "waves --skew write a.png": /^waves: skew must be .*, got "write"/,
    "waves --skew= write a.png": /^waves: skew must be .*, got ""/,
    "waves -skew 1 write a.png": /two hyphens, as in --skew/,
    "waves —skew 1 write a.png": /two hyphens, as in --skew/,
    "waves --sise 8 write a.png": /did you mean "size"/,
    "waves --constructor 8 write a.png": /unknown option "constructor"/,
    "--sed 8 waves write a.png": /^world: unknown option "sed" \(did you mean "seed"/,
    "--size 640 480 waves write a.png": /"480" follows no option; two numbers/,
    "waves rotate 30 write a.png": /"30" follows no option \(did you mean --angle 30/,
    "--threads 0 waves write a.png": /^world: threads must be/,
    "waves blend --with noise write a.png": /as in --with \[ noise \]/,
    "waves blend --with [ noise write a.png": /^blend: the "\[" after --with has no "\]"/,
    "waves blend --with [] write a.png": /are empty/,
    "waves blend --with [ noise waves ] write a.png": /would drop the result of noise/,
    "waves ] write a.png": /no "\[" before it/,
    "waves blend --with a.png [ noise ] write a.png": /brackets must follow an option/,
    "read a.png info": /info is a command, not a step/,
    "info": /^info: file is missing/,
    "info a.png --save g.json": /no steps to save/,
    "run g.json smooth": /^run: takes one file and no steps/,
    "--save waves write a.png": /save is missing before the step "waves"/,
  };
  await assert.rejects(read(["waves write a.png"]), /leave out the quotes/);
  for (const [words, message] of Object.entries(cases)) {
    await assert.rejects(read(words), { name: "UsageError", message }, words);
  }
});

Deno.test("any jumble of words gives a command or a usage error", async () => {
  const pool = "waves read a.png blend write smooth [ ] [noise 1] [] --with --mask --size = -- - 3"
    .split(" ").concat("", "--quiet", "--save", "--with=[", "]]", "info", "run", "[ [ '");
  let state = 7;
  const pick = (count) => (state = state * 48271 % 2147483647) % count;
  for (let i = 0; i < 3000; i++) {
    const words = ["waves", ...Array.from({ length: pick(9) }, () => pool[pick(pool.length)])];
    await read(words).catch((error) => assert(error instanceof UsageError, `${words}: ${error}`));
  }
});
