import assert from "node:assert/strict";
import "../../../../mod.ts";
import { output } from "../../../../lib/jobs/output.ts";
import { layerView } from "../../../../nodes/draw/flyby/layer_view.ts";
import { mapOf } from "../../../support/maps.ts";

/** Each cell's height tells its place. */
const MAP = mapOf(20, 20, (i, j) => 20 * j + i + 1);

/** For each frame and the one after the last, its layers as their end cells and their depths. */
async function film(options) {
  const stills = [], notes = [];
  const motion = { size: [96, 54], frames: 60, fps: 10, speed: 1, loop: false, ...options };
  await output({
    name: "film",
    options: {},
    async write({ input, ...tools }) {
      const look = { settings: { style: "fill", density: 1 }, from: options.from };
      const source = await layerView({ input }, motion, look, {
        ...tools,
        note: (text) => notes.push(text),
      });
      for (let frame = 0; frame <= motion.frames; frame++) {
        const [{ layers }] = (await source(frame, frame + 1)).frameSet.stills;
        stills.push(layers.map(({ heights, depth }) => (
          { ends: [heights[0], heights.at(-1)].map((height) => Math.round(399 * height)), depth }
        )));
      }
    },
  })(MAP);
  return { stills, notes };
}

Deno.test("the layers of a finite map are its own, in order, however long the film", async () => {
  const sides = [[undefined, [0, 19], 20], [0, [399, 380], -20], [270, [19, 399], -1]];
  for (const [from, farthest, step] of sides) {
    for (const loop of [false, true]) {
      const { stills, notes } = await film({ from, loop, speed: 20 }), seen = new Set();
      for (const layers of stills) {
        const first = (layers[0].ends[0] - farthest[0]) / step;
        assert.ok(layers.length >= 10, "the page is not full");
        layers.forEach(({ ends }, n) => {
          assert.deepEqual(ends, farthest.map((cell) => cell + (first + n) * step));
          seen.add(ends[0]);
        });
      }
      assert.equal(seen.size, 20);
      assert.match(notes.join(), /the speed is .* to stay on the map/);
    }
  }
});

Deno.test("a journey over a finite map eases at its ends, and a loop comes back", async () => {
  for (const loop of [false, true]) {
    const { stills } = await film({ loop });
    const depths = stills.map((layers) => layers.find(({ ends }) => ends[0] === 200).depth);
    const steps = depths.slice(1).map((depth, k) => Math.abs(depth - depths[k]));
    for (const k of loop ? [0, 29, 30, 59] : [0, 58]) {
      assert.ok(steps[k] < 0.1 * Math.max(...steps));
    }
    if (loop) assert.deepEqual(stills[60], stills[0]);
  }
});
