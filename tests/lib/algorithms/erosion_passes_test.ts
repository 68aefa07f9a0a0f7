import assert from "node:assert/strict";
import { blur, blurWidely } from "../../../lib/algorithms/erosion/blur.ts";
import { fillNoise } from "../../../lib/algorithms/erosion/fields.ts";
import { Ground } from "../../../lib/algorithms/erosion/ground.ts";
import {
  CATMULL_ROM,
  crossing,
  interpolated,
  LINEAR,
} from "../../../lib/algorithms/erosion/layers.ts";
import { slide } from "../../../lib/algorithms/erosion/slide.ts";
import { fillTexture } from "../../../lib/algorithms/erosion/texture.ts";
import { fractalRows } from "../../../lib/algorithms/noise.ts";
import { chance } from "../../../lib/core/hash.ts";

const filled = ({ width, height }, at) =>
  new Float32Array(width * height).map((_, k) => at(k % width, Math.floor(k / width), k));

function assertNear(actual, expected, most) {
  actual.forEach((value, k) => {
    const isNear = Math.abs(value - expected[k]) <= most || Object.is(value, expected[k]);
    assert.ok(isNear, `point ${k} is ${value}, not ${expected[k]}`);
  });
}

function plainNoise(fractal, seed, region, grid) {
  const rowAt = fractalRows(fractal, seed, region, grid);
  const rows = Array.from({ length: region.height }, (_, j) => rowAt(region.y + j).slice());
  return filled(region, (i, j) => rows[j][i]);
}

Deno.test("erosion's blurs spread a point as their means of three do", () => {
  const region = { width: 21, height: 18 };
  for (const [pass, apart] of [[blur, [1, 2]], [blurWidely, [1, 2, 4]]]) {
    const weight = (far, [first, ...rest]) =>
      first ? [-first, 0, first].reduce((sum, d) => sum + weight(far + d, rest) / 3, 0) : +!far;
    const values = filled(region, (i, j) => +(i === 9 && j === 8));
    pass(values, { region });
    assertNear(values, filled(region, (i, j) => weight(i - 9, apart) * weight(j - 8, apart)), 1e-7);
  }
});

Deno.test("a coarser level is interpolated by the plain formula, at its edges and by holes", () => {
  for (let seed = 0; seed < 60; seed++) {
    const pick = (n, count) => Math.floor(count * chance(seed, n));
    const ratio = [2, 2, 7][seed % 3], weights = seed & 1 ? LINEAR : CATMULL_ROM;
    const from = { cell: [ratio, ratio] }, to = { cell: [1, 1], lod: pick(0, 2) };
    const field = { x: -3, y: 2, width: 9, height: 8 };
    field.data = filled(field, (_i, _j, k) => k === pick(1, 150) ? NaN : chance(seed + 99, k));
    const region = { x: pick(2, 12) - 9, y: pick(3, 20), width: 1 + pick(4, 22), height: 9 };
    const taps = (axis, at, first, count) => {
      const place = crossing(to, from, axis)(at), whole = Math.floor(place);
      return weights(place - whole)
        .map((share, n) => [share, Math.min(count - 1, Math.max(0, whole + n - 1 - first))])
        .filter(([share]) => share !== 0);
    };
    const expected = filled(region, (i, j) => {
      let sum = 0;
      for (const [p, column] of taps(0, region.x + i, field.x, field.width)) {
        for (const [q, row] of taps(1, region.y + j, field.y, field.height)) {
          sum += p * q * field.data[row * field.width + column];
        }
      }
      return sum;
    });
    assertNear(interpolated(field, from, region, to, weights), expected, 1e-6);
  }
});

Deno.test("noise from a lattice is close to noise at every point, wherever it lies", () => {
  for (const [x, wavelength, lod] of [[-37, 60, 0], [5, 400, 0], [2 ** 31 + 3, 3000, 2]]) {
    const region = { x, y: -x, width: 51, height: 43 }, grid = { cell: [1, 1.5], lod };
    const fractal = { kind: "fbm", wavelength, octaves: 3, roughness: 0.5 };
    const values = filled(region, () => NaN);
    fillNoise(values, fractal, 7, region, grid);
    assertNear(values, plainNoise(fractal, 7, region, grid), 0.06);
  }
});

Deno.test("a texture is fixed to the ground, and as rough as the noise that it stands for", () => {
  const fractal = { kind: "fbm", wavelength: 5, octaves: 2, roughness: 0.6 };
  const region = { x: -70, y: -20, width: 300, height: 300 }, values = filled(region, () => NaN);
  fillTexture(values, fractal, 3, region, [2, 2]);
  const part = { x: 100, y: 7, width: 9, height: 9 }, other = filled(part, () => NaN);
  fillTexture(other, fractal, 3, part, [5, 5]);
  const under = filled(part, (i, j) => values[(27 + j) * 300 + 170 + i]);
  assertNear(other, under, 0);
  assert.ok(values.every((value) => Math.abs(value) <= 1));

  const plain = plainNoise(fractal, 3, region, { cell: [1, 1] });
  const change = (data, apart, first = 0, stride = 1) => {
    let sum = 0, count = 0;
    for (let k = first; k + apart < data.length; k += stride, count++) {
      sum += (data[k + apart] - data[k]) ** 2;
    }
    return Math.sqrt(sum / count);
  };
  for (const apart of [1, 2, 300, 301, 20]) {
    assert.ok(Math.abs(change(values, apart) / change(plain, apart) - 1) < 0.05, `${apart} apart`);
  }
  // A seam would make one column rougher than the others.
  const usual = change(values, 1);
  for (let i = 0; i < 299; i++) assert.ok(change(values, 1, i, 300) < 1.25 * usual, `column ${i}`);
});

Deno.test("a tower slides to a cone at the steepest slope, and stable ground stays", () => {
  const region = { x: 0, y: 0, width: 61, height: 45 }, away = (i, j) => Math.hypot(i - 35, j - 22);
  const isVoid = (i, j) => i % 60 === 0 || j % 44 === 0 || i === 5 && j === 5;
  const erosion = { seed: 1, spacing: 8, slope: 1, relief: 1, sea: -1, floor: 0, steepest: 0.5 };
  const input = filled(region, (i, j) => isVoid(i, j) ? NaN : 0);
  const ground = new Ground({ cell: [2, 2] }, region, input, erosion, true);
  ground.heights.set(filled(region, (i, j, k) => input[k] + (away(i, j) < 15 ? 50 : i / 1000)));
  const before = ground.heights.slice();
  slide(ground, filled(region, () => 1), 1);
  assertNear(
    ground.heights,
    filled(region, (i, j, k) => input[k] + Math.max(0, 15 - away(i, j))),
    1.3,
  );
  filled(region, (i, j, k) => away(i, j) >= 15 && assert.equal(ground.heights[k], before[k]));
});
