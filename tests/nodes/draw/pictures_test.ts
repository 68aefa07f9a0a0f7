import assert from "node:assert/strict";
import { build, normals, read, shade, splat, write } from "../../../mod.ts";
import { scaledAcross } from "../../../lib/io/formats/picture/scale.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { python } from "../../support/gdal.ts";
import { assertClose, mapOf, roughMap } from "../../support/maps.ts";
import { placed } from "./placed.ts";

const gdal = { ignore: lacks("gdal") };
const RADIANS = Math.PI / 180;

/** The pictures in a folder as GDAL sees them, by name. */
function picturesIn(folder) {
  return python(
    `import os, zlib
result = {}
for name in os.listdir(args[0]):
  if not name.endswith((".png", ".tif")): continue
  d = gdal.Open(os.path.join(args[0], name))
  last, system = d.GetRasterBand(d.RasterCount), d.GetSpatialRef()
  result[name] = {
    "size": [d.RasterXSize, d.RasterYSize], "pixels": zlib.crc32(d.ReadAsArray().tobytes()),
    "transform": d.GetGeoTransform(), "code": system and system.GetAuthorityCode(None),
    "alpha": last.GetColorInterpretation() == gdal.GCI_AlphaBand, "clear": last.GetNoDataValue() == 0,
  }`,
    folder.path,
  );
}

const namesIn = (folder) => [...Deno.readDirSync(folder.path)].map(({ name }) => name).sort();

Deno.test("a picture's GeoTIFF and PNG have the same pixels and place", gdal, async () => {
  using folder = scratch();
  const transform = [5e5, 2, 0, 5e6, 0, -2];
  const map = await placed(roughMap(420, 330, { holes: 0.01 }), "EPSG:32633", transform);
  const jobs = {
    colour: [shade, {}],
    grey: [shade, { palette: "grey" }],
    normals: [normals, {}],
    region: [normals, { region: { x: 10, y: 20, width: 30, height: 40 } }],
    splat: [splat, { layer: [map, roughMap(9, 9)] }],
    "layer{layer}": [splat, { layer: [map, roughMap(9, 9)] }],
    "tile{x}_{y}": [shade, { tileSize: 256 }],
  };
  // The second PNG replaces the first, and its companions.
  for (const ending of ["tif", "png", "png"]) {
    for (const [name, [output, options]] of Object.entries(jobs)) {
      await output(map, folder.at(`${name}.${ending}`), options);
    }
  }
  const seen = await picturesIn(folder), corners = { region: [10, 20], tile1_1: [256, 256] };
  for (const name of ["colour", "grey", "normals", "region", "splat", "layer1", "tile1_1"]) {
    const [png, tiff] = [seen[`${name}.png`], seen[`${name}.tif`]],
      [x, y] = corners[name] ?? [0, 0];
    assert.deepEqual(tiff, { ...png, alpha: png.alpha && name !== "splat" }, name);
    assert.deepEqual(tiff.transform, [5e5 + 2 * x, 2, 0, 5e6 - 2 * y, 0, -2], name);
    assert.equal(tiff.code, "32633");
  }
  assert.ok(seen["colour.tif"].alpha && seen["grey.tif"].clear && !seen["layer1.tif"].clear);
});

Deno.test(
  "only a whole PNG of shade takes true proportions, over the same ground",
  gdal,
  async () => {
    using folder = scratch();
    const map = await placed(roughMap(60, 40), "EPSG:4326", [8, 0.001, 0, 60.02, 0, -0.001]);
    await shade(map, folder.at("true.png"));
    await shade(map, folder.at("kept.png"), { keepGrid: true });
    await shade(map, folder.at("kept.tif"));
    await shade(map, folder.at("tile{x}_{y}.png"), { tileSize: 64 });
    await normals(map, folder.at("normals.png"));
    const wide = roughMap(20, 10, { cell: [3, 2] });
    await shade(wide, folder.at("wide.png"));
    await shade(wide, folder.at("wide.tif"));
    await write(wide, folder.at("heights.tif"));
    const seen = await picturesIn(folder);
    assert.deepEqual(seen["true.png"].size, [30, 40]);
    assertClose(seen["true.png"].transform, [8, 0.002, 0, 60.02, 0, -0.001], 1e-12);
    for (const name of ["kept.png", "kept.tif", "tile0_0.png", "normals.png"]) {
      assert.deepEqual(seen[name].size, [60, 40], name);
    }
    assert.deepEqual(seen["wide.png"].size, [30, 10]);
    assert.deepEqual(seen["wide.tif"].transform, seen["heights.tif"].transform);
  },
);

Deno.test("scaling keeps a ramp where it lies, and holes leave no rim", () => {
  for (const to of [43, 100]) {
    const ramp = Uint8Array.from({ length: 60 }, (_, i) => 4 * i + 2);
    const expected = Array.from({ length: to }, (_, i) => 240 * (i + 0.5) / to);
    assertClose(scaledAcross(ramp, 1, 60, to).slice(3, -3), expected.slice(3, -3), 0.6);
    for (const pixel of [[200], [9, 99, 199, 255]]) {
      const row = (length, step) =>
        Uint8Array.from(
          Array.from({ length }, (_, i) => pixel.map((v) => (i + 0.5) * step < 21 ? 0 : v)).flat(),
        );
      assert.deepEqual(scaledAcross(row(60, 1), pixel.length, 60, to), row(to, 60 / to));
    }
  }
});

Deno.test("an engine's textures, and pictures of no place, have no companions", async () => {
  using folder = scratch();
  const map = await placed(roughMap(33, 33), "EPSG:32633", [5e5, 2, 0, 5e6, 0, -2]);
  await normals(map, folder.at("engine.png"), { for: "unity" });
  await shade(map, folder.at("plain.png"));
  await shade(roughMap(9, 9), folder.at("plain.png"));
  assert.deepEqual(namesIn(folder), ["engine.png", "plain.png"]);
});

Deno.test("a world file that cannot be saved is refused before any picture is", async () => {
  using folder = scratch();
  const map = await placed(roughMap(9, 9), "EPSG:32633", [5e5, 2, 0, 5e6, 0, -2]);
  Deno.mkdirSync(folder.at("a.pgw"));
  await assert.rejects(shade(map, folder.at("a.png")), /a\.pgw/);
  assert.deepEqual(namesIn(folder), ["a.pgw"]);
});

Deno.test("light, shadows and occlusion follow cells that shrink to the north", async () => {
  // A wall from 70° to 40° N, under a sun in the west. Each row must be as on a map of its own cell.
  const [width, height] = [260, 300], step = 0.0002;
  const wall = (i) => Math.max(0, 1000 - 40 * Math.abs(i - 40));
  const options = { palette: "grey", azimuth: 270, altitude: 30, keepGrid: true };
  for (const more of [{}, { shadows: true }, { occlusion: true }]) {
    const rowsOf = async (map) =>
      (await build(read(await shade(map, { ...options, ...more })))).data;
    const all = await rowsOf(
      await placed(mapOf(width, height, wall), "EPSG:4326", [0, step, 0, 70, 0, -0.1]),
    );
    for (const j of [20, 280]) {
      const latitude = 70 - 0.1 * (j + 0.5),
        cell = [
          step * RADIANS * 6378137 * Math.cos(latitude * RADIANS) /
          Math.sqrt(1 - 0.00669438 * Math.sin(latitude * RADIANS) ** 2),
          11130,
        ];
      const own = await rowsOf(mapOf(width, height, wall, { cell }));
      const row = (data) => data.subarray(j * width, (j + 1) * width);
      assertClose(row(all), row(own), 3 / 255, `${Object.keys(more)} at ${latitude}°`);
    }
  }
});

Deno.test("tiles over a pole equal the whole, and every cell is lit", async () => {
  using folder = scratch();
  const options = { palette: "grey", shadows: true, occlusion: true, exaggeration: 3000 };
  for (
    const [name, transform] of [
      ["EPSG:4326", [-182, 4, 0, 92, 0, -4]],
      ["EPSG:3413", [-455e4, 1e5, 0, 23e5, 0, -1e5]],
    ]
  ) {
    const map = await placed(roughMap(91, 46), name, transform), stem = name.slice(5);
    const whole = await build(read(await shade(map, options)));
    assert.ok(whole.data.every((grey) => grey > 0));
    await shade(map, folder.at(`${stem}_{x}_{y}.png`), { ...options, tileSize: 37 });
    const tiles = await build(read(folder.at(`${stem}_{x}_{y}.png`)));
    assertClose(tiles.data, whole.data, 0, name);
  }
});
