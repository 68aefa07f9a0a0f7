import assert from "node:assert/strict";
import { blur, build, denoise } from "../../../mod.ts";
import { assertClose, mapOf, ODD_SIZES, randomFrom, roughMap } from "../../support/maps.ts";
import { rms } from "../../support/rounded_maps.ts";

const SIDE = 96;
const NOISES = {
  gaussian: (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()),
  uniform: (random) => 2 * random() - 1,
  "uniform of unit deviation": (random) => Math.sqrt(3) * (2 * random() - 1),
};

function noisy(ground, size, noise = NOISES.gaussian, options = {}) {
  const random = randomFrom(3);
  const map = mapOf(SIDE, SIDE, (i, j) => ground(i, j) + size * noise(random), options);
  return { map, truth: mapOf(SIDE, SIDE, ground).data };
}

Deno.test("denoise leaves a third of the noise on a 100 m cliff, and 99 m of the cliff", async () => {
  for (const [kind, noise] of Object.entries(NOISES)) {
    for (const [east, south] of [[1, 0], [0, 1], [1, 1], [1, -0.37]]) {
      for (const cell of [1, 10]) {
        const label = `${kind} noise, a cliff facing ${east},${south}, cells of ${cell} m`;
        const cliff = (i, j) => east * (i - 48) + south * (j - 48) > 0 ? 100 : 0;
        const { map, truth } = noisy(cliff, 0.5, noise, { cell });
        const { data } = await build(denoise(map));
        assert.ok(rms(data, truth) <= rms(map.data, truth) / 3, label);
        const next = east ? 1 : SIDE;
        const drops = data.map((height, k) => data[k + next] - height)
          .filter((_, k) => truth[k + next] > truth[k] && (!east || (k + 1) % SIDE > 0));
        assert.ok(drops.length > 90 && Math.min(...drops) >= 99, `${label}: ${Math.min(...drops)}`);
      }
    }
  }
});

Deno.test("denoise keeps a ridge and a road cut, and cleans the ground beside them", async () => {
  const ridge = (i) => -0.6 * Math.abs(i - 48);
  const road = (i) => 0.5 * (i - Math.min(6, Math.max(0, i - 48)));
  for (const ground of [ridge, road]) {
    const { map, truth } = noisy(ground, 0.05);
    const { data } = await build(denoise(map));
    const onEdge = (_, k) => k % SIDE === 48;
    assert.ok(rms(data, truth) < 0.025, ground.name);
    const edgeError = (heights) => rms(heights.filter(onEdge), truth.filter(onEdge));
    const blurred = await build(blur(map, { radius: 1 }));
    assert.ok(edgeError(data) < edgeError(blurred.data) / 2, ground.name);
  }
});

Deno.test("denoise leaves a plane as it is, up to its edges and holes", async () => {
  for (const [width, height] of ODD_SIZES) {
    const plane = (i, j) => i === 8 && j === 6 ? NaN : 0.3 * i - 0.2 * j;
    const map = mapOf(width, height, plane, { cell: [2, 3] });
    assertClose((await build(denoise(map))).data, map.data, 1e-4, `${width} × ${height}`);
  }
});

Deno.test("denoise invents no slope where holes hide it", async () => {
  const random = randomFrom(5);
  const patterns = [() => random() < 0.4, () => random() < 0.7, (i, j) => i > 20 && (i - j) % 9];
  for (const slope of [0.1, 0.2, 0.7]) {
    for (const isHole of patterns) {
      const plane = mapOf(60, 60, (i, j) => isHole(i, j) ? NaN : slope * (0.8 * i + 0.6 * j));
      assertClose((await build(denoise(plane))).data, plane.data, 1e-4);
    }
  }
});

Deno.test("denoise cleans a map of one row or one column", async () => {
  for (const size of [[400, 1], [1, 400]]) {
    const random = randomFrom(6), map = mapOf(...size, () => 0.1 * (random() - 0.5));
    const { data } = await build(denoise(map)), level = new Float32Array(400);
    assert.ok(rms(data, level) < 0.7 * rms(map.data, level));
  }
});

Deno.test("denoise moves no cell by more than max-change, in metres", async () => {
  const map = roughMap(50, 40, { holes: 0.05 });
  const relative = mapOf(50, 40, (i, j) => (map.data[j * 50 + i] + 20) / 80, { relative: true });
  for (const maxChange of [0, 0.01, 0.4]) {
    for (const [input, unit] of [[map, 1], [relative, 80]]) {
      const { data } = await build(denoise(input, { maxChange }), unit > 1 ? { height: unit } : {});
      const largest = Math.max(...data.map((height, k) => Math.abs(height - input.data[k]) || 0));
      assert.ok(largest * unit <= maxChange && largest * unit >= 0.99 * maxChange, `${largest}`);
    }
  }
});

Deno.test("denoise gives the same on a map that is turned over, across the squares that it works in", async () => {
  const map = roughMap(450, 14, { holes: 0.03, cell: [20, 30] });
  const turned = mapOf(450, 14, (i, j) => map.data.at(-1 - j * 450 - i), { cell: [20, 30] });
  for (const options of [{}, { window: 3, passes: 1 }, { window: 17, passes: 5, angle: 40 }]) {
    const { data } = await build(denoise(turned, options));
    assertClose(data.reverse(), (await build(denoise(map, options))).data, 1e-4);
  }
});

Deno.test("denoise measures the noise, whatever cliffs and seas there are", async () => {
  const random = randomFrom(5);
  const map = mapOf(200, 96, (i) => i < 130 ? 0 : 50 + i / 3 + 0.3 * NOISES.gaussian(random));
  let notes;
  await build(denoise(map), { onReport: ({ steps }) => notes = steps.at(-1).notes });
  assert.match(notes.join(), /measured 0\.(29|3|31) m of noise/);
});

Deno.test("the default limit on a change suits cells of 1 cm and of 90 m", async () => {
  for (const [cell, noise] of [[0.01, 0.004], [0.01, 0.03], [90, 6]]) {
    const random = randomFrom(5), options = { cell: [cell, cell] };
    const noisy = mapOf(60, 60, () => noise * Math.sqrt(12) * (random() - 0.5), options);
    const { data } = await build(denoise(noisy));
    const left = Math.sqrt(data.reduce((sum, height) => sum + height ** 2, 0) / data.length);
    assert.ok(left < 0.4 * noise, `${left} of ${noise} is left on cells of ${cell}`);
  }
});

Deno.test("denoise makes no hole at its options' limits, on any cells", async () => {
  const limits = [{}, { window: 3, angle: 1, passes: 1, maxChange: 0 }, {
    window: 51,
    angle: 80,
    passes: 50,
    maxChange: 1e9,
  }];
  for (const cell of [[1e-6, 1e-6], [1e7, 1e7], [1e-6, 1e7]]) {
    for (const size of [1e-38, 1, 1e9]) {
      const map = mapOf(12, 9, (i, j) => size * Math.sin(i * i + 3 * j), { cell });
      for (const options of limits) {
        assert.ok((await build(denoise(map, options))).data.every(Number.isFinite));
      }
    }
  }
});
