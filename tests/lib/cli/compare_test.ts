import assert from "node:assert/strict";
import { compare } from "../../../lib/cli/compare.ts";
import { describe, descriptionText } from "../../../lib/cli/info.ts";
import { parse } from "../../../lib/cli/parse.ts";
import { build, read, write } from "../../../mod.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { cli, scratch } from "../../support/environment.ts";
import { mapOf, roughMap } from "../../support/maps.ts";

Deno.test("compare gives the figures written plainly, and draws where", async () => {
  using folder = scratch();
  // Tall enough for a picture of several pieces.
  const [a, b] = [1, 2].map((seed) => roughMap(400, 700, { seed, holes: 0.1 }));
  a.data[650 * 400 + 7] = 9000, b.data[650 * 400 + 7] = 0;
  await write(a, folder.at("a.npy"));
  await write(b, folder.at("b.npy"));
  const { stdout } = await cli("compare a.npy b.npy --picture d.png --json", { cwd: folder.path });
  const found = JSON.parse(stdout);
  const all = [...a.data].map((height, k) => b.data[k] - height);
  const both = all.filter((d) => !Number.isNaN(d));
  const meanOf = (values) => values.reduce((x, y) => x + y) / values.length;
  const only = (x, y) =>
    x.data.filter((h, k) => Number.isNaN(h) && !Number.isNaN(y.data[k])).length;
  assert(Math.abs(found.rms - Math.sqrt(meanOf(both.map((d) => d * d)))) < 1e-9);
  assert(Math.abs(found.mean - meanOf(both)) < 1e-9);
  assert.deepEqual(
    [found.cells, found.largest, found.largestAt, found.holesOnly],
    [both.length, -9000, [7, 650], [only(a, b), only(b, a)]],
  );
  const [red, blue] = await Promise.all(
    ["red", "blue"].map((channel) => build(read(folder.at("d.png"), { channel }))),
  );
  all.forEach((d, k) => {
    if (Math.abs(d) > found.picture.span / 20) assert.equal(red.data[k] > blue.data[k], d > 0);
    const holes = Number.isNaN(a.data[k]) + Number.isNaN(b.data[k]);
    if (holes) assert.equal(red.data[k], holes === 1 ? 0 : NaN);
  });
});

Deno.test("compare guesses no scale, mixes no grids, and replaces no map", async () => {
  using folder = scratch();
  const [image, metres, small] = ["a.png", "b.npy", "c.npy"].map(folder.at);
  await write(mapOf(4, 4, (i) => i % 2, { relative: true, range: [0, 1] }), image);
  await write(mapOf(4, 4, (i) => i % 2 * 50), metres);
  await write(mapOf(3, 4, () => 1), small);
  const run = async (...words) => {
    const { task, world } = await parse(["compare", ...words], CATALOGUE);
    return await compare(task.terrains, task.picture, world);
  };
  assert.equal((await run(image, "--range", "0,50", metres)).changed, 0);
  assert.equal((await run(metres, image, "--height", "60")).largest, 10);
  assert.equal((await run("--range", "0,5", image, image, "--range", "0,7")).largest, 2);
  assert.equal((await run(image, image)).relative, true);
  await assert.rejects(run(image, metres), /a.png" has relative heights; put --range/);
  await assert.rejects(run(metres, small), /use resample/);
  await assert.rejects(run(image, image, "--picture", image), /is an input of this job/);
  await assert.rejects(run(image, image, "--picture", "d.jpg"), /must end in .png/);
  await assert.rejects(run(image), /takes two files/);
  await assert.rejects(run(image, image, "d.png"), /--picture diff.png, got also "d.png"/);
  await assert.rejects(run("-", "-"), /only once/);
});

Deno.test("info names each fault and its mend, and none on a sound map", async () => {
  const hills = (i, j) => 200 + 20 * Math.sin(i / 11) * Math.cos(j / 14);
  const infoOf = async (heightAt) =>
    await describe(read(await write(mapOf(64, 64, heightAt), { format: "npy" })), {});
  assert.deepEqual((await infoOf(hills)).faults, []);
  assert.deepEqual((await infoOf(() => NaN)).faults, []);
  const damaged = await infoOf((i, j) =>
    i === 5 && j === 6 ? 900 : i === 40 && j < 3 ? NaN : 2 * Math.round(hills(i, j) / 2)
  );
  assert.deepEqual(damaged.faults.map(({ kind, count, mend }) => [kind, count, mend]), [
    ["levels", 22, "destep"],
    ["spikes", 1, "despike"],
    ["holes", 3, "fill-holes"],
  ]);
  assert.match(descriptionText({ ...damaged, file: "a" }), /column 5, row 6; despike mends that/);
});
