import assert from "node:assert/strict";
import { build, crop, flip, read, resample, write } from "../../../../../mod.ts";
import { tiffHeader } from "../../../../../lib/io/formats/tiff/header.ts";
import { encodingTiff, stripsOf } from "../../../../../lib/io/formats/tiff/strips.ts";
import { cli, lacks, scratch } from "../../../../support/environment.ts";
import { assertClose, ODD_SIZES, roughMap } from "../../../../support/maps.ts";
import { floatsIn, withGdal } from "./files.ts";

const needsGdal = { ignore: lacks("gdal") };

/** What GDAL makes of each `.tif` in a folder. Its heights go into a file beside it. */
const describe = (folder) =>
  withGdal(
    folder,
    `result = {}
for name in [name for name in os.listdir() if name.endswith(".tif")]:
    d = gdal.Open(name); b = d.GetRasterBand(1); crs = d.GetSpatialRef()
    np.where(b.GetMaskBand().ReadAsArray(), np.nan_to_num(b.ReadAsArray()), np.nan).astype("f4").tofile(name + ".f4")
    result[name] = dict(transform=d.GetGeoTransform(can_return_null=True), crs=crs and crs.ExportToWkt(),
        proj=crs and crs.ExportToProj4(), unit=b.GetUnitType(), marks=d.GetMetadataItem("AREA_OR_POINT"))`,
  );

Deno.test("heights, holes, cells and being relative come back", async () => {
  for (const [k, [width, height]] of ODD_SIZES.entries()) {
    const options = { seed: k, holes: k % 2 * 0.2, cell: [0.1 + k, 30], relative: k % 3 === 0 };
    const map = roughMap(width, height, options);
    const back = await build(read(await write(map, { format: "tiff" })));
    assertClose(back.data, map.data, 0);
    assert.deepEqual([back.cell, back.relative, back.geo], [map.cell, map.relative, undefined]);
  }
});

Deno.test(
  "GDAL reads the same heights and holes, the cell, and no invented system",
  needsGdal,
  async () => {
    using folder = scratch();
    const maps = [[1, 1, 0], [3, 5, 0.3], [701, 450, 0.1]]
      .map(([width, height, holes]) => roughMap(width, height, { holes, cell: 30 }));
    for (const [k, map] of maps.entries()) await write(map, folder.at(`${k}.tif`));
    const seen = await describe(folder);
    for (const [k, map] of maps.entries()) {
      assertClose(floatsIn(folder.at(`${k}.tif.f4`)), map.data, 0);
      const { transform, crs } = seen[`${k}.tif`];
      assert.deepEqual([transform, crs], [[0, 30, 0, 30 * map.height, 0, -30], null]);
    }
  },
);

Deno.test("the georeference is kept, follows the grid, and says metres", needsGdal, async () => {
  using folder = scratch();
  await withGdal(
    folder,
    `a = random.random((6, 8)).astype("f4")
at = (1000, 10, 0, 5000, 0, -10)
make("utm.tif", a, "", "EPSG:32612", at)
make("none.tif", a, "", None, at)
make("degrees.tif", a, "", "EPSG:4326", (5, 0.001, 0, 60, 0, -0.001))
make("own.tif", a, "", "+proj=laea +lat_0=12.5 +lon_0=7 +ellps=intl +units=km", at)
make("turned.tif", a, "", "EPSG:26918+5703", (1000, 6, 8, 5000, 8, -6))
d = make("point.tif", a, "", "EPSG:3857", at); d.SetMetadataItem("AREA_OR_POINT", "Point"); d = None
make("feet.tif", a, "", "EPSG:2263+6360", at)
make("feet-old.tif", a, "GEOTIFF_VERSION=1.0", "EPSG:32612+6360", at)
make("feet-unsaid.tif", a, "", "EPSG:2263", at)`,
  );
  const names = folder.list();
  const utm = read(folder.at("utm.tif"));
  const terrains = {
    ...Object.fromEntries(names.map((name) => [`out-${name}`, read(folder.at(name))])),
    "cropped.tif": crop(read(folder.at("degrees.tif")), { from: [2, 1], size: [4, 2] }),
    "resampled.tif": resample(utm, { size: [4, 3] }),
    "flipped.tif": flip(utm, { axis: "y" }),
  };
  for (const [name, terrain] of Object.entries(terrains)) await write(terrain, folder.at(name));
  const seen = await describe(folder);
  for (const [name, terrain] of Object.entries(terrains)) {
    const [map, back] = [await build(terrain), await build(read(folder.at(name)))];
    assertClose(floatsIn(folder.at(`${name}.f4`)), map.data, 0, name);
    assertClose(seen[name].transform, map.geo.transform, 1e-9, name);
    assertClose(back.data, map.data, 0, name);
    assert.deepEqual(back.cell, map.cell, name);
  }
  for (const name of names) {
    const [before, after] = [seen[name], seen[`out-${name}`]];
    if (!name.startsWith("feet")) assert.deepEqual(after, { ...before, unit: "metre" }, name);
    else assert.deepEqual([after.transform, after.unit], [before.transform, "metre"], name);
    assert.doesNotMatch(after.proj ?? "", /vunits=(?!m)/, name);
  }
  assert.match(seen["out-feet.tif"].crs, /"2263".*"5703"/);
  assert.deepEqual(seen["resampled.tif"].transform, [1000, 20, 0, 5000, 0, -20]);
});

Deno.test("a cell that we stored is not trusted once GDAL has resampled", needsGdal, async () => {
  using folder = scratch();
  await write(roughMap(8, 8, { cell: 30 }), folder.at("a.tif"));
  await withGdal(
    folder,
    `gdal.Translate("b.tif", "a.tif", width=4, outputBounds=[0, 240, 240, 0])`,
  );
  assert.deepEqual((await build(read(folder.at("b.tif")))).cell, [60, 60]);
});

Deno.test("GDAL reads our BigTIFF header", needsGdal, async () => {
  using folder = scratch();
  const header = (at) =>
    tiffHeader([
      [256, "long", [2]],
      [257, "long", [2]],
      [258, "short", [8]],
      [262, "short", [1]],
      [278, "long", [1]],
      [273, "offset", [at, at + 2]],
      [279, "long", [2, 2]],
    ], true);
  Deno.writeFileSync(folder.at("a.tif"), Uint8Array.of(...header(header(0).length), 1, 2, 3, 4));
  await describe(folder);
  assertClose(floatsIn(folder.at("a.tif.f4")), [1, 2, 3, 4], 0);
});

Deno.test("the bytes are the same on any threads, on disk and in a pipe", async () => {
  using folder = scratch();
  await write(roughMap(700, 500, { holes: 0.1 }), folder.at("a.tif"), { threads: 1 });
  const piped = await cli("--threads 2 read a.tif write - --format tiff", { cwd: folder.path });
  assert.deepEqual(piped.bytes, Deno.readFileSync(folder.at("a.tif")), piped.stderr);
});

Deno.test("the bytes are the same wherever bands end", async () => {
  const grid = { width: 700, height: 300 };
  const field = { x: 0, y: 0, ...grid, data: roughMap(700, 300).data };
  const sampling = { range: [0, 1], fill: NaN };
  const inBands = (rows) => {
    function* encode(_, args) {
      for (let y = 0; y < 300; y += rows) {
        const band = { x: 0, y, width: 700, height: Math.min(rows, 300 - y) };
        yield encodingTiff.run(band, { field, sampling, args }).piece;
      }
    }
    return Array.fromAsync(stripsOf({ grid, encode }));
  };
  for (const rows of [1, 37, 150]) assert.deepEqual(await inBands(rows), await inBands(300));
});
