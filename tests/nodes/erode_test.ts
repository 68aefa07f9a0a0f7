import assert from "node:assert/strict";
import { build, erode, levels, mountains, noise, radial, selectFlow } from "../../mod.ts";
import { downhill, drainedShare, valleyLikeness } from "../support/drainage.ts";
import { assertSameBits, mapOf, ODD_SIZES, roughMap } from "../support/maps.ts";

const hills = (seed = 0) => noise({ wavelength: 100, seed });
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

Deno.test("after erode, water runs off the map from everywhere", async () => {
  assert.ok(drainedShare(await build(hills(), { size: 256 })) < 0.7);
  const cases = [
    [hills(), {}, { size: 256 }],
    [hills(1), { amount: 0 }, { size: 150 }],
    [hills(2), { amount: 1, sediment: 1, gullies: 1 }, { size: 150 }],
    [hills(3), { sediment: 0, gullies: 0, spacing: 70 }, { size: [200, 90], cell: [1, 2.5] }],
    [hills(4).pipe(levels, { to: [4000, 4100] }), {}, { size: 150 }],
    [noise({ wavelength: 20, roughness: 0.9 }), {}, { size: 150 }],
    [mountains(), {}, { size: 150 }],
    [radial({ shape: "crater" }), {}, { size: 150 }],
    [roughMap(120, 100, { holes: 0.02 }), {}, {}],
    [hills(5), { seaLevel: 0.4 }, { size: 150 }],
  ];
  for (const [n, [terrain, options, world]] of cases.entries()) {
    const map = await build(erode(terrain, options), world);
    const share = drainedShare(map, Math.fround(options.seaLevel ?? -Infinity));
    assert.ok(share >= 0.99, `case ${n}: ${share}`);
  }
});

Deno.test("a tile of a vast world drains, and matches its neighbour", async () => {
  // Narrow, which keeps the lattice's points few.
  const land = erode(noise({ wavelength: 3000 })), size = [65536, 1024];
  const [tile, wider] = await Promise.all([
    build(land, { size, region: { x: 30000, y: 300, width: 300, height: 300 } }),
    build(land, { size, region: { x: 29900, y: 400, width: 400, height: 1 } }),
  ]);
  assert.ok(drainedShare(tile) >= 0.99);
  assertSameBits(wider.data.subarray(100), tile.data.subarray(100 * 300, 101 * 300));
});

Deno.test("erode's slopes on a cone face every way alike", async () => {
  const size = 400, bins = new Array(6).fill(0);
  const { data } = await build(radial({ shape: "cone", radius: 290 }).pipe(erode), { size });
  // Scharr's weights, which favour no direction themselves.
  const rise = (k, along, across) =>
    [3, 10, 3].reduce((sum, weight, n) => {
      const middle = k + (n - 1) * across;
      return sum + weight * (data[middle + along] - data[middle - along]);
    }, 0);
  for (let k = 0; k < data.length; k++) {
    if (Math.hypot(k % size - size / 2, k / size - size / 2) > 0.48 * size) continue;
    const east = rise(k, 1, size), south = rise(k, size, 1);
    bins[Math.round(Math.atan2(south, east) * 12 / Math.PI + 24) % 6] += east ** 2 + south ** 2;
  }
  // Bins of 15°, folded onto a quarter turn: 0 holds the axes and 3 the diagonals.
  for (const bin of bins) assert.ok(Math.abs(bin / mean(bins) - 1) < 0.1, `${bins}`);
});

Deno.test("a preview has the valleys of a larger build, and another seed has others", async () => {
  const cone = radial({ shape: "cone", radius: 700 });
  const [preview, large, other] = await Promise.all(
    [[0, 256], [0, 512], [1, 256]].map(([seed, resolution]) =>
      build(erode(cone, { seed }), { resolution })
    ),
  );
  assert.ok(valleyLikeness(preview, large) > 0.9);
  assert.ok(valleyLikeness(preview, other) < 0.4);
});

Deno.test("each option of erode does what it says", async () => {
  const eroded = async (options) => (await build(erode(hills(), options), { size: 256 })).data;
  const bends = (data, far) =>
    mean(data.map((h, k) => Math.abs(data[k - far] + data[k + far] - 2 * h) || 0));
  const level = (data) => data.filter((h, k) => Math.abs(data[k + 1] - h) < 5e-4).length;
  const usual = await eroded({});
  assert.ok(mean(await eroded({ amount: 1 })) < mean(usual));
  assert.ok(level(await eroded({ sediment: 1 })) > 2 * level(await eroded({ sediment: 0 })));
  assert.ok(bends(await eroded({ gullies: 1 }), 1) > 1.2 * bends(await eroded({ gullies: 0 }), 1));
  assert.ok(bends(await eroded({ spacing: 8 }), 2) > bends(await eroded({ spacing: 80 }), 2));
});

Deno.test("erode keeps the sea and the holes, and cuts no land below the sea", async () => {
  const map = roughMap(90, 70, { holes: 0.05 });
  const { data } = await build(erode(map, { seaLevel: 1 }));
  const wet = (_, k) => !(map.data[k] > 1);
  assertSameBits(data.filter(wet), map.data.filter(wet));
  assert.ok(data.every((height, k) => wet(height, k) || height >= 1));

  const island = await build(radial({ radius: 30 }), { size: 90 });
  const eroded = await build(erode(island));
  assert.ok(eroded.data.every((height, k) => island.data[k] > 0 || height === 0));
});

Deno.test("erode and select-flow take tiny, level and empty maps", async () => {
  for (const [width, height] of [...ODD_SIZES, [1, 500]]) {
    const level = mapOf(width, height, () => 7), empty = mapOf(width, height, () => NaN);
    assertSameBits((await build(erode(level))).data, level.data);
    assert.ok((await build(selectFlow(level))).data.every((weight) => weight === 0));
    for (const node of [erode, selectFlow]) {
      assert.ok((await build(node(empty))).data.every(Number.isNaN));
      const { data, range } = await build(node(roughMap(width, height, { cell: [1, 30] })));
      assert.ok(data.every((value) => value >= range[0] && value <= range[1]));
    }
  }
});

Deno.test("select-flow starts a river where its valley has drained the least area", async () => {
  // Cells of 2 m, and a valley 122 m wide that falls south: row j drains about 244 j m².
  const valley = mapOf(61, 200, (i, j) => 3 * Math.abs(i - 30) - 0.2 * j, { cell: 2 });
  const { data } = await build(selectFlow(valley, { min: 24000, width: 6 }));
  const row = (j) => [...data.subarray(61 * j, 61 * (j + 1))];
  assert.equal(Math.max(...row(10)), 0);
  assert.ok(Math.max(...row(45)) > 0.1 && Math.max(...row(45)) < 0.9);
  assert.ok(Math.max(...row(120)) > 0.95);
  assert.ok(row(190).every((weight, i) => weight === 0 || Math.abs(i - 30) <= 3));
  const across = 2 * 61 * mean(row(190));
  assert.ok(Math.abs(across - 6) < 1, `${across} m wide`);
});

Deno.test("select-flow's rivers lie where steepest descent gathers water", async () => {
  for (const resolution of [128, 384]) {
    const land = erode(hills()), world = { size: 256, resolution };
    const map = await build(land, world), { data } = await build(selectFlow(land), world);
    const areas = new Float32Array(data.length).fill(1);
    const inner = [...data.keys()].filter((k) =>
      k > resolution && k < data.length - resolution && (k + 1) % resolution > 1
    );
    for (const k of inner.sort((a, b) => map.data[b] - map.data[a])) {
      areas[downhill(map, k)] += areas[k];
    }
    const rivers = inner.filter((k) => areas[k] > data.length / 200);
    const near = (k) => [0, 1, -1, resolution, -resolution].some((step) => data[k + step] > 0.3);
    const found = rivers.filter(near).length / rivers.length;
    assert.ok(found > 0.9 && mean(data) < 0.15, `${resolution}: ${found}, ${mean(data)}`);
  }
});
