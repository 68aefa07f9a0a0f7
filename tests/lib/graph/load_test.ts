import assert from "node:assert/strict";
import { parse } from "../../../lib/cli/parse.ts";
import { parseJson } from "../../../lib/graph/json.ts";
import { graphOf } from "../../../lib/graph/load.ts";
import { camelCase, kebabCase } from "../../../lib/core/text.ts";
import * as drumlin from "../../../mod.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { ROOT, scratch } from "../../support/environment.ts";

const { blend, build, filter, loadGraph, noise, runGraph, shade, waves, write, writeAll } = drumlin;
const load = (text) => graphOf(parseJson(text, "g.json"), Deno.cwd(), CATALOGUE);
const graph = (nodes, more) => JSON.stringify({ version: 1, nodes, ...more });
const failure = (action) =>
  Promise.try(action).then(() => assert.fail("it was accepted"), ({ message }) => message);

Deno.test("a wrong option gets one message in the library, a file and the flags", async () => {
  for (const [type, { role, options }] of CATALOGUE) {
    const file = options.file ? ["a.png"] : [];
    const input = role === "generator" || role === "source" ? [] : [waves()];
    const wrong = Object.keys(options)
      .filter((key) => ["number", "pair", "choice"].includes(options[key].kind))
      .flatMap((key) => [[key, "wrong"], [key, -1e300], [key, [1, 2, 3]], [`${key}x`, 1]]);
    for (const [key, value] of wrong) {
      if (Array.isArray(value) && options[key].kind !== "pair") continue;
      const unlimited = options[key]?.schema.minimum === undefined;
      if (value === -1e300 && unlimited) continue;
      const given = { [key]: value };
      const expected = await failure(() => drumlin[camelCase(type)](...input, ...file, given));
      const words = [...input.map(() => "waves"), type, ...file, `--${kebabCase(key)}`, `${value}`];
      assert.equal(await failure(() => parse(words, CATALOGUE)), expected);
      const it = { type, input: input[0] && "w", options: { file: file[0], ...given } };
      assert.equal(
        await failure(() => load(graph({ w: { type: "waves" }, it }))),
        `node "it": ${expected}`,
      );
    }
  }
  const expected = await failure(() => build(waves(), { size: 0 }));
  assert.equal(
    await failure(() => parse("--size 0 waves write a.png".split(" "), CATALOGUE)),
    expected,
  );
  assert.equal(await failure(() => load(graph({}, { world: { size: 0 } }))), expected);
});

Deno.test("a wrong graph is refused with its cause", () => {
  const smooth = (input, options) => ({ type: "smooth", input, options });
  const w = { type: "waves" };
  const cases = [
    ["", /line 1, column 1: not valid JSON \(value expected at the end\)/],
    ['{\r\n "version": 1\r\n "nodes": {}}', /line 3, column 2: .*comma expected/],
    ['{"version": 1, "nodes": {', /close brace expected at the end/],
    ['{"nodes": {"a": {},\n"a": {}}}', /line 2, column 1: "a" is given twice/],
    ["[".repeat(1e5), /nests more than 64 deep/],
    ["[]", /a graph must be an object/],
    ["{}", /version is missing/],
    ['{"version": "1"}', /version must be 1, got "1"/],
    ['{"version": 2, "future": true}', /has version 2.*use a newer Drumlin/],
    [graph({}, { wrold: {} }), /unknown key "wrold" \(did you mean "world"/],
    [graph({ a: { type: "wave" } }), /^node "a": unknown type "wave" \(did you mean "waves"/],
    [graph({ a: { type: "waves", skew: 1 } }), /^node "a": "skew" belongs inside "options"/],
    [graph({ w, a: { ...w, input: "w" } }), /^node "a": waves takes no input/],
    [graph({ a: smooth() }), /^node "a": input is missing/],
    [graph({ hills: w, a: smooth("hils") }), /got "hils" \(did you mean "hills"/],
    [graph({ a: smooth("constructor") }), /input must be the name of a node/],
    [graph({ a: smooth("a") }), /cycle: "a" reads "a"$/],
    [
      graph({ c: smooth("a"), w, a: smooth("b"), b: smooth("w", { mask: "a" }) }),
      /cycle: "a" reads "b", which reads "a"$/,
    ],
    [graph({ ...Array(10_001).fill(w) }), /past the limit of 10,000 nodes/],
  ];
  for (const [text, message] of cases) {
    assert.throws(() => load(text), { name: "UsageError", message });
  }
});

Deno.test("a graph gives the same map however it was typed and saved", async () => {
  using folder = scratch();
  const clean = JSON.stringify(
    {
      version: 1,
      world: { size: 8, cell: 2.5 },
      nodes: {
        a: { type: "waves" },
        b: { type: "blend", input: "a", options: { with: "c", mode: "max" } },
        c: { type: "noise" },
      },
    },
    null,
    2,
  );
  const mapOf = async (text) => {
    Deno.writeTextFileSync(folder.at("g.json"), text);
    const { nodes, world } = await loadGraph(folder.at("g.json"));
    return await build([...nodes.values()].at(-1), world);
  };
  const expected = await mapOf(clean);
  for (
    const text of [
      `\uFEFF${clean.replaceAll("\n", "\r\n")}`,
      clean.toUpperCase(),
      clean.replace(/: "[a-z]/g, (start) => start.toUpperCase()),
      `// Dunes\n\n${clean.replaceAll("  ", "\t").replaceAll("\n", "\n\n")}`,
    ]
  ) assert.deepEqual(await mapOf(text), expected, text);
  await assert.rejects(mapOf(`Dunes\n${clean}`), /line 1, column 1: not valid JSON/);
  await assert.rejects(mapOf(clean.replace("2.5", "2,5")), /line 5.*not valid JSON/);
  await assert.rejects(mapOf('{"version": 1, "Version": 1}'), /"version" is given twice/);
});

Deno.test("the longest chain loads in any order", () => {
  const chain = Array.from({ length: 9999 }, (_, i) => ({ type: "levels", input: `${i + 1}` }));
  assert.equal(load(graph({ ...[...chain, { type: "waves" }] })).nodes.size, 10_000);
});

Deno.test("a file past the size limit is refused", async () => {
  using folder = scratch();
  Deno.writeFileSync(folder.at("g.json"), new Uint8Array(16 * 2 ** 20 + 1));
  await assert.rejects(loadGraph(folder.at("g.json")), /past the limit of 16 MiB/);
});

Deno.test("the manual's graph, as Windows saves it, writes what the library does", async () => {
  using folder = scratch();
  const [, text] = Deno.readTextFileSync(`${ROOT}docs/graph-files.md`).match(/```jsonc\n(.*?)```/s);
  const saved = text.replace(/\n}\n$/, ',\n"$schema": "x",\n}').replaceAll("\n", "\r\n");
  Deno.writeTextFileSync(folder.at("g.json"), `\uFEFF${saved}`);
  const { steps } = await runGraph(folder.at("g.json"), { size: 40, seed: undefined });
  assert.equal(steps.filter(({ step }) => step === "noise").length, 1);

  const { nodes } = await loadGraph(folder.at("g.json"));
  assert.equal(nodes.get("map"), nodes.get("land"));

  const land = blend(noise(), { with: waves({ skew: 0.6 }), mask: noise() });
  const world = { size: 40, cell: 2, seed: 7 };
  await writeAll([[write, land, folder.at("a.png")], [shade, land, folder.at("b.png")]], world);
  const bytes = (name) => Deno.readFileSync(folder.at(name));
  assert.deepEqual(bytes("land.png"), await write(land, { ...world, format: "png" }));
  assert.deepEqual([bytes("a.png"), bytes("b.png")], [bytes("land.png"), bytes("look.png")]);
});

Deno.test("a graph can use the caller's nodes, and needs an output only to run", async () => {
  using folder = scratch();
  const seven = filter({ name: "seven", url: "", summary: "", options: {}, cell: () => 7 });
  const nodes = { a: { type: "waves" }, b: { type: "seven", input: "a" } };
  Deno.writeTextFileSync(folder.at("g.json"), graph(nodes, { world: { size: 1 } }));
  const loaded = await loadGraph(folder.at("g.json"), { nodes: [seven] });
  assert.deepEqual([...(await build(loaded.nodes.get("b"), loaded.world)).data], [7]);
  await assert.rejects(runGraph(folder.at("g.json"), { nodes: [seven] }), /has no output node/);
  await assert.rejects(loadGraph(folder.at("g.json")), /g.json": node "b": unknown type "seven"/);
});

Deno.test("a graph's bytes load as its file would", async () => {
  const { build, loadGraph, noise } = await import("../../../mod.ts");
  const text = `{ "version": 1, "world": { "size": 8 }, // made in the editor
    "nodes": { "a": { "type": "noise" }, "b": { "type": "write", "input": "a", "options": { "file": "a.png" } } } }`;
  const { world, nodes } = await loadGraph(new TextEncoder().encode(text));
  assert.deepEqual((await build(nodes.get("b"), world)).data, (await build(noise(), world)).data);
});
