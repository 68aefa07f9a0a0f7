import assert from "node:assert/strict";
import { clamp, flyby, noise } from "../../../../mod.ts";
import { assertClose, mapOf, ODD_SIZES, roughMap } from "../../../support/maps.ts";
import { pixelsOf } from "../pixels.ts";

const STILL = { page: [96, 54], frames: 1, format: "png" };
const cone = (i, j) => Math.max(120 - 12 * Math.hypot(i - 19.5, j - 19.5), -50);
const island = mapOf(40, 40, cone, { cell: 20 });
const still = async (map, options) =>
  pixelsOf(await flyby(map, { ...STILL, exaggeration: 1, ...options }));
const isBlue = ([red, green, blue]) => blue > green + 15 && green > red + 15;
const rowOf = ({ at }, y) => Array.from({ length: 96 }, (_, x) => at(x, y));

Deno.test("an island's sea has no edge, whether it is a level, a surface or holes", async () => {
  const water = mapOf(40, 40, (i, j) => cone(i, j) <= 0 ? 0 : NaN, { cell: 20 });
  const cutOut = mapOf(
    40,
    40,
    (i, j) =>
      cone(i, j) > -4 ? Math.max(cone(i, j), 1) / 4 + (cone(i, j) > 24 ? cone(i, j) - 24 : 0) : NaN,
    { cell: 20 },
  );
  for (const camera of ["orbit", "flight"]) {
    for (
      const [map, wet] of [[island, { seaLevel: 0 }], [island, { water }], [cutOut, {
        seaLevel: 0,
      }]]
    ) {
      const picture = await still(map, { camera, ...wet, pitch: camera === "flight" ? 11 : 15 });
      let land = 0;
      for (let y = 20; y < 54; y++) {
        const row = rowOf(picture, y);
        assert.ok(isBlue(row[0]) && isBlue(row[95]), `${camera}, row ${y}`);
        assertClose(row[0], picture.at(0, y - 1), 12);
        land += row.filter(([, green, blue]) => green > blue).length;
      }
      assert.ok(land > 60, camera);
    }
  }
});

Deno.test("the horizon is where a pinhole camera would see it, and the far sea has more sky", async () => {
  const { at } = await still(island, { camera: "flight", seaLevel: 0, pitch: 8, haze: 0 });
  const horizon = 27 - 54 / 0.73 * Math.tan(8 * Math.PI / 180);
  assert.ok(at(1, Math.floor(horizon) - 1)[0] > at(1, Math.ceil(horizon))[0] + 30);
  assert.ok(at(1, Math.ceil(horizon))[0] > at(1, 53)[0] + 30);
});

Deno.test("water hides the shape of its bed, and the camera stays above it", async () => {
  // Water this deep has one colour.
  const [level, rough] = [() => 0, (i, j) => 1e5 * Math.sin(i * j)].map((bed) =>
    mapOf(40, 40, (i, j) => j > 35 ? 30 : bed(i, j) - 1e6, { cell: 20 })
  );
  for (const camera of ["orbit", "flight"]) {
    const options = { camera, seaLevel: 0, altitude: 15 };
    const [a, b] = [await still(level, options), await still(rough, options)];
    for (let y = 0; y < 54; y += 3) assertClose(rowOf(a, y).flat(), rowOf(b, y).flat(), 3);
    assert.ok([5, 48, 90].some((x) => [30, 40, 53].some((y) => isBlue(a.at(x, y)))), camera);
  }
});

Deno.test("a river one cell wide is unbroken on a map that is finer than the frame", async () => {
  const ground = mapOf(300, 300, (_, j) => -0.05 * j);
  const water = mapOf(300, 300, (i, j) => i === 100 + (j >> 2) ? 1 - 0.05 * j : NaN);
  const [dry, wet] = await Promise.all(
    [{}, { water }].map((more) =>
      still(ground, { camera: "orbit", pitch: 60, palette: "red,red", ...more })
    ),
  );
  let rows = 0;
  for (let y = 0; y < 54; y++) {
    if ([-1, 0, 2].some((step) => !(dry.at(48, y + step)[1] < 60))) continue;
    assert.ok(rowOf(wet, y).some(([, , blue], x) => blue > dry.at(x, y)[2] + 10), `row ${y}`);
    rows++;
  }
  assert.ok(rows > 15);
});

Deno.test("layers follow the water's surface", async () => {
  const options = { ...STILL, size: 48 };
  assert.deepEqual(
    await flyby(noise(), { ...options, seaLevel: 0.5 }),
    await flyby(clamp(noise(), { min: 0.5 }), options),
  );
  await assert.rejects(flyby(island, { albedo: true }), /albedo needs the camera flight or orbit/);
});

Deno.test("the ground wears an albedo", async () => {
  const albedo = {
    preset: "none",
    layer: [mapOf(40, 40, () => 1, { cell: 20 })],
    colours: ["#f0f"],
  };
  for (const camera of ["orbit", "flight"]) {
    const [red, green, blue] = (await still(island, { camera, albedo })).at(48, 32);
    assert.ok(red > 2 * green && blue > 2 * green, camera);
  }
});

Deno.test("tiny maps take water that covers none, some or all of them", async () => {
  for (const [k, [width, height]] of ODD_SIZES.slice(0, 6).entries()) {
    const map = roughMap(width, height), seaLevel = [1e4, map.data[0], -1e4][k % 3];
    const options = { ...STILL, page: 16, camera: k % 2 ? "orbit" : "flight", seaLevel };
    const { at } = pixelsOf(await flyby(map, { ...options, water: map }));
    assert.ok(at(8, 12).some((byte) => byte > 20));
  }
});
