import assert from "node:assert/strict";
import { build, mountains } from "../../../mod.ts";
import { PointNoise } from "../../../lib/algorithms/noise.ts";
import { Massif } from "../../../nodes/generate/mountains/massif.ts";
import { NoiseRow } from "../../../nodes/generate/mountains/noise_row.ts";
import { raise } from "../../../nodes/generate/mountains/power.ts";
import { planStrips } from "../../../nodes/generate/mountains/strips.ts";
import { assertClose, assertSameBits, cut, mapOf, ODD_SIZES } from "../../support/maps.ts";

// None reaches another's centre, so the sum runs from −0.5 to 2 on any grid that is not too flat.
const attractors = [
  { x: 0.23, y: 0.31, gain: 2, shape: 0.7, magnitude: 2 },
  { x: 0.81, y: 0.64, gain: 12, shape: 2, magnitude: -0.5 },
  { x: 0.52, y: 0.9, gain: 5, shape: 1, magnitude: 0.8 },
];

Deno.test("mountains with no roughness is the formula, rescaled", async () => {
  for (const [width, height] of ODD_SIZES) {
    const cell = [3, 2];
    const [across, down] = [width * cell[0], height * cell[1]];
    const sum = (x, y) =>
      attractors.reduce((total, one) => {
        const d = Math.hypot(x - one.x * across, y - one.y * down);
        return total +
          Math.min(Math.max(1 - one.gain * (d / across) ** one.shape, 0), 1) * one.magnitude;
      }, 0);
    const map = await build(mountains({ attractors, roughness: 0 }), {
      size: [width, height],
      cell,
    });
    const expected = mapOf(
      width,
      height,
      (i, j) => (sum((i + 0.5) * 3, (j + 0.5) * 2) + 0.5) / 2.5,
    );
    assertClose(map.data, expected.data, 1e-6, `${width} × ${height}`);
  }
});

Deno.test("mountains leaves the formula gradually as roughness grows", async () => {
  const [bare, nearly] = await Promise.all(
    [0, 1e-6].map((roughness) => build(mountains({ roughness }), { size: 40 })),
  );
  assertClose(nearly.data, bare.data, 1e-3);
});

Deno.test("mountains spans 0..1 with no clipped top", async () => {
  for (let seed = 0; seed < 10; seed++) {
    for (const roughness of [0, 0.7, 1]) {
      const heights = (await build(mountains({ seed, roughness }), { size: 128 })).data.sort();
      const [low, high] = [heights[0], heights.at(-1)];
      assert.ok(low >= 0 && low < 0.05 && high > 0.92 && high < 1, `${seed}: ${low}..${high}`);
      assert.ok(heights.at(-2) < high);
    }
  }
});

Deno.test("mountains is the same ground at any resolution and in any region", async () => {
  const world = { size: [60, 45], cell: [2, 3] };
  const fine = await build(mountains(), world);
  const coarse = await build(mountains(), { ...world, resolution: 20 });
  assertClose(
    coarse.data,
    mapOf(20, 15, (i, j) => fine.data[(3 * j + 1) * 60 + 3 * i + 1]).data,
    1e-6,
  );
  const region = { x: 31, y: 7, width: 9, height: 5 };
  assertSameBits((await build(mountains(), { ...world, region })).data, cut(fine, region));
  const vast = await build(mountains(), {
    size: 2 ** 24,
    region: { x: 2 ** 23, y: 2 ** 23, width: 1, height: 1 },
  });
  assertClose(vast.data, (await build(mountains(), { size: 1 })).data, 1e-5);
});

Deno.test("mountains draws no zipper along a crest of close attractors", async () => {
  const size = 384, region = { x: 77, y: 132, width: 230, height: 120 };
  for (const [seed, gain] of [5, 8, 12].entries()) {
    const attractors = Array.from(
      { length: 18 },
      (_, k) => ({ x: 0.1 + 0.8 * k / 17, y: 0.5, gain, shape: 1, magnitude: 1 }),
    );
    const { data, width, height } = await build(mountains({ attractors, seed }), { size, region });
    let crest = 0, flanks = 0;
    for (let x = 1; x < width - 1; x++) {
      const column = Array.from({ length: height }, (_, y) => data[y * width + x]);
      const top = column.indexOf(Math.max(...column));
      const teeth = (k) => Math.abs(data[k - 1] - 2 * data[k] + data[k + 1]);
      for (let j = -4; j <= 4; j++) {
        crest += teeth((top + j) * width + x);
        flanks += (teeth((top + j - 14) * width + x) + teeth((top + j + 14) * width + x)) / 2;
      }
    }
    assert.ok(crest < flanks, `gain ${gain}: the crest is ${crest / flanks} times as jagged`);
  }
});

Deno.test("mountains keeps its crests as sharp on a lattice as they are cell by cell", () => {
  const side = 200;
  for (const [size, seed] of [[2048, 0], [2048, 9], [4096, 1]]) {
    const massif = new Massif(attractors, 1, 0.7, seed);
    const xs = new Float64Array(side).map((_, i) => 0.2 + i / size);
    const [exact, quick] = [(y) => massif.along(xs, y), planStrips(massif, 1 / size, 1.5).open(xs)]
      .map((rowAt) => Array.from({ length: side }, (_, j) => rowAt(0.27 + j / size).slice(0, side)))
      .map((rows) =>
        rows.slice(1, -1).flatMap((row, j) =>
          Array.from(
            row.subarray(1, -1),
            (here, i) =>
              size * (4 * here - row[i] - row[i + 2] - rows[j][i + 1] - rows[j + 2][i + 1]),
          )
        )
      );
    const crest = (bends) => Float64Array.from(bends).sort()[Math.floor(0.999 * bends.length)];
    const total = (bends) => bends.reduce((sum, bend) => sum + Math.abs(bend), 0);
    // Beads along a crease are large errors in the curvature of a few cells.
    const beads = crest(quick.map((bend, k) => Math.abs(bend - exact[k]))) / crest(exact);
    const sharp = crest(quick) / crest(exact), detail = total(quick) / total(exact);
    const found = `${size}, ${seed}: ${[crest(exact), sharp, detail, beads]}`;
    assert.ok(crest(exact) > 60, `the formula has blunt crests at ${found}`);
    assert.ok(Math.abs(sharp - 1) < 0.02 && Math.abs(detail - 1) < 0.03, found);
    assert.ok(beads > 0 && beads < 0.25, found);
  }
});

Deno.test("mountains on a large map is the ground that a small one finds cell by cell", async () => {
  const cliffs = { gain: 1e5, shape: 10, roughness: 0.2 };
  const cases = [
    [9, {}, 5e-4],
    [17, {}, 5e-4],
    [17, cliffs, 5e-4],
    [65, {}, 1e-4],
    [4097, {}, 2e-5],
  ];
  for (const [factor, options, usual] of cases) {
    const { data } = await build(mountains(options), { size: 121 });
    const size = 121 * factor, middle = (factor - 1) / 2, count = Math.min(121, 9000 / factor | 0);
    const region = { x: 0, y: 66 * factor + middle, width: count * factor, height: 1 };
    const large = (await build(mountains(options), { size, region })).data;
    const errors = Array.from(
      { length: count },
      (_, i) => Math.abs(large[i * factor + middle] - data[66 * 121 + i]),
    );
    const mean = errors.reduce((sum, error) => sum + error) / count, most = Math.max(...errors);
    assert.ok(mean < usual && most < 20 * usual, `${size} cells: ${mean}, and up to ${most}`);
  }
});

Deno.test("mountains on a large map has the same bits in any region", async () => {
  for (const size of [1400, 2049, 2 ** 24]) {
    const whole = { x: size >> 2, y: size >> 1, width: 700, height: 24 };
    const { data } = await build(mountains(), { size, region: whole });
    for (const [x, y, width, height] of [[0, 0, 1, 1], [333, 7, 300, 9], [699, 3, 1, 21]]) {
      const region = { x: whole.x + x, y: whole.y + y, width, height };
      const expected = mapOf(width, height, (i, j) => data[(y + j) * 700 + x + i]);
      assertSameBits((await build(mountains(), { size, region })).data, expected.data);
    }
  }
});

Deno.test("mountains finds the same ground on a large map whose cells are not square", async () => {
  const { data } = await build(mountains(), { size: 121 });
  for (const [wide, high] of [[9, 27], [45, 9]]) {
    const size = [121 * wide, 121 * high];
    const region = { x: 0, y: 66 * high + (high >> 1), width: size[0], height: 1 };
    const large = (await build(mountains(), { size, cell: [high, wide], region })).data;
    const picked = large.filter((_, i) => i % wide === wide >> 1);
    assertClose(picked, data.subarray(66 * 121, 67 * 121), 0.01);
  }
});

Deno.test("mountains shows no lattice in its curvature", async () => {
  for (const [size, steps] of [[2048, 680], [32768, 4096]]) {
    const region = { x: size >> 2, y: size >> 1, width: 514, height: 128 };
    const { data } = await build(mountains(), { size, region });
    let cos = 0, sin = 0, total = 0;
    for (let k = 0; k < data.length; k++) {
      const x = k % 514;
      if (x === 0 || x === 513) continue;
      const bend = Math.sqrt(Math.abs(data[k - 1] - 2 * data[k] + data[k + 1]));
      cos += bend * Math.cos(2 * Math.PI * x * steps / size);
      sin += bend * Math.sin(2 * Math.PI * x * steps / size);
      total += bend;
    }
    const beat = Math.hypot(cos, sin) / total;
    assert.ok(beat < 0.04, `${size}: ${beat} of the curvature keeps time with the lattice`);
  }
});

Deno.test("mountains has smooth ground and rough, but none with no texture", async () => {
  for (const seed of [0, 1, 4]) {
    const size = 258, { data } = await build(mountains({ seed }), { size });
    const blocks = new Float64Array(256);
    for (let y = 1; y < size - 1; y++) {
      for (let x = 1, k = y * size + 1; x < size - 1; x++, k++) {
        const around = data[k - 1] + data[k + 1] + data[k - size] + data[k + size];
        blocks[(y - 1 >> 4) * 16 + (x - 1 >> 4)] += Math.abs(around - 4 * data[k]);
      }
    }
    const calmest = blocks.sort()[2] / blocks[128];
    assert.ok(calmest > 0.08 && calmest < 0.4, `${seed}: ${calmest} of the median`);
  }
});

Deno.test("mountains' quick noise and powers agree with the plain ones", () => {
  const xs = new Float64Array(200).map((_, k) => (k - 90) ** 3 / 1e5);
  const row = new NoiseRow(7, 0.3).visit(xs, -1.234), plain = new PointNoise(7, 0.3);
  for (const [k, x] of xs.entries()) {
    const expected = [plain.at(x, -1.234), plain.slopeX, plain.slopeY];
    assertClose([row.height[k], row.slopeX[k], row.slopeY[k]], expected, 1e-12);
  }
  const bases = xs.map((_, k) => 1.23 ** (k - 180)), powers = new Float64Array(200);
  for (const exponent of [0.05, 0.5, 0.61, 5]) {
    raise(bases, 200, exponent, powers);
    assertClose(powers.map((power, k) => power / bases[k] ** exponent), xs.map(() => 1), 1e-6);
  }
});

Deno.test("mountains stays within 0..1 at the limits of its options", async () => {
  for (
    const options of [
      { gain: 1e6, shape: 0.1 },
      { gain: 1e6, shape: 10 },
      { gain: 1e-9 },
      { peaks: 0 },
      { attractors: [{ ...attractors[0], magnitude: 0 }] },
      { attractors: [{ ...attractors[0], x: -10 }] },
    ]
  ) {
    for (const roughness of [0, 1]) {
      for (const cell of [1, [1e-6, 1e7]]) {
        const map = await build(mountains({ ...options, roughness }), { size: 9, cell });
        assert.ok(map.data.every((h) => h >= 0 && h <= 1), JSON.stringify([options, cell]));
      }
    }
  }
});

Deno.test("mountains names what is wrong with its options", () => {
  assert.throws(() => mountains({ peaks: 0, valleys: 0 }), /must not both be 0/);
  assert.throws(() => mountains({ gain: [4, 2] }), /gain must be .*the lower one first/);
  assert.throws(
    () => mountains({ attractors: [{ x: 0, y: 0 }] }),
    /attractors\[0\].gain is missing/,
  );
});
