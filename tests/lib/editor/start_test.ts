import assert from "node:assert/strict";
import { parseJson } from "../../../lib/graph/json.ts";
import { startEditor } from "../../support/editor.ts";
import { ROOT, scratch } from "../../support/environment.ts";
import { hills, until } from "../../support/page.ts";

const RECIPES = `${ROOT}examples/recipes/`;

const lineOf = (files, taken = []) => `${JSON.stringify({ files, taken })}\n`;

Deno.test("files are listed and copied in", async (t) => {
  await using editor = await startEditor(hills());
  const { folder, address } = editor, origin = new URL(address).origin;
  const put = (body, how = {}, name = "upload") =>
    fetch(`${address}api/${name}`, { method: "PUT", headers: { origin }, body, ...how });
  async function drop(files, taken) {
    const listed = Object.entries(files).map(([name, { length }]) => ({ name, size: length }));
    const reply = await (await put(lineOf(listed, taken) + Object.values(files).join(""))).json();
    return reply.error ?? reply.map(({ name }) => name).join();
  }
  const text = (name) => Deno.readTextFileSync(folder.at(name));

  await t.step("the list has what can be read, two folders down", async () => {
    using outside = scratch();
    Deno.writeTextFileSync(outside.at("secret.png"), "x");
    Deno.mkdirSync(folder.at("a/b/c"), { recursive: true });
    const names = "10.TIF 9.asc.gz .hidden.png x.doc y.dat z.dat z.hdr b/t.gpx b/c/deep.png";
    for (const name of names.split(" ")) Deno.writeTextFileSync(folder.at(`a/${name}`), "x");
    Deno.symlinkSync(outside.path, folder.at("a/out"));
    Deno.symlinkSync(outside.at("secret.png"), folder.at("a/link.png"));
    assert.deepEqual(await editor.ask("readable"), {
      heights: ["a/9.asc.gz", "a/10.TIF", "a/z.dat"],
      shapes: ["a/b/t.gpx"],
      partial: false,
    });
  });

  await t.step("the same content is reused, and another gets a free name", async () => {
    assert.equal(await drop({ "d.png": "one" }), "d.png");
    assert.equal(await drop({ "d.png": "two" }), "d-2.png");
    assert.equal(await drop({ "d.png": "two" }), "d-2.png");
    assert.equal(await drop({ "D.png": "six" }), "D-3.png");
    assert.equal(await drop({ "map.png": "one" }, ["map.png"]), "map-2.png");
    assert.equal(await drop({ "map-2.png": "one" }, ["map-2.png"]), "map-2-2.png");
    assert.deepEqual([text("d.png"), text("d-2.png")], ["one", "two"]);
  });

  await t.step("a file keeps its own companions, and gets no other's", async () => {
    assert.equal(await drop({ "e.hdr": "h", "e.bil": "b", "e.prj": "p" }), "e.bil");
    assert.equal(await drop({ "e.bil": "b", "e.hdr": "other" }), "e-2.bil");
    assert.deepEqual([text("e.hdr"), text("e-2.hdr")], ["h", "other"]);
    assert.equal(await drop({ "e.asc": "a" }), "e-3.asc");
    assert.equal(await drop({ "d.asc": "a", "d.prj": "p" }), "d-4.asc");
    assert.equal(await drop({ "g.r16": "rr", "g.json": "{}" }), "g-2.r16");
    assert.deepEqual([text("g-2.json"), JSON.parse(text("g.json"))], ["{}", hills()]);
  });

  await t.step("names are made safe", async () => {
    const names = { "../up.png": "up.png", "t{x}*.png": "t_x__.png", ".h.png": "_h.png" };
    for (const [given, safe] of Object.entries({ ...names, "nul.png": "nul_.png" })) {
      assert.equal(await drop({ [given]: "x" }), safe);
    }
    assert.equal(await drop({ "Höhe (1).png": "x" }), "Höhe (1).png");
  });

  await t.step("what is refused or cut off leaves nothing", async () => {
    const before = folder.list();
    assert.match(await drop({ "n.png": "x", "run.sh": "x" }), /"run.sh" is not a heightmap/);
    assert.match(await drop({ "n.prj": "x" }), /together with its heightmap/);
    assert.match(await drop({ "n.png": "" }), /is empty/);
    const huge = lineOf([{ name: "n.png", size: 2 ** 33 + 1 }]);
    assert.match((await (await put(huge, {}, "uploadable")).json()).error, /limit of 8 GiB/);
    const start = `${lineOf([{ name: "n.png", size: 1 }, { name: "o.png", size: 9 }])}12`;
    assert.match((await (await put(start)).json()).error, /ended too soon/);
    const unsigned = await put(`${start}34567890`, { headers: {} });
    await unsigned.body.cancel();
    assert.equal(unsigned.status, 403);

    const leaving = new AbortController();
    const body = new ReadableStream({ start: (c) => c.enqueue(new TextEncoder().encode(start)) });
    const sent = put(body, { signal: leaving.signal }).catch(() => {});
    await until(() => folder.list().length, before.length + 2);
    leaving.abort();
    await sent;
    await until(folder.list, before);
  });
});

Deno.test("view with nothing starts from each recipe, and spares the folder's files", async () => {
  const mine = ["level-weights_0.png", "trail.geojson", "island.png"];
  const prepare = (folder) => mine.forEach((name) => Deno.writeTextFileSync(folder.at(name), "me"));
  await using editor = await startEditor(undefined, { args: [], prepare });
  const { document } = await editor.ask("file"), recipes = await editor.ask("recipes");
  assert.deepEqual(document.nodes, {});
  assert.deepEqual(
    recipes.map(({ name }) => `${name}.json`).sort(),
    [...Deno.readDirSync(RECIPES)].map(({ name }) => name).filter((x) => /\.json$/.test(x)).sort(),
    "run tools/make_recipe_index.ts",
  );
  for (const { name: recipe, line, picture } of recipes) {
    assert.match(line, /^[A-Z][^/\n]{20,120}\.$/);
    assert(picture.length < 20_000);
    const started = await editor.ask("recipe", { recipe, document });
    const stem = ["level", "island"].includes(recipe) ? `${recipe}-2` : recipe;
    assert.equal(started.name, `${stem}.json`);
    const { nodes } = parseJson(Deno.readTextFileSync(`${RECIPES}${recipe}.json`), recipe);
    assert.deepEqual(Object.keys(started.document.nodes), Object.keys(nodes));
    for (const [name, { type, options }] of Object.entries(started.document.nodes)) {
      if (options?.file && type !== "read") assert(options.file.startsWith(stem), options.file);
      const input = type === "read" ? "file" : typeof options?.shapes === "string" && "shapes";
      if (!input || options[input] in nodes) continue;
      assert.deepEqual(
        Deno.readFileSync(editor.folder.at(options[input])),
        Deno.readFileSync(RECIPES + nodes[name].options[input]),
      );
    }
  }
  for (const name of mine) assert.equal(Deno.readTextFileSync(editor.folder.at(name)), "me");
  assert.match((await editor.ask("recipe", { recipe: "../x", document })).error, /no recipe/);
});
