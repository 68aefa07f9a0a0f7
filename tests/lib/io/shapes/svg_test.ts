import assert from "node:assert/strict";
import { build, noise, read, selectShapes } from "../../../../mod.ts";
import { lacks, run } from "../../../support/environment.ts";
import { randomFrom } from "../../../support/maps.ts";
import { column, PLAIN, shapesIn } from "../../../support/shapes.ts";

const svg = (body, root = 'viewBox="0 0 1000 500"') =>
  `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" ${root}>${body}</svg>`;
const namesIn = async (text) => (await shapesIn(text)).features.map(({ name }) => name);

/** Paths with every command, under every kind of transform. */
function randomDrawing(seed) {
  const random = randomFrom(seed), about = (size) => (size * (2 * random() - 1)).toFixed(2);
  const some = (count, size = 25) => Array.from({ length: count }, () => about(size)).join(" ");
  const flag = () => Number(random() < 0.5);
  const steps = [
    () => `l${some(2)}h${some(1)}v${some(1)}`,
    () => `c${some(6)}s${some(4)}`,
    () => `q${some(4)}t${some(2)}`,
    () => `s${some(4)}T${some(2)}`,
    () =>
      `A${[1, 1].map(() => 1 + Math.abs(about(25)))} ${about(180)} ${flag()} ${flag()} ${some(2)}`,
    () => `a9 14 ${about(90)} ${flag()}${flag()}${some(2, 9)}`,
    () => `C${some(6)}Q${some(4)}L${some(2)}H${some(1)}V${some(1)}`,
  ];
  const subpath = (k) =>
    `M${some(2)}${[0, 1, 2].map((n) => steps[(seed + 3 * k + n) % 7]()).join("")}z`;
  return svg(
    `<g transform="translate(64,32) rotate(${about(180)} ${some(2, 5)})skewX(${about(20)})">
      <path transform="matrix(1 ${some(2, 0.3)} -1 ${some(2, 5)}), scale(.9) skewY(${about(20)})"
        fill-rule="${seed % 2 ? "evenodd" : "nonzero"}" d="${subpath(0)}${subpath(1)}"/></g>`,
    'viewBox="0 0 128 64" fill="#fff"',
  );
}

Deno.test("filled shapes cover what rsvg-convert paints", { ignore: lacks("rsvg") }, async () => {
  const drawings = [
    svg(
      `<circle cx="20%" cy="150" r="12%"/><ellipse cx="600" cy="100" rx="1.5in" ry="20mm"/>
      <rect x="50" y="320" width="300" height="150" rx="200"/><rect x="400" y="250" width="90" height="200" ry="30"/>
      <polygon points="550,250 950,260 700,490"/><polyline points="800,20 990,30 900,200"/>`,
      'viewBox="0 0 1000 500" fill="#fff"',
    ),
    svg(
      `<style>/* } */ .a, #b { display: none } rect.a { display: inline } @media print { g { display: none } } .c{fill-rule:evenodd}</style>
      <defs><path id="p" class="c" d="M0 0h30v30H0zM8 8h14v14H8z"/></defs>
      <symbol id="s" viewBox="5 5 10 10" preserveAspectRatio="xMaxYMid"><circle cx="10" cy="10" r="5"/></symbol>
      <use xlink:href="#p" x="10" y="5" transform="scale(1.5 1)"/><use href="#s" x="60" y="40" width="50" height="30"/>
      <circle class="a" r="90"/><circle id="b" r="90"/><rect class="a" x="-9" y="60" width="40" height="15"/>
      <g visibility="hidden"><circle r="90"/><circle visibility="visible" cx="50" cy="70" r="9"/></g>
      <svg x="75" y="0" width="30" height="20" viewBox="0 0 1 1" preserveAspectRatio="none"><path d="M0 0L1 0 .5 1z"/></svg>`,
      'width="20cm" height="100mm" viewBox="-10 -10 120 100" fill="#fff"',
    ),
    ...[1, 2, 3, 4, 5, 6, 7].map(randomDrawing),
  ];
  for (const [n, text] of drawings.entries()) {
    const { bytes, stderr } = await run("rsvg-convert", ["-w", "512", "-h", "256", "-b", "black"], {
      stdin: text,
    });
    assert.equal(stderr, "");
    const painted = (await build(read(bytes))).data;
    const shapes = new TextEncoder().encode(text);
    const { data } = await build(selectShapes(noise(), { shapes }), {
      size: [128, 64],
      threads: 1,
    });
    let area = 0, worst = 0;
    data.forEach((share, k) => {
      let sum = 0;
      for (let m = 0; m < 16; m++) {
        sum += painted[(4 * (k >> 7) + (m >> 2)) * 512 + 4 * (k & 127) + (m & 3)];
      }
      area += share, worst = Math.max(worst, Math.abs(share - sum / 16));
    });
    assert.ok(area > 150 && worst < 0.1, `drawing ${n}: area ${area}, off by ${worst}`);
  }
});

Deno.test("curves are followed closely, and alike at any resolution", async () => {
  const text = svg(
    '<circle cx="500" cy="250" r="200"/><path fill="none" d="M0 0Q500 0 1000 500"/>',
  );
  const { features } = await shapesIn(text),
    [[ring], [curve]] = features.map(({ points }) => points);
  const middles = (points) =>
    points.slice(1).map(([x, y], k) => [(x + points[k][0]) / 2, (y + points[k][1]) / 2]);
  const slack = 1000 / 2 ** 17;
  assert.ok(
    [...ring, ...middles(ring)].every(([x, y]) =>
      Math.abs(Math.hypot(x - 500, y - 250) - 200) < slack
    ),
  );
  assert.ok(middles(curve).every(([x, y]) => Math.abs(y - x * x / 2000) < slack));
  assert.deepEqual(
    (await shapesIn(text, { width: 4000, height: 2000, cell: [0.25, 0.25] })).features,
    features,
  );
  const stretched = await shapesIn(svg('<path d="M0 0L050 010"/>', 'width="100" height="100"'));
  assert.deepEqual(stretched.features[0].points, [[[0, 0], [500, 50]]]);
  assert.match(stretched.notes.join(), /stretched the page .* 1:1, over the map, which is 2:1/);
});

Deno.test("what is closed or only filled is a polygon, and the rest are lines", async () => {
  for (
    const [body, kinds] of [
      ['<path d="M1 1h9v9"/><line x2="5"/><polyline points="1,1 5,5 9,1"/>', "line line line"],
      ['<path fill="red" stroke="red" d="M1 1h9v9"/>', "line"],
      ['<path fill="red" d="M1 1h9v9"/>', "polygon"],
      [
        '<path fill="none" stroke="red" d="M1 1h9v9z"/><path d="M.1 .1l.2 9 9 .1L.1 .1"/>',
        "polygon polygon",
      ],
      ['<path d="M1 1h9v9zl5 5M7 7M3 3z"/><path d="M1 1h5z"/>', "polygon line point line"],
    ]
  ) {
    assert.equal(
      (await shapesIn(svg(body))).features.map(({ kind }) => kind).join(" "),
      kinds,
      body,
    );
  }
  const { features: [road, hill] } = await shapesIn(svg(
    `<g data-width="6 m" data-smooth="true"><path data-height="10, 30" d="M0 0Q50 0 50 50"/></g>
    <rect width="5" height="5" data-height="-2"><title> Pit </title></rect>`,
  ));
  assert.deepEqual([road.width, road.smooth, column(road, 3).filter(Boolean)], [6, true, [10, 30]]);
  assert.deepEqual([hill.label, hill.width, hill.height], [
    'rect 1 ("Pit") of the data',
    undefined,
    -2,
  ]);
});

Deno.test("what drawing programs add is left out", async () => {
  const inkscape = svg(
    `<sodipodi:namedview/><defs><marker><path d="M0 0h1"/></marker></defs><image xlink:href="map.png"/>
    <g inkscape:groupmode="layer" style="display:none"><path d="M0 0h9"/></g>
    <g inkscape:label="Layer 1"><path id="path1" inkscape:label="Ridge" style="fill:none;stroke:#000" d="m 1,1 9,9"/></g>`,
    'width="200mm" height="100mm" viewBox="0 0 200 100"',
  );
  const illustrator =
    `<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY ns_ai "ai">]>` + svg(
      `<style type="text/css"><![CDATA[.st0{display:none;}]]></style><switch>
    <foreignObject requiredExtensions="&ns_ai;"/><g><g class="st0"><path d="M0 0h9"/></g>
    <path id="Ridge-2" data-name="Ridge" d="M1,1l9,9"/></g></switch><i:pgf>AAAA</i:pgf>`,
      'xmlns:i="&ns_ai;" x="0px" y="0px" viewBox="0 0 200 100" style="enable-background:new 0 0 200 100;"',
    );
  const figma = svg(
    `<g clip-path="url(#c)"><rect width="200" height="100" fill="white"/><path id="Ridge" d="M1 1L9 9" stroke="black"/></g>
    <defs><clipPath id="c"><rect width="200" height="100" fill="white"/></clipPath></defs>`,
    'width="200" height="100" viewBox="0 0 200 100" fill="none"',
  );
  const affinity = svg(
    `<rect id="Artboard1" x="0" y="0" width="150" height="100" style="fill:none;"/>
    <path id="Ridge1" serif:id="Ridge" d="M1,1L9,9" style="fill:none;stroke:black;"/>`,
    'width="100%" height="100%" viewBox="0 0 200 100" style="fill-rule:evenodd;clip-rule:evenodd;"',
  );
  for (const text of [inkscape, illustrator, figma, affinity]) {
    assert.deepEqual(await namesIn(text), ["Ridge"]);
  }
  assert.deepEqual((await shapesIn(figma)).notes, [
    "left out rect 1 of the data, as a background or an unpainted frame",
  ]);
  assert.deepEqual(await namesIn(svg('<rect id="all" width="100%" height="100%"/>')), ["all"]);
  const { notes } = await shapesIn(svg('<text>A</text><path mask="url(#m)" d="M1 1h9"/>'));
  assert.match(notes.join(), /left out text 1.*path 1 of the data is taken whole/);
});

Deno.test("a faulty or boundless drawing is refused by name", async () => {
  const copies = Array.from(
    { length: 9 },
    (_, n) => `<g id="g${n + 1}">${`<use href="#g${n}"/>`.repeat(10)}</g>`,
  );
  for (
    const [text, message] of [
      [
        svg('<path id="a" d="M1 1L5"/>'),
        /path 1 \("a"\) of the data has points that cannot be read/,
      ],
      [svg('<polygon points="1,1 2,2 3"/>'), /polygon 1 of the data has points that cannot/],
      [svg('<path d="L5 5"/>'), /path 1 .* does not start with M/],
      [svg('<path d="M0 0L1e999 5"/>'), /path 1 .* million pages away/],
      [
        svg('<g transform="spin(3)"><path d="M0 0h1"/></g>'),
        /g 1 .* transform that cannot be read/,
      ],
      [svg('<circle r="big"/>'), /circle 1 .* "big" where a length/],
      [svg('<path data-width="1 2 3" d="M0 0h1"/>'), /path 1 .* 3 widths for 2 points/],
      [svg('<use href="other.svg#a"/>'), /use 1 .* other files are not read/],
      [svg('<g id="a"><use href="#a"/></g>'), /is a copy of itself/],
      [svg(`<path id="g0" d="M0 0h1"/>${copies.join("")}`), /past the limit of 2,000,000 elements/],
      [svg("<style>g > path { display: none }</style>"), /CSS selector "g > path"/],
      [svg('<path d="M0 0h1"/>', ""), /has no page/],
      [svg("<defs><path d='M0 0h1'/></defs>"), /has no shapes/],
    ]
  ) await assert.rejects(shapesIn(text, PLAIN), message);
  const entity = `<!DOCTYPE svg [<!ENTITY e "other">]>${svg('<path id="&e;" d="M0 0h1"/>')}`;
  assert.deepEqual(await namesIn(entity), ["&e;"]);
});
