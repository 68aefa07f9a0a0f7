import assert from "node:assert/strict";
import * as drumlin from "../../../mod.ts";
import { downhill, drainedShare, valleyLikeness } from "../../support/drainage.ts";
import { assertSameBits, mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";

const { blend, build, erode, heightmap, levels, mountains, noise, radial, selectFlow } = drumlin;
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
    ...["glacial", "arid", "rolling"].map((style) => [hills(6), { style }, { size: 150 }]),
  ];
  for (const [n, [terrain, options, world]] of cases.entries()) {
    const map = await build(erode(terrain, options), world);
    const share = drainedShare(map, Math.fround(options.seaLevel ?? -Infinity));
    assert.ok(share >= 0.99, `case ${n}: ${share}`);
  }
});

Deno.test("erode opens bowls whose every edge slopes inward", async () => {
  // Two of them, with a column of holes in between.
  const data = new Float32Array(43 * 21).map((_, k) =>
    k % 43 === 21 ? NaN : (k % 43 % 22 - 10) ** 2 + (Math.floor(k / 43) - 10) ** 2
  );
  const bowls = heightmap({ width: 43, height: 21, data });
  assert.equal(drainedShare(await build(erode(bowls, { amount: 0 }))), 1);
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
  const eroded = async (options, land = hills()) =>
    (await build(erode(land, options), { size: 256 })).data;
  const bends = (data, far) =>
    mean(data.map((h, k) => Math.abs(data[k - far] + data[k + far] - 2 * h) || 0));
  const level = (data) => data.filter((h, k) => Math.abs(data[k + 1] - h) < 5e-4).length;
  const usual = await eroded({});
  assert.ok(mean(await eroded({ amount: 1 })) < mean(usual));
  assert.ok(level(await eroded({ sediment: 1 })) > 2 * level(await eroded({ sediment: 0 })));
  // Only wide hills have room for the finest branches.
  const gullied = async (gullies) =>
    bends(await eroded({ gullies }, noise({ wavelength: 300 })), 1);
  assert.ok(await gullied(1) > 1.3 * await gullied(0));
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

/** The slope at each inner cell, in degrees. */
function slopesOf({ width, data, cell }) {
  return data.map((_, k) => {
    const east = (data[k + 1] - data[k - 1]) / cell[0];
    const south = (data[k + width] - data[k - width]) / cell[1];
    return (k + 1) % width < 2 ? NaN : Math.atan(Math.hypot(east, south) / 2) * 180 / Math.PI;
  }).filter((slope) => slope >= 0);
}

const shareOver = (map, degrees) => mean(slopesOf(map).map((slope) => slope > degrees));

Deno.test("erode goes by the ground, and not by its range or how it was made", async () => {
  const cone = radial({ shape: "cone", radius: 70 }).pipe(levels, { to: [100, 180] });
  const crater = radial({ shape: "cone", radius: 15 }).pipe(levels, { to: [0, 30] });
  const made = blend(cone, { with: crater, mode: "subtract" });
  const { width, height, data, range } = await build(made, { size: 160 });
  assert.deepEqual(range, [70, 180]);
  const eroded = await build(erode(made), { size: 160 });
  assertSameBits(eroded.data, (await build(erode(heightmap({ width, height, data })))).data);
  assert.equal(eroded.data.reduce((a, b) => Math.min(a, b)), 100);
});

Deno.test("erode adds few slopes over 50°, and keeps to max-slope", async () => {
  const world = { size: 400, cell: 15, seed: 5 };
  for (const top of [600, 1200, 2400]) {
    const land = noise({ wavelength: 3000 }).pipe(levels, { to: [0, top] });
    const [before, after] = [await build(land, world), await build(erode(land), world)];
    assert.ok(shareOver(after, 50) <= shareOver(before, 50) + 0.03, `${top}`);
  }
  const gentle = noise({ wavelength: 3000 }).pipe(levels, { to: [0, 300] });
  assert.ok(shareOver(await build(gentle, world), 22) < 0.002);
  assert.ok(shareOver(await build(erode(gentle, { amount: 1 }), world), 22) > 0.1);
  assert.ok(shareOver(await build(erode(gentle, { amount: 1, maxSlope: 20 }), world), 22) < 0.005);
});

Deno.test("with no amount, erode leaves ground that drains to the bit", async () => {
  const none = { amount: 0, sediment: 0, gullies: 0 };
  const drained = await build(erode(hills()), { size: 150 });
  // The long one is eroded in blocks.
  const ramp = (i, j) => 0.1 * j + 0.03 * Math.sin(i / 3) * Math.sin(j / 7) + 2 * Math.sin(i / 90);
  for (const map of [drained, mapOf(40, 50, ramp), mapOf(6000, 180, ramp)]) {
    assert.equal(drainedShare(map), 1);
    assertSameBits((await build(erode(map, none))).data, map.data);
  }
});

Deno.test("the river follows a trench that was dug for it", async () => {
  const size = 256, { data } = await build(hills(3).pipe(levels, { to: [20, 45] }), { size });
  const course = (j) => Math.round(128 + 40 * Math.sin(j / 30));
  const map = await build(
    erode(
      mapOf(
        size,
        size,
        (i, j) => Math.abs(i - course(j)) <= 1 ? 20 - 0.05 * j : data[j * size + i],
      ),
    ),
  );
  for (let k = 60 * size + course(60); k < size * (size - 1); k = downhill(map, k)) {
    assert.ok(k >= 0 && Math.abs(k % size - course(Math.floor(k / size))) <= 6, `${k}`);
  }
});

Deno.test("a river keeps to most of a shallow trench that winds across a slope", async () => {
  const size = 300, { data } = await build(noise({ wavelength: 130 }), { size });
  const course = (j) => Math.round(150 + 50 * Math.sin(j / 30));
  const height = (i, j) => j / 2 + 60 * data[j * size + i] - 25 * (Math.abs(i - course(j)) < 3);
  const flow = await build(selectFlow(erode(mapOf(size, size, height, { cell: 15 }))));
  const rows = Array.from({ length: size }, (_, j) => j * size + course(j));
  const share = mean(rows.map((k) => Math.max(...flow.data.subarray(k - 5, k + 6)) > 0.9));
  assert.ok(share > 0.75, `${share}`);
});

Deno.test("most of the input's finest detail outlasts erode, where no sediment buries it", async () => {
  const size = 256,
    { data } = await build(noise({ wavelength: 200 }).pipe(levels, { to: [0, 25] }), { size });
  const bumps =
    mapOf(size, size, (i, j) => 0.08 * Math.sin(1.3 * i + 0.4 * j) * Math.sin(1.1 * j)).data;
  const land = erode(mapOf(size, size, (i, j) => data[j * size + i] + bumps[j * size + i]));
  const eroded = await build(land),
    buried = await build(drumlin.selectErosion(land, { kind: "deposit" }));
  // Second differences leave out the hills, which are far taller than the bumps.
  const fine = (values) => values.map((h, k) => values[k - 1] + values[k + 1] - 2 * h || 0);
  const [was, is] = [
    fine(bumps).map((bump, k) => buried.data[k] > 0.5 ? 0 : bump),
    fine(eroded.data),
  ];
  const kept = mean(was.map((bump, k) => bump * is[k])) / mean(was.map((bump) => bump * bump));
  assert.ok(kept > 0.5, `${kept}`);
});

Deno.test("the rim of a cliff is not left as a wall, and no way out is a slot", async () => {
  const cliff = (i, j) =>
    100 + 300 * Math.min(1, Math.max(0, (70 - Math.hypot(i - 100, j - 100)) / 5));
  const { data } = await build(erode(mapOf(200, 200, cliff, { cell: 15 })));
  const stands = (k, step) => data[k] - Math.max(data[k - 3 * step], data[k + 3 * step]);
  const tallest = data.reduce(
    (most, _, k) => Math.max(most, stands(k, 1) || 0, stands(k, 200) || 0),
    0,
  );
  assert.ok(tallest < 3 * 15 * 1.3, `${tallest}`);

  const land = noise({ wavelength: 2000 }).pipe(levels, { to: [0, 300] });
  const drained = await build(erode(land, { amount: 0, sediment: 0 }), { size: 200, cell: 15 });
  const steepest = drained.data.reduce(
    (most, h, k) => Math.max(most, Math.abs(drained.data[k + 200] - h) / 15 || 0),
    0,
  );
  assert.ok(steepest < 1.01, `${steepest}`);
});

Deno.test("a wide spacing carves the land, and does not raise it", async () => {
  const land = noise({ wavelength: 1000 }).pipe(levels, { to: [0, 300] }),
    world = { size: 192, cell: 15 };
  const before = mean((await build(land, world)).data);
  for (const spacing of [1000, 2500, 50000]) {
    const rise = mean((await build(erode(land, { spacing }), world)).data) - before;
    assert.ok(rise < 0, `${spacing}: ${rise}`);
  }
});

Deno.test("hard rock stands, and beds make benches that follow their dip", async () => {
  const world = { size: 192, cell: 10 },
    land = noise({ wavelength: 900 }).pipe(levels, { to: [0, 200] });
  const meanOn = async (value) =>
    mean((await build(erode(land, { hardness: drumlin.constant({ value }) }), world)).data);
  const [soft, hard, before] = [
    await meanOn(0),
    await meanOn(1),
    mean((await build(land, world)).data),
  ];
  assert.ok(before - soft > 1.5 * (before - hard) && hard < before, `${[soft, hard, before]}`);

  // On benches, the heights above a plane with the beds' dip bunch up at a few values.
  async function bunching(options, fall) {
    const { data } = await build(erode(land, { bedding: 40, style: "arid", ...options }), world);
    const bins = new Array(80).fill(0);
    data.forEach((height, k) => bins[Math.floor((height + fall * 10 * (k % 192)) / 5)]++);
    return mean(bins.map((count, n) => Math.abs(count - (bins[n - 2] + bins[n + 2]) / 2) || 0));
  }
  const east = { strata: 1, dip: 5, dipDirection: 90 }, fall = Math.tan(5 * Math.PI / 180);
  const [beds, none] = [await bunching({ strata: 1, dip: 0 }, 0), await bunching({ strata: 0 }, 0)];
  assert.ok(beds > 2 * none, `${[beds, none]}`);
  assert.ok(await bunching(east, fall) > 2 * await bunching(east, 0));
});

Deno.test("the styles differ as their names say", async () => {
  const land = noise({ wavelength: 1500 }).pipe(levels, { to: [0, 300] }), maps = {};
  for (const style of ["fluvial", "glacial", "arid", "rolling"]) {
    maps[style] = await build(erode(land, { style }), { size: 256, cell: 10 });
  }
  const bends = ({ data }) =>
    mean(data.map((h, k) => Math.abs(data[k - 2] + data[k + 2] - 2 * h) || 0));
  assert.ok(bends(maps.rolling) < 0.7 * bends(maps.fluvial));
  assert.ok(shareOver(maps.arid, 50) > 0.005 + 3 * shareOver(maps.fluvial, 50));
  // Streams cut sharp valleys between round hills. Ice leaves round valleys between sharp crests.
  const skew = ({ data }) => {
    const hollows = data.map((h, k) => data[k - 512] + data[k + 512] - 2 * h || 0);
    return mean(hollows.map((one) => one ** 3)) / mean(hollows.map((one) => one * one)) ** 1.5;
  };
  const skews = [maps.glacial, maps.fluvial, maps.rolling].map(skew);
  assert.ok(skews[0] < -0.5 && skews[0] < skews[1] - 0.5 && skews[2] > 0, `${skews}`);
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
