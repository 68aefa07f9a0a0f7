import assert from "node:assert/strict";
import * as drumlin from "../../../../mod.ts";
import { cli, lacks, run, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { assertClose, mapOf, roughMap } from "../../../support/maps.ts";
import { assertRefused, spy } from "../../../support/refusals.ts";

const { build, noise, read, smooth, write } = drumlin;
const posix = { ignore: lacks("posix") }, gdal = { ignore: lacks("gdal") };

Deno.test("GDAL sees only the new heights of a replaced file", gdal, async () => {
  for (const [name, driver] of [["a.tif", "GTiff"], ["a.png", "PNG"], ["a.asc", "AAIGrid"]]) {
    using folder = scratch();
    const path = folder.at(name);
    await python(
      `m = gdal.GetDriverByName("MEM").Create("", 64, 64, 1, gdal.GDT_UInt16)
m.GetRasterBand(1).Fill(7)
m.SetGeoTransform([500, 2, 0, 900, 0, -2])
options = ["PROFILE=BASELINE", "TFW=YES"] if args[1] == "GTiff" else []
gdal.GetDriverByName(args[1]).CreateCopy(args[0], m, options=options)
d = gdal.Open(args[0])
d.GetRasterBand(1).SetScale(3)
d.BuildOverviews("NEAREST", [2])
d.CreateMaskBand(gdal.GMF_PER_DATASET)
d = result = None`,
      path,
      driver,
    );
    assert.ok([".aux.xml", ".ovr", ".msk"].every((one) => folder.list().includes(name + one)));
    const { steps } = await write(mapOf(64, 64, () => 0, { range: [0, 1] }), path);
    assert.deepEqual(folder.list(), [name]);
    assert.match(steps.at(-1).notes.join(), /removed the \.ovr of the old file/);
    const seen = await python(
      `d = gdal.Open(args[0])
b = d.GetRasterBand(1)
result = [float(b.ReadAsArray(buf_xsize=32, buf_ysize=32).max()), b.GetScale() or 1]`,
      path,
    );
    assert.deepEqual(seen, [0, 1]);
  }
});

Deno.test("a header goes only with the file that it describes, and only on success", async () => {
  const header = "ENVI\nsamples = 4\nlines = 4\nbands = 1\ndata type = 2\nbyte order = 0\n";
  const samples = "ab".repeat(16), failing = spy("kernel", () => assert.fail("broken"))(noise());
  for (
    const [others, old, outcome] of [
      [{ "a.hdr": header }, samples, "removed"],
      [{ "a.raw.hdr": header, "a.bil": samples }, samples, "removed"],
      [{ "a.hdr": header, "a.tif": samples, "a.txt": "notes" }, samples, "removed"],
      [{ "a.hdr": header, "a.dem": samples }, undefined, "kept"],
      [{ "a.hdr": header, "A.BIL": samples }, undefined, "kept"],
      [{ "a.hdr": header, "a.bin": samples }, "short", "kept"],
      [{ "a.hdr": "#?RADIANCE\n" }, samples, "kept"],
      [{ "a.hdr": header, "a.bin": samples }, samples, "refused"],
    ]
  ) {
    using folder = scratch();
    for (const [name, text] of Object.entries({ ...others, ...old && { "a.raw": old } })) {
      Deno.writeTextFileSync(folder.at(name), text);
    }
    const before = folder.list(),
      job = (terrain) => write(terrain, folder.at("a.raw"), { size: 4 });
    await assert.rejects(
      job(failing),
      outcome === "refused" ? /"[^"]*a.bin" may need it/ : /broken/,
    );
    assert.deepEqual(folder.list(), before);
    if (outcome === "refused") continue;
    for (let round = 0; round < 2; round++) await job(noise());
    assert.equal(folder.list().includes(Object.keys(others)[0]), outcome === "kept", `${before}`);
  }
});

Deno.test("an old world file goes, unless it may be another image's", async () => {
  for (
    const [name, others, kept] of [
      ["a.png", ["a.pgw"], false],
      ["a.png", ["a.PGW", "a.tif"], false],
      ["a.png", ["a.wld"], false],
      ["a.tif", ["a.tfw", "a.jp2"], false],
      ["a.tif", ["a.wld", "a.jp2"], true],
    ]
  ) {
    using folder = scratch();
    await write(roughMap(6, 6), folder.at(name));
    for (const other of others) Deno.writeTextFileSync(folder.at(other), "2 0 0 -2 500 900");
    await write(roughMap(6, 6), folder.at(name));
    assert.equal(folder.list().includes(others[0]), kept, `${others}`);
  }
});

Deno.test("a PNG that is replaced by a result of its own gets that result's place", async () => {
  const { flip, resample } = drumlin;
  for (
    const [change, transform] of [
      [smooth, [499, 2, 0, 901, 0, -2]],
      [(map) => flip(map, { axis: "x" }), [511, -2, 0, 901, 0, -2]],
      [(map) => resample(map, { size: 3 }), [499, 4, 0, 901, 0, -4]],
    ]
  ) {
    for (const old of ["a.pgw", "a.wld"]) {
      using folder = scratch();
      await write(roughMap(6, 6, { cell: [2, 2] }), folder.at("a.png"));
      Deno.writeTextFileSync(folder.at(old), "2 0 0 -2 500 900");
      await write(change(read(folder.at("a.png"))), folder.at("a.png"));
      assert.deepEqual(folder.list(), ["a.pgw", "a.png", "a.png.aux.xml"]);
      assert.deepEqual((await build(read(folder.at("a.png")))).geo.transform, transform);
    }
  }
});

Deno.test("Erdas overviews go with the file that they name", gdal, async () => {
  using folder = scratch();
  for (const name of ["a.png", "a.tif"]) await write(roughMap(64, 64), folder.at(name));
  await run("gdaladdo", ["--config", "USE_RRD", "YES", "-ro", folder.at("a.tif"), "2"]);
  await write(roughMap(64, 64), folder.at("a.png"));
  assert.deepEqual(folder.list(), ["a.aux", "a.png", "a.tif"]);
  await write(roughMap(64, 64), folder.at("a.tif"));
  assert.deepEqual(folder.list(), ["a.png", "a.tif"]);
});

Deno.test("a .prj is left to the other files that need it", gdal, async () => {
  using folder = scratch();
  const make = (name, ...options) =>
    python(
      `from osgeo import osr
s = osr.SpatialReference()
s.ImportFromEPSG(32633)
d = gdal.GetDriverByName("GTiff").Create(args[0] + ".tif", 8, 8, 1, gdal.GDT_Float32, args[1:])
d.SetGeoTransform([500000, 30, 0, 4000000, 0, -30])
d.GetRasterBand(1).Fill(40)
if args[1:]: open(args[0] + ".prj", "w").write(s.ExportToWkt())
else: d.SetSpatialRef(s)
d = result = None`,
      folder.at(name),
      ...options,
    );
  await make("dem", "PROFILE=BASELINE", "TFW=YES");
  await make("keyed");
  Deno.writeTextFileSync(folder.at("model.prj"), "<MATLABProject/>");
  const uses = /replace "dem.prj", which "dem.tif" uses/;
  await assertRefused(folder, "read dem.tif scale --extent 500 write dem.asc", uses);
  await assertRefused(folder, "--size 8 noise write dem.asc", uses);
  await assertRefused(folder, "read keyed.tif write model.asc", /holds something else/);
  // One system suits both of the first pair, and a TIFF with its own keys needs no .prj.
  const fine = ["dem.tif write dem.asc", "keyed.tif write keyed.asc"];
  for (const words of [...fine, "keyed.tif scale --extent 500 write keyed.asc"]) {
    const { code, stderr } = await cli(`read ${words}`, { cwd: folder.path });
    assert.equal(code, 0, stderr);
  }
  Deno.removeSync(folder.at("dem.prj"));
  await assertRefused(folder, "read keyed.tif write dem.asc", /"dem.tif" would then use/);
});

Deno.test("writes at the same time leave each raw file with its own sidecar", async () => {
  for (let round = 0; round < 12; round++) {
    using folder = scratch();
    const maps = [3, 4, 5, 6].map((width) => mapOf(width, 2 + round % 3, (i) => width * (i + 1)));
    const names = ["a.r16", "a.r16", "a.r32", "a.r8"];
    await Promise.all(maps.map((map, k) => write(map, folder.at(names[k]))));
    for (const name of new Set(names)) {
      const back = await build(read(folder.at(name)));
      assert.equal(names[back.width - 3], name);
      assertClose(back.data, maps[back.width - 3].data, 0.1);
    }
  }
});

Deno.test("a raw file that is written through a link keeps a true sidecar", posix, async () => {
  using folder = scratch();
  await write(mapOf(2, 1, (i) => i), folder.at("real.r16"));
  Deno.symlinkSync("real.r16", folder.at("link.r16"));
  await write(mapOf(2, 1, (i) => 9 * i), folder.at("link.r16"));
  for (const name of ["real.r16", "link.r16"]) {
    assert.deepEqual([...(await build(read(folder.at(name)))).data], [0, 9]);
  }
});
