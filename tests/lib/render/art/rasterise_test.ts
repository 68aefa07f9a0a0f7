import assert from "node:assert/strict";
import { randomFrom } from "../../../support/maps.ts";
import { rasterise } from "./scenes.ts";

const reds = (size, shape) =>
  rasterise({ size, background: 0, shapes: [{ paint: 0xff0000, ...shape }] })
    .filter((_, k) => k % 3 === 0);

Deno.test("a pixel takes the share of it that a triangle covers, on and off the page", () => {
  const random = randomFrom(1), [width, height, fine] = [19, 11, 24];
  for (let round = 0; round < 40; round++) {
    const path = Array.from({ length: 6 }, () => 36 * random() - 9);
    const side = (k, x, y) =>
      (path[(k + 2) % 6] - path[k]) * (y - path[k + 1]) >
        (path[(k + 3) % 6] - path[k + 1]) * (x - path[k]);
    reds([width, height], { paths: [path] }).forEach((red, at) => {
      let inside = 0;
      for (let k = 0; k < fine * fine; k++) {
        const x = at % width + (k % fine + 0.5) / fine;
        const y = Math.floor(at / width) + (k + 0.5) / fine / fine;
        if (side(0, x, y) === side(2, x, y) && side(2, x, y) === side(4, x, y)) inside++;
      }
      assert.ok(Math.abs(red / 255 - inside / fine / fine) < 0.03, `${path} at ${at}`);
    });
  }
});

Deno.test("a speck is as faint as its area", () => {
  const [red] = reds([1, 1], { paths: [[0.5, 0.5, 0.51, 0.5]], stroke: 0.3 });
  assert.ok(Math.abs(red / 255 - Math.PI * 0.15 ** 2) < 0.01, `${red}`);
});

Deno.test("a stroke lays down its own area of ink, across strips too", () => {
  for (const stroke of [0.3, 1, 2.5, 12]) {
    const ink = reds([1000, 400], { paths: [[100, 30, 300, 180, 540, 360]], stroke })
      .reduce((sum, red) => sum + red / 255, 0);
    const area = 550 * stroke + Math.PI * stroke ** 2 / 4;
    assert.ok(Math.abs(ink / area - 1) < 0.02, `${ink} for ${area}`);
  }
});
