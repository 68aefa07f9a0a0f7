import assert from "node:assert/strict";
import {
  build,
  noise,
  selectAspect,
  selectCurvature,
  selectHeight,
  selectSlope,
  write,
} from "../../../mod.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { python } from "../../support/gdal.ts";
import { assertClose, mapOf, roughMap } from "../../support/maps.ts";

const DEGREE = Math.PI / 180;
const cell = [2, 3];

function fade(beyond, falloff) {
  const t = Math.min(Math.max(1 - beyond / falloff, 0), 1);
  return 3 * t ** 2 - 2 * t ** 3;
}

/** An even slope that faces a compass direction, with a hole in it. */
function hillside(slope, facing) {
  const downhill = (i, j) => 2 * i * Math.sin(facing * DEGREE) - 3 * j * Math.cos(facing * DEGREE);
  const at = (i, j) => i === 4 && j === 4 ? NaN : -Math.tan(slope * DEGREE) * downhill(i, j);
  return mapOf(12, 10, at, { cell });
}

async function assertEverywhere(terrain, weight, world) {
  const { data, range, relative } = await build(terrain, world);
  assertClose(data, Array.from(data, (_, k) => k === 52 ? NaN : weight), 1e-3);
  assert.deepEqual([range, relative], [[0, 1], true]);
}

Deno.test("select-height is full between its limits, and fades beyond them", async () => {
  const map = roughMap(20, 20, { holes: 0.1 });
  const soft = await build(selectHeight(map, { min: 0, max: 10, falloff: 4 }));
  assertClose(soft.data, map.data.map((h) => fade(Math.max(-h, h - 10), 4)), 1e-6);
  const edge = mapOf(4, 1, (i) => [0.2, 0.3, 0.4, NaN][i]);
  assertClose((await build(selectHeight(edge, { max: 0.3, falloff: 0 }))).data, [1, 1, 0, NaN], 0);
  await assert.rejects(build(selectHeight(noise(), { min: 120 })), /heights are relative/);
});

Deno.test("select-slope sees true slopes, to the edge and round a hole", async () => {
  for (
    const [slope, weight] of [[0, 0], [19, 0], [25, 0.5], [31, 1], [44, 1], [50, 0.5], [70, 0]]
  ) {
    const options = { min: 30, max: 45, falloff: 10 };
    await assertEverywhere(selectSlope(hillside(slope, 3 * slope), options), weight);
  }
  await assertEverywhere(selectSlope(hillside(0, 0), { max: 10 }), 1);
});

Deno.test("select-slope agrees with gdaldem", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const map = roughMap(30, 20, { cell });
  await write(map, folder.at("a.asc"));
  const slopes = await python(
    'result = gdal.DEMProcessing("", args[0], "slope", format="MEM").ReadAsArray().ravel().tolist()',
    folder.at("a.asc"),
  );
  const { data } = await build(selectSlope(map, { min: 50, falloff: 40 }));
  const inside = (_, k) => slopes[k] >= 0;
  assertClose(data.filter(inside), slopes.filter(inside).map((s) => fade(50 - s, 40)), 1e-3);
});

Deno.test("select-aspect takes the compass direction that a slope faces", async () => {
  const options = { direction: 350, spread: 20, falloff: 40 };
  for (const [facing, weight] of [[350, 1], [5, 1], [30, 0.5], [310, 0.5], [90, 0], [170, 0]]) {
    await assertEverywhere(selectAspect(hillside(20, facing), options), weight);
  }
  await assertEverywhere(selectAspect(hillside(0, 0), { spread: 180 }), 0);
});

Deno.test("select-curvature finds the bend of a dome, and none in an even slope", async () => {
  const dome = mapOf(30, 20, (i, j) => -0.01 * ((2 * i - 20) ** 2 + (3 * j - 30) ** 2), { cell });
  const options = { radius: 9, min: 20 };
  const expected = fade(20 - Math.atan(0.02 * 9) / DEGREE, 20);
  assertClose([(await build(selectCurvature(dome, options))).data[315]], [expected], 1e-4);
  const hollows = await build(selectCurvature(dome, { ...options, shape: "concave" }));
  assert.ok(hollows.data.every((weight) => weight === 0));
  await assertEverywhere(selectCurvature(hillside(50, 70), options), 0);
});
