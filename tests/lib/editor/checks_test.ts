import assert from "node:assert/strict";
import { join } from "node:path";
import { platformHost } from "../../../lib/core/host.ts";
import { Checks } from "../../../lib/editor/checks.ts";
import { Inputs } from "../../../lib/editor/inputs.ts";
import { releaseFormat } from "../../../lib/editor/page/output_format.ts";
import { withRollback } from "../../../lib/editor/rollback.ts";
import { run } from "../../../lib/graph/library.ts";
import { graphOf } from "../../../lib/graph/load.ts";
import { documentOf } from "../../../lib/graph/save.ts";
import { noise, runGraph, write } from "../../../mod.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { scratch } from "../../support/environment.ts";

const node = (type, input, options) => ({ type, ...input && { input }, options });
const to = (file, input = "land", type = "write") => node(type, input, { file });
const read = (file, options) => node("read", undefined, { file, ...options });
const LAND = { hills: node("noise"), land: node("levels", "hills", { to: [0, 100] }) };
const graph = (world, nodes) => JSON.parse(JSON.stringify({ version: 1, world, nodes }));
const made = (world, nodes) => graph({ size: 33, ...world }, { ...LAND, ...nodes });

/** Every file below a folder, hidden ones too, with its bytes. */
function filesIn(folder) {
  return [...Deno.readDirSync(folder)].map(({ name, isFile }) => {
    const path = join(folder, name);
    return [name, isFile ? Deno.readFileSync(path) : filesIn(path)];
  }).sort(([a], [b]) => a < b ? -1 : 1);
}

/** Where each graph's fault lies: a node, or an option of the world. */
const BAD = [
  ["world size", graph({ size: 64 }, { land: read("in.png"), a: to("a.png") })],
  ["world cell", graph({ cell: 2 }, { land: read("in.png"), a: to("a.png") })],
  ["world tileSize", made({ tileSize: 16 }, { a: to("a.png") })],
  ["world tileSize", made({}, { a: to("t_{x}_{y}.png") })],
  ["world overlap", made({ overlap: 1 }, { a: to("a.png") })],
  ["world overlap", made({ for: "unity", tileSize: 33, overlap: 3 }, { a: to("t{x}_{y}.r16") })],
  ["world maxZoom", made({ maxZoom: 2 }, { a: to("a.png") })],
  ["world for", made({ endless: true, for: "unity" }, { a: to("a.r16") })],
  ["world seed", made({ seed: "many" }, { a: to("a.png") })],
  ["b", made({ for: "unity" }, { a: to("a.r16"), b: to("b.png") })],
  ["b", made({}, { a: to("a.png"), b: to("a.png", "hills") })],
  ["b", made({}, { a: to("a.png"), b: to("no/b.png") })],
  ["b", made({}, { a: to("a.png"), b: to("b-{layer}.png") })],
  ["b", made({ tileSize: 16 }, { a: to("a{x}_{y}.png"), b: to("b{x}_{y}.svg", "land", "draw") })],
  ["a", made({ tileSize: 32 }, { a: to("old_{x}_{y}.png") })],
  ["b", made({ tileSize: 32 }, { a: to("new_{x}_{y}.png"), b: to("old_{x}_{y}.png") })],
  ["a", made({ tileSize: 32 }, { a: to("old_{x}_{y}.png"), b: to("new_{x}_{y}.png") })],
  [
    "b",
    made({}, {
      a: to("a.png", "land", "shade"),
      b: node("shade", "land", { file: "b.png", shapes: "no.geojson" }),
    }),
  ],
  ["a", made({}, { a: to("web/{z}/{x}/{y}.png") })],
  ["a", made({}, { a: node("draw", "land", { file: "a.png", format: "svg" }) })],
  ["a", graph({}, { land: read("in.png"), a: to("in.png", "land", "shade") })],
  [
    "b",
    graph({}, { a: read("in.png"), b: read("gone.png"), c: to("c.png", "a"), d: to("d.png", "b") }),
  ],
  ["cut", made({}, { cut: node("crop", "land", { size: 99 }), a: to("a.png", "cut") })],
  ["pad", made({}, { pad: node("flatten", "land", { shapes: "no.svg" }), a: to("a.png", "pad") })],
];

Deno.test("the editor's fault is the error of run, where it lies, and nothing is written", async () => {
  using folder = scratch();
  await write(noise(), folder.at("in.png"), { size: 16 });
  await write(noise(), folder.at("old_5_5.png"), { size: 16 });
  const checks = new Checks(platformHost(), CATALOGUE, folder.path);
  for (const [place, document] of BAD) {
    Deno.writeTextFileSync(folder.at("g.json"), JSON.stringify(document));
    const error = await runGraph(folder.at("g.json")).then(() => assert.fail(place), (one) => one);
    const { faults, world } = await checks.of(document);
    const found = world ? [[`world ${world.option}`, world.message]] : Object.entries(faults);
    assert.deepEqual(found, [[place, error.message.replace(/^".*g\.json": (node "\w+": )?/, "")]]);
  }

  // A file that came and went would move the folder's time.
  Deno.utimeSync(folder.path, 1, 1);
  const tiles = graph({ tileSize: 8 }, { land: read("in.png"), a: to("t_{x}_{y}.r16") });
  for (const document of [tiles, made({}, { a: to("in.png") }), made({ tileSize: 8 }, {})]) {
    assert.deepEqual(await checks.of(document), { faults: {}, world: undefined });
  }
  assert.equal(Deno.statSync(folder.path).mtime.getTime(), 1000);
});

Deno.test("each output gets its own fault, which goes when the disk allows", async () => {
  using folder = scratch();
  const checks = new Checks(platformHost(), CATALOGUE, folder.path);
  const document = made({}, {
    a: to("x/a.png"),
    b: to("y/b.png"),
    c: to("c.png"),
    d: to("d.what"),
  });
  const faulty = async () => Object.keys((await checks.of(document)).faults).sort();
  assert.deepEqual(await faulty(), ["a", "b", "d"]);
  Deno.mkdirSync(folder.at("y"));
  assert.deepEqual(await faulty(), ["a", "d"]);
});

Deno.test("an input's stamp follows its file, its set, its sidecar and its shapes alone", async () => {
  using folder = scratch();
  const inputs = new Inputs(platformHost(), CATALOGUE, folder.path);
  const document = graph({}, {
    raw: read("a.r16"),
    set: read("set/{x}/{y}.png"),
    pad: node("flatten", "raw", { shapes: "pad.geojson" }),
  });
  const stamps = async () => (await inputs.of(document)).map(({ stamp }) => stamp);
  const tile = (x, y) => {
    Deno.mkdirSync(folder.at(`set/${x}`), { recursive: true });
    return write(noise(), folder.at(`set/${x}/${y}.png`), { size: 4 });
  };
  const put = (name, text) => Deno.writeTextFileSync(folder.at(name), text);
  const sidecar = () => Deno.readTextFileSync(folder.at("a.json"));
  const changes = [
    [0, () => write(noise(), folder.at("a.r16"), { size: 4, cell: 7 })],
    [0, () => put("a.json", sidecar().replace(/\b7\b/, "70"))],
    [0, () => Deno.removeSync(folder.at("a.json"))],
    [-1, () => put("other.txt", "")],
    [1, async () => void [await tile(0, 0), await tile(1, 0)]],
    [1, () => tile(1, 1)],
    [1, () => Deno.removeSync(folder.at("set/1"), { recursive: true })],
    [2, () => put("pad.geojson", "{}")],
    [2, () => Deno.removeSync(folder.at("pad.geojson"))],
    [0, () => Deno.removeSync(folder.at("a.r16"))],
  ];
  for (const [index, change] of changes) {
    const before = await stamps();
    await change();
    const differs = (await stamps()).map((stamp, k) => stamp !== before[k]);
    assert.deepEqual(differs, [0, 1, 2].map((k) => k === index), String(change));
  }
});

Deno.test("an input's time of change is not before its change, whatever its own date", async () => {
  using folder = scratch();
  const inputs = new Inputs(platformHost(), CATALOGUE, folder.path);
  const document = made({}, { pad: node("flatten", "land", { shapes: "pad.geojson" }) });
  const path = folder.at("pad.geojson");
  for (const change of [() => Deno.writeTextFileSync(path, ""), () => Deno.utimeSync(path, 1, 1)]) {
    // A disk's clock runs a few milliseconds behind.
    const before = Date.now() - 20;
    change();
    const [{ changed }] = await inputs.of(document);
    assert(changed >= before && changed <= Date.now(), `${changed - before} ms`);
  }
});

Deno.test("asking again about an unchanged set looks once at each file", async () => {
  using folder = scratch();
  await write(noise(), folder.at("t_{x}_{y}.png"), { size: 8, tileSize: 4 });
  const host = platformHost(), looks = [];
  const counted = (name) => (...args) => (looks.push(String(args)), host.files[name](...args));
  const files = { ...host.files, peek: counted("peek"), refusal: counted("refusal") };
  const inputs = new Inputs({ ...host, files }, CATALOGUE, folder.path);
  const document = graph({}, { set: read("t_{x}_{y}.png") }), first = await inputs.of(document);
  // Drafts and saves move the folder's time with every edit.
  Deno.writeTextFileSync(folder.at(".drumlin-1.draft"), "");
  Deno.utimeSync(folder.path, 1, 1);
  looks.length = 0;
  assert.deepEqual(await inputs.of(document), first);
  assert.equal(looks.filter((look) => look.endsWith("t_1_1.png")).length, 1);
});

Deno.test("a tile export that is cancelled at any file leaves the old set whole", async () => {
  using folder = scratch();
  using plain = scratch();
  const tiles = ({ path }, world) =>
    graphOf(made({ tileSize: 8, ...world }, { a: to("t/{x}/{y}.r16") }), path, CATALOGUE);
  const exported = (world, renames = Infinity) => {
    const cancel = new AbortController(), host = platformHost();
    const rename = (from, to) => {
      host.files.rename(from, to);
      if (--renames === 0) cancel.abort();
    };
    return withRollback(
      { ...host, files: { ...host.files, rename } },
      (host) => run(tiles(folder, world), { signal: cancel.signal }, { host }),
    );
  };
  await assert.rejects(exported({ size: 16 }, 4), { name: "AbortError" });
  assert.deepEqual(folder.list(), []);
  await exported({ size: 16 });
  const old = filesIn(folder.path);
  for (const renames of [1, 2, 3, 8, 20]) {
    await assert.rejects(exported({ size: 24, seed: 1 }, renames), { name: "AbortError" });
    assert.deepEqual(filesIn(folder.path), old);
  }
  await exported({ size: 8, seed: 1 });
  for (const world of [{ size: 16 }, { size: 8, seed: 1 }]) await run(tiles(plain, world), {}, {});
  assert.deepEqual(filesIn(folder.path), filesIn(plain.path));
});

Deno.test("a format that a name gave follows a new name, in new graphs and in old ones", () => {
  const outputs = [...CATALOGUE.values()].filter((one) =>
    one.role === "output" && one.options.format
  );
  const needs = { scatter: { spacing: 5 } };
  for (const { name, options: declared } of outputs.filter(({ name }) => name !== "write")) {
    const [first, second] = declared.format.schema.enum;
    const loaded = (options) => {
      const out = node(name, "sea", { ...needs[name], ...options });
      return graphOf(made({}, { sea: node("water", "land"), out }), Deno.cwd(), CATALOGUE);
    };
    const saved = (options) => documentOf(loaded(options), Deno.cwd()).nodes.out.options;
    const formatOf = (options) => loaded(options).nodes.get("out").options.format;
    assert.equal(formatOf({ ...saved({ file: `a.${first}` }), file: `a.${second}` }), second, name);
    assert.equal(saved({ file: "a.dat", format: second }).format, second, name);

    const old = { options: { file: `a.${first}`, format: first } };
    releaseFormat(old, `b.${first}`);
    assert.equal(old.options.format, first);
    releaseFormat(old, `a.${second.toUpperCase()}`);
    assert.equal(formatOf({ ...old.options, file: `a.${second}` }), second, name);
  }
  const chosen = { options: { file: "a.dat", format: "png" } };
  releaseFormat(chosen, "a.bin");
  assert.equal(chosen.options.format, "png");
});
