import assert from "node:assert/strict";
import { inspect } from "../../lib/jobs/inspect.ts";
import { DrumlinError, UsageError } from "../../lib/core/errors.ts";
import { takesInput } from "../../lib/engine/node.ts";
import { prepare } from "../../lib/engine/prepare.ts";
import { runJob } from "../../lib/jobs/run.ts";
import { camelCase } from "../../lib/core/text.ts";
import * as drumlin from "../../mod.ts";
import { CATALOGUE } from "../../nodes/catalogue.ts";
import { assertSameBits, cut, mapOf, randomFrom, roughMap } from "../support/maps.ts";
import { casesOf, inputFor, limitCasesOf, makesHoles, terrainFor } from "../support/node_cases.ts";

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
      const whole = await checkSplits(terrainFor(node, options, input), world, random, label);
      if (map === solid && !makesHoles(node, options)) {
        assert.ok(!whole.data.some(Number.isNaN), `${label} makes holes`);
        await assertKnownSolid(terrainFor(node, options, input), world, label);
      }
      if (node.role !== "filter") continue;
      const spread = whole.data.some((h, k) => Number.isNaN(h) && !Number.isNaN(map.data[k]));
      assert.ok(!spread || makesHoles(node, options), `${label} spreads holes`);

      const masked = terrainFor(node, { ...options, mask }, map);
      const { data } = await checkSplits(masked, world, random, `${label} with a mask`);
      const unmasked = (_, k) => !(mask.data[k] > 0);
      const before = masked.input === map ? map : await build(masked.input);
      assertSameBits(
        data.filter(unmasked),
        before.data.filter(unmasked),
        `${label} outside its mask`,
      );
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
        const terrain = terrainFor(node, options, takesInput(node) ? map : undefined);
        const region = node.role === "reshaper" ? { x: 0, y: 0, width: 1, height: 1 } : undefined;
        const { data } = await build(terrain, { ...world, region, threads: 1 });
        const lost = (h, k) => !Number.isFinite(h) && !(hasHoles && Number.isNaN(map.data[k]));
        if (data.some(lost) && !makesHoles(node, options)) faults.push(`${label} makes holes`);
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

/** The nodes that work in an endless world with some options. All others must be refused. */
const ENDLESS =
  `noise cellular constant waves radial blend clamp curve invert levels sharpen terrace
  warp blur smooth smooth-brush smooth-curvature smooth-gradient select-aspect select-curvature
  select-height clip raise select-shapes select-slope select-erosion erode talus fill-holes stamp normals mesh`
    .split(/\s+/);

const ENDLESS_CASES = {
  radial: [{ center: [-9, 4], radius: 60 }],
  talus: [{}],
  warp: [{ amount: 9, wavelength: 30 }],
};

/** Tells if the job was refused, which it must be by the node's name. */
async function isRefused(node, job) {
  const error = await job.then(() => undefined, (error) => error);
  if (!error) return false;
  assert.ok(error instanceof UsageError, error);
  assert.match(error.message, new RegExp(`^${node.name}: .*endless world`));
  return true;
}

const erodes = ({ name }) => /^(erode|select-erosion)$/.test(name);

async function checkEndless(node) {
  const random = randomFrom(node.name.length), map = roughMap(WIDTH, HEIGHT, { cell: CELL });
  // Narrow valleys take two levels of blocks. Those of wider ones are in erode/vast_test.ts.
  const ground = drumlin.levels(drumlin.noise({ wavelength: erodes(node) ? 12 : 25 }), {
    to: [-20, 30],
  });
  const world = { size: 400, cell: CELL, threads: 1 }, endless = { ...world, endless: true };
  const other = drumlin.cellular({ spacing: 20 });
  let worked = false;
  for (const given of [...await casesOf(node, map, random), ...ENDLESS_CASES[node.name] ?? []]) {
    const options = {
      ...given,
      ...given.with && { with: other },
      ...node.name === "erode" && { spacing: 12 },
      ...given.hardness && { hardness: other },
    };
    if (node.role === "output") {
      if (options.layer) options.layer = [other];
      const make = (more) =>
        drumlin[camelCase(node.name)](inputFor(node, ground), { ...more, ...endless });
      assert.ok(await isRefused(node, make(options)), "it made a whole endless map");
      if (node.options.region) worked = !await isRefused(node, make({ region: around(0, 0) }));
      continue;
    }
    if (node.role === "filter" && random() < 0.3) options.mask = other;
    const terrain = terrainFor(node, options, takesInput(node) ? ground : undefined);
    const label = Deno.inspect(options, { depth: 0 });
    if (await isRefused(node, build(terrain, { ...endless, region: around(0, 0) }))) continue;
    worked = true;
    for (const [x, y, lod] of [[0, 0, 0], [400, -400, 2], [20 - 2 ** 30, 2 ** 30 - 20, 0]]) {
      const area = around(x, y), whole = await build(terrain, { ...endless, lod, region: area });
      assert.ok(
        whole.data.every((h) => h >= whole.range[0] && h <= whole.range[1] || node.name === "clip"),
        label,
      );
      for (const threads of [1, 2]) {
        const part = randomRegion(area, random);
        const region = { ...part, x: area.x + part.x, y: area.y + part.y };
        const { data } = await build(terrain, { ...endless, lod, region, threads });
        assertSameBits(data, cut(whole, part), `${label} in ${JSON.stringify(region)}`);
      }
    }
    const reach = await reachOf(terrain, endless);
    // The fade of a warp is six times as wide as its reach.
    if (reach * (node.name === "warp" ? 6 : 1) < 180) {
      const region = around(200, 200), { data } = await build(terrain, { ...endless, region });
      assertSameBits(data, (await build(terrain, { ...world, region })).data, `${label} on a map`);
    }
    // A stamp is averaged over each level's cells.
    if (reach > 0 || node.inset) continue;
    const fine = await build(terrain, { ...endless, region: around(0, 0) });
    const region = { x: -5, y: -5, width: 10, height: 10 };
    const { data } = await build(terrain, { ...endless, lod: 2, region });
    const shared = fine.data.filter((_, k) => k % 4 === 0 && Math.floor(k / 40) % 4 === 0);
    assertSameBits(data, shared, `${label} at lod 2`);
  }
  assert.equal(worked, ENDLESS.includes(node.name));
}

function around(x, y) {
  return { x: x - 20, y: y - 20, width: 40, height: 40 };
}

async function reachOf(terrain, world) {
  const { result } = await runJob(world, {}, async (job, plan) => {
    const [step] = await plan.add([terrain]);
    await prepare(job, plan, step);
    // Erosion draws on coarser levels too, which reach across many valleys.
    if (plan.steps.some(({ node }) => node.name === "erode")) return Infinity;
    return Math.max(...[step.prepared.reach ?? 0].flat());
  });
  return result;
}

async function checkOutput(node) {
  // Large enough for the file to be made of several pieces.
  const map = roughMap(640, 900, { cell: CELL, holes: 0.001 });
  for (const options of await casesOf(node, map)) {
    const make = (threads) =>
      drumlin[camelCase(node.name)](inputFor(node, map), { ...options, threads });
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
  Deno.test(`${node.name} has no seam in an endless world, or is refused by name`, () =>
    checkEndless(node));
  if (node.role !== "output" && node.role !== "source") {
    Deno.test(`${node.name} makes no hole at any option's limit`, () => checkLimits(node));
  }
}

Deno.test("every node's kernel reaches the workers", async () => {
  const map = roughMap(WIDTH, HEIGHT);
  for (const node of CATALOGUE.values()) {
    if (node.role === "source" || node.role === "output") continue;
    const [options] = await casesOf(node, map, randomFrom(1));
    // Only a world that is too large to erode in one piece has blocks to share out.
    const input = erodes(node) ? drumlin.noise({ wavelength: 3 }) : map;
    if (node.name === "erode") options.spacing = 4;
    let report;
    await build(terrainFor(node, options, takesInput(node) ? input : undefined), {
      ...node.role === "generator" && { size: 32 },
      ...erodes(node) && { endless: true, region: { x: 0, y: 0, width: 800, height: 1 } },
      threads: 7,
      onReport: ({ steps }) => report = steps.at(node.name === "select-erosion" ? -2 : -1),
    });
    assert.ok(report.threads >= 6, `${node.name} ran on ${report.threads}`);
  }
});
