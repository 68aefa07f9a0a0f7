import assert from "node:assert/strict";
import { join } from "node:path";
import { build, read, waves, write } from "../../../mod.ts";
import { bandsOf, python } from "../../support/gdal.ts";
import { craft } from "../../lib/io/formats/png/craft.ts";
import { DATA, lacks, scratch } from "../../support/environment.ts";
import { assertClose, mapOf, roughMap } from "../../support/maps.ts";

async function writeNoting(map, options) {
  let step;
  const bytes = await write(map, { ...options, onReport: ({ steps }) => step = steps.at(-1) });
  return { samples: [...new Uint16Array(bytes.buffer)], step };
}

Deno.test("a 256² PNG holding 0..65535 keeps every sample", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const all = Array.from({ length: 65536 }, (_, sample) => sample);
  const rows = all.slice(0, 256).map((j) => [0, ...all.slice(0, 256).flatMap((i) => [j, i])]);
  const png = craft({ width: 256, height: 256, depth: 16, rows });
  for (const range of [undefined, [-431.7, 8848.86]]) {
    await write(read(png, { range }), folder.at("a.png"));
    await write(read(folder.at("a.png")), folder.at("b.png"));
    assertClose((await bandsOf(folder.at("b.png")))[0], all, 0);
  }
});

Deno.test("real 16-bit PNGs keep every sample", { ignore: lacks("data", "gdal") }, async () => {
  using folder = scratch();
  const paths = [];
  for (const { name } of Deno.readDirSync(join(DATA, "heightmaps"))) {
    if (!name.startsWith("png16")) continue;
    paths.push(join(DATA, "heightmaps", name), folder.at(name));
    await write(read(paths.at(-2)), paths.at(-1));
  }
  const same = await python(
    "a = [gdal.Open(path).ReadAsArray() for path in args]\n" +
      "result = [bool(np.array_equal(x, y)) for x, y in zip(a[::2], a[1::2])]",
    ...paths,
  );
  assert(same.length >= 4 && same.every(Boolean));
});

Deno.test("the bytes and the report do not depend on the threads", async () => {
  const map = roughMap(900, 700, { holes: 0.01 });
  for (const options of [{ range: [0, 9] }, { format: "r16", holes: 0 }, { format: "r32" }]) {
    const results = [];
    for (const threads of [1, 2, 7]) {
      let notes;
      const onReport = ({ steps }) => notes = steps.at(-1).notes;
      results.push([await write(map, { ...options, threads, onReport }), notes]);
    }
    for (const result of results.slice(1)) assert.deepEqual(result, results[0]);
  }
});

Deno.test("heights beyond the range are clipped and counted, and never wrap", async () => {
  const map = mapOf(5, 1, (i) => [-3, 0, 512, 1024, 1100][i]);
  const { samples, step } = await writeNoting(map, { format: "r16", range: [0, 1024] });
  assert.deepEqual(samples, [0, 0, 32768, 65535, 65535]);
  assert.deepEqual([step.clipped, step.range, step.min, step.max], [2, [0, 1024], -3, 1100]);
  assert(step.notes.includes("clipped 2 cells to the range"));
  const edge = mapOf(2, 1, (i) => [0.7, 1.1][i]);
  assert.equal((await writeNoting(edge, { format: "r16", range: [0.7, 1.1] })).step.clipped, 0);
});

Deno.test("50 is the same sample in two parts of [0, 50, 100]", async () => {
  const part = async (first) =>
    (await writeNoting(mapOf(2, 1, (i) => first + 50 * i, { range: [0, 100] }), { format: "r16" }))
      .samples;
  assert.deepEqual([await part(0), await part(50)], [[0, 32768], [32768, 65535]]);
});

Deno.test("holes need a height in a format that cannot store them", async () => {
  const map = mapOf(3, 1, (i) => [10, NaN, 12][i]);
  await assert.rejects(write(map, { format: "r16" }), /1 hole, which r16 cannot.*--holes HEIGHT/);
  const { samples, step } = await writeNoting(map, { format: "r16", holes: 0 });
  assert.deepEqual([samples, step.range, step.filled], [[54613, 0, 65535], [0, 12], 1]);
  assertClose((await build(read(await write(map, { holes: 11 })))).data, [10, 11, 12], 1e-4);
  const solid = await writeNoting(mapOf(2, 1, (i) => 10 + i), { format: "r16", holes: 0 });
  assert.deepEqual(solid.step.range, [10, 11]);
});

Deno.test("a range in metres is refused for relative heights", async () => {
  await assert.rejects(write(waves(), { size: 8, range: [0, 1024] }), /relative.*levels --to/);
});

Deno.test("a wrong request is refused before any work", async () => {
  const missing = read("missing.png");
  const refused = (file, options, message) =>
    assert.rejects(write(missing, file, options), { name: "UsageError", message });
  await refused("a.pgn", {}, /write: cannot tell the format of "a.pgn".*\.png/);
  await refused("a", {}, /--format/);
  await refused("a.png", { endian: "big" }, /endian is of no use with png/);
  await refused("a.r32", { range: [0, 1] }, /range is of no use with r32/);
});
