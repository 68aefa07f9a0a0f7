import assert from "node:assert/strict";
import { build, levels, read, waves, write } from "../../../../mod.ts";
import { cli, lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  ODD_SIZES,
  roughMap,
} from "../../../support/maps.ts";

const ignore = lacks("gdal");
const WRITTEN = ["exr", "asc", "npy", "hf2", "hfz"];
const holdsHoles = (format) => !format.startsWith("hf");

/** Python that leaves a file's size, heights (null for a hole) and transform in `seen`. */
const SEE = `
import os
os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
import cv2
def see(path):
    transform = None
    if path.endswith(".npy"): a = np.load(path)
    elif path.endswith(".exr"): a = cv2.imread(path, cv2.IMREAD_UNCHANGED)
    else:
        d = gdal.Open(path)
        band, transform = d.GetRasterBand(1), d.GetGeoTransform()
        a = band.ReadAsArray().astype(float)
        a[a == band.GetNoDataValue()] = np.nan
        a = a * (band.GetScale() or 1) + (band.GetOffset() or 0)
    data = [None if v != v else v for v in a.astype("f4").ravel().tolist()]
    return dict(shape=a.shape, data=data, transform=transform)
`;

async function seen(paths) {
  const files = await python(`${SEE}result = [see(path) for path in args]`, ...paths);
  return files.map((file) => ({ ...file, data: file.data.map((value) => value ?? NaN) }));
}

const ascOf = (map, place) =>
  new TextEncoder().encode(
    `ncols ${map.width}\nnrows ${map.height}\n${place}\n${map.data.join(" ")}`,
  );

Deno.test("heights and holes come back from each format, at any size", async () => {
  for (const format of WRITTEN) {
    for (const [width, height] of [...ODD_SIZES, [300, 530]]) {
      const holes = holdsHoles(format) && width > 2 ? 0.1 : 0;
      const map = roughMap(width, height, { holes, cell: [2, 3] });
      const back = await build(read(await write(map, { format }), { format }));
      assertClose(back.data, map.data, holdsHoles(format) ? 0 : 50 / 2 ** 20, format);
      assert.deepEqual([back.width, back.cell], [width, format === "npy" ? [1, 1] : [2, 3]]);
      assert.equal(back.geo, undefined);
    }
  }
});

Deno.test("3000.7 m comes through EXR, and −9999 m through an ESRI grid", async () => {
  for (const [format, height] of [["exr", 3000.7], ["asc", -9999], ["hfz", 0], ["hfz", 8848]]) {
    const bytes = await write(mapOf(2, 2, () => height), { format });
    assert.equal((await build(read(bytes, { format }))).data[3], Math.fround(height));
  }
});

Deno.test("EXR keeps relative heights relative, and states no cell that was assumed", async () => {
  const first = read(Uint8Array.of(0, 128), { format: "r16" });
  const bytes = await write(first, { format: "exr" });
  assert.equal((await build(read(bytes))).relative, true);
  assert.ok(!new TextDecoder().decode(bytes).includes("cellSize"));
});

Deno.test("bytes do not depend on threads, and a region equals the whole", async () => {
  const terrain = waves().pipe(levels, { to: [-30, 900] });
  const region = { x: 31, y: 15, width: 290, height: 270 };
  for (const format of WRITTEN) {
    const size = [400, 700];
    const bytes = await write(terrain, { format, size, threads: 1 });
    assert.deepEqual(await write(terrain, { format, size, threads: 3 }), bytes, format);
    const part = await build(read(bytes, { format }), { region });
    assertSameBits(part.data, cut(await build(read(bytes, { format })), region), format);
  }
});

Deno.test("what a format cannot do is refused", async () => {
  await assert.rejects(write(roughMap(9, 9, { holes: 0.5 }), { format: "hfz" }), /fill-holes/);
  const { code, stderr } = await cli("read absent.png write out.hgt");
  assert.equal(code, 2);
  assert.match(stderr, /hgt can be read but not written; write .*exr/);
});

Deno.test("EXR needs no permission but to read and write", async () => {
  const stdin = await write(roughMap(40, 40), { format: "exr" });
  const { bytes, stderr } = await cli("read - write - --format exr", { stdin });
  assert.deepEqual(bytes, new Uint8Array(stdin), stderr);
});

Deno.test("GDAL, NumPy and OpenCV read what we write", { ignore }, async () => {
  using folder = scratch();
  const places = [
    ["xllcorner 556440 yllcorner 5394932 cellsize 2", [556440, 2, 0, 5395472, 0, -2]],
    ["xllcenter 7.005 yllcenter 46.01 dx 0.01 dy 0.02", [7, 0.01, 0, 51.4, 0, -0.02]],
  ];
  const cases = [];
  for (const [k, [place, transform]] of places.entries()) {
    for (const format of WRITTEN) {
      const map = roughMap(259, 270, { holes: holdsHoles(format) ? 0.1 : 0 });
      // GDAL 3.6 reads negative HF2 heights as 0, from its own files too.
      if (format.startsWith("hf")) map.data.forEach((height, i) => map.data[i] = height + 20);
      const path = folder.at(`${k}.${format}`);
      await write(read(ascOf(map, place), { format: "asc" }), path);
      cases.push({ path, map, format, transform });
    }
  }
  for (const [k, file] of (await seen(cases.map(({ path }) => path))).entries()) {
    const { map, format, transform } = cases[k];
    assert.deepEqual(file.shape, [270, 259]);
    assertClose(file.data, map.data, holdsHoles(format) ? 0 : 50 / 2 ** 20, format);
    if (!/exr|npy/.test(format)) assertClose(file.transform, transform, 1e-9, format);
  }
});

Deno.test("we read what GDAL writes", { ignore }, async () => {
  using folder = scratch();
  const names = [
    "a.asc",
    "a.xyz",
    "a.hf2",
    "a.hfz",
    "a.ter",
    "a.pgm",
    "S34E151.hgt",
    "b.hfz",
    "b.xyz",
  ];
  await python(
    `from osgeo import osr
def source(width, height, kind, transform, epsg):
    d = gdal.GetDriverByName("MEM").Create("", width, height, 1, kind)
    y, x = np.mgrid[:height, :width]
    d.GetRasterBand(1).WriteArray(900 + 400 * np.sin(x / 9) * np.cos(y / 5) + y / 4)
    d.SetGeoTransform(transform)
    crs = osr.SpatialReference(); crs.ImportFromEPSG(epsg); d.SetSpatialRef(crs)
    return d
def save(name, driver, d, *options):
    gdal.GetDriverByName(driver).CreateCopy(args[0] + "/" + name, d, options=list(options)).FlushCache()
place = [500000, 30, 0, 4100000, 0, -30]
floats, whole = [source(70, 45, kind, place, 32611) for kind in (gdal.GDT_Float32, gdal.GDT_UInt16)]
save("a.asc", "AAIGrid", floats)
save("a.xyz", "XYZ", floats, "ADD_HEADER_LINE=YES", "COLUMN_SEPARATOR=,")
save("a.hf2", "HF2", floats, "BLOCKSIZE=16")
save("a.hfz", "HF2", floats, "COMPRESS=YES")
save("a.ter", "Terragen", floats, "MINUSERPIXELVALUE=400", "MAXUSERPIXELVALUE=1400")
save("a.pgm", "PNM", whole)
step = 1 / 1200
place = [151 - step / 2, step, 0, -33 + step / 2, 0, -step]
tile = source(1201, 1201, gdal.GDT_Int16, place, 4326)
tile.GetRasterBand(1).WriteArray(np.full((2, 3), -32768), 5, 7)
save("S34E151.hgt", "SRTMHGT", tile)
degrees = source(70, 45, gdal.GDT_Float32, place, 4326)
save("b.hfz", "HF2", degrees, "COMPRESS=YES")
save("b.xyz", "XYZ", degrees)
result = 0`,
    folder.path,
  );
  const files = await seen(names.map(folder.at));
  for (const [k, name] of names.entries()) {
    const range = name === "a.pgm" ? [0, 65535] : undefined;
    const map = await build(read(folder.at(name), { range }));
    assert.deepEqual([map.height, map.width], files[k].shape, name);
    assertClose(map.data, files[k].data, 2e-4, name);
    if (name === "a.pgm") continue;
    assertClose(map.cell, name.startsWith("a") ? [30, 30] : [77.6, 92.4], 0.3, name);
    if (name !== "a.ter") assertClose(map.geo.transform, files[k].transform, 1e-6, name);
  }
});

Deno.test("we read what NumPy and OpenCV write", { ignore }, async () => {
  using folder = scratch();
  await python(
    `${SEE}
os.chdir(args[0])
y, x = np.mgrid[:45, :37]
a = x + 2 * y
for kind in "u1 i1 u2 i2 u4 i4 u8 i8 f2 f4 f8".split():
    for e, endian in enumerate("<>"):
        for order in "CF": np.save(f"{kind}{e}{order}", a.astype(endian + kind, order=order))
np.save("band", a[None]); np.save("channel", a[..., None])
with open("version2.npy", "wb") as file: np.lib.format.write_array(file, a, (2, 0))
for code in range(6):
    for kind in (1, 2):
        options = [cv2.IMWRITE_EXR_COMPRESSION, code, cv2.IMWRITE_EXR_TYPE, kind]
        for n in (1, 3, 4): cv2.imwrite(f"{code}-{kind}-{n}.exr", np.dstack([a] * n).astype("f4"), options)
for binary in (0, 1): cv2.imwrite(f"{binary}.pgm", a.astype("u1"), [cv2.IMWRITE_PXM_BINARY, binary])
cv2.imwrite("colour.exr", np.dstack([x, a, y]).astype("f4"))
result = 0`,
    folder.path,
  );
  const expected = mapOf(37, 45, (x, y) => x + 2 * y).data;
  assert.equal(folder.list().length, 86);
  for (const name of folder.list()) {
    const range = name.endsWith("pgm") ? [0, 255] : undefined;
    const channel = name === "colour.exr" ? "green" : undefined;
    assertClose(
      (await build(read(folder.at(name), { range, channel }))).data,
      expected,
      1e-5,
      name,
    );
  }
  await assert.rejects(build(read(folder.at("colour.exr"))), /in colour.*--channel/);
});

Deno.test("a .prj file names an ESRI grid's unit, and HF2 keeps it", { ignore }, async () => {
  using folder = scratch();
  // Feet, Web Mercator at 60° N, UTM, and cells of a degree at 60° N.
  const cases = [[2227, 10, 2e6, 3.048], [3857, 10, 8399738, 5.0084], [32611, 0.1, 50, 0.1], [
    4326,
    1,
    61,
    55800,
  ]];
  await python(
    `from osgeo import osr
for epsg, step, north, _ in json.loads(args[1]):
    d = gdal.GetDriverByName("MEM").Create("", 2, 2)
    d.SetGeoTransform([20, step, 0, north, 0, -step])
    crs = osr.SpatialReference(); crs.ImportFromEPSG(epsg); d.SetSpatialRef(crs)
    gdal.GetDriverByName("AAIGrid").CreateCopy(f"{args[0]}/{epsg}.asc", d)
result = 0`,
    folder.path,
    JSON.stringify(cases),
  );
  for (const [epsg, , , metres] of cases) {
    const grid = read(folder.at(`${epsg}.asc`));
    const again = read(await write(grid, { format: "hf2" }));
    for (const { cell } of [await build(grid), await build(again)]) {
      assertClose([cell[0] / metres], [1], 1e-4, `${epsg}`);
    }
  }
});

Deno.test("EXR in tiles, bottom-up or off the origin reads as in OpenCV", { ignore }, async () => {
  using folder = scratch();
  await python(
    `from struct import pack
a = np.arange(45 * 37, dtype="<f4").reshape(45, 37)
def save(name, chunks, top=0, order=0, tiles=None):
    window = pack("<4i", -3, top, 33, top + 44)
    fields = [("channels", "chlist", b"Y\\0" + pack("<4i", 2, 0, 1, 1) + b"\\0"),
        ("compression", "compression", b"\\0"), ("dataWindow", "box2i", window),
        ("displayWindow", "box2i", window), ("lineOrder", "lineOrder", bytes([order])),
        ("other", "double", bytes(8))] + ([("tiles", "tiledesc", tiles)] if tiles else [])
    head = pack("<2i", 20000630, 514 if tiles else 2)
    for key, kind, value in fields: head += f"{key}\\0{kind}\\0".encode() + pack("<i", len(value)) + value
    body, table = b"", [0] * len(chunks)
    for k, (place, cells) in list(enumerate(chunks))[::-1 if order else 1]:
        table[k] = len(head) + 1 + 8 * len(chunks) + len(body)
        body += np.array([*place, cells.nbytes], "<i4").tobytes() + cells.tobytes()
    open(args[0] + "/" + name, "wb").write(head + b"\\0" + np.array(table, "<u8").tobytes() + body)
save("up.exr", [([y + 5], a[y]) for y in range(45)], top=5, order=1)
tiles = [([i, j, 0, 0], a[20 * j:20 * j + 20, 16 * i:16 * i + 16]) for j in range(3) for i in range(3)]
save("tiles.exr", tiles, tiles=pack("<2IB", 16, 20, 0))
result = 0`,
    folder.path,
  );
  const paths = folder.list().map(folder.at);
  for (const [k, { data }] of (await seen(paths)).entries()) {
    assert.deepEqual(data, [...Array(45 * 37).keys()]);
    assertClose((await build(read(paths[k]))).data, data, 0, paths[k]);
  }
});

Deno.test("an EXR whose PIZ data outruns its size is refused", { ignore }, async () => {
  using folder = scratch();
  const path = folder.at("a.exr");
  await python(
    `${SEE}
y, x = np.mgrid[:32, :200]
cv2.imwrite(args[0], (x * y % 97).astype("f4"), [cv2.IMWRITE_EXR_COMPRESSION, 4])
file = bytearray(open(args[0], "rb").read())
file[file.index(b"dataWindow") + 29] = 150
open(args[0], "wb").write(file)
result = 0`,
    path,
  );
  const { code, stderr } = await cli(["read", path, "write", "-"]);
  assert.equal(code, 1);
  assert.match(stderr, /row 0 cannot be decoded/);
});
