import assert from "node:assert/strict";
import { reusedMemory } from "../../../lib/core/scratch.ts";
import { build, denoise, talus } from "../../../mod.ts";
import { assertSameBits, roughMap } from "../../support/maps.ts";

Deno.test("what is left in reused memory changes no result", async () => {
  const memory = reusedMemory(2 ** 21), left = new Float64Array(memory, 0, 2 ** 18);
  const map = roughMap(53, 37, { holes: 0.05, cell: [0.5, 0.7] });
  for (const step of [talus(map), talus(map, { iterations: 5 }), denoise(map)]) {
    const results = [];
    for (const stale of [0, NaN, 1.1]) {
      left.fill(stale);
      results.push((await build(step, { threads: 1 })).data);
      assert.ok(left.some((value) => !Object.is(value, stale)), "the step used this memory");
    }
    assertSameBits(results[1], results[0]);
    assertSameBits(results[2], results[0]);
  }
});
