import assert from "node:assert/strict";
import { PointNoise } from "../../../lib/algorithms/noise.ts";
import { randomFrom } from "../../support/maps.ts";

Deno.test("point noise gives its true slope", () => {
  const random = randomFrom(1), noise = new PointNoise(7, 2), step = 1e-6;
  for (let trial = 0; trial < 200; trial++) {
    const x = 20 * random() - 10, y = 20 * random() - 10;
    const height = noise.at(x, y), { slopeX, slopeY } = noise;
    assert.ok(Math.abs((noise.at(x + step, y) - height) / step - slopeX) < 1e-4);
    assert.ok(Math.abs((noise.at(x, y + step) - height) / step - slopeY) < 1e-4);
  }
});
