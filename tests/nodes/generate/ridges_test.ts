import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { COMPOSITIONS } from "../../../lib/render/art/compositions.ts";
import { featuresOf, recipeOf, ridgeLine } from "../../../lib/render/art/ridge_line.ts";
import { seedOf } from "../../../lib/core/hash.ts";
import { build, ridges } from "../../../mod.ts";
import { assertClose, assertSameBits } from "../../support/maps.ts";

const recipeFor = (options, seed = 0) =>
  recipeOf(ridges(options).options, seedOf(seed, "ridges", 0));
const rowOf = ({ data, width }, y) => data.subarray(y * width, (y + 1) * width);
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

function rescaled(values) {
  const low = Math.min(...values), high = Math.max(...values);
  return values.map((value) => (value - low) / (high - low));
}

Deno.test("a bare line is the formula, rescaled", async () => {
  for (let seed = 0; seed < 5; seed++) {
    const options = { layers: 4, roughness: 0, gain: [0.5, 5], shape: [0.5, 3] };
    const map = await build(ridges(options), { size: [2048, 4], seed });
    for (let n = 0; n < 4; n++) {
      const parts = featuresOf(recipeFor(options, seed), n);
      const sum = Array.from(
        { length: 2048 },
        (_, i) =>
          parts.reduce((sum, { x, gain, shape, magnitude }) => {
            const distance = Math.abs((i + 0.5) / 2048 - x);
            return sum + Math.min(Math.max(1 - gain * distance ** shape, 0), 1) * magnitude;
          }, 0),
      );
      assertClose(rescaled(rowOf(map, n)), rescaled(sum), 1e-4);
    }
  }
});

Deno.test("peaks and valleys come in the numbers asked for", () => {
  for (let n = 0; n < 100; n++) {
    const parts = featuresOf(recipeFor({ peaks: [2, 5], valleys: 3 }), n);
    const peaks = parts.filter(({ magnitude }) => magnitude > 0).length;
    assert.ok(peaks >= 2 && peaks <= 5);
    assert.equal(parts.length - peaks, 3);
  }
});

Deno.test("an even line fills its band, and is the same however many layers there are", async () => {
  const few = await build(ridges({ composition: "even", layers: 3 }), { size: [50, 30] });
  const many = await build(ridges({ composition: "even", layers: 12 }), { size: [50, 12] });
  for (let y = 0; y < 30; y++) assertSameBits(rowOf(few, y), rowOf(many, Math.floor(y / 10)));
  assert.notDeepEqual(rowOf(many, 0), rowOf(many, 1));
});

Deno.test("neighbours grow more alike with resemblance, however far south", () => {
  for (const first of [0, 2 ** 30]) {
    const changes = [0, 0.4, 0.8, 1].map((resemblance) => {
      const recipe = recipeFor({ resemblance });
      const lines = Array.from({ length: 20 }, (_, n) => ridgeLine(recipe, first + n));
      const places = Array.from({ length: 40 }, (_, i) => i / 40);
      return mean(
        lines.slice(1).flatMap((f, n) => places.map((x) => Math.abs(f(x) - lines[n](x)))),
      );
    });
    for (let k = 1; k < 4; k++) assert.ok(changes[k] < 0.8 * changes[k - 1], `${changes}`);
    assert.equal(changes[3], 0);
  }
});

Deno.test("smoothing rounds the line, and roughness cuts it", async () => {
  const bend = async (options) => {
    const row = rowOf(await build(ridges(options), { size: [512, 1] }), 0);
    return Math.max(...row.slice(2).map((h, i) => Math.abs(h - 2 * row[i + 1] + row[i])));
  };
  const bare = await bend({ roughness: 0 });
  assert.ok(await bend({ roughness: 0, smoothing: 0.5 }) < bare / 4);
  assert.ok(await bend({ roughness: 1 }) > bare);
});

Deno.test("a line with nothing on it is refused, and a level one is no hole", async () => {
  assert.throws(() => ridges({ peaks: 0, valleys: 0 }), /must not both be 0/);
  const { data } = await build(ridges({ magnitude: 0, roughness: 0 }), { size: 16 });
  assert.ok(data.every((height) => height >= 0 && height <= 1));
});

Deno.test("the options that 0.1.0 spells out give its heights, as does even", async () => {
  const spelled = {
    layers: 8,
    peaks: [3, 7],
    valleys: [1, 4],
    gain: [3.5, 7],
    shape: [0.85, 1.3],
    magnitude: [0.3, 1],
    resemblance: 0,
    smoothing: 0,
    roughness: 0.4,
    seed: 0,
  };
  for (const options of [spelled, { composition: "even" }, { resemblance: 0 }]) {
    const { data } = await build(ridges(options), { size: 64, seed: 101 });
    // Of the .r32 that 0.1.0 writes.
    assert.equal(
      createHash("sha256").update(data).digest("hex"),
      "6a700176b4f5592425fb7b2bb231c3b4722c05c60be6062eff5e05ca43683682",
    );
  }
});

Deno.test("a composition obeys given options, and its saved options give it again", async () => {
  for (
    const given of [{}, { layers: 9 }, { composition: "random", roughness: 0.1, peaks: [2, 3] }]
  ) {
    const recipe = recipeFor(given), saved = JSON.parse(JSON.stringify(ridges(given).options));
    assert.equal(saved.composition, "random");
    assert.ok(recipe.arrangement);
    assert.deepEqual(recipeFor(saved), recipe);
    for (const name in given) {
      if (name !== "composition") {
        assert.deepEqual(recipe[name], given[name]);
      }
    }
    const [a, b] = await Promise.all([given, saved].map((one) => build(ridges(one), { size: 16 })));
    assertSameBits(a.data, b.data);
  }
});

Deno.test("every composition goes on southward within 0..1, and never repeats", () => {
  for (const composition of Object.keys(COMPOSITIONS)) {
    for (const layers of [1, 4]) {
      const recipe = recipeFor({ composition, layers }), seen = new Set();
      for (const n of [0, 1, 2, 3, 4, 5, 6, 12, 2 ** 30]) {
        const line = ridgeLine(recipe, n),
          heights = Array.from({ length: 41 }, (_, i) => line(i / 40));
        assert.ok(heights.every((height) => height > 0 && height <= 1), `${composition} ${n}`);
        seen.add(heights.join());
      }
      assert.equal(seen.size, 9);
    }
  }
});
