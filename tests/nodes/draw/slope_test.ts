import assert from "node:assert/strict";
import { build, flip, read, rotate, slope, UsageError, write } from "../../../mod.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { python } from "../../support/gdal.ts";
import { assertClose, cut, mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";
import { placed } from "./placed.ts";

const gdal = { ignore: lacks("gdal") };
const DEGREES = 180 / Math.PI;

/** What `slope` measures, through a file that holds nothing else. */
async function measured(terrain, measure, options = {}) {
  using folder = scratch();
  await slope(terrain, folder.at("s.npy"), { measure, ...options });
  return new Float32Array(Deno.readFileSync(folder.at("s.npy")).slice(128).buffer);
}

function assertAll(values, expected, tolerance, label) {
  assertClose(values, values.map(() => expected), tolerance, label);
}

Deno.test("slope and aspect agree with gdaldem, in place and in degrees", gdal, async () => {
  using folder = scratch();
  const transform = [5e5, 2, 0, 5e6, 0, -2];
  const rough = roughMap(40, 31).data;
  const map = await placed(
    mapOf(40, 31, (i, j) => Math.max(rough[40 * j + i], 0)),
    "EPSG:32633",
    transform,
  );
  await write(map, folder.at("dem.tif"));
  for (const measure of ["slope", "aspect"]) {
    await slope(map, folder.at(`${measure}.tif`), { measure });
  }
  const results = await python(
    `result = []
for name in ["slope", "aspect"]:
  ours = gdal.Open(f"{args[0]}/{name}.tif")
  theirs = gdal.DEMProcessing("", f"{args[0]}/dem.tif", name, format="MEM")
  a, b = np.nan_to_num(ours.ReadAsArray(), nan=-9999)[1:-1, 1:-1], theirs.ReadAsArray()[1:-1, 1:-1]
  band = ours.GetRasterBand(1)
  result.append([float(abs(a - b).max()), int((b < 0).sum()), band.GetUnitType(), band.GetDescription(),
    ours.GetGeoTransform(), ours.GetSpatialRef().GetAuthorityCode(None)])`,
    folder.path,
  );
  for (const [k, [error, level, ...rest]] of results.entries()) {
    assert.ok(error < 0.01, `${error}`);
    assert.equal(level > 0, k === 1);
    assert.deepEqual(rest, ["degree", ["slope", "aspect"][k], transform, "32633"]);
  }
});

Deno.test("a plane has one slope and aspect, and no curvature, up to edges and holes", async () => {
  const height = (i, j) => i === 4 && j === 3 ? NaN : 0.75 * 2 * i - 0.5 * 3 * j;
  const plane = mapOf(9, 7, height, { cell: [2, 3] });
  const expected = {
    slope: Math.atan(Math.hypot(0.75, 0.5)) * DEGREES,
    aspect: 180 + Math.atan2(0.75, 0.5) * DEGREES,
    curvature: 0,
  };
  for (const [measure, value] of Object.entries(expected)) {
    assertClose(
      await measured(plane, measure),
      plane.data.map((h) => h * 0 + value),
      1e-4,
      measure,
    );
  }
  for (const [width, height] of ODD_SIZES) {
    assertAll(await measured(mapOf(width, height, () => 3), "slope"), 0, 0);
  }
});

Deno.test("a dome's curvature is positive, for each metre", async () => {
  const dome = mapOf(9, 7, (i, j) => -0.01 * (2 * i) ** 2 - 0.02 * (3 * j) ** 2, { cell: [2, 3] });
  const data = await measured(dome, "curvature");
  assertAll(cut({ width: 9, data }, { x: 1, y: 1, width: 7, height: 5 }), 0.06, 1e-5);
});

Deno.test("aspect is from the north of a placed map, however its grid lies", async () => {
  const falling = (east, north) => -0.3 * east - 0.1 * north;
  const expected = Math.atan2(0.3, 0.1) * DEGREES;
  const [cos, sin] = [Math.cos(0.5), Math.sin(0.5)];
  // The last system counts westward and southward.
  for (const [name, x, y, sign] of [["EPSG:32633", 5e5, 5e6, 1], ["EPSG:2053", 0, 29e5, -1]]) {
    for (
      const [a, b, c, d] of [[2, 0, 0, -3], [2, 0, 0, 3], [2 * cos, 3 * sin, 2 * sin, -3 * cos]]
    ) {
      const height = (i, j) => falling(sign * (a * i + b * j), sign * (c * i + d * j));
      const map = await placed(mapOf(6, 5, height), name, [x, a, b, y, c, d]);
      for (const terrain of [map, flip(map), rotate(map, { angle: 90 })]) {
        assertAll(await measured(terrain, "aspect"), expected, 0.01, `${name} ${[a, b, c, d]}`);
      }
    }
  }
});

Deno.test("an even 10° from 40° to 70° N reads as 10°", async () => {
  const transform = [0, 0.01, 0, 70, 0, -0.25];
  const metresPerColumn = (j) => {
    const latitude = (70 - 0.25 * (j + 0.5)) / DEGREES;
    const radius = 6378137 / Math.sqrt(1 - 0.00669438 * Math.sin(latitude) ** 2);
    return radius * Math.cos(latitude) * 0.01 / DEGREES;
  };
  const height = (i, j) => (i - 2) * metresPerColumn(j) * Math.tan(10 / DEGREES);
  assertAll(
    await measured(await placed(mapOf(5, 120, height), "EPSG:4326", transform), "slope"),
    10,
    0.04,
  );
});

Deno.test("a PNG says what its greys are, and reads back as a mask", async () => {
  const plane = mapOf(6, 5, (i) => i, { cell: [1, 1] });
  for (const [range, white, grey] of [[undefined, 90, 0.5], [[0, 60], 60, 0.75]]) {
    const png = await slope(plane, { range });
    assert.ok(new TextDecoder("latin1").decode(png).includes(`black is 0° and white ${white}°`));
    const back = await build(read(png));
    assert.ok(back.relative);
    assertAll(back.data, grey, 1e-4);
  }
  await assert.rejects(slope(plane, "s.r16"), /must end in \.tif, \.png, \.asc or \.npy/);
  await assert.rejects(slope(plane, "s.tif", { range: [0, 1] }), UsageError);
});

Deno.test("tiles of each measure equal the whole", async () => {
  using folder = scratch();
  const map = roughMap(40, 31, { holes: 0.03, cell: [2, 3] });
  for (const measure of ["slope", "aspect", "curvature"]) {
    const data = await measured(map, measure);
    await slope(map, folder.at(`${measure}_{x}_{y}.npy`), { measure, tileSize: 16 });
    const tile = Deno.readFileSync(folder.at(`${measure}_1_1.npy`)).slice(128);
    const area = { x: 16, y: 16, width: 16, height: 15 };
    assertClose(new Float32Array(tile.buffer), cut({ width: 40, data }, area), 0, measure);
  }
});
