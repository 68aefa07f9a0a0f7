import assert from "node:assert/strict";
import { monotoneCubic } from "../../../../nodes/shape/curve/monotone_cubic.ts";
import { randomFrom } from "../../../support/maps.ts";

Deno.test("a monotone cubic meets its points smoothly and never turns back between them", () => {
  const random = randomFrom(3);
  for (let trial = 0; trial < 200; trial++) {
    let x = 0;
    const points = Array.from(
      { length: 2 + trial % 6 },
      () => [x += 0.05 + random(), Math.round(6 * random())],
    );
    const at = monotoneCubic(points);
    assert.equal(at(-1), points[0][1]);
    assert.equal(at(99), points.at(-1)[1]);
    points.slice(1).forEach(([x1, y1], k) => {
      const [x0, y0] = points[k];
      assert.equal(at(x0), y0);
      for (let step = 0; step < 50; step++) {
        const rise = at(x0 + (x1 - x0) * (step + 1) / 50) - at(x0 + (x1 - x0) * step / 50);
        assert.ok(y1 === y0 ? rise === 0 : rise * (y1 - y0) >= -1e-12);
      }
      if (k > 0) assert.ok(Math.abs(at(x0 + 1e-7) + at(x0 - 1e-7) - 2 * y0) < 1e-9);
    });
  }
});
