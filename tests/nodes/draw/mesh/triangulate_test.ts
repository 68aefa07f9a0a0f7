import assert from "node:assert/strict";
import { triangulate } from "../../../../nodes/draw/mesh/triangulate.ts";
import Delatin from "npm:delatin@0.2.0";
import { mesh } from "../../../../mod.ts";
import { blocksOf } from "../../../../nodes/draw/mesh/blocks.ts";
import { assertClose, mapOf, randomFrom, roughMap } from "../../../support/maps.ts";
import { assertSolid, cross, drape, minus, readStl } from "./inspect.ts";

const tools = {
  breathe: async () => {},
  parallel: (kernel, region, args) =>
    Array.from({ length: region.height }, (_, y) => kernel.run({ ...region, y, height: 1 }, args)),
};

Deno.test("regions that share a column and keep their borders have the same edges on it", async () => {
  for (const holes of [0, 0.05]) {
    const { width, height, data } = roughMap(50, 40, { holes });
    for (let y = 0; y < height; y++) data.fill(y % 3, y * width + 20, y * width + 23);
    const seams = [];
    for (const [x, across] of [[2, 20], [21, 29]]) {
      const { cells, triangles } = await triangulate(
        { x: 0, y: 0, width, height, data },
        { x, y: 5, width: across, height: 30 },
        { maxError: 8, holes: holes > 0, keepBorder: true, ...tools },
      );
      const edges = [...triangles].map((from, k) => [from, triangles[k % 3 === 2 ? k - 2 : k + 1]])
        .filter((ends) => ends.every((vertex) => cells[2 * vertex] === 21))
        .map((ends) => ends.map((vertex) => cells[2 * vertex + 1]).sort((a, b) => a - b));
      seams.push(edges.sort(([a], [b]) => a - b));
      assert.ok(cells.length / 2 < across * 30 * 0.6, "the inside is still simplified");
    }
    const steps = Array.from({ length: 29 }, (_, k) => [5 + k, 6 + k]);
    assert.deepEqual(seams, [steps, steps]);
  }
});

/** Rough ground with a level plain, a cliff beside a cut and, if asked, holes that lie across cuts. */
function blockyMap(seed, holes) {
  const random = randomFrom(seed);
  return mapOf(194, 150, (i, j) => {
    const isHole = Math.hypot(i - 64, j - 64) < 9 || i === 65 && j > 100 || random() < 0.002;
    if (holes && isHole) return NaN;
    return j > 120 ? (i > 65 ? 30 : 0) : 20 * Math.sin(i / 17) * Math.cos(j / 13) + 6 * random();
  });
}

Deno.test("blocks join into one sheet with no crack, within the bound at every cell", async () => {
  for (const [seed, holes, keepBorder] of [[1, false, false], [2, true, false], [3, true, true]]) {
    const { width, height, data } = blockyMap(seed, holes), maxError = 0.5;
    const field = { x: 0, y: 0, width, height, data };
    const blocks = await blocksOf({ field, region: field, maxError }, tools.breathe);
    assert.ok(blocks.length > 2, `${blocks.length} blocks`);
    const how = { maxError, holes, keepBorder, ...tools };
    const { cells, triangles, normals } = await triangulate(field, field, how);
    const cellOf = (n) => cells[2 * n + 1] * width + cells[2 * n];
    const points = Array.from(
      { length: cells.length / 2 },
      (_, n) => [cells[2 * n], cells[2 * n + 1], data[cellOf(n)]],
    );
    assert.equal(new Set(points.map((_, n) => cellOf(n))).size, points.length);

    const faces = [], edges = new Set(), sums = new Float64Array(normals.length);
    for (let k = 0; k < triangles.length; k += 3) {
      const face = [...triangles.subarray(k, k + 3)], [a, b, c] = face.map((n) => points[n]);
      const [x, z, y] = cross(minus(c, a), minus(b, a));
      faces.push([a, b, c]);
      face.forEach((n, corner) => {
        edges.add(n * points.length + face[(corner + 1) % 3]);
        sums[3 * n] += x, sums[3 * n + 1] += y, sums[3 * n + 2] += z;
      });
    }
    assertClose(normals, sums, 0.01);

    // An edge with one face lies on the map's border, or on a square with a hole.
    const holesIn = (k) => [0, 1, width, width + 1].filter((step) => isNaN(data[k + step])).length;
    for (const edge of edges) {
      const from = Math.floor(edge / points.length), to = edge % points.length;
      if (edges.has(to * points.length + from)) continue;
      const [[x, y], [i, j]] = [points[from], points[to]];
      if (x === i && x % (width - 1) === 0 || y === j && y % (height - 1) === 0) continue;
      const k = Math.min(y, j) * width + Math.min(x, i), other = x === i ? k - 1 : k - width;
      assert.ok(
        Math.hypot(x - i, y - j) < 2 && holesIn(k) + holesIn(other) > 0,
        `open at ${x}, ${y}`,
      );
    }
    const { heights, area } = drape(faces, field);
    let ground = 0;
    heights.forEach((over, k) => {
      assert.ok(over.every((z) => Math.abs(z - data[k]) <= maxError + 1e-9), `cell ${k}`);
      if (k % width < width - 1 && k < (height - 1) * width) ground += [1, 0.5][holesIn(k)] ?? 0;
    });
    assert.equal(area, ground);
  }
});

Deno.test("blocks add few triangles, and simple ground is not cut", async () => {
  const { width, height, data } = blockyMap(4, false), field = { x: 0, y: 0, width, height, data };
  const plain = new Delatin(data, width, height);
  plain.run(1);
  const { triangles } = await triangulate(field, field, { maxError: 1, holes: false, ...tools });
  assert.ok(triangles.length < 1.02 * plain.triangles.length);
  data.forEach((_, k) => data[k] = k);
  const plane = await triangulate(field, field, { maxError: 1e-6, holes: false, ...tools });
  assert.equal(plane.triangles.length, 6);
});

Deno.test("blocks stop at their budget, and give the same file on any threads", async () => {
  const map = blockyMap(5, true), { width, height, data } = map;
  const field = { x: 0, y: 0, width, height, data };
  const budget = { most: 1000, take: (triangles) => assert.fail(`no room for ${triangles}`) };
  const how = { maxError: 0.5, holes: true, budget, ...tools };
  await assert.rejects(triangulate(field, field, how), /no room for 1001/);
  const options = { maxError: 0.5, seaLevel: 3 };
  const [one, three] = [
    await mesh(map, { ...options, threads: 1 }),
    await mesh(map, { ...options, threads: 3 }),
  ];
  assert.deepEqual(one, three);
});

Deno.test("a print with holes and water across blocks is watertight, whole and in part", async () => {
  const map = blockyMap(6, true), options = { maxError: 1, seaLevel: -8, base: 2, format: "stl" };
  const field = { x: 0, y: 0, width: map.width, height: map.height, data: map.data };
  assert.ok((await blocksOf({ field, region: field, maxError: 1 }, tools.breathe)).length > 1);
  for (const region of [undefined, { x: 20, y: 10, width: 170, height: 105 }]) {
    assertSolid(readStl(await mesh(map, { ...options, region })), region ? "part" : "whole");
  }
});
