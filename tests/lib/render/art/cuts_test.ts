import assert from "node:assert/strict";
import { WATER_OPTIONS } from "../../../../lib/algorithms/water_level.ts";
import { output } from "../../../../lib/jobs/output.ts";
import { cutsOf } from "../../../../lib/render/art/cuts.ts";
import { viewOf } from "../../../../lib/render/art/view.ts";
import { flip, ridges } from "../../../../mod.ts";
import { assertClose, mapOf, roughMap } from "../../../support/maps.ts";

/** A terrain's layers, and what was noted of them. */
async function cut(terrain, from, count, { style = "stack", pixels = 200, ...job } = {}) {
  let layers;
  const notes = [];
  await output({
    name: "cut",
    options: WATER_OPTIONS,
    async write({ input, options, breathe }) {
      const cutting = { view: viewOf(input.grid, from), style, pixels, ...options };
      layers = await cutsOf(input, count, cutting, { breathe, note: (text) => notes.push(text) });
    },
  })(terrain, job);
  return Object.assign(layers.map((layer) => [...layer]), notes.length > 0 && { notes });
}

Deno.test("a layer is the outline of its band of a slope, in metres, from any side", async () => {
  const cell = [3, 7], [wide, tall] = [240, 280], heightAt = (east, south) => 2 * east - south;
  const slope = mapOf(80, 40, (i, j) => heightAt((i + 0.5) * 3, (j + 0.5) * 7), { cell });
  for (const from of [17, 45, 100, 179, 225, 333]) {
    // The viewer stands along `out` from the middle, and has `side` on the right.
    const angle = from * Math.PI / 180, out = [Math.sin(angle), -Math.cos(angle)];
    const side = [-Math.cos(angle), -Math.sin(angle)];
    const [across, along] = [side, out].map(([x, y]) => Math.abs(x) * wide + Math.abs(y) * tall);
    const layers = await cut(slope, from, 20), rise = Math.abs(heightAt(...out));
    let checked = 0;
    layers.forEach((layer, n) =>
      layer.forEach((height, i) => {
        const [u, v] = [((i + 0.5) / 200 - 0.5) * across, ((n + 0.5) / 20 - 0.5) * along];
        const [x, y] = [0, 1].map((k) => u * side[k] + v * out[k]);
        const inside = Math.min(wide / 2 - Math.abs(x), tall / 2 - Math.abs(y));
        if (inside < -along / 40 - 1) {
          assert.ok(Number.isNaN(height), "there is ground off the map");
        }
        if (inside < along / 40 + 7) return;
        const above = height - heightAt(x + wide / 2, y + tall / 2);
        // The highest cut lies within half a cell of the band's higher edge.
        assert.ok(above < rise * along / 40 + 1e-3 && above > rise * (along / 40 - 3.5) - 1e-3);
        checked++;
      })
    );
    assert.ok(checked > 1000);
  }
});

Deno.test("no view misses a summit of one cell, even in a corner", async () => {
  for (const [x, y] of [[0, 0], [299, 0], [0, 199], [299, 199], [131, 77]]) {
    const map = mapOf(300, 200, (i, j) => i === x && j === y ? 50 : 1 + (i + j) / 1000);
    for (const from of [0, 45, 90, 135, 180, 200, 270, 315]) {
      const style = from === 180 ? "stack" : "fill";
      const layers = await cut(map, from, 12, { style, pixels: 100 });
      const layer = layers.find((layer) => layer.includes(50)), at = layer?.indexOf(50);
      assert.ok(layer, `${x}, ${y} from ${from}`);
      assert.ok(layer[at - 1] > 0 || layer[at + 1] > 0, "a lone point draws no line");
    }
  }
});

Deno.test("a view from the north is the mirror image of a flipped map's", async () => {
  const map = roughMap(30, 24, { holes: 0.05 });
  const flipped = await cut(flip(map, { axis: "y" }), 180, 8);
  assertClose((await cut(map, 0, 8)).flat(), flipped.flatMap((layer) => layer.reverse()), 1e-4);
});

Deno.test("ridges from behind are the same lines, turned round", async () => {
  const [front, back] = await Promise.all(
    [180, 360].map((from) => cut(ridges({ layers: 7 }), from, 7, { style: "fill", size: 50 })),
  );
  assert.deepEqual(back, front.reverse().map((layer) => layer.reverse()));
});

Deno.test("a map that is read in parts has no seam", async () => {
  const slope = mapOf(2048, 520, (i, j) => i + 2 * j);
  const steps = (await cut(slope, 100, 9, { pixels: 800 }))[4].slice(300, 500)
    .map((height, i, layer) => height - layer[i - 1]).slice(1);
  assertClose(steps, steps.map(() => steps[0]), 1e-2);
});

Deno.test("an oblique view stands a map on a plain, except in a stack", async () => {
  const map = mapOf(40, 40, (i, j) => 5 + i + j);
  const layers = await cut(map, 225, 10, { style: "fill" }), low = Math.min(...layers.flat());
  assert.deepEqual([layers[0][0], layers[9][199]], [low, low]);
  (await cut(map, 225, 10)).forEach((layer, n) =>
    layer.forEach((height, i) => assert.ok(Number.isNaN(height) || height === layers[n][i]))
  );
});

Deno.test("a stack leaves out water and a level sea, and other styles draw its surface", async () => {
  const coast = mapOf(10, 4, (i) => Math.max(i - 4, 0)), dry = [1, 2, 3, 4, 5];
  const found = await cut(coast, 180, 4);
  assert.deepEqual(found[1], [...Array(5).fill(NaN), ...dry]);
  assert.match(found.notes[0], /left out as sea/);
  assert.deepEqual((await cut(coast, 180, 4, { seaLevel: -1 }))[1], [0, 0, 0, 0, 0, ...dry]);
  assert.deepEqual((await cut(coast, 0, 4, { seaLevel: 3 }))[1], [5, 4, ...Array(8).fill(NaN)]);
  const water = mapOf(10, 4, (i) => i === 6 ? 2.5 : NaN);
  assert.deepEqual((await cut(coast, 180, 4, { water }))[1].slice(4, 8), [0, 1, NaN, 3]);
  const filled = await cut(coast, 0, 4, { style: "fill", seaLevel: 3 });
  assert.deepEqual(filled[1], [5, 4, ...Array(8).fill(3)]);
});
