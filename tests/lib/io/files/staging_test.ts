import { FileRecord } from "../../../../lib/io/files/record.ts";
import { platformHost } from "../../../../lib/core/host.ts";
import assert from "node:assert/strict";
import { build, levels, read, write } from "../../../../mod.ts";
import { runOutputs } from "../../../../lib/jobs/outputs.ts";
import { Staging } from "../../../../lib/io/files/staging.ts";
import { terrainOf } from "../../../../lib/engine/node.ts";
import { lacks, run, scratch } from "../../../support/environment.ts";
import { assertClose, mapOf, roughMap } from "../../../support/maps.ts";

const map = roughMap(8, 8);
const posix = { ignore: lacks("posix") };
const outputs = (terrain, ...files) =>
  runOutputs(files.map((file) => terrainOf(write.definition, { file }, terrain)), {});

Deno.test("an output may replace its own input", async () => {
  using folder = scratch();
  const path = folder.at("a.png");
  await write(mapOf(2, 1, (i) => i), path);
  await write(levels(read(path), { to: [5, 9] }), path);
  assertClose((await build(read(path))).data, [5, 9], 0);
  assert.deepEqual(folder.list(), ["a.png"]);
});

Deno.test("a job cancelled while it writes leaves the old file and no other", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("a.png"), "old");
  const controller = new AbortController();
  const onProgress = () => folder.list().length > 1 && controller.abort(new Error("stop"));
  const job = write(roughMap(800, 800), folder.at("a.png"), {
    signal: controller.signal,
    onProgress,
    threads: 1,
  });
  await assert.rejects(job, /^Error: stop/);
  assert.deepEqual(folder.list(), ["a.png"]);
  assert.equal(Deno.readTextFileSync(folder.at("a.png")), "old");
});

Deno.test("a failing second output undoes the first", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("a.png"), "old");
  const holed = mapOf(2, 1, (i) => i || NaN);
  await assert.rejects(outputs(holed, folder.at("a.png"), folder.at("b.r16")), /cannot store/);
  assert.deepEqual(folder.list(), ["a.png"]);
  assert.equal(Deno.readTextFileSync(folder.at("a.png")), "old");
});

Deno.test("content that fails midway leaves nothing", async () => {
  using folder = scratch();
  const staged = { record: new FileRecord(platformHost().files), breathe: () => Promise.resolve() };
  const content = function* () {
    yield Uint8Array.of(1);
    throw new Error("broken");
  };
  await assert.rejects(
    Staging.run(staged, (staging) => staging.save(folder.at("a"), content())),
    /broken/,
  );
  assert.deepEqual(folder.list(), []);
});

Deno.test("a path that cannot be written is refused before the input is read", async () => {
  using folder = scratch();
  Deno.mkdirSync(folder.at("folder.png"));
  Deno.writeTextFileSync(folder.at("file"), "");
  const missing = read(folder.at("missing.png"));
  await assert.rejects(write(missing, folder.at("no/a.png")), /cannot write .*there is no folder/);
  await assert.rejects(write(missing, folder.at("folder.png")), /it is a folder/);
  await assert.rejects(write(missing, folder.at("file/a.png")), /not a folder/);
  await assert.rejects(outputs(missing, folder.at("a.png"), `${folder.path}/./a.png`), /twice/);
  assert.deepEqual(folder.list(), ["file", "folder.png"]);
});

Deno.test("links are followed and survive, even one that dangles", posix, async () => {
  using folder = scratch();
  Deno.mkdirSync(folder.at("real"));
  Deno.symlinkSync("real/a.png", folder.at("first.png"));
  Deno.symlinkSync("first.png", folder.at("second.png"));
  for (const width of [2, 3]) {
    await write(roughMap(width, 1), folder.at("second.png"));
    assert.equal((await build(read(folder.at("real/a.png")))).width, width);
    assert(["first.png", "second.png"].every((name) => Deno.lstatSync(folder.at(name)).isSymlink));
  }
  await assert.rejects(outputs(map, folder.at("first.png"), folder.at("real/a.png")), /twice/);
  Deno.symlinkSync("loop.png", folder.at("loop.png"));
  await assert.rejects(write(map, folder.at("loop.png")), /cannot write .*loop.png/);
});

Deno.test("a replaced file keeps its permissions", posix, async () => {
  using folder = scratch();
  await write(map, folder.at("a.png"));
  for (const mode of [0o600, 0o666]) {
    Deno.chmodSync(folder.at("a.png"), mode);
    await write(map, folder.at("a.png"));
    assert.equal(Deno.statSync(folder.at("a.png")).mode & 0o777, mode);
  }
});

Deno.test("a read-only file is not replaced", { ignore: lacks("posix") }, async () => {
  using folder = scratch();
  Deno.chmodSync(folder.path, 0o777);
  Deno.writeTextFileSync(folder.at("a.png"), "old", { mode: 0o444 });
  // The superuser may write to any file, so the program gives that right up.
  const program = `
    import { noise, write } from "${new URL("../../../../mod.ts", import.meta.url)}";
    if (Deno.uid() === 0) process.seteuid(65534);
    await write(noise(), "a.png");`;
  const { stderr } = await run(Deno.execPath(), ["eval", program], { cwd: folder.path });
  assert.match(stderr, /cannot write "a.png": the system denies access/);
});
