import assert from "node:assert/strict";
import { build, smooth } from "../../../mod.ts";
import { assertClose, assertSameBits, mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";

function reflect(i, n) {
  return n > 1 ? n - 1 - Math.abs(Math.abs(i) % (2 * n - 2) - (n - 1)) : 0;
}

function plainSmooth({ width, height, cell, data }, { neighborhood, strength = 1, mode }) {
  const [rx, ry] = cell.map((size) => Math.max(1, Math.round(neighborhood / size)));
  return mapOf(width, height, (i, j) => {
    let sum = 0, count = 0;
    for (let y = j - ry; y <= j + ry; y++) {
      for (let x = i - rx; x <= i + rx; x++) {
        const outside = x < 0 || y < 0 || x >= width || y >= height;
        if ((x === i && y === j) || (outside && mode === "clamp")) continue;
        const neighbour = data[reflect(y, height) * width + reflect(x, width)];
        if (Number.isNaN(neighbour)) continue;
        sum += neighbour;
        count++;
      }
    }
    const own = data[j * width + i];
    return count ? own + strength * (sum / count - own) : own;
  }).data;
}

Deno.test("smooth agrees with its formula at any size, radius, cell and share of holes", async () => {
  for (const [width, height] of ODD_SIZES) {
    for (const [cell, holes] of [[1, 0], [[2, 5], 0.15], [[3, 1], 0.9]]) {
      const map = roughMap(width, height, { cell, holes });
      for (const mode of ["mirror", "clamp"]) {
        for (const [neighborhood, strength] of [[0.1, 1], [2, 0.3], [7, 1], [45, 0.8]]) {
          const options = { neighborhood, strength, mode };
          const label = JSON.stringify({ width, height, cell, ...options });
          assertClose(
            (await build(smooth(map, options))).data,
            plainSmooth(map, options),
            4e-6,
            label,
          );
        }
      }
    }
  }
});

Deno.test("smooth keeps its precision with a radius far larger than the map", async () => {
  const map = roughMap(3, 2, { cell: [1, 4] });
  const options = { neighborhood: 2100 };
  assertClose((await build(smooth(map, options))).data, plainSmooth(map, options), 4e-6);
  // Endless mirrors show the middle column twice as often as the outer ones.
  const mean = map.data.reduce((sum, height, k) => sum + height * (k % 3 === 1 ? 2 : 1), 0) / 8;
  assertClose((await build(smooth(map, { neighborhood: 1e30 }))).data, Array(6).fill(mean), 1e-5);
});

Deno.test("smooth changes nothing at strength 0, at neighborhood 0, or on level ground", async () => {
  const map = roughMap(9, 7, { holes: 0.1 });
  map.data[3] = -0;
  assertSameBits((await build(smooth(map, { strength: 0 }))).data, map.data);
  assertSameBits((await build(smooth(map, { neighborhood: 0 }))).data, map.data);
  const level = mapOf(9, 7, () => 0.3, { range: [0, 8000] });
  assertSameBits((await build(smooth(level, { neighborhood: 3 }))).data, level.data);
});

Deno.test("smooth reports how many cells changed, and by how much at most", async () => {
  let report;
  const spike = mapOf(9, 9, (i, j) => i === 4 && j === 4 ? 8 : 0);
  await build(smooth(spike), { threads: 2, onReport: ({ steps }) => report = steps[1] });
  assert.deepEqual([report.changed, report.largestChange], [9, 8]);
  assert.deepEqual(report.notes, ["changed 9 cells, by at most 8 m"]);
});
