import assert from "node:assert/strict";
import { build, curve, waves } from "../../../mod.ts";
import { assertClose, mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";

const ramp = mapOf(101, 1, (i) => 100 + i);

Deno.test("curve's sine, which is its default, follows the formula", async () => {
  const world = { size: [70, 3] };
  const expected = (await build(waves(), world)).data.map((h) => (1 - Math.cos(Math.PI * h)) / 2);
  assertClose((await build(curve(waves(), { preset: "sine" }), world)).data, expected, 1e-7);
  assertClose((await build(curve(waves()), world)).data, expected, 1e-7);
});

Deno.test("curve follows the Hermite cubic, with holes and a mask", async () => {
  // The chords are 0.4 and 1.6: their harmonic mean is 0.64, and the ends' slopes are 0 and 2.2.
  const hermite = (t, a, b, slopeA, slopeB) =>
    (2 * t ** 3 - 3 * t * t + 1) * a + (3 * t * t - 2 * t ** 3) * b +
    0.5 * ((t ** 3 - 2 * t * t + t) * slopeA + (t ** 3 - t * t) * slopeB);
  const bend = (p) =>
    p < 0.5 ? hermite(2 * p, 0, 0.2, 0, 0.64) : hermite(2 * p - 1, 0.2, 1, 0.64, 2.2);
  for (const [width, height] of ODD_SIZES) {
    const input = roughMap(width, height, { holes: 0.1, range: [-20, 30], cell: [2, 3] });
    const mask = mapOf(width, height, (i, j) => (i + j + 2) % 3 / 2, { cell: [2, 3] });
    const map = await build(curve(input, { points: "0:0,0.5:0.2,1:1", mask }));
    const expected = input.data.map((h, k) =>
      h + mask.data[k] * (50 * bend((h + 20) / 50) - 20 - h)
    );
    assertClose(map.data, expected, 1e-5);
  }
});

Deno.test("curve's presets rise through the whole range and keep holes", async () => {
  for (const preset of ["sine", "dune", "steps"]) {
    const { data } = await build(curve(ramp, { preset }));
    assertClose([data[0], data[100]], [100, 200], 1e-5);
    assert.ok(data.every((h, i) => i === 0 || h >= data[i - 1]));
    assertClose(
      (await build(curve(mapOf(2, 1, (i) => i ? NaN : 7), { preset }))).data,
      [7, NaN],
      0,
    );
  }
});

Deno.test("curve's range is that of its points, and it is level beyond them", async () => {
  const map = await build(curve(ramp, { points: [[0.2, 0.75], [0.6, 0.25]] }));
  assert.deepEqual(map.range, [125, 175]);
  assertClose([0, 20, 40, 60, 100].map((i) => map.data[i]), [175, 175, 150, 125, 125], 1e-5);
});

Deno.test("curve takes points as people type them, and its own saved options back", () => {
  const { options } = curve(ramp, { points: [[0, 0], [0.5, 0.2], [1, 1]] });
  for (const points of ["0:0,0.5:0.2,1:1", " 0 : 0, .5:.2, 1:1, ", "1:1 0:0;0.5:0.2"]) {
    assert.deepEqual(curve(ramp, { points }).options, options);
  }
  for (const saved of [options, curve(ramp).options]) {
    assert.deepEqual(curve(ramp, JSON.parse(JSON.stringify(saved))).options, saved);
  }
});

Deno.test("curve names what is wrong with its points", () => {
  for (const points of ["", "0:0", "0,0,1,1", "0:0,1:x", "0:0,0,5:0,2,1:1", 3]) {
    assert.throws(() => curve(ramp, { points }), /points must be 2 to .* such as/);
  }
  assert.throws(() => curve(ramp, { points: "0:0,1:2" }), /points\[1\] must be .* from 0 to 1/);
  assert.throws(() => curve(ramp, { points: "0:0,0.5:0,0.5:1" }), /0.5 twice/);
  assert.throws(() => curve(ramp, { points: "0:0,1:1", preset: "dune" }), /not both/);
});
