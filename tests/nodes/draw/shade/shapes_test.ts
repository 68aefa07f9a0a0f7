import assert from "node:assert/strict";
import { shade, UsageError } from "../../../../mod.ts";
import { lacks, run, scratch } from "../../../support/environment.ts";
import { assertClose, mapOf, randomFrom, roughMap } from "../../../support/maps.ts";
import { pixelsOf } from "../pixels.ts";
import { placed } from "../placed.ts";

const RED = { palette: "grey", shapeColour: "#f00" };
const level = (width, height, cell = 1) => mapOf(width, height, () => 5, { cell });
const inked = async (map, shapes, options) =>
  pixelsOf(await shade(map, { ...RED, shapes, ...options }));

/** The area, centre and spread along x and y of the pure red on a grey picture. */
function redOf({ width, height, at }) {
  const sums = [0, 0, 0, 0, 0];
  for (let j = 0; j < height; j++) {
    for (let i = 0; i < width; i++) {
      const [red, green] = at(i, j), share = (red - green) / 255, [x, y] = [i + 0.5, j + 0.5];
      [1, x, y, x * x, y * y].forEach((value, k) => sums[k] += share * value);
    }
  }
  const [x, y, xx, yy] = sums.slice(1).map((sum) => sum / sums[0]);
  return { area: sums[0], centre: [x, y], spread: [xx - x * x, yy - y * y].map(Math.sqrt) };
}

Deno.test("a line covers the ground within half of its width, and has a casing", async () => {
  const random = randomFrom(4);
  for (const cell of [[2, 2], [2, 3]]) {
    const line = Array.from({ length: 2 }, () => [20 + 60 * random(), 20 + 60 * random()]);
    const { at } = await inked(level(50, 50, cell), [{ line, width: 14 }], { keepGrid: true });
    const [[ax, ay], [bx, by]] = line, length = Math.hypot(bx - ax, by - ay), [ground] = at(0, 0);
    let casing = 0;
    for (let k = 0; k < 2500; k++) {
      const i = k % 50, j = k / 50 | 0, x = (i + 0.5) * cell[0] - ax, y = (j + 0.5) * cell[1] - ay;
      const along = (x * (bx - ax) + y * (by - ay)) / length;
      const off = Math.abs(x * (by - ay) - y * (bx - ax)) / length;
      if (along < 3 || along > length - 3) continue;
      if (off < 5.4) assert.deepEqual(at(i, j), [255, 0, 0]);
      if (off > 8.6) assert.equal(at(i, j)[0], at(i, j)[1]);
      if (off > 12) assert.equal(at(i, j)[0], ground);
      if (at(i, j)[1] > ground + 20) casing++;
    }
    assert.ok(casing > 3);
  }
});

Deno.test("a hair line keeps a least width, and a dense track is its line", async () => {
  const track = (count) =>
    Array.from({ length: count }, (_, k) => [-5 + 70 * k / (count - 1), 20.3]);
  for (const count of [2, 20_000]) {
    const { area, centre } = redOf(
      await inked(level(60, 40), [{ line: track(count), width: 0.01 }]),
    );
    assertClose([area / 60, ...centre], [1.25, 30, 20.3], 0.1);
  }
});

Deno.test("a polygon tints the cells that GDAL burns", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const polygon = [[-20, 8], [110, 15], [70, 50], [105, 92], [12, 80]];
  const hole = [[25, 30], [60, 35], [30, 65]];
  const rings = [polygon, hole].map((ring) => [...ring, ring[0]].map(([x, y]) => [x, 100 - y]));
  const [json, tiff] = [folder.at("a.json"), folder.at("a.tif")];
  Deno.writeTextFileSync(json, JSON.stringify({ type: "Polygon", coordinates: rings }));
  await run("gdal_rasterize", [..."-burn 1 -te 0 0 120 100 -tr 2 2".split(" "), json, tiff]);
  const { stdout } = await run("gdal_translate", ["-q", "-of", "XYZ", tiff, "/vsistdout/"]);
  const burnt = stdout.trim().split("\n").map((line) => Number(line.split(" ")[2]));
  const { at } = await inked(level(60, 50, 2), [{ polygon, holes: [hole] }]);
  const seen = [0, 0];
  burnt.forEach((inside, k) => {
    const around = Array.from({ length: 49 }, (_, n) => k + n % 7 - 3 + 60 * ((n / 7 | 0) - 3));
    if (around.some((other) => burnt[other] !== inside)) return;
    const [red, green] = at(k % 60, k / 60 | 0);
    assert.equal(red - green, inside ? 51 : 0);
    seen[inside]++;
  });
  assert.ok(seen[0] > 20 && seen[1] > 100, `${seen}`);
});

Deno.test("a marker is round and in place when a PNG is widened", async () => {
  const picture = await inked(level(30, 40, [3, 1]), [{ point: [61, 17.2], width: 12 }]);
  const { area, centre, spread } = redOf(picture);
  assert.equal(picture.width, 90);
  assertClose([area / Math.PI / 36, ...centre, ...spread], [1, 61, 17.2, 3, 3], 0.06);
});

Deno.test("a marker stays on its hill in an engine's texture", async () => {
  const hill = (i, j) => Math.min(0, 10 - Math.hypot(i - 14, j - 27));
  const map = mapOf(48, 40, (i, j) => 100 + 3 * hill(i, j), { cell: 2 });
  for (const engine of ["unity", "unreal", "terrain3d"]) {
    const { centre } = redOf(await inked(map, [{ point: [29, 55] }], { for: engine }));
    // Under a sun overhead, the hill's level top is the brightest ground.
    const { width, height, at } = pixelsOf(
      await shade(map, { for: engine, palette: "black,red", altitude: 90 }),
    );
    const top = redOf({ width, height, at: (i, j) => at(i, j)[0] > 233 ? [255, 0] : [0, 0] });
    assertClose(centre, top.centre, 0.6, engine);
  }
});

Deno.test("shapes land where Web Mercator puts them, at each zoom", async () => {
  using folder = scratch();
  const map = await placed(level(60, 60), "EPSG:4326", [10, 0.5, 0, 70, 0, -0.5]);
  const metres = (lon, lat) => [(lon - 10) * 2 * map.cell[0], (70 - lat) * 2 * map.cell[1]];
  const mercator = (lon, lat) => [
    0.5 + lon / 360,
    0.5 - Math.log(Math.tan(Math.PI / 4 + lat * Math.PI / 360)) / 2 / Math.PI,
  ];
  // It is straight in degrees, and ends far off the map.
  const shapes = [{ line: [metres(12, 42), metres(412, 442)] }, { point: metres(33, 46) }];
  await shade(map, folder.at("{z}/{x}/{y}.png"), { ...RED, shapes, tileSize: 128, maxZoom: 3 });
  for (const z of [2, 3]) {
    const pixelAt = (lon, lat) => {
      const [x, y] = mercator(lon, lat).map((share) => Math.floor(share * 128 * 2 ** z));
      const { at } = pixelsOf(Deno.readFileSync(folder.at(`${z}/${x >> 7}/${y >> 7}.png`)));
      return at(x & 127, y & 127);
    };
    for (const [lon, lat] of [[33, 46], [14, 44], [26, 56], [38, 68]]) {
      const [red, green] = pixelAt(lon, lat);
      assert.ok(red - green > 190, `${lon}, ${lat} at zoom ${z}`);
    }
    const [red, green] = pixelAt(26, 52);
    assert.equal(red, green);
  }
});

Deno.test("a line over the 180th meridian shows on both sides of a web map, and not between", async () => {
  using folder = scratch();
  const map = await placed(level(72, 24), "EPSG:4326", [0, 5, 0, 60, 0, -5]);
  const line = [150, 210].map((lon) => [lon / 5 * map.cell[0], 12 * map.cell[1]]);
  const options = { ...RED, shapes: [{ line }], tileSize: 72, maxZoom: 0 };
  await shade(map, folder.at("{z}/{x}/{y}.png"), options);
  const { at } = pixelsOf(Deno.readFileSync(folder.at("0/0/0.png")));
  const isRed = (x) => at(x, 36)[0] - at(x, 36)[1] > 200;
  assert.deepEqual([0, 4, 9, 36, 62, 67, 71].map(isRed), [
    true,
    true,
    false,
    false,
    false,
    true,
    true,
  ]);
});

Deno.test("a polygon that reaches a pole tints a web map to its edge", async () => {
  using folder = scratch();
  const map = await placed(level(37, 19), "EPSG:4326", [-185, 10, 0, 95, 0, -10]);
  const polygon = [[0.5, 15], [36.5, 15], [36.5, 18.5], [0.5, 18.5]]
    .map(([i, j]) => [i * map.cell[0], j * map.cell[1]]);
  const options = { ...RED, shapes: [{ polygon }], tileSize: 64, maxZoom: 0 };
  await shade(map, folder.at("{z}/{x}/{y}.png"), options);
  const { at } = pixelsOf(Deno.readFileSync(folder.at("0/0/0.png")));
  assert.deepEqual([5, 38, 50, 63].map((y) => at(20, y)[0] - at(20, y)[1]), [0, 0, 51, 51]);
});

Deno.test("tiles of shapes, water and an albedo equal the whole picture", async () => {
  using folder = scratch();
  const random = randomFrom(8), map = roughMap(64, 48, { holes: 0.01, cell: 3 });
  const water = mapOf(
    64,
    48,
    (i, j) => random() < 0.4 ? map.data[64 * j + i] + random() - 0.3 : NaN,
    { cell: 3 },
  );
  const points = (count) =>
    Array.from(
      { length: count },
      () => ({ x: 200 * random(), y: 150 * random(), width: 20 * random() + 0.1 }),
    );
  const shapes = [{ polygon: points(5) }, { line: points(6), smooth: true }, { point: [96, 96] }];
  for (const albedo of [false, true]) {
    const options = { shapes, water, albedo };
    const whole = pixelsOf(await shade(map, options));
    await shade(map, folder.at("{x}_{y}.png"), { ...options, tileSize: 32, overlap: 0 });
    for (const [x, y] of [[0, 0], [1, 0], [1, 1]]) {
      const { at } = pixelsOf(Deno.readFileSync(folder.at(`${x}_${y}.png`)));
      for (let k = 0; k < 32 * (y ? 16 : 32); k++) {
        assert.deepEqual(at(k % 32, k >> 5), whole.at(32 * x + k % 32, 32 * y + (k >> 5)));
      }
    }
  }
});

Deno.test("no shapes change nothing, and a wrong colour is refused", async () => {
  const map = roughMap(9, 7), shapes = [{ point: [3, 3] }];
  assert.deepEqual(await shade(map, { ...RED, shapes: [] }), await shade(map, { palette: "grey" }));
  await assert.rejects(shade(map, { shapeColour: "red" }), /shape-colour needs shapes/);
  await assert.rejects(shade(map, { shapes, shapeColour: "rde" }), UsageError);
  await assert.rejects(shade(map, { albedo: true, palette: "grey" }), /only one of them/);
});
