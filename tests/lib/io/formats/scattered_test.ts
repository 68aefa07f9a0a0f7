import assert from "node:assert/strict";
import { build, read, write } from "../../../../mod.ts";
import { lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { assertClose, assertSameBits, randomFrom } from "../../../support/maps.ts";
import { assertTilesMatch } from "../../../support/tiles.ts";
import { hills, readNoting, textOf } from "./reading.ts";

const plane = (x, y) => 100 + 0.3 * x - 0.2 * y;
const open = (rows, options) => build(read(textOf(rows), { format: "xyz", ...options }));

function scatter(count, side, heightAt, seed = 1) {
  const random = randomFrom(seed);
  return Array.from({ length: count }, () => [side * random(), side * random()])
    .map(([x, y]) => [x, y, heightAt(x, y)]);
}

/** The x, y and height of each cell. */
function cellsOf({ width, data, geo: { transform: t } }) {
  return Array.from(
    data,
    (z, k) => [t[0] + (k % width + 0.5) * t[1], t[3] + (Math.floor(k / width) + 0.5) * t[5], z],
  );
}

Deno.test("a plane comes back exactly, far from the origin and in any order", async () => {
  for (const [seed, cell] of [[1, 2], [2, 0.5], [3, [4, 1]], [4, 10]]) {
    const rows = scatter(600, 100, plane, seed).map(([x, y, z]) => [x + 32500000, y + 5800000, z]);
    const map = await open(rows, { cell }), [west, a, , north, , d] = map.geo.transform;
    assert.ok(west % a === 0 && north % d === 0);
    const cells = cellsOf(map).filter(([, , z]) => !Number.isNaN(z));
    assert.ok(cells.length > 0.9 * map.data.length);
    // A crowded cell at the rim has the mean of its points.
    const inner = cells.filter(([x, y]) => [x % 100, y % 100].every((v) => v > 10 && v < 90));
    for (const [x, y, z] of inner) assertClose([z], [plane(x - 32500000, y - 5800000)], 2e-5);
    assertSameBits((await open(rows.toReversed(), { cell })).data, map.data);
  }
});

Deno.test("scattered points agree with gdal_grid", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const file = folder.at("points.csv");
  Deno.writeFileSync(file, textOf([["x", "y", "z"], ...scatter(300, 200, hills(0, 90))]));
  const map = await build(read(file, { cell: 2 }));
  const expected = await python(
    `t, w, h = json.loads(args[1])
points = gdal.OpenEx(args[0], gdal.OF_VECTOR, open_options=["X_POSSIBLE_NAMES=x", "Y_POSSIBLE_NAMES=y"])
d = gdal.Grid("", points, format="MEM", zfield="z", algorithm="linear:radius=0:nodata=-1",
  width=w, height=h, outputBounds=[t[0], t[3], t[0] + 2 * w, t[3] - 2 * h])
result = d.ReadAsArray()[::1 if d.GetGeoTransform()[5] < 0 else -1].ravel().tolist()`,
    file,
    JSON.stringify([map.geo.transform, map.width, map.height]),
  );
  const kept = expected.map((z, k) => Number.isNaN(map.data[k]) ? NaN : z);
  assertClose(map.data, kept, 1e-4);
  const count = (heights) => heights.filter((z) => z >= 0).length;
  assert.ok(count(kept) > 0.98 * count(expected));
});

Deno.test("tiles of scattered points are the whole map's bits, and a vast grid is free", async () => {
  const rows = scatter(3000, 70, hills(0, 90)), bytes = textOf(rows);
  using folder = scratch();
  Deno.writeFileSync(folder.at("a.xyz"), bytes);
  const terrain = read(folder.at("a.xyz"), { cell: 1 });
  await assertTilesMatch(terrain, await build(terrain), { tileSize: 32 }, "points");
  const fine = read(bytes, { format: "xyz", cell: 0.05 });
  assert.deepEqual(
    await write(fine, { format: "r32", memory: "4M" }),
    await write(fine, { format: "r32" }),
  );
});

Deno.test("bays are holes, but enclosed gaps, sparse parts and tracks are bridged", async () => {
  const heightAt = async (rows, x, y) =>
    cellsOf(await open(rows, { cell: 2 })).find((cell) => cell[0] === x && cell[1] === y)[2];
  const all = scatter(5000, 100, plane), inBand = (v) => Math.abs(v - 50) < 20;
  assertClose([await heightAt(all.filter(([x, y]) => x < 30 || !inBand(y)), 51, 51)], [NaN], 0);
  for (
    const rows of [
      all.filter(([x, y]) => !inBand(x) || !inBand(y)),
      all.filter(([x], k) => x < 30 || k % 100 === 0),
      all.map(([x, y]) => [Math.round(x / 20) * 20, y]).map(([x, y]) => [x, y, plane(x, y)]),
    ]
  ) assertClose([await heightAt(rows, 51, 51)], [plane(51, 51)], 1e-4);
});

Deno.test("dense points are averaged, and so are points at one place", async () => {
  const ripples = scatter(20000, 20, (x) => 50 + Math.cos(2 * Math.PI * x));
  assertClose((await open(ripples, { cell: 2 })).data, Array(100).fill(50), 0.2);
  const twice = scatter(50, 20, () => 0).flatMap(([x, y]) => [[x, y, 4], [x, y, 8]]);
  assert.ok((await open(twice, { cell: 1 })).data.every((z) => z === 6 || Number.isNaN(z)));
});

Deno.test("rounded coordinates make no grid, and a grid with holes stays one", async () => {
  for (const digits of [0, 1, 2]) {
    const places = new Map(
      scatter(400, 100, plane).map(([x, y, z]) => {
        const row = [x.toFixed(digits), y.toFixed(digits), z];
        return [`${row[0]} ${row[1]}`, row];
      }),
    );
    await assert.rejects(
      open([...places.values()]),
      /scattered.*about [45].* m apart.*--cell [25],/,
    );
  }
  const river = Array.from({ length: 800 }, (_, k) => [10 + (k >> 2) + k % 4, 10 + (k >> 2), k]);
  for (const cell of [undefined, 3]) {
    const map = await open(river, { cell });
    assert.deepEqual([map.width, map.data.filter((z) => z >= 0).length], [203, 800]);
  }
});

Deno.test("the cell is in metres, whatever the points are in", async () => {
  const rows = scatter(500, 1, () => 100);
  const inFeet = [
    ["x (ft)", "y (ft)", "depth (ft)"],
    ...rows.map(([x, y, z]) => [1000 * x, 1000 * y, z]),
  ];
  const feet = await open(inFeet, { cell: 3.048, format: "csv" });
  assertClose([feet.geo.transform[1], ...feet.range], [10, -30.48, -30.48], 1e-5);
  for (const [header, west] of [[[["lon", "lat", "z"]], 8], [[], 8], [[], 179.995]]) {
    const degrees = rows.map(([x, y, z]) => [(west + x / 100 + 180) % 360 - 180, 60 + y / 100, z]);
    const { width, height, geo } = await open([...header, ...degrees], { cell: 10, format: "csv" });
    assert.ok(geo.crs.geographic);
    // A degree at 60° north is 55,800 by 111,412 m.
    assertClose([width, height], [56.5, 112], 1.5);
    assertClose([geo.transform[1] * 55800, geo.transform[5] * 111412], [10, -10], 0.01);
  }
});

Deno.test("points with no height are left out", async () => {
  const rows = scatter(200, 50, plane), clean = await open(rows, { cell: 1 });
  for (const [z, nodata] of [["nan"], [-9999], [0, 0]]) {
    const text = textOf([...rows, [20.3, 20.7, z]]);
    const { map, notes } = await readNoting(text, { format: "xyz", cell: 1, nodata });
    assertSameBits(map.data, clean.data);
    assert.match(notes, /left out 1 point/);
  }
});

Deno.test("points that make no map are refused", async () => {
  const rows = scatter(50, 100, plane);
  for (
    const [points, cell, message] of [
      [[[0.5, 100, 1], [3, 107, 2]], 1, /2 points.*needs 3/],
      [rows.map(([x, , z]) => [x.toFixed(2), (x / 3).toFixed(2), z]), 1, /one line/],
      [rows.map(([x, y, z]) => [x + 500, y + 500, z]), 1000, /too large/],
      [[...rows, [5e5, 5e6, 0]], 1, /would need 499998 × 5000000.*stray/],
      [rows.map((row, k) => [k + 1, ...row]), 1, /seems to number its points/],
    ]
  ) await assert.rejects(open(points, { cell }), message);
  await assert.rejects(
    build(read(textOf(scatter(20000, 999, plane)), { format: "xyz", cell: 1 }), { memory: "2M" }),
    /held together.*--memory/,
  );
});
