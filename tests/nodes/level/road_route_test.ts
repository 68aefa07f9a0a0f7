import assert from "node:assert/strict";
import { build, levels, noise, raise } from "../../../mod.ts";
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

const curve = (count, at) => Array.from({ length: count + 1 }, (_, n) => at(n / count));

function crossesItself(line) {
  const side = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
  const parts = line.slice(1).map((to, n) => [line[n], to]);
  return parts.some(([a, b], n) =>
    parts.slice(n + 2).some(([c, d]) =>
      side(a, b, c) * side(a, b, d) < 0 && side(c, d, a) * side(c, d, b) < 0
    )
  );
}

Deno.test("close points guide a route, which keeps near them on easy ground, and never loops", async () => {
  const wave = (t) => [30 + 240 * t, 150 + 70 * Math.sin(7 * t)];
  const ring = (t) => [150 + 100 * Math.cos(6.2 * t), 150 + 80 * Math.sin(6.2 * t)];
  for (const [seed, drawn] of [curve(14, wave), curve(1500, wave), curve(60, ring)].entries()) {
    for (const slope of [0.04, 0.2]) {
      const ground = randomHills(randomFrom(seed + 1), 100, [3, 3], slope);
      const { map, lines: [line] } = await route(ground, drawn);
      assert.ok(!crossesItself(line) && gradeAlong(map, [line]) <= 10.005, `seed ${seed}`);
      if (slope > 0.1) continue;
      assert.ok(line.every(([x, y]) => distanceTo(drawn, x, y) < 9), `seed ${seed}`);
      assert.ok(drawn.every(([x, y]) => distanceTo(line, x, y) < 9), `seed ${seed}`);
    }
  }
});

Deno.test("a guided route leaves its line for a hole, comes back, and keeps a pin", async () => {
  const ground = land((x, y) => Math.hypot(x - 110, y - 150) < 25 ? NaN : 0);
  const drawn = curve(28, (t) => [10 + 280 * t, 150]);
  drawn[22] = { x: 230, y: 150, height: 2 };
  const { map, lines: [line], step } = await route(ground, drawn);
  assert.ok(line.every(([x, y]) => Math.hypot(x - 110, y - 150) > 25) && step.length < 320);
  assert.ok(line.every(([x, y]) => x < 190 || Math.abs(y - 150) < 4));
  assert.ok(Math.abs(heightOn(map, 230, 150) - 2) < 0.05);
});

Deno.test("a saved route is built again at its own grade", async () => {
  const ground = randomHills(randomFrom(3), 150, [2, 2], 0.25), options = { maxGrade: 8, width: 4 };
  const { lines: [saved] } = await route(ground, [[30, 40], [270, 250]], options);
  const line = saved.filter((_, n) => n % 2 === 0).map(([x, y, , height]) => ({ x, y, height }));
  const { map, lines } = await buildRoads(ground, { shapes: [{ line }], ...options });
  assert.ok(gradeAlong(map, lines) <= 8.005);
  assert.deepEqual((await route(ground, line, options)).lines, lines);
  for (const { x, y, height } of line) assert.ok(Math.abs(heightOn(map, x, y) - height) < 0.25);
});

Deno.test("a route up a mesa is found at an easier grade too", async () => {
  const shapes = [{ polygon: [[400, 400], [600, 400], [600, 600], [400, 600]] }];
  const hills = levels(noise(), { to: [0, 30] });
  const mesa = await build(
    raise(hills, { shapes, height: 80, profile: "plateau", absolute: true }),
    { size: 512, cell: 2, threads: 1 },
  );
  const { step } = await route(mesa, [[100, 100], [500, 500]], { maxGrade: 12 });
  assert.ok(step.steepestGrade <= 12.0001);
});
