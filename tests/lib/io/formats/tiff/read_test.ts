import assert from "node:assert/strict";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { build, DrumlinError, read } from "../../../../../mod.ts";
import { denoHost } from "../../../../../lib/hosts/deno.ts";
import { openFile } from "../../../../../lib/io/formats/reading.ts";
import { tiffHeader } from "../../../../../lib/io/formats/tiff/header.ts";
import { DATA, lacks, scratch } from "../../../../support/environment.ts";
import { assertClose, cut, randomFrom } from "../../../../support/maps.ts";
import { floatsIn, withGdal } from "./files.ts";

const needsGdal = { ignore: lacks("gdal") };
const TOOLS = {
  host: denoHost(),
  parallel: (kernel, region, args) => [kernel.run(region, args)],
  note() {},
  async breathe() {},
  reserve() {},
};

/** Reads a region, or all of a file, with no engine around it. */
async function cellsOf(opened, region = { x: 0, y: 0, ...opened.grid }) {
  const field = { ...region, data: new Float32Array(region.width * region.height) };
  await opened.read(field, TOOLS);
  return field;
}

/** A TIFF of one strip. `tags` are added to those that every image needs. */
function craft(width, height, data, tags = {}) {
  const header = (offset) =>
    tiffHeader(
      Object.entries({ 256: width, 257: height, 258: 8, 273: offset, 279: data.length, ...tags })
        .map(([tag, value]) => [Number(tag), "long", [value]]),
      false,
    );
  return Uint8Array.of(...header(header(0).length), ...data);
}

Deno.test("real files read as their manifest says", { ignore: lacks("data") }, async () => {
  const files = JSON.parse(Deno.readTextFileSync(join(DATA, "manifest.json")))
    .filter(({ name }) => name.startsWith("tif-"));
  assert(files.length >= 8);
  // From the WGS 84 lengths of a degree, and cos(37.805°).
  const cells = {
    "tif-city-mercator-tiled-lzw.tif": [5.307, 4.783],
    "tif-degrees-zero-border.tif": [310.9, 307.1],
    "tif-etopo1-world-1deg.tif": [111319, 110574],
  };
  for (const { name, facts } of files) {
    const map = await build(read(join(DATA, "heightmaps", name)));
    const heights = map.data.filter((height) => !Number.isNaN(height));
    assert.deepEqual(
      [map.width, map.height, map.relative, map.range, map.data.length - heights.length],
      [facts.width, facts.height, false, [facts.min, facts.max], facts.nodata_count],
    );
    assertClose([heights.reduce((a, b) => a + b) / heights.length], [facts.mean], 1e-6, name);
    for (const [x, y, value] of facts.probes) {
      assert.equal(map.data[y * map.width + x], value ?? NaN);
    }
    assertClose(map.geo.transform, facts.geotransform, 1e-9, name);
    assert.equal(map.geo.crs?.epsg, facts.crs ? Number(/\d+/.exec(facts.crs)) : undefined);
    assertClose(map.cell, cells[name] ?? facts.cell_size, map.cell[0] / 2000, name);
    if (!facts.undeclared_nodata) continue;
    const { data } = await build(read(join(DATA, "heightmaps", name), { nodata: 0 }));
    assert.equal(data.filter(Number.isNaN).length, facts.undeclared_nodata.count);
  }
});

Deno.test("every compression, predictor, type, byte order and layout", needsGdal, async () => {
  using folder = scratch();
  const names = await withGdal(
    folder,
    `import itertools
result = []
layouts = ["BLOCKYSIZE=20", "TILED=YES BLOCKXSIZE=32 BLOCKYSIZE=16 BIGTIFF=YES",
  "BLOCKYSIZE=45 INTERLEAVE=PIXEL", "TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=32 INTERLEAVE=BAND"]
for kind in "u1 i1 u2 i2 u4 i4 f2 f4 f8".split():
    a = random.normal(0, 900, (2, 45, 70)) if kind[0] == "f" else random.integers(-9e8, 9e8, (2, 45, 70))
    a = (abs(a) if kind == "u4" else a).astype(kind)
    a[:, 10:14] = 7
    a[1].astype("f4").tofile(kind)
    half = " NBITS=16" * (kind == "f2")
    if half: a = a.astype("f4")
    for codec, predictor, order, k in itertools.product(
        "NONE PACKBITS LZW DEFLATE ZSTD".split(), (1, 2, 3), ("LITTLE", "BIG"), range(4)):
        if predictor > 1 and codec in ("NONE", "PACKBITS") or predictor == 3 and kind[0] != "f": continue
        name = f"{kind}-{codec}-{predictor}-{order}-{k}.tif"
        options = f"COMPRESS={codec} PREDICTOR={predictor} ENDIANNESS={order} {layouts[k]}{half}"
        make(name, a if k > 1 else a[1], options, transform=(5, 2, 0, 9, 0, -2))
        result.append(name)`,
  );
  assert(names.length > 600);
  for (const name of names) {
    const opening = openFile(folder.at(name), { channel: "green" }, TOOLS);
    if (/^f2.*3-BIG/.test(name)) {
      await assert.rejects(opening, /big-endian half floats.*gdal_translate/);
      continue;
    }
    const opened = await opening;
    const expected = floatsIn(folder.at(name.slice(0, 2)))
      .map((height) => Math.abs(height) <= 1e9 ? height : NaN);
    assertClose((await cellsOf(opened)).data, expected, 0, name);
    opened.close();
  }
});

Deno.test(
  "what is not read is refused by name, with the way to convert it",
  needsGdal,
  async () => {
    using folder = scratch();
    await withGdal(
      folder,
      `a = np.ones((3, 16, 16), "u1")
for name in "JPEG WebP LZMA".split(): make(name, a, "COMPRESS=" + name)
make("uint12", a[0].astype("u2"), "NBITS=12")
make("int64", a[0].astype("i8"))
make("complex", a[0].astype("c8"))
make("palette", a[0], "PHOTOMETRIC=PALETTE")
make("CMYK", np.ones((4, 2, 2), "u1"), "PHOTOMETRIC=CMYK")`,
    );
    assert.equal(folder.list().length, 8);
    for (const name of folder.list()) {
      const message = new RegExp(` has (a )?${name}\\b.*gdal_translate`);
      await assert.rejects(build(read(folder.at(name))), { name: "DrumlinError", message });
    }
  },
);

Deno.test("units, scales, holes and directions", needsGdal, async () => {
  using folder = scratch();
  await withGdal(
    folder,
    `a = np.array([[0, 10, 20], [30, 40, 50]], "u2")
at = (1000, 10, 0, 5000, 0, -10)
def scaled(name, crs):
    d = make(name, a, "", crs, at); b = d.GetRasterBand(1)
    b.SetScale(0.5); b.SetOffset(-5); b.SetNoDataValue(20)
scaled("scaled", "EPSG:32612"); scaled("scaled-3d", "EPSG:26918+5703")
for version in "1.0", "1.1": make("feet-" + version, a, "GEOTIFF_VERSION=" + version, "EPSG:2263+6360", at)
make("feet-across", a, "", "EPSG:2263+5703", at)
make("feet-unsaid", a, "", "EPSG:2263", at)
d = make("feet-named", a, "", "EPSG:32612", at); d.GetRasterBand(1).SetUnitType("ft")
make("degrees", a, "", "EPSG:4326", (5, 1 / 3600, 0, 60, 0, -1 / 3600))
make("degrees-unsaid", a, "", None, (5, 1 / 3600, 0, 60, 0, -1 / 3600))
make("mercator", a, "", "EPSG:3857", (0, 10, 0, 8399738, 0, -10))
d = make("point", a, "", "EPSG:32612", at); d.SetMetadataItem("AREA_OR_POINT", "Point")
make("south-up", a[::-1], "", "EPSG:32612", (1000, 10, 0, 4980, 0, 10))
make("turned", a, "", "EPSG:32612", (1000, 6, 8, 5000, 8, -6))
d = make("inexact", np.where(a == 20, -9999.1, a).astype("f4"), "", None, at)
d.GetRasterBand(1).SetNoDataValue(-9999.1)
make("alpha", np.stack([a, (a != 20) * 65535]).astype("u2"), "ALPHA=YES", None, at)
gdal.SetConfigOption("GDAL_TIFF_INTERNAL_MASK", "YES")
d = make("mask", a, "", None, at); d.CreateMaskBand(gdal.GMF_PER_DATASET)
d.GetRasterBand(1).GetMaskBand().WriteArray((a != 20) * 255); d.BuildOverviews("NEAREST", [2])
d = gdal.GetDriverByName("GTiff").Create("sparse", 3, 2, 1, gdal.GDT_Int16, ["SPARSE_OK=YES", "BLOCKYSIZE=1"])
d.GetRasterBand(1).SetNoDataValue(-1); d.GetRasterBand(1).WriteArray(a[1:], 0, 1); d = None`,
  );
  const stored = [0, 10, 20, 30, 40, 50], holed = stored.with(2, NaN);
  const foot = 1200 / 3937, inFeet = stored.map((height) => height * foot);
  const cases = {
    "scaled": [[-5, 0, NaN, 10, 15, 20], 10],
    "scaled-3d": [[-5, 0, NaN, 10, 15, 20], 10],
    "feet-1.0": [inFeet, 10 * foot],
    "feet-1.1": [inFeet, 10 * foot],
    "feet-across": [stored, 10 * foot],
    "feet-unsaid": [inFeet, 10 * foot],
    "feet-named": [stored.map((height) => height * 0.3048), 10],
    "degrees": [stored, 15.5, 30.948],
    "degrees-unsaid": [stored, 15.5, 30.948],
    "mercator": [stored, 5.0084],
    "point": [stored, 10],
    "south-up": [stored, 10],
    "turned": [stored, 10],
    "inexact": [holed, 10],
    "alpha": [holed, 10],
    "mask": [holed, 10],
    "sparse": [[NaN, NaN, NaN, 30, 40, 50], 1],
  };
  for (const [name, [heights, x, y = x]] of Object.entries(cases)) {
    const map = await build(read(folder.at(name)));
    assertClose(map.data, heights, 1e-6, name);
    assertClose(map.cell, [x, y], 1e-3, name);
    assert.equal(map.relative, false);
    if (/point|south/.test(name)) assertClose(map.geo.transform, [1000, 10, 0, 5000, 0, -10], 0);
  }
  const { data } = await build(read(folder.at("scaled"), { nodata: 0 }));
  assertClose(data, [NaN, 0, NaN, 10, 15, 20], 0, "nodata is as stored");
});

Deno.test("a plain TIFF is an image", needsGdal, async () => {
  using folder = scratch();
  await withGdal(
    folder,
    `a = np.array([[0, 13107, 65535]], "u2")
make("grey", a)
make("deep", a.astype("u4") * 65537)
make("white-is-zero", 65535 - a, "PHOTOMETRIC=MINISWHITE")
make("rgb", np.stack([a, a, a]), "PHOTOMETRIC=RGB")
make("colour", np.stack([a * 0, a * 0, a]), "PHOTOMETRIC=RGB")`,
  );
  for (
    const [name, channel] of [["grey"], ["deep"], ["white-is-zero"], ["rgb"], ["colour", "blue"]]
  ) {
    const map = await build(read(folder.at(name), { channel }));
    assertClose(map.data, [0, 0.2, 1], 1e-7, name);
    assert(map.relative);
    const { data } = await build(read(folder.at(name), { channel, range: [0, 28] }));
    assertClose(data, [0, 5.6, 28], 1e-6, name);
  }
  await assert.rejects(build(read(folder.at("colour"))), /in colour.*--channel/);
});

Deno.test("big-endian floats with predictor 3 are read in the right and the faulty order", async () => {
  // 100.5 and 101.25 are 42c90000 and 42ca8000.
  for (const planes of [[66, 66, 201, 202, 0, 128, 0, 0], [0, 0, 0, 128, 201, 202, 66, 66]]) {
    const strip = deflateSync(Uint8Array.from(planes, (byte, k) => byte - (planes[k - 1] ?? 0)));
    const tags = { 256: 2, 257: 1, 258: 32, 259: 8, 273: 110, 279: strip.length, 317: 3, 339: 3 };
    const entries = Object.entries(tags)
      .flatMap(([tag, value]) => [tag >> 8, tag, 0, 3, 0, 0, 0, 1, 0, value, 0, 0]);
    const file = Uint8Array.of(77, 77, 0, 42, 0, 0, 0, 8, 0, 8, ...entries, 0, 0, 0, 0, ...strip);
    assertClose((await build(read(file))).data, [100.5, 101.25], 0);
  }
});

Deno.test("the orientation tag is followed, or refused", async () => {
  const turned = (way) => build(read(craft(2, 2, [1, 2, 3, 4], { 274: way }), { range: [0, 255] }));
  for (const [k, cells] of [[1, 2, 3, 4], [2, 1, 4, 3], [4, 3, 2, 1], [3, 4, 1, 2]].entries()) {
    assertClose((await turned(k + 1)).data, cells, 0);
  }
  await assert.rejects(turned(6), /orientation 6/);
});

Deno.test("windows of large files come in any order, even from one strip", needsGdal, async () => {
  using folder = scratch();
  const [width, height] = [2100, 4100];
  const names = await withGdal(
    folder,
    `y, x = np.ogrid[:${height}, :${width}]
a = ((x // 9 + y * 3) % 251).astype("u1")
a.astype("f4").tofile("heights")
result = ["COMPRESS=LZW TILED=YES"]
result += [f"COMPRESS={codec} BLOCKYSIZE=${height}" for codec in "NONE LZW DEFLATE ZSTD PACKBITS".split()]
for options in result: make(options, a, options, transform=(5, 2, 0, 9, 0, -2))`,
  );
  const whole = { width, data: floatsIn(folder.at("heights")) };
  for (const name of names) {
    const opened = await openFile(folder.at(name), {}, TOOLS);
    for (const [x, y] of [[0, 0], [1800, 4000], [250, 950]]) {
      const window = await cellsOf(opened, { x, y, width: 300, height: 100 });
      assertClose(window.data, cut(whole, window), 0, name);
    }
    opened.close();
  }
  for (const name of names.slice(2)) {
    const bytes = Deno.readFileSync(folder.at(name));
    await assert.rejects(build(read(bytes.fill(128, 600))), /damaged TIFF: a block/, name);
  }
  assert.deepEqual((await build(read(folder.at(names[0])), { threads: 2 })).data, whole.data);
});

Deno.test("a small file that claims a huge grid is refused", async () => {
  await assert.rejects(build(read(craft(1e6, 1e6, [0]))), /past the limit/);
  await assert.rejects(build(read(craft(20000, 20000, [0], { 259: 8 }))), /too many for its/);
  await assert.rejects(build(read(craft(2, 2, [0], { 322: 2 ** 31, 323: 16 }))), /too many/);
  await assert.rejects(build(read(craft(50, 50, [0]))), /ends too soon/);
});

Deno.test("a mutated file gives a result or a clear error", needsGdal, async () => {
  using folder = scratch();
  await withGdal(
    folder,
    `a = random.integers(0, 99, (20, 20))
for k, options in enumerate(["", "COMPRESS=LZW PREDICTOR=2 ENDIANNESS=BIG", "COMPRESS=PACKBITS BIGTIFF=YES",
    "COMPRESS=DEFLATE PREDICTOR=3 TILED=YES BLOCKXSIZE=16 BLOCKYSIZE=16", "COMPRESS=ZSTD"]):
    d = make(str(k), a.astype("f4" if k > 2 else "u1"), options, "EPSG:2263+6360", (5, 2, 0, 9, 0, -2))
    d.GetRasterBand(1).SetNoDataValue(3); d = None
make("rgba", np.stack([a] * 4).astype("u1"), "ALPHA=YES")`,
  );
  const random = randomFrom(4);
  const below = (limit) => Math.floor(random() * limit);
  const outcomes = { read: 0, refused: 0 };
  for (const name of folder.list()) {
    const sound = Deno.readFileSync(folder.at(name));
    for (let round = 0; round < 400; round++) {
      const bytes = sound.slice(0, round % 10 ? undefined : below(sound.length));
      for (let n = below(3); n >= 0; n--) bytes[below(bytes.length)] = below(round % 2 ? 256 : 17);
      let opened;
      try {
        opened = await openFile(bytes, { format: "tiff" }, TOOLS);
        await cellsOf(opened, {
          x: 0,
          y: 0,
          ...opened.grid,
          height: Math.min(20, opened.grid.height),
        });
        outcomes.read++;
      } catch (error) {
        assert(error instanceof DrumlinError, `${name}, round ${round}: ${error.stack}`);
        outcomes.refused++;
      }
      opened?.close();
    }
  }
  assert(outcomes.read > 300 && outcomes.refused > 300, JSON.stringify(outcomes));
});
