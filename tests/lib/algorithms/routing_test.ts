import assert from "node:assert/strict";
import { LAND, OUTLET, Routing, VOID } from "../../../lib/algorithms/erosion/routing.ts";
import { floats, withScratch } from "../../../lib/algorithms/erosion/scratch.ts";
import { chance } from "../../../lib/core/hash.ts";

/** Random ground in a void frame, with holes and ties, and outlets along its north side. */
function routed(seed, lakeDepth) {
  const width = 5 + seed * 7 % 90, height = 4 + seed * 13 % 70, count = width * height;
  const kind = new Uint8Array(count).map((_, k) => {
    if (k < width || k >= count - width || (k + 1) % width < 2) return VOID;
    return k < 2 * width ? OUTLET : chance(seed, -k) < 0.03 ? VOID : LAND;
  });
  const levels = seed % 2 ? 5 : 1000;
  const heights = new Float32Array(count)
    .map((_, k) => kind[k] === VOID ? NaN : Math.floor(levels * chance(seed, k)) / levels);
  const routing = new Routing(width, [1, 1 + seed % 3], kind, kind.map((_, k) => 37 * k));
  Array.from(routing.route(heights, lakeDepth));
  routing.accumulate();
  return { kind, heights, routing };
}

Deno.test("water leaves each hollow over the lowest pass there is", () => {
  for (let seed = 0; seed < 20; seed++) {
    const { kind, heights, routing: { order, receiver, around, area, distance, lengths } } = routed(
      seed,
      Infinity,
    );
    // The level of standing water, by relaxation.
    const expected = heights.map((height, k) => kind[k] === OUTLET ? height : Infinity);
    for (let changed = true; changed;) {
      changed = false;
      for (const k of kind.keys()) {
        for (const step of kind[k] === LAND ? around : []) {
          const level = Math.max(heights[k], expected[k + step]);
          if (level < expected[k]) expected[k] = level, changed = true;
        }
      }
    }
    const levels = new Map();
    for (const k of order.toReversed()) {
      const to = receiver[k], end = kind[k] === OUTLET ? heights[k] : Infinity;
      levels.set(k, to === k ? end : Math.max(heights[k], levels.get(to)));
      assert.equal(levels.get(k), expected[k], `seed ${seed}, point ${k}`);
      if (to !== k) assert.equal(distance[k], Math.fround(lengths[around.indexOf(to - k)]));
    }
    assert.equal(levels.size, kind.filter((one) => one !== VOID).length);
    assert.equal(order.reduce((sum, k) => sum + (receiver[k] === k ? area[k] : 0), 0), levels.size);
  }
});

Deno.test("a hollow that is deeper than a lake's depth gets no way out", () => {
  const { kind, heights, routing: { order, receiver } } = routed(8, 0.2);
  const pits = order.filter((k) => kind[k] === LAND && receiver[k] === k);
  const { routing: open } = routed(8, Infinity);
  assert.ok(pits.length > 0);
  for (const pit of pits) {
    let pass = 0;
    for (let k = pit; open.receiver[k] !== k;) pass = Math.max(pass, heights[k = open.receiver[k]]);
    assert.ok(pass - heights[pit] > 0.199, `${pit}`);
  }
});

Deno.test("a block's arrays start as zeros and do not overlap, whatever the last one left", () => {
  for (const length of [100, 100, 1000, 33, 1000]) {
    withScratch(4000, () => {
      const arrays = [1, 2, 3].map((value) => floats(length).map((zero) => zero + value));
      const reused = [1, 2, 3].map((value) => floats(length).fill(value));
      for (const list of [arrays, reused]) {
        list.forEach((array, n) => assert.ok(array.every((value) => value === n + 1)));
      }
    });
  }
});
