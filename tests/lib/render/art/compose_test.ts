import assert from "node:assert/strict";
import { compose } from "../../../../lib/render/art/compose.ts";
import { STYLES } from "../../../../lib/render/art/options.ts";
import { EXIT_DEPTH } from "../../../../lib/render/art/scene.ts";
import { difference, rasterise, sceneOf } from "./scenes.ts";

const pixels = (scene) => rasterise(compose(scene));

for (const style of STYLES.filter((style) => style !== "stack")) {
  Deno.test(`${style} changes little when its layers move little`, () => {
    const at = (moved) =>
      pixels(sceneOf({ style }, { change: (one) => ({ ...one, depth: one.depth + moved }) }));
    let before = at(0);
    for (let k = 1; k <= 12; k++) {
      const now = at(k * 2e-4), { most } = difference(before, now);
      assert.ok(most <= 24, `a pixel jumps by ${most}`);
      before = now;
    }
  });

  Deno.test(`${style} shows nothing of a layer that has yet to rise, or has left`, () => {
    for (const page of [{}, { relief: 1, horizon: 0 }, { horizon: 1 }]) {
      const scene = sceneOf({ style, ...page }), heights = new Float32Array(161).fill(1);
      const layers = [
        { heights, id: -1, depth: -0.1, rise: 0.001 },
        ...scene.layers,
        { heights, id: 9, depth: EXIT_DEPTH, rise: 1 },
      ];
      assert.ok(difference(pixels(scene), pixels({ ...scene, layers })).most <= 3);
    }
  });

  Deno.test(`${style} leaves a hole open`, () => {
    const change = (layer) => ({ ...layer, heights: layer.heights.fill(NaN, 60, 100) });
    const scene = sceneOf({ style, sun: 0, outline: 2 }, { change });
    const { shapes } = compose(scene);
    assert.ok(shapes.every(({ paths }) => paths.flat().every(Number.isFinite)));
    const [drawn, sky] = [pixels(scene), pixels({ ...scene, layers: [] })];
    const columns = (rgb, from, to) =>
      rgb.filter((_, k) => k % 960 >= 3 * from && k % 960 < 3 * to);
    assert.equal(difference(columns(drawn, 124, 194), columns(sky, 124, 194)).most, 0);
    assert.ok(difference(columns(drawn, 0, 110), columns(sky, 0, 110)).mean > 1);
  });
}
