import assert from "node:assert/strict";
import "../../../../mod.ts";
import { inspect } from "../../../../lib/jobs/inspect.ts";
import { findStep } from "../../../../lib/algorithms/repair/step.ts";
import { mapOf, randomFrom, roughMap } from "../../../support/maps.ts";

const tools = { breathe: () => Promise.resolve() };
const stepOf = async (map) => (await inspect(map, {}, (input) => findStep(input, tools))).result;

/** A map whose cells are `heightOf` a random level. */
function quantisedMap(count, heightOf) {
  const random = randomFrom(count);
  return mapOf(120, 100, () => heightOf(Math.floor(random() * count), random));
}

Deno.test("findStep finds the step of maps as people save them", async () => {
  const cases = {
    "8 bits": [1 / 255, quantisedMap(256, (n) => n / 255)],
    "8 bits in the high byte of 16": [256 / 65535, quantisedMap(256, (n) => n * 256 / 65535)],
    "8 bits stretched over 16": [
      1 / 199,
      quantisedMap(200, (n) => Math.round(n / 199 * 65535) / 65535),
    ],
    "whole metres": [1, quantisedMap(3000, (n) => n - 400)],
    "whole feet": [0.3048, quantisedMap(5000, (n) => (n + 9000) * 0.3048)],
    "a range applied later": [
      77.7 / 255,
      quantisedMap(256, (n) => 3000.1 + 77.7 * Math.fround(n / 255)),
    ],
    "only some levels": [2, quantisedMap(5, (n) => [0, 4, 10, 14, 90][n])],
    "a few stray cells": [
      5,
      quantisedMap(60, (n, random) => 5 * n + (random() < 4e-3 ? random() : 0)),
    ],
    "holes": [1, quantisedMap(9, (n) => n || NaN)],
  };
  for (const [name, [step, map]] of Object.entries(cases)) {
    const found = await stepOf(map);
    assert.ok(Math.abs(found?.step / step - 1) < 1e-4, `${name}: ${found?.step}, not ${step}`);
    assert.equal(found.levels, new Set(map.data.filter(Number.isFinite)).size, name);
  }
});

Deno.test("findStep finds none where heights were not rounded", async () => {
  const maps = [
    roughMap(300, 300),
    quantisedMap(9000, (n) => 1000 + n / 9000),
    quantisedMap(2, (n) => 100 * n),
    quantisedMap(1, () => NaN),
    ...Array.from({ length: 40 }, (_, seed) => roughMap(3 + seed, 1, { seed })),
  ];
  for (const [n, map] of maps.entries()) assert.equal(await stepOf(map), undefined, `map ${n}`);
});

Deno.test("findStep counts over all strips, and takes −0 for 0", async () => {
  async function* strips() {
    for (const [y, row] of [[-0, 3], [0, 6], [9, 3]].entries()) {
      const rows = { x: 0, y, width: 2, height: 1 };
      yield { rows, field: { ...rows, data: Float32Array.from(row) } };
    }
  }
  assert.deepEqual(await findStep({ strips }, tools), { step: 3, levels: 4 });
});
