import assert from "node:assert/strict";
import { triangulate } from "../../../../nodes/draw/mesh/triangulate.ts";
import { roughMap } from "../../../support/maps.ts";

Deno.test("regions that share a column and keep their borders have the same edges on it", async () => {
  for (const holes of [0, 0.05]) {
    const { width, height, data } = roughMap(50, 40, { holes });
    for (let y = 0; y < height; y++) data.fill(y % 3, y * width + 20, y * width + 23);
    const seams = [];
    for (const [x, across] of [[2, 20], [21, 29]]) {
      const { cells, triangles } = await triangulate(
        { x: 0, y: 0, width, height, data },
        { x, y: 5, width: across, height: 30 },
        { maxError: 8, holes: holes > 0, keepBorder: true, breathe: async () => {} },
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
