import assert from "node:assert/strict";
import { build, crop, Heightmap, noise, read, write } from "../../../../mod.ts";
import { lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { roughMap } from "../../../support/maps.ts";

const gdal = { ignore: lacks("gdal") };

const MAKE = `from osgeo import osr
def make(name, driver, code, transform, options=[], nodata=None):
    m = gdal.GetDriverByName("MEM").Create("", 16, 8, 1, gdal.GDT_Byte)
    m.GetRasterBand(1).WriteArray(np.arange(128).reshape(8, 16))
    m.SetGeoTransform(transform)
    if code:
        system = osr.SpatialReference()
        system.SetFromUserInput(code)
        m.SetSpatialRef(system)
    if nodata is not None: m.GetRasterBand(1).SetNoDataValue(nodata)
    gdal.GetDriverByName(driver).CreateCopy(args[0] + "/" + name, m, options=options)
result = 0
`;

const UTM = [500000, 30, 0, 5200000, 0, -30];

function assertNear(actual, expected, slack) {
  assert.ok(expected.every((one, k) => Math.abs(actual[k] - one) <= slack), `${actual}`);
}

Deno.test("an image lies where GDAL's files beside it say", gdal, async () => {
  using folder = scratch();
  await python(
    `${MAKE}make("aux.png", "PNG", "EPSG:32633", ${JSON.stringify(UTM)})
make("world.png", "PNG", "EPSG:32633", ${JSON.stringify(UTM)}, ["WORLDFILE=YES"])
make("photo.jpg", "JPEG", "EPSG:32633", ${JSON.stringify(UTM)}, ["WORLDFILE=YES"], 0)
make("degrees.png", "PNG", "EPSG:4326", [10, 1 / 3600, 0, 60, 0, -1 / 3600])`,
    folder.path,
  );
  for (const name of ["aux.png", "world.png", "photo.jpg"]) {
    const { geo, cell, data } = await build(read(folder.at(name)));
    assert.deepEqual([geo.transform, geo.crs.epsg, cell], [UTM, 32633, [30, 30]], name);
    assert.equal(data.some(Number.isNaN), name === "photo.jpg");
  }
  assertNear((await build(read(folder.at("degrees.png")))).cell, [15.5, 30.948], 0.005);
});

Deno.test("a world file is read as people save it", async () => {
  for (
    const [name, text] of [
      ["a.pgw", "2.5\n0\n0\n-2.5\n501.25\n898.75\n"],
      ["a.PGW", "\ufeff  2,5\r\n0,0\r\n0,0\r\n-2,5\r\n501,25\r\n898,75\r\n\r\n"],
      ["a.pngw", "2.5E+00\r0\r0\r-2.5E+00\r501.25\r898.75"],
      ["a.wld", "2.5 0 0 -2.5 501.25 898.75"],
    ]
  ) {
    using folder = scratch();
    await write(roughMap(6, 4, { cell: [2.5, 2.5] }), folder.at("a.png"));
    Deno.writeTextFileSync(folder.at(name), text);
    const { geo, cell } = await build(read(folder.at("a.png")));
    assert.deepEqual([geo.transform, cell], [[500, 2.5, 0, 900, 0, -2.5], [2.5, 2.5]], name);
    Deno.writeTextFileSync(folder.at(name), "2.5\n0\n0\n");
    await assert.rejects(build(read(folder.at("a.png"))), /does not hold the six numbers/);
  }
});

Deno.test("a world file of small cells with no system is in degrees", async () => {
  using folder = scratch();
  await write(read(new Uint8Array(24), { format: "r8", size: [6, 4] }), folder.at("a.png"));
  Deno.writeTextFileSync(folder.at("a.pgw"), `${1 / 3600} 0 0 ${-1 / 3600} 10 60`);
  assertNear((await build(read(folder.at("a.png")))).cell, [15.5, 30.948], 0.005);
});

Deno.test("GDAL finds a written PNG in its place, and so does read", gdal, async () => {
  using folder = scratch();
  const cases = {
    utm: ["EPSG:32633", UTM],
    grid: ["EPSG:27700", [400000, 50, 5, 300000, 5, -50]],
    own: ["+proj=laea +lat_0=47 +lon_0=8 +ellps=GRS80", [0, 10, 0, 0, 0, -10]],
    degrees: ["EPSG:4326", [10, 1 / 3600, 0, 60, 0, -1 / 3600]],
  };
  await python(
    `${MAKE}for name, (code, transform) in json.loads(args[1]).items():
    make(name + ".tif", "GTiff", code, transform)`,
    folder.path,
    JSON.stringify(cases),
  );
  for (const name in cases) {
    for (const cell of [7, undefined]) {
      const map = await build(
        crop(read(folder.at(`${name}.tif`), { cell }), { from: [0, 0], size: 8 }),
      );
      await write(map, folder.at(`${name}.png`));
      const again = await build(read(folder.at(`${name}.png`)));
      assertNear(again.geo.transform, map.geo.transform, 1e-9);
      assertNear(again.cell, map.cell, 1e-6);
    }
  }
  const seen = await python(
    `result = []
for name in args[1:]:
    a, b = [gdal.Open(args[0] + "/" + name + end) for end in (".tif", ".png")]
    same = a.GetSpatialRef().IsSame(b.GetSpatialRef(), ["IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS"])
    order = a.GetSpatialRef().GetDataAxisToSRSAxisMapping(), b.GetSpatialRef().GetAxisOrientation(None, 0), b.GetSpatialRef().GetDataAxisToSRSAxisMapping()
    x_first = (order[1] == 3) == (order[2][0] == 1)
    result.append([name, bool(same), x_first, bool(np.allclose(a.GetGeoTransform(), b.GetGeoTransform(), rtol=0, atol=1e-9))])`,
    folder.path,
    ...Object.keys(cases),
  );
  assert.deepEqual(seen, Object.keys(cases).map((name) => [name, true, true, true]));
});

Deno.test("a PNG for a game engine, or of a terrain that lies nowhere, has no world file", async () => {
  using folder = scratch();
  await write(roughMap(127, 127, { cell: [2, 2] }), folder.at("a.png"));
  assert.deepEqual(folder.list(), ["a.png"]);
  Deno.writeTextFileSync(folder.at("a.pgw"), "2 0 0 -2 500 900");
  await write(read(folder.at("a.png")), folder.at("b.png"), { for: "unreal" });
  assert.deepEqual(folder.list(), ["a.pgw", "a.png", "b.png"]);
});

Deno.test("a site survey with small cells reads back in metres, and in no other file's system", async () => {
  using folder = scratch();
  const geo = { transform: [10, 0.25, 0, 40, 0, -0.25] };
  const grid = { width: 6, height: 4, cell: [0.25, 0.25], geo };
  await write(new Heightmap(grid, roughMap(6, 4).data, false), folder.at("a.png"));
  Deno.writeTextFileSync(folder.at("a.prj"), "Projection GEOGRAPHIC\nUnits DD\n");
  const again = await build(read(folder.at("a.png")));
  assert.deepEqual([again.geo, again.cell], [geo, grid.cell]);
});

Deno.test("a generated PNG keeps a world file made by hand, and takes no other file's place", async () => {
  using folder = scratch();
  const path = folder.at("a.png"), make = (cell) => write(noise(), path, { size: 6, cell });
  await make(2);
  Deno.writeTextFileSync(folder.at("a.pgw"), "2 0 0 -2 500 900");
  await make(2);
  const placed = await build(read(path));
  assert.deepEqual(placed.geo.transform, [499, 2, 0, 901, 0, -2]);
  await make(5);
  const other = await build(read(path));
  assert.deepEqual([other.geo, other.cell], [undefined, [5, 5]]);
  for (const deleted of [false, true]) {
    await write(placed, path);
    if (deleted) Deno.removeSync(path);
    await make(2);
    assert.deepEqual(folder.list(), ["a.png"]);
  }
});
