import assert from "node:assert/strict";
import { build, read, write } from "../../../../mod.ts";
import { lacks, scratch } from "../../../support/environment.ts";
import { assertClose, assertSameBits, cut } from "../../../support/maps.ts";
import { bytesOf, readNoting, samplesOf } from "./reading.ts";
import { withGdal } from "./tiff/files.ts";

const ignore = lacks("gdal");

/** Python for `a`, of −20..900, and for `seen(name)`: what GDAL makes of a file, north up. */
const START = `y, x = np.mgrid[:23, :31]
a = np.round(440 + 460 * np.sin(x / 5) * np.cos(y / 7))
utm = dict(crs="EPSG:32633", transform=(5e5, 30, 0, 4e6, 0, -20))
result = []
def seen(name, band=1, times=1, **options):
    d = gdal.Open(name); b = d.GetRasterBand(band); t = list(d.GetGeoTransform())
    z = (b.ReadAsArray() * (b.GetScale() or 1.0) + (b.GetOffset() or 0)) * times
    z = np.where(b.GetMaskBand().ReadAsArray() == 0, None, z)
    if t[5] > 0 and t[0]: z, t[3], t[5] = z[::-1], t[3] + len(z) * t[5], -t[5]
    result.append(dict(name=name, options=options, data=z.ravel().tolist(), transform=t))
`;

async function assertAsGdal(folder, code) {
  const maps = {};
  for (const { name, options, data, transform } of await withGdal(folder, START + code)) {
    const map = maps[name] = await build(read(folder.at(name), options));
    assertClose(map.data, data.map((one) => one ?? NaN), 1e-3, name);
    if (transform[0]) assertClose(map.geo.transform, transform, 1e-6, name);
    const region = { x: 3, y: 5, width: 9, height: 7 };
    const part = await build(read(folder.at(name), options), { region });
    assertSameBits(part.data, cut(map, region), name);
  }
  return maps;
}

Deno.test("a .msk file gives the holes, in any format", { ignore }, async () => {
  using folder = scratch();
  const maps = await assertAsGdal(
    folder,
    `gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "NO")
def mask(name, bands=[1], flags=gdal.GMF_PER_DATASET):
    d = gdal.Open(name)
    for band in bands:
        b = d.GetRasterBand(band); b.CreateMaskBand(flags)
        b.GetMaskBand().WriteArray(np.where((x + 2 * y) % (5 + band) == 0, 0, 255))
for name in ["a.tif", "upper.tif"]: make(name, a, **utm)
make("south.tif", a, transform=(5e5, 30, 0, 4e6, 0, 30))
make("bands.tif", np.array([a, a + 1, a + 2]), **utm)
gdal.Translate("a.asc", "a.tif"); gdal.Translate("a.img", "a.tif", format="ENVI")
make("u.tif", (a + 20).astype("u2")); gdal.Translate("a.png", "u.tif")
for name in ["a.tif", "upper.tif", "south.tif", "a.asc", "a.img", "a.png"]: mask(name)
mask("bands.tif", [1, 2, 3], 0)
os.rename("upper.tif.msk", "upper.tif.MSK")
for name in ["a.tif", "upper.tif", "south.tif", "a.asc", "a.img", "bands.tif"]: seen(name)
seen("bands.tif", 2, channel="green"); seen("a.png", range=[0, 65535])`,
  );
  for (const { data } of Object.values(maps)) assert.ok(data.includes(NaN));
  await write(read(folder.at("u.tif")), folder.at("small.tif"), { resolution: 8 });
  Deno.copyFileSync(folder.at("a.tif.msk"), folder.at("small.tif.msk"));
  await assert.rejects(build(read(folder.at("small.tif"))), /mask .* has 31 × 23 cells/);
});

Deno.test("ENVI and ESRI rasters read as in GDAL", { ignore }, async () => {
  using folder = scratch();
  const maps = await assertAsGdal(
    folder,
    `def save(name, source, driver="ENVI", band=1, how="", **options):
    gdal.Translate(name, source, options="-of " + driver + " " + how); seen(name, band, **options)
make("a.tif", a, **utm); make("bands.tif", np.array([a, a + 1, a + 2]), **utm); make("bare.tif", a)
for kind in ["Byte", "Int16", "UInt16", "Int32", "UInt32", "Float32", "Float64"]:
    save(kind + ".dat", "a.tif", how="-a_nodata 440 -ot " + kind)
    if kind != "Float64": save("e" + kind + ".bil", "a.tif", "EHdr", how="-a_nodata 440 -ot " + kind)
for layout in ["BIL", "BIP", "BSQ"]:
    save(layout + "." + layout, "bands.tif", band=2, how="-co INTERLEAVE=" + layout, channel="green")
for name in ["none", "r.raw", "s.r16", "i.img"]: save(name, "bare.tif", how="-ot Int16")
save("added.bin", "a.tif", how="-co SUFFIX=ADD")
save("gain.dat", "a.tif", how="-ot Int16 -a_scale 0.25 -a_offset 7")
save("egain.bil", "a.tif", "EHdr", how="-ot Int16 -a_scale 0.25 -a_offset 7")
save("f.flt", "a.tif", "EHdr", how="-ot Float32")
make("t.tif", a, crs="EPSG:4326", transform=(10, 0.001, 0, 60, 0, -0.001)); save("degrees.dat", "t.tif")
make("t.tif", a, transform=(5e5, 30, 0, 4e6, 0, 30)); save("south.dat", "t.tif")
make("t.tif", a, transform=(5e5, 24, 18, 4e6, 18, -24)); save("turned.dat", "t.tif")
def typed(name, head, data, skip=0, **options):
    open(os.path.splitext(name)[0] + ".hdr", "w", newline="").write(head)
    open(name, "wb").write(bytes(skip) + data.tobytes()); seen(name, **options)
typed("big.img", """ENVI\\r\\ndescription = {\\r\\n lines = 5}\\r\\nSamples = 31\\r\\nlines   = 23\\r\\nbands = 1\\r
header offset = 100\\r\\ndata type = 2\\r\\nbyte order = 1\\r
map info = {UTM, 1.5, 1.5, 500000, 4e6, 30, 30, 33, South, WGS-84, units=Meters}\\r\\n""", a.astype(">i2"), 100)
typed("w.dem", "BYTEORDER M\\nLAYOUT BIL\\nNROWS 23\\nNCOLS 31\\nNBANDS 1\\nNBITS 16\\nNODATA -9999\\n"
    "ULXMAP -99.99\\nULYMAP 39.99\\nXDIM 0.0083\\nYDIM 0.0083\\n", np.where(x < 3, -9999, a).astype(">i2"))
typed("g.flt", "ncols 31\\nnrows 23\\nxllcorner 4000\\nyllcorner 9000\\ncellsize 5\\n"
    "NODATA_value -3.4028235e+38\\nbyteorder LSBFIRST\\n", a.astype("<f4"))
a.astype("<i8").tofile("long"); open("long.hdr", "w").write("ENVI\\nsamples=31\\nlines=23\\ndata type=14\\n")`,
  );
  for (const map of Object.values(maps)) assert.equal(map.relative, false);
  for (const name of ["Int16.dat", "eInt16.bil"]) assert.equal(maps[name].geo.crs.epsg, 32633);
  assert.equal(maps["big.img"].geo.crs.epsg, 32733);
  assertClose(maps["degrees.dat"].cell, [55.8, 111.4], 0.1);
  assert.deepEqual([maps["w.dem"].geo.crs.geographic, maps["none"].range], [true, [-20, 900]]);
  assertSameBits((await build(read(folder.at("long")))).data, maps["none"].data);

  // Our sidecar wins over a header that is left from before.
  await write(maps["gain.dat"], folder.at("s.r16"));
  assertClose((await build(read(folder.at("s.r16")))).data, maps["gain.dat"].data, 0.01);
  Deno.truncateSync(folder.at("i.img"), 1000);
  await assert.rejects(build(read(folder.at("i.img"))), /1,000 bytes.*describes 1,426/);
  Deno.removeSync(folder.at("f.hdr"));
  await assert.rejects(build(read(folder.at("f.flt"))), /no ENVI or ESRI .hdr/);
});

Deno.test("a header that cannot be used is refused by its fault", async () => {
  using folder = scratch();
  const data = samplesOf(Int16Array, 20, 10, (i, j) => 9 * i + j - 70);
  Deno.writeFileSync(folder.at("a.bil"), bytesOf(data));
  const open = (header) => {
    Deno.writeTextFileSync(folder.at("a.hdr"), header);
    return build(read(folder.at("a.bil")));
  };
  assertClose((await open("nrows 10\nncols 20\nnbits 16\n")).data, data, 0);
  const envi = "ENVI\nsamples = 20\nlines = 10\ndata type = ";
  const faults = [
    [`${envi}6`, /data type, 6/],
    [`${envi}2\ninterleave = x`, /laid out as "x"/],
    [`${envi}2\nbands = 0`, /bands is 0/],
    [`${envi}2\nmap info = {UTM, 1}`, /map info/],
    [`${envi}2\nfile compression = 1`, /gzipped/],
    ["ENVI\nsamples = 20", /gives no lines/],
    ["ncols 20\nnrows 10\nnbits 4", /4-bit/],
    ["ncols 99999999\nnrows 99999999", /limit/],
  ];
  for (const [header, fault] of faults) await assert.rejects(open(header), fault);
});

Deno.test("depths and feet become metres of height by one rule", { ignore }, async () => {
  using folder = scratch();
  const maps = await assertAsGdal(
    folder,
    `US = 1200 / 3937
for k, (crs, times) in enumerate([("32633+5715", -1), ("26910+6358", -US), ("2227", US), ("2222", 0.3048),
        ("2227+5703", 1), ("4326+5861", -1), ("32633+8228", 0.3048)]):
    place = (10, 0.001, 0, 60, 0, -0.001) if crs.startswith("4326") else (5e5, 30, 0, 4e6, 0, -30)
    make(f"{k}.tif", a, crs="EPSG:" + crs, transform=place); seen(f"{k}.tif", times=times)
    system = osr.SpatialReference(); system.SetFromUserInput("EPSG:" + crs)
    for form in ["WKT1", "WKT1_ESRI", "WKT2"]:
        wkt = system.ExportToWkt(["FORMAT=" + form]); stem = f"{k}{form}"
        make(stem + ".tif", a, transform=place)
        for ending in [".asc", ".xyz", ".bil"]:
            gdal.Translate(stem + ending, stem + ".tif", outputType=gdal.GDT_Float32)
        for ending in [".asc", ".xyz", ".bil", ".tif"]: seen(stem + ending, times=times)
        open(stem + ".prj", "w").write(wkt)
    make(f"{k}aux.tif", a, transform=place); seen(f"{k}aux.tif", times=times)
    open(f"{k}aux.tif.aux.xml", "w").write(f"<PAMDataset><SRS>{wkt}</SRS></PAMDataset>")
seen("2WKT1.asc", unit="m"); seen("2.tif", unit="m"); seen("4.tif", times=0.3048, unit="ft")`,
  );
  for (const name of ["0.tif", "1.tif", "3.tif", "5.tif", "0WKT1_ESRI.asc", "3WKT1.asc"]) {
    for (const copy of [`copy${name}.tif`, `copy${name}.asc`]) {
      await write(read(folder.at(name)), folder.at(copy));
      const { map, notes } = await readNoting(folder.at(copy));
      assertSameBits(map.data, maps[name].data, copy);
      assert.doesNotMatch(notes, /depth|feet/);
    }
  }
});
