import assert from "node:assert/strict";
import { build, cellular, radial } from "../../../mod.ts";
import { assertSameBits, cut } from "../../support/maps.ts";

Deno.test("a volcano has a summit crater and concave flanks", async () => {
  const volcano = radial({ shape: "volcano", center: [0.5, 0.5], radius: 100 });
  const { data } = await build(volcano, { size: [102, 1] });
  assert.deepEqual([data[0], data[7], data[100]], [Math.fround(0.87), 1, 0]);
  for (let i = 0; i < 7; i++) assert.ok(data[i] < data[i + 1]);
  for (let i = 8; i < 100; i++) assert.ok(data[i - 1] - data[i] > data[i] - data[i + 1]);
});

for (const kind of ["craters", "dunes"]) {
  Deno.test(`${kind} are the same in any region, on fine cells and on coarse`, async () => {
    for (const spacing of [3, 40, 700]) {
      const terrain = cellular({ kind, spacing, density: 0.9, direction: 50 });
      const whole = await build(terrain, { size: [90, 70], threads: 1 });
      const region = { x: 13, y: 29, width: 70, height: 33 };
      assertSameBits((await build(terrain, { size: [90, 70], region })).data, cut(whole, region));
      assert.ok(whole.data.every((height) => height > 0 && height < 1));
    }
  });

  Deno.test(`${kind} have no step, however fine the cells`, async () => {
    const { data } = await build(cellular({ kind, spacing: 1, density: 0.9, direction: 40 }), {
      size: [20_000, 1],
      cell: [1 / 20_000 * (kind === "dunes" ? 8 : 1), 0.0004],
    });
    const rises = data.map((height, k) => k ? Math.abs(height - data[k - 1]) : 0);
    assert.ok(rises.every((rise) => rise < 0.005), `${rises.reduce((a, b) => Math.max(a, b))}`);
  });
}

Deno.test("craters half as wide are about four times as many", async () => {
  const side = 600,
    { data } = await build(cellular({ kind: "craters", spacing: 1600 }), { size: side });
  // Pits that lie below all of a ring around them by a 24th of its radius.
  const pits = (radius) => {
    const ring = [...Array(8).keys()].map((k) =>
      Math.round(radius * Math.sin(k * Math.PI / 4)) * side +
      Math.round(radius * Math.cos(k * Math.PI / 4))
    );
    let cells = 0;
    for (let y = radius; y < side - radius; y++) {
      for (let k = y * side + radius; k < (y + 1) * side - radius; k++) {
        if (ring.every((to) => 160 * (data[k + to] - data[k]) > radius / 24)) cells++;
      }
    }
    return cells / radius ** 2;
  };
  const ratio = pits(4) / pits(8);
  assert.ok(ratio > 3 && ratio < 6, `${ratio}`);
});

Deno.test("dunes have gentle backs, slip faces at 32° and horns that point downwind", async () => {
  const side = 700,
    terrain = cellular({ kind: "dunes", spacing: 200, density: 0.3, direction: 90 });
  const heights = (await build(terrain, { size: side })).data.map((height) => 40 * height);
  const backs = [], faces = [];
  let inward = 0;
  for (let k = 2 * side; k < heights.length - 2 * side; k++) {
    if (heights[k] < 6 || k % side < 2 || k % side > side - 3) continue;
    const south = (heights[k + side] - heights[k - side]) / 2;
    const east = (heights[k + 1] - heights[k - 1]) / 2;
    (south > 0 ? backs : faces).push(Math.atan(Math.hypot(east, south)) * 180 / Math.PI);
    // A face that curves round a hollow has concave contours.
    if (south < -0.4) inward += Math.sign(heights[k + 2] + heights[k - 2] - 2 * heights[k]);
  }
  const median = (angles) => angles.sort((a, b) => a - b)[angles.length >> 1];
  assert.ok(median(backs) < 16, `backs ${median(backs)}`);
  assert.ok(Math.abs(median(faces) - 32) < 3, `faces ${median(faces)}`);
  assert.ok(backs.length > 2 * faces.length);
  assert.ok(inward > 0, `${inward}`);
});

Deno.test("denser dunes cover more of the plain", async () => {
  const cover = async (density) => {
    const { data } = await build(cellular({ kind: "dunes", spacing: 10, density }), { size: 128 });
    return data.filter((height) => height > 0.17).length / data.length;
  };
  const [none, some, most] = [await cover(0), await cover(0.4), await cover(1)];
  assert.ok(none < 0.02 && some > 0.03 && some < 0.3 && most > 0.5, `${[none, some, most]}`);
});
