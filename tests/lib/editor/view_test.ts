import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { startEditor } from "../../support/editor.ts";
import { cli, lacks, ROOT, run, scratch } from "../../support/environment.ts";

const small = (nodes) => ({ version: 1, world: { size: 48 }, nodes });
const output = (input, file, type = "write") => ({ type, input, options: { file } });
const filesIn = ({ list, at }) => list().map((name) => [name, Deno.readFileSync(at(name)).toHex()]);

/** It would take minutes. */
const SLOW = {
  version: 1,
  $schema: " ".repeat(2 ** 20), // A long body arrives in pieces.
  world: { size: 2048 },
  nodes: Object.fromEntries([
    ["n0", { type: "noise" }],
    ["early", output("n0", "early.r16")],
    ...Array.from({ length: 60 }, (_, k) => [`n${k + 1}`, { type: "erode", input: `n${k}` }]),
    ["late", output("n60", "late.png")],
  ]),
};

Deno.test(
  "an export, a run and the copied command make the same bytes",
  { ignore: lacks("posix") },
  async () => {
    const document = small({
      a: { type: "mountains" },
      b: { type: "erode", input: "a" },
      c: output("b", "g.r16"),
      d: output("b", "it's $(a) `b`\n.png", "shade"),
      e: output("a", "-a.png"),
    });
    document.view = { node: "a", sun: [1, 2] };
    await using editor = await startEditor(document);
    const events = await editor.exported(document);
    assert(events[0].fraction >= 0 && events.at(-1).lines.some((line) => /^erode/.test(line)));
    const { command } = await editor.ask("command", { document });
    const drumlin = 'drumlin() { "$DENO" run -RW "$CLI" "$@"; };';
    const env = { DENO: Deno.execPath(), CLI: join(ROOT, "cli.ts") };
    for (const line of [command, "drumlin run g.json"]) {
      using folder = scratch();
      Deno.copyFileSync(editor.folder.at("g.json"), folder.at("g.json"));
      const { code, stderr } = await run("sh", ["-c", drumlin + line], { cwd: folder.path, env });
      assert.equal(code, 0, stderr);
      assert.deepEqual(filesIn(folder), filesIn(editor.folder));
    }

    const strokes = [{ points: Array(3000).fill([1, 2]), radius: 3 }];
    document.nodes.b = { type: "smooth-brush", input: "a", options: { strokes } };
    assert.deepEqual(await editor.ask("command", { document }), {
      command: "drumlin run g.json",
      needsSave: true,
    });
  },
);

Deno.test("a dropped request and Ctrl-C each stop the work, and leave nothing", async () => {
  await using editor = await startEditor(undefined);
  const until = async (condition) => {
    for (let tries = 0; !condition(); await setTimeout(20)) assert(++tries < 1000);
  };
  const preview = editor.call("heights", { document: SLOW, node: "n60" }, AbortSignal.timeout(700));
  await assert.rejects(preview, { name: "TimeoutError" });
  // Previews take turns, so this one waits for the other to stop.
  const request = { document: small({ a: { type: "noise" } }), node: "a" };
  await (await editor.call("heights", request, AbortSignal.timeout(20_000))).bytes();

  const dropping = new AbortController();
  await editor.call("export", { document: SLOW }, dropping.signal);
  await until(() => editor.folder.list().length > 0);
  dropping.abort();
  await until(() => editor.folder.list().length === 0);

  const reply = await editor.call("export", { document: SLOW });
  await until(() => editor.folder.list().length > 0);
  const stderr = "Open that address in a browser. Ctrl-C stops the editor.\n";
  assert.deepEqual(await editor.stop(), { code: 0, stderr });
  await reply.text().catch(() => {});
  assert.deepEqual(editor.folder.list(), []);
});

Deno.test("a heightmap is saved as a new graph, under a name that harms nothing", async () => {
  await using editor = await startEditor(undefined, {
    args: "--size 4,2 hills.r16 --cell 3 --seed 5 --threads 1".split(" "),
    prepare({ at }) {
      Deno.writeFileSync(at("hills.r16"), new Uint8Array(16));
      Deno.writeTextFileSync(at("hills-2.json"), "theirs");
    },
  });
  const { name, revision, document } = await editor.ask("file");
  assert.deepEqual([name, revision], ["hills-3.json", null]);
  assert.deepEqual(document, {
    version: 1,
    world: { seed: 5 },
    nodes: { read: { type: "read", options: { file: "hills.r16", size: [4, 2], cell: [3, 3] } } },
  });
  Deno.writeTextFileSync(editor.folder.at(name), "theirs too");
  assert.equal((await editor.ask("save", { document, revision })).name, "hills-4.json");
  assert.deepEqual((await editor.ask("file")).document, document);
  assert.equal(Deno.readTextFileSync(editor.folder.at(name)), "theirs too");
});

Deno.test("steps are saved where --save says, and a half-wired graph opens again", async () => {
  await using editor = await startEditor(undefined, {
    args: "waves smooth --port 0 --mask [ noise ] write a.png --save sub/w.json".split(" "),
    prepare: ({ at }) => Deno.mkdirSync(at("sub")),
  });
  const { document } = await editor.ask("file");
  assert.deepEqual(Object.keys(document.nodes), ["waves", "noise", "smooth", "write"]);
  assert.equal(document.nodes.write.options.file, "../a.png");
  document.nodes.loose = { type: "blend", options: { with: "gone" } };
  await editor.ask("save", { document, revision: null });

  const args = [editor.folder.at("sub/w.json"), "--size", "16"];
  await using again = await startEditor(undefined, { args });
  document.world.size = 16;
  assert.deepEqual((await again.ask("file")).document, document);
  const bytes = await (await again.call("heights", { document, node: "smooth" })).bytes();
  const length = new DataView(bytes.buffer).getUint32(0, true);
  const { faults } = JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length)));
  assert.match(faults.loose, /input is missing/);
  assert.equal(bytes.length, 4 + length + 4 * 16 * 16);
});

Deno.test("a program's own nodes are in the editor", async () => {
  const url = (path) => pathToFileURL(join(ROOT, path));
  await using editor = await startEditor(undefined, {
    program: ["main.ts"],
    args: "--size 16 noise double write a.png".split(" "),
    prepare: ({ at }) =>
      Deno.writeTextFileSync(
        at("main.ts"),
        `import { commandLine } from "${url("cli.ts")}";
        import { double } from "${url("tests/support/own_nodes.ts")}";
        Deno.exit(await commandLine(Deno.args, { nodes: [double] }));`,
      ),
  });
  const { name, nodes } = (await editor.ask("catalogue")).families.at(-1);
  assert.deepEqual([name, nodes[0].name], ["Your own", "double"]);
  const { document } = await editor.ask("file");
  assert.equal((await editor.exported(document)).at(-1).done, true);
  assert.match(
    (await editor.ask("command", { document })).command,
    /main\.ts.* noise double write/,
  );
});

Deno.test("view says why it cannot start", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("bad.json"), '{ "nodes": {} }');
  using taken = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  assert.match((await cli("view g.json", { cwd: folder.path })).stderr, /run it with -RWN/);
  const cases = [
    [`g.json --port ${taken.addr.port}`, 1, /port \d+: another program is using it/],
    ["g.json --port 70000", 2, /port must be/],
    ["g.json smooth", 2, /a graph file or steps, got also "smooth"/],
    ["g.json --format png", 2, /only for a heightmap/],
    ["bad.json", 2, /"bad.json": version is missing/],
    ["no/g.json", 2, /no folder/],
    ["absent.png", 1, /cannot read "absent.png": there is no such file/],
    ["-", 2, /is a stream/],
    ["noise --save bad.json", 2, /exists already/],
  ];
  for (const [words, code, message] of cases) {
    const args = ["run", "-RWN", join(ROOT, "cli.ts"), "view", ...words.split(" ")];
    const result = await run(Deno.execPath(), args, { cwd: folder.path });
    assert.match(result.stderr, message);
    assert.equal(result.code, code, words);
  }
  assert.deepEqual(folder.list(), ["bad.json"]);
});

Deno.test("run --save keeps a graph's view", async () => {
  using folder = scratch();
  const view = { node: "a", boxes: { a: [1, 2] } };
  Deno.writeTextFileSync(
    folder.at("g.json"),
    JSON.stringify({ ...small({ a: { type: "noise" } }), view }),
  );
  await cli("run g.json --save h.json", { cwd: folder.path });
  assert.deepEqual(JSON.parse(Deno.readTextFileSync(folder.at("h.json"))).view, view);
});

Deno.test("a new graph spells out its defaults, but leaves its size free", async () => {
  await using editor = await startEditor(undefined, { args: ["g.json", "--seed", "4"] });
  const { world, nodes } = (await editor.ask("file")).document;
  assert.deepEqual([world, nodes.mountains.options.peaks], [{ seed: 4 }, 5]);
});
