import assert from "node:assert/strict";
import { axesOf, project } from "../../../../lib/core/camera.ts";
import { output } from "../../../../lib/jobs/output.ts";
import { PATH_OPTION } from "../../../../lib/render/camera/path_option.ts";
import { groundOf } from "../../../../lib/render/camera/ground.ts";
import { build, flyby, noise, ridges } from "../../../../mod.ts";
import { frameSourceOf } from "../../../../nodes/draw/flyby/film.ts";
import { assertClose, mapOf, randomFrom } from "../../../support/maps.ts";

const PAGE = [64, 36];
const USUAL = { camera: "flight", size: PAGE, frames: 125, fps: 25, speed: 1, haze: 0.5 };

/** The camera of every frame, with the height of what is drawn under it. No frame is drawn. */
async function journey(terrain, { path, ...options }, look = () => {}) {
  const all = { ...USUAL, bars: 48, gap: 0.2, ...options }, cameras = [];
  await output({
    name: "journey",
    options: { path: PATH_OPTION },
    async write({ input, options: shapes, ...tools }) {
      const source = await frameSourceOf({ input }, all, { ...all, ...shapes }, 1, tools);
      while (cameras.length < all.frames) {
        const { frameSet: { scene, cameras: more } } = await source(cameras.length, all.frames);
        look(scene.model);
        for (const one of more) {
          cameras.push({ ...one, under: heightAt(scene.model, one.position[0], one.position[2]) });
        }
      }
    },
  })(terrain, { path, ...terrain.node.role !== "source" && { size: 128 } });
  return cameras;
}

/** A map of 10 m cells with one cone, 100 m high. */
const peaked = (width, height, [x, y]) =>
  mapOf(width, height, (i, j) => Math.max(0, 100 - 12 * Math.hypot(i - x, j - y)), { cell: 10 });

/** The most that the camera's step changes from frame to frame, as a share of its longest step. */
function joltOf(cameras) {
  const changes = (points) => points.slice(1).map((p, k) => p.map((v, c) => v - points[k][c]));
  const longest = (steps) => Math.max(...steps.map((step) => Math.hypot(...step)));
  const steps = changes(cameras.map(({ position }) => position));
  return longest(changes(steps)) / longest(steps);
}

Deno.test("a flight stays on a finite map with its summit in view, at any length and speed", async () => {
  for (let seed = 1; seed <= 8; seed++) {
    const random = randomFrom(seed), [width, height] = [0, 1].map(() => 40 + (40 * random() | 0));
    const summit = [width, height].map((cells) => Math.floor(cells * (0.08 + 0.84 * random())));
    const options = {
      frames: [125, 3000][seed % 2],
      speed: [0.2, 1, 4][seed % 3],
      loop: seed % 4 < 2,
      from: seed > 4 ? 360 * random() : undefined,
      exaggeration: 1,
    };
    const cameras = await journey(peaked(width, height, summit), options);
    for (const camera of cameras) {
      const { position: [x, y, z], under } = camera;
      assert.ok(x > 0 && x < 10 * width && z > 0 && z < 10 * height && y > under, `${seed}`);
      const seen = project(camera, PAGE, [10 * summit[0] + 5, 100, 10 * summit[1] + 5]);
      assert.ok(Math.abs(seen.x - 32) < 16 && Math.abs(seen.y - 18) < 16, `${seed} looks away`);
    }
    assert.ok(joltOf(cameras) < 0.4, `${seed} jolts by ${joltOf(cameras)}`);
  }
});

Deno.test("every journey starts from the side that it is told to", async () => {
  const map = peaked(41, 41, [20, 20]);
  for (const [terrain, camera] of [[map, "flight"], [map, "orbit"], [noise(), "flight"]]) {
    const [first] = await journey(terrain, { camera, from: 300, frames: 1 });
    const [x, , z] = axesOf(first).forward;
    assertClose([Math.atan2(x, -z) * 180 / Math.PI], [120], terrain === map ? 2 : 12, camera);
  }
});

Deno.test("a position is the first frame's, and a target stays in the middle", async () => {
  const map = peaked(60, 60, [30, 30]), position = [40, 150, 560], target = [305, 100, 305];
  for (const how of [{}, { loop: true }, { camera: "orbit" }, { position: [305, 400, 305] }]) {
    const cameras = await journey(map, { position, target, ...how });
    assertClose(cameras[0].position, how.position ?? position, 0.1);
    assert.ok(Math.hypot(...cameras[60].position.map((v, k) => v - cameras[0].position[k])) > 50);
    for (const camera of cameras) {
      const { x, y } = project(camera, PAGE, target);
      assertClose([x, y], [32, 18], 0.05);
    }
  }
});

Deno.test("a circle from a position keeps its altitude", async () => {
  const map = peaked(60, 60, [30, 30]), placed = { position: [305, 9, 560], target: [305, 305] };
  for (const how of [{ loop: true }, { camera: "orbit" }]) {
    const cameras = await journey(map, { ...placed, ...how, altitude: 70, frames: 9 });
    assertClose(cameras.map(({ position }) => position[1]), cameras.map(() => 70), 0.01);
  }
});

Deno.test("a flight circles a target that lies past the map of endless terrain", async () => {
  const cameras = await journey(noise(), { target: [-300, 500], loop: true });
  const [easts, souths] = [0, 2].map((k) => cameras.map(({ position }) => position[k]));
  assert.ok(Math.min(...easts) < -300 && Math.max(...easts) > -300);
  assert.ok(Math.min(...souths) < 500 && Math.max(...souths) > 500);
});

Deno.test("endless ground that would not fit in memory is refused", async () => {
  const flight = flyby(noise(), { size: [16384, 2], camera: "flight", frames: 1 });
  await assert.rejects(flight, /cells at once, and that does not fit/);
});

Deno.test("a flight from a position alone keeps the summit in view", async () => {
  for (const camera of await journey(peaked(60, 60, [30, 30]), { position: [40, 560] })) {
    const { x, y } = project(camera, PAGE, [305, 100, 305]);
    assertClose([x, y], [32, 18], 2);
  }
});

Deno.test("an orbit keeps all of the map in its frame", async () => {
  for (const pitch of [5, 21, 60]) {
    const options = { camera: "orbit", pitch, loop: true, exaggeration: 1 };
    for (const camera of await journey(peaked(60, 30, [3, 3]), options)) {
      for (const point of [[0, 0, 0], [600, 0, 0], [0, 0, 300], [600, 0, 300], [35, 100, 35]]) {
        const { x, y } = project(camera, PAGE, point);
        assert.ok(x > 0 && x < 64 && y > 0 && y < 36, `${point} is out at a pitch of ${pitch}`);
      }
    }
  }
});

Deno.test("a low flight is never in the ground or a solid, and is smooth from leg to leg", async () => {
  const path = [{ line: [[5, 5], [120, 60], [20, 200]] }];
  const flights = [
    [noise({ wavelength: 20 }), { from: 250 }],
    [noise({ wavelength: 20 }), { style: "bars", layers: 12, from: 160 }],
    [ridges(), {}],
    [ridges(), { style: "surface", from: 180 }],
    [ridges(), { style: "bars", path }],
    [peaked(40, 40, [9, 9]), { style: "slabs", layers: 5, path }],
  ];
  for (const [k, [terrain, options]] of flights.entries()) {
    const cameras = await journey(terrain, { altitude: 0.1, frames: 260, ...options });
    assert.ok(cameras.every(({ position, under }) => position[1] > under), `flight ${k} is low`);
    assert.ok(joltOf(cameras) < 0.2, `flight ${k} jolts by ${joltOf(cameras)}`);
  }
});

Deno.test("the ground round an endless flight is the world's own, on every side", async () => {
  let heights;
  await journey(noise(), { from: 90, frames: 1, exaggeration: 1 }, (model) => {
    assert.deepEqual(model.cell, [1, 1]);
    heights = { ...model.heights, data: model.heights.data.slice() };
  });
  assert.ok(heights.x < -128 && heights.y < -64);
  const { data, ...region } = heights;
  const world = await build(noise(), { size: 128, endless: true, region });
  const lift = data[0] / world.data[0];
  assertClose(data, world.data.map((height) => height * lift), 1e-4);
});

Deno.test("a path implies a flight, and a graph that spells out fill still flies", async () => {
  const still = { page: 16, frames: 2, format: "png" }, map = peaked(20, 20, [9, 9]);
  const path = [{ line: [[10, 10], [190, 100]] }];
  assert.deepEqual(
    await flyby(map, { ...still, path }),
    await flyby(map, { ...still, path, camera: "flight", style: "fill", density: 1 }),
  );
});

/** The top of a model at a place, or else its floor. */
function heightAt({ heights, bounds: [low, high], floor }, east, south) {
  const place = { corner: [low[0], low[2]], extent: [high[0] - low[0], high[2] - low[2]] };
  const top = groundOf(heights, place).heightAt(east, south);
  return Number.isNaN(top) ? floor : top;
}

Deno.test("a low orbit round a target keeps its distance, and looks at it", async () => {
  const options = { camera: "orbit", target: [305, 100, 305], altitude: 2, frames: 5 };
  for (const camera of await journey(peaked(60, 60, [30, 30]), options)) {
    const [east, up, south] = camera.position, { x, y } = project(camera, PAGE, options.target);
    assert.ok(Math.hypot(east - 305, south - 305) > 150);
    assertClose([x, y, up], [32, 18, 102], 0.05);
  }
});

Deno.test("an orbit that looks straight down still turns", async () => {
  for (const how of [{}, { target: [305, 305] }, { position: [305, 900, 305] }]) {
    const options = { camera: "orbit", pitch: 90, loop: true, frames: 4, ...how };
    const ups = (await journey(peaked(60, 60, [30, 30]), options)).map((one) => axesOf(one).up);
    assertClose(ups.flat(), [0, 0, -1, 1, 0, 0, 0, 0, 1, -1, 0, 0], 0.01);
  }
});

Deno.test("with a pitch, a camera looks along its path even at the map's edge", async () => {
  const map = peaked(60, 60, [30, 30]), path = [{ line: [[20, 580], [590, 580]] }];
  const eastward = async (pitch) =>
    (await journey(map, { path, pitch, frames: 25 })).map((one) => axesOf(one).right[2]);
  assert.ok((await eastward(10)).every((share) => share > 0.999));
  assert.ok((await eastward()).some((share) => share < 0.5));
});
