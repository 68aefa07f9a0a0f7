import assert from "node:assert/strict";
import { build, heightmap, road, water } from "../../../mod.ts";
import { assertSameBits, mapOf, randomFrom } from "../../support/maps.ts";
import { buildRoads, distanceTo, gradeAlong, heightOn, randomHills } from "../../support/roads.ts";

/** What float32 may add to a grade in per cent, on these maps. */
const ROUNDING = 0.005;

const plain = (heightAt, options) => mapOf(120, 120, (i, j) => heightAt(i + 0.5, j + 0.5), options);

function near(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not ${expected}`);
}

Deno.test("random roads keep their grade in the cells, or name one that they can keep", async () => {
  const outcomes = { built: 0, refused: 0 };
  // In 325, wide and narrow roads cross where easing their grades alone does not end.
  for (const seed of [...Array.from({ length: 20 }, (_, n) => n + 1), 325]) {
    const random = randomFrom(seed), pick = (list) => list[Math.floor(random() * list.length)];
    const cell = pick([[1, 1], [2, 2], [4, 4], [1.5, 2.5], [0.5, 0.5], [30, 30]]), size = 64;
    const ground = randomHills(random, size, cell, pick([0.05, 0.15, 0.4]), pick([0, 0, 0.01]));
    const place = () => cell.map((metres) => (1.2 * random() - 0.1) * size * metres);
    const shapes = Array.from({ length: pick([1, 2, 4]) }, () => ({
      [pick(["line", "line", "polygon"])]: Array.from({ length: pick([3, 4, 5]) }, place),
      smooth: random() < 0.4,
      width: pick([2, 5, 9]),
    }));
    const maxDepth = seed % 2 ? undefined : 2;
    let maxGrade = pick([4, 8, 15]);
    const { map, lines, step } = await buildRoads(ground, { shapes, maxGrade, maxDepth }).then(
      (result) => (outcomes.built++, result),
      (error) => {
        assert.match(error.message, /^road: shape \d needs a grade of [\d.]+% .* --route/);
        const needed = Number(/([\d.]+)%/.exec(error.message)[1]);
        assert.ok(needed > maxGrade, error.message);
        outcomes.refused++;
        return buildRoads(ground, { shapes, maxGrade: maxGrade = needed, maxDepth });
      },
    );
    const label = `seed ${seed}`;
    assert.ok(step.steepestGrade <= maxGrade + 1e-4, label);
    assert.ok(gradeAlong(map, lines) <= step.steepestGrade + ROUNDING, label);
    for (const [x, y, , height] of lines.flat()) {
      assert.ok(
        !(Math.abs(heightOn(map, x, y) - height) > 1e-4),
        `${label}: a line is off its road`,
      );
    }

    const depth = Math.max(
      ...lines.flat().map(([x, y, , z]) => Math.abs(z - heightOn(ground, x, y)) || 0),
    );
    const reach = 3 * Math.max(9, 2.01 * Math.hypot(...cell)) + 2.5 * (depth + 1);
    let cut = 0, fill = 0;
    ground.data.forEach((before, k) => {
      if (Object.is(map.data[k], before)) return;
      const change = (map.data[k] - before) * cell[0] * cell[1];
      assert.ok(!Number.isNaN(change), `${label}: a hole changed`);
      cut += Math.max(0, -change), fill += Math.max(0, change);
      if (k % 7) return;
      const x = (k % size + 0.5) * cell[0], y = (Math.floor(k / size) + 0.5) * cell[1];
      assert.ok(lines.some((line) => distanceTo(line, x, y) <= reach), label);
    });
    near(step.cut, cut, 1e-6 * cut), near(step.fill, fill, 1e-6 * fill);
  }
  assert.ok(outcomes.built >= 8 && outcomes.refused >= 2, JSON.stringify(outcomes));
});

Deno.test("a road on a hillside is level across, with banks that meet the ground", async () => {
  const ground = plain((x, y) => 0.3 * y + 0.05 * x);
  const shapes = [{ line: [[10, 60], [110, 60]], name: "Mill Lane" }];
  const { map, step, names } = await buildRoads(ground, { shapes, width: 8 });
  const across = (y) => heightOn(map, 60.5, y);
  for (let y = 56.5; y < 64; y++) near(across(y), across(60), 1e-3);
  for (let y = 30.5; y < 90; y++) {
    const slope = across(y + 1) - across(y);
    assert.ok(slope > -1e-3 && slope < (y < 60 ? 0.8 : 1.1), `a slope of ${slope} at ${y}`);
    if (Math.abs(y - 60) > 12) assert.equal(across(y), heightOn(ground, 60.5, y));
  }
  for (const x of [10, 110]) near(heightOn(map, x, 60), heightOn(ground, x, 60), 1e-3);
  near(step.length, 100, 1e-9),
    near(step.steepestGrade, 5, 0.3),
    near(step.cut / step.fill, 1, 0.25);
  assert.match(
    step.notes.join(),
    /100 m of road, at most 5[\d.]*% steep, with \d+ m³ of cut and \d+ m³/,
  );
  assert.deepEqual(names, ["Mill Lane"]);
});

Deno.test("a road takes a scarp at its full grade, half in cut, with vertical curves", async () => {
  const ground = mapOf(400, 60, (i) => i < 200 ? 0 : 12);
  const { map, step } = await buildRoads(ground, { shapes: [{ line: [[5, 30], [395, 30]] }] });
  const at = (x) => heightOn(map, x, 30);
  near(at(200), 6, 0.7), near(at(220) - at(180), 3.92, 0.1), near(step.cut / step.fill, 1, 0.2);
  for (let x = 12; x < 390; x++) {
    const radius = 36 / Math.abs(at(x + 6) - 2 * at(x) + at(x - 6));
    assert.ok(radius > 200, `a vertical curve of ${radius} m at ${x}`);
  }
});

Deno.test("a point's height pins a road, and a shape's height levels it", async () => {
  const ground = plain(() => 0);
  const run = (shape, more) => buildRoads(ground, { shapes: [shape], ...more });
  const hump = await run({ line: [[5, 60], { x: 60, y: 60, height: 3 }, [115, 60]] });
  near(heightOn(hump.map, 60, 60), 3, 0.02), near(heightOn(hump.map, 5, 60), 0, 0.01);
  const causeway = await run({ line: [[5, 60], [115, 60]], height: 2 });
  for (let x = 5; x <= 115; x++) near(heightOn(causeway.map, x, 60), 2, 1e-5);
  const ramp = (height) => ({ line: [[10, 60], { x: 110, y: 60, height }] });
  near((await run(ramp(10))).step.steepestGrade, 10, 1e-4);
  await assert.rejects(run(ramp(15)), /shape 1 needs a grade of 15\.4% .* --max-grade is 10;/);
});

Deno.test("roads that cross share a height, and no bank buries a surface", async () => {
  const ground = plain((x, y) => 4 * Math.sin(x / 9) + 0.05 * y);
  const shapes = [{ line: [[0, 57], [113, 64]] }, { line: [[42, 3], [44, 117]] }];
  const { map, lines } = await buildRoads(ground, { shapes });
  assert.ok(gradeAlong(map, lines) <= 10 + ROUNDING);
  assert.ok(heightOn(map, 43, 60) > heightOn(ground, 43, 60) + 0.5, "the lower road did not rise");

  const stacked = [0, 1].map((n) => ({
    line: [[9, 50 + 10 * n], [111, 50 + 10 * n]],
    height: 6 * n,
  }));
  const terraces = (await buildRoads(plain(() => 3), { shapes: stacked })).map;
  const across = (y) => heightOn(terraces, 60, y + 0.5);
  for (let y = 47; y < 53; y++) near(across(y), 0, 1e-6), near(across(y + 10), 6, 1e-6);
  for (let y = 52; y < 57; y++) near(across(y + 1) - across(y), 1.2, 0.8);
});

Deno.test("a cutting past max-depth is refused", async () => {
  const ground = plain((x) => Math.max(0, 40 - Math.abs(x - 60)));
  const shapes = [{ line: [[5, 60], [115, 60]] }];
  await assert.rejects(buildRoads(ground, { shapes }), /within 24 m of the ground.*--max-depth/);
  const { map } = await buildRoads(ground, { shapes, maxDepth: 36 });
  assert.ok(heightOn(map, 60, 60) < 5.6);
});

Deno.test("one bad stub of a network can be skipped, or built as steep as it needs", async () => {
  const ground = plain((_, y) => 0.5 * Math.max(0, y - 40));
  const street = { line: [[5, 20], [115, 20]] }, side = { line: [[30, 20], [30, 3]] };
  const shapes = [street, { line: [[60, 20], [60, 100]], name: "Stairs" }, side];
  await assert.rejects(buildRoads(ground, { shapes }), /shape 2 \("Stairs"\) needs a grade of 3\d/);
  const skipped = await buildRoads(ground, { shapes, tooSteep: "skip" });
  assert.match(skipped.step.notes.join(), /left out 1 road: shape 2 \("Stairs"\)/);
  assertSameBits(skipped.map.data, (await build(road(ground, { shapes: [street, side] }))).data);
  const built = await buildRoads(ground, { shapes, tooSteep: "build" });
  assert.equal(built.step.steeper.length, 1);
  assert.ok(gradeAlong(built.map, [built.lines[0], built.lines[2]]) <= 10 + ROUNDING);
  near(gradeAlong(built.map, [built.lines[1]]), 37, 2);
});

Deno.test("two heights at one place are refused", async () => {
  const shapes = [{ line: [[5, 60], [60, 60]], height: 0 }, {
    line: [[60, 60], [99, 60]],
    height: 5,
  }];
  for (const tooSteep of ["fail", "build"]) {
    await assert.rejects(
      buildRoads(plain(() => 0), { shapes, tooSteep }),
      /two heights at one place/,
    );
  }
});

Deno.test("a road bridges water, and leaves the ground under it", async () => {
  const isBrook = (x) => Math.abs(x - 61.5) < 0.6;
  const ground = plain((x) => isBrook(x) ? -2 : 0), brook = plain((x) => isBrook(x) ? -0.2 : NaN);
  const shapes = [{ line: [[5, 50], [115, 70]] }];
  const { map, lines: [line], step } = await buildRoads(ground, { shapes, water: brook });
  for (let j = 0; j < 120; j++) assert.equal(map.data[120 * j + 61], -2);
  assert.equal(step.bridges, 1);
  assert.ok(line.every(([, , , height]) => height > -0.2) && gradeAlong(map, [line]) > 100);
});

Deno.test("a cutting does not drain a lake beside it", async () => {
  const crater = plain((x, y) => {
    const radius = Math.hypot(x - 60, y - 40);
    return radius < 20 ? 5 + 7 * radius / 20 : Math.max(0, 12 - 0.3 * (radius - 20));
  });
  const lakeOf = (map) => build(water(map, { noRivers: true, seaLevel: -5 }), { threads: 1 });
  const lake = await lakeOf(crater), levelOf = ({ data }) => data[40 * 120 + 60];
  const options = { shapes: [{ line: [[2, 65], [118, 65]] }], maxGrade: 6 };
  const unaware = await buildRoads(crater, options);
  assert.ok(levelOf(await lakeOf(unaware.map)) < levelOf(lake) - 1);
  await assert.rejects(buildRoads(crater, { ...options, water: lake }), /must not drain/);
  const { map } = await buildRoads(crater, { ...options, water: lake, tooSteep: "build" });
  assert.equal(levelOf(await lakeOf(map)), levelOf(lake));
});

Deno.test("a later step's road meets an earlier one, and leaves it as it is", async () => {
  const ground = plain((x, y) => 8 * Math.sin(x / 14) + 0.15 * y);
  const first = { shapes: [{ line: [[5, 60], [115, 60]] }] };
  const before = await buildRoads(ground, first);
  const surfaceOf = ({ data }) =>
    data.filter((_, k) => Math.abs(k / 120 - 60) < 3 && k % 120 > 5 && k % 120 < 115);
  const crossing = [[10, 30], [110, 90]], beside = [[20, 72], [100, 72]];
  for (const line of [crossing, beside, [[30, 10], [90, 60]]]) {
    const second = { shapes: [{ line }], maxGrade: 25 };
    const { map, lines } = await buildRoads(road(ground, first), second);
    assertSameBits(surfaceOf(map), surfaceOf(before.map));
    assert.ok(gradeAlong(map, lines) <= 25 + ROUNDING);
    const region = { x: 41, y: 53, width: 37, height: 21 };
    const part = await build(road(road(ground, first), second), { region, threads: 1 });
    assertSameBits(
      part.data,
      part.data.map((_, k) => map.data[(53 + Math.floor(k / 37)) * 120 + 41 + k % 37]),
    );
  }
});

Deno.test("a line may leave the map, and relative heights stay relative", async () => {
  const metres = plain((x, y) => 20 + 4 * Math.sin(x / 7) + 0.02 * y);
  const shapes = [{ line: [[-1e9, 30], [60, 30], [60, 500], [90, 500], [90, 70]] }];
  const { map, lines } = await buildRoads(metres, { shapes });
  assert.deepEqual(lines.map((line) => line[0].slice(0, 2).map(Math.round)), [[0, 30], [90, 120]]);
  const data = metres.data.map((height) => height / 64);
  const relative = heightmap({ width: 120, height: 120, data, relative: true });
  const other = await build(road(relative, { shapes }), { height: 64 });
  assert.ok(other.relative);
  assertSameBits(other.data.map((height) => 64 * height), map.data);
});

Deno.test("no shapes do nothing, and loose points need --route", async () => {
  const ground = plain((x) => x);
  assertSameBits((await build(road(ground, { shapes: [] }))).data, ground.data);
  const shapes = [{ point: [5, 5] }, { point: [5, 90] }];
  await assert.rejects(build(road(ground, { shapes })), /shape 1 is a point.*--route/);
});

Deno.test("wide cells do not deepen the default max-depth", async () => {
  const hill = mapOf(40, 40, (i) => Math.max(0, 200 - 20 * Math.abs(i - 20)), { cell: 50 });
  const shapes = [{ line: [[100, 1000], [1900, 1000]] }];
  await assert.rejects(buildRoads(hill, { shapes }), /within 24 m of the ground/);
});

Deno.test("roads that cross at two heights are told where", async () => {
  const shapes = [
    { line: [[5, 31], [115, 31]], height: 10 },
    { line: [[62, 0], [62, 110]], height: 25 },
  ];
  const run = (tooSteep) => buildRoads(plain(() => 15), { shapes, tooSteep });
  for (const tooSteep of ["fail", "build"]) {
    await assert.rejects(run(tooSteep), /shape 1 and shape 2 meet at \(62, 31\).* 10 m and 25 m/);
  }
  assert.equal((await run("skip")).lines.length, 1);
});

Deno.test("an idle turn radius is told of, and a water's surface is no ground", async () => {
  const ground = plain(() => 3.3), shapes = [{ line: [[5, 7], [115, 90]] }];
  const { step } = await buildRoads(ground, { shapes, turnRadius: 9 });
  assert.match(step.notes.join(), /--turn-radius does nothing without --route.* at most 0% steep/);
  await assert.rejects(build(road(water(ground, { seaLevel: 5 }), { shapes })), /not the ground/);
});
