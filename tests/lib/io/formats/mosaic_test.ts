import assert from "node:assert/strict";
import { join } from "node:path";
import { build, read, smooth, write } from "../../../../mod.ts";
import { cli, DATA, lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { assertClose, assertSameBits, cut, mapOf, roughMap } from "../../../support/maps.ts";
import { areasOf, inLeastMemory } from "../../../support/tiles.ts";

const UTM = { transform: [5e5, 30, 0, 49e5, 0, -30], crs: { geographic: false, epsg: 32618 } };
const DEGREES = { transform: [-72, 0.01, 0, 61, 0, -0.01], crs: { geographic: true, epsg: 4326 } };

const plain = (heights) => heights.map((height) => Number.isNaN(height) ? NaN : height);

function assertSameMap(actual, expected, label) {
  for (const key of ["width", "height", "cell", "range", "relative"]) {
    assert.deepEqual(actual[key], expected[key], `${label}: ${key}`);
  }
  assertSameBits(plain(actual.data), plain(expected.data), label);
}

/** Saves a map as a GeoTIFF that lies at `geo`, by way of a sidecar. */
async function placed(folder, name, map, geo) {
  await write(map, folder.at(".map.r32"));
  const { cell: _, ...sidecar } = JSON.parse(Deno.readTextFileSync(folder.at(".map.json")));
  const text = JSON.stringify({ ...sidecar, georeference: geo, cell: [30, 30] });
  Deno.writeTextFileSync(folder.at(".map.json"), text);
  await write(read(folder.at(".map.r32")), folder.at(name));
  return folder.at(name);
}

Deno.test("a set that was written reads back as the whole file does", async () => {
  for (const extension of ["png", "r16", "r32", "tif", "exr", "npy", "asc"]) {
    for (const [overlap, row] of [[0, "{y}"], [1, "{-y}"], [5, "{y}"]]) {
      using folder = scratch();
      const holes = extension === "r16" || overlap === 0 ? 0 : 0.05;
      const map = roughMap(70, 51, { holes, cell: [2, 3] });
      const pattern = folder.at(`{x}/t_${row}.${extension}`), whole = folder.at(`all.${extension}`);
      await write(map, whole);
      await write(map, pattern, { tileSize: 32, overlap });
      const [set, one] = [await build(read(pattern)), await build(read(whole))];
      assertSameMap(set, one, `${extension} ${overlap}`);
      const region = { x: 20, y: 25, width: 45, height: 9 };
      assertSameBits(plain((await build(read(pattern), { region })).data), plain(cut(one, region)));
    }
  }
});

Deno.test("numbers may start anywhere and be padded, and each tile has its own range", async () => {
  using folder = scratch();
  const heightAt = (x, y) => 100 + 3 * x + y * y / 10;
  for (const [x, y, area] of areasOf({ width: 40, height: 30 }, 16)) {
    if (x === 1 && y === 0) continue;
    const tile = mapOf(area.width, area.height, (i, j) => heightAt(area.x + i, area.y + j));
    await write(tile, folder.at(`v2_${`${98 + x}`.padStart(3, "0")}_${y - 1}.png`));
  }
  const map = await build(read(folder.at("*_{x}_{y}.png")));
  const expected = mapOf(40, 30, (x, y) => x >> 4 === 1 && y < 16 ? NaN : heightAt(x, y));
  assertClose(map.data, expected.data, 0.002);
  assertClose(map.range, [100, heightAt(39, 29)], 0.001);
});

Deno.test("level seams settle nothing, so others are looked at, or the user is asked", async () => {
  using folder = scratch();
  const pattern = folder.at("{x}_{y}.png"), world = { tileSize: 17, overlap: 1 };
  await write(mapOf(49, 49, (x, y) => y > 34 ? x * y : 0), pattern, world);
  assert.equal((await build(read(pattern))).width, 49);
  await write(mapOf(49, 49, (x, y) => x === 40 && y === 40 ? 9 : 0), pattern, world);
  await assert.rejects(build(read(pattern)), /too regular to tell.*--shared 1/);
  assert.equal((await build(read(pattern, { shared: 1 }))).width, 49);
  assert.equal((await build(read(pattern, { shared: 0 }))).width, 51);
});

Deno.test("edges that were rounded apart are shared, and ground that repeats is not", async () => {
  using folder = scratch();
  const map = roughMap(70, 51);
  await write(map, folder.at("{x}_{y}.hf2"), { tileSize: 32, overlap: 2 });
  assertClose((await build(read(folder.at("{x}_{y}.hf2")))).data, map.data, 0.001);
  for (const [x, y, area] of areasOf(map, 33, 1)) {
    await write(
      mapOf(area.width, area.height, (i, j) => map.data[(area.y + j) * 70 + area.x + i]),
      folder.at(`${x}_${y}.png`),
    );
  }
  assertClose((await build(read(folder.at("{x}_{y}.png")))).data, map.data, 0.001);
  const repeating = mapOf(64, 64, (x, y) => map.data[y % 16 * 70 + x % 16]);
  await write(repeating, folder.at("{x}_{y}.r32"), { tileSize: 32 });
  await assert.rejects(build(read(folder.at("{x}_{y}.r32"))), /too regular to tell/);
});

Deno.test("more tiles than stay open give the same map in strips", async () => {
  using folder = scratch();
  const map = roughMap(2240, 96), pattern = folder.at("{x}_{y}.png");
  await write(map, folder.at("all.png"));
  await write(map, pattern, { tileSize: 32 });
  const bytesOf = (file, world) => write(smooth(read(file)), { format: "r32", ...world });
  const inStrips = await inLeastMemory((world) => bytesOf(pattern, world));
  assert.deepEqual(inStrips, await bytesOf(folder.at("all.png")));
});

Deno.test("a region opens only the tiles that it needs", async () => {
  using folder = scratch();
  const pattern = folder.at("{x}_{y}.png");
  await write(mapOf(64, 32, (x, y) => x * y), pattern, { tileSize: 32 });
  const real = Deno.open, opened = [];
  Deno.open = (path, ...rest) => (opened.push(path), real(path, ...rest));
  try {
    await build(read(pattern, { shared: 0 }), { region: { x: 40, y: 0, width: 8, height: 8 } });
  } finally {
    Deno.open = real;
  }
  // Each for its header, and then the one.
  assert.deepEqual(opened, ["0_0.png", "1_0.png", "1_0.png"].map(folder.at));
});

Deno.test("files that make no map are refused by name", async () => {
  const tile = roughMap(16, 16), moved = (...t) => ({ ...UTM, transform: t });
  const numbered = [
    ["1_0.png", roughMap(16, 16, { relative: true }), /0_0.png.*metres.*1_0.png.*relative/],
    ["1_0.png", roughMap(16, 12), /0_0.png.*1_0.png/],
    ["1_0.png", roughMap(16, 16, { cell: 7 }), /0_0.png.*1_0.png.*of 7 m/],
    ["00_0.png", tile, /same column and row/],
    ["999999999_0.png", tile, /0_0.png.*999999999_0.png.*too far apart/],
    ["1_1.png", tile, /are neighbours.*--shared/],
  ];
  for (const [name, map, message] of numbered) {
    using folder = scratch();
    await write(tile, folder.at("0_0.png"));
    await write(map, folder.at(name));
    await assert.rejects(build(read(folder.at("{x}_{y}.png"))), message);
  }
  const georeferenced = [
    [moved(35e5, 30, 0, 19e5, 0, -30), /a.tif.*b.tif.*too far apart/],
    [{ transform: [500480, 30, 0, 49e5, 0, -30] }, /a.tif.*EPSG:32618.*b.tif.*does not/],
    [UTM, /b.tif.*covers all of.*a.tif/],
    [undefined, /a.tif.*where it lies.*b.tif/],
  ];
  for (const [geo, message] of georeferenced) {
    using folder = scratch();
    await placed(folder, "a.tif", tile, UTM);
    await placed(folder, "b.tif", tile, geo);
    await assert.rejects(build(read(folder.path)), message);
  }
});

Deno.test("names with stars and braces are taken as they are if they exist", async () => {
  using folder = scratch();
  const map = roughMap(40, 20);
  await write(map, folder.at("set/{x}_{y}.tif"), { tileSize: 32 });
  await assert.rejects(build(read(folder.at("set/*.tif"))), /do not say where they lie/);
  await assert.rejects(build(read(folder.at("set/*.png"))), /no file matches/);
  Deno.renameSync(folder.at("set"), folder.at("a* {x}"));
  assertSameBits((await build(read(folder.at("a* {x}/{x}_{y}.tif")))).data, map.data);
  Deno.renameSync(folder.at("a* {x}/0_0.tif"), folder.at("a* {x}/*{x}_{y}.tif"));
  assert.equal((await build(read(folder.at("a* {x}/*{x}_{y}.tif")))).width, 32);
});

Deno.test("a tile that is moved or added is noticed, and inputs are not replaced", async () => {
  using folder = scratch();
  const pattern = folder.at("in/{x}_{y}.r32"), world = { tileSize: 16, resume: true };
  await write(roughMap(48, 48), pattern, { tileSize: 16 });
  const move = (from, to) =>
    ["r32", "json"].forEach((end) =>
      Deno.renameSync(folder.at(`in/${from}.${end}`), folder.at(`in/${to}.${end}`))
    );
  for (const [from, to] of [["1_1", "away"], ["1_2", "1_1"], ["away", "1_2"]]) {
    move(from, to);
    await write(read(pattern), folder.at("out/{x}_{y}.r32"), world);
    const [made, given] = await Promise.all([folder.at("out/{x}_{y}.r32"), pattern].map(
      (file) => build(read(file, { shared: 0 })),
    ));
    assertSameBits(plain(made.data), plain(given.data), to);
  }
  await assert.rejects(write(read(pattern), pattern, world), /is an input/);
});

Deno.test("commands and saved graphs take patterns, and say to quote one", async () => {
  using folder = scratch();
  const map = roughMap(40, 40), cwd = folder.path;
  await write(map, folder.at("all.tif"));
  await write(map, folder.at("t/{x}_{y}.tif"), { tileSize: 32 });
  const set = "t/{x}_{y}.tif";
  Deno.mkdirSync(folder.at("g"));
  const [info, compared, saved, ...expanded] = await Promise.all([
    ["info", set, "--json"],
    ["compare", set, "all.tif", "--json"],
    ["read", set, "smooth", "--mask", set, "write", "out.tif", "--save", "g/graph.json"],
    ["read", "t/0_0.tif", "t/0_1.tif", "write", "out.png"],
    ["info", "t/0_0.tif", "t/0_1.tif"],
  ].map((words) => cli(words, { cwd })));
  assert.equal(JSON.parse(info.stdout).width, 40);
  assert.equal(JSON.parse(compared.stdout).changed, 0);
  assert.equal(saved.code, 0, saved.stderr);
  assert.match(Deno.readTextFileSync(folder.at("g/graph.json")), /"\.\.\/t\/\{x\}_\{y\}\.tif"/);
  const again = await cli(["run", "graph.json", "--allow", ".."], { cwd: folder.at("g") });
  assert.equal(again.code, 0, again.stderr);
  for (const { stderr } of expanded) assert.match(stderr, /put their pattern in quotes/);
});

Deno.test("SRTM tiles share their edge, and get the cell of the whole map's centre", async () => {
  using folder = scratch();
  for (const [name, top] of [["N61W072.hgt", 0], ["N60W072.hgt", 1200]]) {
    const view = new DataView(new ArrayBuffer(2 * 1201 ** 2));
    for (let i = 0; i < 1201 ** 2; i++) view.setInt16(2 * i, top + Math.floor(i / 1201));
    Deno.writeFileSync(folder.at(name), new Uint8Array(view.buffer));
  }
  const map = await build(read(folder.path));
  assert.deepEqual([map.width, map.height], [1201, 2401]);
  assert.ok(map.data.every((height, i) => height === Math.floor(i / 1201)));
  // The length of a degree at 61° north, along the parallel and the meridian.
  assertClose(map.cell, [54107 / 1200, 111429 / 1200], 0.005);
});

Deno.test("written tiles lie where GDAL expects, and join up again", {
  ignore: lacks("gdal"),
}, async () => {
  for (const geo of [UTM, DEGREES]) {
    using folder = scratch();
    const source = folder.at("source.tif");
    await python(
      `d = gdal.GetDriverByName("GTiff").Create(args[0], 70, 51, 1, gdal.GDT_Float32)
d.SetGeoTransform(json.loads(args[1])); d.SetProjection("EPSG:" + args[2])
d.WriteArray(np.random.default_rng(1).random((51, 70)) * 900); d = result = None`,
      source,
      JSON.stringify(geo.transform),
      `${geo.crs.epsg}`,
    );
    const whole = await build(read(source));
    for (const end of ["tif", "asc", "r32"]) {
      await write(read(source), folder.at(`${end}/{x}_{y}.${end}`), { tileSize: 32, overlap: 1 });
      const map = await build(read(folder.at(end)));
      assertSameBits(map.data, whole.data, end);
      assertClose(
        [...map.cell, ...map.geo.transform],
        [...whole.cell, ...geo.transform],
        1e-6,
        end,
      );
    }
    const [, a, , , , d] = geo.transform;
    const corner = [geo.transform[0] + 62 * a, a, 0, geo.transform[3] + 31 * d, 0, d];
    const found = await python(
      "result = [gdal.Open(path).GetGeoTransform() for path in args]",
      folder.at("tif/2_1.tif"),
      folder.at("asc/2_1.asc"),
    );
    found.push(JSON.parse(Deno.readTextFileSync(folder.at("r32/2_1.json"))).georeference.transform);
    for (const transform of found) assertClose(transform, corner, 1e-9);
  }
});

Deno.test("files that overlap and leave gaps join as GDAL joins them", {
  ignore: lacks("gdal"),
}, async () => {
  using folder = scratch();
  const expected = await python(
    `paths = []
for k, (x, y, w, h) in enumerate([(30, 5, 40, 30), (0, 0, 35, 20), (10, 18, 30, 40)]):
  paths.append(f"{args[0]}/{k}.tif")
  d = gdal.GetDriverByName("GTiff").Create(paths[-1], w, h, 1, gdal.GDT_Int16)
  d.SetGeoTransform([8 + x / 1200, 1 / 1200, 0, 47 - y / 1200, 0, -1 / 1200])
  d.SetProjection("EPSG:4326"); d.GetRasterBand(1).SetNoDataValue(0)
  d.WriteArray(np.random.default_rng(k).integers(0, 9, (h, w))); d = None
v = gdal.BuildVRT("", paths)
result = [v.RasterXSize, v.GetGeoTransform(), v.ReadAsArray().ravel().tolist()]`,
    folder.path,
  );
  const map = await build(read(folder.at("*.tif")));
  assert.equal(map.width, expected[0]);
  assertClose(map.geo.transform, expected[1], 1e-12);
  assert.deepEqual(Array.from(map.data, (height) => height || 0), expected[2]);
});

Deno.test("downloaded tiles share no cells", { ignore: lacks("data") }, async () => {
  const sets = [
    ["terrainrgb-12-{x}-{y}.png", "terrain-rgb", "terrainrgb-12-759-1609.png", [2, 2]],
    ["terrarium-13-{x}-{y}.png", "terrarium", "terrarium-13-4093-2724.png", [2, 1]],
  ];
  for (const [pattern, format, last, [columns, rows]] of sets) {
    const at = (name) => build(read(join(DATA, "heightmaps", name), { format }));
    const [map, { width, height, data }] = [await at(pattern), await at(last)];
    assert.deepEqual([map.width, map.height], [columns * width, rows * height]);
    assertSameBits(cut(map, { x: width, y: (rows - 1) * height, width, height }), data);
  }
});
