import assert from "node:assert/strict";
import { parse } from "../../../lib/cli/parse.ts";
import { readJson } from "../../../lib/graph/json.ts";
import { run as runGraph } from "../../../lib/graph/library.ts";
import { graphOf } from "../../../lib/graph/load.ts";
import { oneLiner } from "../../../lib/editor/one_liner.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { ROOT, scratch } from "../../support/environment.ts";
import { randomFrom } from "../../support/maps.ts";

async function assertSameFiles(document, options, prepare = () => {}) {
  using byGraph = scratch();
  using byWords = scratch();
  [byGraph, byWords].forEach(prepare);
  const words = await oneLiner(graphOf(document, byWords.path, CATALOGUE), CATALOGUE);
  assert(words, JSON.stringify(document));
  const { task: { nodes }, world } = await parse(words, CATALOGUE);
  await runGraph({ nodes, world }, options);
  await runGraph(graphOf(document, byGraph.path, CATALOGUE), options);
  const filesIn = ({ list, at }) =>
    list().map((name) => [name, Deno.readFileSync(at(name)).toHex()]);
  assert.deepEqual(filesIn(byWords), filesIn(byGraph), words.join(" "));
}

Deno.test("each recipe's command makes the recipe's bytes", async () => {
  const at = (name) => `${ROOT}examples/recipes/${name}`, input = "rescue-8-bit.png";
  for (const name of ["alpine", "canyon", "desert", "island", "rescue"]) {
    await assertSameFiles(
      await readJson(at(`${name}.json`)),
      { resolution: name === "rescue" ? undefined : 64 },
      (folder) => Deno.copyFileSync(at(input), folder.at(input)),
    );
  }
});

Deno.test("a random graph's command makes its bytes", async () => {
  const random = randomFrom(3), pick = (items) => items[Math.floor(random() * items.length)];
  for (let round = 0; round < 60; round++) {
    const nodes = { n0: { type: "noise" } }, earlier = () => pick(Object.keys(nodes));
    const mask = () => random() < 0.3 ? { mask: earlier() } : {};
    const step = (type, options) => ({ type, input: earlier(), options });
    const makers = [
      () => ({ type: "noise", options: { seed: pick([0, -3]), wavelength: 5 + random() } }),
      () => step("blend", { with: earlier(), mode: pick(["min", "max"]), ...mask() }),
      () => step("curve", { points: [[0, 0], [0.5, random()], [1, 1]], ...mask() }),
      () => step("smooth-brush", { strokes: [{ points: [[1, 2], [9, 9]], radius: 3 }] }),
      () => step("invert", mask()),
      (file) => step("write", { file: `${file}.r32` }),
      (file) => step("splat", { file: `${file}.png`, layer: [earlier(), earlier()] }),
      (file) =>
        step("shade", { file: `${file}.png`, palette: ["rgb(1, 2, 3)", "#abc"], shadows: true }),
    ];
    for (let k = 1; k < 7; k++) nodes[`n${k}`] = pick(makers)(`[${k} it's`);
    nodes.end = { type: "write", input: "n6", options: { file: "end.r32" } };
    await assertSameFiles({
      version: 1,
      world: { size: [12, 10], seed: pick([0, 5]), height: 9 },
      nodes,
    }, {});
  }
});

Deno.test("a command says only what differs from the defaults, and branches in brackets", async () => {
  const nodes = {
    a: { type: "noise", options: { seed: 0 } },
    b: { type: "invert", input: "a" },
    c: { type: "blur", input: "a", options: { mask: "b" } },
    d: { type: "write", input: "c", options: { file: "noise", format: "png" } },
  };
  const words = await oneLiner(
    graphOf({ version: 1, world: { seed: 2 }, nodes }, ".", CATALOGUE),
    CATALOGUE,
  );
  assert.equal(words.join(" "), "--seed 2 noise blur --mask [ invert ] write ./noise --format png");
});

Deno.test("a graph whose command would double at every node has none", async () => {
  const nodes = { n0: { type: "noise" } };
  for (let k = 1; k <= 99; k++) {
    nodes[`n${k}`] = { type: "blend", input: `n${k - 1}`, options: { with: `n${k - 1}` } };
  }
  nodes.end = { type: "write", input: "n99", options: { file: "a.png" } };
  assert.equal(
    await oneLiner(graphOf({ version: 1, nodes }, ".", CATALOGUE), CATALOGUE),
    undefined,
  );
});
