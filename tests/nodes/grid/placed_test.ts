import assert from "node:assert/strict";
import {
  blend,
  build,
  clamp,
  crop,
  flip,
  pad,
  read,
  reproject,
  shade,
  write,
} from "../../../mod.ts";
import { compare, comparisonText } from "../../../lib/cli/compare.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { python } from "../../support/gdal.ts";
import { mapOf, placed } from "../../support/maps.ts";

const ramp = (width, height, cell) => mapOf(width, height, (i, j) => i + j / 100, { cell });
const near = (sides, expected, share = 0.01) =>
  assert.ok(sides.every((side) => Math.abs(side / expected - 1) < share), `${sides}`);
const UTM = [5e5, 100, 0, 6.65e6, 0, -100];

async function notesOf(terrain) {
  let notes;
  await build(terrain, { onReport: ({ steps }) => notes = steps.flatMap((one) => one.notes) });
  return notes.join("\n");
}

Deno.test("reprojecting to degrees keeps the detail along both axes", async () => {
  const north = placed(ramp(30, 20, 100), UTM, 32633), crs = "EPSG:4326";
  near((await build(reproject(north, { crs }))).cell, 100);
  near((await build(reproject(north, { crs, cell: 70 }))).cell, 70);
  const pole = placed(ramp(60, 50, 1028), [-3e4, 1e3, 0, 2.5e4, 0, -1e3], 3031);
  near((await build(reproject(pole, { crs, cell: 1000 }))).cell, 1000, 0.05);
  assert.ok((await build(reproject(pole, { crs }))).cell.every((side) => side < 1040));
});

Deno.test("reproject carries a given cell over, unless it has another shape", async () => {
  using folder = scratch();
  const file = folder.at("a.tif"), crs = "EPSG:4326";
  await write(placed(ramp(30, 20), UTM, 32633), file);
  near((await build(reproject(read(file, { cell: 30 }), { crs }))).cell, 30);
  near((await build(reproject(read(file, { cell: 30 }), { crs, cell: 45 }))).cell, 45);
  await assert.rejects(build(reproject(read(file, { cell: [30, 60] }), { crs })), /another shape/);
});

Deno.test("pad stops at a pole", async () => {
  const cap = placed(ramp(10, 10), [0, 1, 0, 90, 0, -1], 4326);
  await assert.rejects(build(pad(cap, { size: 12 })), /past a pole/);
  assert.equal((await build(pad(cap, { size: 12, align: "top" }))).height, 12);
});

Deno.test("crop wraps longitudes, but never takes the wrong way round", async () => {
  const cut = async (west, width, from, to) => {
    const map = placed(ramp(width, 4), [west, 1, 0, 2, 0, -1], 4326);
    const kept = await build(crop(map, { from: [from, 1], to: [to, -1], units: "map" }));
    return [kept.geo.transform[0], kept.width];
  };
  assert.deepEqual(await cut(170, 20, 178, -177), [178, 5]);
  assert.deepEqual(await cut(170, 20, -177, 178), [178, 5]);
  assert.deepEqual(await cut(0, 360, -80, -70), [280, 10]);
  assert.deepEqual(await cut(0, 360, 170, -170), [170, 20]);
  assert.deepEqual(await cut(-180, 360, 170, -170), [-170, 340]);
  await assert.rejects(cut(0, 360, -10, 10), /outside the map/);
  await assert.rejects(cut(0, 360, 10, -10), /outside the map/);
  await assert.rejects(cut(-180, 360, 170, 190), /outside the map/);
});

Deno.test("a picture keeps the shape of a projection, and of many latitudes", async () => {
  const north = placed(ramp(72, 18, [394e3, 556e3]), [-180, 5, 0, 90, 0, -5], 4326);
  for (const map of [north, reproject(north, { crs: "EPSG:8857" })]) {
    assert.equal(
      (await build(read(await shade(map), { channel: "red" }))).width,
      (await build(map)).width,
    );
  }
});

Deno.test("compare lays a map on another grid by its place, and says so", async () => {
  using folder = scratch();
  const files = ["a.tif", "b.tif"].map(folder.at), map = placed(ramp(30, 20), UTM, 32633);
  await write(map, files[0]);
  await write(flip(map), files[1]);
  const found = await compare(files.map((file) => read(file)), undefined, {});
  assert.deepEqual([found.laid, found.cells, found.changed], [true, 600, 0]);
  assert.match(comparisonText(found), /by its place/);
});

Deno.test("the report says what counts as full weight", async () => {
  using folder = scratch();
  const [dark, wide] = ["dark.pgm", "wide.tif"].map(folder.at), map = ramp(2, 2);
  Deno.writeFileSync(dark, new TextEncoder().encode("P5 2 2 255\n\0\x01\0\x01"));
  await write(mapOf(2, 2, (i) => 255 * i), wide);
  assert.match(await notesOf(clamp(map, { max: 0, mask: read(dark) })), /above 0.39%/);
  assert.match(await notesOf(clamp(map, { max: 0, mask: read(wide) })), /255, counts as full/);
  assert.match(await notesOf(blend(map, { mode: "multiply", with: read(wide) })), /up to 255/);
});

Deno.test({
  name: "a mask in a system of feet or of depths acts in full",
  ignore: lacks("gdal"),
  async fn() {
    using folder = scratch();
    await python(
      `for n, system in enumerate(["EPSG:2227", "EPSG:32633+5715"]):
    out = gdal.GetDriverByName("GTiff").Create(f"{args[0]}/{n}.tif", 2, 1)
    out.SetProjection(system)
    out.SetGeoTransform([5e5, 30, 0, 2e6, 0, -30])
    out.GetRasterBand(1).WriteArray(np.array([[0, 1]]))
    out = None
result = 0`,
      folder.path,
    );
    for (const name of ["0.tif", "1.tif"]) {
      const file = read(folder.at(name));
      assert.ok((await build(file)).data[1] < 0.31);
      for (const mask of [file, crop(file, { size: [2, 1] })]) {
        const { data } = await build(clamp(mapOf(2, 1, () => 100), { max: 0, mask }));
        assert.deepEqual([...data], [100, 0]);
      }
    }
  },
});
