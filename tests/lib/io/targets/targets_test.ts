import assert from "node:assert/strict";
import { build, levels, noise, normals, read, shade, write, writeAll } from "../../../../mod.ts";
import { cli, lacks, scratch } from "../../../support/environment.ts";
import { bandsOf } from "../../../support/gdal.ts";
import { assertSameBits, cut, mapOf, roughMap } from "../../../support/maps.ts";

async function imported(engine, terrain, name = "a.raw", options = {}) {
  using folder = scratch();
  const { steps } = await write(terrain, folder.at(name), { for: engine, ...options });
  return { bytes: Deno.readFileSync(folder.at(name)), ...steps.at(-1) };
}

Deno.test("a map goes up to the next size, or down to the largest, and keeps its extent", async () => {
  for (
    const [engine, size, side] of [
      ["unity", [1, 1], 33],
      ["unity", [130, 40], 257],
      ["hterrain", [20, 20], 65],
      ["unreal", [128, 128], 253],
      ["unity", [5000, 2], 4097],
    ]
  ) {
    const region = { x: 0, y: 0, width: side, height: 1 };
    const { cell } = await build(noise(), { for: engine, size, cell: 3, region });
    assert.deepEqual(cell.map((metres) => metres * (side - 1)), size.map((cells) => 3 * cells));
  }
});

Deno.test("a map of a size that the engine accepts is left as it is", async () => {
  const map = roughMap(65, 65, { cell: 2 });
  for (const engine of ["unity", "hterrain", "terrain3d"]) {
    const fitted = await build(map, { for: engine });
    assertSameBits(fitted.data, map.data);
    assert.deepEqual(fitted.cell, [2, 2]);
  }
});

Deno.test("a fitted map is the same on any threads and in any region", async () => {
  const map = roughMap(70, 64, { holes: 0.05 });
  const whole = await build(map, { for: "hterrain", threads: 1 });
  const region = { x: 100, y: 0, width: 29, height: 77 };
  const part = await build(map, { for: "hterrain", threads: 3, region });
  assertSameBits(part.data, cut(whole, region));
});

Deno.test("a map that does not fill Unreal's components has its edges continued", async () => {
  const map = roughMap(300, 2);
  const whole = await build(map, { for: "unreal", threads: 1 });
  const row = (y) => cut(whole, { x: 0, y, width: whole.width, height: 1 });
  assertSameBits(row(0), row(3));
  assertSameBits(row(whole.height - 1), row(whole.height - 4));
  for (const [y, height] of [[0, 2], [1, whole.height - 2], [whole.height - 1, 1]]) {
    const region = { x: 100, y, width: 29, height };
    assertSameBits((await build(map, { for: "unreal", region })).data, cut(whole, region));
  }
  const oblong = roughMap(253, 127, { cell: 2 });
  assertSameBits((await build(oblong, { for: "unreal" })).data, oblong.data);
});

Deno.test("100 to 500 m gives Unreal's known scale and location", async () => {
  const { import: values } = await imported(
    "unreal",
    levels(noise(), { to: [100, 500] }),
    "a.png",
    {
      size: 127,
    },
  );
  assert.deepEqual(values.scale.map((one) => one.toFixed(3)), ["100.000", "100.000", "78.126"]);
  assert.equal(values.locationZ.toFixed(1), "30000.3");
});

Deno.test("relative heights take the world's height, and a level map gets a height to type", async () => {
  const tall = await imported("hterrain", noise(), "a.raw", { size: 65, height: 40 });
  assert.deepEqual([tall.import.minHeight, tall.import.maxHeight], [0, 40]);
  const exr = await imported("terrain3d", noise(), "a.exr", { size: 20, height: 40 });
  assert.equal(exr.import.importScale, 40);
  assert.match(String.fromCharCode(...exr.bytes.subarray(0, 200)), /B\0.{16}G\0.{16}R\0.{16}\0/s);
  const level = await imported("unity", mapOf(33, 33, () => 7));
  assert.ok(level.import.terrainSize[1] > 0 && level.import.positionY === 7);
});

Deno.test("every output of a job has the engine's size", async () => {
  using folder = scratch();
  const map = roughMap(50, 50);
  const files = [[write, map, "h.png"], [write, levels(map), "mask.png"], [shade, map, "s.png"]];
  await writeAll(files.map(([node, input, name]) => [node, input, folder.at(name)]), {
    for: "unreal",
  });
  for (const [, , name] of files) {
    const header = new DataView(Deno.readFileSync(folder.at(name)).buffer);
    assert.deepEqual([header.getUint32(16), header.getUint32(20)], [127, 127]);
  }
});

Deno.test("a file for Unity reads back the right way up", async () => {
  using folder = scratch();
  await write(mapOf(33, 33, (_, j) => j), folder.at("a.raw"), { for: "unity" });
  const { data } = await build(read(folder.at("a.raw")));
  assert.deepEqual([data[0], data.at(-1)], [0, 32]);
});

Deno.test("normal maps follow the engine's convention", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  for (const [engine, up] of [["unity", true], ["unreal", false]]) {
    await normals(mapOf(33, 33, (_, j) => j), folder.at("n.png"), { for: engine });
    const [, green] = await bandsOf(folder.at("n.png"));
    assert.equal(green[green.length >> 1] > 128, up);
  }
});

Deno.test("what an engine would get wrong is refused", async () => {
  const map = roughMap(33, 33);
  await assert.rejects(imported("terrain3d", map, "a.png"), /reads a PNG as 8 bits; write \.exr/);
  await assert.rejects(imported("hterrain", map, "a.r16"), /does not open \.r16/);
  await assert.rejects(imported("unity", map, "a.raw", { endian: "big" }), /must be little for/);
  const holed = roughMap(33, 33, { holes: 0.1 });
  await assert.rejects(imported("unreal", holed, "a.png"), /Unreal cannot store.*fill-holes/);
  const mask = await imported("unity", noise(), "mask.png", { size: 33 });
  assert.equal(mask.import, undefined);
});

Deno.test("the command line prints the values, also as JSON, and saves the engine", async () => {
  using folder = scratch();
  const line = "--for unity --size 32 noise levels --to 0,80 write a.raw";
  assert.match((await cli(line, { cwd: folder.path })).stderr, /terrain size = 32 80.001221 32/);
  await cli(`${line} --save g.json`, { cwd: folder.path });
  const { stdout } = await cli("run g.json --json", { cwd: folder.path });
  assert.equal(JSON.parse(stdout).steps.at(-1).import.resolution, 33);
});
