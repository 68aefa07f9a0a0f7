import assert from "node:assert/strict";
import { MOST_POINTS } from "../../../lib/editor/output_previews.ts";
import { Previews } from "../../../lib/editor/previews.ts";
import { denoHost } from "../../../lib/hosts/deno.ts";
import { levels, noise, normals, scatter, selectSlope, shade, slope } from "../../../mod.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { scratch } from "../../support/environment.ts";

const WORLD = { size: 65, cell: 10 };
const LAND = levels(noise({ wavelength: 200 }), { to: [0, 100] });

function outputOf(type, options, world, folder = "/") {
  const nodes = {
    hills: { type: "noise", options: { wavelength: 200 } },
    land: { type: "levels", input: "hills", options: { to: [0, 100] } },
    flat: { type: "select-slope", input: "land", options: { max: 25 } },
    out: { type, input: "land", options },
  };
  const document = { version: 1, world: { ...WORLD, ...world }, nodes };
  return new Previews(denoHost(), CATALOGUE, folder, 1)
    .output({ document, node: "out", detail: "full" });
}

const pointsOf = async (form) => new Float32Array(await form.get("points").arrayBuffer());
const rowsOf = (csv) =>
  new TextDecoder().decode(csv).trim().split("\n").slice(1).map((row) =>
    row.split(",").map(Number)
  );

Deno.test("an output's preview is its own picture, and saves nothing", async () => {
  using folder = scratch();
  const cases = [
    [shade, { azimuth: 90, shadows: true, seaLevel: 40 }],
    [slope, { measure: "aspect" }],
    [normals, { exaggeration: 3 }],
  ];
  for (const [node, options] of cases) {
    const form = await outputOf(
      node.definition.name,
      { ...options, file: "a.tif" },
      {},
      folder.at("."),
    );
    assert.deepEqual(await form.get("picture").bytes(), await node(LAND, { ...options, ...WORLD }));
  }
  const form = await outputOf("normals", { file: "a.png" }, { for: "unreal" }, folder.at("."));
  const directx = await normals(LAND, { green: "directx", ...WORLD });
  assert.deepEqual(await form.get("picture").bytes(), directx);
  assert.deepEqual([...Deno.readDirSync(folder.at("."))], []);
});

Deno.test("a scatter's preview has the file's points, in metres from the top left", async () => {
  const density = selectSlope(LAND, { max: 25 });
  // Unity's z runs north, and its terrain starts in the middle of the south-west cell.
  const places = [[undefined, ([x, y]) => [x, y]], ["unity", ([x, , z]) => [x + 5, 645 - z]]];
  for (const [engine, placeOf] of places) {
    const options = { file: "a.csv", spacing: 30, density: "flat" };
    const points = await pointsOf(await outputOf("scatter", options, { for: engine }));
    const rows = rowsOf(await scatter(LAND, { spacing: 30, density, for: engine, ...WORLD }));
    assert(rows.length > 20);
    const expected = rows.flatMap((row) => [...placeOf(row), row[5]]);
    assert.equal(points.length, expected.length);
    expected.forEach((value, k) => assert(Math.abs(points[k] - value) < 1e-3, `${engine} ${k}`));
  }
});

Deno.test("very many points are thinned evenly, and counted", async () => {
  const form = await outputOf("scatter", { file: "a.geojson", spacing: 1.1 });
  const points = await pointsOf(form), total = Number(form.get("total"));
  assert(total > MOST_POINTS);
  assert.equal(points.length / 3, Math.ceil(total / 2));
  const north = points.filter((y, k) => k % 3 === 1 && y < 325).length;
  assert(Math.abs(north / (points.length / 3) - 0.5) < 0.01);
});
