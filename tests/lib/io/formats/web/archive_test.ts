import assert from "node:assert/strict";
import { PMTiles, tileIdToZxy, zxyToTileId } from "npm:pmtiles@4.5.0";
import { build, read, write } from "../../../../../mod.ts";
import { platformHost } from "../../../../../lib/core/host.ts";
import { gathered } from "../../../../../lib/io/files/content.ts";
import { idOf, tileOf } from "../../../../../lib/io/formats/web/directory.ts";
import { tilesInArchive } from "../../../../../lib/io/formats/web/read_archive.ts";
import { ArchiveWriter } from "../../../../../lib/io/formats/web/write_archive.ts";
import { loadZlib } from "../../../../../lib/io/formats/zlib.ts";
import { scratch } from "../../../../support/environment.ts";
import { mapOf, randomFrom } from "../../../../support/maps.ts";
import { degreeMap, filesBelow } from "../../../../support/web.ts";

const tools = { host: platformHost(), hold: () => ({ dispose() {} }), breathe: async () => {} };

const independent = (bytes) =>
  new PMTiles({
    getKey: () => "archive",
    getBytes: (at, length) => Promise.resolve({ data: bytes.slice(at, at + length).buffer }),
  });

Deno.test("ids are those of the pmtiles package", () => {
  const random = randomFrom(1);
  for (let k = 0; k < 500; k++) {
    const z = k % 27, [x, y] = [0, 1].map(() => Math.floor(random() * 2 ** z));
    const id = idOf({ z, x, y });
    assert.deepEqual(tileOf(id, z), { z, x, y });
    if (z <= 24) assert.deepEqual([id, tileIdToZxy(id)], [zxyToTileId(z, x, y), [z, x, y]]);
  }
});

Deno.test("the pmtiles package finds in an archive what a folder has", async () => {
  using folder = scratch();
  const map = await degreeMap([-3, 40, -1, 41], [50, 40], (x, y) => 9 * x * y);
  for (const name of ["t/{z}/{x}/{y}.png", "t.pmtiles"]) {
    await write(map, folder.at(name), { tileSize: 32, format: "terrarium" });
  }
  const archive = independent(Deno.readFileSync(folder.at("t.pmtiles")));
  const names = filesBelow(folder.at("t")).filter((name) => name.endsWith(".png"));
  for (const name of names) {
    const { data } = await archive.getZxy(...name.match(/\d+/g).map(Number));
    assert.deepEqual(new Uint8Array(data), Deno.readFileSync(folder.at(`t/${name}`)));
  }
  const { minLon, minLat, maxLon, maxLat, numAddressedTiles, tileType } = await archive.getHeader();
  assert.deepEqual([minLon, minLat, maxLon, maxLat], [-3, 40, -1, 41]);
  assert.deepEqual([numAddressedTiles, tileType], [names.length, 2]);
  assert.equal((await archive.getMetadata()).encoding, "terrarium");
});

Deno.test("leaf directories, runs and a temporary file lose no tile", async () => {
  using folder = scratch();
  await loadZlib();
  const random = randomFrom(2), writer = new ArchiveWriter(tools), tiles = new Map();
  for (let k = 0; k < 2 ** 16; k++) {
    const [x, y] = [k & 255, k >> 8];
    if (x > 32 && random() < 0.7) continue;
    const bytes = new Uint8Array(x <= 32 ? 9 : 8 + Math.floor(1200 * random()));
    if (x > 32) bytes.set([x, y]);
    tiles.set(`${x} ${y}`, bytes);
    writer.add({ z: 8, x, y }, bytes);
  }
  const description = { bounds: [-180, -85, 180, 85], center: [0, 0, 0], maxzoom: 8, tileSize: 1 };
  const bytes = await gathered(writer.content(description));
  writer.dispose();
  const archive = independent(bytes), header = await archive.getHeader();
  assert.ok(header.leafDirectoryLength > 0 && header.tileDataLength > 2 ** 23);
  assert.ok(header.numTileContents < header.numTileEntries && header.numTileEntries < tiles.size);
  for (let k = 0; k < 2 ** 16; k += 97) {
    const found = await archive.getZxy(8, k & 255, k >> 8);
    assert.deepEqual(found && new Uint8Array(found.data), tiles.get(`${k & 255} ${k >> 8}`));
  }
  Deno.writeFileSync(folder.at("a.pmtiles"), bytes);
  const set = await tilesInArchive(folder.at("a.pmtiles"), undefined, tools);
  assert.equal(set.tiles.length, tiles.size);
  for (const { x, y, file } of set.tiles.filter((_, k) => k % 50 === 0)) {
    assert.deepEqual(file(), tiles.get(`${x} ${y}`));
  }
  set.close();
});

Deno.test("an archive is read as the specification lays it out, and damage is named", async () => {
  using folder = scratch();
  const tile = await write(mapOf(4, 4, (i) => i), { format: "terrarium" });
  assert.ok(tile.length < 2 ** 14);
  // One entry, not compressed: ids 1 to 4, which are all of zoom 1, at offset 0.
  const root = [1, 1, 4, tile.length & 127 | 128, tile.length >> 7, 1];
  const good = Uint8Array.of(
    ...new TextEncoder().encode("PMTiles\x03"),
    ...new Uint8Array(119),
    ...root,
    ...tile,
  );
  const view = new DataView(good.buffer);
  [[8, 127], [16, 6], [56, 133], [64, tile.length]].forEach(([at, n]) =>
    view.setUint32(at, n, true)
  );
  good.set([1, 1, 2, 1, 1], 97);
  const open = (bytes, options) => {
    Deno.writeFileSync(folder.at("a.pmtiles"), bytes);
    return build(read(folder.at("a.pmtiles"), options));
  };
  assert.deepEqual((await open(good)).data, mapOf(8, 8, (i) => i % 4).data);
  await assert.rejects(open(good, { zoom: 3 }), /no tiles at zoom 3, only at 1/);
  for (
    const [bytes, message] of [
      [good.subarray(0, 60), /cut off/],
      [good.subarray(0, -5), /cut off/],
      [tile, /not a PMTiles archive/],
      [good.with(99, 1), /vector tiles/],
      [good.with(97, 3), /Brotli/],
      [good.with(97, 2), /damaged PMTiles/],
      [good.with(127, 99), /a directory is cut off/],
      [good.with(132, 9), /points outside/],
      [good.with(150, 9), /tile 1\/0\/0 of .* damaged PNG/],
    ]
  ) await assert.rejects(open(bytes), message);
});
