// The real peaks of whole processes are in tests/bench/memory.ts.
import assert from "node:assert/strict";
import { Memory } from "../../lib/engine/memory.ts";
import { runOutputs } from "../../lib/jobs/outputs.ts";
import { takesInput } from "../../lib/engine/node.ts";
import { build } from "../../mod.ts";
import { CATALOGUE } from "../../nodes/catalogue.ts";
import { assertSameBits, cut, randomFrom, roughMap } from "../support/maps.ts";
import { casesOf, terrainFor } from "../support/node_cases.ts";
import { scratch } from "../support/environment.ts";

const MIB = 2 ** 20;

/** Half of the least memory holds under half of this map. */
const TALL = roughMap(160, 1800, { cell: [1.5, 2], holes: 0.001 });

/** For outputs. It is several pieces of a PNG long, since a strip holds whole pieces. */
const LARGE = roughMap(400, 2000, { cell: [1.5, 2], holes: 0.0002 });

/** `upres` makes a far larger map of this one. */
const TO_ENLARGE = roughMap(60, 900, { cell: [1.5, 2], holes: 0.001 });

/** Wide enough to be computed in blocks. */
const WIDE = roughMap(66_000, 3, { holes: 0.01 });

/** Options for nodes whose usual ones would not leave it wide. */
const WIDE_CASES = {
  crop: { from: [5, 1], to: [65_990, 3], units: "cells" },
  resample: { size: [70_001, 4] },
  rotate: { angle: 180 },
};

/** What does not grow with the map, and comes out of the allowance that outputs have. */
const BORROWED = { flyby: 16 * MIB, render: 16 * MIB };

/** Does a job, and gives the most that its fields and reservations took at once. */
async function peakOf(job) {
  const { take } = Memory.prototype;
  let peak = 0;
  Memory.prototype.take = function (bytes) {
    const buffer = take.call(this, bytes);
    peak = Math.max(peak, this.pinned);
    return buffer;
  };
  try {
    return { result: await job(), peak };
  } finally {
    Memory.prototype.take = take;
  }
}

/** Does a job in the least memory or, if it is refused, in the memory that the refusal names. */
async function inLeastMemory(job) {
  for (let memory = MIB, refusals = 0;; refusals++) {
    try {
      return { ...await peakOf(() => job({ memory, threads: 3 })), memory };
    } catch (error) {
      const asked = /give --memory (\d+)M or more/.exec(error.message);
      // Each pass over the map, and each step, asks for what it needs itself.
      if (!asked || refusals === 5) throw error;
      assert.ok(asked[1] * MIB > memory, error.message);
      memory = asked[1] * MIB;
    }
  }
}

/** The bytes that a node gives: an output's file, or any other's heights as a file. */
async function bytesOf(node, options, map, world) {
  using folder = scratch();
  const input = takesInput(node) ? map : undefined;
  const isOutput = node.role === "output";
  const last = isOutput
    ? terrainFor(node, { ...options, file: folder.at("out") }, input)
    : terrainFor(
      CATALOGUE.get("write"),
      { file: folder.at("out"), format: "r32" },
      terrainFor(node, options, input),
    );
  const size = node.role === "generator" ? { size: [map.width, map.height], cell: map.cell } : {};
  await runOutputs([last], { ...size, ...world });
  return Deno.readFileSync(folder.at("out"));
}

for (const node of CATALOGUE.values()) {
  Deno.test(`${node.name} keeps to a small memory, with the same bytes`, async () => {
    const map = node.role === "output" ? LARGE : node.name === "upres" ? TO_ENLARGE : TALL;
    const cases = await casesOf(node, map, randomFrom(1));
    for (const options of node.role === "output" ? cases : cases.slice(0, 1)) {
      const label = Deno.inspect(options, { depth: 0 });
      const { result, peak, memory } = await inLeastMemory((world) =>
        bytesOf(node, options, map, world)
      );
      assert.ok(
        peak <= memory + (BORROWED[node.name] ?? 0),
        `${label} takes ${peak} bytes of ${memory}`,
      );
      assert.deepEqual(result, await bytesOf(node, options, map, { threads: 1 }), label);
    }
  });

  if (!node.band) continue;
  Deno.test(`${node.name} gives the same heights in the blocks of a very wide map`, async () => {
    const [usual] = await casesOf(node, WIDE, randomFrom(1));
    const options = WIDE_CASES[node.name] ?? usual;
    const terrain = terrainFor(node, options, takesInput(node) ? WIDE : undefined);
    const size = node.role === "generator" ? { size: [WIDE.width, WIDE.height] } : {};
    const whole = await build(terrain, { ...size, threads: 2 });
    const region = { x: whole.width >> 2, y: 0, width: whole.width >> 1, height: whole.height };
    assertSameBits((await build(terrain, { ...size, region })).data, cut(whole, region));
  });
}
