import assert from "node:assert/strict";
import { build, read, smooth, write } from "../../../../../mod.ts";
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

const TERRARIUM = { format: "terrarium" };

/** Saves tiles 20 and 21 of row 9 at zoom 6, and gives their map. */
async function savePair(folder) {
  for (const x of [20, 21]) {
    await saveTile(folder.at(`w/6/${x}/9.png`), 16, (i, j) => x + i * j % 37);
  }
  return await build(read(folder.at("w/6/{x}/{y}.png"), TERRARIUM));
}

Deno.test("a set from 0, 0 is plain even if it fills its zoom", async () => {
  using folder = scratch();
  for (const n of ["0_0", "0_1", "1_0", "1_1"]) {
    await saveTile(folder.at(`l_1_${n}.png`), 8, (i) => i);
  }
  const open = (name, more) => build(read(folder.at(name), { ...TERRARIUM, ...more }));
  assert.equal((await open("l_1_{x}_{y}.png", { shared: 0 })).geo, undefined);
  assert.equal((await open("l_1_1_1.png")).geo, undefined);
  assertClose(cornerOf(await open("l_1_{x}_{y}.png", { zoom: 1 })), expected(1, 0, 0, 8), 1e-6);
  for (const name of ["6-20-9.png", "6/20/9@2x.png"]) {
    await saveTile(folder.at(name), 8, () => 1);
    assertClose(cornerOf(await open(name)), expected(6, 20, 9, 8), 1e-6);
    await assert.rejects(open(name, { crs: "EPSG:32633" }), /no use with web tiles/);
  }
});

Deno.test("tiles keep their numbers under a spelled zoom, and must lie where those say", async () => {
  using folder = scratch();
  const map = await savePair(folder), one = folder.at("w/6/20/9.png");
  await write(map, folder.at("a/6/{x}/{y}.png"), { ...TERRARIUM, tileSize: 16 });
  await write(smooth(read(one, TERRARIUM)), one, TERRARIUM);
  for (const name of ["a/{z}/{x}/{y}.png", "a/6/{x}/{y}.png", "w/6/{x}/{y}.png"]) {
    const back = await build(read(folder.at(name), TERRARIUM));
    assertClose([back.width, ...cornerOf(back)], [32, ...cornerOf(map)], 1e-6);
    if (name[0] === "a") assertSameBits(back.data, map.data);
  }
  await write(map, folder.at("b/7/{x}/{y}.png"), { ...TERRARIUM, tileSize: 16 });
  await assert.rejects(
    build(read(folder.at("b/{z}/{x}/{y}.png"))),
    /other than that of web tile 7/,
  );
});

Deno.test("grey tiles stay grey, and files of others are not replaced", async () => {
  using folder = scratch();
  const map = await savePair(folder), at = (name) => folder.at(`${name}/{z}/{x}/{y}.png`);
  for (const format of ["png", "png8"]) {
    await write(map, at("a"), { format, tileSize: 16 });
    await write(read(at("a")), at("b"));
    assertSameBits((await build(read(at("b")))).data, (await build(read(at("a")))).data);
  }
  await assert.rejects(write(map, at("w"), { tileSize: 16 }), /cannot tell that it wrote/);
  Deno.writeTextFileSync(folder.at("b/tiles.json"), '{"tiles":[{"id":0}]}');
  await assert.rejects(write(map, at("b")), /is not a TileJSON/);
  for (const name of ["a", "a/tiles.json"]) {
    await assert.rejects(build(read(folder.at(name))), /a.\{z\}.\{x\}.\{y\}/);
  }
});

Deno.test(
  "tiles and archives are read out of a zip or a gzip",
  { ignore: lacks("gdal") },
  async () => {
    using folder = scratch();
    const map = await savePair(folder), options = { ...TERRARIUM, tileSize: 16 };
    for (const name of ["b/{z}/{x}/{y}.png", "o.pmtiles"]) {
      await write(
        map,
        folder.at(name),
        options,
      );
    }
    await write(map, folder.at("Thumbleton.tif"));
    Deno.copyFileSync(folder.at("Thumbleton.tif"), folder.at("dem_preview.tif"));
    Deno.writeTextFileSync(folder.at("slope.bmp"), "BM");
    const zip = "/usr/bin/python3 -m zipfile -c";
    const line = `${zip} b.zip b; ${zip} o.zip o.pmtiles; gzip o.pmtiles; ` +
      `${zip} t.zip Thumbleton.tif slope.bmp; ${zip} p.zip dem_preview.tif slope.bmp`;
    await new Deno.Command("sh", { args: ["-c", line], cwd: folder.path }).output();
    for (const name of ["b.zip/b/{z}/{x}/{y}.png", "o.zip", "o.zip/o.pmtiles", "o.pmtiles.gz"]) {
      await write(read(folder.at(name), { zoom: 6 }), folder.at("out.tif"));
      const back = await build(read(folder.at("out.tif")));
      assertSameBits(back.data, map.data);
      assertClose(cornerOf(back), cornerOf(map), 1e-6);
    }
    for (const name of ["t.zip", "p.zip"]) {
      await assert.rejects(build(read(folder.at(name))), /2 files that could be/);
    }
  },
);

Deno.test("a cell size or a system that is given overrules a guess of degrees", async () => {
  using folder = scratch();
  const site = folder.at("site.asc"), plain = folder.at("plain.png");
  Deno.writeTextFileSync(
    site,
    "ncols 2\nnrows 2\nxllcorner 10\nyllcorner 20\ncellsize 0.25\n1 2\n3 4\n",
  );
  assert.equal((await build(read(site, { cell: 27000 }))).geo.crs.geographic, true);
  await assert.rejects(
    write(read(site, { cell: 0.25 }), folder.at("s.pmtiles")),
    /no coordinate system/,
  );
  const { geo, cell } = await build(read(site, { crs: "EPSG:3857" }));
  assertClose([geo.crs.epsg, ...cell], [3857, 0.25, 0.25], 0.005);
  await write(mapOf(2, 2, (i) => i), plain);
  await assert.rejects(build(read(plain, { crs: "EPSG:3857" })), /does not say where it lies/);
});
