import assert from "node:assert/strict";
import { build, contours, read, selectShapes } from "../../../../mod.ts";
import { coursesOf } from "../../../../nodes/level/road/courses.ts";
import { lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";
import { mapOf, placed } from "../../../support/maps.ts";
import { PLAIN, shapesIn } from "../../../support/shapes.ts";

const crs = (name) => ({ crs: { type: "name", properties: { name } } });
const line = (coordinates, name) => ({ type: "LineString", coordinates, ...name && crs(name) });
const gridIn = (epsg, transform) => ({
  ...PLAIN,
  geo: { transform, crs: epsg && { geographic: epsg === 4326, epsg } },
});
const UTM = gridIn(32632, [500_000, 10, 0, 5_200_500, 0, -10]);
const IN_UTM = [[500_100, 5_200_400], [500_900, 5_200_100]],
  IN_DEGREES = [[9.001, 46.956], [9.01, 46.955]];
const route = (points) =>
  `<gpx><rte>${points.map(([x, y]) => `<rtept lon="${x}" lat="${y}"/>`).join("")}</rte></gpx>`;
const pointsOf = async (...given) =>
  (await shapesIn(...given)).features.map(({ points }) => points[0]);

Deno.test("polygons and tracks land where GDAL puts them", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const box = (w, s, e, n) => [[w, s], [e, s], [e, n], [w, n], [w, s]];
  // The map's system and transform, the file's system, and a ring in degrees.
  const cases = [
    [32632, [499e3, 30, 0, 5201e3, 0, -30], 4326, box(8.99, 46.95, 9.005, 46.958)],
    [32632, [499e3, 26, 15, 5201e3, 15, -26], 3857, box(8.995, 46.955, 9.01, 46.963)],
    [2227, [6e6, 100, 0, 2.11e6, 0, -100], 4326, box(-122.44, 37.765, -122.43, 37.772)],
    [4326, [8, 0.01, 0, 47, 0, -0.01], 32632, box(8.1, 46.6, 8.5, 46.9)],
    // Legs along parallels, which bend by several cells.
    [5070, [-2.4e6, 75e3, 0, 3.4e6, 0, -75e3], 4326, box(-120, 32, -75, 49)],
    [3413, [-3.2e6, 1e5, 0, 2.4e6, 0, -1e5], 4326, box(-170, 72, 100, 82)],
    [3857, [-2e7, 625e3, 0, 1.5e7, 0, -625e3], 4326, [[-150, -60], [140, -20], [10, 75], [
      -150,
      -60,
    ]]],
  ];
  const expected = await python(
    `
from osgeo import ogr, osr
def system(code):
    s = osr.SpatialReference(); s.ImportFromEPSG(code); s.SetAxisMappingStrategy(0); return s
result = []
for n, (code, transform, source, ring) in enumerate(json.loads(args[1])):
    at = lambda ending: f"{args[0]}/{n}.{ending}"
    d = gdal.GetDriverByName("GTiff").Create(at("tif"), 64, 48, 1, gdal.GDT_Float32)
    d.SetGeoTransform(transform); d.SetSpatialRef(system(code)); d = None
    shape = json.dumps({"type": "Polygon", "coordinates": [ring]})
    gdal.VectorTranslate(at("geojson"), shape, dstSRS=f"EPSG:{source}")
    gdal.VectorTranslate(at("gpx"), json.dumps({"type": "MultiPoint", "coordinates": ring}), options="-explodecollections")
    gdal.VectorTranslate(at("dense.geojson"), at("geojson"), options=f"-t_srs EPSG:{code} -segmentize {0.05 if source == 4326 else 100}")
    fine = gdal.GetDriverByName("MEM").Create("", 512, 384)
    fine.SetGeoTransform([v if k % 3 == 0 else v / 8 for k, v in enumerate(transform)]); fine.SetSpatialRef(system(code))
    gdal.Rasterize(fine, at("dense.geojson"), burnValues=[1])
    moved = osr.CoordinateTransformation(system(4326), system(code)).TransformPoints(ring)
    cells = [gdal.ApplyGeoTransform(gdal.InvGeoTransform(transform), x, y) for x, y, _ in moved]
    result.append([fine.ReadAsArray().reshape(48, 8, 64, 8).mean((1, 3)).ravel().tolist(), cells])`,
    folder.path,
    JSON.stringify(cases),
  );
  for (const [n, [shares, cells]] of expected.entries()) {
    const map = await build(
      selectShapes(read(folder.at(`${n}.tif`)), { shapes: folder.at(`${n}.geojson`) }),
    );
    assert.ok(shares.filter((share) => share === 1).length > 100, `case ${n} covers little`);
    const worst = Math.max(...shares.map((share, k) => Math.abs(share - map.data[k])));
    assert.ok(worst < 0.1, `case ${n}: a cell is off by ${worst}`);
    const grid = { width: 64, height: 48, cell: [1, 1], geo: map.geo };
    (await pointsOf(Deno.readFileSync(folder.at(`${n}.gpx`)), grid)).forEach(([[x, y]], k) =>
      assert.ok(
        Math.hypot(x - cells[k][0], y - cells[k][1]) < 1e-3,
        `case ${n}: ${[x, y]}, ${cells[k]}`,
      )
    );
  }
});

Deno.test("a system may be named in any usual way, or be left to be found", async () => {
  for (
    const name of [
      undefined,
      "EPSG:32632",
      "urn:ogc:def:crs:EPSG::32632",
      "urn:ogc:def:crs:EPSG:6.6:32632",
      "http://www.opengis.net/def/crs/EPSG/0/32632",
      "urn:ogc:def:crs,crs:EPSG::32632,crs:EPSG::5783",
    ]
  ) assert.deepEqual(await pointsOf(line(IN_UTM, name), UTM), [[[100, 100], [900, 400]]], name);
  const degrees = await pointsOf(line(IN_DEGREES), UTM);
  for (
    const given of [
      line(IN_DEGREES, "urn:ogc:def:crs:OGC:1.3:CRS84"),
      line(IN_DEGREES, "EPSG:4979"),
      route(IN_DEGREES),
    ]
  ) {
    assert.deepEqual(await pointsOf(given, UTM), degrees);
  }
  assert.match((await shapesIn(line(IN_UTM), UTM)).notes.join(), /to be in the map's EPSG:32632/);
  const unnamed = gridIn(undefined, UTM.geo.transform);
  assert.deepEqual(await pointsOf(line(IN_UTM, "EPSG:32632"), unnamed), [[[100, 100], [900, 400]]]);
});

Deno.test("a file that misses the map is told where each lies", async () => {
  const swapped = (points) => points.map(([x, y]) => [y, x]);
  const mixed = {
    type: "GeometryCollection",
    geometries: [line(IN_UTM, "EPSG:32632"), line(IN_UTM, "EPSG:32633")],
  };
  for (
    const [given, grid, message] of [
      [
        line([[2, 48], [3, 49]]),
        UTM,
        /feature 1 .* at x 2 to 3, y 48 to 49, and the map at x 500000 to 501000.* which is x 9 to 9.01/,
      ],
      [line(swapped(IN_DEGREES)), UTM, /swapped/],
      [line(swapped(IN_UTM)), UTM, /swapped/],
      [route(swapped(IN_DEGREES)), UTM, /route 1 .*swapped/],
      [line(IN_UTM, "EPSG:32633"), UTM, /in EPSG:32633, and .* may name the wrong one/],
      [line(IN_UTM, "urn:ogc:def:crs:OGC:1.3:CRS84"), UTM, /may name the wrong one/],
      [line([[10, 200], [900, 300]]), UTM, /GeoJSON is in map coordinates, but a list/],
      [
        line(IN_UTM, "EPSG:999999"),
        UTM,
        /feature 1 .* cannot be put on the map.*ogr2ogr -t_srs EPSG:32632/,
      ],
      [mixed, UTM, /feature 1 .* is in "EPSG:32633", but the rest/],
      [
        line([[0.001, 0.001], [0.002, 0.002]]),
        gridIn(3857, [-500, 10, 0, 250, 0, -10]),
        /both as WGS 84 and as EPSG:3857/,
      ],
      [line(IN_UTM, "EPSG:32632"), PLAIN, /feature 1 .* is in EPSG:32632.* has no place/],
      [
        line(IN_UTM),
        PLAIN,
        /misses the map.* x 0 to 1000, y 0 to 500, in metres from its top left/,
      ],
      [line(IN_DEGREES), PLAIN, /seems to be in degrees/],
      [route([[9, 46], [10, 47]]), PLAIN, /route 1 .* seems to be in degrees/],
      [{ type: "Point", coordinates: [9.00123, 46.95678] }, PLAIN, /seems to be in degrees/],
      [
        '<svg viewBox="0 0 2 1"><path d="M0 0H1"/></svg>',
        { ...PLAIN, endless: true },
        /endless world has no edges/,
      ],
    ]
  ) await assert.rejects(shapesIn(given, grid), message);
  for (const points of [[[10, 20], [12.5, 21]], [[5, 5], [5, 5]]]) {
    assert.deepEqual(await pointsOf(line(points)), [points]);
  }
  assert.deepEqual(await pointsOf(route([[10, 20], [300, 80]])), [[[10, 20], [300, 80]]]);
});

Deno.test("longitudes go round the globe", async () => {
  const world = gridIn(4326, [0, 3.6, 0, 90, 0, -3.6]),
    pacific = gridIn(4326, [175, 0.1, 0, 0, 0, -0.1]);
  assert.deepEqual(await pointsOf(line([[-90, 0], [-72, 0]]), world), [[[750, 250], [800, 250]]]);
  assert.deepEqual((await pointsOf(line([[-18, 0], [36, 0]]), world)).map(([[x]]) => x).sort(), [
    -50,
    950,
  ]);
  assert.deepEqual(
    await pointsOf(line([[181, -1], [182, -1]]), pacific),
    await pointsOf(line([[-179, -1], [-178, -1]]), pacific),
  );
  const uncut = { type: "Polygon", coordinates: [[[179, -1], [-179, -1], [179, -2], [179, -1]]] };
  await assert.rejects(shapesIn(uncut, pacific), /feature 1 .* steps from 179° to -179°/);
  const across = [[179, -1], [-179, -1]], mercator = gridIn(3857, [1.95e7, 1e4, 0, 0, 0, -1e4]);
  for (const given of [route(across), line(across)]) {
    assert.deepEqual(await pointsOf(given, pacific), [[[400, 100], [600, 100]]]);
    const [points] = await pointsOf(given, mercator);
    assert.deepEqual([points[0], points.at(-1)].map(([x]) => Math.round(x)), [426, 649]);
  }
});

Deno.test("the far side of the world does not fold onto the map", async () => {
  const box = (w, s, e, n) => [[[w, s], [e, s], [e, n], [w, n], [w, s]]];
  const map = placed(await build(mapOf(8, 8, () => 0, { cell: 10 })), UTM.geo.transform, 32632);
  const cover = async (...coordinates) =>
    new Set(
      (await build(selectShapes(map, { shapes: { type: "MultiPolygon", coordinates } }))).data,
    );
  assert.deepEqual(await cover(box(-180, -90, 180, 90)), new Set([1]));
  const around = [...box(-170, -80, 170, 85), ...box(8.9, 46.9, 9.1, 47)];
  assert.deepEqual(
    await cover(around, box(95, -10, 175, 60), box(-180, -90, 180, -60)),
    new Set([0]),
  );
});

Deno.test("contours read back onto the ground that they were drawn from", async () => {
  const slope = await build(mapOf(40, 20, (i, j) => i + 3 * j + 0.5, { cell: [5, 8] }));
  const transform = [500_000, 5, 0, 5_200_000, 0, -8];
  for (const map of [slope, placed(slope, transform, 32632), placed(slope, transform)]) {
    for (const format of ["geojson", "svg"]) {
      const file = await contours(map, { interval: 20, format });
      const { features, notes } = await shapesIn(file, {
        width: 40,
        height: 20,
        cell: [5, 8],
        geo: map.geo,
      });
      assert.deepEqual([features.length, notes], [4, []]);
      const inner = features.flatMap(({ points }) => points[0]).filter(([x, y]) =>
        x > 3 && x < 197 && y > 5 && y < 155
      );
      const levels = inner.map(([x, y]) => (x / 5 - 0.5 + 3 * (y / 8 - 0.5) + 0.5) / 20);
      assert.ok(
        levels.length > 0 && levels.every((level) => Math.abs(level - Math.round(level)) < 0.005),
        format,
      );
    }
  }
});

Deno.test("a leg that bends on the map keeps the corners that the file gave", async () => {
  const wide = gridIn(32632, [400_000, 2000, 0, 5_250_000, 0, -2000]);
  const [bent] = (await shapesIn(line([[8, 47], [10, 47]]), wide)).features, [path] = bent.paths;
  assert.ok(path.length > 8);
  assert.deepEqual([...bent.corners[0]], [...path.subarray(0, 4), ...path.subarray(-4)]);
  const lengths = [true, false].map((route) => coursesOf([bent], 6, route)[0].path.length);
  assert.deepEqual(lengths, [8, path.length]);
  assert.equal((await shapesIn(line(IN_DEGREES), UTM)).features[0].corners, undefined);
});
