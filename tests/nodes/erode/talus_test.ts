import assert from "node:assert/strict";
import { build, mountains, talus } from "../../../mod.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  ODD_SIZES,
  roughMap,
} from "../../support/maps.ts";

const REPOSE = Math.tan(35 * Math.PI / 180);
const volume = ({ data }) => data.reduce((sum, height) => sum + (height || 0), 0);

async function settle(map, options, world) {
  let notes;
  const onReport = ({ steps }) => notes = steps.at(-1).notes.join("; ");
  const { data } = await build(talus(map, options), { ...world, onReport });
  return { data, notes };
}

Deno.test("talus settles a pillar to the round cone of its volume, on any cells", async () => {
  for (const cell of [[1, 1], [1, 1.5]]) {
    const away = (i, j) => Math.hypot((i - 35) * cell[0], (j - 35) * cell[1]);
    const pillar = mapOf(71, 71, (i, j) => away(i, j) < 5 ? 150 : 0, { cell });
    const top = Math.cbrt(3 * volume(pillar) * cell[0] * cell[1] * REPOSE ** 2 / Math.PI);
    const cone = mapOf(71, 71, (i, j) => Math.max(0, top - REPOSE * away(i, j)));
    const { data } = await settle(pillar);
    const flank = (_, k) => away(k % 71, Math.floor(k / 71)) > 3;
    assertClose(data.filter(flank), cone.data.filter(flank), 0.02 * top);
  }
});

Deno.test("talus keeps the volume, at edges and round holes too", async () => {
  for (const size of [...ODD_SIZES, [40, 31]]) {
    for (
      const [holes, angle, iterations] of [[0, 35, 200], [0.3, 10, 60], [0.1, 0, 7], [0, 60, 1]]
    ) {
      const rough = roughMap(...size, { holes, cell: [2, 3] });
      // Level ground at both ends of the range, where any overshoot would be cut off.
      const mean = volume(rough) / rough.data.filter((h) => !Number.isNaN(h)).length;
      const towers = mapOf(
        ...size,
        (i, j) => 50 + 50 * Math.sign(rough.data[j * size[0] + i] - mean),
      );
      for (const map of [rough, towers]) {
        const settled = await settle(map, { angle, iterations });
        assertClose([volume(settled)], [volume(map)], 1e-5 * map.data.length);
        assert.deepEqual(settled.data.map(Number.isNaN), map.data.map(Number.isNaN));
      }
    }
  }
});

Deno.test("talus leaves gentler slopes bit for bit, whichever way they face", async () => {
  for (let turn = 0; turn < 6.3; turn += 0.4) {
    const [x, y] = [2 * Math.cos(turn), 3 * Math.sin(turn)];
    const plane = (share) =>
      mapOf(12, 9, (i, j) => share * REPOSE * (i * x + j * y), { cell: [2, 3] });
    assertSameBits((await settle(plane(0.99))).data, plane(0.99).data);
    assert.notDeepEqual((await settle(plane(1.01))).data, plane(1.01).data);
  }
});

Deno.test("talus turns a cliff into a ramp, and says if it has not finished", async () => {
  const cliff = mapOf(80, 4, (i) => i < 40 ? 0 : 14);
  const { data, notes } = await settle(cliff);
  assertClose(
    data,
    mapOf(80, 4, (i) => Math.min(14, Math.max(0, 7 + REPOSE * (i - 39.5)))).data,
    0.1,
  );
  const far = (_, k) => Math.abs(k % 80 - 39.5) > 16;
  assertSameBits(data.filter(far), cliff.data.filter(far));
  assert.doesNotMatch(notes, /not settled/);
  assert.match((await settle(cliff, { iterations: 10 })).notes, /not settled: \d+ cells/);
});

Deno.test("talus measures relative heights by the world's height", async () => {
  const cliff = (top, relative) => mapOf(40, 3, (i) => i < 20 ? 0 : top, { relative });
  const { data } = await settle(cliff(1, true), {}, { height: 8 });
  assertClose(data.map((height) => 8 * height), (await settle(cliff(8, false))).data, 1e-4);
});

Deno.test("talus shows no seam on a map wider than its tiles", async () => {
  const map = roughMap(1100, 6), region = { x: 1000, y: 1, width: 60, height: 4 };
  const { data } = await settle(map, { iterations: 20 });
  const part = await settle(map, { iterations: 20 }, { region });
  assertSameBits(part.data, cut({ width: 1100, data }, region));
});

Deno.test("talus settles a long slide by default, to the ramp of its volume", async () => {
  const { data, notes } = await settle(mapOf(700, 6, (i) => i < 350 ? 0 : 300));
  const ramp = mapOf(700, 6, (i) => Math.min(300, Math.max(0, 150 + REPOSE * (i - 349.5))));
  assertClose(data, ramp.data, 1);
  assert.doesNotMatch(notes, /not settled/);
});

Deno.test("talus settles a slide of over 1,000 cells along a thin strip", async () => {
  const { data, notes } = await settle(mapOf(3, 1400, (_, j) => j < 700 ? 0 : 800));
  const ramp = mapOf(3, 1400, (_, j) => Math.min(800, Math.max(0, 400 + REPOSE * (j - 699.5))));
  assertClose(data, ramp.data, 3);
  assert.doesNotMatch(notes, /not settled/);
});

Deno.test("talus settles rough mountains, and takes the passes that a tower needs", async () => {
  const hills = await build(mountains(), { size: 160 });
  const tower = mapOf(120, 120, (i, j) => Math.hypot(i - 55, j - 60) < 14 ? 70 : 0);
  for (const map of [mapOf(160, 160, (i, j) => 40 * hills.data[j * 160 + i]), tower]) {
    const { data, notes } = await settle(map), { width } = map;
    const slopes = data.subarray(0, -width).map((height, k) =>
      (k + 1) % width && Math.hypot(height - data[k + 1], height - data[k + width])
    );
    assert.ok(slopes.every((slope) => slope < Math.tan(37 * Math.PI / 180)));
    assert.doesNotMatch(notes, /not settled/);
    assertClose([volume({ data })], [volume(map)], 1e-5 * data.length);
  }
});

Deno.test("talus settles long slides on cells that are far from square", async () => {
  const hills = await build(mountains(), { size: 81 });
  for (const cell of [[1, 6], [3, 1]]) {
    const map = mapOf(81, 61, (i, j) => 50 * hills.data[j * 81 + i], { cell });
    const { data, notes } = await settle(map);
    assert.doesNotMatch(notes, /not settled/);
    assertClose([volume({ data })], [volume(map)], 1e-5 * data.length);
  }
});

Deno.test("talus leaves a long gentle slope bit for bit, with holes in it", async () => {
  const slope = (i, j) => (i * i + 3 * j) % 17 ? 0.99 * REPOSE * (0.6 * i + 0.8 * j) : NaN;
  const map = mapOf(81, 60, slope);
  assertSameBits((await settle(map)).data, map.data);
});

Deno.test("long slides stay on their side of a line of holes, in any region or memory", async () => {
  const map = mapOf(150, 420, (i, j) => i === 61 ? NaN : (j + i / 3 < 230 ? 0 : 90) + i % 5, {
    cell: [1, 1.25],
  });
  const { data, notes } = await settle(map), west = { x: 0, y: 0, width: 61, height: 420 };
  assert.doesNotMatch(notes, /not settled/);
  const mean = (data) => volume({ data: cut({ width: 150, data }, west) }) / (61 * 420);
  assertClose([mean(data)], [mean(map.data)], 0.01);
  const region = { x: 40, y: 215, width: 30, height: 3 };
  const part = await settle(map, {}, { region, memory: "1M", threads: 2 });
  assertSameBits(part.data, cut({ width: 150, data }, region));
});

Deno.test("talus gives the same cells and report on any threads, wherever its work lies", async () => {
  const tower = (i, j) => Math.hypot(i - 30, j - 270) < 12 ? 70 : 0;
  const spots = (i, j) => 0.3 * i + ((i * i + 5 * j * j + i * j) % 211 ? 0 : 4);
  for (const map of [tower, spots].map((at) => mapOf(60, 300, at))) {
    const alone = await settle(map, {}, { threads: 1 }),
      five = await settle(map, {}, { threads: 5 });
    assertSameBits(five.data, alone.data);
    assert.equal(five.notes, alone.notes);
    const region = { x: 21, y: 250, width: 9, height: 7 };
    const part = await settle(map, {}, { region, threads: 3 });
    assertSameBits(part.data, cut({ width: 60, data: alone.data }, region));
  }
});

Deno.test("talus makes no hole at its options' limits, on any cells", async () => {
  for (const cell of [[1e-6, 1e-6], [1e7, 1e7], [1e-6, 1e7]]) {
    const map = mapOf(31, 9, (i, j) => i * j % 3 ? 1e9 : -1e9, { cell });
    for (const angle of [0, 85]) {
      for (const iterations of [undefined, 1, 2000]) {
        assert.ok((await settle(map, { angle, iterations })).data.every(Number.isFinite));
      }
    }
  }
});
