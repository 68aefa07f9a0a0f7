import assert from "node:assert/strict";
import { build, crop, read, write } from "../../../../mod.ts";
import { lacks, scratch } from "../../../support/environment.ts";
import { assertClose, assertSameBits, cut } from "../../../support/maps.ts";
import { bytesOf, hills, readNoting, samplesOf } from "./reading.ts";
import { withGdal } from "./tiff/files.ts";

const ignore = lacks("gdal");
const size = [150, 100];
const floats = (at) => samplesOf(Float32Array, ...size, at);
const raw = (at, nodata) => readNoting(bytesOf(floats(at)), { format: "r32", size, nodata });
const land = hills(100, 900);

Deno.test("blended no-data is refused, and with nodata its rim is a hole", { ignore }, async () => {
  using folder = scratch();
  Deno.writeFileSync(folder.at("land"), bytesOf(floats(land)));
  const cases = await withGdal(
    folder,
    `land = np.fromfile("land", "f4").reshape(100, 150)
y, x = np.mgrid[:100, :150]
place = dict(crs="EPSG:32633", transform=(5e5, 30, 0, 4e6, 0, -30))
result = []
for value, kind, void in [(-32767, "i2", x < 50), (-9999, "f4", np.hypot(x - 70, y - 50) < 40)]:
    make("void.tif", np.where(void, value, land).astype(kind), **place)
    make("clean.tif", land.astype(kind), **place)
    for how in ["bilinear", "average", "cubic"]:
        for width in [0, 103, 413]:
            name = f"{kind}{how}{width}"
            for source in ["void", "clean"]:
                to, of = f"{name}{source}.tif", source + ".tif"
                if width: gdal.Translate(to, of, width=width, height=width * 2 // 3, resampleAlg=how)
                else: gdal.Warp(to, of, dstSRS="EPSG:32634", resampleAlg=how, dstNodata=-1)
            result.append([name, value])`,
  );
  for (const [name, nodata] of cases) {
    const file = folder.at(`${name}void.tif`);
    await assert.rejects(
      build(read(file)),
      /give --nodata -(3276[78]|9999) .* --nodata none/,
      name,
    );
    const map = await build(read(file, { nodata }));
    const { data } = await build(read(folder.at(`${name}clean.tif`)));
    const kept = map.data.filter((one) => !Number.isNaN(one)).length;
    // A third is void, and the rim takes a few cells all round it.
    assert.ok(kept > 0.45 * data.filter((one) => !Number.isNaN(one)).length, `${name} ${kept}`);
    assertClose(map.data, data.map((one, k) => Number.isNaN(map.data[k]) ? NaN : one), 1, name);
    const part = await build(crop(read(file, { nodata }), { from: [33, 5], size: [20, 9] }));
    assertSameBits(part.data, cut(map, { x: 33, y: 5, width: 20, height: 9 }), name);
  }
});

Deno.test("one stray cell does not turn a floor of no-data into ground", async () => {
  const floor = (marker) => (i, j) => i < 50 ? marker : land(i, j);
  const stray = (i, j) => i === 9 && j === 9 ? -9998.5 : floor(-9999)(i, j);
  await assert.rejects(raw(stray), /give --nodata -9999/);
  assertSameBits((await raw(stray, -9999)).map.data, floats(floor(NaN)));
  assertSameBits((await raw(stray, "none")).map.data, floats(stray));
});

Deno.test("a level sea floor stays ground, and a sharp hole is not widened", async () => {
  const sea = (i, j) => Math.max(-9999, -14000 + 70 * i + land(i, j));
  assertSameBits((await raw(sea)).map.data, floats(sea));
  const holed = floats(sea).map((one) => one === -9999 ? NaN : one);
  assertSameBits((await raw(sea, -9999)).map.data, holed);
});

Deno.test("a level border at another far value is remarked on", async () => {
  for (const value of [-32000, -8888, -99.99, 30000]) {
    const { notes } = await raw((i, j) => j < 30 ? value : land(i, j));
    assert.ok(notes.includes(`give --nodata ${value})`), notes);
  }
  const { notes } = await raw((i, j) => Math.max(-500, hills(-900, 900)(i, j)));
  assert.doesNotMatch(notes, /--nodata/);
});

Deno.test("a scale and offset in an .aux.xml file are applied", { ignore }, async () => {
  using folder = scratch();
  const names = await withGdal(
    folder,
    `d = make("a.tif", np.arange(100, 164).reshape(8, 8).astype("u2"), crs="EPSG:32633",
    transform=(5e5, 30, 0, 4e6, 0, -30))
d.GetRasterBand(1).SetScale(0.1); d.GetRasterBand(1).SetOffset(50); d = None
result = ["b.asc", "c.png", "d.pgm", "e.hf2", "f.xyz"]
for name in result:
    gdal.Translate(name, "a.tif")
    d = gdal.Open(name); d.GetRasterBand(1).SetScale(0.1); d.GetRasterBand(1).SetOffset(50); d = None`,
  );
  for (const name of names) {
    const { data, relative } = await build(read(folder.at(name)));
    assertClose(data, Array.from({ length: 64 }, (_, k) => 60 + k / 10), 0.01, name);
    assert.equal(relative, false);
  }
  const stored = await build(read(folder.at("b.asc"), { nodata: 100 }));
  assertClose(stored.data.subarray(0, 2), [NaN, 60.1], 1e-5);
});

Deno.test("metres on a map in feet stay metres in asc, HF2 and GDAL", { ignore }, async () => {
  using folder = scratch();
  await withGdal(
    folder,
    `make("a.tif", np.full((8, 8), 1000, "f4"), crs="EPSG:2263", transform=(1e6, 10, 0, 2e5, 0, -10))
gdal.Translate("full.asc", "a.tif"); gdal.Translate("feet.hf2", "a.tif"); result = 0`,
  );
  const jobs = [["a.tif", "a.asc"], ["full.asc", "b.asc"], ["feet.hf2", "c.hf2"]];
  for (const [from, to] of jobs) await write(read(folder.at(from)), folder.at(to));
  const seen = await withGdal(
    folder,
    `result = []
for name in ["a.asc", "b.asc"]:
    d = gdal.Translate(name[0] + "2.tif", name)
    result.append([round(d.GetSpatialRef().GetLinearUnits(), 4), d.GetRasterBand(1).GetNoDataValue()])
    d = None
result.append(gdal.Open("c.hf2").RasterXSize)`,
  );
  assert.deepEqual(seen, [[0.3048, -9999], [0.3048, -9999], 8]);
  for (const name of [...jobs.flat(), "a2.tif", "b2.tif"]) {
    const { cell, data } = await build(read(folder.at(name)));
    assertClose([cell[0], data[0]], [3.048, 304.8], 0.01, name);
  }
});
