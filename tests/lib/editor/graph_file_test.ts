import assert from "node:assert/strict";
import { parse } from "npm:jsonc-parser@3.3.1";
import { GraphFile } from "../../../lib/editor/graph_file.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { lacks, ROOT, scratch } from "../../support/environment.ts";
import { randomFrom } from "../../support/maps.ts";

const TIDY = `// Hills.
{
  "version": 1,
  "nodes": {
    // The ground.
    "hills": { "type": "noise", "options": { "octaves": 4.0 } }, // rough
    "soft": {
      "type": "smooth",
      "input": "hills" /* for now */
    }
  }
}
`;

const UNTIDY = `\uFEFF/* a */{"Version":1,"WORLD":{/* b */"Size":[8/* c */,9,],},// d "x": 1,
\t"Nodes":{ // e
\t\t"Hills"/* f */:/* g */{"TYPE":"Noise","Options":{/* h */}}// i
\t\t,"7":{"type":"BLEND","Input":"HILLS","options":{"With":"hills","Mode":"MIN",/* j, */},},
\t\t/* k
\t\t l */ "a//b":{"type":"write","input":"7","options":{"file":"a/*b*/\\".png"}}, // m

\t\t// n
\t},"view":{"boxes":{}}}// o`.replaceAll("\n", "\r\n");

async function opened(folder, text) {
  const path = folder.at("g.json");
  Deno.writeTextFileSync(path, text);
  const file = new GraphFile({ path, unnamed: false, world: {} }, CATALOGUE);
  let { document, revision } = await file.read();
  return {
    file,
    document,
    async edit(change, origins) {
      change(document);
      ({ revision } = await file.save({ document, revision, origins }));
      return new TextDecoder("utf-8", { ignoreBOM: true }).decode(Deno.readFileSync(path));
    },
  };
}

Deno.test("a save changes only the text of what has changed", async () => {
  using folder = scratch();
  const cases = [
    [() => {}, "", ""],
    [({ hills }) => hills.options.seed = 2, "4.0 }", '4.0, "seed": 2 }'],
    [({ hills }) => hills.options.octaves = 5, "4.0", "5"],
    [({ hills }) => delete hills.options, ', "options": { "octaves": 4.0 }', ""],
    [
      ({ soft }) => soft.options = { strength: 1 },
      " /* for now */",
      ', /* for now */\n      "options": { "strength": 1 }',
    ],
    [(nodes) => nodes.z = { type: "blur" }, "\n    }\n", '\n    },\n    "z": { "type": "blur" }\n'],
    [
      (nodes) => {
        nodes.even = nodes.soft;
        delete nodes.soft;
      },
      '"soft"',
      '"even"',
      { even: { name: "soft" } },
    ],
    [(nodes) => delete nodes.hills, / *\/\/ The ground.\s+"hills".*\n/, ""],
  ];
  for (const lineEnd of ["\n", "\r\n"]) {
    for (const [change, from, to, origins] of cases) {
      const { edit } = await opened(folder, TIDY.replaceAll("\n", lineEnd));
      const expected = TIDY.replace(from, to).replaceAll("\n", lineEnd);
      assert.equal(await edit(({ nodes }) => change(nodes), origins), expected);
    }
  }
});

Deno.test("the page gets the declared spelling, and the file keeps its own", async () => {
  using folder = scratch();
  const { document, edit } = await opened(folder, UNTIDY);
  assert.deepEqual(document.world, { size: [8, 9] });
  assert.deepEqual(document.nodes[7], {
    type: "blend",
    input: "Hills",
    options: { with: "Hills", mode: "min" },
  });
  assert.equal(
    await edit(({ nodes }) => nodes[7].options.mode = "max"),
    UNTIDY.replace("MIN", "max"),
  );
  // "hills" in the file would now name the new node.
  assert.match(await edit(({ nodes }) => nodes.hills = { type: "waves" }), /"With":"Hills"/);
});

Deno.test("after random edits the file means the document, and keeps its comments", async () => {
  using folder = scratch();
  const random = randomFrom(8), pick = (items) => items[Math.floor(random() * items.length)];
  const value = () =>
    structuredClone(
      pick([1.5, "// no", true, [], [1, 2], {}, [{ points: Array(30).fill([1, 2]) }]]),
    );
  const containersIn = (one) =>
    typeof one === "object" ? [one, ...Object.values(one).flatMap(containersIn)] : [];
  const changes = [
    ({ nodes }) => nodes[pick(["n", "3", "é\n", "constructor"])] = { type: "blur" },
    ({ nodes }) => delete nodes[pick(Object.keys(nodes))],
    ({ nodes }) => delete pick(Object.values(nodes))?.input,
    ({ nodes }) => (pick(Object.values(nodes)) ?? {}).options ??= {},
    (document) => document.view = { ...document.view, sun: [random(), 2] },
    ...Array(6).fill(({ world, view, nodes }) => {
      const roots = [world, view, ...Object.values(nodes).map(({ options }) => options)];
      const one = pick(roots.flatMap(containersIn)) ?? {}, key = pick([...Object.keys(one), "new"]);
      const added = random() < 0.6 ? [value()] : [];
      if (Array.isArray(one)) one.splice(Number(key) || 0, pick([0, 1]), ...added);
      else if (added.length) one[key] = added[0];
      else delete one[key];
    }),
  ];
  const commentsOf = (text) =>
    text.match(/"(\\.|[^"\\])*"|\/\/.*|\/\*[^]*?\*\//g).filter((x) => x[0] === "/");
  const canyon = Deno.readTextFileSync(`${ROOT}examples/recipes/canyon.json`);
  for (let round = 0; round < 90; round++) {
    const start = [TIDY, UNTIDY, canyon][round % 3];
    const { file, document, edit } = await opened(folder, start);
    const names = Object.keys(document.nodes);
    for (let save = 0, whole = true; save < 4; save++) {
      const text = await edit((document) => [1, 2, 3].forEach(() => pick(changes)(document)));
      assert.deepEqual((await file.read()).document, document);
      // A node that is deleted takes its comments along.
      whole &&= names.every((name) => Object.hasOwn(document.nodes, name));
      // So does an item of a list.
      const outsideLists = (text) => commentsOf(text).filter((x) => x !== "/* c */");
      if (whole) assert.deepEqual(outsideLists(text), outsideLists(start), text);
      if (start === UNTIDY) assert(text[0] === "\uFEFF" && !/[^\r]\n/.test(text), text);
      else assert.deepEqual(parse(text), document);
    }
  }
});

Deno.test("a save never overwrites someone else's change, but a copy can be made", async () => {
  using folder = scratch();
  const { file, document } = await opened(folder, TIDY);
  const { revision } = await file.read();
  const saves = await Promise.allSettled(
    [1, 2].map((seed) => file.save({ document: { ...document, world: { seed } }, revision })),
  );
  assert.deepEqual(saves.map(({ reason }) => reason?.status), [undefined, 409]);

  Deno.writeTextFileSync(folder.at("g.json"), "{ theirs");
  Deno.writeTextFileSync(folder.at("g-2.json"), "taken");
  assert.match((await file.read()).problem, /line 1, column 3/);
  for (const stale of [saves[0].value.revision, null, undefined]) {
    await assert.rejects(file.save({ document, revision: stale }), { status: 409 });
  }
  await assert.rejects(file.save({ document, revision: await file.revision() }), /line 1/);
  assert.equal((await file.save({ document, revision, asCopy: true })).name, "g-3.json");
  const texts = folder.list().map((name) => Deno.readTextFileSync(folder.at(name)));
  assert.deepEqual(texts, ["taken", TIDY, "{ theirs"]);
});

Deno.test("a file that has gone is not replaced by a new graph, and can be saved again", async () => {
  using folder = scratch();
  const { file, document } = await opened(folder, TIDY);
  Deno.removeSync(folder.at("g.json"));
  const problem = '"g.json" is no longer there';
  assert.deepEqual(await file.read(), { name: "g.json", revision: null, problem });
  await file.save({ document, revision: null });
  assert.equal(Deno.readTextFileSync(folder.at("g.json")), TIDY);
});

Deno.test(
  "a save replaces the file whole, and keeps its mode",
  { ignore: lacks("posix") },
  async () => {
    using folder = scratch();
    const { edit } = await opened(folder, TIDY);
    Deno.chmodSync(folder.at("g.json"), 0o660);
    const old = await Deno.open(folder.at("g.json"));
    await edit(({ nodes }) => delete nodes.soft);
    assert.equal(await new Response(old.readable).text(), TIDY);
    assert.equal(Deno.statSync(folder.at("g.json")).mode & 0o777, 0o660);
    await assert.rejects(edit((document) => document.nodes = []), /nodes must be an object/);
    assert.deepEqual(folder.list(), ["g.json"]);
  },
);
