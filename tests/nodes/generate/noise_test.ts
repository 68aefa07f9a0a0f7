import assert from "node:assert/strict";
import { build, noise } from "../../../mod.ts";
import { assertClose, assertSameBits, cut, mapOf } from "../../support/maps.ts";

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

Deno.test("noise uses most of 0..1 on a few wavelengths, and never clips", async () => {
  for (const kind of ["fbm", "ridged", "billow"]) {
    for (let seed = 0; seed < 12; seed++) {
      const heights = (await build(noise({ kind, seed, wavelength: 32 }), { size: 128 })).data
        .sort();
      const [low, high] = [heights[0], heights.at(-1)];
      assert.ok(low > 0 && high < 1 && high - low > 0.75, `${kind} ${seed}: ${low}..${high}`);
      assert.ok(heights[2] > low && heights.at(-3) < high);
    }
  }
});

Deno.test("noise is as steep in every direction, and as varied at every place in its lattice", async () => {
  const size = 900;
  const { data } = await build(noise({ wavelength: 18, octaves: 1 }), { size });
  const change = (dx, dy) =>
    mean(
      mapOf(
        size - 5,
        size - 5,
        (i, j) => (data[j * size + i] - data[(j + dy) * size + i + dx]) ** 2,
      ).data,
    );
  for (const [dx, dy] of [[0, 5], [3, 4], [4, 3]]) {
    assert.ok(Math.abs(change(dx, dy) / change(5, 0) - 1) < 0.04, `${dx}, ${dy}`);
  }
  const spreads = Array.from(
    { length: 36 },
    (_, k) =>
      Math.sqrt(mean(
        mapOf(
          150,
          150,
          (i, j) => (data[(6 * j + Math.floor(k / 6)) * size + 6 * i + k % 6] - 0.5) ** 2,
        ).data,
      )),
  );
  assert.ok(Math.max(...spreads) / Math.min(...spreads) < 1.1);
});

Deno.test("noise is a function of position, whatever the cells", async () => {
  const terrain = noise({ wavelength: 20, octaves: 8 });
  const fine = await build(terrain, { size: [45, 45], cell: 1 });
  const coarse = await build(terrain, { size: [15, 5], cell: [3, 9] });
  const expected = mapOf(15, 5, (i, j) => fine.data[(9 * j + 4) * 45 + 3 * i + 1]);
  assertClose(coarse.data, expected.data, 1e-6);
});

Deno.test("noise is smooth and seamless at the far corner of the largest world", async () => {
  const size = 2 ** 24;
  const terrain = noise({ wavelength: 60, octaves: 2 });
  const at = (side) => ({ x: size - side, y: size - side, width: side, height: side });
  const map = await build(terrain, { size, region: at(200) });
  const corner = await build(terrain, { size, region: at(7) });
  assertSameBits(corner.data, cut(map, { x: 193, y: 193, width: 7, height: 7 }));
  assert.ok(map.data.every((h, k) => k % 200 === 0 || Math.abs(h - map.data[k - 1]) < 0.1));
  assert.ok(Math.max(...map.data) - Math.min(...map.data) > 0.6);
});

Deno.test("ridged noise is billow upside down, and each seed gives another map", async () => {
  const make = async (options, world) =>
    (await build(noise({ wavelength: 8, ...options }), { size: 16, ...world })).data;
  assertClose(
    await make({ kind: "ridged" }),
    (await make({ kind: "billow" })).map((h) => 1 - h),
    1e-6,
  );
  assertSameBits(await make({ roughness: 0 }), await make({ octaves: 1 }));
  assert.notDeepEqual(await make({ seed: 1 }), await make({}));
  assert.notDeepEqual(await make({}, { seed: 1 }), await make({}));
});

Deno.test("noise stays within 0..1 at the limits of its options", async () => {
  for (const [wavelength, cell] of [[0.001, 1e7], [1e9, 1e-6]]) {
    const map = await build(noise({ wavelength, octaves: 24, roughness: 1 }), { size: 9, cell });
    assert.ok(map.data.every((h) => h > 0 && h < 1));
  }
});
