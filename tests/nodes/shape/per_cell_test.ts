import assert from "node:assert/strict";
import {
  blur,
  build,
  clamp,
  invert,
  levels,
  noise,
  normalize,
  sharpen,
  terrace,
} from "../../../mod.ts";
import { assertClose, assertSameBits, mapOf, randomFrom, roughMap } from "../../support/maps.ts";

const map = roughMap(23, 17, { holes: 0.1, range: [-40, 60] });
const heights = map.data.filter((height) => !Number.isNaN(height));

Deno.test("clamp holds heights to its limits, and narrows the range", async () => {
  const { data, range } = await build(clamp(map, { min: 0, max: 10 }));
  assertClose(data, map.data.map((h) => h < 0 ? 0 : h > 10 ? 10 : h), 0);
  assert.deepEqual(range, [0, 10]);
  assert.throws(() => clamp(map, { min: 2, max: 1 }), /min must not be above max/);
  await assert.rejects(build(clamp(noise(), { min: 120 })), /heights are relative/);
});

Deno.test("invert mirrors heights within the range", async () => {
  assertClose((await build(invert(map))).data, map.data.map((h) => 20 - h), 1e-5);
});

Deno.test("normalize stretches the heights that are there", async () => {
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const unit = await build(normalize(map));
  assertClose(unit.data, map.data.map((h) => (h - low) / (high - low)), 1e-6);
  assert.ok(unit.relative && unit.data.includes(0) && unit.data.includes(1));
  const tall = await build(normalize(map, { to: [5, 305] }));
  assertClose(tall.data, unit.data.map((h) => 5 + 300 * h), 1e-4);
  assert.equal(tall.relative, false);
  assertClose((await build(normalize(mapOf(2, 1, () => 7)))).data, [0, 0], 0);
  assertClose((await build(normalize(mapOf(2, 1, () => NaN)))).data, [NaN, NaN], 0);
});

Deno.test("terrace with no riser rounds down, and leaves its own result alone", async () => {
  const steps = await build(terrace(map, { step: 0.7, riser: 0 }));
  assertClose(steps.data, map.data.map((h) => Math.floor(h / 0.7) * 0.7), 1e-5);
  assertSameBits((await build(terrace(steps, { step: 0.7, riser: 0 }))).data, steps.data);
});

Deno.test("a riser climbs to the next step with no jump, and a step is in metres", async () => {
  const ramp = mapOf(401, 1, (i) => i / 400, { relative: true });
  const { data } = await build(terrace(ramp, { step: 25, riser: 0.4 }), { height: 100 });
  assertClose(
    [data[10], data[60], data[80], data[100], data[155]],
    [0, 0, 0.125, 0.25, 0.25],
    1e-6,
  );
  assert.ok(data.every((h, i) => i === 0 || (h >= data[i - 1] && h - data[i - 1] < 0.01)));
});

Deno.test("sharpen adds what a blur takes away, past the range if need be", async () => {
  const cliff = mapOf(20, 9, (i, j) => i === 3 && j === 3 ? NaN : i < 10 ? 0 : 10);
  const soft = await build(blur(cliff, { radius: 1.5 }));
  const { data, range } = await build(sharpen(cliff, { radius: 1.5, amount: 2 }));
  assertClose(data, cliff.data.map((h, k) => h + 2 * (h - soft.data[k])), 1e-5);
  assert.ok(range[0] < -5 && range[1] > 15);
  assert.deepEqual((await build(sharpen(map))).range, [-40, 60]);
});

Deno.test("straight nodes in a row give the bits that they give one by one", async () => {
  const random = randomFrom(9);
  const height = () => Math.round(random() * 4) ? (random() - 0.5) * 10 ** (6 * random() - 2) : 0;
  const steps = [
    () => (input) => invert(input),
    () => (input) => normalize(input, { to: [-3, 7] }),
    (min = height()) => (input) => clamp(input, { min }),
    (max = height()) => (input) => clamp(input, { max }),
    (to = [height(), height()]) => (input) => levels(input, { to }),
    (low = height()) => (input) => levels(input, { from: [low, low + 30] }),
    (to = [height(), height()]) => (input) => levels(input, { to, mask: map }),
  ];
  for (let round = 0; round < 150; round++) {
    let [chain, apart] = [map, map];
    for (let count = 0; count < 2 + round % 8; count++) {
      const step = steps[Math.floor(random() * steps.length)]();
      [chain, apart] = [step(chain), await build(step(apart))];
    }
    assertSameBits((await build(chain)).data, apart.data, `round ${round}`);
  }
});

Deno.test("levels reaches both ends exactly", async () => {
  const random = randomFrom(2);
  for (let round = 0; round < 100; round++) {
    const ends = Float32Array.of(1000 * random(), 1000 + random()),
      far = Math.fround(99 * random());
    for (const to of [[0, far], [-far, 0], [far, 1e-9]]) {
      const { data } = await build(levels(mapOf(2, 1, (i) => ends[i]), { to }));
      assertSameBits(data, Float32Array.from(to));
    }
  }
});
