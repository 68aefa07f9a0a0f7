import assert from "node:assert/strict";
import { STYLES } from "../../../lib/render/art/options.ts";
import { draw, ridges } from "../../../mod.ts";
import { lacks, PYTHON, run } from "../../support/environment.ts";
import { assertClose, mapOf } from "../../support/maps.ts";
import { pixelsOf } from "./pixels.ts";

const LAYOUT = { page: [400, 200], relief: 0.3, horizon: 0.4, sun: 0 };
/** Eleven layers of 10 m, of which the seventh has a wall in its eastern half. */
const WALL = mapOf(100, 11, (i, j) => j === 6 && i >= 50 ? 1 : 0, { cell: [4, 10] });
/** The y of the ground in a layer, as the manual gives it. */
const baseOf = (n) => 80 + (200 + 60 * 0.1015 - 80) * n / 10 * (0.8 + 0.02 * n);

const svgOf = async (shapes, options) =>
  new TextDecoder().decode(await draw(WALL, { ...LAYOUT, shapes, ...options }));

/** The stretches of the last path, each as its first and last point. */
function endsOf(svg) {
  return [...svg.matchAll(/ d="([^"]*)"/g)].at(-1)[1].split("M").slice(1).map((line) => {
    const numbers = line.match(/-?[\d.]+/g).map(Number);
    const end = [0, 1].map((axis) =>
      numbers.reduce((sum, n, k) => k % 2 === axis ? sum + n : sum, 0)
    );
    return [...numbers.slice(0, 2), ...end];
  });
}

Deno.test("a line lies on the ground, and ends behind a nearer ridge and at the map's edge", async () => {
  for (const style of STYLES.filter((style) => style !== "stack")) {
    const [behind] = endsOf(await svgOf([{ line: [[-1e9, 45], [1e9, 45]] }], { style }));
    assertClose(behind, [-2, baseOf(4), 199, baseOf(4)], 1.5, style);
  }
  const [far, near, ...rest] = endsOf(await svgOf([{ line: [[300, 5], [300, 95]] }]));
  assertClose(
    [far[1], far[3], near[1], near[3]],
    [80, baseOf(6) - 60, baseOf(6) - 60, baseOf(9)],
    1.3,
  );
  assert.equal(rest.length, 0);
});

Deno.test("a polygon tints the ground that is seen, less its holes", async () => {
  const box = (
    left,
    top,
    right,
    bottom,
  ) => [[left, top], [right, top], [right, bottom], [left, bottom]];
  const shapes = [{ polygon: box(40, 15, 360, 55), holes: [box(80, 25, 120, 45)] }];
  const [bare, tinted] = await Promise.all(
    [[], shapes].map(async (shapes) =>
      pixelsOf(await draw(WALL, { ...LAYOUT, shapes, format: "png" }))
    ),
  );
  const isTinted = (x, n) =>
    `${bare.at(x, Math.round(baseOf(n)))}` !== `${tinted.at(x, Math.round(baseOf(n)))}`;
  assert.deepEqual([20, 60, 100, 160, 300].map((x) => isTinted(x, 3)), [
    false,
    true,
    false,
    true,
    false,
  ]);
  assert.deepEqual([0.3, 4.5, 6].map((n) => isTinted(160, n)), [false, true, false]);
});

Deno.test("rsvg-convert draws the shapes as our PNG does", { ignore: lacks("rsvg") }, async () => {
  const shapes = [
    {
      polygon: [[30, 12], [380, 30], [60, 100], [300, 95]],
      holes: [[[120, 25], [180, 28], [170, 45]]],
    },
    { line: [{ x: 10, y: 90, width: 2 }, [150, 20], { x: 390, y: 80, width: 12 }], smooth: true },
    { point: [100, 70], width: 20 },
  ];
  for (const style of ["fill", "lines"]) {
    const options = { ...LAYOUT, shapes, style, palette: "ink" };
    const ours = pixelsOf(await draw(WALL, { ...options, format: "png" }));
    const theirs = pixelsOf(
      (await run("rsvg-convert", [], { stdin: await draw(WALL, options) })).bytes,
    );
    const errors = [];
    for (let k = 0; k < 80_000; k++) {
      const [a, b] = [ours, theirs].map(({ at }) => at(k % 400, k / 400 | 0));
      if ([a, b].some(([red, green]) => red > green + 20)) errors.push(Math.abs(a[1] - b[1]));
    }
    const mean = errors.reduce((a, b) => a + b) / errors.length;
    const far = errors.filter((error) => error > 48).length / errors.length;
    assert.ok(errors.length > 3000 && mean < 6 && far < 0.005, `${style}: ${mean}, ${far}`);
  }
});

const NAMES = `
import json, sys, xml.etree.ElementTree as tree
groups = tree.fromstring(sys.stdin.buffer.read()).findall("{*}g")
print(json.dumps([[part.text for part in group if part.text] for group in groups]))`;

Deno.test(
  "each shape is an element, whose name stays text",
  { ignore: lacks("gdal") },
  async () => {
    const odd = `</title><script>alert("é & ]]>")</script>\t'𝄞`, broken = "a\0b\x1b\ud800\uffff";
    const stdin = await draw(WALL, {
      ...LAYOUT,
      shapes: [
        { name: broken, line: [[10, 80], [90, 90]] },
        { name: odd, point: [100, 80] },
        { name: "behind the wall", point: [300, 50] },
      ],
    });
    const { stdout, stderr } = await run(PYTHON, ["-c", NAMES], { stdin });
    assert.deepEqual(JSON.parse(stdout), [["a�b���"], [odd, odd], ["behind the wall"]], stderr);
  },
);

Deno.test("a plotter gets strokes alone, and curves refuses shapes", async () => {
  const shapes = [{ polygon: [[30, 12], [180, 30], [60, 100]] }, { point: [100, 80] }];
  const paths = (await svgOf(shapes, { style: "lines" })).match(/<path [^>]*>/g);
  assert.ok(paths.every((path) => path.includes('fill="none"') && !path.includes("#ffffff")));
  assert.equal(await svgOf([]), await svgOf(undefined));
  await assert.rejects(draw(ridges(), { style: "curves", shapes }), /shapes need ground/);
});
