import assert from "node:assert/strict";
import { waterLines } from "../../../nodes/draw/lines/water.ts";
import { inspect } from "../../../lib/jobs/inspect.ts";
import {
  build,
  constant,
  erode,
  flatten,
  levels,
  noise,
  raise,
  river,
  road,
  water,
} from "../../../mod.ts";
import { flooded, isOutlet, neighboursOf } from "../../support/flood.ts";
import { assertSameBits, mapOf, placed, randomFrom, roughMap } from "../../support/maps.ts";

const ALL_LAKES = { lakeArea: 0, lakeDepth: 0, noRivers: true };
const isWet = (height) => !Number.isNaN(height);

/** Hills, white noise or terraces. Some have holes, and some span several tiles each way. */
function randomMap(seed) {
  const random = randomFrom(seed);
  const [width, height] = [[530, 24], [20, 530], [270, 262]][seed - 1] ??
    [3 + Math.floor(60 * random()), 3 + Math.floor(60 * random())];
  const { data } = roughMap(width, height, { seed, holes: seed % 4 === 0 ? 0.01 : 0 });
  const shaped = [(h) => h + 9 * random(), (h) => h, (h) => Math.round(h / 4) * 4][seed % 3];
  return mapOf(width, height, (i, j) => shaped(data[j * width + i]), { cell: [2, 3] });
}

async function linesOf(terrain) {
  const tools = { hold: () => ({ dispose() {} }), breathe: async () => {} };
  const { result } = await inspect(
    terrain,
    {},
    (input) => Array.fromAsync(waterLines(input, tools)),
  );
  return result.map(({ path, ...line }) => ({
    ...line,
    points: Array.from({ length: path.length / 4 }, (_, n) => [...path.subarray(4 * n, 4 * n + 4)]),
  }));
}

/** The wet cells from which no way that is wet and never rises leads to an outlet. */
function stranded(map, { data }, sea) {
  const open = [...data.keys()].filter((k) => isWet(data[k]) && isOutlet(map, k, sea));
  const drains = new Set(open);
  for (const k of drains) {
    for (const n of neighboursOf(map, k)) if (data[n] >= data[k]) drains.add(n);
  }
  return (k) => !drains.has(k);
}

Deno.test("water's lakes are those of a plain priority flood, to the bit", async () => {
  for (let seed = 1; seed <= 18; seed++) {
    const map = randomMap(seed), sea = seed % 5 < 2 ? -4 : -99, inland = seed % 2 ? "sea" : "lake";
    const full = flooded(map, inland === "sea" ? sea : -Infinity);
    const expected = full.map((level, k) => level <= sea ? sea : level > map.data[k] ? level : NaN);
    const { data } = await build(water(map, { ...ALL_LAKES, seaLevel: sea, inland }));
    assert.deepEqual(data.map((h) => h + 0), expected.map((h) => h + 0), `seed ${seed}`);
  }
});

Deno.test("water keeps only the lakes that are large and deep enough", async () => {
  const pit = (i, j, x, side, depth) =>
    i >= x && i < x + side && j > 2 && j <= 2 + side ? depth : 0;
  const heightAt = (i, j) => 10 - pit(i, j, 2, 3, 5) - pit(i, j, 9, 6, 1) - pit(i, j, 20, 6, 4);
  const map = mapOf(30, 12, heightAt, { cell: 2 });
  const wetCells = async (options) =>
    (await build(water(map, { ...ALL_LAKES, seaLevel: 0, ...options }))).data.filter(isWet).length;
  assert.equal(await wetCells({ lakeArea: 36 }), 9 + 36 + 36);
  assert.equal(await wetCells({ lakeArea: 37 }), 36 + 36);
  assert.equal(await wetCells({ lakeDepth: 4 }), 9 + 36);
  assert.equal(await wetCells({ lakeArea: undefined, lakeDepth: 2 }), 36);
});

Deno.test("water takes level ground at the lowest height for the sea", async () => {
  const map = mapOf(20, 20, (i) => Math.max(2, i - 3));
  const { data } = await build(water(map, { noRivers: true }));
  assertSameBits(data.filter(isWet), new Float32Array(6 * 20).fill(2));
  const slope = await build(water(mapOf(20, 20, (i, j) => i + j), { noRivers: true }));
  assert.ok(!slope.data.some(isWet));
});

Deno.test("water's rivers lie on the ground, and run down from source to outlet", async () => {
  for (let seed = 2; seed <= 14; seed++) {
    if (seed === 3) continue;
    const map = randomMap(seed), sea = -9, width = seed % 2 ? 6 : undefined;
    const terrain = water(map, { seaLevel: sea, catchment: 150, width });
    const surface = await build(terrain), full = flooded(map, sea), label = `seed ${seed}`;
    surface.data.forEach((height, k) => {
      assert.ok(!(height < map.data[k]), `${label}: under the ground`);
      // A river is at most a quarter of its width deep, over the hollows that it crosses.
      assert.ok(!(height > Math.max(sea, full[k]) + 1.9), `${label}: in the air at ${k}`);
    });
    const isStranded = stranded(map, surface, sea);
    for (const { kind, points } of await linesOf(terrain)) {
      if (kind !== "river") continue;
      const near = (point) => Math.floor(point[1] / 3) * map.width + Math.floor(point[0] / 2);
      points.forEach((point, n) => {
        const [, , wide, height] = points[n - 1] ?? point, k = near(point);
        assert.ok(point[3] <= height && point[2] >= wide, `${label}: rises or narrows`);
        assert.ok(![k, ...neighboursOf(map, k)].every(isStranded), `${label}: broken at ${k}`);
      });
    }
  }
});

Deno.test("a river drains its catchment, and winds across level ground", async () => {
  const valley = mapOf(41, 60, (i, j) => 5 * Math.abs(i - 20) + (60 - j) / 10);
  const { data } = await build(water(valley, { catchment: 39 * 30, seaLevel: -1 }));
  assert.ok(Math.abs(Math.floor(data.findIndex(isWet) / 41) - 30) <= 2);

  // Only the hill sheds water.
  const plain = mapOf(200, 200, (i, j) => Math.max(5, 35 - Math.hypot(i - 100, j - 100)));
  const rivers = await linesOf(water(plain, { seaLevel: 0, catchment: 100 }));
  const { points } = rivers.sort((a, b) => b.points.length - a.points.length)[0];
  const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
  const length = points.reduce((sum, point, n) => sum + gap(point, points[n - 1] ?? point), 0);
  assert.ok(length > 60 && length > 1.1 * gap(points[0], points.at(-1)));
});

Deno.test("leaving out the sea, the lakes or the rivers leaves the rest", async () => {
  const map = roughMap(70, 60), options = { seaLevel: -13.5, catchment: 60, lakeArea: 2 };
  const [all, ...parts] = await Promise.all(
    [{}, { noSea: true }, { noLakes: true }, { noRivers: true }]
      .map(async (more) => (await build(water(map, { ...options, ...more }))).data),
  );
  assertSameBits(parts[0], all.map((height, k) => map.data[k] <= -13.5 ? NaN : height));
  assert.deepEqual(parts[1].map((height, k) => isWet(height) ? height : parts[2][k]), all);
  for (const part of parts) assert.ok(part.filter(isWet).length < all.filter(isWet).length);
});

Deno.test("a shore is a ring at the lake's level, where the ground meets it", async () => {
  const bowl = (i, j) => Math.min(Math.hypot(i - 20, j - 20), 12.3) + 100;
  const map = mapOf(41, 41, bowl, { cell: 2 });
  const [shore, ...others] = await linesOf(water(map, ALL_LAKES));
  assert.deepEqual([shore.kind, others], ["shore", []]);
  assert.deepEqual(shore.points[0], shore.points.at(-1));
  assert.ok(shore.points.every((point) => point[3] === Math.fround(112.3)));

  const [coast] = await linesOf(water(map, { noRivers: true, seaLevel: 107.5 }));
  for (const [x, y, , height] of coast.points) {
    assert.ok(Math.abs(Math.hypot(x - 41, y - 41) - 15) < 0.05 && height === 107.5);
  }
});

Deno.test("a drawn river is full from its source, and never in the air", async () => {
  const map = mapOf(120, 60, (i, j) => 40 - i / 12 + Math.abs(j - 30) / 20);
  const shapes = [{ name: "Aa", line: [[10, 30], [125, 30]], width: 10 }];
  const cut = river(map, { shapes, meander: 0, depth: 2 }), options = { catchment: 1e6 };
  const [{ name, points }, ...others] = await linesOf(water(cut, options));
  assert.deepEqual([name, others.filter(({ points }) => points.length > 9)], ["Aa", []]);
  const pad = flatten(cut, { shapes: [{ point: [60, 50], width: 9 }] });
  for (const ground of [cut, pad, levels(cut, { from: [0, 50], to: [300, 350] })]) {
    const { data } = await build(water(ground, options));
    for (const [x, , width] of points.filter(([x]) => x > 12 && x < 118)) {
      const across = data.filter((height, k) => k % 120 === Math.floor(x) && isWet(height));
      assert.ok(across.length > 0.5 * width, `${across.length} cells of ${width} at ${x}`);
      assert.ok(Math.max(...across) - Math.min(...across) < 0.15, `not level at ${x}`);
    }
  }
  const sunk = flatten(cut, {
    shapes: [{ polygon: [[70, -9], [130, -9], [130, 70], [70, 70]] }],
    height: 5,
  });
  const [ground, surface] = [
    await build(sunk),
    await build(water(sunk, { ...options, seaLevel: 0 })),
  ];
  assert.ok(surface.data.every((height, k) => !(height > ground.data[k] + 2)));
  assert.ok(surface.data.every((height, k) => k % 120 < 80 || !(height > 5.5)));
});

Deno.test("buried water is under all dry ground, and stays level for an engine", async () => {
  const map = roughMap(70, 60), options = { seaLevel: -13.5, catchment: 60, lakeArea: 2 };
  const open = await build(water(map, options));
  const buried = await build(water(map, { ...options, buried: true }));
  assert.deepEqual(buried.range, (await build(map)).range);
  buried.data.forEach((height, k) =>
    assert.ok(
      isWet(open.data[k])
        ? height === open.data[k]
        : height < map.data[k] || height === buried.range[0],
      `cell ${k}`,
    )
  );

  const ridge = (i, j) => 20 - Math.abs(Math.hypot(i - 45, j - 45) - 25) / 2 + (i - 45) / 9;
  const crater = mapOf(90, 90, ridge), level = flooded(crater)[45 * 90 + 45];
  const ground = await build(crater, { for: "unity" });
  const lake = await build(water(crater, { ...ALL_LAKES, buried: true }), { for: "unity" });
  const shown = lake.data.filter((height, k) => height > ground.data[k] + 0.05);
  assert.ok(lake.width !== 90 && shown.length > 500);
  // Where it spills, the surface has to follow the ground down.
  const sunk = shown.filter((height) => Math.abs(height - level) > 1e-4);
  assert.ok(sunk.length < 9 && sunk.every((height) => height < level && height > level - 0.1));
});

Deno.test("water is the same in little memory, and refuses too large a map at once", async () => {
  const ground = noise({ wavelength: 70 }), terrain = water(ground, { seaLevel: 0.3 });
  const size = [300, 1100], { data } = await build(terrain, { size });
  assertSameBits((await build(terrain, { size, memory: "4M" })).data, data);
  const region = { x: 0, y: 0, width: 9, height: 9 };
  await assert.rejects(build(terrain, { size: 2 ** 24, region }), /water: .*past the limit/);
  await assert.rejects(build(terrain, { size: 20000, region, memory: "64M" }), /give --memory/);
});

Deno.test("a marked lake survives erode, with its bed, near its level", async () => {
  for (let seed = 1; seed <= 4; seed++) {
    const side = 96, hills = await build(noise({ wavelength: 40, seed }), { size: side });
    const depth = seed === 4 ? 150 : 50, middle = 48 * side + 48;
    const map = mapOf(side, side, (i, j) =>
      j - 12 + 30 * hills.data[j * side + i] -
      depth * Math.max(0, 1 - ((i - 48) ** 2 + (j - 48) ** 2) / 300) ** 2, { cell: 8 });
    const square = [[300, 300], [470, 300], [470, 470], [300, 470]];
    const lakes = [seed % 2 ? { point: [388, 388] } : { polygon: square }];
    const style = ["fluvial", "glacial", "arid", "rolling"][seed - 1];
    const eroded = await build(erode(map, { lakes, style, seaLevel: -20 }));
    const [before, after] = [flooded(map), flooded(eroded, -20)];
    assert.ok(Math.abs(after[middle] - before[middle]) < 0.05, `${style}: ${after[middle]}`);
    assert.ok(Math.abs(eroded.data[middle] - Math.max(-20, map.data[middle])) < 1e-3);
    const others = after.filter((level, k) => level > eroded.data[k] && level !== after[middle]);
    assert.ok(others.length < side * side / 100, `${style}: ${others.length} cells do not drain`);
  }
});

Deno.test("erode says when a shape marks no hollow, and erodes as without it", async () => {
  const map = mapOf(40, 40, (i, j) => i + 3 * Math.sin(j / 3));
  let notes;
  const onReport = ({ steps }) => notes = steps.at(-1).notes.join();
  const { data } = await build(erode(map, { lakes: [{ point: [9, 9] }] }), { onReport });
  assert.match(notes, /no hollow .* at shape 1/);
  assertSameBits(data, (await build(erode(map))).data);
});

async function reported(terrain, world) {
  let notes;
  const onReport = ({ steps }) => notes = steps.at(-1).notes.join();
  const { data } = await build(terrain, { ...world, onReport });
  return { data, notes };
}

/** A valley that falls to the south, along column 30. */
const valleyAt = (i, j) => 50 + Math.abs(i - 30) / 4 - j / 10;

Deno.test("a hollow that is not to be a lake stays dry, and its river ends there", async () => {
  const bowl = (i, j, y) => Math.max(0, 9 - Math.hypot(i - 30, j - y));
  const map = mapOf(61, 100, (i, j) => valleyAt(i, j) - bowl(i, j, 35) - bowl(i, j, 75));
  const wetAt = ({ data }) =>
    [35, 75].map((j) => isWet(data[j * 61 + 34] + data[(j + 4) * 61 + 30]));
  assert.deepEqual(wetAt(await build(water(map))), [true, true]);
  for (const options of [{ lakeArea: 1e7 }, { lakeDepth: 20 }]) {
    const found = await reported(water(map, options));
    assert.deepEqual(wetAt(found), [false, false]);
    assert.ok(isWet(found.data[30 * 61 + 30]) && !/pool/.test(found.notes));
    assert.ok(found.data.every((height, k) => !(height > map.data[k] + 0.5)));
  }
  const oasis = await reported(water(map, { lakes: [{ point: [30, 75] }, { point: [3, 3] }] }));
  assert.deepEqual(wetAt(oasis), [false, true]);
  assert.match(oasis.notes, /no hollow .* at shape 2.* 1 lake,/);
  assert.match((await reported(water(map, { lakeArea: 4.02e12 }))).notes, /4020000 km²/);
  const pitted = mapOf(61, 100, (i, j) => valleyAt(i, j) - 2 * (i === 30 && j === 50));
  assert.match((await reported(water(pitted))).notes, /1 pool along/);
});

Deno.test("a drawn river goes on as wide as it is, whatever the catchment", async () => {
  const shapes = [{ line: [[30, 5], [30, 50]], width: 2 }];
  const cut = river(mapOf(61, 100, valleyAt), { shapes, meander: 0, depth: 0.4 });
  for (const options of [{ catchment: 1e9 }, { onlyDrawn: true }]) {
    const points = (await linesOf(water(cut, options))).flatMap(({ points }) => points);
    assert.ok(points.some(([, y]) => y > 98));
    assert.ok(points.every(([x, , width]) => Math.abs(x - 30) < 3 && !(width > 2.4)));
  }
});

Deno.test("streams pass under a road, and a lake falls to a cutting in its rim", async () => {
  const map = mapOf(61, 100, valleyAt), shapes = [{ line: [[2, 60], [59, 60]], height: 47 }];
  const built = road(map, { shapes, width: 4 }), ground = await build(built);
  const [before, after] = [await build(water(map)), await build(water(built))];
  assert.ok(isWet(before.data[60 * 61 + 30]) && ground.data[60 * 61 + 30] > 46);
  assertSameBits(after.data, before.data.map((h, k) => ground.data[k] === map.data[k] ? h : NaN));

  const pond = mapOf(61, 61, (i, j) => Math.min(20, 8 + Math.hypot(i - 30, j - 30)) + i / 1e3);
  const cut = road(pond, { shapes: [{ line: [[30, 38], [30, 61]], height: 17 }], width: 4 });
  const rims = flooded(await build(cut)),
    { data } = await build(water(cut, { noRivers: true, seaLevel: 0 }));
  assert.ok(isWet(data[30 * 61 + 30]) && data.every((height, k) => !(height > rims[k])));
});

Deno.test("a generator's level floor is no sea, and sheds no rivers", async () => {
  const { data, notes } = await reported(water(constant()), { size: 90 });
  assert.ok(!data.some(isWet));
  assert.match(notes, /no sea \(give --sea-level/);
  const arena = raise(constant(), { shapes: [{ point: [45, 45], height: 3, width: 9 }] });
  assert.ok(!(await build(water(arena), { size: 90 })).data.some(isWet));
});

Deno.test("level ground in a survey's valley is a lake, and a pad on its side is not", async () => {
  const isLake = (i, j) => j <= 60 && j > 20 && valleyAt(i, j) <= valleyAt(30, 20);
  const heightAt = (i, j) =>
    isLake(i, j) || i === 30 && j === 61
      ? 48
      : Math.abs(i - 50) < 5 && Math.abs(j - 80) < 5
      ? valleyAt(50, 80) + 9
      : valleyAt(i, j) + (j > 60 && i !== 30 ? 9 : 0);
  const map = mapOf(61, 100, heightAt), options = { noRivers: true, lakeArea: 50 };
  const { data } = await build(water(placed(map, [5e5, 1, 0, 4e6, 0, -1], 32619), options));
  assert.ok(data[50 * 61 + 22] === 48 && data.every((height) => height === 48 || !isWet(height)));
  assert.ok(!(await build(water(map, options))).data.some(isWet));
});

Deno.test("shores on whole metres never touch, and name their lake", async () => {
  const random = randomFrom(5), map = mapOf(40, 40, () => Math.floor(5 * random()));
  const shores = await linesOf(water(map, { ...ALL_LAKES, seaLevel: 0 })), seen = new Set();
  const levels = new Map();
  for (const { name, points } of shores) {
    assert.equal(levels.get(name) ?? points[0][3], points[0][3]);
    levels.set(name, points[0][3]);
    for (const [x, y] of points.slice(1)) {
      const key = `${x.toFixed(2)},${y.toFixed(2)}`;
      assert.ok(!seen.has(key), key), seen.add(key);
    }
  }
  assert.ok(levels.get("sea") === 0 && levels.get("lake 1") > 0 && levels.has("lake 2"));
});
