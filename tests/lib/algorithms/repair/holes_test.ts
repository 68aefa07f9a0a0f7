import assert from "node:assert/strict";
import { describe, descriptionText } from "../../../../lib/cli/info.ts";
import { inspect } from "../../../../lib/jobs/inspect.ts";
import { findHoles } from "../../../../lib/algorithms/repair/holes.ts";
import { build, fillHoles, read, write } from "../../../../mod.ts";
import { assertSameBits, cut, mapOf, ODD_SIZES, roughMap } from "../../../support/maps.ts";

/** The patches of holes, by a plain flood fill. */
function patchesOf({ width, height, data }) {
  const seen = new Set(), patches = [];
  data.forEach((value, first) => {
    if (!Number.isNaN(value) || seen.has(first)) return;
    const cells = [first];
    let outside = false;
    seen.add(first);
    for (const k of cells) {
      for (const [east, south] of [[1, 0], [-1, 0], [0, 1], [0, -1]]) {
        const x = k % width + east, y = Math.floor(k / width) + south, next = y * width + x;
        if (x < 0 || y < 0 || x === width || y === height) outside = true;
        else if (Number.isNaN(data[next]) && !seen.has(next)) seen.add(next), cells.push(next);
      }
    }
    patches.push({ cells, outside });
  });
  return patches;
}

/** A turned square of ground with a void of 12 cells and one of 1. */
const survey = (voids = true) =>
  mapOf(60, 60, (i, j) => {
    const inVoid = (i >= 20 && i < 24 && j >= 30 && j < 33) || (i === 35 && j === 25);
    const outside = Math.abs(i - 29.5) + Math.abs(j - 29.5) > 28;
    return outside || (voids && inVoid) ? NaN : 9 * Math.sin(i / 9) + j / Math.PI;
  }, { cell: 2 });

Deno.test("voids and the outside are those of a flood fill, and only voids are filled", async () => {
  for (const [width, height] of [...ODD_SIZES, [90, 70]]) {
    for (const holes of [0.1, 0.5, 0.6, 0.8]) {
      const map = roughMap(width, height, { holes, cell: [2, 3], seed: width });
      if (map.data.every(Number.isNaN)) continue;
      const patches = patchesOf(map);
      const sizes = (outside) =>
        patches.filter((patch) => patch.outside === outside).map(({ cells }) => cells.length);
      const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
      const { result: { border: _, ...found } } = await inspect(map, {}, findHoles);
      assert.deepEqual(found, {
        voids: sizes(false).length,
        voidCells: sum(sizes(false)),
        largestVoid: Math.max(0, ...sizes(false)),
        outsideCells: sum(sizes(true)),
      });
      const full = await build(fillHoles(map));
      for (const [options, most] of [[{ voidsOnly: true }, Infinity], [{ maxArea: 18 }, 3]]) {
        const expected = full.data.slice();
        for (const { cells, outside } of patches) {
          if (outside || cells.length > most) { for (const k of cells) expected[k] = NaN; }
        }
        assertSameBits((await build(fillHoles(map, options))).data, expected);
      }
    }
  }
});

Deno.test("the same voids are filled in strips and in a region", async () => {
  const map = roughMap(300, 2500, { holes: 0.02 });
  for (let j = 0; j < 2400; j++) map.data[300 * j + 150] = map.data[300 * (j + 9) + 40] = NaN;
  const terrain = fillHoles(map, { maxArea: 2000 }), whole = await build(terrain);
  assert(Number.isNaN(whole.data[300 * 2300 + 150]) && Number.isNaN(whole.data[300 * 2300 + 40]));
  assertSameBits((await build(terrain, { memory: "8M" })).data, whole.data);
  const region = { x: 30, y: 1200, width: 130, height: 50 };
  assertSameBits((await build(terrain, { region })).data, cut(whole, region));
});

Deno.test("info and the report tell voids from a border, and info leaves the border", async () => {
  const infoOf = async (map) => await describe(read(await write(map, { format: "npy" })), {});
  const info = await infoOf(survey());
  assert.deepEqual([info.voids, info.voidCells, info.largestVoid], [2, 13, 12]);
  assert.equal(info.outsideCells, info.holes - 13);
  assert.deepEqual(info.faults.map(({ count, mend }) => [count, mend]), [
    [13, "fill-holes --voids-only"],
  ]);
  assert.match(descriptionText({ ...info, file: "a" }), /13 cells in 2 inner voids.* outside/);
  assert.deepEqual((await infoOf(survey(false))).faults, []);

  const notesOf = async (options) => {
    let notes;
    await build(fillHoles(survey(), options), { onReport: ({ steps }) => notes = steps[1].notes });
    return notes.join("; ");
  };
  assert.match(await notesOf({}), /13 cells in 2 inner voids.* outside.*--voids-only/);
  assert.match(await notesOf({ voidsOnly: true }), /filled 13 cells/);
  assert.match(await notesOf({ maxArea: 47 }), /filled 1 cell$/);
  assert.match(await notesOf({ maxArea: 48 }), /filled 13 cells/);
});
