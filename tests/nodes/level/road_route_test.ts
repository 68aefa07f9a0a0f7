import assert from "node:assert/strict";
import { levels, noise } from "../../../mod.ts";
import { mapOf, randomFrom } from "../../support/maps.ts";
import {
  buildRoads,
  distanceTo,
  gradeAlong,
  heightOn,
  randomHills,
  stepsAlong,
} from "../../support/roads.ts";

/** 300 m of ground on cells of 2 m. */
const land = (heightAt) => mapOf(150, 150, (i, j) => heightAt(2 * i + 1, 2 * j + 1), { cell: 2 });

const route = (ground, line, options, world) =>
  buildRoads(ground, { shapes: [{ line }], route: true, ...options }, world);

/** The radius of the tightest circle through three points that lie two apart. */
function tightestTurn(line) {
  return Math.min(
    ...line.slice(4).map((c, n) => {
      const a = line[n], b = line[n + 2], side = (p, q) => Math.hypot(p[0] - q[0], p[1] - q[1]);
      const cross = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
      return side(a, b) * side(b, c) * side(c, a) / Math.abs(2 * cross);
    }),
  );
}

Deno.test("a route climbs a slope in hairpins that a vehicle can take", async () => {
  const ground = land((x) => 0.35 * x), ends = [[30, 150], [270, 150]];
  const { map, lines: [line], step } = await route(ground, ends);
  assert.deepEqual([line[0], line.at(-1)].map((point) => point.slice(0, 2)), ends);
  for (const end of ends) {
    assert.ok(Math.abs(heightOn(map, ...end) - heightOn(ground, ...end)) < 0.05);
  }
  assert.ok(gradeAlong(map, [line]) <= 10.005);
  assert.ok(step.length > 840 && step.length < 1.35 * 840, `${step.length} m`);
  assert.ok(tightestTurn(line) >= 12, `a turn of ${tightestTurn(line)} m`);
  line.slice(0, -40).forEach(([x, y], n) => {
    assert.ok(distanceTo(line.slice(n + 30), x, y) > 9, "it runs into itself");
  });
});

Deno.test("random routes keep their grade, pass their points, and stay dry", async () => {
  let built = 0;
  for (let seed = 1; seed <= 6; seed++) {
    const random = randomFrom(seed),
      ground = randomHills(random, 100, [3, 3], 0.1 + 0.2 * random());
    const seaLevel = ground.data.toSorted()[1500], maxGrade = 7 + 8 * random(), points = [];
    while (points.length < 3) {
      const place = [20 + 260 * random(), 20 + 260 * random()];
      if (heightOn(ground, ...place) > seaLevel + 2) points.push(place);
    }
    const shapes = points.map((point) => ({ point }));
    const result = await buildRoads(ground, { shapes, route: true, maxGrade, seaLevel })
      .catch((error) => assert.match(error.message, /found no way|needs a grade/));
    if (!result) continue;
    built++;
    const { map, lines: [line], step } = result;
    for (const point of points) assert.ok(distanceTo(line, ...point) < 0.3, `seed ${seed}`);
    ground.data.forEach((height, k) => assert.ok(height > seaLevel || map.data[k] === height));
    assert.equal(step.bridges, 0, `seed ${seed}`);
    assert.ok(gradeAlong(map, [line]) <= maxGrade + 0.005, `seed ${seed}`);
  }
  assert.ok(built >= 5, `only ${built} were built`);
});

Deno.test("a route goes around a lake, a hole, and a level sea that it was not told of", async () => {
  const gap = (x, y) => Math.hypot(x - 150, y - 150) - 60;
  const bowl = land((x, y) => Math.min(0.5, Math.max(0, gap(x, y) / 20)));
  const cases = [
    [land(() => 0), { water: land((x, y) => gap(x, y) < 0 ? 0.1 : NaN) }],
    [land((x, y) => gap(x, y) < 0 ? NaN : 0), {}],
    [bowl, {}],
  ];
  for (const [ground, options] of cases) {
    const { lines: [line], step } = await route(ground, [[30, 150], [270, 150]], options);
    assert.ok(line.every(([x, y]) => gap(x, y) > 0) && step.length < 300, `${step.length} m`);
  }
  // Level ground at the lowest height is a plain if the road starts on it.
  const { step } = await route(bowl, [[110, 150], [190, 160]]);
  assert.ok(step.length < 82, `${step.length} m`);
});

Deno.test("a route crosses a river squarely, once", async () => {
  const isRiver = (x) => Math.abs(x - 150) < 8;
  const ground = land((x) => isRiver(x) ? -3 : 0), water = land((x) => isRiver(x) ? -1 : NaN);
  const { lines: [line], step } = await route(ground, [[100, 20], [200, 280]], { water });
  const over = [...stepsAlong(line, 1)].filter(([[x]]) => isRiver(x))
    .reduce((sum, [a, b]) => sum + Math.hypot(a[0] - b[0], a[1] - b[1]), 0);
  assert.ok(over < 1.1 * 16, `${over} m of bridge`);
  assert.equal(step.bridges, 1);
  assert.ok(line.every(([x, , , height]) => !isRiver(x) || height > -0.5));
});

Deno.test("where there is no way, the error says why", async () => {
  const ends = [[20, 150], [280, 150]], strait = land((x) => Math.abs(x - 150) < 100 ? -5 : 1);
  const refused = (why, ...job) => assert.rejects(route(...job), why);
  await refused(/no way for shape 1 at 10%: holes, or water too wide/, strait, ends, {
    seaLevel: 0,
  });
  await refused(/\(150, 9\) is in open water/, strait, [ends[0], [150, 9]], { seaLevel: 0 });
  await refused(/\(400, 9\) is off the map/, strait, [ends[0], [400, 9]]);
  await refused(/no room from \(20, 150\) .* --max-depth/, land((x) => x < 150 ? 0 : 90), ends);
  const { step } = await route(strait, ends, { seaLevel: 0, tooSteep: "skip" });
  assert.equal(step.skipped.length, 1);
});

Deno.test("a route is the same at another resolution", async () => {
  const hills = levels(noise({ wavelength: 300 }), { to: [0, 90] }), found = [];
  for (const resolution of [40, 128, 300]) {
    const world = { size: 256, cell: 1.5, resolution };
    found.push((await route(hills, [[20, 30], [350, 340]], {}, world)).lines[0]);
  }
  for (const line of found) assert.ok(line.every(([x, y]) => distanceTo(found[0], x, y) < 0.5));
});
