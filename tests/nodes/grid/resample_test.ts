import assert from "node:assert/strict";
import { build, read, resample, write } from "../../../mod.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  ODD_SIZES,
  roughMap,
} from "../../support/maps.ts";

Deno.test("resample enlarges a plane to the same plane, on the same ground", async () => {
  const plane = (x, y) => 3 * x - y;
  const input = mapOf(8, 6, (i, j) => plane((i + 0.5) * 6, (j + 0.5) * 10), { cell: [6, 10] });
  const map = await build(resample(input, { cell: 2 }));
  assert.deepEqual([map.width, map.height, map.cell], [24, 30, [2, 2]]);
  const betweenCentres = { x: 1, y: 2, width: 22, height: 26 };
  const expected = mapOf(24, 30, (i, j) => plane((i + 0.5) * 2, (j + 0.5) * 2));
  assertClose(cut(map, betweenCentres), cut(expected, betweenCentres), 1e-4);
});

Deno.test("resample shrinks by the mean under a tent", async () => {
  const input = roughMap(17, 13);
  const tent = (from, to, step) => Math.max(0, step - Math.abs(from + 0.5 - (to + 0.5) * step));
  const expected = mapOf(5, 4, (i, j) => {
    const weights = input.data.map((_, k) =>
      tent(k % 17, i, 17 / 5) * tent(Math.floor(k / 17), j, 13 / 4)
    );
    return weights.reduce((sum, w, k) => sum + w * input.data[k], 0) /
      weights.reduce((a, b) => a + b);
  });
  assertClose((await build(resample(input, { size: [5, 4] }))).data, expected.data, 1e-4);
});

Deno.test("resample neither overshoots nor spreads holes, from any size to any", async () => {
  for (const [width, height] of ODD_SIZES) {
    const input = roughMap(width, height, { holes: 0.2 });
    const [low, high] = input.range;
    assertSameBits((await build(resample(input, { size: [width, height] }))).data, input.data);
    for (const size of ODD_SIZES) {
      const under = mapOf(
        ...size,
        (i, j) =>
          input
            .data[
              Math.floor((j + 0.5) * (height / size[1])) * width +
              Math.floor((i + 0.5) * (width / size[0]))
            ],
      );
      const { data } = await build(resample(input, { size }));
      assert.ok(
        data.every((h, k) => Number.isNaN(under.data[k]) ? Number.isNaN(h) : h >= low && h <= high),
      );
    }
  }
});

Deno.test("resample wants a size or a cell, and not both", () => {
  for (const options of [{}, { size: 2, cell: 2 }]) {
    assert.throws(() => resample(roughMap(2, 2), options), /either size or cell/);
  }
});

Deno.test("resampling between 10, 10, 10 and a hole gives 10", async () => {
  const input = mapOf(2, 2, (i, j) => i + j === 2 ? NaN : 10);
  for (const size of [3, 4, 16]) {
    const { data } = await build(resample(input, { size }));
    assert.deepEqual(new Set(data), new Set([10, NaN]));
  }
  const wide = mapOf(2, 2, (i, j) => i + j === 0 ? NaN : 10);
  assert.deepEqual([...(await build(resample(wide, { size: 1 }))).data], [10]);
});

Deno.test("16-bit samples 1000 and 1002 are resampled with their low byte", async () => {
  const png = await write(mapOf(2, 1, (i) => (1000 + 2 * i) / 65535, { relative: true }), {
    format: "png",
  });
  const raw = await write(resample(read(png), { size: [3, 1] }), { format: "r16" });
  assert.deepEqual([...new Uint16Array(raw.slice().buffer)], [1000, 1001, 1002]);
});

Deno.test("resample does not alias stripes that are too fine for the new grid", async () => {
  const stripes = mapOf(300, 4, (i) => Math.sin(i * 2 * Math.PI / 3.1));
  const { data } = await build(resample(stripes, { size: [50, 1] }));
  assert.ok(data.subarray(1, -1).every((height) => Math.abs(height) < 0.02));
});

Deno.test("resample enlarges a cliff without ringing", async () => {
  const cliff = mapOf(12, 3, (i) => i < 4 ? 0 : i < 8 ? 10 : 50);
  for (const width of [13, 25, 100]) {
    const { data } = await build(resample(cliff, { size: [width, 4] }));
    assert.ok(data.subarray(1, width).every((height, i) => height >= data[i]), `${width}`);
  }
});

Deno.test("resample enlarges without creases, and keeps a bowl's shape", async () => {
  // At a crease the second difference halves with the cell, and on a smooth surface it quarters.
  const sharpest = async (times) => {
    const side = 12 * times;
    const map = await build(resample(roughMap(12, 12), { size: side }));
    const at = (i, j) => map.data[(j + times) * side + i + times];
    const bends = mapOf(
      10 * times,
      10 * times,
      (i, j) =>
        Math.abs(at(i - 1, j) + at(i + 1, j) - 2 * at(i, j)) +
        Math.abs(at(i, j - 1) + at(i, j + 1) - 2 * at(i, j)),
    );
    return bends.range[1];
  };
  assert.ok(await sharpest(10) / await sharpest(20) > 3.5);

  const bowl = (x, y) => x * x + 2 * y * y;
  const map = await build(resample(mapOf(9, 9, (i, j) => bowl(i + 0.5, j + 0.5)), { size: 36 }));
  const expected = mapOf(36, 36, (i, j) => bowl((i + 0.5) / 4, (j + 0.5) / 4));
  const inner = { x: 12, y: 12, width: 12, height: 12 };
  assertClose(cut(map, inner), cut(expected, inner), 1e-4);
});
