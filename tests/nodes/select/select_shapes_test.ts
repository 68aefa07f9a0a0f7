import assert from "node:assert/strict";
import {
  build,
  clip,
  constant,
  road,
  selectShapes,
  smoothBrush,
  smoothCurvature,
} from "../../../mod.ts";
import { assertClose, assertSameBits, mapOf, randomFrom, roughMap } from "../../support/maps.ts";
import { distanceToPiece, isInside, randomRing } from "../../support/rings.ts";

const areaOf = (ring) =>
  Math.abs(
    ring.reduce((sum, [x, y], k) => sum + x * ring.at(k - 1)[1] - y * ring.at(k - 1)[0], 0),
  ) /
  2;
const sum = (data) => data.reduce((total, value) => total + value, 0);
const maskOf = async (options, world) =>
  (await build(selectShapes(constant(), options), world)).data;

Deno.test("a polygon's mask has the polygon's area", async () => {
  const random = randomFrom(3);
  for (let round = 0; round < 30; round++) {
    const cell = [1 + random(), 1 + random()], centre = [30 + random(), 30 + random()];
    const polygon = randomRing(random, centre, 28, 6 + round), hole = randomRing(random, centre, 8);
    const mask = await maskOf({ shapes: [{ polygon, holes: [hole] }] }, { size: 60, cell });
    const area = areaOf(polygon) - areaOf(hole);
    assertClose([sum(mask) * cell[0] * cell[1]], [area], area / 2000);
  }
});

Deno.test("polygons that touch or overlap are selected as one", async () => {
  const box = (left, right) => ({ polygon: [[left, 2.5], [right, 2.5], [right, 9], [left, 9]] });
  assertSameBits(
    await maskOf({ shapes: [box(1.25, 6.3), box(6.3, 9.7), box(8.1, 14.5)] }, { size: 16 }),
    await maskOf({ shapes: [box(1.25, 14.5)] }, { size: 16 }),
  );
});

Deno.test("a line's mask has its width, and is at least a cell wide", async () => {
  for (const [width, expected] of [[7.3, 7.3], [2, 2], [undefined, 1]]) {
    const mask = await maskOf({ shapes: [{ line: [[-20, 5], [120, 47]] }], width }, { size: 100 });
    assertClose([sum(mask) / Math.hypot(100, 30)], [expected], 0.02);
  }
});

Deno.test("the mask of many shapes fades with the distance to the nearest", async () => {
  const random = randomFrom(8), [width, height] = [47, 31];
  for (const [cell, falloff] of [[[1, 1], 3], [[0.3, 4], 9]]) {
    const place = () => [(60 * random() - 6) * cell[0], (45 * random() - 6) * cell[1]];
    const pieces = Array.from({ length: 40 }, (_, k) => {
      const [x, y] = place(), to = k % 5 ? [x, y] : place();
      return { line: [[x, y], to], width: 6 * random() ** 3 };
    });
    const polygon = randomRing(random, place(), 9);
    const rim = polygon.map((corner, k) => ({ line: [corner, polygon.at(k - 1)], width: 0 }));
    const expected = mapOf(width, height, (i, j) => {
      const at = [(i + 0.5) * cell[0], (j + 0.5) * cell[1]];
      const gaps = [...pieces, ...rim].map((one) =>
        distanceToPiece(at, ...one.line) - one.width / 2
      );
      const t = Math.min(1, Math.max(0, 1 - Math.min(...gaps) / falloff));
      return isInside(at, polygon) ? 1 : t * t * (3 - 2 * t);
    });
    const shapes = [...pieces, { polygon }];
    const mask = await maskOf({ shapes, falloff }, { size: [width, height], cell });
    assertClose(mask, expected.data, 1e-6);
  }
});

Deno.test("clip keeps the cells whose centres are inside, bit for bit", async () => {
  const random = randomFrom(5), map = roughMap(40, 30, { cell: [2, 3], holes: 0.05 });
  for (let round = 0; round < 12; round++) {
    const rings = [0, 1].map(() => randomRing(random, [80 * random(), 90 * random()], 40));
    const invert = round % 3 === 0, shapes = rings.map((polygon) => ({ polygon }));
    const expected = mapOf(40, 30, (i, j) => {
      const inside = rings.some((ring) => isInside([2 * i + 1, 3 * j + 1.5], ring));
      return inside !== invert ? map.data[40 * j + i] : NaN;
    });
    assertClose((await build(clip(map, { shapes, invert }))).data, expected.data, 0);
  }
  await assert.rejects(
    build(clip(map, { shapes: [{ line: [[0, 0], [9, 9]] }] })),
    /^UsageError: clip: it takes polygons, and shape 1 is a line/,
  );
});

Deno.test("the brush is full inside a polygon, and leaves the cells beyond its reach", async () => {
  const map = roughMap(260, 230), polygon = [[9, 9], [240, 20], [230, 220], [20, 210]];
  const brushed = await build(smoothBrush(map, { shapes: [{ polygon }], width: 8 }));
  const smoothed = await build(smoothCurvature(map));
  brushed.data.forEach((h, k) => {
    const at = [k % 260 + 0.5, Math.floor(k / 260) + 0.5];
    const far = polygon.every((corner, n) => distanceToPiece(at, corner, polygon.at(n - 1)) > 4);
    if (isInside(at, polygon)) assertClose([h], [smoothed.data[k]], 1e-5);
    else if (far) assert.equal(h, map.data[k]);
  });
});

Deno.test("a crowded line's mask is that of its nearest piece", async () => {
  const random = randomFrom(2);
  const line = Array.from({ length: 900 }, () => [8 + 5 * random(), 9 + 3 * random()]);
  const expected = mapOf(20, 20, (i, j) => {
    const gaps = line.slice(1).map((end, k) => distanceToPiece([i + 0.5, j + 0.5], line[k], end));
    const t = Math.max(0, 1 - Math.min(...gaps) / 4);
    return t * t * (3 - 2 * t);
  });
  assertClose(await maskOf({ shapes: [{ line }], falloff: 4 }, { size: 20 }), expected.data, 1e-6);
});

Deno.test("built selects a road, or nothing until one is drawn", async () => {
  const paved = async (terrain) =>
    sum((await build(selectShapes(terrain, { built: "road" }), { size: 32 })).data);
  const shapes = [{ line: [[0, 16], [32, 16]], width: 6 }];
  assertClose([await paved(road(constant(), { shapes }))], [6 * 32], 1);
  assert.equal(await paved(road(constant(), { shapes: [] })), 0);
  await assert.rejects(paved(constant()), /no earlier step has built a road/);
});
