import assert from "node:assert/strict";
import {
  build,
  denoise,
  despike,
  selectAspect,
  selectCurvature,
  selectFlow,
  selectSlope,
  smoothCurvature,
  smoothGradient,
  talus,
} from "../../mod.ts";
import { describe, descriptionText } from "../../lib/cli/info.ts";
import { assertClose, assertSameBits, cut, mapOf, randomFrom } from "../support/maps.ts";
import { assertTilesMatch, inLeastMemory } from "../support/tiles.ts";
import { arc, DEGREE, ring, SYSTEMS, wideMap } from "../support/wide_maps.ts";

const [ONE, MIDDLE] = [{ threads: 1 }, arc(55 * DEGREE)];
const rising = (degrees) => ({ lat }) => Math.tan(degrees * DEGREE) * (arc(lat) - MIDDLE);
const inner = (map, rim = 1) =>
  cut(map, { x: rim, y: rim, width: map.width - 2 * rim, height: map.height - 2 * rim });

async function assertAllSelected(selection, label) {
  assert.equal(Math.min(...inner(await build(selection, ONE))), 1, label);
}

Deno.test("an even 10° from 40° to 70° N is 10° everywhere", async () => {
  const eastward = ({ lat, x }) => Math.tan(10 * DEGREE) * ring(lat) * x * DEGREE;
  const cases = Object.values(SYSTEMS).map((system) => [system, rising(10)]);
  for (const [system, heightAt] of [...cases, [SYSTEMS.degrees, eastward]]) {
    const map = await wideMap(system, heightAt);
    await assertAllSelected(selectSlope(map, { min: 9.97, max: 10.03, falloff: 0 }), system.code);
  }
});

Deno.test("a slope faces the way that it does on the ground, in skewed cells", async () => {
  // Off the central meridian, this rises due east only at the column where it is 0.
  for (const direction of [180, 225]) {
    const east = direction === 180 ? 0 : Math.tan(10 * DEGREE);
    const system = { ...SYSTEMS.degrees, box: [-0.1, 70, 0.1, 40] };
    const map = east
      ? await wideMap(system, (at) => rising(10)(at) + east * ring(at.lat) * at.x * DEGREE, 4)
      : await wideMap(SYSTEMS.sinusoidal, rising(10));
    await assertAllSelected(selectAspect(map, { direction, spread: 0.3, falloff: 0 }));
  }
});

Deno.test("smooth-gradient's threshold is the same angle everywhere", async () => {
  // Ridges that run north, with sides of 10°.
  const width = 2 / 48 * DEGREE;
  const ridges = ({ lat, i }) => i % 2 * Math.tan(10 * DEGREE) * ring(lat) * width;
  const steps = ({ lat, j }) => j % 2 * Math.tan(10 * DEGREE) * ring(lat) / 6378137 * 6.19e6 / 960;
  const maps = [
    await wideMap(SYSTEMS.degrees, ridges),
    await wideMap(SYSTEMS.mercator, steps, 8, 960),
  ];
  for (const map of maps) {
    assertSameBits((await build(smoothGradient(map, { threshold: 10.1 }), ONE)).data, map.data);
    const after = inner(await build(smoothGradient(map, { threshold: 9.9, iterations: 1 }), ONE));
    const before = inner(map), row = map.width - 2;
    for (let k = 0; k < after.length; k += 2 * row) {
      assert.notDeepEqual(after.slice(k, k + 2 * row), before.slice(k, k + 2 * row));
    }
  }
});

Deno.test("an even bend is the same bend everywhere", async () => {
  const radius = 5e4, bend = Math.tan(20 * DEGREE) / radius;
  const cases = [
    [{ ...SYSTEMS.degrees, box: [-4, 70, 4, 40] }, DEGREE],
    [{ ...SYSTEMS.mercator, box: [-4e5, 11.03e6, 4e5, 4.84e6] }, 1 / 6378137],
  ];
  for (const [system, radians] of cases) {
    // A ridge along a meridian, whose mean curvature is half of that across it.
    const ridge = ({ lat, x }) => -bend * (ring(lat) * x * radians) ** 2;
    const map = await wideMap(system, ridge, 96, 640);
    const over = async (min) =>
      inner(await build(selectCurvature(map, { radius, min, falloff: 0 }), ONE), 32);
    assert.equal(Math.min(...await over(18.5)), 1, system.code);
    assert.equal(Math.max(...await over(21.5)), 0, system.code);
  }
});

Deno.test("talus leaves slopes under its angle, and brings the rest to it", async () => {
  const degrees = { ...SYSTEMS.degrees, box: [0, 70, 25, 40] };
  for (const system of Object.values({ ...SYSTEMS, degrees })) {
    const gentle = await wideMap(system, rising(9.7), 24, 48);
    assertSameBits((await build(talus(gentle, { angle: 10 }), ONE)).data, gentle.data, system.code);
    const steep = await wideMap(system, rising(14), 24, 48);
    const settled = await build(talus(steep, { angle: 10 }), ONE);
    await assertAllSelected(selectSlope(settled, { min: 9, max: 10.5, falloff: 0 }), system.code);
    const mean = ({ data }) => data.reduce((a, b) => a + b) / data.length;
    assert.ok(Math.abs(mean(settled) - mean(steep)) < 0.1, system.code);
  }
});

Deno.test("at 70° N, repairs do what they do on a map whose cells are all of that size", async () => {
  const random = randomFrom(3);
  const heights = Array.from(
    { length: 40 * 32 },
    (_, k) =>
      400 * Math.abs(k % 40 % 14 - 7) + 300 * random() + (k % 61 === 0 ? 1e3 + 3e3 * random() : 0),
  );
  const heightAt = (i, j) => heights[j % 32 * 40 + i];
  const system = { ...SYSTEMS.degrees, box: [0, 70, 2, 40] };
  const wide = await wideMap(system, ({ i, j }) => heightAt(i, j), 40, 1024);
  const [north, middle] = [[ring(69.53 * DEGREE) * DEGREE / 20, 3268], wide.cell]
    .map((cell) => mapOf(40, 1024, heightAt, { cell }));
  const steps = [
    [denoise, { window: 5, maxChange: 500 }],
    [smoothCurvature, { threshold: 0.005, iterations: 2 }],
    [despike, {}],
  ];
  for (const [node, options] of steps) {
    const [found, ...others] = await Promise.all(
      [wide, north, middle].map(async (map) =>
        cut(await build(node(map, options), ONE), { x: 0, y: 8, width: 40, height: 16 })
      ),
    );
    const [near, far] = others.map((other) =>
      other.reduce((sum, height, k) => sum + Math.abs(height - found[k]), 0)
    );
    assert.ok(near < far / 10, `${node.definition.name}: ${near} against ${far}`);
  }
});

Deno.test("a river starts where it drains the same area, at any latitude", async () => {
  // Valleys that run east, each 16 rows wide.
  const valleys = ({ i, j }) => 100 * Math.abs(j % 16 - 8) - 5 * i;
  const map = await wideMap({ ...SYSTEMS.degrees, box: [0, 70, 60, 40] }, valleys, 256, 128);
  const min = 8e11, { data } = await build(selectFlow(map, { min }), ONE);
  for (const j of [8, 56, 120]) {
    const [north, south] = [j - 8, j + 8].map((row) => (70 - row * 30 / 128) * DEGREE);
    const column = (arc(north) - arc(south)) * ring((north + south) / 2) * 60 / 256 * DEGREE;
    const start = data.subarray(256 * j).findIndex((weight) => weight > 0.5);
    // Half of the weight is halfway, by ratio, from a fifth of `min`.
    const ratio = start * column / (min * Math.sqrt(0.2));
    assert.ok(ratio > 0.85 && ratio < 1.25, `${ratio} in row ${j}`);
  }
});

Deno.test("tiles, strips and threads give the same bytes where cells change", async () => {
  const steps = [
    [selectSlope, { min: 10 }],
    [selectAspect, {}],
    [selectCurvature, {}],
    [selectFlow, {}],
    [smoothGradient, { iterations: 12 }],
    [smoothCurvature, { threshold: 0.0005 }],
    [talus, { angle: 10, iterations: 12 }],
    [denoise, { window: 5, maxChange: 500 }],
    [despike, {}],
  ];
  const random = randomFrom(2);
  const rough = ({ i, j }) =>
    random() < 0.01
      ? NaN
      : 4e4 * Math.sin(i / 7) * Math.cos(j / 5) + 5e3 * random() + (random() < 0.003 ? 3e5 : 0);
  const map = await wideMap(SYSTEMS.sinusoidal, rough, 150, 70);
  for (const [node, options] of steps) {
    const terrain = node(map, options), { name } = node.definition;
    const whole = await build(terrain, ONE);
    assert.notDeepEqual(whole.data, map.data, name);
    assertSameBits((await build(terrain, { threads: 3 })).data, whole.data, name);
    const strips = await inLeastMemory((how) => build(terrain, { ...ONE, ...how }));
    assertSameBits(strips.data, whole.data, name);
    await assertTilesMatch(terrain, whole, { ...ONE, tileSize: 53 }, name);
  }
});

Deno.test("info gives the system, the bounds and the span of cells", async () => {
  const description = await describe(await wideMap(SYSTEMS.degrees, () => 0), ONE);
  const text = descriptionText({ ...description, file: "wide.tif" });
  assert.match(text, /system +EPSG:4326\nbounds +x -1 to 1, y 40 to 70\n/);
  const widths = [69.84375, 40.15625].map((lat) => ring(lat * DEGREE) * DEGREE / 24);
  assertClose(description.cellSpans[0], widths, 0.01);
});
