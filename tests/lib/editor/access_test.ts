import assert from "node:assert/strict";
import { startEditor } from "../../support/editor.ts";
import { cli, lacks, run } from "../../support/environment.ts";

const posix = { ignore: lacks("posix") };
const OUTSIDE = /leads outside the graph's folder; to use it, start view with --allow /;
const FILM = { frames: 2, page: [16, 16] };

const reading = (file) => ({ version: 1, nodes: { a: { type: "read", options: { file } } } });
const writing = (file, type = "write", options = {}, world = {}) => ({
  version: 1,
  world: { size: 16, ...world },
  nodes: { a: { type: "noise" }, b: { type, input: "a", options: { file, ...options } } },
});

/** An editor in the folder `in`, beside a folder `out` that has heightmaps. */
async function editorBeside(args) {
  const editor = await startEditor(undefined, {
    args,
    cwd: "in",
    async prepare({ path, at }) {
      for (const name of ["in", "out"]) Deno.mkdirSync(at(name));
      const words = "--size 16 --tile-size 8 noise write out/secret.png write out/raw.r16 " +
        "write out/t_{x}_{y}.png write in/own.png write in/own.r16";
      assert.equal((await cli(words, { cwd: path })).code, 0);
      Deno.writeTextFileSync(at("out/pad.json"), '[{"point": [8, 8]}]');
    },
  });
  const { at } = editor.folder;
  return {
    ...editor,
    at,
    link: (name, target) => Deno.symlinkSync(target, at(name)),
    outside: async () => (await run("ls", ["-lRAi", "--full-time", at("out")])).stdout,
    async readError(file) {
      const reply = await editor.call("heights", { document: reading(file), node: "a" });
      return reply.ok ? void await reply.bytes() : (await reply.json()).error;
    },
    writeError: async (...args) => (await editor.exported(writing(...args))).at(-1).error,
  };
}

Deno.test("the page reaches nothing outside the graph's folder", posix, async (t) => {
  await using editor = await editorBeside(["g.json"]);
  const { at, link, readError, writeError } = editor, before = await editor.outside();
  link("in/door", "../out");
  link("in/to.png", "../out/secret.png");
  link("in/dangling.png", "../out/new.png");
  link("in/chain.png", "dangling.png");
  link("in/loop.png", "loop.png");
  link("in/round.png", "door/../out/secret.png");
  link("in/near.png", "own.png");

  await t.step("by any path, and the error is the same whatever is there", async () => {
    const names = [
      "secret.png",
      "absent.png",
      "t_{x}_{y}.png",
      "u_{x}_{y}.png",
      "*.png",
      "no/a.png",
    ];
    const paths = ["../out/", `${at("out")}/`, "door/", `${at("in")}2/`]
      .flatMap((folder) => names.map((name) => folder + name));
    paths.push("to.png", "dangling.png", "chain.png", "loop.png", "round.png");
    for (const path of [...paths, "../out", "door", "..", "d*r/secret.png", "../*/secret.png"]) {
      const error = await readError(path);
      assert.match(error, OUTSIDE, path);
      if (!path.includes("secret")) assert.doesNotMatch(error, /secret|new\.png|t_0/);
    }
    for (const path of paths) assert.match(await writeError(path), OUTSIDE, path);
    for (const folder of ["out", "absent"]) {
      assert.match(await readError(`${at(folder)}/../in/own.png`), /must have no "\.\." in it/);
    }
    for (const path of ["own.png", "near.png", at("in/own.png"), "../in/own.r16"]) {
      assert.equal(await readError(path), undefined);
    }
  });

  await t.step("nor by a stream, a device or a pipe", async () => {
    await run("mkfifo", [at("in/pipe.png")]);
    link("in/null.png", "/dev/null");
    for (const attempt of [readError, (file) => writeError(file, "write", { format: "png" })]) {
      assert.match(await attempt("-"), /no standard streams/);
      assert.match(await attempt("pipe.png"), /a device or a pipe/);
      assert.match(await attempt("null.png"), OUTSIDE);
      assert.match(await attempt("/dev/null"), OUTSIDE);
    }
  });

  await t.step("nor by a link where a sidecar, a tile, a layer or a frame goes", async () => {
    link("in/own.r16.json", "../out/raw.json");
    assert.match(await readError("own.r16"), OUTSIDE);
    for (const name of ["s.json", "s.r16.json", "p.prj", "t_1_1.png", "l1.png", "f-0002.png"]) {
      link(`in/${name}`, `../out/${name}`);
    }
    link("in/d0", "../out");
    assert.match(await writeError("s.r16"), /sidecar/);
    assert.match(await writeError("p.asc"), OUTSIDE);
    for (const pattern of ["t_{x}_{y}.png", "d{x}/{y}.png", "d{x}/deep/{y}.png"]) {
      assert.match(await writeError(pattern, "write", {}, { tileSize: 8 }), OUTSIDE);
      const resumed = { tileSize: 8, resume: true };
      assert.match(await writeError(pattern, "write", {}, resumed), OUTSIDE);
    }
    assert.match(await readError("t_{x}_{y}.png"), OUTSIDE);
    assert.match(await writeError("l{layer}.png", "splat", { layer: ["a", "a"] }), OUTSIDE);
    assert.match(await writeError("f.png", "flyby", FILM), OUTSIDE);
  });

  await t.step("nor by the tiles' cache", async () => {
    Deno.mkdirSync(at("in/set"));
    link("in/set/.drumlin-cache", "../../out");
    for (const resume of [false, true]) {
      assert.match(
        await writeError("set/{x}_{y}.png", "write", {}, { tileSize: 8, resume }),
        OUTSIDE,
      );
    }
  });

  await t.step("and an export leaves the graph file alone", async () => {
    link("in/alias.png", "g.json");
    const attempts = async () => {
      for (const name of ["g.json", "alias.png", "../in/g.json"]) {
        assert.match(await writeError(name, "write", { format: "png" }), /the graph file itself/);
      }
      assert.equal(await writeError("g.r16"), undefined);
    };
    await attempts();
    const { revision } = await editor.ask("save", { document: reading("own.png"), revision: null });
    await attempts();
    assert.deepEqual(await editor.ask("revision"), { revision });
  });

  assert.equal(await editor.outside(), before);
});

Deno.test("a saved graph gains nothing by being opened again, until --allow", posix, async () => {
  await using first = await editorBeside(["g.json"]);
  const document = reading("../out/raw.r16");
  document.nodes.b = { type: "flatten", input: "a", options: { shapes: "../out/pad.json" } };
  await first.ask("save", { document, revision: null });
  const request = { document: (await first.ask("file")).document, node: "a" };

  await using second = await startEditor(undefined, { args: [first.at("in/g.json")] });
  const [, allow] = (await second.ask("heights", request)).error.match(/--allow (.*)$/);
  assert.equal(allow, first.at("out/raw.r16"));
  assert.match((await second.stop()).stderr, /warning: .*--allow .*raw.r16\nwarning: .*pad.json/);

  const args = ["--allow", allow, first.at("in/g.json"), "--allow", "other.png"];
  await using third = await startEditor(undefined, { args });
  const reply = await third.call("heights", request);
  assert.equal(reply.status, 200, await reply.text());
});

Deno.test("what the command names can be used, and nothing beside it", posix, async () => {
  const words = "../out/raw.r16 blend --with ../out/t_{x}_{y}.png " +
    "flatten --shapes ../out/pad.json write ../out/new.r16 " +
    "--tile-size 8 write ../out/set/{x}/{y}.png flyby ../out/f.png --frames 2 --page 16 " +
    "splat ../out/l{layer}.png --layer [ invert ]";
  await using editor = await editorBeside(words.split(" "));
  const { readError, writeError } = editor;
  const { document } = await editor.ask("file");
  for (const name of ["l0.png", "l0.pgw", "l0.aux"]) {
    Deno.writeTextFileSync(editor.at(`out/${name}`), "old");
  }
  assert.equal((await editor.exported(document)).at(-1).error, undefined);
  for (const name of ["new.json", "set/1/1.png", "f-0002.png", "l0.png"]) {
    Deno.statSync(editor.at(`out/${name}`));
  }

  const before = await editor.outside();
  for (const name of ["secret.png", "*.png", "t_*.png", "", "raw.json", "set"]) {
    assert.match(await readError(`../out/${name}`), OUTSIDE, name);
  }
  for (const name of ["raw.r16", "t_0_0.png", "new.json", "new.prj", "set/a.png", "f-a.png"]) {
    assert.match(await writeError(`../out/${name}`, "write", { format: "r16" }), OUTSIDE, name);
  }
  assert.equal(await editor.outside(), before);
});
