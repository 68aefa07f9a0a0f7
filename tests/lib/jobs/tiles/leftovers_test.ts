import assert from "node:assert/strict";
import { build, noise, read, smooth, write } from "../../../../mod.ts";
import { cli, scratch } from "../../../support/environment.ts";
import { assertSameBits, mapOf } from "../../../support/maps.ts";

const shown = (folder) => folder.list().filter((name) => !name.startsWith("."));

Deno.test("a smaller build takes away the rest of the larger one", async () => {
  for (const name of ["t_{x}_{y}.r32", "{x}/{-y}.tif"]) {
    using folder = scratch();
    const pattern = folder.at(name);
    await write(noise(), pattern, { size: [12, 16], tileSize: 4 });
    Deno.writeTextFileSync(folder.at("t_notes.r32"), "mine");
    const { steps } = await write(noise(), pattern, { size: 8, tileSize: 4, seed: 1 });
    assert.match(steps.at(-1).notes.join(), /removed the tiles/);
    const [back, whole] = [await build(read(pattern)), await build(noise(), { size: 8, seed: 1 })];
    assertSameBits(back.data, whole.data);
    // Four tiles with their sidecars, or three folders, and the notes.
    assert.equal(shown(folder).length, name.includes("/") ? 4 : 9);
  }
});

Deno.test("tiles that are not surely Drumlin's are never removed", async () => {
  const changes = [
    (at) => Deno.writeTextFileSync(at("2_1.png"), "edited"),
    (at) => Deno.writeTextFileSync(at("9_9.png"), "someone's"),
    (at) => Deno.writeTextFileSync(at("00_01.png"), "padded"),
    (at) => Deno.removeSync(at(".drumlin-cache"), { recursive: true }),
  ];
  for (const change of changes) {
    using folder = scratch();
    await write(noise(), folder.at("{x}_{y}.png"), { size: 12, tileSize: 4 });
    change(folder.at);
    const bytes = () => shown(folder).map((name) => Deno.readFileSync(folder.at(name)));
    const before = bytes();
    const job = write(noise(), folder.at("{x}_{y}.png"), { size: 8, tileSize: 4, seed: 1 });
    await assert.rejects(job, /would be read as a part of the new map/);
    assert.deepEqual(bytes(), before);
  }
});

Deno.test("jobs for single tiles do not add to a larger set", async () => {
  using folder = scratch();
  await write(noise(), folder.at("{x}_{y}.png"), { size: [8, 12], tileSize: 4 });
  for (const how of ["--jobs", "--tile 1,1"]) {
    const words = `--size 8 --tile-size 4 ${how} noise write {x}_{y}.png`;
    assert.match((await cli(words, { cwd: folder.path })).stderr, /"0_2.png" would be read as/);
  }
});

Deno.test("resume is not misled by an input that is replaced during a build", async () => {
  const [first, second] = [1, 2].map((times) => mapOf(16, 16, (i, j) => times * (i + j)));
  // At the start, between two tiles and at the last one, and with the first input put back or not.
  for (const [after, last] of [[0, second], [2, second], [6, second], [2, first], [0, first]]) {
    using folder = scratch();
    const [input, pattern] = [folder.at("in.tif"), folder.at("t_{x}_{y}.r32")];
    const put = (bytes) => {
      Deno.writeFileSync(folder.at("new"), bytes);
      Deno.renameSync(folder.at("new"), input);
    };
    const bytesOf = (map) => write(map, { format: "tiff" });
    put(await bytesOf(first));
    let replacement = await bytesOf(second);
    const onProgress = () => {
      if (!replacement || shown(folder).length <= after) return;
      put(replacement);
      replacement = undefined;
    };
    const job = write(smooth(read(input)), pattern, { tileSize: 8, onProgress });
    await assert.rejects(job, /"[^"]*in.tif" changed while it was read/);
    put(await bytesOf(last));
    await write(smooth(read(input)), pattern, { tileSize: 8, resume: true });
    const [back, whole] = [await build(read(pattern, { shared: 0 })), await build(smooth(last))];
    assertSameBits(back.data, whole.data);
  }
});
