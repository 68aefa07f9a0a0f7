import assert from "node:assert/strict";
import { inspect } from "../../../lib/jobs/inspect.ts";
import { apply } from "../../../lib/core/georeference.ts";
import { resized } from "../../../lib/core/grid.ts";
import { Heightmap } from "../../../lib/engine/heightmap.ts";
import { blur, build, crop, flip, levels, noise, resample, rotate, scale } from "../../../mod.ts";
import { assertClose, assertSameBits, cut, mapOf, roughMap } from "../../support/maps.ts";

const TRANSFORM = [500000, 10, 0, 4000000, 0, -20];
const placeOf = (map, k) =>
  apply(map.geo.transform, k % map.width + 0.5, Math.floor(k / map.width) + 0.5);

/** 8 × 6 cells, each of which holds its own index. */
function placed() {
  const geo = { transform: TRANSFORM, crs: { geographic: false, epsg: 32610 } };
  const data = Float32Array.from({ length: 48 }, (_, k) => k);
  return new Heightmap({ width: 8, height: 6, cell: [10, 20], geo }, data, false);
}

Deno.test("flip and rotate move cells as on paper", async () => {
  const map = mapOf(3, 2, (i, j) => 1 + i + 3 * j, { cell: [2, 5] });
  for (
    const [terrain, heights, cell] of [
      [flip(map), "456123", [2, 5]],
      [flip(map, { axis: "x" }), "321654", [2, 5]],
      [rotate(map), "415263", [5, 2]],
      [rotate(map, { angle: 180 }), "654321", [2, 5]],
      [rotate(map, { angle: -90 }), "362514", [5, 2]],
      [rotate(map, { angle: -360 }), "123456", [2, 5]],
    ]
  ) {
    const built = await build(terrain);
    assert.deepEqual([built.data.join(""), built.cell], [heights, cell]);
  }
});

Deno.test("a cell keeps its place on the earth through any two reshapers", async () => {
  const steps = [
    ...["x", "y"].map((axis) => (map) => flip(map, { axis })),
    ...[90, 180, 270].map((angle) => (map) => rotate(map, { angle })),
    (map) => crop(map, { from: [1, 2] }),
    (map) => crop(map, { from: [500020, 3999900], to: [500060, 3999960], units: "map" }),
  ];
  const map = placed();
  for (const first of steps.slice(0, -1)) {
    for (const second of steps) {
      const moved = await build(second(first(map)));
      moved.data.forEach((was, k) => assert.deepEqual(placeOf(moved, k), placeOf(map, was)));
    }
  }
  const { geo } = await build(resample(map, { size: [16, 3] }));
  assertClose(geo.transform, [500000, 5, 0, 4000000, 0, -40], 0);
});

Deno.test("crop takes the same cells in each unit", async () => {
  const expected = cut(placed(), { x: 2, y: 1, width: 4, height: 3 });
  for (
    const options of [
      { from: [2, 1], to: [6, 4] },
      { from: [6, 1], to: [2, 4] },
      { from: [2, 1], size: [4, 3] },
      { size: [4, 3] },
      { from: [21, 18], size: [40, 60], units: "metres" },
      { from: [500020, 3999920], to: [500061, 3999980], units: "map" },
    ]
  ) assertSameBits((await build(crop(placed(), options))).data, expected, JSON.stringify(options));
});

Deno.test("crop refuses a region that is off the map, and gives the bounds", async () => {
  const refuses = (options, message) => assert.rejects(build(crop(placed(), options)), message);
  await refuses({ size: 7 }, /outside the map; in cells, the map spans x 0 to 8 and y 0 to 6/);
  await refuses({ from: [90, 0], units: "metres" }, /outside.*x 0 to 80 and y 0 to 120/);
  await refuses({ from: [2, 2], to: [2, 5] }, /no whole cell/);
  const lonLat = { from: [-123, 36], to: [-122, 37], units: "map" };
  await refuses(lonLat, /x 500000 to 500080 and y 3999880 to 4000000/);
  await assert.rejects(build(crop(roughMap(4, 4), lonLat)), /no georeference/);
});

Deno.test("scale keeps slopes, and leaves the earth", async () => {
  const map = await build(scale(placed(), { extent: 30 }));
  assert.deepEqual([map.cell, map.geo, map.range], [[2.5, 5], undefined, [0, 47 / 4]]);
  assertSameBits(map.data, placed().data.map((height) => height / 4));

  const world = { size: 16, cell: 10, height: 80 };
  const model = await build(scale(noise(), { extent: 40 }), world);
  assert.equal(model.relative, false);
  assertClose(model.data, (await build(noise(), world)).data.map((height) => height * 20), 1e-5);
});

Deno.test("after a generator, another resolution gives that resolution's own detail", async () => {
  const world = { size: [40, 24], cell: 4, height: 50 };
  const fine = await build(noise(), { ...world, resolution: 80 });
  for (
    const [reshape, resolution] of [
      [(map) => flip(map), 80],
      [(map) => rotate(map), 48],
      [(map) => crop(map, { from: [16, 8], size: 64, units: "metres" }), 32],
      [(map) => scale(map, { extent: 10 }), 80],
    ]
  ) {
    const expected = await build(reshape(fine), { height: 50 });
    assertSameBits((await build(reshape(noise()), { ...world, resolution })).data, expected.data);
  }
});

Deno.test("reshapers work on any coarser grid, and with masks before and after", async () => {
  const world = { size: [40, 24], cell: 4 };
  const ramp = mapOf(40, 24, (i, j) => 3 * i - j, { cell: 4 });
  const half = mapOf(2, 1, (i) => i, { relative: true });
  for (
    const reshape of [
      (map) => flip(map),
      (map) => rotate(map),
      (map) => crop(map, { from: [3, 1], size: [31, 21] }),
      (map) => crop(map, { from: [9, 5], size: [120, 80], units: "metres" }),
      (map) => scale(map, { extent: 10 }),
    ]
  ) {
    const whole = await build(reshape(ramp));
    const { result } = await inspect(reshape(ramp), {}, async (input) => {
      const coarse = await input.on(resized(input.grid, 7));
      return [coarse.grid.width, (await coarse.statistics()).mean];
    });
    const mean = whole.data.reduce((a, b) => a + b) / whole.data.length;
    assertClose(result, [7, mean], 0.01 * mean);

    const before = blur(noise(), { mask: half });
    const turned = await build(reshape(before), world);
    const after = await build(levels(reshape(before), { gamma: 2, mask: half }), world);
    assert.equal(after.data[0], turned.data[0]);
    assert.notEqual(after.data.at(-1), turned.data.at(-1));
  }
});
