import assert from "node:assert/strict";
import { build, smoothBrush, smoothCurvature, smoothGradient } from "../../../mod.ts";
import { assertClose, assertSameBits, mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";

const degrees = (slope) => Math.atan(slope) * 180 / Math.PI;

function plainRelax({ width, height, cell, data: input }, { threshold, units, iterations = 10 }) {
  const data = input.slice();
  const at = (i, j) => i < 0 || j < 0 || i >= width || j >= height ? NaN : data[j * width + i];
  const axes = (
    i,
    j,
  ) => [[at(i - 1, j), at(i + 1, j), cell[0]], [at(i, j - 1), at(i, j + 1), cell[1]]];
  const mean = (i, j) => {
    const whole = axes(i, j).filter(([a, b]) => !Number.isNaN(a + b));
    return whole.reduce((sum, [a, b]) => sum + (a + b), 0) / (2 * whole.length);
  };
  const over = (i, j) =>
    !Number.isNaN(mean(i, j)) && axes(i, j).some(([before, after, size]) => {
      const [a, b] = [(at(i, j) - before) / size, (after - at(i, j)) / size];
      return {
        "degrees": [a, b].some((slope) => degrees(Math.abs(slope)) > threshold),
        "ratio": [a, b].some((slope) => Math.abs(slope) > threshold),
        "degrees-per-metre": Math.abs(degrees(b) - degrees(a)) / size > threshold,
        "gradient-per-metre": Math.abs(b - a) / size > threshold,
      }[units];
    });
  const distance = (i, j) => Math.abs(at(i, j) - mean(i, j)) || 0;
  const cells = Array.from(data, (_, k) => [k % width, Math.floor(k / width)]);
  const update = (chosen) => {
    for (const [k, value] of chosen.map(([i, j]) => [j * width + i, mean(i, j)])) data[k] = value;
  };
  update(cells.filter(([i, j]) =>
    over(i, j) && [[i - 1, j], [i + 1, j], [i, j - 1], [i, j + 1]]
      .every(([x, y]) => distance(i, j) > distance(x, y))
  ));
  for (let half = 0; half < 2 * iterations; half++) {
    update(cells.filter(([i, j]) => (i + j) % 2 === half % 2 && over(i, j)));
  }
  return data;
}

const RULES = [
  [smoothGradient, { units: "degrees", threshold: 40 }],
  [smoothGradient, { units: "ratio", threshold: 0.4, iterations: 1 }],
  [smoothCurvature, { units: "degrees-per-metre", threshold: 10 }],
  [smoothCurvature, { units: "degrees-per-metre", threshold: 100, iterations: 3 }],
  [smoothCurvature, { units: "gradient-per-metre", threshold: 0.05, iterations: 27 }],
];

Deno.test("smooth-gradient and smooth-curvature agree with their formula, bit for bit", async () => {
  for (const [width, height] of [...ODD_SIZES, [530, 4], [3, 600]]) {
    for (const [cell, holes] of [[1, 0], [[0.5, 2], 0.1]]) {
      const map = roughMap(width, height, { cell, holes });
      for (const [node, options] of RULES) {
        const label = JSON.stringify({ width, height, cell, ...options });
        assertSameBits((await build(node(map, options))).data, plainRelax(map, options), label);
      }
    }
  }
});

Deno.test("the default threshold is the same slope in every unit", async () => {
  const map = roughMap(12, 12);
  assert.equal(smoothGradient(map).options.threshold, 10);
  assert.equal(smoothGradient(map, { units: "ratio" }).options.threshold.toFixed(3), "0.176");
  const smoothed = async (threshold) =>
    (await build(smoothCurvature(map, { units: "gradient-per-metre", threshold }))).data;
  assertSameBits(await smoothed(), await smoothed(Math.tan(Math.PI / 18)));
});

Deno.test("a slope exactly on the threshold is not over it", async () => {
  const ridge = mapOf(7, 3, (i) => Math.min(i, 3));
  assertSameBits((await build(smoothGradient(ridge, { threshold: 45 }))).data, ridge.data);
  assertSameBits((await build(smoothCurvature(ridge, { threshold: 45 }))).data, ridge.data);
});

Deno.test("a lone spike goes without raising its neighbours, on any cell but a corner", async () => {
  for (const node of [smoothGradient, smoothCurvature]) {
    for (let k = 0; k < 36; k++) {
      if ([0, 5, 30, 35].includes(k)) continue;
      const map = mapOf(6, 6, (i, j) => j * 6 + i === k ? 30 : 0);
      assertClose((await build(node(map))).data, new Float32Array(36), 0, `spike at ${k}`);
    }
  }
});

Deno.test("a checkerboard dies out, and a steep plane stays a plane", async () => {
  const board = await build(smoothCurvature(mapOf(21, 21, (i, j) => (i + j) % 2 * 5)));
  const middle = board.data.slice(10 * 21, 11 * 21);
  assert.ok(Math.max(...middle) - Math.min(...middle) < 0.01);
  const plane = mapOf(9, 8, (i, j) => 3 * i - 2 * j);
  assertSameBits((await build(smoothGradient(plane))).data, plane.data);
});

Deno.test("iterations is a maximum", async () => {
  const map = roughMap(40, 31);
  const settled = await build(smoothCurvature(map, { iterations: 100_000 }));
  assertSameBits(settled.data, (await build(smoothCurvature(map, { iterations: 2000 }))).data);
});

Deno.test("relative heights are measured as the world's height", async () => {
  const metres = roughMap(17, 13);
  const relative = mapOf(17, 13, (i, j) => metres.data[j * 17 + i] / 64, { relative: true });
  const result = await build(smoothCurvature(relative), { height: 64 });
  assert.ok(result.relative);
  assertSameBits(result.data.map((h) => h * 64), (await build(smoothCurvature(metres))).data);
});

Deno.test("when no cell is over the threshold, the report gives the largest value", async () => {
  const map = mapOf(9, 9, (i, j) => i === 4 && j === 4 ? 30 : 0, { cell: 30 });
  const notes = async (terrain) => {
    let report;
    await build(terrain, { onReport: ({ steps }) => report = steps[1] });
    return report.notes.join("; ");
  };
  assert.match(
    await notes(smoothCurvature(map, { threshold: 10 })),
    /changed 0 cells; no cell .* found is 3$/,
  );
  assert.match(await notes(smoothGradient(map, { threshold: 50 })), /found is 45$/);
  assert.doesNotMatch(await notes(smoothGradient(map)), /no cell/);
  const strokes = [{ points: [[135, 105]], radius: 10 }];
  assert.match(await notes(smoothBrush(map, { strokes, threshold: 10 })), /found is 1.5$/);
});

Deno.test("smooth-brush is smooth-curvature, faded with the distance from a stroke", async () => {
  const strokes = [
    { points: [[3, 3], [150, 260], [320, 20]], radius: 9 },
    { points: [[0.75, 1]], radius: 4 },
    { points: [[-50, 280], [900, 290]], radius: 2.5 },
  ];
  const distance = (x, y, [ax, ay], [bx, by] = [ax + 1e-9, ay]) => {
    const along = ((x - ax) * (bx - ax) + (y - ay) * (by - ay)) / Math.hypot(bx - ax, by - ay) ** 2;
    const t = Math.max(0, Math.min(1, along));
    return Math.hypot(x - ax - t * (bx - ax), y - ay - t * (by - ay));
  };
  for (
    const [width, height, iterations] of [[1, 1, 10], [1, 9, 10], [230, 210, 10], [230, 210, 25]]
  ) {
    const map = roughMap(width, height, { cell: [1.5, 2], holes: 0.02 });
    const options = { threshold: 2, iterations };
    const full = await build(smoothCurvature(map, options));
    const { data } = await build(smoothBrush(map, { strokes, ...options }));
    const expected = mapOf(width, height, (i, j) => {
      const nearest = Math.min(
        ...strokes.flatMap(({ points, radius }) =>
          points.map((point, n) =>
            distance((i + 0.5) * 1.5, (j + 0.5) * 2, point, points[n + 1]) / radius
          )
        ),
      );
      const k = j * width + i;
      if (nearest >= 1) assert.ok(Object.is(data[k], map.data[k]));
      const weight = nearest < 1 ? 1 - 3 * nearest ** 2 + 2 * nearest ** 3 : 0;
      return map.data[k] + weight * (full.data[k] - map.data[k]);
    });
    assertClose(data, expected.data, 4e-6);
  }
});
