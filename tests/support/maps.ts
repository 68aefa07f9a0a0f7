import assert from "node:assert/strict";
import { Heightmap, heightmap } from "../../lib/engine/heightmap.ts";

/** Seeded random numbers from 0 up to 1. */
export function randomFrom(seed) {
  let state = seed * 7919 % 2147483646 + 1;
  const next = () => ((state = state * 48271 % 2147483647) - 1) / 2147483646;
  next();
  return next;
}

/** A heightmap in metres with `heightAt(i, j)` in each cell. */
export function mapOf(width, height, heightAt, options = {}) {
  const data = new Float32Array(width * height);
  for (let j = 0, k = 0; j < height; j++) {
    for (let i = 0; i < width; i++) data[k++] = heightAt(i, j);
  }
  return heightmap({ width, height, data, ...options });
}

/** Rolling ground with noise on it. `holes` is the share of cells that are holes. */
export function roughMap(width, height, { seed = 1, holes = 0, ...options } = {}) {
  const random = randomFrom(seed);
  return mapOf(width, height, (i, j) => {
    const ground = 20 * Math.sin(i / 9 + seed) * Math.cos(j / 7) + 3 * random() ** 3 + 5;
    return random() < holes ? NaN : ground;
  }, options);
}

/** A heightmap with a place. Its cells stay as they were given. */
export function placed({ width, height, cell, data, relative }, transform, epsg) {
  const crs = epsg && { geographic: epsg === 4326, epsg };
  return new Heightmap({ width, height, cell, geo: { transform, crs } }, data, relative);
}

/** Sizes at which kernels tend to go wrong. */
export const ODD_SIZES = [[1, 1], [1, 9], [9, 1], [2, 2], [3, 5], [17, 13], [40, 31]];

/** Asserts that two arrays have the same holes, and heights within a tolerance. */
export function assertClose(actual, expected, tolerance, label = "") {
  assert.equal(actual.length, expected.length, `${label}: length`);
  for (let k = 0; k < actual.length; k++) {
    const same = Number.isNaN(expected[k])
      ? Number.isNaN(actual[k])
      : Math.abs(actual[k] - expected[k]) <= tolerance;
    if (!same) assert.fail(`${label}: cell ${k} is ${actual[k]}, not ${expected[k]}`);
  }
}

/** Asserts that two float arrays are equal bit for bit. */
export function assertSameBits(actual, expected, label = "") {
  assert.equal(actual.length, expected.length, `${label}: length`);
  const [a, b] = [actual, expected].map((x) => new Uint32Array(x.buffer, x.byteOffset, x.length));
  const k = a.findIndex((bits, k) => bits !== b[k]);
  if (k >= 0) assert.fail(`${label}: cell ${k} is ${actual[k]}, not ${expected[k]}`);
}

/** The cells of a region of a built map. */
export function cut(map, { x, y, width, height }) {
  return mapOf(width, height, (i, j) => map.data[(y + j) * map.width + x + i]).data;
}
