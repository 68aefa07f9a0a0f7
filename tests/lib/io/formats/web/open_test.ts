import assert from "node:assert/strict";
import { build, read, write } from "../../../../../mod.ts";
import { DATA, lacks, scratch } from "../../../../support/environment.ts";
import { assertClose, assertSameBits, mapOf } from "../../../../support/maps.ts";
import { joinPng, packRows } from "../../../../../lib/io/formats/png/encode.ts";
import { gathered } from "../../../../../lib/io/files/content.ts";

const HALF = 20037508.342789244;

/** Saves a Terrarium tile with no mark, as others make them. */
async function saveTile(path, side, heightAt) {
  const layout = { width: side, height: side, depth: 8, channels: 3 };
  const pixels = new Uint8Array(3 * side * side);
  for (let k = 0; k < side * side; k++) {
    const code = 32768 + heightAt(k % side, Math.floor(k / side));
    pixels.set([code >> 8, code & 255], 3 * k);
  }
  Deno.mkdirSync(path.replace(/[^/]+$/, ""), { recursive: true });
  Deno.writeFileSync(path, await gathered(joinPng(layout, [packRows(pixels, layout)])));
}

const cornerOf = ({ geo: { transform } }) => [transform[0], transform[3], transform[1]];
const expected = (z, x, y, side) => {
  const tile = 2 * HALF / 2 ** z;
  return [x * tile - HALF, HALF - y * tile, tile / side];
};

Deno.test("numbers give the place, however the name has them", async () => {
  using folder = scratch();
  for (const x of [20, 21]) await saveTile(folder.at(`6/${x}/9.png`), 10, (i) => 10 * x + i);
  await saveTile(folder.at("5/10/4.png"), 10, () => 3);
  const open = (name, options) => build(read(folder.at(name), { format: "terrarium", ...options }));
  for (const name of ["{z}/{x}/{y}.png", "6/{x}/{y}.png"]) {
    const map = await open(name);
    assertClose(cornerOf(map), expected(6, 20, 9, 10), 1e-6);
    assertSameBits(map.data, mapOf(20, 10, (i) => 200 + i).data);
  }
  assertClose(cornerOf(await open("6/21/9.png")), expected(6, 21, 9, 10), 1e-6);
  assertClose(cornerOf(await open("{z}/{x}/{-y}.png")), expected(6, 20, 54, 10), 1e-6);
  assertClose(cornerOf(await open("{z}/{x}/{y}.png", { zoom: 5 })), expected(5, 10, 4, 10), 1e-6);
  await assert.rejects(open("{z}/{x}/{y}.png", { zoom: 7 }), /no tiles at zoom 7, only at 5 and 6/);

  const json = { tilejson: "3.0.0", encoding: "terrarium", scheme: "tms" };
  Deno.writeTextFileSync(folder.at("tiles.json"), JSON.stringify(json));
  const described = await open("6/{x}/{y}.png", { format: undefined });
  assertClose([described.data[0], ...cornerOf(described)], [200, ...expected(6, 20, 54, 10)], 1e-6);

  await saveTile(folder.at("6/22/9.png"), 12, () => 0);
  await assert.rejects(open("{z}/{x}/{y}.png"), /12 × 12 cells .* left from another set/);
  await saveTile(folder.at("6/64/9.png"), 10, () => 0);
  await assert.rejects(open("{z}/{x}/{y}.png"), /zoom 6 has no column 64/);
});

Deno.test("plain tiles in a folder that is named by a number get no place", async () => {
  using folder = scratch();
  const map = mapOf(16, 16, (i, j) => i * j);
  for (const [name, format] of [["12", "png"], ["13", "terrain-rgb"]]) {
    await write(map, folder.at(`${name}/{x}/{y}.png`), { tileSize: 8, format });
    for (const path of [`${name}/{x}/{y}.png`, `${name}/0/0.png`]) {
      assert.equal((await build(read(folder.at(path)))).geo, undefined, path);
    }
  }
  assert.equal((await build(read(folder.at("12/1/1.png")))).geo, undefined);
  await write(map, folder.at("one.png"));
  await assert.rejects(build(read(folder.at("one.png"), { zoom: 3 })), /zoom is for web tiles/);
});

Deno.test("a margin or a common edge is in the map once", async () => {
  using folder = scratch();
  for (const [side, margin, width] of [[258, 1, 512], [257, 0, 513]]) {
    for (const x of [0, 1]) {
      await saveTile(folder.at(`${side}/3/${x + 2}/1.png`), side, (i) => 256 * x + i - margin);
    }
    const map = await build(read(folder.at(`${side}/{z}/{x}/{y}.png`), { format: "terrarium" }));
    assertSameBits(map.data, mapOf(width, width - 256, (i) => i).data);
    assertClose(
      cornerOf(map),
      expected(3, ...[2, 1].map((n) => n - (width - 512) / 512), 256),
      1e-6,
    );
  }
});

Deno.test("real tiles have their true cell size", { ignore: lacks("data") }, async () => {
  const name = `${DATA}/heightmaps/terrainrgb-{z}-{x}-{y}.png`;
  const { cell } = await build(read(name, { format: "terrain-rgb" }));
  const onSphere = 2 * HALF / 2 ** 20 * Math.cos(35.96 * Math.PI / 180);
  assertClose(cell, [onSphere, onSphere], 0.005 * onSphere);
});
