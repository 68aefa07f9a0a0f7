import assert from "node:assert/strict";
import { Heightmap } from "../../../lib/engine/heightmap.ts";
import { contours } from "../../../mod.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { python } from "../../support/gdal.ts";
import { mapOf, ODD_SIZES, randomFrom, roughMap } from "../../support/maps.ts";

const textOf = async (map, options) => new TextDecoder().decode(await contours(map, options));

async function linesOf(map, options) {
  const { features } = JSON.parse(await textOf(map, { format: "geojson", ...options }));
  return features.map(({ properties, geometry }) => [properties.elevation, geometry.coordinates]);
}

Deno.test("a cone gives closed circles, at round heights", async () => {
  const cone = mapOf(41, 21, (i, j) => Math.max(0, 38 - Math.hypot(2 * i - 40, 4 * j - 40)), {
    cell: [2, 4],
  });
  const lines = await linesOf(cone, { interval: 10 });
  assert.deepEqual(lines.map(([elevation]) => elevation).sort(), [10, 20, 30]);
  for (const [elevation, points] of lines) {
    assert.deepEqual(points[0], points.at(-1));
    for (const [x, y] of points) {
      assert.ok(Math.abs(Math.hypot(x - 41, y - 42) - (38 - elevation)) < 0.3);
    }
  }
  assert.equal((await linesOf(cone))[0][0] % 2, 0);
  assert.equal((await linesOf(cone)).length, 18);
});

Deno.test("lines stop at the edge and at holes, and do not run along them", async () => {
  const ramp = mapOf(4, 7, (i, j) => i === 1 && j === 3 ? NaN : 1 + 2 * i);
  const lines = await linesOf(ramp, { interval: 4 });
  assert.deepEqual(lines.map(([, points]) => points.join(" ")).sort(), [
    "2,0.5 2,1.5 2,2.5",
    "2,4.5 2,5.5 2,6.5",
  ]);
});

Deno.test("on whole-metre noise, every line is a ring or runs from edge to edge", async () => {
  const random = randomFrom(2);
  for (const [width, height] of ODD_SIZES) {
    const map = mapOf(width, height, () => Math.floor(random() * 5) - 2);
    const onEdge = ([x, y]) => Math.min(x, y, width - x, height - y) === 0.5;
    for (const [, points] of await linesOf(map, { interval: 1 })) {
      const ends = [points[0], points.at(-1)];
      assert.ok(points.length > 1 && (ends.every(onEdge) || `${ends[0]}` === `${ends[1]}`));
    }
  }
});

Deno.test("relative heights are contoured in metres, and level ground has no line", async () => {
  const ramp = mapOf(2, 2, (i) => 0.01 + 0.9 * i, { relative: true });
  const lines = await linesOf(ramp, { height: 0.5, interval: 0.1 });
  assert.deepEqual(lines.map(([elevation]) => elevation), [0.1, 0.2, 0.3, 0.4]);
  for (const height of [3, NaN]) assert.deepEqual(await linesOf(mapOf(3, 3, () => height)), []);
});

Deno.test("the SVG has the ground's shape, and every fifth line is heavier", async () => {
  const svg = await textOf(mapOf(4, 4, (i) => 8 * i - 12, { cell: [2, 1] }), { interval: 2 });
  assert.match(svg, /viewBox="0 0 1024 512"/);
  const heavy = [...svg.matchAll(/elevation="(\S+)" class="index"/g)].map((match) => +match[1]);
  assert.deepEqual(heavy, [-10, 0, 10]);
  assert.match(svg, /elevation="0"[^>]* d="M512,448 512,320 512,192 512,64"/);
});

Deno.test("too many levels or points are refused", async () => {
  await assert.rejects(contours(roughMap(9, 9), { interval: 1e-5 }), /limit of 10,000 levels; use/);
  const checks = mapOf(99, 99, (i, j) => (i + j) % 2 * 5000);
  await assert.rejects(contours(checks, { interval: 1 }), /limit of 20,000,000 points/);
});

Deno.test("GDAL places the lines on its own contours", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const { data } = mapOf(60, 40, (i, j) => 20 * Math.sin(i / 9 + 1) * Math.cos(j / 7) + i / 7);
  const transform = [500000, 10, 0, 4000000, 0, -20];
  const geo = { transform, crs: { geographic: false, epsg: 32610 } };
  const map = new Heightmap({ width: 60, height: 40, cell: [10, 20], geo }, data, false);
  Deno.writeFileSync(folder.at("in"), new Uint8Array(data.buffer));
  const options = { interval: 5, format: "geojson" };
  Deno.writeFileSync(folder.at("placed.geojson"), await contours(map, options));
  Deno.writeFileSync(folder.at("local.geojson"), await contours(roughMap(9, 9), options));
  const { code, local, levels, apart } = await python(
    `import os
from osgeo import ogr
os.chdir(args[0])
d = gdal.GetDriverByName("MEM").Create("", 60, 40, 1, gdal.GDT_Float32)
d.SetGeoTransform(${JSON.stringify(transform)})
d.GetRasterBand(1).WriteArray(np.fromfile("in", "f4").reshape(40, 60))
store = ogr.GetDriverByName("GeoJSON").CreateDataSource("theirs.geojson")
layer = store.CreateLayer("lines")
layer.CreateField(ogr.FieldDefn("elevation", ogr.OFTReal))
gdal.ContourGenerate(d.GetRasterBand(1), 5, 0, [], 0, 0, layer, -1, 0)
layer = store = None
files = [ogr.Open(name + ".geojson") for name in ("placed", "theirs", "local")]
ours, theirs = [[(f["elevation"], f.GetGeometryRef().GetPoints()) for f in file.GetLayer()] for file in files[:2]]
# GDAL carries its lines on for half a cell, to the map's edge.
points = lambda lines: np.array([(x, y, 1000 * h) for h, line in lines for x, y, *_ in line
  if 500001 < x < 500599 and 3999201 < y < 3999999])
gaps = np.linalg.norm(points(ours)[:, None] - points(theirs), axis=2)
result = {
  "code": files[0].GetLayer().GetSpatialRef().GetAuthorityCode(None),
  "local": files[2].GetLayer().GetSpatialRef().IsLocal(),
  "levels": [sorted(h for h, _ in lines) for lines in (ours, theirs)],
  "apart": max(gaps.min(0).max(), gaps.min(1).max()),
}`,
    folder.path,
  );
  assert.deepEqual([code, local, levels[0]], ["32610", 1, levels[1]]);
  assert.ok(apart < 0.02, `${apart}`);
});

Deno.test("a line of many thousand points is one line, in both formats", async () => {
  const ridge = mapOf(5, 9000, (i, j) => i === 2 && j > 0 && j < 8999 ? 4 : 0);
  const [[, points], ...others] = await linesOf(ridge, { interval: 3 });
  assert.deepEqual([points.length, others, points[0]], [2 * 8998 + 3, [], points.at(-1)]);
  const [path, ...more] = (await textOf(ridge, { interval: 3 })).match(/ d="M[^"]*"/g);
  assert.deepEqual([path.split(",").length - 1, more], [points.length, []]);
  assert.match(path, /^ d="M([\d.]+,[\d.]+ ?)+Z"$/);
});

Deno.test("among holes, each crossing of a whole square's side is one point", async () => {
  for (const seed of [1, 2, 3]) {
    const map = roughMap(40, 30, { seed, holes: 0.04 * seed });
    const at = (i, j) => i < 0 || j < 0 || i >= 40 || j >= 30 ? NaN : map.data[40 * j + i];
    const isWhole = (i, j) => !isNaN(at(i, j) + at(i + 1, j) + at(i, j + 1) + at(i + 1, j + 1));
    let crossings = 0, ends = 0;
    for (let k = 0; k < 2 * 40 * 30; k++) {
      const i = (k >> 1) % 40, j = Math.floor(k / 80), down = k & 1, right = 1 - down;
      const squares = isWhole(i, j) + isWhole(i - down, j - right);
      if (squares === 0) continue;
      const levels = Math.abs(Math.floor(at(i, j) / 5) - Math.floor(at(i + right, j + down) / 5));
      crossings += levels;
      if (squares === 1) ends += levels;
    }
    const lines = (await linesOf(map, { interval: 5 })).map(([, points]) => points);
    const rings = lines.length - ends / 2;
    assert.equal(lines.flat().length, crossings + rings);
    assert.ok(lines.filter((one) => `${one[0]}` === `${one.at(-1)}`).length >= rings);
    for (const points of lines) {
      for (const [k, [x, y]] of points.slice(1).entries()) {
        assert.ok(Math.hypot(x - points[k][0], y - points[k][1]) < 1.42);
      }
    }
  }
});
