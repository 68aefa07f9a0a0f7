import assert from "node:assert/strict";
import { draw, ridges, rotate } from "../../../mod.ts";
import { assertClose, mapOf, roughMap } from "../../support/maps.ts";
import { elementsOf } from "./svg_paths.ts";

const page = [400, 250], style = "stack";
const svgOf = async (terrain, options) =>
  new TextDecoder().decode(await draw(terrain, { page, ...options }));

Deno.test("a stack is strokes of one white on black, evenly spaced, and cut where hidden", async () => {
  const wall = mapOf(101, 11, (i, j) => j === 6 && i > 50 ? 1 : 0, { cell: [1, 10] });
  const svg = await svgOf(wall, { style, relief: 0.3, seaLevel: -1 }), lines = elementsOf(svg);
  assert.match(svg, /<rect id="page"[^>]* fill="#000000"/);
  assert.deepEqual([...new Set(svg.match(/<path [^>]*? d=/g))].length, 1);
  assert.match(svg, /<path stroke="#f5f5f0" fill="none"/);
  const starts = lines.map(([[[, y]]]) => y), gap = (starts[10] - starts[0]) / 10;
  assertClose(starts, starts.map((_, n) => starts[0] + n * gap), 0.11);
  const isHidden = (n) => n < 6 && (6 - n) * gap < 0.3 * 250;
  assert.deepEqual(lines.map(([line]) => line.at(-1)[0] < 205), lines.map((_, n) => isHidden(n)));
  assert.doesNotMatch(await svgOf(wall, { style, palette: "random" }), /#f5f5f0/);
});

Deno.test("a stack keeps within its margin, and fills the page one way", async () => {
  for (let seed = 0; seed < 12; seed++) {
    const size = [[400, 250], [200, 500]][seed % 2], margin = 0.08 * Math.min(...size);
    const terrain = seed < 4
      ? ridges({ seed, layers: 3 + 7 * seed })
      : roughMap(20 + 9 * seed, 90 - 7 * seed, { seed });
    const options = { style, page: size, ...seed < 4 ? { size: 64 } : { from: 40 * (seed - 4) } };
    const points = elementsOf(await svgOf(terrain, options)).flat(2);
    const shares = size.map((side, axis) => {
      const places = points.map((point) => point[axis]);
      const [low, high] = [Math.min(...places), Math.max(...places)];
      assert.ok(low > margin - 0.2 && high < side - margin + 0.2, `seed ${seed}: ${low}, ${high}`);
      return (high - low) / (side - 2 * margin);
    });
    assert.ok(Math.max(...shares) > 0.75, `seed ${seed} fills ${shares}`);
  }
});

Deno.test("ridges go on to fill a stack, unless their number is given", async () => {
  const count = async (terrain, options) =>
    new Set(elementsOf(await svgOf(terrain, { style, size: 64, ...options })).map(String)).size;
  assert.equal(await count(ridges()), 80);
  assert.equal(await count(ridges({ layers: 12 })), 12);
  assert.equal(await count(ridges({ layers: 12 }), { layers: 30, from: "north" }), 30);
});

Deno.test("a view from a side is that of the turned map from the south", async () => {
  const map = roughMap(16, 16, { holes: 0.03, cell: [2, 5] });
  for (const [from, angle] of [["east", 90], ["north", 180], ["west", 270]]) {
    for (const look of [{ style }, { style, layers: 4 }, { style: "lines" }, { style: "fill" }]) {
      const [ours, turned] = [
        await svgOf(map, { ...look, from }),
        await svgOf(rotate(map, { angle }), look),
      ];
      assertClose(elementsOf(ours).flat(3), elementsOf(turned).flat(3), 0.11, from);
    }
  }
});

Deno.test("a shape on a summit is drawn on it from any side", async () => {
  const cone = mapOf(90, 60, (i, j) => -Math.hypot(i - 65, 2 * (j - 20)), { cell: [1, 2] });
  const hill = mapOf(90, 60, (i, j) => Math.exp(cone.data[90 * j + i] / 6), { cell: [1, 2] });
  for (const from of [0, 60, 135, 270]) {
    for (const look of [{ style }, { style: "lines", sun: 0, horizon: 0.85 }]) {
      const shapes = [{ point: [65.5, 41] }], options = { ...look, from, relief: 0.7, layers: 40 };
      const elements = elementsOf(await svgOf(hill, { ...options, shapes }));
      const [ring] = elements.pop(), top = elements.flat(2).reduce((a, b) => b[1] < a[1] ? b : a);
      const xs = ring.map(([x]) => x);
      assertClose([(Math.min(...xs) + Math.max(...xs)) / 2], [top[0]], 2, `from ${from}`);
    }
  }
});

Deno.test("an oblique map stands on a whole plain, or on none if holes border it", async () => {
  const reaching = async (height) => {
    const options = { style: "lines", from: 45, sun: 0, density: 0, layers: 20, relief: 0.01 };
    return elementsOf(await svgOf(mapOf(40, 40, height), options))
      .filter((lines) => lines[0][0][0] < 1 || lines.at(-1).at(-1)[0] > page[0] - 1).length;
  };
  assert.ok(await reaching((i) => i) >= 19);
  // Only the two layers through its corners come near the sides.
  assert.ok(await reaching((i, j) => i > 0 && i < 39 && j > 0 ? i : NaN) <= 2);
});

Deno.test("what a view or a stack cannot show is refused by name", async () => {
  const cases = [
    [{ from: "west" }, /from must be north or south for the lines of ridges/],
    [{ style, sun: 0.1 }, /sun has no effect/],
    [{ style, haze: 0.9 }, /haze has no effect/],
    [{ style, seaLevel: 2 }, /under water/],
    [{ style: "curves", from: 0 }, /need ground/],
  ];
  for (const [options, message] of cases) {
    await assert.rejects(svgOf(ridges(), { size: 32, ...options }), message);
  }
});
