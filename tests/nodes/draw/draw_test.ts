import assert from "node:assert/strict";
import { STYLES } from "../../../lib/render/art/options.ts";
import { blur, build, draw, levels, read, ridges, UsageError } from "../../../mod.ts";
import { cli, lacks, PYTHON, run, scratch } from "../../support/environment.ts";
import { mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";
import { elementsOf } from "./svg_paths.ts";

const page = [400, 250];
const svgOf = async (terrain, options) =>
  new TextDecoder().decode(await draw(terrain, { page, ...options }));

Deno.test("the same seed gives the same bytes, and another seed another picture", async () => {
  using folder = scratch();
  const files = await Promise.all([7, 7, 8].map(async (seed, k) => {
    const { code, stderr } = await cli(`--seed ${seed} ridges draw ${k}.svg`, { cwd: folder.path });
    assert.equal(code, 0, stderr);
    return Deno.readTextFileSync(folder.at(`${k}.svg`));
  }));
  assert.equal(files[0], files[1]);
  assert.notDeepEqual(elementsOf(files[0]).at(-1), elementsOf(files[2]).at(-1));
  assert.equal(new TextDecoder().decode(await draw(ridges(), { seed: 7 })), files[0]);
});

for (const style of [...STYLES, "curves"]) {
  Deno.test(`rsvg-convert draws the SVG of ${style} as our PNG`, {
    ignore: lacks("rsvg"),
  }, async () => {
    const holed = roughMap(90, 14, { holes: 0.03 });
    for (const terrain of style === "curves" ? [ridges()] : [ridges(), holed]) {
      const options = { style, page: [960, 600], ...terrain === holed && { outline: 2 } };
      const ours = await draw(terrain, { ...options, format: "png" });
      const theirs = await run("rsvg-convert", [], { stdin: await draw(terrain, options) });
      assert.equal(theirs.code, 0, theirs.stderr);
      for (const channel of ["red", "green", "blue"]) {
        const [a, b] = await Promise.all(
          [ours, theirs.bytes].map((png) => build(read(png, { channel, range: [0, 255] }))),
        );
        assert.deepEqual([a.width, a.height], [b.width, b.height]);
        const errors = a.data.map((value, k) => Math.abs(value - b.data[k]));
        const mean = errors.reduce((sum, error) => sum + error) / errors.length;
        const far = errors.filter((error) => error > 48).length / errors.length;
        assert.ok(mean < 1.5 && far < 0.001, `mean ${mean}, with a share of ${far} far off`);
      }
    }
  });
}

Deno.test("lines holds all that is in view, and nothing behind a nearer ridge", async () => {
  const [width, height, points, count] = [1600, 1000, 41, 7];
  for (let seed = 0; seed < 8; seed++) {
    const map = roughMap(points, count, { seed, holes: seed % 2 * 0.08 });
    const known = map.data.filter(Number.isFinite);
    const low = Math.min(...known), high = Math.max(...known);
    // The layout as the manual gives it, with a relief of 0.6 and a horizon of 0.65.
    const yOf = (n, x) => {
      const at = Math.min(x / width * (points - 1), points - 1.000001), i = Math.floor(at);
      const [a, b] = map.data.subarray(n * points + i), depth = n / (count - 1);
      return 650 + (1060 - 650) * depth * (0.8 + 0.2 * depth) -
        600 * (a + (b - a) * (at - i) - low) / (high - low);
    };
    const clearance = (n, x, y) => {
      let least = height - y;
      for (let k = n + 1; k < count; k++) if (yOf(k, x) - y < least) least = yOf(k, x) - y;
      return least;
    };
    const options = { style: "lines", page: [width, height], relief: 0.6, horizon: 0.65, sun: 0 };
    const [crests, all] = await Promise.all(
      [0, 1].map((density) => svgOf(map, { ...options, density })),
    );
    assert.ok(!/<path (?![^>]*fill="none")/.test(all), "a path is filled");
    const layers = elementsOf(crests), withEchoes = elementsOf(all);
    assert.deepEqual([layers.length, withEchoes.length], [count, 2 * count]);

    // Points are rounded to 0.1, and a line may stray 0.08 from its points.
    const nearby = (x) => [x - 0.15, x, x + 0.15].map((x) => Math.min(Math.max(x, 0), width));
    withEchoes.forEach((lines, element) => {
      for (const line of lines) {
        line.slice(1).forEach(([x1, y1], k) => {
          for (let t = 0, [x0, y0] = line[k]; t <= 1; t += 1 / 8) {
            const x = x0 + (x1 - x0) * t, y = y0 + (y1 - y0) * t, n = element >> 1;
            assert.ok(nearby(x).some((x) => clearance(n, x, y) > -0.2), `hidden at ${x}, ${y}`);
          }
        });
      }
    });
    layers.forEach((lines, n) => {
      for (let x = 0.5; x < width; x++) {
        const drawn = lines.some((line) => line[0][0] <= x && x <= line.at(-1)[0]);
        if (Number.isNaN(yOf(n, x))) assert.ok(!drawn, `a line crosses a hole at ${x}`);
        else if (nearby(x).every((x) => clearance(n, x, yOf(n, x)) > 0)) {
          assert.ok(drawn, `layer ${n} is missing at ${x}`);
        }
      }
    });
  }
});

Deno.test("the layers of ridges are found through filters", async () => {
  const count = async (terrain, options) =>
    elementsOf(await svgOf(terrain, { style: "lines", density: 0, sun: 0, relief: 0, ...options }))
      .length;
  assert.equal(await count(ridges({ layers: 5 }).pipe(blur).pipe(levels), { size: 64 }), 5);
  assert.equal(await count(ridges({ layers: 5 }), { layers: 3 }), 3);
  assert.equal(await count(roughMap(20, 9)), 9);
});

Deno.test("tiny and level maps are drawn, and one with only holes is refused", async () => {
  for (const style of STYLES) {
    for (const map of [...ODD_SIZES.map((size) => roughMap(...size)), mapOf(9, 9, () => 3)]) {
      const svg = await svgOf(map, { style, sun: 0, density: style === "stack" ? 1 : 0.2 });
      assert.ok(svg.includes("<path") && !/NaN|Infinity|undefined/.test(svg));
    }
  }
  await assert.rejects(svgOf(mapOf(9, 9, () => NaN)), /nothing to draw/);
});

Deno.test("a title stays text", { ignore: lacks("gdal") }, async () => {
  const title = `</title><script>a("b")</script> & ]]> &amp; 山 🏔`;
  const stdin = await svgOf(ridges(), { title: `${title}\0\x1b\ud800\uffff` });
  const script = "import sys, json, xml.etree.ElementTree as E\n" +
    "print(json.dumps([[e.tag.split('}')[1], e.text] for e in E.parse(sys.stdin.buffer).iter()]))";
  const elements = JSON.parse((await run(PYTHON, ["-c", script], { stdin })).stdout);
  assert.deepEqual(elements[1], ["title", title + "\ufffd".repeat(4)]);
  assert.ok(elements.every(([tag]) => /^(svg|title|rect|path|linearGradient|stop)$/.test(tag)));
});

Deno.test("a colour reaches the SVG only as a number", async () => {
  const svg = await svgOf(ridges(), { palette: "rebeccapurple,hsl(30 90% 80%)", haze: 0 });
  assert.ok(svg.includes("#663399") && !/rebecca|hsl/.test(svg));
  for (const colour of [`red"/><script/>`, "url(#sky)", "red\0"]) {
    await assert.rejects(svgOf(ridges(), { palette: [colour, "blue"] }), UsageError);
  }
});

Deno.test("a wrong request is refused, and leaves no file", async () => {
  using folder = scratch();
  const cases = [
    ["a.png", { page: 16385 }, /page must be .* to 16384/],
    ["a.png", { page: [16000, 20] }, /at most 32 times/],
    ["a.svg", { layers: 501 }, /layers must be/],
    ["a.svg", { title: "a".repeat(1001) }, /title must be/],
    ["a.jpg", {}, /must end in .svg or .png/],
    ["a.svg", { format: "png" }, /format is png, but/],
    ["a.svg", { style: "curves" }, /straight after ridges/],
  ];
  for (const [name, options, message] of cases) {
    await assert.rejects(
      draw(blur(ridges()), folder.at(name), options),
      (error) => error instanceof UsageError && message.test(error.message),
    );
  }
  assert.deepEqual(folder.list(), []);
});

Deno.test("the shapes of bars and trace count for more memory than those of other styles", async () => {
  const drawn = (style) =>
    draw(ridges({ layers: 500 }), {
      style,
      density: 4,
      size: [16, 500],
      page: [16, 16],
      memory: "280M",
    });
  for (const style of ["bars", "trace"]) await assert.rejects(drawn(style), /it draws 500 layers/);
  assert.ok((await drawn("lines")).length > 0);
});
