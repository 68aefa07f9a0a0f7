import assert from "node:assert/strict";
import { chance, hash, seedOf } from "../../../lib/core/hash.ts";
import { build, cellular, constant, gradient, radial } from "../../../mod.ts";
import { assertClose, mapOf, ODD_SIZES } from "../../support/maps.ts";

const cell = [2, 3];

async function assertFollows(terrain, size, heightAt) {
  const { data } = await build(terrain, { size, cell });
  const expected = mapOf(...size, (i, j) => heightAt((i + 0.5) * cell[0], (j + 0.5) * cell[1]));
  assertClose(data, expected.data, 1e-6);
}

Deno.test("constant is level", () => assertFollows(constant({ value: 0.3 }), [3, 2], () => 0.3));

Deno.test("gradient rises from one edge or corner to the other", async () => {
  for (const [width, height] of ODD_SIZES) {
    const [east, south] = [width * cell[0], height * cell[1]];
    const size = [width, height];
    await assertFollows(gradient(), size, (x) => x / east);
    await assertFollows(gradient({ direction: 270 }), size, (_, y) => 1 - y / south);
    await assertFollows(gradient({ direction: 45 }), size, (x, y) => (x + y) / (east + south));
  }
});

Deno.test("radial is round in metres, about its centre", async () => {
  const cone = (cx, cy, radius) => (x, y) => Math.max(0, 1 - Math.hypot(x - cx, y - cy) / radius);
  await assertFollows(radial({ shape: "cone" }), [40, 20], cone(40, 30, 30));
  const moved = radial({ shape: "cone", center: [-5, 20], radius: 50 });
  await assertFollows(moved, [40, 20], cone(-5, 20, 50));
});

Deno.test("a crater has a floor, a rim and a plain", async () => {
  const crater = radial({ shape: "crater", center: [0.5, 0.5], radius: 20 });
  const { data } = await build(crater, { size: [30, 1] });
  assertClose([data[0], data[10], data[20], data[29]], [0, 1, 0.6, 0.6], 1e-6);
});

Deno.test("cellular finds the two nearest of all its points", async () => {
  const [spacing, seed] = [7, seedOf(0, "cellular", 3)];
  const points = [];
  for (let column = -4; column < 22; column++) {
    for (let row = -4; row < 22; row++) {
      const point = hash(hash(seed, column), row);
      points.push([column + chance(point, 0), row + chance(point, 1), chance(point, 2)]);
    }
  }
  const nearest = (x, y) =>
    points.map(([px, py, level]) => [Math.hypot(px - x / spacing, py - y / spacing), level])
      .sort((a, b) => a[0] - b[0]);
  const eased = (distance) => distance <= 0.8 ? distance : 1 - 0.04 / (distance - 0.6);
  const kinds = {
    distance: ([[first]]) => eased(first),
    edges: ([[first], [second]]) => eased(second - first),
    flat: ([[, level]]) => level,
  };
  for (const [kind, heightOf] of Object.entries(kinds)) {
    const terrain = cellular({ kind, spacing, seed: 3 });
    await assertFollows(terrain, [40, 25], (x, y) => heightOf(nearest(x, y)));
  }
  assert.ok(Math.abs(eased(0.8001) - 0.8001) < 1e-6);
});
