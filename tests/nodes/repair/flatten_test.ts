import assert from "node:assert/strict";
import { fitGrade } from "../../../nodes/repair/flatten/grade.ts";
import { countStations } from "../../../nodes/repair/flatten/stations.ts";
import { build, flatten } from "../../../mod.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  randomFrom,
  roughMap,
} from "../../support/maps.ts";

const road = { points: [[0, 20.5], [300, 20.5]], radius: 3 };
const rowOf = (map, y) => cut(map, { x: 0, y, width: map.width, height: 1 });

Deno.test("a pad at a height is the formula written plainly, on cells of any shape", async () => {
  const map = roughMap(60, 40, { cell: [1.5, 2], holes: 0.05 });
  const strokes = [{ points: [[40, 41]], radius: 9 }];
  const { data, range } = await build(flatten(map, { strokes, height: 500, bank: 12 }));
  const expected = mapOf(60, 40, (i, j) => {
    const distance = Math.hypot((i + 0.5) * 1.5 - 40, (j + 0.5) * 2 - 41);
    const t = Math.min(Math.max((distance - 9) / 12, 0), 1);
    return 500 + (map.data[j * 60 + i] - 500) * (3 * t ** 2 - 2 * t ** 3);
  });
  assertClose(data, expected.data, 1e-4);
  assertSameBits(data.subarray(0, 600), map.data.subarray(0, 600));
  assert.equal(range[1], 500);
});

Deno.test("a pad lies at the mean height of its ground", async () => {
  const bowl = mapOf(64, 64, (i, j) => (i - 32) ** 2 + (j - 32) ** 2 + i);
  const map = await build(flatten(bowl, { strokes: [{ points: [[32.5, 32.5]], radius: 10 }] }));
  const pad = new Set(cut(map, { x: 25, y: 25, width: 15, height: 15 }));
  assert.equal(pad.size, 1);
  assert(Math.abs([...pad][0] - (10 ** 2 / 2 + 32)) < 2);
});

Deno.test("a road is level across, keeps its grade, and loses its bumps", async () => {
  const ground = mapOf(300, 41, (i, j) => 0.1 * i + 0.5 * j + Math.sin(i / 1.3));
  ground.data.fill(NaN, 20 * 300 + 100, 20 * 300 + 110);
  const map = await build(flatten(ground, { strokes: [road] }));
  const grade = mapOf(300, 1, (i) => 0.1 * i + 10).data;
  for (const y of [17, 19, 23]) {
    assertClose(rowOf(map, y), grade, 0.35, `row ${y}`);
    assertClose(rowOf(map, y).subarray(150, 270), grade.subarray(150, 270), 0.02, `row ${y}`);
  }
  for (const y of [11, 29]) assertSameBits(rowOf(map, y), rowOf(ground, y));
  assert.equal(map.data.filter(Number.isNaN).length, 10);
});

Deno.test("the inside of a bend has no step, which finer cells would not shrink", async () => {
  const strokes = [{ points: [[5, 10], [50, 80], [95, 10]], radius: 5 }];
  async function largestRise(side) {
    const slope = mapOf(side, side, (i) => 50 * i / side, { cell: [100 / side, 100 / side] });
    const { data } = await build(flatten(slope, { strokes }));
    return data.reduce((most, h, k) => Math.max(most, k % side && Math.abs(h - data[k - 1])), 0);
  }
  assert(await largestRise(400) < 0.3 * await largestRise(100));
});

Deno.test("strokes may run far off the map, or miss it", async () => {
  const slope = mapOf(40, 41, (_, j) => j);
  const far = { points: [[-1e9, 20.5], [1e9, 20.5]], radius: 3 };
  const map = await build(flatten(slope, { strokes: [far] }));
  assertClose(rowOf(map, 22), rowOf(slope, 20), 1e-4);
  let notes;
  const missed = await build(flatten(slope, { strokes: [{ points: [[900, 9]], radius: 3 }] }), {
    onReport: ({ steps }) => notes = steps.at(-1).notes,
  });
  assertSameBits(missed.data, slope.data);
  assert.match(notes.join(), /left out 1 stroke/);
});

Deno.test("a height in metres meets relative heights through the world's height", async () => {
  const image = mapOf(9, 9, () => 0.1, { relative: true, range: [0, 1] });
  const pad = flatten(image, { strokes: [{ points: [[4, 4]], radius: 2 }], height: 50 });
  assert.equal((await build(pad, { height: 200 })).data[40], 0.25);
});

Deno.test("a road of many points has the grade of the formula written plainly", async () => {
  const random = randomFrom(2), count = 3000, span = 40;
  const along = Float64Array.from({ length: count }, () => 200 * random()).sort();
  const ground = along.map((at) => 900 + 30 * Math.sin(at / 17) + random());
  const levels = ground.slice();
  await fitGrade(levels, along, span, async () => {});
  for (let own = 0; own < count; own += 37) {
    const weights = along.map((at, k) =>
      ((along[k + 1] ?? at) - (along[k - 1] ?? at)) *
      Math.max(0, 1 - ((at - along[own]) / span) ** 2) ** 2
    );
    const sum = (term) => weights.reduce((total, weight, k) => total + weight * term(k), 0);
    const [x, h] = [along, ground].map((values) => sum((k) => values[k]) / sum(() => 1));
    const slope = sum((k) => (along[k] - x) * (ground[k] - h)) / sum((k) => (along[k] - x) ** 2);
    assertClose([levels[own]], [h + slope * (along[own] - x)], 1e-7);
  }
});

Deno.test("a road has a few stations for each cell that it crosses, whatever their shape", async () => {
  const cell = [0.01, 10000], strokes = [{ points: [[0.1, 0], [0.5, 64e4]], radius: 0.05 }];
  const path = Float64Array.from(strokes[0].points.flatMap((point) => [...point, 0.1, NaN]));
  assert.ok(countStations(path, { width: 64, height: 64, cell }) < 10 * 128);
  const tilted = mapOf(64, 64, (i, j) => j + i % 2 / 100, { cell });
  const { data } = await build(flatten(tilted, { strokes }), { memory: "1M" });
  assertClose(data, tilted.data, 0.2);
});

Deno.test("strokes whose stations do not fit in memory are refused", async () => {
  const points = Array.from({ length: 2000 }, (_, k) => [k % 2 * 60, k % 3 * 20]);
  await assert.rejects(
    build(flatten(roughMap(60, 40), { strokes: [{ points, radius: 1 }] }), { memory: "1M" }),
    /flatten: its shapes are measured at [\d,]+ points.*give --memory/,
  );
});

Deno.test("flatten makes no hole, and loses no stroke, at its options' limits", async () => {
  const limits = [5e-324, 1e-9, 1e9];
  for (const cell of [[1e-6, 1e-6], [1, 1], [1e7, 1e-6]]) {
    const map = mapOf(9, 7, (i, j) => i * j % 3 ? 1e9 : -1e9, { cell });
    const on = (i, j) => [(i + 0.5) * cell[0], (j + 0.5) * cell[1]];
    for (const radius of limits) {
      const strokes = [[on(2, 2)], [on(0, 3), on(5, 3), on(6, 6)], [[-1e15, 0], on(1, 1), [
        1e15,
        1e15,
      ]]]
        .map((points) => ({ points, radius }));
      const each = limits.flatMap((value) => [{ smoothing: value }, { bank: value }]);
      for (const options of [...each, { bank: 0 }, { height: -1e9 }]) {
        const onReport = ({ steps }) => assert.doesNotMatch(`${steps.at(-1).notes}`, /left out/);
        const { data } = await build(flatten(map, { strokes, ...options }), { onReport });
        assert.ok(data.every(Number.isFinite), Deno.inspect({ cell, radius, options }));
      }
    }
  }
});

Deno.test("flatten builds the same from shapes as from strokes", async () => {
  const map = roughMap(70, 60), line = [[4, 8], [30, 30], [60, 34]];
  const strokes = [{ points: line, radius: 3 }, { points: [[50, 12]], radius: 5 }];
  const shapes = [{ line }, { point: [50, 12], width: 10 }];
  const [one, other] = [flatten(map, { strokes }), flatten(map, { shapes, width: 6 })];
  assertSameBits((await build(other)).data, (await build(one)).data);
});

Deno.test("a polygon is a pad at its ground's mean height, or at its own", async () => {
  const map = mapOf(80, 60, (i, j) => i + 0.5 + 2 * (j + 0.5));
  const polygon = [[20, 10], [60, 10], [60, 50], [20, 50]];
  const holes = [[[30, 20], [50, 20], [50, 40], [30, 40]]];
  for (const [height, level] of [[undefined, 100], [-7, -7]]) {
    const { data } = await build(flatten(map, { shapes: [{ polygon, holes, height }], bank: 4 }));
    data.forEach((h, k) => {
      const ring = Math.max(Math.abs(k % 80 + 0.5 - 40), Math.abs(Math.floor(k / 80) + 0.5 - 30));
      if (ring > 10 && ring < 20) assertClose([h], [level], 1e-4);
      if (ring > 10 && ring < 20) assert.equal(h, data[15 * 80 + 25]);
      if (ring > 24 || ring < 6) assert.equal(h, map.data[k]);
    });
  }
  const tilted = [{ x: 1, y: 1, height: 2 }, { x: 9, y: 1, height: 3 }, [5, 9]];
  await assert.rejects(
    build(flatten(map, { shapes: [{ name: "yard", polygon: tilted }] })),
    /a pad is level, but the points of shape 1 \("yard"\)/,
  );
});

Deno.test("a line takes the widths and heights of its points", async () => {
  const line = [{ x: 0, y: 20, width: 4, height: 10 }, [30, 20], {
    x: 100,
    y: 20,
    width: 24,
    height: 60,
  }];
  const { data } = await build(flatten(mapOf(100, 40, () => 0), { shapes: [{ line }], bank: 0 }));
  data.forEach((h, k) => {
    const x = k % 100 + 0.5, beyond = Math.abs(Math.floor(k / 100) + 0.5 - 20) - (2 + x / 10);
    if (beyond < 0) assertClose([h], [10 + x / 2], 1e-4);
    if (beyond > 0.2) assert.equal(h, 0);
  });
});
