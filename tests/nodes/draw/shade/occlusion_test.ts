import assert from "node:assert/strict";
import { sunAt } from "../../../../lib/render/hillshade.ts";
import { normalPixels } from "../../../../nodes/draw/normals/normal_map.ts";
import { colourTable, evenly } from "../../../../lib/render/palette/ramp.ts";
import { reliefPixels } from "../../../../nodes/draw/shade/relief.ts";
import { wetRow } from "../../../../nodes/draw/shade/sea.ts";
import { ambientOcclusionOf, distantOcclusionOf } from "../../../../nodes/draw/shade/occlusion.ts";
import { inspect } from "../../../../lib/jobs/inspect.ts";
import { grow } from "../../../../lib/core/grid.ts";
import { build, read } from "../../../../mod.ts";
import { assertClose, cut, mapOf, randomFrom, roughMap } from "../../../support/maps.ts";

const RADIANS = Math.PI / 180;
const tools = { parallel: (kernel, region, args) => [kernel.run(region, args)] };
const fieldOf = ({ width, height, data }) => ({ x: 0, y: 0, width, height, data });

async function survey(map, azimuth, altitude, options) {
  const lighting = { sun: sunAt(azimuth, altitude), slopes: map.cell.map((size) => 1 / size) };
  const { result: around } = await inspect(
    map,
    {},
    (input) => distantOcclusionOf(input, lighting, options, tools),
  );
  return {
    lighting,
    around,
    ...await ambientOcclusionOf(fieldOf(map), { field: fieldOf(map) }, around, tools),
  };
}

/** The angle up to the horizon, in degrees, by small steps over the ground. */
function march({ data, width, height, cell }, i, j, azimuth) {
  const [east, south] = [Math.sin(azimuth * RADIANS), -Math.cos(azimuth * RADIANS)];
  let slope = 0;
  for (let run = cell[0];; run += cell[0] / 2) {
    const x = i + run * east / cell[0], y = j + run * south / cell[1];
    if (x < 0 || y < 0 || x >= width - 1 || y >= height - 1) return Math.atan(slope) / RADIANS;
    const k = Math.floor(y) * width + Math.floor(x), u = x % 1, v = y % 1;
    const ground = (1 - v) * ((1 - u) * data[k] + u * data[k + 1]) +
      v * ((1 - u) * data[k + width] + u * data[k + width + 1]);
    slope = Math.max(slope, (ground - data[j * width + i]) / run);
  }
}

/** 300 × 220 cells of 10 × 14 m, from a file, so that the bounds below do not follow a generator. */
const range = await build(read(new URL("../../../fixtures/0.1.0/mountains.png", import.meta.url)));

Deno.test("a wall's shadow is as long as its height says, near and far", async () => {
  for (
    const [width, thickness, tall, altitude] of [[99, 1, 60, 45], [700, 1, 400, 30], [
      2500,
      12,
      900,
      40,
    ]]
  ) {
    const wall = mapOf(width, 5, (i) => i > 20 - thickness && i <= 20 ? tall : 0, { cell: [2, 2] });
    const { sun } = await survey(wall, 270, altitude, { shadows: true });
    const row = sun.data.subarray(2 * width, 3 * width);
    const end = (angle) => 20 + tall / 2 / Math.tan(angle * RADIANS);
    assertClose(
      [row.findLastIndex((share) => share > 0.5)],
      [end(altitude)],
      1 + 0.02 * end(altitude),
    );
    assert.ok(row.subarray(22, end(altitude + 2.5) - 4).every((share) => share === 1));
    assert.ok(row.subarray(end(altitude - 2.5) + 4).every((share) => share === 0));
    assert.ok(row.subarray(0, 19).every((share) => share === 0));
  }
});

Deno.test("shadows agree with marching a ray, from any side", async () => {
  const random = randomFrom(1);
  for (const [azimuth, altitude] of [[0, 20], [37, 8], [101, 30], [225, 15], [290, 5], [333, 25]]) {
    const { sun } = await survey(range, azimuth, altitude, { shadows: true });
    let wrong = 0, dark = 0;
    for (let n = 0; n < 1500; n++) {
      const i = 1 + Math.floor(random() * 297), j = 1 + Math.floor(random() * 217);
      const over = march(range, i, j, azimuth) - altitude;
      if (over > 0) dark++;
      if (Math.abs(over) > 2.5 && over > 0 !== sun.data[j * 300 + i] > 0.5) wrong++;
    }
    assert.ok(dark > 150 && wrong < 30, `${wrong} wrong and ${dark} dark at ${azimuth}°`);
  }
});

Deno.test("occlusion agrees with the sky that marching rays see", async () => {
  const { sky } = await survey(range, 0, 45, { occlusion: true });
  const random = randomFrom(2);
  let error = 0;
  for (let n = 0; n < 200; n++) {
    const i = 1 + Math.floor(random() * 297), j = 1 + Math.floor(random() * 217);
    let hidden = 0;
    for (let way = 0; way < 360; way += 15) {
      hidden += Math.sin(march(range, i, j, way) * RADIANS) / 24;
    }
    error += Math.abs(sky.data[j * 300 + i] - hidden) / 200;
  }
  // Far ground is blurred, which lowers sharp crests. Less blur would be closer, but shows spokes.
  assert.ok(error < 0.06, `the mean error is ${error}`);
});

Deno.test("on a map that is wider than its overview, far mountains still hide the sky", async () => {
  const map = mapOf(1401, 41, (i) => 400 * Math.exp(-(((i - 700) / 150) ** 2)), { cell: [1, 30] });
  const { sky } = await survey(map, 0, 45, { occlusion: true });
  for (const i of [400, 480, 920, 1000]) {
    let hidden = 0;
    for (let way = 0; way < 360; way += 45) {
      const azimuth = Math.atan2(Math.sin(way * RADIANS), 30 * Math.cos(way * RADIANS)) / RADIANS;
      hidden += Math.sin(march(map, i, 20, azimuth) * RADIANS) / 8;
    }
    assertClose([sky.data[20 * 1401 + i]], [hidden], 0.03);
  }
});

Deno.test("level ground, a sunken wall and a sun overhead hide nothing", async () => {
  const wall = mapOf(30, 20, (i, j) => j === 3 ? NaN : i === 9 ? 40 : 0);
  const sunken = await survey(wall, 250, 0, { shadows: true, occlusion: true, seaLevel: 50 });
  const overhead = await survey(wall, 250, 90, { shadows: true });
  assert.ok([sunken.sun, sunken.sky].every(({ data }) => data.every((share) => share === 0)));
  assert.ok(overhead.sun.data.every((share) => share < 1e-9));
});

Deno.test("a straight shore covers each cell by the share that is under water", () => {
  const beach = fieldOf(mapOf(5, 3, (i) => 10 * i)), shares = new Float32Array(5);
  for (
    const [level, expected] of [[22, [1, 1, 0.7, 0, 0]], [17, [1, 1, 0.2, 0, 0]], [0, [
      1,
      0,
      0,
      0,
      0,
    ]]]
  ) {
    wetRow(shares, beach, 0, 1, level);
    assertClose(shares, expected, 1e-6);
  }
});

Deno.test("any region, drawn from the cells in its reach, equals the whole picture", async () => {
  const random = randomFrom(3), below = (limit) => Math.floor(random() * limit);
  const map = roughMap(470, 400, { holes: 0.01, cell: [2, 3] });
  const whole = fieldOf(map), level = map.data[7];
  const tint = { table: colourTable(evenly(0x204080, 0xffeedd), 64), span: map.range };
  const layout = { ...whole, depth: 8, channels: 4 };
  for (const [azimuth, shadows] of [[20, true], [135, true], [250, true], [0, false]]) {
    const { lighting, around } = await survey(map, azimuth, 4, {
      shadows,
      occlusion: true,
      seaLevel: level,
    });
    const draw = async (region) => {
      const covered = grow(region, [around.reach, around.reach], map);
      const field = { ...covered, data: Float32Array.from(cut(map, covered)) };
      const ambient = await ambientOcclusionOf(region, { field }, around, tools);
      return [
        reliefPixels(region, { field, layout, lighting, tint, sea: { level, tint }, ambient }),
        normalPixels(region, { field, slopes: lighting.slopes, greenSouth: 1 }),
      ];
    };
    const pictures = await draw(whole);
    for (let n = 0; n < 5; n++) {
      const x = n ? below(410) : 410, y = n ? below(350) : 0;
      (await draw({ x, y, width: 60, height: 50 })).forEach((pixels, k) => {
        const bytes = 4 - k, region = { x: bytes * x, y, width: bytes * 60, height: 50 };
        assertClose(pixels, cut({ width: bytes * 470, data: pictures[k] }, region), 0);
      });
    }
  }
});
