import assert from "node:assert/strict";
import { blend, build, gradient, levels, noise, radial, tileable, write } from "../../../mod.ts";
import { assertClose, assertSameBits, cut, mapOf, ODD_SIZES } from "../../support/maps.ts";

const SIZE = [240, 180];

const hills = (seed, kind = "fbm") => noise({ wavelength: 40, seed, kind, octaves: 5 });

/** The sorted slopes and curvatures of the wrapped map, in cells from `from` to `to` of a seam. */
function bandOf({ data, width, height }, axis, from, to) {
  const at = (x, y) => data[(y + height) % height * width + (x + width) % width];
  const slopes = [], curvatures = [];
  for (let line = 0; line < (axis ? width : height); line++) {
    for (let offset = from; offset < to; offset++) {
      const [x, y] = axis ? [line, offset] : [offset, line], here = at(x, y);
      slopes.push(Math.hypot(at(x + 1, y) - here, at(x, y + 1) - here));
      curvatures.push(
        Math.abs(at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1) - 4 * here),
      );
    }
  }
  return [slopes, curvatures].map((values) => Float64Array.from(values).sort());
}

/** The quantiles of slope and of curvature near both seams, over those in the maps' middles. */
function ratiosOf(maps, from, to) {
  return [0, 1].flatMap((axis) => {
    const half = SIZE[axis] / 2;
    const [near, far] = [[from, to], [half - 30, half + 30]]
      .map((span) => maps.map((map) => bandOf(map, axis, ...span)));
    return [0, 1].flatMap((kind) =>
      [0.25, 0.5, 0.95].map((share) => {
        const quantile = (bands) =>
          bands.reduce((sum, band) => sum + band[kind][Math.floor(share * band[kind].length)], 0);
        return quantile(near) / quantile(far);
      })
    );
  });
}

const GROUNDS = {
  "hills": (seed) => hills(seed),
  "ridges": (seed) => hills(seed, "ridged"),
  "a rising slope": (seed) =>
    blend(hills(seed), { with: levels(gradient({ direction: 30 }), { to: [0, 4] }), mode: "add" }),
};

for (const [name, groundOf] of Object.entries(GROUNDS)) {
  Deno.test(`at the seam of ${name}, slope and curvature are as in the middle`, async () => {
    const world = { size: SIZE, height: 1, threads: 1 }, maps = [];
    for (const seed of [1, 2, 3]) maps.push(await build(tileable(groundOf(seed)), world));
    for (const span of [[-1, 1], [-9, 9], [7, 11], [-40, -10]]) {
      const ratios = ratiosOf(maps, ...span);
      assert.ok(ratios.every((ratio) => ratio > 0.7 && ratio < 1.3), `${span}: ${ratios}`);
    }
    assert.ok(Math.max(...ratiosOf([await build(groundOf(1), world)], -1, 1)) > 5);
  });
}

Deno.test("the two sides of the seam are not each other's mirror", async () => {
  const fine = noise({ wavelength: 6, octaves: 1 });
  const { data, width, height } = await build(tileable(fine), { size: SIZE });
  let product = 0, square = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 2; x < 20; x++) {
      const [a, b] = [data[y * width + x] - 0.5, data[(y + 1) * width - 1 - x] - 0.5];
      product += a * b;
      square += a * a;
    }
  }
  assert.ok(Math.abs(product / square) < 0.15, `${product / square}`);
});

Deno.test("the middle is only tilted, and with keepMiddle not even that", async () => {
  const data = (await build(hills(1), { size: SIZE })).data;
  const map = mapOf(...SIZE, (i, j) => data[j * SIZE[0] + i] + i / 100, { range: [-9, 9] });
  const middle = { x: 72, y: 54, width: 96, height: 72 }, before = cut(map, middle);
  assertSameBits(cut(await build(tileable(map, { keepMiddle: true })), middle), before);
  const moved = cut(await build(tileable(map)), middle).map((height, k) => height - before[k]);
  const [east, south] = [(moved[95] - moved[0]) / 95, (moved[71 * 96] - moved[0]) / 71];
  assertClose(moved, mapOf(96, 72, (i, j) => moved[0] + i * east + j * south).data, 1e-5);
  assert.ok(Math.abs(east + 0.01) < 0.002, `${east}`);
});

Deno.test("what already wraps is left alone", async () => {
  const wave = (i, j) => Math.sin(i * Math.PI / 20 + 1) * Math.cos(j * Math.PI / 15 + 2);
  const island = blend(hills(1), { with: radial(), mode: "multiply" });
  const made = [island, ...[1, 2, 3].map((seed) => tileable(hills(seed)))];
  for (
    const map of [
      mapOf(120, 90, wave),
      ...await Promise.all(made.map((one) => build(one, { size: SIZE }))),
    ]
  ) {
    assertSameBits((await build(tileable(map))).data, map.data);
  }
  const repeating = mapOf(121, 91, (i, j) => wave(i % 120, j % 90));
  assertSameBits((await build(tileable(repeating, { repeatEdge: true }))).data, repeating.data);
  const gained = await build(tileable(mapOf(120, 90, wave), { repeatEdge: true }));
  assertClose(gained.data, mapOf(120, 90, wave).data, 0.3);
});

Deno.test("a low step that rough ground hides is still taken out", async () => {
  const { data } = await build(noise({ wavelength: 3, octaves: 1 }), { size: SIZE });
  const map = mapOf(...SIZE, (i, j) => data[j * SIZE[0] + i] + 0.4 * i / SIZE[0], {
    range: [-9, 9],
  });
  const joined = (await build(tileable(map))).data;
  let step = 0;
  for (let y = 0; y < SIZE[1]; y++) step += joined[(y + 1) * SIZE[0] - 1] - joined[y * SIZE[0]];
  assert.ok(Math.abs(step / SIZE[1]) < 0.08, `${step / SIZE[1]}`);
});

Deno.test("repeatEdge makes the last row and column the first, at any size", async () => {
  for (const [width, height] of [...ODD_SIZES, [129, 65]]) {
    const map = await build(tileable(hills(4), { repeatEdge: true }), { size: [width, height] });
    const column = (x) => cut(map, { x, y: 0, width: 1, height });
    const row = (y) => cut(map, { x: 0, y, width, height: 1 });
    assertSameBits(column(width - 1), column(0), `${width} × ${height}`);
    assertSameBits(row(height - 1), row(0), `${width} × ${height}`);
    assert.ok(map.data.every((h) => h >= 0 && h <= 1));
  }
});

Deno.test("holes stay where they are, and the ground between them joins", async () => {
  const { data } = await build(hills(5), { size: SIZE });
  const isHole = (i, j) => Math.hypot(i - 4, j - 60) < 20 || Math.hypot(i - 100, j - 150) < 12;
  const map = mapOf(...SIZE, (i, j) => isHole(i, j) ? NaN : data[j * SIZE[0] + i]);
  const joined = await build(tileable(map));
  assert.deepEqual(joined.data.map(Number.isNaN), map.data.map(Number.isNaN));
  const steepest = (...band) => Math.max(...bandOf(joined, ...band)[0].filter(Number.isFinite));
  for (const axis of [0, 1]) assert.ok(steepest(axis, -1, 0) < steepest(axis, 70, 110));
});

Deno.test("ground inside a border of holes is left alone", async () => {
  const map = mapOf(60, 50, (i, j) => Math.hypot(i - 25, j - 25) < 23 ? i + Math.sin(j) : NaN);
  assertSameBits((await build(tileable(map))).data, map.data);
});

Deno.test("tiles of a map too large to fill at once equal the whole", async () => {
  const map = mapOf(1100, 1000, (i, j) => Math.hypot(i - 60, j - 70) < 40 ? NaN : i * j % 97 + i);
  const whole = await build(tileable(map)), region = { x: 0, y: 31, width: 50, height: 45 };
  assertSameBits((await build(tileable(map), { region })).data, cut(whole, region));
});

Deno.test("an engine is refused a map whose copies would not join", async () => {
  const make = (options, world) => write(tileable(hills(1), options), { format: "r16", ...world });
  await assert.rejects(make({}, { for: "unity", size: 65 }), /; give it --repeat-edge$/);
  await assert.rejects(
    make({ repeatEdge: true }, { for: "unity", size: 60 }),
    /put resample --size 65x65 before it$/,
  );
  const bytes = await make({ repeatEdge: true }, { for: "unity", size: 65 });
  assert.deepEqual(bytes.slice(0, 130), bytes.slice(-130));
});

Deno.test("tileable does not tilt a sea that reaches an edge", async () => {
  const coast = (i, j) => Math.max(0, i - 120) * (2 + Math.sin(j * Math.PI / 50));
  const { data } = await build(tileable(mapOf(200, 100, coast)));
  const middle = data.subarray(200 * 31, 200 * 69);
  assert.ok(middle.every((height, k) => k % 200 < 65 || k % 200 > 115 || height === 0));
});
