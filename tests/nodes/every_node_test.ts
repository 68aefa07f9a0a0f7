import assert from "node:assert/strict";
import { inspect } from "../../lib/jobs/build.ts";
import { DrumlinError } from "../../lib/core/errors.ts";
import { takesInput, terrainOf } from "../../lib/engine/node.ts";
import { camelCase } from "../../lib/core/text.ts";
import * as drumlin from "../../mod.ts";
import { CATALOGUE } from "../../nodes/catalogue.ts";
import { assertSameBits, cut, mapOf, randomFrom, roughMap } from "../support/maps.ts";
import { casesOf, limitCasesOf } from "../support/node_cases.ts";

const { build } = drumlin;
const [WIDTH, HEIGHT, CELL] = [67, 53, [1.5, 2]];

function randomRegion({ width, height }, random) {
  const below = (limit) => Math.floor(random() * limit);
  const [x, y] = [below(width), below(height)];
  return { x, y, width: 1 + below(width - x), height: 1 + below(height - y) };
}

async function checkSplits(terrain, world, random, label) {
  const whole = await build(terrain, { ...world, threads: 1 });
  for (const threads of [2, 7]) {
    const { data } = await build(terrain, { ...world, threads });
    assertSameBits(data, whole.data, `${label} on ${threads} threads`);
  }
  const corner = { x: whole.width - 1, y: whole.height - 1, width: 1, height: 1 };
  const regions = [corner, { ...corner, x: 0, y: 0 }];
  while (regions.length < 6) regions.push(randomRegion(whole, random));
  for (const region of regions) {
    const { data } = await build(terrain, { ...world, region, threads: 1 + region.x % 2 });
    assertSameBits(data, cut(whole, region), `${label} in ${JSON.stringify(region)}`);
  }
  const [low, high] = whole.range;
  const stray = whole.data.find((height) => height < low || height > high);
  assert.equal(stray, undefined, `${label} leaves its range of ${whole.range}`);
  return whole;
}

/** A node that does not say that it has no holes costs its readers a scan. */
async function assertKnownSolid(terrain, world, label) {
  const { result } = await inspect(terrain, world, ({ holes }) => holes);
  assert.equal(result, false, `${label} must declare holes`);
}

async function checkHeights(node) {
  const random = randomFrom(node.name.length);
  const world = node.role === "generator" ? { size: [WIDTH, HEIGHT], cell: CELL } : {};
  // Holes in one part only, so that some bands and regions have none.
  const holed = roughMap(WIDTH, HEIGHT, { cell: CELL, holes: 0.2 });
  const solid = roughMap(WIDTH, HEIGHT, { cell: CELL, seed: 2 });
  holed.data.set(solid.data.subarray(0, 35 * WIDTH));
  const mask = mapOf(WIDTH, HEIGHT, (i, j) => j === 9 ? NaN : Math.sin(i / 7) * 1.5, {
    range: [0, 1],
  });

  for (const map of takesInput(node) || node.role === "source" ? [solid, holed] : [solid]) {
    const input = takesInput(node) ? map : undefined;
    for (const options of await casesOf(node, map, random)) {
      const label = Deno.inspect(options, { depth: 0 });
      const whole = await checkSplits(terrainOf(node, options, input), world, random, label);
      if (map === solid) assert.ok(!whole.data.some(Number.isNaN), `${label} makes holes`);
      if (map === solid) await assertKnownSolid(terrainOf(node, options, input), world, label);
      if (node.role !== "filter") continue;
      const spread = whole.data.some((h, k) => Number.isNaN(h) && !Number.isNaN(map.data[k]));
      assert.ok(!spread, `${label} spreads holes`);

      const masked = terrainOf(node, { ...options, mask }, map);
      const { data } = await checkSplits(masked, world, random, `${label} with a mask`);
      const unmasked = (_, k) => !(mask.data[k] > 0);
      assertSameBits(data.filter(unmasked), map.data.filter(unmasked), `${label} outside its mask`);
    }
  }
}

/** Heights and cells that strain the arithmetic. */
function extremeMaps() {
  const { data } = roughMap(13, 11);
  const scaled = (factor, options) => mapOf(13, 11, (i, j) => data[13 * j + i] * factor, options);
  return {
    "rough ground": scaled(1),
    "rough ground with holes": roughMap(13, 11, { holes: 0.3 }),
    "a level map": mapOf(13, 11, () => 7),
    "a map at 0": scaled(0),
    "one cell": mapOf(1, 1, () => 3),
    "relative terraces": mapOf(13, 11, (i) => (i >> 1) / 8, { relative: true, range: [0, 1] }),
    "vast heights": scaled(3e7),
    "tiny heights": scaled(1e-42),
    "tiny cells": scaled(3e7, { cell: 1e-6 }),
    "vast cells": scaled(1e-6, { cell: 1e7 }),
    "thin cells": scaled(1, { cell: [1e-6, 1e7] }),
  };
}

/** A job may be refused with a reason, but what it gives has a finite height wherever it had one. */
async function checkLimits(node) {
  const faults = [];
  for (const [name, map] of Object.entries(extremeMaps())) {
    if (!takesInput(node) && !name.includes("cell")) continue;
    const world = takesInput(node) ? {} : { size: [map.width, map.height], cell: map.cell };
    const hasHoles = map.data.some(Number.isNaN);
    if (node.role !== "filter" && hasHoles) continue;
    const usual = await casesOf(node, map, randomFrom(1));
    for (const options of [...usual, ...await limitCasesOf(node, map)]) {
      // So many passes take long, and strain nothing.
      if (options.iterations > 100 || options.passes > 100) continue;
      const label = `${Deno.inspect(options, { depth: 1, breakLength: Infinity })} on ${name}`;
      try {
        const terrain = terrainOf(node, options, takesInput(node) ? map : undefined);
        const region = node.role === "reshaper" ? { x: 0, y: 0, width: 1, height: 1 } : undefined;
        const { data } = await build(terrain, { ...world, region, threads: 1 });
        const lost = (h, k) => !Number.isFinite(h) && !(hasHoles && Number.isNaN(map.data[k]));
        if (data.some(lost)) faults.push(`${label} makes holes`);
      } catch (error) {
        let cause = error;
        while (cause.cause) cause = cause.cause;
        const explained = cause instanceof DrumlinError &&
          !/NaN|must be finite/.test(error.message);
        if (!explained) faults.push(`${label}: ${error.message}`);
      }
    }
  }
  assert.deepEqual(faults, []);
}

async function checkOutput(node) {
  // Large enough for the file to be made of several pieces.
  const map = roughMap(640, 900, { cell: CELL, holes: 0.001 });
  for (const options of await casesOf(node, map)) {
    const make = (threads) => drumlin[camelCase(node.name)](map, { ...options, threads });
    const alone = await make(1);
    assert.ok(alone.length > 0);
    for (const threads of [2, 7]) assert.deepEqual(await make(threads), alone);
  }
}

for (const node of CATALOGUE.values()) {
  if (node.role === "output") {
    Deno.test(`${node.name} gives the same bytes on any threads`, () => checkOutput(node));
  } else {
    Deno.test(`${node.name} is the same on any threads and in any region, within its range`, () =>
      checkHeights(node));
  }
  if (node.role !== "output" && node.role !== "source") {
    Deno.test(`${node.name} makes no hole at any option's limit`, () => checkLimits(node));
  }
}

Deno.test("every node's kernel reaches the workers", async () => {
  const map = roughMap(WIDTH, HEIGHT);
  for (const node of CATALOGUE.values()) {
    if (node.role === "source" || node.role === "output") continue;
    const [options] = await casesOf(node, map, randomFrom(1));
    let report;
    await build(terrainOf(node, options, takesInput(node) ? map : undefined), {
      ...node.role === "generator" && { size: 32 },
      threads: 7,
      onReport: ({ steps }) => report = steps.at(-1),
    });
    assert.ok(report.threads >= 6, `${node.name} ran on ${report.threads}`);
  }
});
