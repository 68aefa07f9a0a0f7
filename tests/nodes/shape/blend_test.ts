import assert from "node:assert/strict";
import { blend, build } from "../../../mod.ts";
import { assertClose, mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";

const FORMULAS = {
  mix: (_, b) => b,
  add: (a, b) => a + b,
  subtract: (a, b) => a - b,
  multiply: (a, b) => a * b,
  max: Math.max,
  min: Math.min,
  difference: (a, b) => Math.abs(a - b),
};

Deno.test("blend follows its formula in every mode, with holes and a mask", async () => {
  for (const [width, height] of ODD_SIZES) {
    const [input, other] = [1, 2].map((seed) => roughMap(width, height, { seed, holes: 0.1 }));
    const mask = mapOf(width, height, (i, j) => (i + j + 2) % 3 / 2);
    for (const [mode, formula] of Object.entries(FORMULAS)) {
      for (const opacity of [undefined, 0.3]) {
        const share = opacity ?? (mode === "mix" ? 0.5 : 1);
        const expected = input.data.map((a, k) =>
          Number.isNaN(other.data[k])
            ? a
            : a + mask.data[k] * share * (formula(a, other.data[k]) - a)
        );
        const map = await build(blend(input, { with: other, mode, opacity, mask }));
        assertClose(map.data, expected, 1e-4, mode);
      }
    }
  }
});

Deno.test("blend scales relative heights that meet metres, except to multiply", async () => {
  const metres = mapOf(1, 1, () => 10), half = mapOf(1, 1, () => 0.5, { relative: true });
  for (const [input, other] of [[metres, half], [half, metres]]) {
    for (const [mode, expected] of [["add", 60], ["multiply", 5]]) {
      const map = await build(blend(input, { with: other, mode }), { height: 100 });
      assert.deepEqual([map.data[0], map.relative], [expected, false]);
    }
  }
});
