import assert from "node:assert/strict";
import { join } from "node:path";
import { contours, draw, read, ridges, UsageError } from "../../../mod.ts";
import { cli, DATA, lacks, run, scratch } from "../../support/environment.ts";
import { mapOf, randomFrom, roughMap } from "../../support/maps.ts";
import { greyOf, layersOf, lengthsOf } from "../../support/plots.ts";

const PLOTTED = ["lines", "stack", "trace", "flow"];
const HILL = mapOf(40, 20, (i, j) => 500 - Math.hypot(i - 14, j - 9) * 17, { cell: [50, 50] });

/** The text of a plot in a style, or of contours, and the figures of its report. */
async function plot(terrain, style, options) {
  let figures;
  const onReport = ({ steps }) => figures = steps.at(-1);
  const bytes = style === "contours"
    ? await contours(terrain, { threads: 1, ...options, onReport })
    : await draw(terrain, { threads: 1, style, ...options, onReport });
  return { svg: new TextDecoder().decode(bytes), bytes, figures };
}

async function assertLittleTravel(terrain, options) {
  for (const style of [...PLOTTED, "contours"]) {
    if (style === "contours" && options.seed) continue;
    const { svg, figures } = await plot(terrain, style, options);
    const { down, up } = lengthsOf(layersOf(svg).map(({ paths }) => paths));
    assert.ok(Math.abs(down - 1000 * figures.penDown) < 0.51, `${style}: ${down} mm down`);
    assert.ok(Math.abs(up - 1000 * figures.penUp) < 0.51, `${style}: ${up} mm up`);
    assert.ok(down > 3000 && up <= 0.15 * down, `${style}: ${up} mm up for ${down} mm down`);
  }
}

Deno.test("on ridges the pen is up for at most 15%, as the report says", () =>
  assertLittleTravel(ridges(), { paper: "a4", seed: 7, size: 256 }));

Deno.test("on Fuji too", { ignore: lacks("data") }, () =>
  assertLittleTravel(
    read(join(DATA, "heightmaps/terrainrgb-fuji-512.png"), { format: "terrain-rgb" }),
    { paper: "a4" },
  ));

Deno.test("no ink crosses the margin, and each pen has a layer of plain paths", async () => {
  const random = randomFrom(17), between = (low, high) => low + (high - low) * random();
  const shapes = [{ line: [[-500, 3], [500, 6]], width: 2 }, { point: [0.1, 8.9] }];
  for (let seed = 0; seed < 10; seed++) {
    const paper = [0, 1].map(() => +between(60, 140).toFixed(1)), margin = seed && between(0, 20);
    const pens = 1 + seed % 4, penWidth = +between(0.3, 1.5).toFixed(3);
    const { svg } = await plot(
      roughMap(14, 9, { seed, holes: seed % 2 * 0.05 }),
      [...PLOTTED, "contours"][seed % 5],
      { paper, margin, pens, penWidth, seed, ...seed % 3 && { shapes } },
    );
    assert.ok(
      svg.includes(`width="${paper[0]}mm" height="${paper[1]}mm" viewBox="0 0 ${paper.join(" ")}"`),
    );
    assert.doesNotMatch(svg, /<(rect|text|clipPath)|opacity|fill="(?!none)|<path (?!d="[^"]*"\/>)/);
    const layers = layersOf(svg);
    assert.deepEqual(layers.map(({ label }) => label), layers.map((_, n) => `${n + 1} pen`));
    assert.equal(new Set(layers.map(({ stroke }) => stroke)).size, pens);
    for (const { paths, width } of layers) {
      assert.ok(paths.length > 0 && width === penWidth, `seed ${seed}`);
      const room = (value, k) => Math.min(value, paper[k % 2] - value) - width / 2;
      assert.ok(paths.every((path) => path.every((value, k) => room(value, k) >= margin - 1e-9)));
    }
  }
});

Deno.test("more pens than layers all draw, and a fine pen draws a stack's lines once", async () => {
  const { svg } = await plot(HILL, "lines", { paper: "a6", layers: 2, pens: 5, sun: 0 });
  assert.deepEqual(layersOf(svg).map(({ paths }) => paths.length > 0), Array(5).fill(true));
  const [broad, fine] = await Promise.all(
    [0.4, 0.1].map((penWidth) => plot(HILL, "stack", { paper: "a3", layers: 5, penWidth })),
  );
  assert.ok(Math.abs(fine.figures.penDown / broad.figures.penDown - 1) < 0.02);
});

Deno.test("a broad pen gets fewer layers, unless they are asked for", async () => {
  const slope = mapOf(100, 100, (i) => i), options = { paper: [100, 100], margin: 0, penWidth: 1 };
  assert.equal((await plot(slope, "stack", options)).figures.paths, 20);
  assert.equal((await plot(slope, "stack", { ...options, layers: 30 })).figures.paths, 30);
});

Deno.test("listed colours are the pens, on paper that shows them all", async () => {
  for (const style of ["flow", "contours"]) {
    const coloursOf = async (palette, pens) => {
      const { svg } = await plot(HILL, style, { paper: "a6", palette, pens });
      return [/pagecolor="(.*?)"/.exec(svg)[1], ...layersOf(svg).map(({ stroke }) => stroke)].join(
        " ",
      );
    };
    assert.equal(await coloursOf("red,green,blue", 3), "#ffffff #ff0000 #008000 #0000ff");
    assert.equal(await coloursOf("white,red", 1), "#000000 #ffffff");
    assert.equal(await coloursOf("white,black", 2), "#a0a0a0 #ffffff #000000");
    assert.match(await coloursOf("black,", 2), /^#ffffff #000000 #(?!00|ff)(..)\1\1$/);
  }
});

Deno.test("the report tells what each pen draws, or why there is no line", async () => {
  const { svg, figures } = await plot(HILL, "contours", { paper: "a6", pens: 3, interval: 150 });
  assert.deepEqual(figures.penLevels, [[450, 450], [300, 300], [150, 150]]);
  const lengths = layersOf(svg).map(({ paths }) => Math.round(lengthsOf([paths]).down) / 1000);
  assert.deepEqual(figures.penLengths, lengths);
  const empty = await plot(HILL, "contours", { paper: "a6", interval: 900 });
  assert.match(empty.figures.notes.join(), /no level lies between the heights of 42.* and 500 m/);
});

Deno.test("a shape that shares the only pen is bolder than one with its own", async () => {
  const options = { paper: "a6", interval: 900, shapes: [{ line: [[100, 500], [1900, 500]] }] };
  const [shared, own] = await Promise.all(
    [1, 2].map((pens) => plot(HILL, "contours", { ...options, pens })),
  );
  assert.equal(Math.round(shared.figures.penDown / own.figures.penDown), 3);
});

Deno.test("a frame on the map's edge is plotted on all four sides", async () => {
  const random = randomFrom(3);
  for (let round = 0; round < 20; round++) {
    const cell = 1 + 90 * random(), penWidth = 0.1 + random(), [x, y] = [9 * cell, 7 * cell];
    const { svg, figures } = await plot(mapOf(9, 7, () => 0, { cell: [cell, cell] }), "contours", {
      paper: "a6",
      pens: 2,
      penWidth,
      shapes: [{ polygon: [[0, 0], [x, 0], [x, y], [0, y]] }],
    });
    const { down } = lengthsOf([layersOf(svg)[1].paths]);
    const laps = down / (2000 * (x + y) / figures.scale);
    assert.ok(laps > 0.99, `round ${round}: ${laps} of the frame`);
  }
});

Deno.test("the report tells of colours with no pen, and of shapes too wide for the pen", async () => {
  const options = { paper: "a6", interval: 900 }, line = [[100, 500], [1900, 500]];
  const notesOf = async (more) =>
    (await plot(HILL, "contours", { ...options, ...more })).figures.notes.join();
  const palette = ["black", "red"];
  assert.match(await notesOf({ palette }), /after the first 1 have no pen/);
  assert.doesNotMatch(await notesOf({ palette, pens: 2 }), /no pen/);
  assert.match(await notesOf({ shapes: [{ line, width: 200 }] }), /only 8 passes/);
  assert.doesNotMatch(await notesOf({ shapes: [{ line, width: 20 }] }), /passes/);
});

Deno.test("a sheet is the same however it is typed, and lies as suits the picture", async () => {
  const cases = [
    [{ paper: " A5" }, [210, 148]],
    [{ paper: "a5", orientation: "portrait" }, [148, 210]],
    [{ paper: "Letter" }, [279.4, 215.9]],
    [{ pens: 1 }, [297, 210]],
    [{ paper: "100x150", orientation: "landscape" }, [150, 100]],
    [{ paper: "4x6in" }, [101.6, 152.4]],
    ...["100 × 150 mm", "100mmX150mm", "10x15cm", "100,150"].map((
      paper,
    ) => [{ paper }, [100, 150]]),
  ];
  for (const [options, size] of cases) {
    const { figures } = await plot(HILL, "contours", { interval: 200, ...options });
    assert.deepEqual(figures.paper, size);
  }
  const tall = await plot(mapOf(3, 9, (i) => i), "contours", { paper: "a6" });
  assert.deepEqual(tall.figures.paper, [105, 148]);
  for (const [from, size] of [["south", [148, 105]], ["west", [105, 148]]]) {
    assert.deepEqual((await plot(HILL, "stack", { paper: "a6", from })).figures.paper, size);
  }
});

Deno.test("contours are to the report's scale, and index lines take the first of two pens", async () => {
  const cone = mapOf(81, 121, (i, j) => 610 - Math.hypot(20 * (i - 40), 10 * (j - 60)), {
    cell: [20, 10],
  });
  const { svg, figures } = await plot(cone, "contours", { paper: "a5", pens: 2, interval: 50 });
  const radii = layersOf(svg).map(({ paths }) =>
    paths.filter((path) => path[0] === path.at(-2) && path[1] === path.at(-1)).map((path) => {
      const all = path.flatMap((x, k) => k % 2 ? [] : Math.hypot(x - 105, path[k + 1] - 74));
      assert.ok(Math.max(...all) - Math.min(...all) < 0.3, "a ring is not round");
      return 10 * Math.round(all[0] * figures.scale / 1e4);
    }).sort((a, b) => a - b)
  );
  assert.deepEqual(radii, [[110, 360], [10, 60, 160, 210, 260, 310, 410, 460, 510, 560]]);
});

Deno.test("a PNG shows the SVG, on dark paper too, and a print keeps its margin", {
  ignore: lacks("rsvg"),
}, async () => {
  for (const style of ["stack", "cells"]) {
    const options = { paper: [100, 80], margin: 10, page: [500, 500], sun: 0.5, density: 0.3 };
    if (style === "stack") delete options.sun, delete options.density;
    const [svg, png] = await Promise.all(
      ["svg", "png"].map((format) => plot(HILL, style, { ...options, format })),
    );
    const chunk = new DataView(png.bytes.buffer, png.bytes.byteOffset);
    assert.ok(png.svg.includes("pHYs"));
    assert.deepEqual([chunk.getUint32(41), chunk.getUint32(45), chunk.getUint8(49)], [
      5000,
      5000,
      1,
    ]);
    const rendered = await run("rsvg-convert", ["-w", "500", "-h", "400"], { stdin: svg.bytes });
    const [ours, theirs] = await Promise.all([png.bytes, rendered.bytes].map(greyOf));
    const mean = ours.reduce((sum, value, k) => sum + Math.abs(value - theirs[k]), 0) / ours.length;
    assert.ok(mean < 2, `${style} differs by ${mean}`);
    const outside = (_, k) =>
      Math.abs(k % 500 - 249.5) > 200 || Math.abs((k / 500 | 0) - 199.5) > 150;
    for (const grey of [ours, theirs]) {
      assert.deepEqual([...new Set(grey.filter(outside))], [ours[0]]);
    }
  }
  const night = await plot(HILL, "lines", { paper: "a6", palette: "night", layers: 2 });
  const corner = await greyOf(
    (await run("rsvg-convert", ["-b", "white"], { stdin: night.bytes })).bytes,
  );
  assert.ok(corner[0] < 100, "light ink lies on white");
});

Deno.test("a saved plot gives the same file again", async () => {
  using folder = scratch();
  const cwd = folder.path, paper = "--paper 9x6CM --margin 0.4cm --pens 2";
  await cli(`--size 32 noise draw a.svg --style lines ${paper} --save g.json`, { cwd });
  const first = Deno.readTextFileSync(folder.at("a.svg"));
  Deno.removeSync(folder.at("a.svg"));
  const { code, stderr } = await cli("run g.json", { cwd });
  assert.equal(code, 0, stderr);
  assert.equal(Deno.readTextFileSync(folder.at("a.svg")), first);
  assert.match(Deno.readTextFileSync(folder.at("g.json")), /"margin": 4,[^]*"penWidth": 0.3/);
});

Deno.test("the usual margin is not saved, so it follows the paper", () => {
  assert.equal(draw.definition.settle({ paper: "a5", style: "lines" }).margin, undefined);
});

Deno.test("what cannot be plotted is refused", async () => {
  const cases = [
    ["fill", { paper: "a3", pens: 2 }, /a pen cannot fill the style fill/],
    ["curves", { penWidth: 1 }, /a pen cannot fill/],
    ["flow", { pens: 0, penWidth: 1 }, /pen-width needs a plot/],
    ["lines", { paper: "8.5x11" }, /paper must be .* 9x12in/],
    ["lines", { paper: "constructor" }, /paper must be/],
    ["lines", { paper: "a6", margin: 50 }, /leaves too little of 148 × 105 mm/],
    ["lines", { paper: "1000x30" }, /at most 32 times as long/],
    ["lines", { paper: "a6", shapes: [], shapeColour: "red" }, /a pen of its own/],
    ["contours", { paper: "a4", format: "geojson" }, /GeoJSON has no paper/],
    ["contours", { format: "png" }, /a PNG needs paper/],
    ["contours", { palette: "ink" }, /palette needs paper/],
  ];
  for (const [style, options, message] of cases) {
    await assert.rejects(
      plot(HILL, style, options),
      (error) => error instanceof UsageError && message.test(error.message),
    );
  }
  await assert.rejects(contours(HILL, "a.png"), /a PNG needs paper/);
});
