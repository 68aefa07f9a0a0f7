import assert from "node:assert/strict";
import { plotSvg } from "../../../../lib/render/plot/files.ts";
import { ordered } from "../../../../lib/render/plot/order.ts";
import { plotOf } from "../../../../lib/render/plot/plot.ts";
import { PointTree } from "../../../../lib/render/plot/point_tree.ts";
import { draw, ridges } from "../../../../mod.ts";
import { lacks, run } from "../../../support/environment.ts";
import { randomFrom } from "../../../support/maps.ts";
import { greyOf, layersOf, LAYOUTS, lengthsOf, pathsIn } from "../../../support/plots.ts";

const breathe = () => Promise.resolve();
const MATERIALS = {
  sheet: { size: [400, 280], margin: 0, inner: [400, 280] },
  paper: 0xffffff,
  inks: [0],
  penWidth: 0.5,
};

async function plotted(paths, width = 0.5) {
  const tools = { breathe, hold: () => ({ dispose() {} }) };
  return (await plotOf([{ pen: 0, paths, width }], MATERIALS, tools)).layers[0];
}

/** Every straight piece, whichever way it runs. */
function segmentsOf(paths) {
  return paths.flatMap((path) =>
    Array.from(
      { length: path.length / 2 - 1 },
      (_, n) =>
        [`${path.slice(2 * n, 2 * n + 2)}`, `${path.slice(2 * n + 2, 2 * n + 4)}`].sort().join(" "),
    )
  ).sort();
}

Deno.test("the tree finds the nearest of the points that remain", () => {
  const random = randomFrom(3),
    points = Array.from({ length: 600 }, () => Math.floor(30 * random()));
  const tree = new PointTree(points), left = new Set(Array(300).keys());
  while (left.size > 0) {
    const x = 30 * random(), y = 30 * random();
    const squareOf = (id) => (points[2 * id] - x) ** 2 + (points[2 * id + 1] - y) ** 2;
    const found = tree.nearest(x, y, 3);
    assert.deepEqual(
      found.map(squareOf),
      [...left].map(squareOf).sort((a, b) => a - b).slice(0, 3),
    );
    tree.remove(found[0]);
    assert.ok(left.delete(found[0]));
  }
});

Deno.test("ordering keeps every segment once, and is the same each time", async () => {
  const waves = [40, 140, 240].map((y) =>
    Array.from({ length: 200 }, (_, k) => k % 2 ? y + 9 * Math.sin(k / 9) : 2 * k)
  );
  for (const layout of Object.keys(LAYOUTS)) {
    for (const paths of [0, 1, 2, 30].map((count) => pathsIn(layout, count))) {
      if (paths.length > 2) paths.push(...waves);
      const copy = structuredClone(paths), result = await ordered(paths, breathe);
      assert.deepEqual(paths, copy);
      assert.deepEqual(segmentsOf(result), segmentsOf(paths), layout);
      if (layout === "loops") assert.deepEqual(await ordered(paths, breathe), result);
    }
  }
});

Deno.test("paths are reversed, and loops are entered at their nearest point", async () => {
  const hatching = [3, 0, 4, 1, 2].map((y) => [0, y, 100, y]);
  assert.equal(lengthsOf([await ordered(hatching, breathe)]).up, 4);
  const squares = [[0, 0, 50, 0, 50, 50, 0, 50, 0, 0], [99, 99, 51, 99, 51, 50, 99, 50, 99, 99]];
  assert.equal(lengthsOf([await ordered(squares, breathe)]).up, 1);
});

Deno.test(
  "rsvg-convert draws the same before and after ordering",
  { ignore: lacks("rsvg") },
  async () => {
    const svg = await draw(ridges(), { style: "lines", paper: [400, 280], size: 128, threads: 1 });
    const random = randomFrom(5);
    const before = [...layersOf(new TextDecoder().decode(svg))[0].paths, ...pathsIn("loops", 200)]
      .map((path) => [random(), path]).sort(([a], [b]) => a - b).map(([, path]) => path);
    const after = await ordered(before, breathe);
    assert.ok(lengthsOf([after]).up < lengthsOf([before]).up / 8);
    const [a, b, lacking] = await Promise.all([before, after, after.slice(3)].map(async (paths) => {
      const stdin = await new Blob([...plotSvg({ ...MATERIALS, layers: [paths] })]).text();
      return greyOf((await run("rsvg-convert", ["-b", "white", "-w", "1000"], { stdin })).bytes);
    }));
    // Where a line is broken, two round ends overlap and darken a pixel's edge by up to a quarter.
    const changed = (other) => a.filter((value, k) => Math.abs(value - other[k]) > 72).length;
    assert.equal(changed(b), 0);
    assert.ok(changed(lacking) > 0);
  },
);

Deno.test("pieces are joined, and simplified within the pen's width", async () => {
  const yOf = (x) => 100 + 30 * Math.sin(x / 20);
  const pieces = Array.from({ length: 30 }, (_, n) => {
    const xs = Array.from(
      { length: 101 },
      (_, k) => 10 + 10 * (7 * n % 30) + (n % 2 ? k : 100 - k) / 10,
    );
    return xs.flatMap((x) => [x, yOf(x)]);
  });
  const [line, ...rest] = await plotted(pieces);
  assert.ok(rest.length === 0 && line.length < 300);
  assert.deepEqual([line[0], line.at(-2)].sort((a, b) => a - b), [10, 310]);
  for (let k = 2; k < line.length; k += 2) {
    assert.ok(Math.abs((line[k - 1] + line[k + 1]) / 2 - yOf((line[k - 2] + line[k]) / 2)) < 0.15);
  }
});

Deno.test("a wide line keeps its width up to a corner of any angle", async () => {
  for (const degrees of [0, 4, 20, 60, 89, 91, 140, -4, -60, -91]) {
    const [dx, dy] = [Math.cos, Math.sin].map((of) => 100 * of(degrees * Math.PI / 180));
    const paths = await plotted([[250, 140, 150, 140, 150 + dx, 140 + dy]], 2.5);
    const segments = segmentsOf(paths).map((text) => text.split(/[ ,]/).map(Number));
    const distanceTo = (x, y) =>
      Math.min(...segments.map(([ax, ay, bx, by]) => {
        const along = (x - ax) * (bx - ax) + (y - ay) * (by - ay);
        const t = Math.min(Math.max(along / Math.hypot(bx - ax, by - ay) ** 2 || 0, 0), 1);
        return Math.hypot(x - ax - t * (bx - ax), y - ay - t * (by - ay));
      }));
    for (const x of [152, 170, 240]) {
      for (const y of [139.15, 140, 140.85]) {
        assert.ok(distanceTo(x, y) < 0.35, `${degrees}°: no ink at ${x}, ${y}`);
      }
    }
    assert.ok(distanceTo(147.5, 140) > 1 || degrees > 100, `${degrees}°: the corner sticks out`);
  }
});

Deno.test("the pen never runs along its own ink, but may cross it", async () => {
  const down = async (paths, width) => Math.round(lengthsOf([await plotted(paths, width)]).down);
  assert.equal(await down([[10, 10, 70, 90], [70, 90, 40, 50, 10, 10]]), 100);
  assert.equal(await down([[10, 10, 110, 10, 60, 10]]), 100);
  assert.equal(await down([[10, 10, 110, 10], [60, 10.1, 160, 10.1]]), 150);
  assert.equal(await down([[10, 60, 110, 60], [60, 10, 60, 110]]), 200);
  // A band of 200 lines, 2 mm wide, stays solid and is inked less than twice.
  const band = await down(
    Array.from({ length: 200 }, (_, n) => [10, 9 + n / 100, 110, 9 + n / 100]),
  );
  assert.ok(band >= 400 && band < 800, `${band}`);
  assert.equal(await down([[10, 10, 110, 10]], 1.5), 301);
});
