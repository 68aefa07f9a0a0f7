import assert from "node:assert/strict";
import { WATER_OPTIONS } from "../../../../lib/algorithms/water_level.ts";
import { STYLES } from "../../../../lib/render/art/options.ts";
import { frameSourceOf } from "../../../../nodes/draw/flyby/film.ts";
import { drawFrame } from "../../../../nodes/draw/flyby/frame_set.ts";
import { output } from "../../../../lib/jobs/output.ts";
import { blend, blur, mountains, noise, resample, ridges, warp } from "../../../../mod.ts";
import { inspect } from "../../../../lib/jobs/build.ts";
import { mapOf, ODD_SIZES, roughMap } from "../../../support/maps.ts";

const [WIDTH, HEIGHT] = [96, 54];
const DEFAULTS = { size: [WIDTH, HEIGHT], frames: 40, fps: 10, speed: 1, loop: false };
const LOOK = { style: "fill", haze: 0.5, density: 1, palette: "terrain" };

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
  for (const camera of ["layers", "flight", "orbit"]) {
    for (
      const terrain of [ridges(), noise({ wavelength: 50 }), roughMap(70, 50, { holes: 0.01 })]
    ) {
      for (const speed of [0.37, 3.3]) {
        await shoot(terrain, { camera, speed, loop: true }, async (frame) => {
          const first = await frame(0), label = `${camera} at ${speed}`;
          assert.ok(distance(first, await frame(40)) < 0.01, label);
          assert.ok(distance(first, await frame(13)) > 0.5, `${label} stands still`);
        });
      }
    }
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
      await shoot(ridges({ seed }), slow, async (frame, frameSetAt) => {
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
});

Deno.test("endless ridges never come again", async () => {
  const seen = new Set();
  await shoot(ridges(), { camera: "layers", fps: 1.6 }, async (_, frameSetAt) => {
    for (let n = 0; n < 60; n++) seen.add((await frameSetAt(n)).stills[0].layers[2].heights.join());
  });
  assert.equal(seen.size, 60);
});

Deno.test("a flight stays above cliffs and spikes, and moves smoothly from leg to leg", async () => {
  const cliffs = mapOf(64, 64, (i, j) => j % 32 > 20 ? 40 : i === 32 && j === 7 ? 90 : 0);
  const options = { camera: "flight", altitude: 0.1, exaggeration: 1, fps: 20 };
  await shoot(cliffs, options, async (_, frameSetAt) => {
    let before, climb = 0;
    for (let n = 0; n < 600; n++) {
      const { eyes: [{ x, y, z }], landscape: { heights, width, top } } = await frameSetAt(n);
      for (const j of [Math.floor(y), Math.ceil(y)]) {
        assert.ok(z > heights[j * width + Math.round(x)], `frame ${n} is underground`);
      }
      const now = z - (before ?? z);
      assert.ok(n < 2 || Math.abs(now - climb) < 0.005 * top, `frame ${n} jolts`);
      [before, climb] = [z, now];
    }
  });
});

Deno.test("a summit is drawn where a pinhole camera would see it", async () => {
  const mast = mapOf(128, 128, (i, j) => Math.max(0, 30 - 3 * Math.hypot(i - 90, j - 40)));
  for (const pitch of [10, 35]) {
    const options = { camera: "orbit", pitch, palette: ["black", "red"], haze: 0, exaggeration: 1 };
    await shoot(mast, { ...options, size: [128, 128] }, async (frame, frameSetAt) => {
      for (const n of [0, 30, 110]) {
        const { eyes: [eye], landscape } = await frameSetAt(n), { focal, centre } = landscape.lens;
        // Light only the summit, so that nothing but the projection is tested.
        landscape.colours.set(landscape.heights.map((h) => h > 26 ? 0x00ff00 : 0));
        const pixels = await frame(n);
        const [dx, dy, dz] = [90 - eye.x, 40 - eye.y, 27.5 - eye.z];
        const ahead = dx * eye.facing[0] + dy * eye.facing[1];
        const right = dy * eye.facing[0] - dx * eye.facing[1];
        const [cos, sin] = [Math.cos, Math.sin].map((f) => f(pitch * Math.PI / 180));
        const depth = ahead * cos - dz * sin;
        const expected = [
          64 + focal * right / depth,
          centre - focal * (dz * cos + ahead * sin) / depth,
        ];
        const green = (k) => pixels[3 * k + 1] - pixels[3 * k];
        const at = [...Array(128 * 128).keys()].reduce((a, b) => green(b) > green(a) ? b : a);
        const off = Math.hypot(at % 128 + 0.5 - expected[0], (at >> 7) + 0.5 - expected[1]);
        assert.ok(off < 1.5, `${off} pixels off at a pitch of ${pitch}`);
      }
    });
  }
});

Deno.test("the sky shows through a hole", async () => {
  const centre = 3 * (HEIGHT / 2 * WIDTH + WIDTH / 2);
  for (const radius of [0, 22]) {
    const map = mapOf(64, 64, (i, j) => Math.hypot(i - 32, j - 32) < radius ? NaN : i / 20);
    await shoot(map, { camera: "orbit", pitch: 50 }, async (frame) => {
      const pixels = await frame(0), sky = pixels[centre - 3 * WIDTH / 2];
      assert.equal(pixels[centre] === sky, radius > 0);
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

Deno.test("a frame that is drawn in slabs of columns has no seam", async () => {
  const size = [2000, 2000], slab = Math.floor(2 ** 21 / size[1]);
  const pixels = await shoot(noise(), { camera: "orbit", size, pitch: 55 }, (frame) => frame(3));
  const column = (x) =>
    Array.from({ length: size[1] }, (_, y) => pixels[3 * (y * size[0] + x) + 1]);
  const [before, across, after] = [-1, 0, 1].map((dx) =>
    distance(column(slab + dx - 1), column(slab + dx))
  );
  assert.ok(before > 0 && across < 1.5 * Math.max(before, after), `${[before, across, after]}`);
});
