import assert from "node:assert/strict";
import { axesOf, project } from "../../../../lib/core/camera.ts";
import { fitted } from "../../../../lib/core/framing.ts";
import { groundOf } from "../../../../lib/render/camera/ground.ts";
import { cameraFor } from "../../../../lib/render/camera/place.ts";
import { reach, sketchOf, surveyOf } from "../../../../lib/render/camera/survey.ts";
import { assertClose, randomFrom } from "../../../support/maps.ts";

function groundBy(heightAt, extent, more) {
  const data = Float32Array.from(
    { length: 100 * 100 },
    (_, k) => heightAt((k % 100 + 0.5) / 100, (Math.floor(k / 100) + 0.5) / 100),
  );
  return groundOf({ width: 100, height: 100, data }, { extent, exaggeration: 1, ...more });
}

const peak = (u, v) => 1000 + 300 * Math.exp(-9 * Math.hypot(u - 0.605, v - 0.405));
const GROUNDS = {
  peak: groundBy(peak, [2000, 1500]),
  steep: groundBy(peak, [2000, 1500], { exaggeration: 2.37 }),
  island: groundBy((u, v) => Math.max(peak(u, v), 1020), [2000, 1500], { sea: 1020 }),
  thin: groundBy(peak, [300, 6000]),
  flat: groundBy(() => 7, [0.01, 0.02]),
  pressed: groundBy(peak, [2000, 1500], { exaggeration: 0 }),
  holes: groundBy((u, v) => Math.abs(u - v - 0.2) < 0.1 ? peak(u, v) : NaN, [2000, 1500]),
  rows: groundBy(peak, [2000, 1500], { rows: true, base: 950 }),
};

function placed(options, ground, aspect = 1.5) {
  const notes = [], figures = {};
  const note = (text, more) => notes.push(text) && Object.assign(figures, more);
  return { camera: cameraFor(options, ground, aspect, note), notes: notes.join("; "), figures };
}

function shows(camera, aspect, point) {
  const { x, y, depth } = project(camera, [aspect, 1], point);
  return depth > 0 && x > 0 && x < aspect && y > 0 && y < 1;
}

Deno.test("a fitted camera has every point in its frame, and could be no nearer", () => {
  const random = randomFrom(3);
  for (let n = 0; n < 100; n++) {
    const points = Array.from({ length: 6 }, () => [900 * random(), 90 * random(), 400 * random()]);
    const angle = {
      from: 360 * random(),
      pitch: 90 * random(),
      fov: 5 + 90 * random(),
      aspect: 0.3 + 3 * random(),
    };
    const camera = fitted(points, angle, { side: 0.9, bottom: -0.8, top: 0.5 });
    const seen = points.map((point) => project(camera, [2 * angle.aspect, 2], point));
    const [xs, ys] = [seen.map(({ x }) => x / angle.aspect - 1), seen.map(({ y }) => 1 - y)];
    const room = [
      [Math.min(...xs) + 0.9, 0.9 - Math.max(...xs)],
      [Math.min(...ys) + 0.8, 0.5 - Math.max(...ys)],
    ];
    assert(room.flat().every((gap) => gap > -1e-9));
    const depths = seen.map(({ depth }) => depth);
    const close = Math.min(...depths) < 0.05 * Math.max(...depths);
    assert(close || room.some((gaps) => gaps.every((gap) => gap < 1e-9)));
  }
});

Deno.test("any options give a camera that sees ground, and that its report gives again", () => {
  for (const [name, ground] of Object.entries(GROUNDS)) {
    const [across, along] = ground.extent, place = [0.3 * across, 0.15 * along];
    for (
      const options of [
        { from: 90, pitch: 90 },
        { from: 270, fov: 50 },
        { target: place, from: 20 },
        { position: place, pitch: 10 },
        { position: [-across, ground.levels[1] + across, along] },
      ]
    ) {
      const what = `${name} ${JSON.stringify(options)}`;
      const { camera, notes, figures } = placed(options, ground);
      assert.doesNotMatch(notes, /NaN|sees none|raised/, what);
      const [, ...words] = /--position (\S+) --target (\S+) --fov (\S+)/.exec(notes);
      const [position, target, [fov]] = words.map((word) => word.split(",").map(Number));
      const scale = ground.exaggeration !== 1 && { exaggeration: ground.exaggeration };
      assert.deepEqual(figures.camera, { position, target, fov, ...scale }, what);
      assert.deepEqual(cameraFor(figures.camera, ground, 1.5), camera, what);
      if (options.from === undefined) continue;
      const [x, , z] = camera.position.map((at, k) => at - camera.target[k]);
      assertClose([(Math.atan2(x, -z) * 180 / Math.PI + 360) % 360], [options.from], 0.5);
    }
  }
});

Deno.test("with no options the summit shows, and an island whole under the horizon", () => {
  for (const aspect of [16 / 9, 0.6]) {
    for (const [name, ground] of Object.entries(GROUNDS)) {
      const { camera } = placed({}, ground, aspect), [across, along] = ground.extent;
      const at = (u, v) => [
        u * across,
        ground.heightAt(u * across, v * along) * ground.exaggeration,
        v * along,
      ];
      assert(shows(camera, aspect, at(0.605, 0.405)), name);
      if (name !== "island") continue;
      for (let turn = 0; turn < 6.3; turn += 0.3) {
        assert(
          shows(camera, aspect, at(0.605 + 0.3 * Math.cos(turn), 0.405 + 0.3 * Math.sin(turn))),
        );
      }
      const horizon = camera.position.map((from, k) => k === 1 ? from : camera.target[k]);
      assert(shows(camera, aspect, horizon));
    }
  }
});

Deno.test("the camera stands back from a coarse map", () => {
  const hills = (u, v) => 60 * (1 + Math.sin(50 * u) * Math.sin(43 * v)) * (1 + u * v / 3);
  const [coarse, fine] = [400, 4000].map((cells) => {
    const ground = groundBy(hills, [8000, 8000], { cells }), { camera } = placed({}, ground);
    // The metres across the picture at the nearest ground.
    const { nearest } = sketchOf(surveyOf(ground), camera, 1.5);
    return 3 * nearest * Math.tan(camera.fov * Math.PI / 360);
  });
  assert(coarse > 150 * 20 && coarse > 1.3 * fine, `${coarse} and ${fine}`);
});

Deno.test("heights are true metres, and two numbers are a place on the ground", () => {
  const { camera, notes } = placed(
    { position: [0, 1500, 0], target: [1210, 607.5] },
    GROUNDS.steep,
  );
  assertClose([...camera.position, ...camera.target], [0, 3555, 0, 1210, 3081, 607.5], 1e-3);
  assert.match(notes, /--target 1210,1300,607.5 --fov 30 --exaggeration 2.37$/);
  assertClose(placed({ position: [1210, 607.5] }, GROUNDS.peak).camera.position, [
    1210,
    1310,
    607.5,
  ], 0.1);
});

Deno.test("a camera under the ground is raised, and one that sees none is told", () => {
  const under = placed({ position: [1210, 0, 607.5], target: [0, 0] }, GROUNDS.peak);
  assert.match(under.notes, /raised the camera from 0 m to 1310 m, as the ground there is at 1300/);
  assert.match(
    placed({ position: [-900, 5, 0], from: 270 }, GROUNDS.island).notes,
    /raised .* 1030 m/,
  );
  const away = placed({ position: [0, 2000, -50], from: 180, pitch: 20 }, GROUNDS.peak);
  assert.match(away.notes, /sees none of the ground, which lies 0 to 2000 m east/);
  assert.throws(() => placed({ target: [138.7, -35.4] }, GROUNDS.peak), /not on the ground/);
  const same = { position: [5, 1e4, 5], target: [5, 1e4, 5] };
  assert.throws(() => placed(same, GROUNDS.peak), /must differ/);
});

Deno.test("no camera is under the floor, and one that is low or seems to be in degrees is told", () => {
  assert.throws(() => placed({ pitch: -20 }, GROUNDS.rows), /pitch of -20° .* under the ground/);
  const { camera, notes } = placed({ position: [-900, -5000, 0] }, GROUNDS.rows);
  assert.equal(camera.position[1], 960);
  assert.match(notes, /raised .* lower than all of the ground/);
  assert.match(placed({ position: [138.7, 35.4] }, GROUNDS.thin).notes, /not as degrees/);
  assert.doesNotMatch(placed({ position: [138, 35] }, GROUNDS.thin).notes, /degrees/);
});

Deno.test("a camera on the summit looks out, and not at its feet", () => {
  const { camera } = placed({ position: [1210, 607.5] }, GROUNDS.peak);
  const [x, y, z] = camera.target.map((at, k) => at - camera.position[k]);
  assert(-y < 0.6 * Math.hypot(x, z));
});

Deno.test("a ray takes few steps, however tall the ground is drawn", () => {
  const survey = surveyOf(groundBy(peak, [2000, 1500], { exaggeration: 1e6 }));
  let steps = 0;
  const heights = new Proxy({}, { get: () => (assert(++steps < 100), NaN) });
  assert.equal(reach({ ...survey, heights }, [9, survey.low[1], 9], 0, 1, 0), Infinity);
});

Deno.test("a saved view stays on its own terrain, and follows another", () => {
  const pose = { position: [100, 1900, 3000], target: [1000, 1000, 750] };
  const on = (bounds) => placed({ view: { ...pose, bounds } }, GROUNDS.peak);
  assert.deepEqual(on(undefined).camera, { ...pose, fov: 30 });
  assert.deepEqual(on({ extent: [2000, 1500], levels: [1001, 1290] }).camera, { ...pose, fov: 30 });
  const { camera, notes } = on({ extent: [4000, 3000], levels: [1000, 1300] });
  assertClose([...camera.position, ...camera.target], [50, 1450, 1500, 500, 1000, 375], 0.5);
  assert.match(notes, /moved the saved view/);
});

Deno.test("a place in a gap between solids has the height of the nearest", () => {
  const bars = groundBy(
    (u, v) => 10 * u % 1 < 0.7 && 10 * v % 1 < 0.7 ? 100 + Math.floor(10 * u) : NaN,
    [1000, 1000],
    { rows: true, base: 0 },
  );
  for (
    const [place, top] of [[[375, 530], 103], [[396, 530], 104], [[330, 585], 103], [
      [398, 598],
      104,
    ]]
  ) {
    assert.equal(placed({ target: place }, bars).camera.target[1], top);
    assert.equal(placed({ position: place }, bars).camera.position[1], top + 5);
  }
  assert.equal(placed({ position: [385, 50, 585] }, bars).camera.position[1], 50);
});

Deno.test("straight down, north is at the top, and a camera looks so only if it is asked to", () => {
  for (const [name, ground] of Object.entries(GROUNDS)) {
    const place = ground.extent.map((side) => 0.3 * side);
    for (const options of [{}, { target: place }, { position: [place[0], 3000, place[1]] }]) {
      const { up } = axesOf(placed({ ...options, pitch: 90 }, ground).camera);
      assert(up[2] < -0.999, `${name} ${JSON.stringify(options)}: ${up}`);
    }
  }
  for (const options of [{ position: [400, 1250, 1200] }, { target: [100, 100] }]) {
    const { forward } = axesOf(placed({ ...options, from: 90 }, GROUNDS.peak).camera);
    assert(forward[0] < -0.6, `${forward}`);
  }
});
