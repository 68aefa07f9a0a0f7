import assert from "node:assert/strict";
import { build, constant, heightmap, noise, read, scatter, write } from "../../../mod.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { python } from "../../support/gdal.ts";
import { mapOf, ODD_SIZES, randomFrom, roughMap } from "../../support/maps.ts";
import { nearestPair, rowsOf } from "../../support/points.ts";
import { placed } from "./placed.ts";

const pointsOf = async (map, options) => rowsOf(await scatter(map, options));
const spotsOf = (points) => points.map(({ x, y }) => `${x},${y}`).sort();
const linesOf = (bytes) => new TextDecoder().decode(bytes).trimEnd().split("\n").slice(1);
const near = (actual, expected, tolerance) =>
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);

Deno.test("points keep their spacing, fill the map, and lie on its surface", async () => {
  const random = randomFrom(1);
  for (const [seed, [width, height]] of [...ODD_SIZES, [700, 3], [3, 700]].entries()) {
    const size = 0.01 * 10_000 ** random(), cell = [size, size * (0.5 + random())];
    const [right, bottom] = [width * cell[0], height * cell[1]];
    const spacing = Math.max(0.001, Math.sqrt(right * bottom / 1500));
    const map = roughMap(width, height, { cell, seed });
    const points = await pointsOf(map, { spacing, seed });
    assert.ok(nearestPair(points.map(({ x, y }) => [x, y])) >= spacing);
    near(points.length * spacing ** 2 / (right * bottom), 0.62, 0.05);
    const step = Math.min(0.001, spacing / 2000);
    for (const { x, y, height, turn, size } of points) {
      // A position is rounded, on ground that rises by up to 9 m in a cell.
      const [insideX, insideY] = [Math.min(x, right), Math.min(y, bottom)];
      assert.ok(x >= 0 && y >= 0 && x - insideX < step && y - insideY < step);
      near(height, map.heightAt(insideX, insideY), step * (1 + 9 / Math.min(...cell)));
      assert.ok(turn >= 0 && turn < 360 && size >= 0.8 && size <= 1.2);
    }
  }
});

Deno.test("the pattern is blue noise, with no trace of its lattice and no wide gap", async () => {
  const points = await pointsOf(constant(), { spacing: 1, size: 100 });
  // White noise has a power of 1 at every frequency, and a grid has the number of points.
  const power = (u, v) => {
    let re = 0, im = 0;
    for (const { x, y } of points) {
      re += Math.cos(2 * Math.PI * (u * x + v * y));
      im += Math.sin(2 * Math.PI * (u * x + v * y));
    }
    return (re * re + im * im) / points.length;
  };
  const low = Array.from({ length: 20 }, (_, k) => power((k + 3) / 100, (20 - k) / 100));
  assert.ok(low.reduce((a, b) => a + b) / low.length < 0.15);
  const lattice = Math.SQRT2 / 1.001;
  for (const [u, v] of [[1, 0], [0, 1], [1, 1], [0.5, 0], [2, 0]]) {
    assert.ok(power(u * lattice, v * lattice) < 10);
  }
  for (let k = 0; k < 200; k++) {
    const [u, v] = [2 + k * 37 % 96, 2 + k * 0.48];
    assert.ok(points.some(({ x, y }) => Math.abs(x - u) < 1.5 && Math.abs(y - v) < 1.5));
  }
  near(points.reduce((sum, { turn }) => sum + turn, 0) / points.length, 180, 5);
});

Deno.test("slope is in degrees, heights are in metres, and sizes have their range", async () => {
  const plane = mapOf(20, 20, (i, j) => (0.6 * i + 1.2 * j) / 50, { cell: [2, 3], relative: true });
  const points = await pointsOf(plane, { spacing: 3, height: 50, sizes: [2, 5] });
  for (const { x, y, height, slope } of points) {
    near(height, 0.3 * (x - 1) + 0.4 * (y - 1.5), 0.001);
    assert.equal(slope, 26.6);
  }
  const sizes = points.map(({ size }) => size);
  near(Math.min(...sizes), 2.1, 0.1);
  near(Math.max(...sizes), 4.9, 0.1);
});

Deno.test("tiles hold the whole map's points, each once, whatever their overlap", async () => {
  const map = roughMap(50, 41, { cell: [1.5, 2], holes: 0.01 });
  const options = { spacing: 1.3, density: roughMap(9, 9), seaLevel: -3 };
  const whole = linesOf(await scatter(map, options)).sort();
  assert.ok(whole.length > 500);
  for (const [tileSize, overlap] of [[16, 0], [20, 1], [25, 8]]) {
    using folder = scratch();
    await scatter(map, folder.at("t_{x}_{y}.csv"), { ...options, tileSize, overlap });
    const files = folder.list().filter((name) => name.endsWith(".csv"));
    assert.ok(files.length >= 6);
    const all = files.flatMap((name) => linesOf(Deno.readFileSync(folder.at(name))));
    assert.deepEqual(all.sort(), whole);
  }
});

Deno.test("places depend on the seed, and not on the resolution or the map's size", async () => {
  const options = { spacing: 0.9, size: [240, 9] };
  const spots = spotsOf(await pointsOf(noise(), options));
  for (const resolution of [80, 720]) {
    assert.deepEqual(spotsOf(await pointsOf(noise(), { ...options, resolution })), spots);
  }
  const wider = await pointsOf(noise(), { ...options, size: [411, 9] });
  assert.deepEqual(spotsOf(wider.filter(({ x }) => x < 240)), spots);
  for (const other of [{ seed: 1 }, { variant: 1 }, { spacing: 0.900001 }]) {
    const theirs = new Set(spotsOf(await pointsOf(noise(), { ...options, ...other })));
    assert.ok(spots.filter((spot) => theirs.has(spot)).length < 3);
  }
});

Deno.test("regions of an endless world share one pattern", async () => {
  const spots = async (x, width) => {
    const part = await build(noise(), { endless: true, region: { x, y: -9, width, height: 20 } });
    return (await pointsOf(part, { spacing: 2 })).map((one) =>
      `${(one.x + x).toFixed(3)},${one.y}`
    );
  };
  const parts = [...await spots(-30, 20), ...await spots(-10, 25)];
  assert.deepEqual(parts.sort(), (await spots(-30, 45)).sort());
});

Deno.test("a tile far out in a vast world has its own points", async () => {
  using folder = scratch();
  const world = { size: 2 ** 24, cell: 100, tileSize: 1, tile: [2 ** 24 - 1, 5] };
  await scatter(noise(), folder.at("t_{x}_{y}.csv"), { ...world, spacing: 3 });
  const points = rowsOf(Deno.readFileSync(folder.at(`t_${2 ** 24 - 1}_5.csv`)));
  near(points.length, 0.62 * 100 ** 2 / 9, 40);
  assert.ok(points.every(({ x, y }) => x >= 100 * (2 ** 24 - 1) && y >= 500 && y <= 600));
  assert.ok(nearestPair(points.map(({ x, y }) => [x, y])) >= 3);
});

Deno.test("the count follows the density, and a lower one only removes points", async () => {
  const map = roughMap(40, 40, { cell: 2 });
  const thinned = async (weightAt) => {
    const density = mapOf(40, 40, weightAt, { cell: 2, range: [0, 1] });
    return linesOf(await scatter(map, { spacing: 1, density }));
  };
  const all = linesOf(await scatter(map, { spacing: 1 }));
  let before = new Set(all);
  for (const share of [1, 0.6, 0.1, 0]) {
    const kept = await thinned(() => share);
    near(kept.length / all.length, share, 0.025);
    assert.ok(kept.every((line) => before.has(line)));
    before = new Set(kept);
  }
  const west = await thinned((i, j) => i < 13 ? 1 : j % 2 ? 0 : NaN);
  assert.deepEqual(west, all.filter((line) => parseFloat(line) < 26));
  near((await thinned((i) => (i + 0.5) / 40)).length / all.length, 0.5, 0.025);
});

Deno.test("a file of densities is read as a mask is", async () => {
  const grey = heightmap({
    width: 4,
    height: 4,
    data: new Float32Array(16).fill(0.5),
    relative: true,
  });
  const density = read(await write(grey, { format: "png8" })), map = roughMap(60, 60);
  const all = await pointsOf(map, { spacing: 1 });
  near((await pointsOf(map, { spacing: 1, density })).length / all.length, 0.5, 0.03);
});

Deno.test("no point lies on a hole or under water, and the rest stay", async () => {
  const cellOf = ({ x, y }) => Math.floor(y) * 40 + Math.floor(x);
  const solid = roughMap(40, 40), holed = roughMap(40, 40, { holes: 0.05 });
  const onHoled = await pointsOf(holed, { spacing: 0.7 });
  assert.ok(
    onHoled.length > 1000 && onHoled.every((one) => !Number.isNaN(holed.data[cellOf(one)])),
  );

  const all = await pointsOf(solid, { spacing: 0.7 });
  const above = (level) => (one) => one.height > level && solid.data[cellOf(one)] > level;
  assert.deepEqual(await pointsOf(solid, { spacing: 0.7, seaLevel: 4 }), all.filter(above(4)));
  const water = mapOf(40, 40, (i, j) => solid.data[40 * j + i] <= 9 ? 9 : NaN);
  const dry = await pointsOf(solid, { spacing: 0.7, water, seaLevel: 4 });
  assert.deepEqual(dry, all.filter(above(9)));
  assert.deepEqual(await pointsOf(solid, { spacing: 0.7, seaLevel: 99 }), []);
  const none = await scatter(solid, { spacing: 0.7, seaLevel: 99, format: "geojson" });
  assert.deepEqual(JSON.parse(new TextDecoder().decode(none)).features, []);
});

Deno.test("nor under water on an engine's finer cells", async () => {
  for (const side of [12, 50]) {
    const map = roughMap(side, side, { cell: 100 / side });
    const water = mapOf(side, side, (i, j) => map.data[side * j + i] <= 9 ? 9 : NaN, {
      cell: 100 / side,
    });
    const all = await pointsOf(map, { spacing: 1, for: "hterrain" });
    const dry = await pointsOf(map, { spacing: 1, for: "hterrain", water });
    assert.deepEqual(dry.filter(({ y }) => y < 9), []);
    assert.ok(dry.length > 0.9 * all.filter(({ y }) => y > 9).length);
  }
});

Deno.test("in degrees, the spacing holds on the ground at every latitude", async () => {
  const map = await placed(roughMap(30, 40), "EPSG:4326", [10, 1, 0, 70, 0, -1]);
  const points = await pointsOf(map, { spacing: 60_000 });
  const inSpace = ({ x, y }) => {
    const [lon, lat] = [x, y].map((degrees) => degrees * Math.PI / 180), e2 = 0.00669438;
    const n = 6378137 / Math.sqrt(1 - e2 * Math.sin(lat) ** 2), ring = n * Math.cos(lat);
    return [ring * Math.cos(lon), ring * Math.sin(lon), n * (1 - e2) * Math.sin(lat)];
  };
  assert.ok(nearestPair(points.map(inSpace)) >= 60_000);
  for (const south of [30, 60]) {
    const [low, high] = [south, south + 10].map((degrees) => Math.sin(degrees * Math.PI / 180));
    const area = 6371e3 ** 2 * Math.PI / 6 * (high - low);
    const count = points.filter(({ y }) => y >= south && y < south + 10).length;
    near(count * 60_000 ** 2 / area, 0.61, 0.04);
  }
  const finer = await pointsOf(map, { spacing: 60_000, resolution: 75 });
  assert.deepEqual(spotsOf(finer), spotsOf(points));
  const flat = await pointsOf(map, { spacing: 90_000, for: "hterrain" });
  assert.ok(nearestPair(flat.map(({ x, z }) => [x, z])) >= 90_000);

  const globe = await placed(roughMap(36, 18), "EPSG:4326", [-180, 10, 0, 90, 0, -10]);
  await assert.rejects(scatter(globe, { spacing: 1e6 }), /as wide in one part.*crop or reproject/);
});

Deno.test("GDAL finds each point on its map", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const plane = mapOf(30, 20, (i, j) => i + 100 * j);
  const maps = [
    await placed(plane, "EPSG:32610", [500000, 10, 0, 4000000, 0, -20]),
    await placed(plane, "EPSG:4326", [7, 1e-4, 0, 46, 0, -1e-4]),
    await placed(plane, "EPSG:2227", [6e6, 30, 10, 2e6, 10, -30]),
  ];
  for (const [n, map] of maps.entries()) {
    await write(map, folder.at(`${n}.tif`));
    for (const ending of ["csv", "geojson"]) {
      await scatter(map, folder.at(`${n}.${ending}`), { spacing: 15 });
    }
  }
  const found = await python(
    `import os
os.chdir(args[0])
result = []
for n in range(3):
  back = gdal.InvGeoTransform(gdal.Open(f"{n}.tif").GetGeoTransform())
  options = ["X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y", "AUTODETECT_TYPE=YES"]
  files = [gdal.OpenEx(f"{n}.geojson"), gdal.OpenEx(f"{n}.csv", gdal.OF_VECTOR, open_options=options)]
  lists = [[[*gdal.ApplyGeoTransform(back, *f.GetGeometryRef().GetPoint_2D()), f["height"], f["turn"]]
    for f in file.GetLayer()] for file in files]
  result.append([files[0].GetLayer().GetSpatialRef().GetAuthorityCode(None), *lists])`,
    folder.path,
  );
  // GDAL calls WGS 84 with heights 4979.
  assert.deepEqual(found.map(([code]) => code.replace("4979", "4326")), ["32610", "4326", "2227"]);
  for (const [, features, rows] of found) {
    assert.ok(features.length > 100);
    assert.deepEqual(rows, features);
    for (const [u, v, height] of features) near(height, u - 0.5 + 100 * (v - 0.5), 0.02);
  }
});

Deno.test("too many points, and names that it cannot write, are refused", async () => {
  using folder = scratch();
  const refuses = (file, options, message) =>
    assert.rejects(scatter(noise(), folder.at(file), { spacing: 1, ...options }), message);
  await refuses("a.csv", { size: 60_000 }, /past the limit of 50,000,000 points/);
  await refuses("a.csv", { size: [2 ** 24, 1], cell: [9, 1e-6] }, /past the limit/);
  await refuses("a{x}_{y}.csv", { spacing: 0.01, tileSize: 512 }, /past the limit/);
  await refuses("a.png", {}, /must end in .csv or .geojson/);
  await refuses("a.pmtiles", { format: "csv" }, /cannot make web tiles/);
  assert.deepEqual(folder.list().filter((name) => !name.startsWith(".")), []);
});
