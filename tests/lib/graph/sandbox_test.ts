import assert from "node:assert/strict";
import { runGraph } from "../../../mod.ts";
import { cli, lacks, run, scratch } from "../../support/environment.ts";

const posix = { ignore: lacks("posix") };
const OUTSIDE = /leads outside the graph's folder and the working folder; .* give --allow /;

/** A graph in the folder `graph`, run from `here`, beside a folder `other`. */
function project() {
  const folder = scratch(), { at } = folder;
  for (const name of ["graph", "here", "other"]) {
    Deno.mkdirSync(at(name));
    for (const file of ["notes.txt", "old.png"]) Deno.writeTextFileSync(at(`${name}/${file}`), "x");
  }
  const save = (file, options = {}, world = {}) =>
    Deno.writeTextFileSync(
      at("graph/g.json"),
      JSON.stringify({
        version: 1,
        world: { size: 4, ...world },
        nodes: {
          a: { type: "noise" },
          b: { type: "write", input: "a", options: { file, ...options } },
        },
      }),
    );
  return {
    ...folder,
    save,
    link: (name, target) => Deno.symlinkSync(target, at(name)),
    listing: async () =>
      (await run("find", [
        folder.path,
        "-type",
        "f",
        "!",
        "-name",
        "g.json",
        "-printf",
        "%p %s %i\n",
      ]))
        .stdout,
  };
}

Deno.test("a graph harms nothing that it has no business with", posix, async () => {
  using folder = project();
  const { at, save, link } = folder, before = await folder.listing();
  link("graph/door", "../other");
  link("graph/out.png", "../other/old.png");
  link("graph/dangling.png", "../other/new.png");
  link("graph/disguised.png", "notes.txt");
  Deno.mkdirSync(at("graph/set"));
  link("graph/set/.drumlin-cache", "../../other");
  const png = { format: "png" }, tiles = { tileSize: 2 };
  for (
    const [file, message, options, world] of [
      ...["../other/new.png", at("other/old.png"), "door/a.png", "out.png", "dangling.png"]
        .map((file) => [file, OUTSIDE]),
      ["/dev/null", OUTSIDE, png],
      ["../new/{x}/{y}.png", OUTSIDE, {}, tiles],
      ["set/{x}_{y}.png", OUTSIDE, {}, tiles],
      ["notes.txt", /not a kind of file that Drumlin writes/, png],
      ["disguised.png", /not a kind of file that Drumlin writes/],
      [".profile", /hidden file/, png],
      ["g.json", /not a kind of file/, png],
    ]
  ) {
    save(file, options, world);
    await assert.rejects(runGraph(at("graph/g.json")), message, file);
  }
  assert.equal(await folder.listing(), before);
  assert.deepEqual(folder.list(), ["graph", "here", "other"]);
});

Deno.test("run writes near the graph and the user, and elsewhere with --allow", posix, async () => {
  using folder = project();
  const { at, save } = folder;
  const outcome = async (words = "") => {
    const { code, stderr } = await cli(`run ../graph/g.json${words}`, { cwd: at("here") });
    return code === 0 ? "done" : stderr;
  };
  for (const file of ["old.png", "../here/old.png", "heights.bin", "-"]) {
    save(file, { format: "r16" });
    assert.equal(await outcome(), "done", file);
  }
  save("../other/a.r16");
  assert.match(await outcome(" --allow ../other/b.r16"), OUTSIDE);
  assert.equal(await outcome(" --allow ../other/b.r16 --allow ../other/a.r16"), "done");
  assert.ok(Deno.statSync(at("other/a.json")).isFile);
  save("../new/{x}/{y}.png", {}, { tileSize: 2 });
  assert.equal(await outcome(" --allow ../new"), "done");
  save("notes.txt", { format: "r8" });
  await runGraph(at("graph/g.json"), { allow: [at("graph/notes.txt")] });
  assert.equal(Deno.statSync(at("graph/notes.txt")).size, 16);
});

Deno.test("a graph that saves points runs a second time", async () => {
  using folder = scratch();
  const trees = { type: "scatter", input: "land", options: { file: "trees.csv", spacing: 4 } };
  const graph = { version: 1, world: { size: 16 }, nodes: { land: { type: "noise" }, trees } };
  Deno.writeTextFileSync(folder.at("g.json"), JSON.stringify(graph));
  await runGraph(folder.at("g.json"));
  const first = Deno.readTextFileSync(folder.at("trees.csv"));
  await runGraph(folder.at("g.json"), { seed: 1 });
  assert.notEqual(Deno.readTextFileSync(folder.at("trees.csv")), first);
});
