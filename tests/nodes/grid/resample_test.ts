import assert from "node:assert/strict";
import { build, resample } from "../../../mod.ts";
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
