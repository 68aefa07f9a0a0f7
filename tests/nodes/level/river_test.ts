import assert from "node:assert/strict";
import { LINES } from "../../../lib/core/shapes/feature.ts";
import { build, constant, filter, levels, noise, raise, river } from "../../../mod.ts";
import { spillHeights } from "../../../nodes/level/river/spill.ts";
import { assertClose, assertSameBits, mapOf, randomFrom, roughMap } from "../../support/maps.ts";

const ROUNDS = Number(Deno.env.get("DRUMLIN_ROUNDS") ?? 16);
const near = (actual, wanted, by, label = "") =>
  assert.ok(Math.abs(actual - wanted) <= by, `${label} ${actual} is not ${wanted}`);

/** The result, its lines as points of x, y, width and height, and the step's report. */
async function carved(ground, options, world = {}) {
  let tag, step;
  const spy = filter({
    name: "spy",
    url: import.meta.url,
    summary: "Reads the tag.",
    options: {},
    prepare: ({ input }) => (tag = input.tag(LINES), { range: input.range }),
    cell: (height) => height,
  });
  const onReport = ({ steps }) => step = steps.find(({ step }) => step === "river");
  const map = await build(spy(river(ground, options)), { ...world, threads: 1, onReport });
  const lines = tag.map(({ path }) =>
    Array.from({ length: path.length / 4 }, (_, n) => [...path.subarray(4 * n, 4 * n + 4)])
  );
  return { map, lines, step, notes: step.notes.join("; ") };
}

/** Each cell that a line passes through, with the height of its water there. */
function cellsUnder(line, { width, height, cell }) {
  const found = [];
  for (let n = 1; n < line.length; n++) {
    for (let t = 0; t <= 1; t += 1 / 8) {
      const [x, y, , water] = line[n].map((to, k) => t * to + (1 - t) * line[n - 1][k]);
      const i = Math.floor(x / cell[0]), j = Math.floor(y / cell[1]), at = j * width + i;
      const inside = i >= 0 && j >= 0 && i < width && j < height;
      if (inside && found.at(-1)?.at !== at) found.push({ at, water });
    }
  }
  return found;
}

/** Whether steps to a cell's four sides lead from one cell to another without ever rising. */
function runsDown({ data, width }, from, to) {
  const reached = new Set([from]);
  for (const at of reached) {
    const sides = [
      at - width,
      at + width,
      at % width ? at - 1 : -1,
      (at + 1) % width ? at + 1 : -1,
    ];
    for (const next of sides) if (data[next] <= data[at]) reached.add(next);
  }
  return reached.has(to);
}

/** The height to which water would stand in each cell, by plain relaxation from the edges. */
function filled({ data, width, height }) {
  const level = data.map((own, at) =>
    at < width || at >= width * (height - 1) || at % width === 0 || (at + 1) % width === 0
      ? own
      : Infinity
  );
  const around = [-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1];
  for (let changed = true, back = false; changed; back = !back) {
    changed = false;
    for (let k = 0; k < data.length; k++) {
      const at = back ? data.length - 1 - k : k;
      for (let side = 0; side < 8 && level[at] > data[at]; side++) {
        const lower = Math.max(data[at], level[at + around[side]]);
        if (lower < level[at]) level[at] = lower, changed = true;
      }
    }
  }
  return level;
}

/** Lines that wander and cross, and one that ends on the first. */
function randomJob(seed) {
  const random = randomFrom(seed), cell = [1 + 2 * random(), 1 + 2 * random()];
  const ground = roughMap(70, 60, { seed, cell });
  const point = () => [(8 + 54 * random()) * cell[0], (8 + 44 * random()) * cell[1]];
  const line = Array.from({ length: 2 + seed % 4 }, point);
  const shapes = [{ line, smooth: seed % 3 === 0 }, { line: [point(), line[1]] }].slice(
    0,
    1 + seed % 2,
  );
  const width = 0.2 + 5 * random() ** 2, meander = seed % 5 ? random() : 0;
  return { ground, options: { shapes, width, depth: 0.3 + random(), meander, seed } };
}

Deno.test("a drained river's bed never rises, on the cells, and no cell is raised", async () => {
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const { ground, options } = randomJob(seed);
    const { map, lines } = await carved(ground, { ...options, drain: true });
    assert.ok(map.data.every((height, at) => height <= ground.data[at]));
    for (const line of lines) {
      const cells = cellsUnder(line, map), beds = cells.map(({ at }) => map.data[at]);
      assert.equal(beds.findIndex((bed, k) => bed > beds[k - 1]), -1, `seed ${seed}`);
      assert.ok(runsDown(map, cells[0].at, cells.at(-1).at), `seed ${seed}`);
      assert.ok(line.every((point, n) => n === 0 || point[3] <= line[n - 1][3]), `seed ${seed}`);
      assert.ok(line.every((point, n) => n === 0 || point[2] >= line[n - 1][2]), `seed ${seed}`);
    }
  }
});

Deno.test("a river's water never rises, and its bed rises only under a lake", async () => {
  let lakes = 0;
  for (let seed = 1; seed <= ROUNDS; seed++) {
    const { ground, options } = randomJob(seed),
      { map, lines, step } = await carved(ground, options);
    lakes += step.rivers[0].lakes.length;
    for (const line of lines) {
      assert.ok(line.every((point, n) => n === 0 || point[3] <= line[n - 1][3]), `seed ${seed}`);
      const cells = cellsUnder(line, map);
      for (let k = 1; k < cells.length; k++) {
        const before = cells[k - 1], bed = map.data[cells[k].at];
        if (bed > map.data[before.at]) assert.ok(bed <= before.water + 1e-4, `seed ${seed}: a dam`);
      }
    }
  }
  assert.ok(lakes > ROUNDS / 4, `${lakes} lakes`);
});

Deno.test("a river keeps a lake: no causeway, and an outlet just below its rim", async () => {
  let opened = 0;
  for (let seed = 1; seed <= ROUNDS / 4; seed++) {
    const random = randomFrom(seed), bumps = roughMap(110, 80, { seed }).data;
    const slope = mapOf(110, 80, (i, j) => 60 - 0.12 * i + bumps[j * 110 + i] / 25, { cell: 4 });
    const shapes = [{ point: [200, 160] }];
    const ground = await build(
      raise(slope, { shapes, height: 15, width: 190, profile: "basin", absolute: true, seed }),
    );
    const line = [[10, 320 * random()], [200, 160], [440, 320 * random()]], middle = 40 * 110 + 50;
    const options = { shapes: [{ line }], width: 3 + 6 * random(), depth: 1, seed };
    const { map, step } = await carved(ground, options), rim = filled(ground)[middle];
    assert.equal(map.data[middle], 15);
    const level = filled(map)[middle];
    assert.ok(level < rim && level > rim - 3, `seed ${seed}: ${level} under a rim at ${rim}`);
    // It is more than the depth only where the valley opens a thin rim.
    opened += Number(level < rim - 1.5);
    near(step.rivers[0].lakes.at(-1), level, 0.15, `seed ${seed}`);
    const drained = await carved(ground, { ...options, drain: true });
    assert.ok(filled(drained.map)[middle] <= 15);
  }
  assert.ok(opened <= ROUNDS / 40);
});

Deno.test("on hills, the water that a river reports is the water that its ground holds", async () => {
  let checked = 0;
  for (const seed of [12, 19, 41]) {
    const random = randomFrom(seed);
    const ground = await build(levels(noise({ wavelength: 250, seed }), { to: [0, 70] }), {
      size: 160,
      cell: 5,
    });
    const line = [-30, 400, 830].map((x) => [x, 800 * random()]);
    const { map, lines } = await carved(ground, {
      shapes: [{ line, smooth: true }],
      width: 4 + 8 * random(),
      seed,
    });
    const held = filled(map), cells = cellsUnder(lines[0], map);
    assert.ok(cells.every(({ at, water }) => held[at] < water + 0.01), `seed ${seed}: a dam`);
    const lakes = cells.filter(({ at }) => held[at] > map.data[at] + 2);
    checked += lakes.length;
    for (const { at, water } of lakes) near(held[at], water, 0.3, `seed ${seed}`);
  }
  assert.ok(checked > 10, `${checked}`);
});

Deno.test("on level ground a straight channel is its formula, and all else keeps its bits", async () => {
  const ground = mapOf(80, 60, () => 10),
    ends = [5.5, 74.5].map((x) => ({ x, y: 30.5, width: 12 }));
  const { map } = await carved(ground, { shapes: [{ line: ends }], depth: 3, meander: 0 });
  const wanted = mapOf(80, 60, (i, j) => {
    const t = Math.min(1, Math.hypot(Math.max(0, 5 - i, i - 74), j - 30) / 6) ** 2;
    return 7 + 3 * t * t * (3 - 2 * t);
  });
  assertClose(map.data, wanted.data, 1e-5);
  assert.ok(wanted.data.every((height, at) => height < 10 || map.data[at] === 10));
});

Deno.test("cells beyond a valley's reach, and holes, come out bit for bit", async () => {
  for (let seed = 1; seed <= 4; seed++) {
    const ground = roughMap(90, 90, { seed, cell: 6, holes: 0.02 });
    const options = { shapes: [{ line: [[20, 30], [300, 90], [500, 20]] }], width: 5, seed };
    const { map, lines: [line], step } = await carved(ground, options);
    const reach = 9 * 6 + 2.4 * step.rivers[0].deepestCut;
    const kept = ground.data.map((height, at) => {
      const x = (at % 90 + 0.5) * 6, y = (Math.floor(at / 90) + 0.5) * 6;
      const reached = y < 400 &&
        line.some((point) => Math.hypot(point[0] - x, point[1] - y) < reach);
      return reached && !Number.isNaN(height) ? map.data[at] : height;
    });
    assertSameBits(map.data, kept);
    assert.ok(step.changed > 200);
  }
});

Deno.test("a river flows from its higher end, widens, and reports what it did", async () => {
  const ground = mapOf(200, 40, (i) => 50 - 0.1 * i + (Math.abs(i - 120) < 6 ? 9 : 0));
  const line = [[4.5, 20.5], [195.5, 20.5]], options = { width: 8, depth: 1, meander: 0 };
  const down = await carved(ground, { ...options, shapes: [{ line }] });
  const up = await carved(ground, { ...options, shapes: [{ line: line.toReversed() }] });
  assertClose(up.map.data, down.map.data, 0.05);
  assert.match(
    up.notes,
    /shape 1: 191 m long, falls 19\.\d m, deepest cut 1\d.* from its last point/,
  );
  assert.doesNotMatch(down.notes, /last point/);
  near(down.step.rivers[0].deepestCut, ground.data[4120] - down.map.data[4120], 0.3);
  const [points] = up.lines;
  near(points[0][2], 2.4, 1e-9), near(points.at(-1)[2], 8, 1e-9);
  for (const [x, , width, water] of [points[30], points[150]]) {
    const column = Array.from({ length: 40 }, (_, j) => up.map.data[j * 200 + Math.floor(x)]);
    near(column.filter((height) => height < water).length, 0.85 * width, 1.2);
    near(water - column[20], 0.8 * Math.sqrt(width / 8), 0.1);
  }
});

Deno.test("tributaries meet at one level, and the river below is the wider", async () => {
  const ground = mapOf(120, 90, (i, j) => 30 - 0.1 * i + 0.3 * Math.abs(j - 60));
  const shapes = [{ line: [[40, 5], [61, 58]] }, { line: [[3, 60], [117, 60]] }];
  const { map, lines: [main, side] } = await carved(ground, { shapes, width: 3 });
  const end = side.at(-1), n = main.findIndex(([x, y]) => x === end[0] && y === end[1]);
  assert.ok(n > 0);
  near(end[3], main[n][3], 0.05);
  assert.ok(main[n + 3][2] > Math.max(end[2], main[n - 3][2] + 0.2));
  assert.ok(runsDown(map, cellsUnder(side, map)[0].at, cellsUnder(main, map).at(-1).at));
});

Deno.test("a river fades into the sea, whose floor stays", async () => {
  const ground = mapOf(150, 30, (i) => Math.max(0, 6 - 0.1 * i));
  const shapes = [{ line: [[2, 15], [400, 15]] }];
  const { map, lines: [line] } = await carved(ground, {
    shapes,
    width: 4,
    depth: 2,
    seaLevel: 0,
    meander: 0,
  });
  assert.ok(map.data.every((height, at) => at % 150 < 80 || height === 0));
  assert.ok(map.data[15 * 150 + 60] < -1);
  near(line.at(-1)[0], 60, 2), near(line.at(-1)[3], 0, 1e-9);
  near(line.at(-1)[2], 4, 0.1);
});

Deno.test("meanders keep the ends, stay clear of themselves, and shrink where it is steep", async () => {
  const sinuosity = async (slope, line, seed) => {
    const ground = mapOf(60, 30, (i) => -slope * 20 * i, { cell: 20 });
    const { lines: [points], step } = await carved(ground, {
      shapes: [{ line }],
      width: 20,
      meander: 1,
      seed,
      drain: true,
    });
    assert.deepEqual([points[0], points.at(-1)].map((point) => point.slice(0, 2)), [
      line[0],
      line.at(-1),
    ]);
    const gap = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]), spacing = gap(points[0], points[1]);
    const skip = Math.ceil(80 / spacing);
    points.forEach((a, n) => {
      for (let m = n + skip; m < points.length; m += 2) {
        assert.ok(gap(a, points[m]) > a[2], `seed ${seed}`);
      }
    });
    return step.rivers[0].length / 1160;
  };
  let flat = 0, steep = 0;
  for (let seed = 0; seed < ROUNDS / 4; seed++) {
    flat += await sinuosity(0.001, [[20, 300], [1180, 300]], seed) / (ROUNDS / 4);
    steep += await sinuosity(0.2, [[20, 300], [1180, 300]], seed) / (ROUNDS / 4);
    await sinuosity(0.001, [[20, 200], [1100, 230], [1100, 330], [100, 360]], seed);
  }
  assert.ok(flat > 1.25 && steep < 1.12, `${flat} and ${steep}`);
});

Deno.test("on relative heights a river is in metres, and a preview has the same one", async () => {
  const options = { shapes: [{ line: [[10, 20], [240, 200]] }], width: 6, drain: true };
  const hills = noise({ wavelength: 400, octaves: 2 }), world = { size: 128, cell: 2, height: 20 };
  const relative = await carved(hills, options, world);
  const metric = await carved(levels(hills, { to: [0, 20] }), options, world);
  assert.ok(relative.map.relative);
  assertClose(relative.map.data.map((height) => 20 * height), metric.map.data, 0.02);
  const { lines: [preview] } = await carved(hills, options, { ...world, resolution: 64 });
  assertClose(preview.flat(), relative.lines[0].flat(), 1.5);
});

Deno.test("river says what it leaves out, and refuses lines that are too long", async () => {
  const ground = roughMap(30, 30);
  const shapes = [{ line: [[5, 5], [5, 5]] }, { line: [[-900, 5], [-900, 50]] }];
  const { map, notes } = await carved(ground, { shapes });
  assertSameBits(map.data, ground.data);
  assert.match(notes, /left out 2 lines with no length, or no ground/);
  const far = await carved(ground, {
    shapes: [{ line: [[-1e11, 9], [1e11, 9]], height: 4 }],
    width: 2,
  });
  assert.match(far.notes, /heights of shape 1 are not used/);
  assert.ok(far.step.changed >= 30);
  const vast = river(constant(), { shapes: [{ line: [[0, 0], [1e7, 1e7]] }], width: 2 });
  const region = { x: 0, y: 0, width: 8, height: 8 };
  await assert.rejects(build(vast, { size: 2 ** 24, region }), /too long.*1,000,000/);
});

Deno.test("a mouth fades alike whether or not another river's lake is lowered", async () => {
  const { data } = await build(noise({ wavelength: 25, seed: 1 }), { size: 96, threads: 1 });
  const ground = mapOf(
    96,
    192,
    (i, j) => j < 96 ? Math.max(-0.05, 3 - 0.05 * i) : 5 + 12 * data[(j - 96) * 96 + i],
  );
  const own = { line: [[2, 20], [95, 20]], width: 4 };
  const other = { line: [[3, 120], [50, 170], [93, 130]], width: 3 };
  const mouthWith = async (shapes) =>
    (await carved(ground, { shapes, seaLevel: 0, meander: 0 })).map.data.slice(
      20 * 96 + 62,
      21 * 96,
    );
  assertSameBits(await mouthWith([own, other]), await mouthWith([own]));
});

Deno.test("the search for rims counts the ground that it holds, and gives it back", async () => {
  let held = 0, most = 0;
  const hold = (bytes) => (most = Math.max(most, held += bytes), { dispose: () => held -= bytes });
  const search = filter({
    name: "search",
    url: import.meta.url,
    summary: "Floods from the middle.",
    options: {},
    async prepare({ input, breathe }) {
      await spillHeights([Float64Array.of(128, 128, 1, 0)], input, -Infinity, { breathe, hold });
      return { range: input.range };
    },
    cell: (height) => height,
  });
  await build(search(mapOf(256, 256, (i, j) => Math.hypot(i - 128, j - 128))), { threads: 1 });
  assert.ok(most >= 8 * 256 * 256 && held === 0, `${most}, ${held}`);
});

Deno.test("the mouth is the end with a way out, unless the river is to flow as drawn", async () => {
  const ground = mapOf(80, 60, (i, j) => 10 + 0.1 * i + 0.05 * j);
  const mouthsOf = async (lines, options) => {
    const shapes = lines.map((line) => ({ line }));
    const made = await carved(ground, { shapes, width: 2, meander: 0, ...options });
    return made.lines.map((line) => line.at(-1).slice(0, 2).map(Math.round));
  };
  const out = [[20, 40], [80, 40]], side = [[20, 10], [50, 40]], upper = [[8, 20], [20, 40]];
  assert.deepEqual(await mouthsOf([out]), [[80, 40]]);
  // Drawn downhill from the edge, it comes in there.
  assert.deepEqual(await mouthsOf([out.toReversed()]), [[20, 40]]);
  assert.deepEqual(await mouthsOf([out], { seaLevel: 14.9 }), [[30, 40]]);
  for (const line of [side, upper]) {
    for (const drawn of [line, line.toReversed()]) {
      const [main, mouth] = await mouthsOf([out, drawn]);
      assert.deepEqual(main, [80, 40]);
      near(mouth[0], line[1][0], 1), near(mouth[1], 40, 1);
    }
  }
  assert.deepEqual(await mouthsOf([side]), [side[0]]);
  assert.deepEqual(await mouthsOf([side], { asDrawn: true }), [side[1]]);
});

Deno.test("a river tells of a mouth in a closed hollow, and of a sea above all the ground", async () => {
  const bowl = mapOf(60, 60, (i, j) => 0.3 * Math.hypot(i - 30, j - 30));
  const notesOf = async (ground, end, options) =>
    (await carved(ground, { shapes: [{ line: [[10, 30], end] }], width: 2, ...options })).notes;
  const drain = { drain: true }, slope = mapOf(60, 60, (i) => 0.3 * i);
  assert.match(await notesOf(bowl, [30, 30], drain), /closed hollow at 30,30, .* to 8\.\d+ m/);
  assert.doesNotMatch(await notesOf(bowl, [60, 30], drain), /closed hollow/);
  assert.match(await notesOf(slope, [40, 30], { asDrawn: true }), /closed hollow at 40,30/);
  assert.doesNotMatch(await notesOf(slope, [40, 30]), /closed hollow/);
  const shapes = [{ line: [[4, 4], [28, 28]] }];
  const notesAt = async (seaLevel) =>
    (await carved(noise(), { shapes, seaLevel }, { size: 32 })).notes;
  assert.match(await notesAt(20), /the sea at 20 covers all the ground.* 0\.\.1, not metres/);
  assert.doesNotMatch(await notesAt(0.3), /covers all/);
});
