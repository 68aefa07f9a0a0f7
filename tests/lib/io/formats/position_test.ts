import assert from "node:assert/strict";
import { build, crop, flip, levels, read, rotate, waves, write } from "../../../../mod.ts";
import { cli, lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { assertClose } from "../../../support/maps.ts";

const ignore = lacks("gdal");

const MAKE = `
import os
from osgeo import osr
os.chdir(args[0])
def system(epsg):
    crs = osr.SpatialReference(); crs.ImportFromEPSG(epsg); return crs
def make(name, epsg, step, north, driver="GTiff", *options):
    d = gdal.GetDriverByName("MEM").Create("", 3, 2, 1, gdal.GDT_Int16)
    d.GetRasterBand(1).WriteArray(np.array([[1, 2, 3], [4, 5, -99]]))
    d.GetRasterBand(1).SetNoDataValue(-99)
    d.GetRasterBand(1).SetUnitType("m")
    d.SetGeoTransform([20, step, 0, north, 0, -2 * step])
    if epsg: d.SetSpatialRef(system(epsg))
    gdal.GetDriverByName(driver).CreateCopy(name, d, options=list(options))
def same(name, epsg):
    crs = gdal.Open(name).GetSpatialRef()
    if crs.IsCompound(): crs.StripVertical()
    return crs.ExportToProj4() == system(epsg).ExportToProj4()
result = 0
`;

Deno.test("ESRI grids and HF2 keep the cell size in any system", { ignore }, async () => {
  using folder = scratch();
  const full = [[4326, 1, 61], [4269, 1, 40], [4258, 1, 50], [3857, 10, 8e6], [32611, 0.1, 50]]
    .concat([32759, 26918, 25832].map((epsg) => [epsg, 30, 4e6]));
  const bare = [[2227, 10, 2e6], [2193, 0.1, 50], [4267, 1, 40], [3395, 10, 8e6], [0, 0.001, 45]]
    .concat([[2066, 10, 2e5], [4807, 0.1, 50]]);
  const cases = [...full, ...bare];
  const each = "for epsg, step, north in json.loads(args[1])";
  await python(
    `${MAKE}${each}: make(f"{epsg}.tif", epsg, step, north)`,
    folder.path,
    JSON.stringify(cases),
  );
  for (const [epsg] of cases) {
    const source = read(folder.at(`${epsg}.tif`));
    const { cell } = await build(source);
    for (const name of [`${epsg}.asc`, `${epsg}.hfz`]) {
      await write(source, folder.at(name), { holes: 0 });
      assertClose((await build(read(folder.at(name)))).cell, cell, 1e-6 * cell[0], name);
    }
  }
  const agreed = await python(
    `${MAKE}result = [same(f"{epsg}.asc", epsg) ${each}]`,
    folder.path,
    JSON.stringify(full),
  );
  assert.deepEqual(agreed, full.map(() => true));
});

Deno.test("the system in a .prj reaches a GeoTIFF, and a .prj again", { ignore }, async () => {
  using folder = scratch();
  await python(`${MAKE}make("a.asc", 2227, 10, 2e6, "AAIGrid")`, folder.path);
  await write(read(folder.at("a.asc")), folder.at("b.tif"));
  await write(read(folder.at("b.tif")), folder.at("c.asc"));
  const agreed = await python(
    `${MAKE}result = [same("b.tif", 2227), same("c.asc", 2227)]`,
    folder.path,
  );
  assert.deepEqual(agreed, [true, true]);
  assertClose((await build(read(folder.at("c.asc")))).cell, [3.048, 6.096], 1e-4);
});

Deno.test("an old .prj never applies to a new grid, and a shapefile keeps its own", async () => {
  using folder = scratch();
  const feet = `PROJCS["Old",UNIT["Foot",0.3048]]`;
  const hills = levels(waves(), { to: [0, 9] });
  const save = (name, cell) => write(hills, folder.at(name), { size: 4, cell });
  for (const name of ["a.prj", "b.prj", "b.shp"]) Deno.writeTextFileSync(folder.at(name), feet);
  for (const [name, cell] of [["a.asc", 10], ["tiny.asc", 0.0005]]) {
    await save(name, cell);
    const map = await build(read(folder.at(name)));
    assert.deepEqual([map.cell, map.geo], [[cell, cell], undefined]);
  }
  await assert.rejects(save("b.asc", 10), /b\.shp" uses; pick another name/);
  assert.equal(Deno.readTextFileSync(folder.at("b.prj")), feet);
  await save("plain.asc", 10);
  assert.ok(!folder.list().includes("plain.prj"));
});

Deno.test("a turned map gets no position in a north-up format, and the report says so", async () => {
  using folder = scratch();
  const file = folder.at("in.asc");
  Deno.writeTextFileSync(file, "ncols 2 nrows 2 xllcorner 500 yllcorner 900 dx 2 dy 3\n1 2\n3 4\n");
  for (const [turn, cell] of [[flip, [2, 3]], [rotate, [3, 2]]]) {
    for (const format of ["asc", "hf2"]) {
      const map = await build(read(await write(turn(read(file)), { format }), { format }));
      assert.deepEqual([map.cell, map.geo], [cell, undefined]);
    }
  }
  const report = async (...words) =>
    (await cli(["read", file, ...words, "write", folder.at("out.hfz")])).stderr;
  assert.match(await report("flip"), /no position/);
  assert.match(await report("--cell", "7"), /read it with --cell 7,7/);
});

Deno.test("a TIFF takes its position from the files beside it", { ignore }, async () => {
  using folder = scratch();
  await python(
    `${MAKE}for name in "aux", "world": make(name + ".tif", 2227, 10, 2e6, "GTiff", "PROFILE=BASELINE", "TFW=YES")
make("whole.tif", 2227, 10, 2e6)`,
    folder.path,
  );
  const open = (name) => build(read(folder.at(name)));
  const [whole, aux] = [await open("whole.tif"), await open("aux.tif")];
  assert.deepEqual([aux.geo.transform, aux.geo.crs.epsg], [whole.geo.transform, 2227]);
  assertClose([...aux.cell, ...aux.data], [...whole.cell, ...whole.data], 1e-9);

  Deno.removeSync(folder.at("world.tif.aux.xml"));
  const tfw = folder.at("world.tfw");
  Deno.writeTextFileSync(
    tfw,
    Deno.readTextFileSync(tfw).replaceAll(".", ",").replaceAll("\n", "\r\n"),
  );
  const world = await open("world.tif");
  assert.deepEqual([world.geo.transform, world.cell], [whole.geo.transform, [10, 20]]);
  Deno.writeTextFileSync(tfw, "10\n0\n");
  await assert.rejects(open("world.tif"), /world\.tfw" does not hold the six numbers/);
  await write(waves(), folder.at("world.tif"), { size: 4 });
  assert.equal((await open("world.tif")).geo, undefined);
});

Deno.test("the report says when Unreal will not find a raw file's size", async () => {
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("a.json"), "{}");
  const report = async (name) =>
    (await cli(["--for", "unreal", "--size", "127", "waves", "write", folder.at(name)])).stderr;
  assert.match(await report("a.r16"), /Unreal .* will ask for the size: give 127 × 127/);
  assert.doesNotMatch(await report("b.r16"), /will ask/);
});

Deno.test("the report says when a file forgets its unit or cell size", async () => {
  using folder = scratch();
  const names = ["a.npy", "a.asc", "a.hfz", "a.exr"];
  const outputs = names.flatMap((name) => ["write", folder.at(name)]);
  const { stderr } = await cli(["--size", "4", "--cell", "2,3", "waves", ...outputs]);
  const saying = (words) =>
    names.filter((name) =>
      stderr.split("\n").some((line) => line.includes(name) && line.includes(words))
    );
  assert.deepEqual(saying("will read as metres"), ["a.asc", "a.hfz"]);
  assert.deepEqual(saying("read it with --cell 2,3"), ["a.npy"]);
});

Deno.test("a .prj in any form gives the units of the map and the heights", { ignore }, async () => {
  using folder = scratch();
  const texts = await python(
    `${MAKE}make("a.asc", 0, 10, 2e6, "AAIGrid")
crs = osr.SpatialReference(); crs.SetFromUserInput("EPSG:2263+6360")
result = [crs.ExportToWkt(["FORMAT=" + form, "MULTILINE=YES"]) for form in ("WKT1", "WKT1_ESRI", "WKT2")]`,
    folder.path,
  );
  const file = folder.at("a.asc");
  const grid = Deno.readFileSync(file);
  for (const text of [...texts, "Projection UTM\r\nZone 12\r\nZunits FEET\r\nUnits FEET\r\n"]) {
    Deno.writeFileSync(file, grid);
    Deno.writeTextFileSync(folder.at("a.prj"), text);
    const marked = await build(read(file, { nodata: 1 }));
    assertClose(marked.data.subarray(0, 2), [NaN, 0.6096], 1e-4, text);
    // Written over itself, its heights are metres, and must not be converted again.
    await write(read(file), file);
    const { cell, data } = await build(read(file));
    assertClose([...cell, data[4]], [3.048, 6.096, 1.524], 1e-4, text);
    const tiff = await write(read(file), { format: "tiff" });
    assert.doesNotMatch(new TextDecoder().decode(tiff), /Zunits/);
    assertClose((await build(read(tiff))).cell, cell, 1e-9, text);
  }
});

Deno.test("ESRI's names for the usual systems give their codes", { ignore }, async () => {
  using folder = scratch();
  const codes = [4326, 4269, 4258, 3857, 32611, 32759, 26918, 25832];
  await python(
    `${MAKE}for epsg in ${JSON.stringify(codes)}: make(f"{epsg}.asc", epsg, 1, 50, "AAIGrid")`,
    folder.path,
  );
  for (const epsg of codes) {
    assert.equal((await build(read(folder.at(`${epsg}.asc`)))).geo.crs.epsg, epsg);
  }
});

Deno.test("a crop of a map in degrees has the cells of its own latitude", { ignore }, async () => {
  using folder = scratch();
  // The rows are centred on 60° N and on the equator.
  await python(`${MAKE}make("a.tif", 4326, 30, 90)`, folder.path);
  const cellOfRow = async (y, options) =>
    (await build(crop(read(folder.at("a.tif"), options), { from: [0, y], size: [3, 1] }))).cell;
  assertClose([(await cellOfRow(0))[0] / 30, (await cellOfRow(1))[0] / 30], [55800, 111319], 1);
  assert.deepEqual(await cellOfRow(0, { cell: 5 }), [5, 5]);
  await python(`${MAKE}make("a.tif", 0, 0.125, 60.125)`, folder.path);
  assertClose([(await cellOfRow(0))[0] * 8], [55800], 1);
});
