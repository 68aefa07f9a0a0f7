import assert from "node:assert/strict";
import { Heightmap } from "../../../../../lib/engine/heightmap.ts";
import { build, DrumlinError, read, waves, write } from "../../../../../mod.ts";
import { cli, lacks, scratch } from "../../../../support/environment.ts";
import { python } from "../../../../support/gdal.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  randomFrom,
  roughMap,
} from "../../../../support/maps.ts";

const jsonAt = (path) => JSON.parse(Deno.readTextFileSync(path));
const hill = (i, j) => Math.round(120 + 100 * Math.sin(i / 7) * Math.cos(j / 9));

async function readNoting(file, options) {
  let notes;
  const onReport = ({ steps }) => notes = steps[0].notes.join("; ");
  return { map: await build(read(file, options), { onReport }), notes };
}

Deno.test("a sidecar brings back size, heights, cell, place and both orders", async () => {
  using folder = scratch();
  const geo = { transform: [5, 2, 0, 9, 0, -3], crs: { geographic: false, epsg: 32633 } };
  const grid = { width: 31, height: 17, cell: [2, 3], geo };
  const map = new Heightmap(grid, roughMap(31, 17).data, false, [-20.3, 30.1]);
  for (const [name, error] of [["a.r8", 0.1], ["b.r16", 4e-4], ["c.raw", 4e-4], ["d.r32", 0]]) {
    const endian = name === "a.r8" ? undefined : "big";
    await write(map, folder.at(name), { rowOrder: "south", endian });
    const back = await build(read(folder.at(name)));
    assert.deepEqual([back.width, back.cell, back.geo, back.relative], [31, [2, 3], geo, false]);
    assertClose(back.range, map.range, 1e-5, name);
    assertClose(back.data, map.data, error, name);
    const region = { x: 3, y: 2, width: 9, height: 5 };
    assertSameBits((await build(read(folder.at(name)), { region })).data, cut(back, region));
  }
  const { width, height, bbp } = jsonAt(folder.at("b.json"));
  assert.deepEqual([width, height, bbp], [31, 17, 16]);
});

Deno.test("relative heights stay relative, and an assumed cell is not stored", async () => {
  using folder = scratch();
  await write(waves(), folder.at("a.r32"), { size: 8 });
  const back = await build(read(folder.at("a.r32")));
  assert.deepEqual([back.relative, back.range], [true, [0, 1]]);
  await write(mapOf(2, 2, hill), folder.at("b.r16"));
  assert(!("cell" in jsonAt(folder.at("b.json"))));
});

Deno.test("NumPy finds the south row first in a file of many pieces", {
  ignore: lacks("gdal"),
}, async () => {
  using folder = scratch();
  const [width, height] = [2 ** 16, 67];
  await write(mapOf(width, height, (i, j) => 100 * j + i % 7), folder.at("a.r32"), {
    rowOrder: "south",
  });
  const code = "a = np.fromfile(args[0], '<f4').reshape(67, -1)[::-1]\n" +
    "j, i = np.indices(a.shape)\nresult = bool((a == 100 * j + i % 7).all())";
  assert(await python(code, folder.at("a.r32")));
});

Deno.test("options overrule a sidecar", async () => {
  using folder = scratch();
  const path = folder.at("a.r16");
  await write(mapOf(1, 2, (_, j) => 10 + j, { cell: 5 }), path, { rowOrder: "south" });
  const map = await build(read(path, { rowOrder: "north", range: [0, 4], cell: 2, size: [2, 1] }));
  assert.deepEqual([[...map.data], map.width, map.cell], [[4, 0], 2, [2, 2]]);
});

Deno.test("a sidecar replaces only an earlier one for the same file", async () => {
  using folder = scratch();
  const map = roughMap(3, 2);
  const others = ['{ "version": 1, "nodes": {} }', '{"width":9,"height":9,"bbp":16}', "[", ""];
  for (const text of others) {
    Deno.writeTextFileSync(folder.at("a.json"), text);
    await write(map, folder.at("a.r16"));
    assert.equal(Deno.readTextFileSync(folder.at("a.json")), text);
    assertClose((await build(read(folder.at("a.r16")))).data, map.data, 1e-3);
  }
  Deno.removeSync(folder.at("a.json"));
  await write(roughMap(5, 2), folder.at("a.r16"));
  await write(roughMap(7, 2), folder.at("a.r32"));
  const widths = ["a.json", "a.r16.json", "a.r32.json"].map((n) => jsonAt(folder.at(n)).width);
  assert.deepEqual(widths, [5, 5, 7]);

  for (const name of ["b.json", "b.r16.json"]) Deno.writeTextFileSync(folder.at(name), "{}");
  await assert.rejects(write(map, folder.at("b.r16")), /would replace.*pick another name/);
  assert(!folder.list().includes("b.r16"));
});

Deno.test("sidecars give way to the job's other files, and a stream has none", async () => {
  using folder = scratch();
  const words = "waves --size 6x4 write a.r16 write b.r16 write b.r32 write - --format r16";
  const { code, stderr, bytes } = await cli(`${words} --save a.json`, { cwd: folder.path });
  assert.deepEqual([code, bytes.length], [0, 48], stderr);
  assert.equal(folder.list().join(" "), "a.json a.r16 a.r16.json b.json b.r16 b.r32 b.r32.json");
  assert(jsonAt(folder.at("a.json")).nodes);
});

Deno.test("another file's sidecar is not applied, and a stale one is named", async () => {
  using folder = scratch();
  await write(mapOf(2, 2, hill), folder.at("a.r16"));
  Deno.copyFileSync(folder.at("a.r16"), folder.at("a.raw"));
  const { map, notes } = await readNoting(folder.at("a.raw"));
  assert(map.relative);
  assert.match(notes, /ignored .*a.json", which is for a ".r16" file/);

  Deno.writeFileSync(folder.at("a.r16"), new Uint8Array(18));
  await assert.rejects(build(read(folder.at("a.r16"))), /18 bytes.*a.json" says 2 × 2.*stale/);
  assert((await build(read(folder.at("a.r16"), { size: 3 }))).relative);
});

Deno.test("swapped bytes under an old sidecar are remarked on", async () => {
  using folder = scratch();
  const path = folder.at("a.r16");
  await write(mapOf(40, 40, (i, j) => i * i + j), path);
  Deno.writeFileSync(path, Buffer.from(Deno.readFileSync(path)).swap16());
  assert.match((await readNoting(path)).notes, /noise \(try --endian big\)/);
});

Deno.test("Unreal's own sidecar gives size and depth, however it was saved", async () => {
  using folder = scratch();
  Deno.writeFileSync(folder.at("a.raw"), Uint8Array.of(0, 51, 102, 153, 204, 255));
  const text = '\ufeff{\r\n\t"width": 3,\r\n\t"height": 2,\r\n\t"bbp": 8\r\n}';
  Deno.writeTextFileSync(folder.at("a.json"), text);
  assertClose((await build(read(folder.at("a.raw")))).data, [0, 0.2, 0.4, 0.6, 0.8, 1], 1e-7);
});

Deno.test("a .raw is 8-bit only if its length and its bytes both say so", async () => {
  const options = { format: "raw", range: [0, 255] };
  for (const [width, height, size] of [[33, 33], [64, 64], [40, 30, [40, 30]]]) {
    const ground = mapOf(width, height, hill);
    const { map, notes } = await readNoting(Uint8Array.from(ground.data), { ...options, size });
    assertClose(map.data, ground.data, 1e-4);
    assert.match(notes, /8-bit, going by its length/);
  }
  // Each of these has the length of 64 × 64 bytes.
  const wide = mapOf(64, 32, hill).data;
  const lookalikes = [1, 200, 257].map((times) => Uint16Array.from(wide, (h) => h * times));
  for (const { buffer } of [...lookalikes, mapOf(32, 32, hill).data]) {
    await assert.rejects(build(read(new Uint8Array(buffer), options)), /--format r8.*--size/);
  }
  await assert.rejects(build(read(Uint8Array.from(wide), options)), /looks like 8-bit/);
});

Deno.test("samples that spell a signature are still samples", async () => {
  using folder = scratch();
  Deno.writeFileSync(folder.at("a.r8"), Uint8Array.of(255, 216, 255, 0));
  assert.equal((await build(read(folder.at("a.r8")))).width, 2);
});

Deno.test("a mutated sidecar gives a result or a clear error", async () => {
  using folder = scratch();
  const geo = { transform: [5, 2, 0, 9, 0, -3], crs: { geographic: false, keys: { 1024: 1 } } };
  const grid = { width: 4, height: 3, cell: [2, 3], geo };
  await write(new Heightmap(grid, roughMap(4, 3).data, false), folder.at("a.r16"));
  const tokens = Deno.readTextFileSync(folder.at("a.json")).split(/("[^"]*"|-?[\d.]+)/);
  const odd = ["null", "-1", "0", "1e999", "1e30", "0.5", "[]", "{}", '"x"', "true", "", "7"];
  const random = randomFrom(5);
  const any = (list) => Math.floor(random() * list.length);
  let refused = 0;
  for (let round = 0; round < 300; round++) {
    const text = tokens.with(Math.min(any(tokens) | 1, tokens.length - 2), odd[any(odd)]).join("");
    Deno.writeTextFileSync(folder.at("a.json"), text);
    await build(read(folder.at("a.r16"))).then(
      (map) => assert(map.data.length === 12 && map.data.every(Number.isFinite), text),
      (error) => {
        assert(error.cause instanceof DrumlinError && /sidecar|--size/.test(error), error);
        refused++;
      },
    );
  }
  assert(refused > 100 && refused < 300);
});
