import assert from "node:assert/strict";
import { inflateSync } from "node:zlib";
import { build, levels, read, waves, write } from "../../../../../mod.ts";
import { lacks, run, scratch } from "../../../../support/environment.ts";
import { assertClose, mapOf, ODD_SIZES, randomFrom, roughMap } from "../../../../support/maps.ts";
import { bandsOf } from "../../../../support/gdal.ts";
import { chunksIn, craft } from "./craft.ts";
import { joinPng, packRows } from "../../../../../lib/io/formats/png/encode.ts";

Deno.test("GDAL and pngcheck take what we write", {
  ignore: lacks("gdal", "pngcheck"),
}, async () => {
  using folder = scratch();
  for (const [width, height, holes] of [[1, 1, 0], [3, 5, 0.3], [701, 450, 0], [401, 400, 0.1]]) {
    const map = roughMap(width, height, { holes, cell: [15.4, 30.9] });
    await write(map, folder.at("a.png"), { range: [-20, 30] });
    const [grey, alpha] = await bandsOf(folder.at("a.png"));
    assert.equal(alpha !== undefined, holes > 0);
    const heights = grey.map((sample, i) => alpha?.[i] === 0 ? NaN : sample / 65535 * 50 - 20);
    assertClose(heights, map.data, 0.5001 * 50 / 65535);
    const { code, stdout } = await run("pngcheck", ["-v", folder.at("a.png")]);
    assert.equal(code, 0, stdout);
    assert.match(stdout, /unit name = m\s.*p0 = -20\s+p1 = 50\s.*15.4 x 30.9 meters/s);
  }
});

Deno.test("metres, cells and holes come back", async () => {
  for (const [k, [width, height]] of ODD_SIZES.entries()) {
    const map = roughMap(width, height, { seed: k, holes: k % 2 * 0.2, cell: [0.1 + k, 30] });
    const back = await build(read(await write(map)));
    assertClose(back.data, map.data, 0.51 * (map.range[1] - map.range[0]) / 65535);
    assert.deepEqual([back.cell, back.range, back.relative], [map.cell, map.range, false]);
  }
});

Deno.test("any range comes back bit for bit, in few digits", async () => {
  const random = randomFrom(2);
  const bound = () => (random() - 0.5) * 10 ** (8 * random() - 3);
  for (let round = 0; round < 60; round++) {
    const map = mapOf(2, 1, bound);
    assert.deepEqual((await build(read(await write(map)))).data, map.data);
  }
  const { pCAL } = chunksIn(await write(mapOf(2, 1, (i) => [-0.1, 3000.7][i])));
  assert(pCAL.endsWith("m\0-0.1\x003000.8"), pCAL);
});

Deno.test("a level terrain, and one that is all holes, come back", async () => {
  for (const height of [0, -12.3, 3000.7, NaN]) {
    const map = mapOf(3, 2, () => height);
    assertClose((await build(read(await write(map)))).data, map.data, 0);
  }
});

Deno.test("nothing that was guessed is stored", async () => {
  const plain = craft({ width: 2, rows: [[0, 1, 2]] });
  assert.deepEqual(Object.keys(chunksIn(await write(read(plain)))), ["IHDR", "IDAT", "IEND"]);
  assert.equal(chunksIn(await write(waves(), { size: 8 })).pCAL, undefined);
  assert.match(chunksIn(await write(levels(waves(), { to: [0, 1] }), { size: 8 })).pCAL, /m\0/);
});

Deno.test("a relative range other than 0..1 comes back relative", async () => {
  const map = mapOf(3, 1, (i) => [-0.5, 0.25, 2][i], { relative: true });
  const back = await build(read(await write(map)));
  assert.deepEqual([back.relative, back.range], [true, [-0.5, 2]]);
  assertClose(back.data, map.data, 2e-5);
});

Deno.test("there is no alpha unless a cell really is a hole", async () => {
  const opaque = craft({ width: 1, type: 4, rows: [[0, 9, 255]] });
  assert.equal(chunksIn(await write(read(opaque))).IHDR[9], "\0");
});

Deno.test("pieces of any length join into a stream that zlib accepts", async () => {
  for (const width of [1, 2, 3, 4, 5, 6, 7, 5003]) {
    const layout = { width, height: 5, depth: 8, channels: 1 };
    // Rows that fall by 1 filter to 255s, the worst case for the checksum's sums.
    const rows = (count) => Uint8Array.from({ length: width * count }, (_, k) => -(k / width | 0));
    const parts = await Array.fromAsync(
      joinPng(layout, [packRows(rows(3), layout), packRows(rows(2), layout)]),
    );
    const stream = Buffer.concat(parts.slice(2, -1).map((part) => part.subarray(8, -4)));
    assert.equal(inflateSync(stream).length, 5 * (width + 1));
    const { data } = await build(read(Buffer.concat(parts), { range: [0, 255] }));
    assertClose(data, [...rows(3), ...rows(2)], 0);
  }
});

Deno.test("a reader that ignores alpha finds 0 m in a hole, or the nearest height to it", {
  ignore: lacks("gdal"),
}, async () => {
  using folder = scratch();
  const map = mapOf(3, 1, (i) => [-100, NaN, 300][i]);
  const inHole = async (options) => {
    await write(map, folder.at("a.png"), options);
    assert.ok(Number.isNaN((await build(read(folder.at("a.png")))).data[1]));
    return (await bandsOf(folder.at("a.png"))).map((band) => band[1]);
  };
  // -10000 + 0.1 · (1 · 65536 + 134 · 256 + 160) = 0, and 128 · 256 - 32768 = 0.
  assert.deepEqual(await inHole({ format: "terrain-rgb" }), [1, 134, 160, 0]);
  assert.deepEqual(await inHole({ format: "terrarium" }), [128, 0, 0, 0]);
  assert.deepEqual(await inHole({}), [16384, 0]);
  assert.deepEqual(await inHole({ format: "png8" }), [64, 0]);
  assert.deepEqual(await inHole({ range: [10, 300] }), [0, 0]);
  assert.deepEqual(await inHole({ range: [-100, -10] }), [65535, 0]);
});
