import assert from "node:assert/strict";
import { build, read, reproject, write } from "../../../mod.ts";
import { groundCell } from "../../../lib/core/place/ground.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { python } from "../../support/gdal.ts";
import { assertSameBits, mapOf, placed, roughMap } from "../../support/maps.ts";

const hills = (width, height) =>
  mapOf(width, height, (i, j) => 50 * Math.sin(i * Math.PI / 30) * Math.cos(j / 11) + j);

/** A map whose cells are those that its place implies. */
async function onGround(map, transform, epsg) {
  const cell = await groundCell(placed(map, transform, epsg).geo, map.width, map.height);
  return placed({ ...map, cell }, transform, epsg);
}

const CASES = [
  [[10, 0.002, 0, 47, 0, -0.002], 4326, { crs: "utm" }],
  [[179.9, 0.002, 0, -17, 0, -0.002], 4326, { crs: "utm", cell: 90 }],
  [[6e5, 30, 0, 5e6, 0, -30], 32633, { crs: "EPSG:4326" }],
  [[6e5, 30, 0, 5e6, 0, -30], 32633, { crs: "EPSG:3857", cell: 65 }],
  [[6e5, 30, 0, 5e6, 0, -30], 32633, { crs: "EPSG:3035", cell: 22 }],
  [[-2e5, 500, 0, -2e6, 0, -500], 3413, { crs: "EPSG:32624" }],
];

Deno.test({
  name: "reproject covers the ground that gdalwarp does, with its heights",
  ignore: lacks("gdal"),
  async fn() {
    using folder = scratch();
    for (const [n, [transform, epsg, options]] of CASES.entries()) {
      await write(await onGround(hills(120, 100), transform, epsg), folder.at(`${n}.tif`));
      await write(reproject(read(folder.at(`${n}.tif`)), options), folder.at(`${n}-ours.tif`));
    }
    const results = await python(
      `result = []
for n in range(int(args[1])):
    ours = gdal.Open(f"{args[0]}/{n}-ours.tif")
    x, step, _, y, _, down = ours.GetGeoTransform()
    w, h = ours.RasterXSize, ours.RasterYSize
    wider = gdal.Warp("", f"{args[0]}/{n}.tif", format="MEM", dstSRS=ours.GetProjection(),
        outputBounds=[x - 3 * step, y + (h + 3) * down, x + (w + 3) * step, y - 3 * down],
        width=w + 6, height=h + 6, resampleAlg="cubic", errorThreshold=0, dstNodata=np.nan).ReadAsArray()
    a, b = np.pad(ours.ReadAsArray(), 3, constant_values=np.nan), wider
    inner = np.isfinite(b)
    for _ in range(3):
        inner &= np.roll(inner, 1, 0) & np.roll(inner, -1, 0) & np.roll(inner, 1, 1) & np.roll(inner, -1, 1)
    rows, columns = np.nonzero(np.isfinite(a))
    result.append([int((np.isnan(a) != np.isnan(b)).sum()), float(np.abs(a - b)[inner].max()),
        int(max(w - np.ptp(columns), h - np.ptp(rows)))])`,
      folder.path,
      `${CASES.length}`,
    );
    for (const [n, [holes, error, spare]] of results.entries()) {
      // Heights change by up to 5 m a cell, so this is under a tenth of a cell.
      assert.ok(holes <= 2 && error < 0.45 && spare <= 4, `case ${n}: ${results[n]}`);
    }
  },
});

Deno.test("utm takes the zone of the centre, and says so", async () => {
  for (const [west, north, zone, epsg] of [[10, 47, "32N", 32632], [179.95, -17, "1S", 32701]]) {
    const map = await onGround(hills(20, 20), [west, 0.01, 0, north, 0, -0.01], 4326);
    let notes;
    const { geo, cell } = await build(reproject(map, { crs: "utm", cell: 500 }), {
      onReport: ({ steps }) => notes = steps.at(-1).notes,
    });
    assert.deepEqual([geo.crs.epsg, cell, geo.transform[0] % 500], [epsg, [500, 500], 0]);
    assert.match(notes[0], new RegExp(`UTM zone ${zone}`));
  }
});

Deno.test("a world, a pole and the 180th meridian get the extents that they need", async () => {
  const extent = async (map, crs) => {
    const { width, height, data, geo: { transform: [x, step, , y, , down] } } = await build(
      reproject(map, { crs }),
    );
    return { box: [x, y + height * down, x + width * step, y], steps: [step, -down], data };
  };
  const assertNear = ({ box, steps }, expected) =>
    assert.ok(
      box.every((edge, k) => Math.abs(edge - expected[k]) <= 1.01 * steps[k % 2]),
      `${box}`,
    );
  const half = Math.PI * 6378137;
  const world = await extent(placed(hills(90, 45), [0, 4, 0, 90, 0, -4], 4326), "EPSG:3857");
  assertNear(world, [-half, -half, half, half]);
  assert.ok(!world.data.some(Number.isNaN));
  // The corners are 707 km from the pole.
  const pole = placed(hills(50, 50), [-5e5, 2e4, 0, 5e5, 0, -2e4], 3031);
  assertNear(await extent(pole, "EPSG:4326"), [-180, -90, 180, -83.5]);
  const fiji = placed(hills(50, 50), [19.9e6, 5e3, 0, 0, 0, -5e3], 3857);
  assertNear(await extent(fiji, "EPSG:4326"), [178.765, -2.245, 181.011, 0]);
});

Deno.test("a map that is in the system already keeps its bits", async () => {
  const map = placed(roughMap(30, 20, { holes: 0.1 }), [5e5, 1, 0, 5e6, 0, -1], 32633);
  assertSameBits((await build(reproject(map, { crs: "utm" }))).data, map.data);
});

Deno.test("what cannot be reprojected is refused with the reason", async () => {
  const map = hills(20, 20),
    degrees = (north, step) => placed(map, [0, step, 0, north, 0, -step], 4326);
  for (
    const [input, crs, reason] of [
      [map, "utm", /does not say where it lies/],
      [placed(map, [0, 1, 0, 0, 0, -1]), "utm", /does not name their system/],
      [degrees(40, 0.1), "EPSG:99999", /EPSG:99999/],
      [degrees(89, 0.1), "utm", /EPSG:3413/],
      [degrees(40, 4), "utm", /too wide/],
    ]
  ) await assert.rejects(build(reproject(input, { crs })), reason);
});
