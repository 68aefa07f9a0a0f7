import assert from "node:assert/strict";
import { pathsOf } from "../../../../lib/core/shapes/path.ts";
import { featuresOf } from "../../../../lib/io/shapes/inline.ts";
import { assertClose, randomFrom } from "../../../support/maps.ts";

function pointsOf(shape, defaults) {
  const [path] = pathsOf(featuresOf([shape])[0], defaults);
  return Array.from({ length: path.length / 4 }, (_, n) => [...path.subarray(4 * n, 4 * n + 4)]);
}

Deno.test("a point takes its own value, its shape's, its neighbours' or the node's", () => {
  const line = [[0, 0], { x: 1, y: 0, width: 2 }, [2, 0], [2, 0], { x: 5, y: 0, width: 10 }];
  const widths = (shape) => pointsOf(shape, { width: 7 }).map((point) => point[2]);
  assert.deepEqual(widths({ line }), [2, 2, 4, 10]);
  assert.deepEqual(widths({ line, width: 3 }), [3, 2, 3, 10]);
  assert.deepEqual(widths({ line: [[0, 0], [1, 1]] }), [7, 7]);
  const polygon = [[0, 0], { x: 1, y: 0, width: 2 }, [1, 1], { x: 0, y: 1, width: 4 }, [0, 0]];
  assert.deepEqual(widths({ polygon }), [3, 2, 3, 4]);
});

Deno.test("a curve passes through its points, and its heights never overshoot", () => {
  const random = randomFrom(4);
  for (let round = 0; round < 50; round++) {
    const line = Array.from({ length: 6 }, () => (
      { x: 100 * random() ** 3, y: 100 * random(), height: Math.round(3 * random()) }
    ));
    let next = 0;
    for (const [x, y, , height] of pointsOf({ line, smooth: true })) {
      if (x === line[next].x && y === line[next].y) assert.equal(height, line[next++].height);
      else assert.ok((height - line[next - 1].height) * (height - line[next].height) <= 1e-12);
    }
    assert.equal(next, 6);
  }
});

Deno.test("a curve through points on a circle keeps to the circle", () => {
  const polygon = Array.from({ length: 12 }, (_, k) => k * Math.PI / 6)
    .map((angle) => [100 * Math.cos(angle), 100 * Math.sin(angle)]);
  for (const [x, y] of pointsOf({ polygon, smooth: true })) {
    assertClose([Math.hypot(x, y)], [100], 0.25);
  }
});
