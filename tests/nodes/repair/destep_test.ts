import assert from "node:assert/strict";
import { join } from "node:path";
import { build, destep, heightmap, mountains, read, write } from "../../../mod.ts";
import { cli, lacks, ROOT, scratch } from "../../support/environment.ts";
import { assertSameBits, cut, mapOf, ODD_SIZES, randomFrom, roughMap } from "../../support/maps.ts";
import { errorsOf, fineMaps, rms, roundedTo, terraceWidth } from "../../support/rounded_maps.ts";

const hills = (i, j) => 9 * Math.sin(i / 40) * Math.cos(j / 50) + i / 30;
const rounding = (heightAt) => (i, j) => Math.round(heightAt(i, j));

Deno.test("destep turns a staircase back into its slope, however wide the steps", async () => {
  for (const width of [3, 8, 33, 90]) {
    const slope = (i, j) => (0.8 * i + 0.6 * j) / width;
    const { data } = await build(destep(mapOf(400, 400, rounding(slope), { range: [-1, 200] })));
    const error = rms(data, mapOf(400, 400, slope).data);
    assert.ok(error < 0.05, `terraces ${width} wide leave an error of ${error}`);
  }
});

Deno.test("destep leaves no trace of the contours in the slopes", async () => {
  const truth = mapOf(200, 200, hills).data, rounded = mapOf(200, 200, rounding(hills));
  const slopeError = ({ data }) => {
    const errors = data.map((height, k) => height - truth[k]);
    return rms(errors.subarray(200), errors.subarray(0, -200));
  };
  assert.ok(slopeError(await build(destep(rounded))) < slopeError(rounded) / 20);
});

Deno.test("rounding destep's result gives the input back, on any quantisation", async () => {
  const random = randomFrom(4);
  for (let n = 0; n < 24; n++) {
    const step = 10 ** (3 * random() - 2), base = step * 10 ** (5 * random()) * (n % 3 - 1);
    const multiples = roughMap(60, 50, { seed: n, holes: n % 2 * 0.1 }).data
      .map((height) => Math.round(height / (1 + n % 5)));
    const data = multiples.map((multiple) => base + multiple * step);
    const mended = await build(destep(heightmap({ width: 60, height: 50, data })));
    assert.ok(rms(mended.data, data) > step / 100, `step ${step} from ${base} was not found`);
    const back = mended.data.map((height) => Math.round((height - base) / step) + 0);
    assert.deepEqual(back, multiples.map((multiple) => multiple + 0));
    assert.ok(!mended.data.some((height, k) => Math.abs(height - data[k]) >= step / 2));
  }
});

Deno.test("destep keeps an 8-bit PNG's scale, and it rounds back after a save in 16 bits", async () => {
  const png = await write(mountains(), { size: 96, format: "png8" });
  const before = await build(read(png));
  const after = await build(read(await write(destep(read(png)), { format: "png" })));
  const levels = ({ data }) => data.map((height) => Math.round(255 * height));
  assert.deepEqual(levels(after), levels(before));
  assert.ok(new Set(after.data).size > 2000);
});

Deno.test("destep keeps a sea level up to its shore", async () => {
  const island = (i, j) => Math.max(0, 12 - Math.hypot(i - 90, j - 70) / 5);
  for (const range of [undefined, [-50, 50]]) {
    const map = mapOf(200, 160, rounding(island), { range });
    const { data } = await build(destep(map));
    assert.ok(data.every((height, k) => map.data[k] > 0 || height === 0));
    const onLand = (_, k) => map.data[k] > 0;
    assert.ok(rms(data.filter(onLand), mapOf(200, 160, island).data.filter(onLand)) < 0.06);
  }
});

Deno.test("destep keeps a lake level, though much land has the same height", async () => {
  const fromShore = (i, j) => Math.hypot(i - 60, j - 60) - 30;
  const ground = (i, j) => i < 130 ? 20 + Math.max(0, fromShore(i, j) / 2) : 10 + j / 10;
  const { data } = await build(destep(mapOf(400, 200, rounding(ground))));
  assert.ok(
    data.every((height, k) => fromShore(k % 400, Math.floor(k / 400)) > 0 || height === 20),
  );
});

Deno.test("destep leaves a map without steps alone, and says so", async () => {
  const map = roughMap(40, 30, { holes: 0.1 });
  let notes;
  const { data } = await build(destep(map), {
    onReport: ({ steps }) => notes = steps.at(-1).notes,
  });
  assertSameBits(data, map.data);
  assert.match(notes.join(), /found no even steps/);
});

Deno.test("destep takes a step in metres, on a map in metres or a relative one", async () => {
  const truth = mapOf(120, 90, hills).data;
  const random = randomFrom(1);
  const blurry = (i, j) => rounding(hills)(i, j) + 0.01 * random();
  assert.ok(rms((await build(destep(mapOf(120, 90, blurry), { step: 1 }))).data, truth) < 0.06);
  const relative = mapOf(120, 90, (i, j) => (blurry(i, j) + 10) / 40, { relative: true });
  const { data } = await build(destep(relative, { step: 1 }), { height: 40 });
  assert.ok(rms(data.map((height) => height * 40 - 10), truth) < 0.06);
});

Deno.test("destep takes tiny maps, level maps and maps of holes", async () => {
  for (const [width, height] of ODD_SIZES) {
    for (const heightAt of [(i, j) => (i + j) >> 1, () => 3, () => NaN]) {
      const map = mapOf(width, height, heightAt);
      const { data } = await build(destep(map, { step: 1 }));
      assert.deepEqual(data.map(Math.round), map.data);
    }
  }
});

Deno.test("a region of destep equals the whole, on a map far wider than its reach", async () => {
  const random = randomFrom(2);
  for (const [width, height] of [[901, 45], [45, 901]]) {
    const ground = (i, j) => random() < 0.01 ? NaN : hills(i, j) + random() * Math.sin(i + j) ** 8;
    const terrain = destep(mapOf(width, height, rounding(ground)));
    const whole = await build(terrain, { threads: 1 });
    assertSameBits((await build(terrain, { threads: 3 })).data, whole.data);
    for (let at = 400; at < 408; at++) {
      const region = { x: at % (width - 9), y: at % (height - 9), width: 9, height: 9 };
      assertSameBits((await build(terrain, { region })).data, cut(whole, region));
    }
  }
});

Deno.test("the rescue recipe brings its 8-bit map close to the mountains it was made from", async () => {
  using folder = scratch();
  for (const name of ["rescue.json", "rescue-8-bit.png"]) {
    Deno.copyFileSync(join(ROOT, "examples/recipes", name), folder.at(name));
  }
  const { code, stderr } = await cli("run rescue.json", { cwd: folder.path });
  assert.equal(code, 0, stderr);
  assert.match(stderr, /^destep .*found \d+ levels, in steps of 11.765 m/m);
  const truth = (await build(mountains(), { size: [360, 240], seed: 3 })).data;
  const error = async (name) =>
    rms((await build(read(folder.at(name), { range: [0, 1 / 0.16] }))).data, truth);
  assert.ok(await error("rescue.png") < 0.75 * await error("rescue-8-bit.png"));
});

Deno.test("destep beats the best blur on real terrain", { ignore: lacks("data") }, async () => {
  const ratios = [];
  for (const { name, load } of fineMaps()) {
    const map = await load();
    for (const levels of [256, 64]) {
      const { plain, blurred, mended } = await errorsOf(roundedTo(levels, map, 200));
      assert.ok(mended <= plain, `${name} in ${levels} levels: ${mended}, from ${plain}`);
      ratios.push(mended / blurred);
    }
  }
  assert.ok(ratios.length >= 60);
  assert.ok(ratios.reduce((a, b) => a + b) / ratios.length <= 0.9);
});

Deno.test("destep halves the error of wide terraces", { ignore: lacks("data") }, async () => {
  let tried = 0;
  for (const { name, load } of fineMaps()) {
    const map = await load();
    for (const levels of [256, 64]) {
      const { truth, rounded } = roundedTo(levels, map);
      if (terraceWidth(rounded) <= 5) continue;
      const { data } = await build(destep(rounded));
      assert.ok(rms(data, truth) <= rms(rounded.data, truth) / 2, `${name} in ${levels} levels`);
      tried++;
    }
  }
  assert.ok(tried >= 4);
});

Deno.test("destep finds the first step of a map that was stretched and rounded again", async () => {
  const ground = (i, j) => 20 + 19 * Math.sin(i / 60) * Math.cos(j / 70);
  for (const stretch of [1.4, 2.55, 6.3]) {
    const map = mapOf(300, 200, (i, j) => Math.round(stretch * Math.round(ground(i, j))));
    let step;
    const { data } = await build(destep(map), {
      onReport: ({ steps }) => step = steps.at(-1).stepHeight,
    });
    assert(Math.abs(step / stretch - 1) < 0.03, `${step} for ${stretch}`);
    const errorOf = (heights) =>
      heights.reduce(
        (sum, h, k) => sum + (h - stretch * ground(k % 300, Math.floor(k / 300))) ** 2,
        0,
      );
    assert(errorOf(data) < errorOf(map.data) / 3, `${errorOf(data) / errorOf(map.data)}`);
  }
});
