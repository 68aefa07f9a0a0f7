import assert from "node:assert/strict";
import { build, raise } from "../../../mod.ts";
import { assertClose, assertSameBits, mapOf, randomFrom, roughMap } from "../../support/maps.ts";

const flat = (side) => mapOf(side, side, () => 0);
const raised = (ground, options, world) => build(raise(ground, options), { threads: 1, ...world });
const highest = (values) => values.reduce((a, b) => Math.max(a, b));
const eased = (v) => v * v * (3 - 2 * v);

/** The share of the height at `v`, from 0 at the foot to 1 at the top, and the flank's share. */
const PROFILES = {
  ridge: [(v) => v * v * (3 - v) / 2, 1],
  hill: [eased, 1],
  plateau: [(v) => (eased(v) + eased(v * v)) / 2, 0.5],
  basin: [(v) => -eased(v), 0.7],
};

function distanceTo(points, x, y) {
  return Math.min(...points.map(([ax, ay], n) => {
    const [bx, by] = points[n + 1] ?? [ax, ay], dx = bx - ax, dy = by - ay;
    const t = Math.min(1, Math.max(0, ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy) || 0));
    return Math.hypot(x - ax - t * dx, y - ay - t * dy);
  }));
}

/** The greatest change of slope from one cell to the next, among the cells that `counts`. */
function sharpest({ data, width }, counts) {
  return highest(data.map((own, at) => {
    if (!counts(at % width + 0.5, Math.floor(at / width) + 0.5)) return 0;
    return Math.max(
      ...[1, width].map((step) => Math.abs(data[at - step] - 2 * own + data[at + step]) || 0),
    );
  }));
}

Deno.test("without roughness a straight ridge or a peak is its formula, however it is cut", async () => {
  const random = randomFrom(1), cell = [1.5, 2], ground = roughMap(60, 50, { cell, holes: 0.02 });
  for (const [profile, [share, flank]] of Object.entries(PROFILES)) {
    for (const count of [1, 2, 300]) {
      const [a, b] = [0, 1].map(() => [90 * random(), 100 * random()]), width = 10 + 60 * random();
      const points = Array.from(
        { length: count },
        (_, n) => a.map((from, k) => from + (b[k] - from) * n / (count - 1 || 1)),
      );
      const shapes = [count === 1 ? { point: a } : { line: points }];
      const map = await raised(ground, { shapes, width, height: 30, profile, roughness: 0 });
      const wanted = mapOf(60, 50, (i, j) => {
        const away = distanceTo([a, points.at(-1)], (i + 0.5) * 1.5, (j + 0.5) * 2) / (width / 2);
        return ground.data[j * 60 + i] + 30 * share(Math.min(1, Math.max(0, 1 - away) / flank));
      });
      assertClose(map.data, wanted.data, 1e-4, `${profile} of ${count}`);
    }
  }
});

Deno.test("cells beyond a line's reach or outside a polygon come out bit for bit", async () => {
  for (let seed = 1; seed <= 16; seed++) {
    const random = randomFrom(seed), ground = roughMap(64, 64, { seed, holes: 0.01 });
    const points = Array.from({ length: 3 + seed % 3 }, () => [64 * random(), 64 * random()]);
    const area = seed % 2 === 0,
      width = 4 + 20 * random(),
      profile = Object.keys(PROFILES)[seed >> 1 & 3];
    const shapes = [area ? { polygon: points } : { line: points }];
    const map = await raised(ground, { shapes, width, height: 9, profile, roughness: 1, seed });
    const inside = (x, y) =>
      points.filter(([ax, ay], n) => {
        const [bx, by] = points.at(n - 1);
        return ay > y !== by > y && x < ax + (y - ay) / (by - ay) * (bx - ax);
      }).length % 2;
    const kept = mapOf(64, 64, (i, j) => {
      const [x, y] = [i + 0.5, j + 0.5], own = ground.data[j * 64 + i];
      const reached = area ? inside(x, y) : distanceTo(points, x, y) < 0.58 * width;
      return reached && !Number.isNaN(own) ? map.data[j * 64 + i] : own;
    });
    assertSameBits(map.data, kept.data, `seed ${seed}`);
    const changes = map.data.map((height, at) => Math.abs(height - ground.data[at]) || 0);
    assert.ok(highest(changes) > 0 && highest(changes) <= 9.0001, `seed ${seed}`);
  }
});

Deno.test("the inside of a bend, and the angle of two ridges, have no crease or step", async () => {
  const line = [[20, 20], [150, 100], [20, 180]],
    options = { width: 120, height: 30, roughness: 0 };
  const uneven = line.map(([x, y], n) => ({
    x,
    y,
    height: [5, 30, 20][n],
    width: [70, 120, 140][n],
  }));
  const away = (x, y) => x > 1 && x < 199 && distanceTo(line, x, y) > 15;
  // Plain distance would bend the slope by up to 1.1 along the middle.
  for (
    const shapes of [[{ line }], [{ line: uneven }], [{ line: line.slice(0, 2) }, {
      line: line.slice(1),
    }]]
  ) {
    const bend = sharpest(await raised(flat(200), { ...options, shapes }), away);
    assert.ok(bend < 0.3, `${bend}`);
  }
});

Deno.test("a rough crest stays on its line, near its height, and at a height that a point asks", async () => {
  for (let seed = 0; seed < 4; seed++) {
    const line = [[0, 40.5], { x: 100.5, y: 40.5, height: 20 }, [300, 40.5]];
    const map = await raised(mapOf(300, 81, () => 0), {
      shapes: [{ line, height: 20 }],
      width: 70,
      seed,
    });
    const crest = Array.from({ length: 300 }, (_, i) => {
      const column = Array.from({ length: 81 }, (_, j) => map.data[j * 300 + i]);
      assert.ok(Math.abs(column.indexOf(highest(column)) - 40) <= 0.15 * 70);
      return highest(column);
    }).sort((a, b) => a - b);
    assert.ok(crest[0] > 11.3 && crest[0] < 17 && crest[150] > 14, `${crest[0]}, ${crest[150]}`);
    assertClose([map.data[40 * 300 + 100], crest[299]], [20, 20], 1e-4);
  }
});

Deno.test("absolute gives a summit its height, a level top and a level floor", async () => {
  const ground = roughMap(80, 80), polygon = [[5, 5], [75, 8], [72, 75], [8, 70]];
  const middle = ({ data }) =>
    new Set(data.filter((_, at) => Math.hypot(at % 80 - 40, at / 80 - 40) < 8));
  const build = (options) => raised(ground, { shapes: [{ polygon }], absolute: true, ...options });
  assert.deepEqual(middle(await build({ profile: "plateau", height: 4 })), new Set([4]));
  assert.deepEqual(middle(await build({ height: -30 })), new Set([-30]));
  const bay = await build({ height: -3 });
  assert.ok(bay.data.every((height, at) => height <= ground.data[at]));
  const peak = await build({ shapes: [{ point: [40.5, 40.5] }], height: 600, width: 50 });
  assertClose([peak.data[40 * 80 + 40], highest(peak.data)], [600, 600], 1e-3);
  const low = await build({ shapes: [{ line: [[0, 0], [80, 80]] }], height: 3 });
  assert.ok(low.data.every((height, at) => height >= ground.data[at]));
  await assert.rejects(build({}), /absolute needs a height, and shape 1 has none/);
});

Deno.test("a hill fills its polygon, with one top, and leaves its holes", async () => {
  const circle = (radius) =>
    Array.from(
      { length: 90 },
      (_, n) => [Math.cos, Math.sin].map((f) => 40.5 + radius * f(n * Math.PI / 45)),
    );
  for (const width of [undefined, 60]) {
    const { data } = await raised(flat(81), {
      shapes: [{ polygon: circle(38) }],
      height: 10,
      width,
      roughness: 0,
    });
    const row = data.subarray(40 * 81, 40 * 81 + 41);
    assert.ok(row.every((height, i) => i === 0 || height >= row[i - 1] - 0.05), `${row}`);
    assertClose([row[40]], [10 * eased(38 / (width ?? 38))], width ? 0.5 : 0.02);
  }
  const ring = await raised(flat(81), {
    shapes: [{ polygon: circle(38), holes: [circle(12)] }],
    height: 10,
  });
  assert.equal(ring.data[40 * 81 + 40], 0);
  assert.ok(highest(ring.data) > 9.5);
});

Deno.test("with only shapes it picks sizes, and on relative heights it works in metres", async () => {
  for (
    const shape of [{ point: [50, 50] }, { line: [[9, 9], [90, 80]] }, {
      polygon: [[9, 9], [90, 20], [50, 90]],
    }]
  ) {
    const top = highest((await raised(flat(100), { shapes: [shape] })).data);
    assert.ok(top > 8 && top < 14, `${top}`);
  }
  const ground = mapOf(40, 40, () => 0.5, { relative: true });
  const map = await raised(ground, { shapes: [{ point: [20.5, 20.5] }], height: 5 }, {
    height: 50,
  });
  assert.ok(map.relative);
  assertClose([highest(map.data)], [0.6], 1e-6);
});

Deno.test("a line of many shaky points makes the ridge of its course", async () => {
  const random = randomFrom(2), options = { width: 40, height: 10, roughness: 0 };
  const line = Array.from(
    { length: 20_001 },
    (_, n) => [10 + n / 250, 50 + 0.2 * (random() - 0.5)],
  );
  const shaky = await raised(flat(100), { ...options, shapes: [{ line }] });
  const plain = await raised(flat(100), { ...options, shapes: [{ line: [[10, 50], [90, 50]] }] });
  assertClose(shaky.data, plain.data, 0.3);
});

Deno.test("a line that is narrower than three cells is widened, and stays in one piece", async () => {
  const line = [[3, 4.2], [37, 15.9]], options = { height: 9, profile: "hill", roughness: 0 };
  const notes = [], onReport = ({ steps }) => notes.push(...steps.flatMap((step) => step.notes));
  const wide = await raised(flat(40), { ...options, shapes: [{ line }], width: 3 }, { onReport });
  assert.doesNotMatch(notes.join(), /widened/);
  const thin = await raised(flat(40), { ...options, shapes: [{ line }], width: 1 }, { onReport });
  assert.match(notes.join(), /widened shape 1 to 3 m/);
  assertSameBits(thin.data, wide.data);
  for (let i = 3; i < 37; i++) assert.ok(highest(thin.data.filter((_, at) => at % 40 === i)) > 6);
});
