import assert from "node:assert/strict";
import * as drumlin from "../../../mod.ts";
import { assertSameBits, roughMap } from "../../support/maps.ts";

const { blur, build, cellular, noise, smooth, smoothCurvature, warp, waves } = drumlin;

/** Each node's defaults, spelled out for a scale. */
const DEFAULTS = new Map([
  [blur, (scale) => ({ radius: 2 * scale })],
  [smooth, (scale) => ({ neighborhood: scale })],
  [smoothCurvature, (scale) => ({ threshold: 10 / scale })],
  [warp, (scale) => ({ amount: 30 * scale, wavelength: 200 * scale })],
]);

/** The same slopes on cells of any size. */
function groundOn(cell) {
  const { width, height, data } = roughMap(90, 80);
  return drumlin.heightmap({ width, height, cell, data: data.map((h) => h * cell) });
}

Deno.test("defaults in metres stay on ordinary cells, and scale with others", async () => {
  for (const [cell, scale] of [[0.01, 0.04], [0.25, 1], [1, 1], [2, 1], [90, 45], [1000, 500]]) {
    const map = groundOn(cell);
    for (const [node, spelled] of DEFAULTS) {
      const label = `${node.definition.name} on ${cell} m`, { data } = await build(node(map));
      assertSameBits(data, (await build(node(map, spelled(scale)))).data, label);
      const moved = data.filter((h, k) => Math.abs(h - map.data[k]) > 0.1 * cell).length;
      assert(moved > data.length / 10, `${label} moves ${moved} cells`);
      const relief = Math.max(...data) - Math.min(...data);
      assert(relief > (map.range[1] - map.range[0]) / 4, `${label} levels the map`);
    }
  }
});

Deno.test("another resolution does not change a file's defaults", async () => {
  for (const [cell, scale] of [[1, 1], [64, 32]]) {
    for (const [node, spelled] of DEFAULTS) {
      const at = async (options) =>
        (await build(node(groundOn(cell), options), { resolution: 20 })).data;
      assertSameBits(await at(), await at(spelled(scale)), node.definition.name);
    }
  }
});

Deno.test("a pattern that is too fine for the cells is reported", async () => {
  for (const terrain of [waves(), noise(), cellular(), warp(drumlin.gradient())]) {
    for (const cell of [1, 1000]) {
      let notes;
      await build(terrain, { size: 8, cell, onReport: ({ steps }) => notes = steps.at(-1).notes });
      assert.equal(/too fine for cells of 1000 m/.test(notes.join()), cell === 1000);
    }
  }
});
