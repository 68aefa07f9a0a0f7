// Sets whose files differ in cell size or system, or cross the 180th meridian.

import assert from "node:assert/strict";
import { build, read, write } from "../../../../mod.ts";
import { lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { assertClose, assertSameBits, cut, mapOf } from "../../../support/maps.ts";
import { assertTilesMatch, inLeastMemory } from "../../../support/tiles.ts";
import { readNoting } from "./reading.ts";

const plane = (x, y) => 0.3 * x - 0.2 * y;

/** Saves an ESRI grid whose heights are a function of the place. */
function save(path, [west, south, step, width, height], heightAt = plane) {
  const { data } = mapOf(
    width,
    height,
    (i, j) => heightAt(west + (i + 0.5) * step, south + (height - j - 0.5) * step),
  );
  Deno.writeTextFileSync(
    path,
    `ncols ${width}\nnrows ${height}\nxllcorner ${west}\nyllcorner ${south}\ncellsize ${step}\n` +
      data.join(" "),
  );
}

Deno.test("a slope runs on over every kind of seam, whatever the files are called", async () => {
  const fine = [1000, 1000, 1, 60, 60];
  const neighbours = {
    coarser: [[1060, 1000, 5, 6, 12], [1090, 1000, 5, 6, 12]],
    "to the north": [[1000, 1060, 3, 20, 10]],
    "out of line": [[1059.7, 1000, 1, 30, 60]],
    "with a crack": [[1060.8, 1000, 1, 30, 60], [1091.6, 1000, 1, 30, 60]],
    "with a coarse crack": [[1063, 1000, 5, 6, 12]],
    beneath: [[970, 970, 10, 12, 12]],
  };
  for (const [kind, others] of Object.entries(neighbours)) {
    const maps = [];
    for (const name of ["a", "z"]) {
      using folder = scratch();
      save(folder.at(`${name}.asc`), fine);
      others.forEach((other, k) => save(folder.at(`m${k}.asc`), other));
      maps.push(await build(read(folder.path)));
    }
    const [map] = maps, [west, step, , north] = map.geo.transform;
    assert.deepEqual([step, west % 1, north % 1], [1, 0, 0], kind);
    assertSameBits(maps[1].data, map.data, kind);
    assert.ok(!map.data.includes(NaN), kind);
    const expected = mapOf(map.width, map.height, (i, j) => plane(west + i + 0.5, north - j - 0.5));
    const inner = { x: 16, y: 16, width: map.width - 32, height: map.height - 32 };
    assertClose(cut(map, inner), cut(expected, inner), 0.02, kind);
    const own = { x: 1000 - west, y: north - 1060, width: 60, height: 60 };
    assertSameBits(cut(map, own), cut(expected, own), kind);
  }
});

Deno.test("a mixed set has the same bits in tiles and strips, and reports its grid", async () => {
  using folder = scratch();
  const rough = (x, y) => 50 * Math.sin(x * y);
  save(folder.at("a.asc"), [1000, 1000, 1, 100, 90], rough);
  save(folder.at("b.asc"), [1101.5, 990, 3.5, 30, 40], rough);
  save(folder.at("c.asc"), [980, 1090.6, 1.3, 120, 50], rough);
  const terrain = read(folder.path), { map, notes } = await readNoting(folder.path);
  assert.match(notes, /resampled 2 files to the grid of .*a.asc/);
  await assertTilesMatch(terrain, map, { tileSize: 50 }, "mixed");
  assert.deepEqual(
    await inLeastMemory((world) => write(terrain, { format: "r32", threads: 1, ...world })),
    await write(terrain, { format: "r32", threads: 3 }),
  );
});

Deno.test("a coarse file meets a fine one on top of it with a ramp", async () => {
  using folder = scratch();
  save(folder.at("fine.asc"), [1020, 1020, 1, 20, 20], () => 18);
  save(folder.at("coarse.asc"), [1000, 1000, 4, 15, 15], () => 10);
  const row = cut(await build(read(folder.path)), { x: 15, y: 30, width: 7, height: 1 });
  assertClose(row, [10, 10, 12, 14, 16, 18, 18], 1e-5);
});

Deno.test("fine cells over a vast coarse file are refused", async () => {
  using folder = scratch();
  save(folder.at("lidar.asc"), [1000, 1000, 1, 8, 8]);
  save(folder.at("wide.asc"), [500, 500, 9000, 8, 8]);
  await assert.rejects(build(read(folder.path)), /lidar.asc.*72000 × 72000.*crop .*wide.asc/);
});

Deno.test("SRTM tiles join across the 180th meridian", async () => {
  using folder = scratch();
  for (const [name, left] of [["S17E179.hgt", 0], ["S17W180.hgt", 1200]]) {
    const view = new DataView(new ArrayBuffer(2 * 1201 ** 2));
    for (let i = 0; i < 1201 ** 2; i++) view.setInt16(2 * i, left + i % 1201);
    Deno.writeFileSync(folder.at(name), new Uint8Array(view.buffer));
  }
  const map = await build(read(folder.path));
  assert.deepEqual([map.width, map.height], [2401, 1201]);
  assertClose([map.geo.transform[0]], [179 - 1 / 2400], 1e-9);
  assert.ok(map.data.every((height, i) => height === i % 2401));
});

Deno.test("placed PNG tiles read back, also with --shared or a world file missing", async () => {
  for (const overlap of [0, 1]) {
    using folder = scratch();
    save(folder.at("all.asc"), [5000, 7000, 2, 70, 51], (x, y) => 50 * Math.sin(x * y));
    const terrain = read(folder.at("all.asc")), pattern = folder.at("t_{x}_{y}.png");
    await write(terrain, pattern, { tileSize: 32, overlap });
    const whole = await build(terrain);
    for (const shared of [undefined, overlap, undefined]) {
      const map = await build(read(pattern, { shared }));
      assertClose(map.data, whole.data, 0.001);
      assert.deepEqual([map.cell, map.geo.transform], [whole.cell, whole.geo.transform]);
      if (shared === undefined) continue;
      const beside = folder.list().filter((name) => /^t_0_0\.(?!png$)/.test(name));
      beside.forEach((name) => Deno.removeSync(folder.at(name)));
    }
  }
});

Deno.test("mixed sets agree with gdalwarp", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const half = 20037508.342789244, s = 1 / 3600;
  // For each file: its system, west, north and steps. The first has the grid of the set.
  const sets = {
    copernicus: [[4326, 8 - s / 2, 50 + s / 2, s, s], [
      4326,
      8 - 0.75 * s,
      50 + 90.5 * s,
      1.5 * s,
      s,
    ]],
    zones: [[32632, 725500, 5210000, 30, 30], [32633, 271500, 5210000, 31, 31]],
    lidar: [[32632, 500000, 5210000, 10, 10], [4326, 8.985, 47.05, s, s]],
    mercator: [[3857, half - 9000, -2e6, 100, 100], [3857, -half, -2e6, 100, 100]],
    fiji: [[4326, 180 - 90 * s, -17, s, s], [4326, -180, -17, 2 * s, s]],
    aleutians: [[4326, -180, 52, s, s], [32660, 703000, 5765000, 40, 40]],
  };
  await python(
    `import os
from osgeo import osr
def system(code):
  s = osr.SpatialReference(); s.ImportFromEPSG(code)
  s.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER); return s
for name, files in json.loads(args[1]).items():
  os.mkdir(f"{args[0]}/{name}")
  for k, (code, x, y, a, b) in enumerate(files):
    d = gdal.GetDriverByName("GTiff").Create(f"{args[0]}/{name}/{9 - k}.tif", 90, 90, 1, gdal.GDT_Float32)
    d.SetGeoTransform([x, a, 0, y, 0, -b]); d.SetSpatialRef(system(code))
    if name == "copernicus": d.SetMetadataItem("AREA_OR_POINT", "Point")
    centres = [(x + (i + .5) * a, y - (j + .5) * b) for j in range(90) for i in range(90)]
    lon, lat, _ = np.array(osr.CoordinateTransformation(system(code), system(4326)).TransformPoints(centres)).T
    d.WriteArray((500 + 50 * np.sin(np.radians(lon) * 9000) + 50 * np.sin(lat * 170)).reshape(90, 90)); d = None
result = None`,
    folder.path,
    JSON.stringify(sets),
  );
  const maps = [];
  for (const name in sets) maps.push(await build(read(folder.at(name))));
  const warped = await python(
    `result = []
for name, code, t, w, h in json.loads(args[1]):
  files = [f"{args[0]}/{name}/{k}.tif" for k in (8, 9)]
  if name == "mercator":
    files[0] = gdal.Translate("", files[0], format="VRT", outputBounds=[t[0] + 9000, t[3], t[0] + 18000, t[3] - 9000])
    files[1] = gdal.Open(files[1])
  d = gdal.Warp("", files, format="MEM", dstSRS=f"EPSG:{code}", width=w, height=h, dstNodata=-1,
    outputBounds=[t[0], t[3] + h * t[5], t[0] + w * t[1], t[3]], resampleAlg="cubic", errorThreshold=0)
  result.append(d.ReadAsArray().ravel().tolist())`,
    folder.path,
    JSON.stringify(
      Object.entries(sets).map((
        [name, [[code]]],
        k,
      ) => [name, code, maps[k].geo.transform, maps[k].width, maps[k].height]),
    ),
  );
  Object.entries(sets).forEach(([name, [[code, , , step]]], k) => {
    const { data, geo, width } = maps[k], theirs = warped[k];
    assert.deepEqual([geo.crs.epsg, width < 300], [code, true], name);
    assertClose([geo.transform[1]], [step], 1e-12, name);
    const errors = theirs.flatMap((z, i) => z < 0 ? [] : [Math.abs(z - data[i])]);
    assert.ok(errors.length > 1.4 * 90 * 90, name);
    assert.ok(errors.filter(Number.isNaN).length <= 2, `${name} has holes`);
    const sorted = Float64Array.from(errors.filter((error) => error >= 0)).sort();
    // The ground changes by up to 8 m a cell, and the two differ in the last half cell of a file.
    assert.ok(sorted[Math.floor(0.9 * sorted.length)] < 0.05, `${name}: ${sorted.at(-1000)}`);
    assert.ok(sorted.at(-1) < 3, `${name}: ${sorted.at(-1)}`);
  });
});
