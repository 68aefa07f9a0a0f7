import assert from "node:assert/strict";
import { build, warp } from "../../../mod.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  ODD_SIZES,
  roughMap,
} from "../../support/maps.ts";

const [WIDTH, HEIGHT] = [150, 100];
const cell = [2, 3];
const options = { amount: 9, wavelength: 70 };
const mapWith = (heightAt) => mapOf(WIDTH, HEIGHT, heightAt, { cell });

/** Where each cell is fetched from, in cells: a warped ramp shows it. */
async function sources(more) {
  const fetch = async (ramp) => (await build(warp(mapWith(ramp), { ...options, ...more }))).data;
  return [await fetch((i) => i), await fetch((_, j) => j)];
}

Deno.test("warp pushes by up to its amount in metres, along both axes", async () => {
  const [xs, ys] = await sources();
  const east = xs.map((x, k) => Math.abs(x - k % WIDTH) * cell[0]);
  const south = ys.map((y, k) => Math.abs(y - Math.floor(k / WIDTH)) * cell[1]);
  for (const most of [Math.max(...east), Math.max(...south)]) assert.ok(most > 6 && most <= 9);
});

Deno.test("warp reads the input at the pushed place, with no facets", async () => {
  const [xs, ys] = await sources();
  // Straight-line interpolation would be out by up to a quarter.
  const bowl = (x, y) => (x + 5) ** 2 / 2 + (y + 5) ** 2 / 2;
  const { data } = await build(warp(mapWith(bowl), options));
  const inner = { x: 3, y: 3, width: WIDTH - 6, height: HEIGHT - 6 };
  const expected = xs.map((x, k) => bowl(x, ys[k]));
  assertClose(
    cut({ width: WIDTH, data }, inner),
    cut({ width: WIDTH, data: expected }, inner),
    0.01,
  );
});

Deno.test("warp leaves no streak or kink at an edge", async () => {
  for (const amount of [9, 1e6]) {
    const [xs] = await sources({ amount, wavelength: 600 });
    for (let j = 0; j < HEIGHT; j++) {
      const row = xs.subarray(j * WIDTH, (j + 1) * WIDTH);
      assert.deepEqual([row[0], row.at(-1)], [0, WIDTH - 1]);
      for (let i = 1; i < WIDTH - 1; i++) {
        assert.ok(
          row[i] - row[i - 1] > 0.3 && Math.abs(row[i + 1] + row[i - 1] - 2 * row[i]) < 0.1,
        );
      }
    }
  }
});

Deno.test("warp's mask scales the push", async () => {
  const [full] = await sources();
  const [quarter] = await sources({ mask: mapWith(() => 0.25) });
  assertClose(quarter, full.map((x, k) => k % WIDTH + (x - k % WIDTH) / 4), 1e-4);
  // Mixing heights instead would leave a ghost of the cliff, part of the way up.
  const cliff = warp(mapWith((i) => +(i > 75)), { ...options, mask: mapWith(() => 0.5) });
  assert.ok((await build(cliff)).data.filter((h) => h > 0 && h < 1).length < 2 * HEIGHT);
});

Deno.test("warp keeps holes and the range, and is bit for bit without a push", async () => {
  for (const [width, height] of ODD_SIZES) {
    for (const holes of [0, 0.2, 0.9]) {
      const input = roughMap(width, height, { holes, cell });
      const { data } = await build(warp(input, options));
      const [low, high] = input.range;
      assert.ok(
        data.every((h, k) => Number.isNaN(input.data[k]) ? Number.isNaN(h) : h >= low && h <= high),
      );
      assertSameBits((await build(warp(input, { amount: 0 }))).data, input.data);
      const mask = mapOf(width, height, (i) => i % 2 ? NaN : 0, { cell });
      assertSameBits((await build(warp(input, { mask }))).data, input.data);
    }
  }
});
