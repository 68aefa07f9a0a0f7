import assert from "node:assert/strict";
import { join } from "node:path";
import { inspect } from "../../../lib/jobs/inspect.ts";
import { faultsOf } from "../../../lib/cli/faults.ts";
import { build, crop, despike, levels, noise, read } from "../../../mod.ts";
import { DATA, lacks } from "../../support/environment.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  ODD_SIZES,
  randomFrom,
  roughMap,
} from "../../support/maps.ts";

const hills = (i, j) => 200 + 20 * Math.sin(i / 11) * Math.cos(j / 14) + 0.2 * i;
const changed = (a, b) => [...a.data.keys()].filter((k) => !Object.is(a.data[k], b.data[k]));

Deno.test("despike mends spikes, pits and clusters anywhere, and no other cell", async () => {
  for (let seed = 1; seed <= 8; seed++) {
    const random = randomFrom(seed);
    const damage = new Map([[0, 300], [96 * 96 - 1, -300]]);
    for (let n = 0; n < 36; n++) {
      const corner = (8 + 15 * Math.floor(n / 6)) * 96 + 4 + 15 * (n % 6) + seed;
      const side = 1 + Math.floor(3 * random());
      const size = (random() < 0.5 ? -1 : 1) * 60 * 100 ** random();
      for (let k = 0; k < side * side; k++) {
        damage.set(corner + 96 * Math.floor(k / side) + k % side, size * (0.5 + random()));
      }
    }
    const map = mapOf(96, 96, (i, j) => hills(i, j) + (damage.get(96 * j + i) ?? 0));
    const mended = await build(despike(map), { threads: 1 });
    assert.deepEqual(changed(map, mended), [...damage.keys()].sort((a, b) => a - b));
    for (const k of damage.keys()) {
      assert(Math.abs(mended.data[k] - hills(k % 96, Math.floor(k / 96))) < 1.5, `cell ${k}`);
    }
    assert.deepEqual(mended.range, [Math.min(...mended.data), Math.max(...mended.data)]);
    const region = { x: 20 + seed, y: 9, width: 50, height: 60 };
    assertSameBits((await build(despike(map), { region, threads: 3 })).data, cut(mended, region));
  }
});

Deno.test("despike leaves summits, cliffs, walls, ditches, roofs and terraces", async () => {
  const shapes = {
    cone: (i, j) => Math.max(0, 300 - 30 * Math.hypot(i - 32, j - 32)),
    cliff: (i, j) => i + j / 3 > 40 ? 100 : 0,
    wall: (i, j) => i === j ? 50 : 0,
    ditch: (i) => i === 20 ? -50 : 0,
    roof: (i, j) => i > 20 && i < 26 && j > 30 && j < 35 ? 60 : 0,
  };
  for (const [name, shape] of Object.entries(shapes)) {
    for (const ground of [hills, (i, j) => 8 * Math.round(hills(i, j) / 8), () => 5]) {
      const map = mapOf(64, 64, (i, j) => ground(i, j) + shape(i, j));
      assertSameBits((await build(despike(map))).data, map.data, name);
    }
  }
});

Deno.test("despike mends a spike beside a cliff and a hole from its own side", async () => {
  const ground = (i, j) => i === 8 && j === 9 ? NaN : i > 9 ? 100 : 0;
  const map = mapOf(20, 20, (i, j) => i === 9 && j === 9 ? 900 : ground(i, j));
  assertSameBits((await build(despike(map))).data, mapOf(20, 20, ground).data);
});

Deno.test("despike keeps a scale that no spike set, and obeys its threshold", async () => {
  const spiked = (i, j) => i === 9 && j === 9 ? 1 : hills(i, j) / 1000;
  const image = mapOf(30, 30, spiked, { relative: true, range: [0, 1] });
  assert.deepEqual((await build(despike(image))).range, [0, 1]);
  assert.deepEqual((await build(despike(mapOf(30, 30, spiked, { range: [0, 2] })))).range, [0, 2]);
  const pitted = mapOf(30, 30, (i, j) => i === 9 && j === 9 ? 0 : hills(i, j), { range: [0, 999] });
  assert.deepEqual((await build(despike(pitted))).range, [0, 999]);
  assertSameBits((await build(despike(image, { threshold: 1000 }))).data, image.data);
});

Deno.test("despike takes maps of any size, and one that is all holes", async () => {
  for (const [width, height] of ODD_SIZES) {
    for (const holes of [0.3, 1]) {
      const map = roughMap(width, height, { holes });
      const { data } = await build(despike(map, { threshold: 1 }));
      assert.deepEqual([...data].map(Number.isNaN), [...map.data].map(Number.isNaN));
    }
  }
});

Deno.test("despike clears Fuji, and leaves lidar alone", { ignore: lacks("data") }, async () => {
  const open = (name, options) => read(join(DATA, "heightmaps", name), options);
  const fuji = open("png16-fuji-metres-spikes.png", { range: [0, 65535] });
  const [before, after] = [await build(fuji), await build(despike(fuji))];
  assert.equal(before.data.filter((height) => height > 3800).length, 170);
  assert.equal(Math.round(after.data.reduce((a, b) => Math.max(a, b))), 3762);
  assert(changed(before, after).length < 0.006 * before.data.length);
  // The shore of the eastern lake is gentle ground, so no cell there stands out from both sides.
  for (let k = 130 * 512; k < 167 * 512; k++) {
    if (k % 512 < 438 || k % 512 > 502) continue;
    for (const by of [1, 512]) {
      const [a, b] = [k - by, k + by].map((beside) => after.data[k] - after.data[beside]);
      assert(a * b <= 0 || Math.min(Math.abs(a), Math.abs(b)) < 45, `a bead at ${k}: ${a}, ${b}`);
    }
  }
  for (const name of ["tif-lidar-ditches-nz-1m.tif", "tif-city-mercator-tiled-lzw.tif"]) {
    assertSameBits((await build(despike(open(name)))).data, (await build(open(name))).data, name);
  }
});

/** A map with a needle or a pit, or a square of them, in each block of 17 × 17 cells. */
function needled(map, size, side = 1) {
  const random = randomFrom(size), { width, height, cell } = map, damage = new Map();
  for (let y = 0; y + 12 < height; y += 17) {
    for (let x = 0; x + 12 < width; x += 17) {
      const corner = (y + Math.floor(8 * random())) * width + x + Math.floor(8 * random());
      const rise = random() < 0.5 ? size : -size;
      for (let k = 0; k < side * side; k++) {
        damage.set(corner + width * Math.floor(k / side) + k % side, rise);
      }
    }
  }
  const heightAt = (i, j) => map.data[j * width + i] + (damage.get(j * width + i) ?? 0);
  return { damaged: mapOf(width, height, heightAt, { cell }), cells: [...damage.keys()] };
}

async function assertClears(map, size, side, label) {
  const { damaged, cells } = needled(map, size, side);
  const mended = await build(despike(damaged));
  const gone = cells.filter((k) => Math.abs(mended.data[k] - map.data[k]) < size / 4).length;
  assert(gone >= 0.95 * cells.length, `${label}: ${gone} of ${cells.length}`);
  const count = changed(damaged, mended).length;
  assert(count <= 1.02 * cells.length, `${label}: changed ${count} for ${cells.length}`);
  const { result } = await inspect(damaged, {}, faultsOf);
  assert.equal(result.find(({ kind }) => kind === "spikes").count, count);
}

Deno.test("despike finds needles on steep ground, and keeps its sharp summits", async () => {
  const ridged = levels(noise({ kind: "ridged", wavelength: 3000, octaves: 4 }), { to: [0, 700] });
  const lands = {
    ridged: await build(ridged, { size: 200, cell: 60 }),
    pyramids: mapOf(200, 200, (i, j) => 40 * (Math.abs(i % 24 - 12) + Math.abs(j % 30 - 15)), {
      cell: 60,
    }),
  };
  for (const [name, map] of Object.entries(lands)) {
    assertSameBits((await build(despike(map))).data, map.data, name);
    for (const side of [1, 2]) await assertClears(map, 300, side, name);
  }
});

Deno.test("despike finds many needles on level ground", async () => {
  const random = randomFrom(4);
  const map = mapOf(200, 200, () => random() < 0.01 ? 50 : 5);
  assert((await build(despike(map))).data.every((height) => height === 5));
});

Deno.test("despike takes the ripples around a resampled spike, on any split", async () => {
  const ringing = (offset) => [0.8, 0.3, -0.09][Math.abs(offset)] ?? 0;
  const spike = (i, j) => [20, 24, 47].reduce((sum, x) => sum + ringing(i - x) * ringing(j - x), 0);
  const map = mapOf(70, 70, (i, j) => hills(i, j) + 2000 * spike(i, j));
  const mended = await build(despike(map), { threads: 1 });
  assertClose(mended.data, mapOf(70, 70, hills).data, 2);
  assertSameBits((await build(despike(map), { threads: 7 })).data, mended.data);
});

Deno.test("despike clears needles from real mountains", { ignore: lacks("data") }, async () => {
  const open = (name) => read(join(DATA, "heightmaps", name));
  const maps = [
    [crop(open("n44w072.hgt"), { from: [0, 800], to: [1201, 1100] }), 200],
    [open("npy-jacksboro-int16.npy"), 200],
    [open("tif-int16-zurich-no-crs.tif"), 60],
  ];
  for (const [terrain, size] of maps) {
    const map = await build(terrain);
    assertSameBits((await build(despike(map))).data, map.data);
    for (const side of [1, 2]) await assertClears(map, size, side, `${map.width} wide`);
  }
});
