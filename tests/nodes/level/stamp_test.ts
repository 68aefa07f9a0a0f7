import assert from "node:assert/strict";
import { terrainOf } from "../../../lib/engine/node.ts";
import { runOutputs } from "../../../lib/jobs/outputs.ts";
import * as drumlin from "../../../mod.ts";
import { scratch } from "../../support/environment.ts";
import {
  assertClose,
  assertSameBits,
  mapOf,
  placed,
  randomFrom,
  roughMap,
} from "../../support/maps.ts";

const { build, constant, levels, noise, radial, read, stamp, write } = drumlin;
const flat = (side, options) => mapOf(side, side, () => 10, options);
const highest = ({ data }) => data.reduce((a, b) => Math.max(a, b));
const lowest = ({ data }) => data.reduce((a, b) => Math.min(a, b));
const near = (actual, wanted, by) => assert.ok(Math.abs(actual - wanted) <= by, `${actual}`);

async function reported(terrain, world) {
  let steps;
  const map = await build(terrain, { ...world, onReport: (report) => steps = report.steps });
  return { map, steps, notes: steps.flatMap(({ notes }) => notes).join("; ") };
}

Deno.test("stamp is its formula, in every mode, and leaves the rest to the bit", async () => {
  const random = randomFrom(4), cell = [1.5, 2], ground = roughMap(60, 50, { cell, holes: 0.02 });
  // 120 × 90 m, as a function of metres from its centre.
  const shape = (x, y) => 3 + 0.02 * x + Math.sin(y / 15 + x / 40);
  const own = mapOf(60, 30, (i, j) => shape(2 * i - 59, 3 * j - 43.5), { cell: [2, 3] });
  const modes = {
    add: (a, b) => a + b,
    subtract: (a, b) => a - b,
    difference: (a, b) => Math.abs(a - b),
    multiply: (a, _, h) => a * h,
    mix: (_, b) => 7 + b,
    max: (a, b) => Math.max(a, 7 + b),
    min: (a, b) => Math.min(a, 7 + b),
  };
  for (const [mode, combine] of Object.entries(modes)) {
    const at = [90 * random(), 100 * random()], width = 60 + 150 * random();
    const angle = 720 * random() - 360, opacity = 0.3 + 0.7 * random(), feather = 5 + 9 * random();
    const more = mode === "multiply" ? {} : { base: 1, level: /^m/.test(mode) ? 7 : undefined };
    const options = { with: own, at, width, angle, opacity, feather, mode, ...more };
    const { data } = await build(stamp(ground, options));
    const [cos, sin] = [Math.cos, Math.sin].map((f) => f(angle * Math.PI / 180));
    const size = width / 120, beyond = new Set();
    const wanted = ground.data.map((a, k) => {
      const east = (k % 60 + 0.5) * 1.5 - at[0], south = (Math.floor(k / 60) + 0.5) * 2 - at[1];
      const x = (east * cos + south * sin) / size, y = (south * cos - east * sin) / size;
      const t = Math.min((1 - Math.hypot(x / 60, y / 45)) * 45 * size / feather, 1);
      if (t <= 0) return beyond.add(k), a;
      const h = shape(x, y);
      return a + opacity * t * t * (3 - 2 * t) * (combine(a, size * (h - 1), h) - a);
    });
    assertClose(data, wanted, mode === "multiply" ? 0.1 : 0.01, mode);
    assertSameBits(...[data, ground.data].map((all) => all.filter((_, k) => beyond.has(k))));
  }
});

Deno.test("stamp turns as rotate does", async () => {
  const own = roughMap(24, 24), options = { at: [20, 20], width: 24, base: 0 };
  const turned = await build(stamp(flat(40), { ...options, with: own, angle: 90 }));
  const wanted = await build(stamp(flat(40), { ...options, with: drumlin.rotate(own) }));
  assertClose(turned.data, wanted.data, 1e-5);
});

Deno.test("a stamp stands on the ground, as high as it is told", async () => {
  const summit = mapOf(80, 80, (i, j) => 1500 + 20 * Math.max(0, 30 - Math.hypot(i - 40, j - 40)), {
    cell: 30,
  });
  const on = (options, ground = flat(100), world) =>
    build(stamp(ground, { with: summit, at: [50, 50], width: 80, ...options }), world);
  // It keeps its slopes: 600 m over 2,400 m come to 20 m over 80 m.
  for (const mode of ["add", "mix", "max"]) {
    const map = await on({ mode });
    assert.deepEqual([lowest(map), highest(map), map.data[50 * 100 + 17]], [10, 30, 10]);
  }
  assert.equal(highest(await on({ height: 7 }, flat(100), { height: 900 })), 17);
  assert.equal(lowest(await on({ height: 7, mode: "subtract" })), 3);

  const crater = await on({ with: radial({ shape: "crater" }) });
  near(highest(crater) - lowest(crater), 80 / 5, 0.5);
  near(crater.data[50 * 100 + 12], 10, 0.01);
  near(lowest(await on({ with: radial({ shape: "crater" }), height: 6 })), 4, 0.01);

  const relative = await on({ height: 50 }, constant({ value: 0.25 }), { size: 100, height: 200 });
  assert.deepEqual([relative.relative, highest(relative)], [true, 0.5]);
  const { notes } = await reported(stamp(noise(), { with: summit, at: [9, 9], width: 9 }), {
    size: 20,
  });
  assert.match(notes, /--height, before the first step/);
  const cone = stamp(noise(), { with: radial(), at: [30, 30], width: 30 });
  assert.match((await reported(cone, { size: 64 })).notes, /its base of 0, and 0 m below/);
});

Deno.test("steps are built in the stamp, whatever the map's grid, height or resolution", async () => {
  const options = { at: [300, 150], width: 200, height: 40 },
    ground = levels(constant(), { to: [0, 0] });
  const land = stamp(ground, { ...options, with: drumlin.erode(drumlin.mountains()) });
  const world = { size: [200, 130], cell: 2 }, { map, notes } = await reported(land, world);
  assertSameBits((await build(land, { ...world, height: 3000 })).data, map.data);
  assert.doesNotMatch(notes, /--height/);
  const range = stamp(ground, { ...options, with: drumlin.mountains() });
  const [usual, finer] = [
    await build(range, world),
    await build(range, { ...world, resolution: 400 }),
  ];
  const { data } = await build(drumlin.resample(finer, { size: world.size }));
  const sum = (values) => values.reduce((total, h) => total + Math.abs(h), 0);
  const share = sum(data.map((h, k) => h - usual.data[k])) / sum(usual.data);
  assert.ok(share < 0.01, `${share}`);

  const hill = await build(stamp(ground, { ...options, with: radial(), at: [301, 151] }), world);
  assert.equal(hill.data.indexOf(highest(hill)), 75 * 200 + 150);
});

Deno.test("an output within a stamp is on the stamp's grid", async () => {
  using folder = scratch();
  const to = (name, input) => terrainOf(write.definition, { file: folder.at(name) }, input);
  const inner = to("in.png", radial());
  const outer = to("out.png", stamp(noise(), { with: inner, at: [9, 9], width: 150 }));
  await runOutputs([inner, outer], { size: [30, 20] });
  const { width, height } = await build(read(folder.at("in.png")));
  assert.deepEqual([width, height], [150, 150]);
});

Deno.test("a stamp's file has no say in the grid, and is not laid by its place", async () => {
  const own = roughMap(30, 20, { cell: 7 }), options = { at: [20, 20], width: 30 };
  const far = placed(own, [1e5, 7, 0, 4e6, 0, -7], 32610);
  const here = placed(flat(40), [6e5, 1, 0, 5e6, 0, -1], 32633);
  const wanted = await build(stamp(flat(40), { ...options, with: own }));
  assertSameBits((await build(stamp(here, { ...options, with: far }))).data, wanted.data);
  const map = await build(stamp(noise(), { ...options, with: far }), { size: 50, cell: 2 });
  assert.deepEqual([map.width, map.height, map.cell, map.geo], [50, 50, [2, 2], undefined]);
});

Deno.test("a shrunk stamp is averaged, and an enlarged one is smooth", async () => {
  const options = { at: [32, 32], width: 61, angle: 20, base: 0, feather: 0 };
  for (const side of [400, 1100]) {
    const checks = mapOf(side, side, (i, j) => (i + j) % 2 * side / 61 * 2, { cell: 1 });
    const { data } = await build(stamp(flat(64), { ...options, with: checks }));
    for (let k = 32 * 64 + 8; k < 33 * 64 - 8; k++) near(data[k], 11, 0.02);
  }
  const bowl = mapOf(12, 12, (i) => (i - 5.5) ** 2, { cell: 10 });
  const { data } = await build(stamp(flat(64), { ...options, width: 120, angle: 0, with: bowl }));
  for (let k = 32 * 64 + 9; k < 33 * 64 - 9; k++) {
    near(data[k - 1] + data[k + 1] - 2 * data[k], 0.02, 0.005);
  }
});

Deno.test("a stamp fades toward its holes, and a cut-out stands on its own edge", async () => {
  const slab = mapOf(100, 100, (i, j) => Math.hypot(i - 30, j - 50) < 6 ? NaN : 20, { cell: 1 });
  const options = { at: [50, 50], width: 100 };
  const { data } = await build(stamp(flat(100), { ...options, with: slab, base: 0 }));
  assert.deepEqual([data[5030], data[5070]], [10, 30]);
  assert.ok(data.every((h, k) => k === 0 || Math.abs(h - data[k - 1]) < 2));

  const peak = (r) => r < 30 ? 2000 - r : NaN;
  const cutOut = mapOf(100, 100, (i, j) => peak(Math.hypot(i - 50, j - 50)), { cell: 1 });
  const map = await build(stamp(flat(100), { ...options, with: cutOut }));
  near(highest(map), 40, 1);
  near(lowest(map), 10, 0.01);
});

Deno.test("stamp tells when it does nothing, and refuses options that would", async () => {
  const ground = roughMap(20, 20), usual = { with: radial(), at: [9, 9], width: 20 };
  for (
    const [options, note] of [
      [{ at: [600_000, 5_000_000] }, /misses the map, which is 20 × 20 m/],
      [{ at: [-8, -8] }, /misses the map/],
      [{ with: constant() }, /give a lower base/],
      [{ with: mapOf(3, 3, () => NaN) }, /only holes/],
      [{ width: 0.1 }, /under two cells/],
    ]
  ) {
    const { map, notes } = await reported(stamp(ground, { ...usual, ...options }));
    assert.match(notes, note);
    assertSameBits(map.data, ground.data);
  }
  assert.throws(() => stamp(ground, { ...usual, level: 3 }), /level is for/);
  assert.throws(() => stamp(ground, { ...usual, mode: "multiply", height: 3 }), /plain factor/);
  await assert.rejects(
    build(stamp(mapOf(20, 20, () => NaN), { ...usual, mode: "mix" })),
    /a level/,
  );
});

Deno.test("a vast or an endless world takes a file or a radial, at the cost of the region", async () => {
  using folder = scratch();
  await write(radial({ shape: "volcano" }), folder.at("volcano.png"), { size: 40 });
  const ground = levels(noise(), { to: [0, 9] }), at = [8e6, 8e6];
  const region = { x: 8e6 - 20, y: 8e6 - 20, width: 40, height: 40 };
  const before = await build(ground, { endless: true, region });
  for (
    const [own, width] of [[read(folder.at("volcano.png")), 30], [radial(), 30], [radial(), 4e6]]
  ) {
    const land = stamp(ground, { with: own, at, width, height: 50, angle: 10 });
    const map = await build(land, { size: 2 ** 24, region });
    near(highest({ data: map.data.map((h, k) => h - before.data[k]) }), 50, 4);
    assertSameBits((await build(land, { endless: true, region })).data, map.data);
  }
  const hill = radial(),
    twice = drumlin.blend(stamp(ground, { with: hill, at, width: 9 }), { with: hill });
  await assert.rejects(build(twice, { endless: true, region }), /radial: .*endless world/);
});

Deno.test("a stamp is at one height and place at every level of detail", async () => {
  const land = stamp(levels(noise({ wavelength: 50 }), { to: [0, 30] }), {
    with: radial(),
    at: [-100, 60],
    width: 600,
    mode: "mix",
  });
  const [fine, coarse] = await Promise.all([0, 2].map((lod) => {
    const [x, y, width] = [-120, 80, 80].map((cells) => cells >> lod);
    return build(land, { endless: true, lod, region: { x, y, width, height: 1 } });
  }));
  assertClose(coarse.data, fine.data.filter((_, k) => k % 4 === 0), 0.05);
});

Deno.test("a turned file gives the same bytes in a memory that cannot hold it", async () => {
  using folder = scratch();
  await write(noise({ octaves: 2 }), folder.at("own.r16"), { size: 900 });
  const options = { with: read(folder.at("own.r16")), at: [400, 400], width: 900, angle: 40 };
  const make = (world) => write(stamp(constant(), options), { format: "r32", size: 800, ...world });
  assert.deepEqual(await make({ memory: "2M" }), await make({}));
});
