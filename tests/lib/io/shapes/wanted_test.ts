import assert from "node:assert/strict";
import { quote } from "../../../../lib/core/text.ts";
import {
  build,
  clip,
  constant,
  contours,
  flatten,
  road,
  selectShapes,
  tileable,
  warp,
} from "../../../../mod.ts";
import { scratch } from "../../../support/environment.ts";
import { shapesIn } from "../../../support/shapes.ts";

const WORLD = { size: 32, height: 200 };
const RING = [[4, 4], [20, 4], [20, 20], [4, 4]], OTHER = RING.map(([x, y]) => [y, x + 8]);
const polygon = (properties, ring = RING) => (
  { type: "Feature", properties, geometry: { type: "Polygon", coordinates: [ring] } }
);
const maskOf = async (shapes) => (await build(selectShapes(constant(), { shapes }), WORLD)).data;

async function notesOf(terrain) {
  const notes = [];
  await build(terrain, {
    ...WORLD,
    onReport: ({ steps }) => notes.push(...steps.flatMap((step) => step.notes)),
  });
  return notes.join("; ");
}

Deno.test("a name after # picks a layer or a shape, unless the file is so named", async () => {
  using folder = scratch();
  const svg = `<svg viewBox="0 0 32 32"><g inkscape:label="Mesa #1" id="top"><g>` +
    `<polygon id="a" points="${RING}"/></g></g><polygon id="b" points="${OTHER}"/></svg>`;
  const features = [polygon({ name: "a" }), polygon({ layer: "b" }, OTHER)];
  const track = (name, ring) =>
    `<rte><name>${name}</name>${
      ring.map(([x, y]) => `<rtept lon="${x}" lat="${y}"/>`).join("")
    }</rte>`;
  const files = {
    "m.svg": svg,
    "m#2.geojson": JSON.stringify({ type: "FeatureCollection", features }),
    "m.gpx": `<gpx>${track("a", RING)}${track("b", OTHER)}</gpx>`,
    "m.svg#b": JSON.stringify([{ polygon: RING }]),
  };
  for (const name in files) Deno.writeTextFileSync(folder.at(name), files[name]);
  const wanted = await maskOf([{ polygon: RING }]);
  for (const name of ["m.svg#Mesa #1", "m.svg#top", "m.svg#a", "m#2.geojson#a", "m.svg#b"]) {
    assert.deepEqual(await maskOf(folder.at(name)), wanted, name);
  }
  assert.deepEqual(await maskOf(folder.at("m#2.geojson#b")), await maskOf([{ polygon: OTHER }]));
  assert.deepEqual(await maskOf(folder.at("m.gpx#b")), await maskOf([{ line: OTHER }]));
  await assert.rejects(
    maskOf(folder.at("m.svg#Oasis")),
    /named "Oasis"; it has "Mesa #1", "top", "a" and "b"/,
  );
  await assert.rejects(
    contours(constant(), folder.at("m.svg"), { ...WORLD, shapes: folder.at("m.svg#a") }),
  );
  assert.equal(Deno.readTextFileSync(folder.at("m.svg")), svg);
});

Deno.test("a building's height is no elevation, and one far from the ground is told of", async () => {
  const barn = await shapesIn(polygon({ building: "yes", height: "9" }));
  assert.equal(barn.features[0].height, undefined);
  assert.match(barn.notes[0], /left out the height .* "building"/);
  const meant = await shapesIn(polygon({ building: "yes", height: 9, "drumlin:height": 265 }));
  assert.equal(meant.features[0].height, 265);
  const notes = (height) => notesOf(flatten(constant(), { shapes: polygon({ height }) }));
  assert.match(await notes(9), /has a height of 9 m, which is 91 m from the ground/);
  assert.doesNotMatch(await notes(95), /from the ground/);
});

Deno.test("a size that a step has no use for may be anything", async () => {
  assert.deepEqual(await maskOf(polygon({ height: "tall" })), await maskOf(polygon({})));
  const clipped = clip(constant(), { shapes: polygon({ width: "narrow" }) });
  assert.doesNotMatch(await notesOf(clipped), /only holes/);
  const apart = [{ polygon: [[24, 24], [30, 24], [30, 30]] }];
  assert.match(await notesOf(clip(clipped, { shapes: apart })), /only holes/);
});

Deno.test("a road is not selected where it was before the ground moved", async () => {
  const built = road(constant(), { shapes: [{ line: [[2, 9], [30, 9]] }] });
  for (const move of [warp, tileable]) {
    await assert.rejects(build(selectShapes(move(built), { built: "road" }), WORLD), /has moved/);
  }
});

Deno.test("contours draw shapes on their page, with names as text", async () => {
  const shapes = [{ line: [[4, 8], [16, 8]] }, { point: [16, 16], name: "<hut>" }];
  const svg = new TextDecoder().decode(await contours(constant(), { ...WORLD, shapes }));
  assert.match(svg, /stroke="#d7261e"[^>]* d="M128 256l384 0"/);
  assert.match(svg, />&#60;hut&#62;<\/text>\n<\/g>\n<\/g>\n<\/svg>/);
  await assert.rejects(contours(constant(), { shapes, format: "geojson" }), /only on an SVG/);
});

Deno.test("a quoted name cannot reorder a message", () => {
  assert.equal(quote("a\u202eb\x9b"), '"a\\u202eb\\u009b"');
});
