import assert from "node:assert/strict";
import { build, levels, waves } from "../../../mod.ts";
import { assertClose, mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";

Deno.test("levels follows its formula, with holes and a mask", async () => {
  for (const [width, height] of ODD_SIZES) {
    const input = roughMap(width, height, { holes: 0.1, range: [-20, 30] });
    const mask = mapOf(width, height, (i, j) => (i + j + 2) % 3 / 2);
    for (const options of [{}, { from: [0, 15], gamma: 2.2 }, { gamma: 0.5, to: [300, -10] }]) {
      const { from = [-20, 30], gamma = 1, to = [-20, 30] } = options;
      const expected = input.data.map((h, k) => {
        const place = (Math.min(Math.max(h, from[0]), from[1]) - from[0]) / (from[1] - from[0]);
        return h + mask.data[k] * (to[0] + (to[1] - to[0]) * place ** (1 / gamma) - h);
      });
      assertClose((await build(levels(input, { ...options, mask }))).data, expected, 1e-4);
    }
  }
});

Deno.test("levels gives metres only when it is told where to", async () => {
  const tall = await build(levels(waves(), { to: [12, 2] }), { size: 4 });
  assert.deepEqual([tall.relative, tall.range], [false, [2, 12]]);
  assert.equal((await build(levels(waves(), { gamma: 2 }), { size: 4 })).relative, true);
});

Deno.test("levels sends level ground to the bottom", async () => {
  assertClose((await build(levels(mapOf(2, 1, () => 5), { to: [1, 9] }))).data, [1, 1], 0);
});
