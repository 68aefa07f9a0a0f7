import assert from "node:assert/strict";
import { build, crop, heightmap, read, write } from "../../../../mod.ts";
import { apply, samePlace } from "../../../../lib/core/georeference.ts";
import {
  conversionOf,
  degreesOf,
  periodOf,
  sameSystem,
  systemNamed,
  textOfSystem,
} from "../../../../lib/core/place/system.ts";
import { crsIn } from "../../../../lib/io/formats/wkt.ts";
import { cli, lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { assertClose } from "../../../support/maps.ts";

const needsGdal = { ignore: lacks("gdal") };

const MARS = "+a=3396190 +b=3376200", MOON = "+R=1737400", EARTH = "+datum=WGS84";

/** A system, and a longitude and latitude in its area. */
const SYSTEMS = [
  ...[
    [4326, 10, 60],
    [4267, -100, 40],
    [4807, 3, 47],
    [32633, 15, 50],
    [32719, -70, -33],
    [26717, -81, 35],
    [7855, 146, -37],
    [27700, -3, 55],
    [2193, 172, -43],
    [31467, 9, 50],
    [2053, 29, -26],
    [2263, -74, 41],
    [2154, 3, 46],
    [27572, 2, 47],
    [5070, -100, 40],
    [3035, 25, 65],
    [3857, 10, 60],
    [3857, 10, 1],
    [3395, 10, 60],
    [3832, -170, -45],
    [3994, 170, -50],
    [4087, 20, 55],
    [6933, 20, 65],
    [6931, 40, 50],
    [3031, 100, -88],
    [3413, -40, 82],
    [3995, 0, 90],
    [32661, 30, 85],
    [2056, 8, 47],
    [28992, 5, 52],
    [5514, 15, 50],
    [3375, 102, 4],
    [29873, 115, 5],
    [3068, 13.4, 52.5],
    [5880, -50, -10],
    [27200, 173, -41],
    [8857, 60, 50],
    [3204, -63, -62],
  ].map(([code, ...point]) => [`EPSG:${code}`, ...point]),
  ["ESRI:54009", 100, 50],
  ["ESRI:54030", 60, 42],
  ["ESRI:104903", 20, 30],
  [`+proj=longlat ${MARS}`, 130, -40],
  [`+proj=eqc +lat_ts=15 +lon_0=180 +R=3396190`, 140, 45],
  [`+proj=stere +lat_0=-90 ${MOON}`, 30, -70],
  [`+proj=tmerc +lon_0=20 ${MOON}`, 32, 20],
  [`+proj=ortho +lat_0=20 +lon_0=10 ${MOON}`, 40, 50],
  ["+proj=sinu +R=6371007.181", 90, 45],
  [`+proj=merc +lat_ts=42 +lon_0=51 ${EARTH}`, 50, 60],
  [`+proj=aeqd +lat_0=53 +lon_0=24 +x_0=5837287 ${EARTH}`, -5, 40],
  [`+proj=lcc +lat_1=33 +lat_2=45 +lat_0=39 +lon_0=-96 +x_0=9000 +units=us-ft ${EARTH}`, -90, 55],
  [`+proj=eqdc +lat_1=20 +lat_2=60 +lon_0=10 ${EARTH}`, 20, 40],
  ["+proj=utm +zone=33 +south +ellps=intl", 14, -20],
];

/** Makes a GeoTIFF and an ESRI grid in each system, and measures them with PROJ. */
const MAKE = `from osgeo import osr
import math
result = []
for k, (name, lon, lat) in enumerate(json.loads(args[1])):
    crs = osr.SpatialReference(); crs.SetFromUserInput(name); globe = crs.CloneGeogCS()
    for one in crs, globe: one.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    angle, prime = math.degrees(globe.GetAngularUnits()), float(globe.GetAttrValue("PRIMEM", 1))
    x, y, _ = osr.CoordinateTransformation(globe, crs).TransformPoint((lon - prime) / angle, lat / angle)
    step = 0.0001 if crs.IsGeographic() else 10
    d = gdal.GetDriverByName("MEM").Create("", 4, 4, 1, gdal.GDT_Float32)
    d.SetGeoTransform([x - 2 * step, step, 0, y + 2 * step, 0, -step]); d.SetSpatialRef(crs)
    gdal.GetDriverByName("GTiff").CreateCopy(f"{args[0]}/{k}.tif", d)
    gdal.GetDriverByName("AAIGrid").CreateCopy(f"{args[0]}/{k}-text.asc", d)
    back = osr.CoordinateTransformation(crs, globe)
    def degrees(i, j):
        u, v, _ = back.TransformPoint(x + (i - 2) * step, y - (j - 2) * step)
        return [u * angle + prime, v * angle]
    def geodesic(p, q):
        shape = f"+a={crs.GetSemiMajor()} +b={crs.GetSemiMinor()}"
        pair = [osr.SpatialReference(), osr.SpatialReference()]
        pair[0].ImportFromProj4("+proj=longlat " + shape)
        pair[1].ImportFromProj4(f"+proj=aeqd +lon_0={p[0]} +lat_0={p[1]} " + shape)
        return math.hypot(*osr.CoordinateTransformation(*pair).TransformPoint(*q)[:2])
    cell = [geodesic(degrees(1, 2), degrees(3, 2)) / 2, geodesic(degrees(2, 1), degrees(2, 3)) / 2]
    result.append(dict(cell=cell, corner=degrees(0, 0), at=[x - 2 * step, y + 2 * step], step=step))`;

/** Where PROJ puts the corner of each file or text, in the system that it should be in. */
const COMPARE = `from osgeo import osr
result = []
for name, source, at in json.load(open(args[0])):
    own, seen = osr.SpatialReference(), osr.SpatialReference(); own.SetFromUserInput(name)
    if "[" in source: seen.SetFromUserInput(source)
    else: seen = gdal.Open(source).GetSpatialRef().Clone()
    for one in own, seen: one.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER)
    result.append(osr.CoordinateTransformation(seen, own).TransformPoint(*at)[:2])`;

Deno.test("cells and positions agree with PROJ, in files read and written", needsGdal, async () => {
  using folder = scratch();
  const truths = await python(MAKE, folder.path, JSON.stringify(SYSTEMS));
  const written = [];
  for (const [k, { cell, corner, at, step }] of truths.entries()) {
    const [name] = SYSTEMS[k], systems = [];
    for (const file of [`${k}.tif`, `${k}-text.asc`]) {
      const label = `${name} in ${file}`, map = await build(read(folder.at(file)));
      const { crs, transform } = map.geo, degrees = await degreesOf(crs);
      assertClose(map.cell.map((size, axis) => size / cell[axis]), [1, 1], 0.005, label);
      const [there, back] = [await conversionOf(crs, degrees), await conversionOf(degrees, crs)];
      assertClose(back(...corner), apply(transform, 0, 0), step / 10, label);
      assertClose(back(...there(...at)), at, step / 10, label);
      systems.push(crs);

      const hf2 = await build(read(await write(map, { format: "hf2" })));
      assertClose(hf2.cell, map.cell, map.cell[0] / 1e4, label);
      if (hf2.geo) assert.ok(await sameSystem(hf2.geo.crs, crs), label);
      if (file.endsWith("tif")) written.push([name, await textOfSystem(crs), at, step]);
      else {
        await write(map, folder.at(`${k}-ours.tif`));
        written.push([name, folder.at(`${k}-ours.tif`), at, step]);
      }
    }
    if (!name.startsWith("+")) systems.push(await systemNamed(name));
    for (const crs of systems) {
      assertClose((await conversionOf(crs, systems[0]))(...at), at, step / 10, name);
      // The table that has the first two does not name their datums, and Esri's
      // gives the third another origin.
      if (!/2053|3204|29873/.test(name)) assert.ok(await sameSystem(crs, systems[0]), name);
    }
  }
  const list = folder.at("written.json");
  Deno.writeTextFileSync(list, JSON.stringify(written.map((one) => one.slice(0, 3))));
  (await python(COMPARE, list)).forEach((seen, k) => {
    const [name, source, at, step] = written[k];
    assertClose(seen, at, step / 10, `${name} as ${source}`);
  });
});

const between = async (from, to) => conversionOf(await systemNamed(from), await systemNamed(to));

Deno.test("datums are shifted as PROJ shifts them", needsGdal, async () => {
  // A system, a point, and the metres by which PROJ's own choice of shift may differ.
  const cases = [
    ["EPSG:27700", [400000, 300000], 2],
    ["EPSG:2056", [2600000, 1200000], 1],
    ["EPSG:28992", [155000, 463000], 1],
    ["EPSG:31467", [3500000, 5500000], 3],
    ["EPSG:27572", [600000, 2200000], 4],
    ["EPSG:2100", [400000, 4200000], 1],
    ["EPSG:26917", [500000, 4000000], 2],
    ["EPSG:7855", [400000, 5900000], 2],
  ];
  const truths = await python(
    `from osgeo import osr
def system(name):
    crs = osr.SpatialReference(); crs.SetFromUserInput(name)
    crs.SetAxisMappingStrategy(osr.OAMS_TRADITIONAL_GIS_ORDER); return crs
result = [[osr.CoordinateTransformation(system(name), system("EPSG:4326")).TransformPoint(*at)[:2],
    system(name).ExportToWkt(["FORMAT=WKT1_ESRI"]), system(name).ExportToWkt(["FORMAT=WKT2"])]
    for name, at, _ in json.loads(args[0])]`,
    JSON.stringify(cases),
  );
  const wgs84 = await systemNamed("EPSG:4326");
  for (const [k, [name, at, slack]] of cases.entries()) {
    const [degrees, ...texts] = truths[k];
    for (const crs of [await systemNamed(name), ...texts.map(crsIn)]) {
      assertClose((await conversionOf(wgs84, crs))(...degrees), at, slack, name);
    }
  }
});

Deno.test("what cannot be converted is refused by name", async () => {
  await assert.rejects(systemNamed("EPSG:1"), /EPSG:1: its code is unknown/);
  await assert.rejects(systemNamed("EPSG:5703"), /EPSG:5703/);
  await assert.rejects(systemNamed("mercator"), /"mercator" names no coordinate system/);
  await assert.rejects(between("26717", "4326"), /EPSG:26717.*NAD27 needs a datum grid.*gdalwarp/);
  await assert.rejects(between("4610", "4326"), /"Xian_1980" needs a grid or a shift.*gdalwarp/);
  await assert.rejects(between("4248", "4326"), /no one shift/);
  await assert.rejects(between("ESRI:104903", "4326"), /Moon.*different bodies/);
  await assert.rejects(conversionOf({ geographic: false }, await systemNamed("4326")), /local/);
  assertClose((await between("26717", "4267"))(500000, 0), [-81, 0], 1e-9);
});

Deno.test("a point with no place gives NaN, and a cylinder repeats", async () => {
  for (
    const [from, to, ...point] of [
      ["4326", "3857", 0, 90],
      ["4326", "3857", 0, 91],
      ["4326", "27700", NaN, 0],
      ["32633", "4326", 500000, 3e7],
      ["ESRI:54009", "4326", 1.7e7, 8e6],
      ["ESRI:54008", "4326", 1.7e7, 8e6],
      ["6933", "4326", 0, 8e6],
      ["4087", "4326", 0, 1.1e7],
      ["6931", "4326", 1e7, 1e7],
      ["5070", "4326", 0, 3e7],
    ]
  ) assert.deepEqual([...(await between(from, to))(...point)], [NaN, NaN], `${from} to ${to}`);
  for (const name of ["3857", "3994", "4087", "6933"]) {
    const [period, convert] = [
      await periodOf(await systemNamed(name)),
      await between(name, "4326"),
    ];
    assertClose(convert(1e6 + period, 2e6), convert(1e6, 2e6), 1e-9, name);
  }
});

const UTM_33 = `PROJCS["Mine",GEOGCS["GCS_WGS_1984",DATUM["D_WGS_1984",SPHEROID["WGS_1984",` +
  `6378137.0,298.257223563]],PRIMEM["Greenwich",0.0],UNIT["Degree",0.0174532925199433]],` +
  `PROJECTION["Transverse_Mercator"],PARAMETER["False_Easting",500000.0],` +
  `PARAMETER["Central_Meridian",15.0],PARAMETER["Scale_Factor",0.9996],UNIT["Meter",1.0]]`;

Deno.test("systems are told apart by what they mean", async () => {
  const [own, other] = [UTM_33, UTM_33.replace("15.0", "21.0")].map(crsIn);
  const listed = crsIn("Projection UTM\nZone 33\nDatum WGS84\nUnits METERS\nParameters\n");
  for (const crs of [own, listed]) assert.ok(await sameSystem(crs, await systemNamed("32633")));
  assert.ok(!await sameSystem(own, other));
  assert.ok(!await sameSystem(own, await systemNamed("25833")));
  const at = (crs) => ({ transform: [0, 1, 0, 0, 0, -1], crs }), size = { width: 2, height: 2 };
  assert.ok(samePlace(at(own), at(crsIn(UTM_33)), size));
  assert.ok(!samePlace(at(own), at(other), size));
});

function gridIn(folder, system) {
  const header = "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 2000000\ncellsize 30\n";
  Deno.writeTextFileSync(folder.at("a.asc"), `${header}10 20\n30 40\n`);
  Deno.writeTextFileSync(folder.at("a.prj"), system);
  return read(folder.at("a.asc"));
}

Deno.test("a vertical system inside ESRI's text gives the heights' unit alone", async () => {
  using folder = scratch();
  const vertical = `VERTCS["NAVD_1988",VDATUM["NAVD_1988"],UNIT["Foot",0.3048]]`;
  const map = await build(gridIn(folder, `${UTM_33.slice(0, -1)},${vertical}]`));
  for (const { cell, data } of [map, await build(read(await write(map, { format: "tiff" })))]) {
    assert.deepEqual(cell, [30, 30]);
    assertClose(data, [3.048, 6.096, 9.144, 12.192], 1e-5);
  }
});

Deno.test("ArcInfo's older form is understood, and goes into a GeoTIFF", async () => {
  using folder = scratch();
  const map = await build(gridIn(
    folder,
    "Projection ALBERS\nDatum NAD83\nUnits METERS\nParameters\n 29 30 0.0 /* 1st parallel\n" +
      " 45 30 0.0\n-96 0 0.0\n 23 0 0.0\n0.0\n0.0\n",
  ));
  for (const { geo } of [map, await build(read(await write(map, { format: "tiff" })))]) {
    assert.ok(await sameSystem(geo.crs, await systemNamed("EPSG:5070")));
  }
});

Deno.test("an unknown system is named, and is written back whole", async () => {
  using folder = scratch();
  const text = UTM_33.replace("Transverse_Mercator", "Fuller");
  const { geo } = await build(gridIn(folder, text));
  await assert.rejects(conversionOf(geo.crs, await systemNamed("4326")), /"Mine".*"Fuller"/);
  const { stderr, stdout } = await cli(["read", folder.at("a.asc"), "write", folder.at("b.asc")]);
  assert.match(stdout + stderr, /"Mine".*"Fuller".*--cell/);
  assert.equal(Deno.readTextFileSync(folder.at("b.prj")), text);
});

Deno.test("a crop has the cell of its own centre, in any projection", async () => {
  using folder = scratch();
  const header = "ncols 2\nnrows 80\nxllcorner 0\nyllcorner 0\ncellsize 100000\n";
  Deno.writeTextFileSync(folder.at("a.asc"), header + "1 2\n".repeat(80));
  Deno.writeTextFileSync(folder.at("a.prj"), await textOfSystem(await systemNamed("EPSG:4087")));
  const { cell } = await build(crop(read(folder.at("a.asc")), { from: [0, 0], size: [2, 2] }));
  assertClose([cell[0] / 1e5 / Math.cos(7.9e6 / 6378137)], [1], 0.004);
});

Deno.test("a generated GeoTIFF gives GDAL its cell, and lies nowhere", needsGdal, async () => {
  using folder = scratch();
  for (const cell of [30, 0.0002]) {
    const data = Float32Array.from({ length: 64 }, (_, k) => k % 8 * cell);
    await write(heightmap({ width: 8, height: 8, cell, data }), folder.at(`${cell}.tif`));
  }
  const slopes = await python(
    `result = []
for name in args[1:]:
    path = f"{args[0]}/{name}"
    gdal.Translate(path + "-copy.tif", path + ".tif")
    gdal.Translate(path + "-half.tif", path + ".tif", width=4, height=4)
    gdal.Translate(path + "-part.tif", path + ".tif", srcWin=[2, 2, 4, 4])
    result.append(float(gdal.DEMProcessing("", path + ".tif", "slope", format="MEM").ReadAsArray()[4, 4]))`,
    folder.path,
    "30",
    "0.0002",
  );
  assertClose(slopes, [45, 45], 1e-3);
  for (const cell of [30, 0.0002]) {
    for (const [ending, times] of [["", 1], ["-copy", 1], ["-half", 2], ["-part", 1]]) {
      const map = await build(read(folder.at(`${cell}${ending}.tif`)));
      assertClose(map.cell, [cell * times, cell * times], cell * 1e-9, ending);
      assert.equal(ending === "-part" ? map.geo.crs : map.geo, undefined, ending);
    }
  }
});

Deno.test("a system may be named by its text, and a refusal says what to type", async () => {
  for (const name of ["EPSG:2229", "ESRI:103878", "4326"]) {
    const crs = await systemNamed(name);
    assert.ok(await sameSystem(await systemNamed(`\n${await textOfSystem(crs)}\n`), crs));
  }
  await assert.rejects(systemNamed('PROJCS["x"]'), /gives no ellipsoid/);
  await assert.rejects(systemNamed("EPSG:32633+5773"), /give EPSG:32633 alone/);
  await assert.rejects(systemNamed("IAU_2015:30135"), /gdalsrsinfo -o wkt1 '?IAU_2015:30135/);
  await assert.rejects(systemNamed("+proj=utm +zone=33"), /wkt1 '\+proj=utm \+zone=33'/);
  const text = await textOfSystem(await systemNamed("ESRI:104971"));
  const unnamed = await systemNamed(text.replace(/"[^"]*"/, '"unknown"'));
  await assert.rejects(
    conversionOf(unnamed, await systemNamed("ESRI:104905")),
    /from degrees on a sphere of 3396 km to .*Mars.*-t_srs 'GEOGCS\[/,
  );
});
