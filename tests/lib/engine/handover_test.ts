import assert from "node:assert/strict";
import { build, heightmap, smooth } from "../../../mod.ts";
import { cutBands } from "../../../lib/engine/bands.ts";
import { threadsFor } from "../../../lib/engine/parallel.ts";
import { assertSameBits, randomFrom } from "../../support/maps.ts";

Deno.test("a result is an array of its own, and the caller's is left as it was", async () => {
  const [width, height] = [1500, 1500], random = randomFrom(1);
  const data = new Float32Array(width * height).map(() => 100 * random());
  data[5] = Infinity, data[data.length - 7] = -3e38, data[data.length - 2] = 700;
  const given = data.slice(), map = heightmap({ width, height, data, range: [0, 100] });
  const first = await build(smooth(map), { threads: 3 }), kept = first.data.slice();
  assert.ok(first.data.buffer instanceof ArrayBuffer);
  assert.equal(first.data.buffer.byteLength, data.byteLength);
  assert.deepEqual(first.range, [0, 700]);
  assert.ok(Number.isNaN(first.data[5]) && Number.isNaN(first.data.at(-7)));
  await build(smooth(map, { neighborhood: 3 }), { threads: 3 });
  assertSameBits(first.data, kept);
  assertSameBits(data, given);
  assertSameBits((await build(smooth(map), { threads: 1, memory: "4M" })).data, kept);
});

Deno.test("smooth's report agrees with its heights", async () => {
  const random = randomFrom(2);
  const grounds = [
    () => 100 * random(),
    () => random() < 0.98 ? 1000 : 1000 + 2 ** -14 * Math.floor(40 * random()),
    () => random() < 0.002 ? NaN : random() - 0.5,
    () => random() < 0.5 ? 1e-12 : random(),
  ];
  for (let round = 0; round < 48; round++) {
    const width = 1 + Math.floor(400 * random()), height = 1 + Math.floor(30 * random());
    const data = new Float32Array(width * height).map(grounds[round % 4]);
    const options = { neighborhood: 1 + round % 5, strength: round % 7 ? 1 : 0.5 };
    const terrain = smooth(heightmap({ width, height, data }), options);
    let step;
    const after = await build(terrain, { onReport: ({ steps }) => step = steps.at(-1) });
    assertSameBits(after.data, (await build(terrain)).data);
    const moves = Array.from(data, (was, k) => Math.abs(after.data[k] - was)).filter(Boolean);
    assert.deepEqual([step.changed, step.largestChange], [moves.length, Math.max(0, ...moves)]);
  }
});

Deno.test("slow work on a map of 1024² feeds 16 threads, with several bands each", () => {
  const region = { x: 0, y: 0, width: 1024, height: 1024 };
  const cores = { count: 16, mayStart: () => true };
  assert.equal(threadsFor(region, undefined, cores, { slow: true, reach: 2 }), 16);
  assert.equal(cutBands(region, 16, { reach: 2 }, 1024).count, 64);
});
