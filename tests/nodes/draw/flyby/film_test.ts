import assert from "node:assert/strict";
import { WATER_OPTIONS } from "../../../../lib/algorithms/water_level.ts";
import { STYLES } from "../../../../lib/render/art/options.ts";
import { frameSourceOf } from "../../../../nodes/draw/flyby/film.ts";
import { drawFrame } from "../../../../nodes/draw/flyby/frame_set.ts";
import { output } from "../../../../lib/jobs/output.ts";
import { blend, blur, mountains, noise, resample, ridges, warp } from "../../../../mod.ts";
import { inspect } from "../../../../lib/jobs/inspect.ts";
import { mapOf, ODD_SIZES, roughMap } from "../../../support/maps.ts";

const [WIDTH, HEIGHT] = [96, 54];
const DEFAULTS = { size: [WIDTH, HEIGHT], frames: 40, fps: 10, speed: 1, loop: false };
const LOOK = { haze: 0.5, density: 1, palette: "terrain", bars: 48, gap: 0.2 };

/**
 * Sets up a camera, and gives `use` the pixels and the frame set of any frame, even past the last.
 */
async function shoot(terrain, options, use) {
  let result;
  const { water, seaLevel } = options, all = { ...DEFAULTS, ...LOOK, ...options };
  await output({
    name: "shoot",
    options: WATER_OPTIONS,
    async write({ input, options: wet, ...tools }) {
      const source = await frameSourceOf({ input, ...wet }, all, all, 1, tools);
      const frameSetAt = async (frame) => (await source(frame, frame + 1)).frameSet;
      result = await use(
        async (frame) => drawFrame(await frameSetAt(frame), frame).slice(),
        frameSetAt,
      );
    },
  })(terrain, { water, seaLevel, ...terrain.node.role !== "source" && { size: 128 } });
  return result;
}

const distance = (a, b) => a.reduce((sum, byte, k) => sum + Math.abs(byte - b[k]), 0) / a.length;

Deno.test("in a loop, the frame after the last is the first", async () => {
  const hills = noise({ wavelength: 50 }), holed = roughMap(70, 50, { holes: 0.01 });
  const loops = ["layers", "flight", "orbit"].flatMap((camera) =>
    [[ridges(), 0.37], [hills, 3.3], [holed, 0.37]]
      .map(([terrain, speed]) => [terrain, { camera, speed }])
  );
  loops.push([hills, { camera: "flight", from: 70 }]);
  loops.push([ridges(), { camera: "flight", from: 50, style: "bars" }]);
  for (const [k, [terrain, options]] of loops.entries()) {
    await shoot(terrain, { ...options, loop: true }, async (frame) => {
      const first = await frame(0), seam = distance(first, await frame(40));
      assert.ok(seam < 0.01, `loop ${k} has a seam of ${seam}`);
      assert.ok(distance(first, await frame(13)) > 0.5, `loop ${k} stands still`);
    });
  }
});

Deno.test("a flight loops over an island, a coast and a lake", async () => {
  const heightAt = (i, j) => 9 - Math.hypot(i - 15, j - 15), cone = mapOf(30, 30, heightAt);
  const water = mapOf(30, 30, (i, j) => i > 12 && j > 8 && j < 20 ? 7 : NaN);
  for (const wet of [{ seaLevel: 0 }, { seaLevel: -7 }, { water }]) {
    await shoot(cone, { camera: "flight", loop: true, ...wet }, async (frame) => {
      const first = await frame(0);
      assert.ok(distance(first, await frame(40)) < 0.01);
      assert.ok(distance(first, await frame(13)) > 0.5);
    });
  }
});

Deno.test("a loop keeps each style's marks", async () => {
  for (const style of STYLES) {
    await shoot(ridges(), { camera: "layers", style, loop: true }, async (frame) => {
      assert.ok(distance(await frame(0), await frame(40)) < 0.01, style);
    });
  }
});

Deno.test("no layer pops in or out", async () => {
  for (const style of ["fill", "lines", "bars"]) {
    for (const seed of [1, 2]) {
      // A frame is a thousandth of a layer, so whole numbers of layers are where they come and go.
      const slow = { camera: "layers", style, frames: 1, fps: 1600 };
      await shoot(ridges({ seed, composition: "even" }), slow, async (frame, frameSetAt) => {
        const ids = async (n) => (await frameSetAt(n)).stills[0].layers.map(({ id }) => id).join();
        let changes = 0;
        for (let n = 0; n < 10_000; n += 100) {
          for (const at of [n - 1, n].filter((at) => at >= 0)) {
            if (await ids(at) === await ids(at + 1)) continue;
            changes++;
            const [before, after] = [await frame(at), await frame(at + 1)];
            const jump = before.reduce((most, b, k) => Math.max(most, Math.abs(b - after[k])), 0);
            assert.ok(jump <= 12, `${style}: a pixel jumps by ${jump} at ${at}`);
          }
        }
        assert.ok(changes >= 18, `only ${changes} layers came or went`);
      });
    }
  }
});

Deno.test("only terrain from generators alone is endless", async () => {
  const endless = async (terrain) =>
    (await inspect(terrain, {}, (input) => input.extendsSouth)).result;
  const map = roughMap(20, 20);
  assert.ok(await endless(noise().pipe(warp).pipe(blend, { with: ridges() })));
  assert.ok(!await endless(noise().pipe(blend, { with: map })));
  assert.ok(!await endless(noise().pipe(blur, { mask: map })));
  assert.ok(!await endless(noise().pipe(resample, { size: 9 })));
  assert.ok(!await endless(mountains()));
  const allWays = async (terrain) =>
    (await inspect(terrain, {}, (input) => input.extendsAllWays)).result;
  assert.ok(await allWays(noise().pipe(warp)));
  assert.ok(!await allWays(noise().pipe(blend, { with: ridges() })));
});

Deno.test("endless ridges never come again", async () => {
  const seen = new Set();
  await shoot(ridges({ layers: 8 }), { camera: "layers", fps: 1.6 }, async (_, frameSetAt) => {
    for (let n = 0; n < 60; n++) seen.add((await frameSetAt(n)).stills[0].layers[2].heights.join());
  });
  assert.equal(seen.size, 60);
});

Deno.test("the floor shows through a hole", async () => {
  const centre = 3 * (HEIGHT / 2 * WIDTH + WIDTH / 2);
  for (const radius of [0, 22]) {
    const map = mapOf(64, 64, (i, j) => Math.hypot(i - 32, j - 32) < radius ? NaN : i / 20);
    await shoot(map, { camera: "orbit", pitch: 50 }, async (frame) => {
      const pixels = await frame(0), floor = pixels[centre - 3 * WIDTH / 2 + 2];
      assert.equal(Math.abs(pixels[centre + 2] - floor) < 10, radius > 0);
    });
  }
});

Deno.test("every camera takes tiny and level maps, and refuses one that is all holes", async () => {
  for (const camera of ["layers", "flight", "orbit"]) {
    const maps = ODD_SIZES.map(([width, height]) => roughMap(width, height, { cell: [1, 3] }));
    for (const map of [...maps, mapOf(5, 5, () => 7)]) {
      const pixels = await shoot(map, { camera, loop: true }, (frame) => frame(3));
      assert.ok(new Set(pixels).size > 8, `${camera} on ${map.width} × ${map.height}`);
    }
    await assert.rejects(shoot(mapOf(5, 5, () => NaN), { camera }), /nothing to draw/);
  }
});
