import assert from "node:assert/strict";
import { join } from "node:path";
import { build, read, write } from "../../../../mod.ts";
import { denoHost } from "../../../../lib/hosts/deno.ts";
import { openFile } from "../../../../lib/io/formats/reading.ts";
import { cli, DATA, lacks, scratch } from "../../../support/environment.ts";
import { assertClose, assertSameBits, cut, mapOf, randomFrom } from "../../../support/maps.ts";
import { bytesOf, hills, readNoting, samplesOf, textOf } from "./reading.ts";
import { withGdal } from "./tiff/files.ts";

const ignore = lacks("gdal");
const [W, H] = [60, 40];
const floats = (at, width = W, height = H) => samplesOf(Float32Array, width, height, at);
const raw = (data, options, world) =>
  readNoting(bytesOf(data), { format: "r32", size: [W, H], ...options }, world);
const whole = (at) => (i, j) => Math.round(at(i, j));
const third = (at, marker) => (i, j) => i < W / 3 ? marker : at(i, j);
const land = whole(hills(100, 900));

Deno.test("a usual no-data value that stands apart is a hole, unless nodata is none", async () => {
  const random = randomFrom(1), noise = floats(() => 100 + 800 * random());
  const grounds = [land, hills(0, 8848), hills(-80, 40), () => 0, (i, j) => noise[j * W + i]];
  for (const marker of [-32768, -32767, -9999, -99999, -999, -999.9, 32767, 65535, 9999]) {
    for (const [k, ground] of grounds.entries()) {
      if (marker === 65535 && k === 3) continue;
      const data = floats(third(ground, marker));
      const { map, notes } = await raw(data);
      assertSameBits(map.data, floats(third(ground, NaN)), `${marker} ${k}`);
      assert.ok(notes.includes(`took ${marker} in 800 cells for no data`), notes);
      assertSameBits((await raw(data, { nodata: "none" })).map.data, data);
    }
  }
  const lone = (marker) => (i, j) => i === 7 && j === 9 ? marker : land(i, j);
  const two = floats(third(lone(0), -32768)).with(500 + W, -9999);
  assert.equal((await raw(two)).map.data.filter(Number.isNaN).length, 801);
  assertSameBits((await raw(floats(lone(-9999)))).map.data, floats(lone(NaN)));
});

Deno.test("ground that reaches such a value stays ground", async () => {
  const grounds = {
    trench: (i) => -10999 + 250 * Math.abs(i - 30),
    floor: (i) => Math.max(-9999, -12000 + 400 * Math.abs(i - 30)),
    slot: (i) => Math.min(0, -9999 + 3333 * Math.abs(i - 30)),
    terraces: (i) => -333 * Math.floor(i / 15),
    feet: (i, j) => 9970 + i + j,
    full: (i, j) => Math.min(65535, Math.round(hills(0, 90000)(i, j))),
    mask: (i) => i < 30 ? 0 : 65535,
    zero: () => 0,
  };
  for (const [name, ground] of Object.entries(grounds)) {
    const { map, notes } = await raw(floats(ground));
    assertSameBits(map.data, floats(ground), name);
    assert.equal(map.relative, false);
    assert.doesNotMatch(notes, /no data/);
  }
  // Land is blanked out beside a trench that goes deeper than the marker.
  const sea = (i, j) => -4000.5 - 170 * j + i;
  assertSameBits((await raw(floats(third(sea, -9999)))).map.data, floats(third(sea, NaN)));
});

Deno.test("the verdict is the same for any region and any memory", async () => {
  const [width, height] = [700, 600], size = [width, height];
  // Only the last rows show that the level floor in the first ones is ground.
  const floor = (i, j) => j < 590 ? -9999 : -9999 + (j - 590) * i / 100;
  const voids = (marker) => (i, j) => j < 590 ? marker : land(i, j);
  for (const [stored, expected] of [[floor, floor], [voids(-9999), voids(NaN)]]) {
    const data = floats(stored, ...size), map = mapOf(width, height, expected);
    const tools = { host: denoHost(), note() {}, reserve() {}, breathe: () => Promise.resolve() };
    for (
      const region of [{ x: 3, y: 2, width: 1, height: 1 }, { x: 0, y: 580, width, height: 20 }]
    ) {
      const opened = await openFile(bytesOf(data), { format: "r32", size }, tools);
      const out = { ...region, data: new Float32Array(region.width * region.height) };
      await opened.read(out, tools);
      assertSameBits(out.data, cut(map, region));
    }
    assertSameBits((await raw(data, { size }, { memory: "16M" })).map.data, map.data);
  }
});

Deno.test("an ordinary file is read once, and its first row twice", async () => {
  const size = [600, 600];
  for (const ground of [land, whole(hills(-2000, 500))]) {
    const bytes = bytesOf(floats(ground, ...size));
    let taken = 0;
    bytes.subarray = (
      from,
      to,
    ) => (taken += to - from, new Uint8Array(bytes.buffer, from, to - from));
    await build(read(bytes, { format: "r32", size, endian: "little" }));
    assert.ok(taken >= bytes.length && taken < 1.01 * bytes.length, `${taken}`);
  }
});

Deno.test("undeclared no-data is found in every format of metres", { ignore }, async () => {
  using folder = scratch();
  Deno.writeFileSync(folder.at("land"), bytesOf(floats(land)));
  const cases = await withGdal(
    folder,
    `land = np.fromfile("land", "f4").reshape(${H}, ${W})
def marked(value, kind, times=1):
    a = (land * times).astype(kind)
    a[:, :${W / 3}] = value
    return a
place = dict(crs="EPSG:32633", transform=(5e5, 30, 0, 4e6, 0, -30))
result = []
def case(name, unit=1, **options): result.append([name, unit, options]); return name
for kind, value in [("i2", -32767), ("u2", 65535), ("i4", -99999), ("f4", -9999), ("f8", -999.9)]:
    make(case(kind + ".tif"), marked(value, kind), **place)
    np.save(case(kind + ".npy"), marked(value, kind))
    gdal.Translate(case(kind + ".img"), kind + ".tif", format="ENVI")
make(case("half.tif"), marked(-9999, "f4"), "NBITS=16", **place)
for name, value, kind in [("dm.tif", -32768, "i2"), ("dm32.tif", -2**31, "i4")]:
    d = make(case(name), marked(value, kind, 10), **place); d.GetRasterBand(1).SetScale(0.1); d = None
d = make(case("feet.tif", 0.3048), marked(-9999, "f4"), **place)
d.GetRasterBand(1).SetUnitType("ft"); d = None
both = marked(-9999, "f4"); both[:5, :5] = -1
d = make(case("both.tif"), both, **place); d.GetRasterBand(1).SetNoDataValue(-1); d = None
gdal.Translate(case("a.asc"), "i2.tif"); gdal.Translate(case("both.asc"), "both.tif")
gdal.Translate(case("a.xyz"), "f4.tif")
np.savetxt(case("a.csv"), marked(-9999, "i4"), "%d", ",")
for name, code in [("terrain-rgb", (land + 10000) * 10), ("terrarium", (land + 32768) * 256)]:
    code = code.astype("u4"); code[:, :${W / 3}] = 0
    d = make("rgb.tif", np.array([code >> 16, code >> 8, code]).astype("u1"))
    gdal.Translate(case(name + ".png", format=name), d); d = None`,
  );
  for (const [name, unit, options] of cases) {
    const { map, notes } = await readNoting(folder.at(name), options);
    assertClose(map.data, floats(third(land, NaN)).map((one) => one * unit), 1e-3, name);
    assert.match(notes, /for no data/, name);
    assert.doesNotMatch(notes, /though/, name);
  }
  const kept = await cli("info i2.tif --nodata none", { cwd: folder.path });
  assert.match(kept.stdout, /-32767/);
  const told = await cli("info i2.tif", { cwd: folder.path });
  assert.match(told.stdout + told.stderr, /took -32767 in 800 cells/);
  const declared = await build(read(folder.at("both.tif"), { nodata: "none" }));
  assert.equal(declared.data.filter(Number.isNaN).length, 25);
});

Deno.test("a set of tiles is judged as one map", async () => {
  const sets = [
    [third(land, -9999), third(land, NaN), false],
    [(i) => -9999 + 7 * Math.max(0, i - 25), undefined, false],
    [third(hills(0, 1), 0), undefined, true],
    [third(land, 0.5), undefined, false],
  ];
  for (const [stored, expected = stored, relative] of sets) {
    using folder = scratch();
    for (const x of [0, 1, 2]) {
      const data = floats((i, j) => stored(20 * x + i, j), 20);
      Deno.writeFileSync(folder.at(`${x}_0.r32`), bytesOf(data));
    }
    const map = await build(read(folder.at("{x}_{y}.r32"), { size: [20, H], shared: 0 }));
    assertSameBits(map.data, floats(expected));
    assert.equal(map.relative, relative);
  }
});

Deno.test("what we wrote reads back as written", async () => {
  using folder = scratch();
  const maps = [
    ...[-9999, -999, 32767, -10000].map((marker) => mapOf(W, H, third(land, marker))),
    mapOf(W, H, hills(0, 1)),
  ];
  for (const map of maps) {
    for (const format of ["tiff", "exr", "npy", "r32", "asc", "terrain-rgb"]) {
      await write(map, folder.at("a"), { format });
      const back = await build(read(folder.at("a"), { format }));
      assertClose(back.data, map.data, format === "terrain-rgb" ? 0.051 : 0, format);
      assert.equal(back.relative, false, format);
    }
  }
  for (const top of [1, 3]) {
    const bytes = await write(mapOf(W, H, hills(0, top), { relative: true }), { format: "npy" });
    assert.equal((await build(read(bytes))).relative, true);
  }
});

Deno.test("the deeps of ETOPO stay ground", { ignore: lacks("data") }, async () => {
  const map = await build(read(join(DATA, "heightmaps/tif-etopo1-world-1deg.tif")));
  const options = { size: [map.width, map.height] }, metres = map.data.map(Math.round);
  assert.ok(metres.includes(-999));
  assertSameBits((await raw(metres, options)).map.data, metres);
  const blanked = (marker) => metres.map((height) => height > 0 ? marker : height);
  assertSameBits((await raw(blanked(-9999), options)).map.data, blanked(NaN));
});

Deno.test("floats within 0..1 with no unit and no place are relative", { ignore }, async () => {
  using folder = scratch();
  const names = await withGdal(
    folder,
    `a = random.random((9, 8)).astype("f4"); a[0, :3] = -0.03, 1.04, np.nan
make("a.tif", a); make("b.tif", a.astype("f8")); np.save("a.npy", a); np.save("b.npy", a.astype("f2"))
np.savetxt("a.csv", a, delimiter=","); a[:8].tofile("a.r32"); gdal.Translate("e.img", "a.tif", format="ENVI")
make("placed.tif", a, transform=(5e5, 30, 0, 4e6, 0, -30))
d = make("unit.tif", a); d.GetRasterBand(1).SetUnitType("m"); d = None
np.save("whole.npy", (a > 0.5).astype("i2"))
b = a.copy(); b[-1, -1] = 1.5; make("taller.tif", b); b[-1, -1] = -9999; make("void.tif", b)
result = [["a.tif", "b.tif", "a.npy", "b.npy", "a.csv", "a.r32", "e.img", "void.tif"],
    ["placed.tif", "unit.tif", "whole.npy", "taller.tif"]]`,
  );
  for (const name of names.flat()) {
    const { relative } = await build(read(folder.at(name)));
    assert.equal(relative, names[0].includes(name), name);
  }
  const metres = await build(read(folder.at("void.tif"), { range: [0, 1] }));
  assert.deepEqual([metres.relative, metres.data.at(-1)], [false, NaN]);
  const whole = await build(read(textOf([[0, 1], [1, 0]]), { format: "matrix" }));
  assert.equal(whole.relative, false);
});
