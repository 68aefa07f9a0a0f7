import assert from "node:assert/strict";
import { axesOf, project } from "../../../../lib/core/camera.ts";
import { featuresOf } from "../../../../lib/io/shapes/inline.ts";
import { groundOf } from "../../../../lib/render/camera/ground.ts";
import { camerasAlong } from "../../../../lib/render/camera/path.ts";
import { assertClose, mapOf, randomFrom } from "../../../support/maps.ts";

const SIDE = 1000, CELL = [10, 10], FPS = 30;
const groundFrom = (heightAt, more) =>
  groundOf(mapOf(100, 100, heightAt), { extent: [SIDE, SIDE], exaggeration: 1, ...more });
const LEVEL = groundFrom(() => 50);

function fly(shapes, ground, options = {}, note) {
  const all = { seconds: 10, cell: CELL, ...options };
  return camerasAlong(featuresOf(shapes), ground, all, FPS * all.seconds, note);
}

const changes = (points) => points.slice(1).map((p, k) => p.map((v, c) => v - points[k][c]));
const sizes = (points) => points.map((p) => Math.hypot(...p));
const positions = (cameras) => cameras.map(({ position }) => position);
const paces = (cameras) => sizes(changes(positions(cameras).map(([x, , z]) => [x, z])));
/** In degrees a second. */
const turnRate = (cameras) =>
  Math.max(...sizes(changes(cameras.map((one) => axesOf(one).forward)))) * FPS * 180 / Math.PI;

Deno.test("on any line and ground, the camera clears it without a jerk, and a loop closes", () => {
  for (let seed = 1; seed <= 24; seed++) {
    const random = randomFrom(seed), exaggeration = 0.5 + random(), altitude = 1 + 40 * random();
    const ground = groundFrom(
      (i, j) => random() < 0.02 ? NaN : random() < 0.002 ? 150 : (i + 2 * j) % 70 > 50 ? 80 : 0,
      { exaggeration },
    );
    const place = () => [1200 * random() - 100, 1200 * random() - 100];
    const line = [[500, 500], ...Array.from({ length: 1 + seed % 5 }, place)];
    if (seed % 4 === 0) line.push(line.at(-2));
    const loop = seed % 2 === 0, target = seed % 3 === 0 ? [500, 20, 500] : undefined;
    const shape = { line, ...seed % 5 === 0 && { height: 30 } };
    const cameras = fly([shape], ground, { altitude, loop, target });
    if (loop) cameras.push(...cameras.slice(0, 2));
    for (const { position: [x, y, z] } of cameras) {
      assert.ok(!(y < ground.heightAt(x, z) * exaggeration + altitude - 1e-6), `${seed} is low`);
      assert.ok(target || Math.min(x, z) > -1e-6 && Math.max(x, z) < SIDE + 1e-6, `${seed} is off`);
    }
    const steps = changes(positions(cameras)), fastest = Math.max(...sizes(steps));
    // Even a hairpin takes over a tenth of a second.
    assert.ok(Math.max(...sizes(changes(steps))) < 0.25 * fastest, `${seed} jerks`);
    assert.ok(turnRate(cameras) < 280, `${seed} turns ${turnRate(cameras)}° a second`);
  }
});

Deno.test("it starts and ends at rest on the line's ends, and keeps its pace between", () => {
  const cameras = fly([{ line: [[100, 100], [110, 100], [120, 100], [900, 100]] }], LEVEL);
  // Its altitude is 4% of its length.
  assertClose(cameras[0].position, [100, 82, 100], 1e-6);
  assertClose(cameras.at(-1).position, [900, 82, 100], 1e-6);
  const pace = paces(cameras);
  assert.ok(pace[0] < pace[150] / 100 && pace.at(-1) < pace[150] / 100);
  assertClose(pace.slice(40, 260), Array(220).fill(pace[150]), 1e-6);
  // It looks ahead, and no higher than the map's edge, which ends up 100 m off and 32 m below.
  const dip = 8 * Math.PI / 180;
  assertClose(axesOf(cameras[50]).forward, [Math.cos(dip), -Math.sin(dip), 0], 1e-6);
  assert.ok(axesOf(cameras.at(-1)).forward[1] < -0.2);
});

Deno.test("a shaky track of 100,000 points, with a long pause, is flown as its course", () => {
  const random = randomFrom(5), shake = () => 6 * random() - 3;
  const east = (n) => 100 + 0.01 * (n - Math.min(Math.max(n - 40_000, 0), 20_000));
  const line = Array.from({ length: 100_000 }, (_, n) => [east(n) + shake(), 500 + shake()]);
  const cameras = fly([{ line }], LEVEL, { pitch: 10 }), pace = paces(cameras).slice(40, 260);
  assert.ok(Math.max(...pace) < 1.05 * Math.min(...pace));
  assert.ok(turnRate(cameras) < 5, `${turnRate(cameras)}`);
});

Deno.test("a polygon, or a line that nearly closes, is a circuit", () => {
  const corners = [[200, 200], [800, 200], [800, 800], [200, 800]];
  for (const shape of [{ polygon: corners }, { line: [...corners, [200, 205]] }]) {
    const cameras = fly([shape], LEVEL, {}, (note) => assert.match(note, /turns inland/));
    assertClose(cameras.at(-1).position, cameras[0].position, 1e-6);
    assertClose(cameras.at(-1).target, cameras[0].target, 1e-6);
  }
});

Deno.test("a line's own heights are flown, except through the ground", () => {
  const wall = groundFrom((i) => i >= 70 && i < 75 ? 160 : 0, { exaggeration: 2 });
  const cameras = fly([{ line: [[0, 500], [1000, 500]], height: 100 }], wall);
  const over = (east) => cameras.find(({ position }) => position[0] >= east).position[1];
  assertClose([over(50), over(250)], [200, 200], 1e-6);
  assert.ok(over(600) > 230, "it climbs before the wall");
  assertClose([over(720)], [322], 0.5);
});

Deno.test("a target stays in the middle, and passing right over it does not spin the camera", () => {
  const target = [500, 50, 500];
  for (const camera of fly([{ line: [[0, 100], [1000, 200]] }], LEVEL, { target })) {
    const { x, y } = project(camera, [1920, 1080], target);
    assertClose([x, y], [960, 540], 0.01);
  }
  assert.ok(
    turnRate(fly([{ line: [[0, 500], [1000, 500]] }], LEVEL, { target, altitude: 80 })) < 120,
  );
});

Deno.test("several lines are joined, holes are bridged, and what is off the map is left out", () => {
  const notes = [], holed = groundFrom((i) => i > 20 && i < 80 ? NaN : i < 2 ? -500 : 50);
  const lines = [{ line: [[100, 500], [300, 500]] }, { line: [[700, 500], [1e9, 500]] }];
  const cameras = fly(lines, holed, { altitude: 80 }, (text) => notes.push(text));
  assert.match(notes.join(), /joined the path's 2 shapes.*off the map/);
  assertClose(cameras.at(-1).position, [1000, 130, 500], 1e-3);
  assertClose([cameras[150].position[1]], [130], 1e-6);
  assert.throws(() => fly([{ line: [[-50, 0], [-9, 900]] }], LEVEL), /path lies off the map/);
  assert.throws(() => fly([{ line: [[5, 5], [5, 5]] }], LEVEL), /two different points/);
  assert.throws(() => fly([], LEVEL), /two different points/);
});

Deno.test("at the map's edge, and along it, the camera turns smoothly back to the land", () => {
  const lines = [[[300, 500], [1500, 500]], [[100, 100], [1200, 200], [1200, 800], [900, 1100]]];
  for (const line of lines) {
    const cameras = fly([{ line }], LEVEL);
    for (const camera of cameras.filter(({ position }) => position[0] > 990)) {
      assert.ok(axesOf(camera).forward[0] < -0.3, `${camera.position}`);
    }
    assert.ok(cameras.some(({ position }) => position[0] > 990));
    assert.ok(turnRate(cameras) < 120, `${turnRate(cameras)}`);
  }
});
