import assert from "node:assert/strict";
import {
  albedo,
  build,
  constant,
  levels,
  mesh,
  noise,
  raise,
  runGraph,
  shade,
  smooth,
} from "../../../mod.ts";
import { parse } from "../../../lib/cli/parse.ts";
import { checkFields } from "../../../lib/core/options/option.ts";
import { Terrain } from "../../../lib/core/terrain.ts";
import { oneLiner } from "../../../lib/editor/one_liner.ts";
import { documentOf } from "../../../lib/graph/save.ts";
import { graphOf } from "../../../lib/graph/load.ts";
import { PRESETS } from "../../../lib/render/albedo/presets.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { scratch } from "../../support/environment.ts";
import { assertClose, mapOf, placed, roughMap } from "../../support/maps.ts";
import { readGlb } from "./mesh/inspect.ts";
import { pixelsOf } from "./pixels.ts";

const paint = async (map, options = {}) => pixelsOf(await albedo(map, options));

/** The mean colour of a column. */
function column({ at, height }, x) {
  const pixels = Array.from({ length: height }, (_, y) => at(x, y));
  return [0, 1, 2].map((c) => pixels.reduce((sum, pixel) => sum + pixel[c], 0) / height);
}

/** The temperate material that has the colour nearest to this one. */
function materialOf(rgb) {
  const { plants, rock, scree, sand, bed, snow } = PRESETS.temperate;
  const between = (a, b) => [16, 8, 0].map((bits) => ((a >> bits & 255) + (b >> bits & 255)) / 2);
  return Object.entries({ plants, rock, scree, sand, bed, snow }).flatMap(([name, colours]) =>
    [colours].flat().flatMap((a, _, all) =>
      all.map((b) => [Math.hypot(...between(a, b).map((one, c) => one - rgb[c])), name])
    )
  ).sort((a, b) => a[0] - b[0])[0][1];
}

/** From the west: a sea, a beach, a plain, a slope, a cliff and a plateau. */
function coast(i) {
  const parts = [[0, 30, 0.3], [30, 100, 0.1], [100, 115, 1.8], [115, 130, 12]];
  return parts.reduce(
    (sum, [from, to, rise]) => sum + rise * Math.min(Math.max(i - from, 0), to - from),
    -8,
  );
}
const COAST = mapOf(180, 24, coast, { cell: 4 });

const snowOf = ({ data, channels }) =>
  data.filter((_, k) => k % channels === 2 && data[k] > 180).length * channels / data.length;
const cone = (top, cell) =>
  mapOf(48, 48, (i, j) => 1 + top * (1 - Math.hypot(i - 24, j - 24) / 35), { cell });

Deno.test("a coast has its bed, sand, grass, scree, rock and snow in their places", async () => {
  const picture = await paint(COAST, { seaLevel: 0, snowLine: 170 });
  const found = [2, 30, 75, 113, 119, 160].map((x) => materialOf(column(picture, x)));
  assert.deepEqual(found, ["bed", "sand", "plants", "scree", "rock", "snow"]);
  // The same slope with no cliff above it has no scree.
  const gentle = await paint(mapOf(180, 24, (i) => coast(Math.min(i, 115)), { cell: 4 }));
  assert.equal(materialOf(column(gentle, 113)), "plants");
});

Deno.test("water is the same as a level or a surface, and a sea at 0 m is found", async () => {
  const byLevel = await albedo(COAST, { seaLevel: 0 });
  const water = mapOf(180, 24, (i) => coast(i) <= 0 ? 0 : NaN, { cell: 4 });
  assert.deepEqual(await albedo(COAST, { water }), byLevel);
  assert.deepEqual(await albedo(COAST), byLevel);
  assert.equal(materialOf(column(await paint(COAST, { seaLevel: -100 }), 10)), "plants");
});

Deno.test("snow lies on mountains and not on hills, and by latitude on a placed map", async () => {
  assert.equal(snowOf(await paint(cone(60, 8))), 0);
  assert.equal(snowOf(await paint(noise(), { size: 48, cell: 8, height: 60 })), 0);
  assert.equal(snowOf(await paint(noise({ wavelength: 100 }), { size: 50, cell: 6 })), 0);
  const mountain = cone(2000, 200), share = snowOf(await paint(mountain));
  assert.ok(share > 0.02 && share < 0.2, `${share}`);
  assert.ok(snowOf(await paint(mountain, { snowLine: 600 })) > 0.5);
  const north = (metres) => paint(placed(mountain, [5e5, 200, 0, metres, 0, -200], 32633));
  assert.equal(snowOf(await north(1e6)), 0);
  assert.ok(snowOf(await north(7.8e6)) > 0.3);
});

Deno.test("a snow line is ragged, and valleys are greener than ridges", async () => {
  const ramp = await paint(mapOf(96, 96, (i) => 5 * i, { cell: 20 }), { snowLine: 240 });
  const edges = Array.from({ length: 96 }, (_, y) => {
    return Array.from({ length: 96 }, (_, x) => ramp.at(x, y)[2]).findIndex((blue) => blue > 170);
  });
  assert.ok(Math.max(...edges) - Math.min(...edges) >= 5, `${edges}`);
  const folds = await paint(
    mapOf(65, 48, (i, j) => 20 + Math.abs(i % 32 - 16) + j / 4, { cell: 5 }),
  );
  assert.ok(column(folds, 16)[0] < column(folds, 32)[0] - 25);
});

Deno.test("relative heights get the colours that they would in metres", async () => {
  const relative = await build(noise(), { size: 40, cell: 10 });
  const metres = mapOf(40, 40, (i, j) => 256 * relative.data[40 * j + i], { cell: 10 });
  const ours = await paint(relative, { height: 256, seaLevel: 0.375, snowLine: 170 });
  assertClose(ours.data, (await paint(metres, { seaLevel: 96, snowLine: 170 })).data, 1);
});

Deno.test("tiles are cut from the whole, and holes are clear, in every preset", async () => {
  const map = roughMap(37, 29, { holes: 0.05, cell: 30 }), seen = new Set();
  const water = mapOf(37, 29, (i) => i < 9 ? map.range[1] : NaN, { cell: 30 });
  for (const preset of Object.keys(PRESETS)) {
    using folder = scratch();
    const options = { preset, water, layer: [noise()], colours: "red/blue" };
    const whole = await paint(map, options);
    seen.add(`${whole.data}`);
    map.data.forEach((height, k) => assert.equal(whole.data[4 * k + 3], isNaN(height) ? 0 : 255));
    await albedo(map, folder.at("{x}_{y}.png"), { ...options, tileSize: 20 });
    for (const [x, y] of [[0, 0], [1, 0], [0, 1], [1, 1]]) {
      const { width, height, at } = pixelsOf(Deno.readFileSync(folder.at(`${x}_${y}.png`)));
      for (let k = 0; k < width * height; k++) {
        const i = k % width, j = Math.floor(k / width);
        assert.deepEqual(at(i, j), whole.at(20 * x + i, 20 * y + j));
      }
    }
  }
  assert.equal(seen.size, 6);
});

Deno.test("layers cover or share a cell, and leave the preset's other cells alone", async () => {
  const weights = (...row) => mapOf(5, 1, (i) => row[i], { range: [0, 1] });
  const map = mapOf(5, 1, () => 7), layer = [weights(0, 1, 1, 0.5, NaN), weights(0, 0, 0.5, 0, 1)];
  const row = async (options) => [...(await paint(map, options)).data];
  const own = { layer, colours: "rgb(240, 0, 0),#0000f0" },
    [red, blue] = [[240, 0, 0], [0, 0, 240]];
  const under = await row({}), half = under.slice(9, 12).map((one, c) => (one + red[c]) / 2);
  const cases = [
    [{}, [under.slice(0, 3), red, [120, 0, 120], half, blue]],
    [{ mode: "share" }, [under.slice(0, 3), red, [160, 0, 80], half, blue]],
    [{ preset: "none" }, [red, red, [120, 0, 120], red, blue]],
    [{ preset: "none", mode: "share" }, [red, red, [160, 0, 80], red, blue]],
  ];
  for (const [options, expected] of cases) {
    assertClose(await row({ ...own, ...options }), expected.flat(), 0.75);
  }
  const { data } = await paint(COAST, { preset: "none", layer: [COAST], colours: ["#f00/#00f"] });
  const reds = data.filter((_, k) => k % 3 === 0);
  assert.ok(Math.min(...reds) < 50 && Math.max(...reds) > 200);
  assertClose(reds.map((one) => 255 - one), reds.map((_, k) => data[3 * k + 2]), 1);
});

Deno.test("albedo says what is wrong with its options", async () => {
  const layer = [COAST];
  for (
    const [options, message] of [
      [{ layer }, /one entry for each layer, got 0 for 1 layer/],
      [{ layer, colours: "red,blue" }, /got 2 for 1 layer/],
      [{ layer, colours: "gren" }, /colours must hold CSS colours, got "gren".*green/],
      [{ layer, colours: "/" }, /colours must be/],
      [{ preset: "none" }, /at least one layer/],
      [{ preset: "none", layer, colours: "red", snowLine: 5 }, /no snow-line/],
    ]
  ) await assert.rejects(albedo(COAST, options), message);
  await assert.rejects(albedo(COAST, "a.jpg"), /png/i);
  await assert.rejects(shade(COAST, { albedo: { preset: "dessert" } }), /albedo.preset.*desert/);
});

Deno.test("a wearer has the colours of the step before it, saved or typed again", async () => {
  using folder = scratch();
  const words = "--size 24 noise albedo first.png albedo a.png --preset desert --sea-level 0.62 " +
    "--layer [ select-slope --min 20 ] --colours red write h.png mesh m.glb --albedo";
  const { task: { nodes }, world } = await parse(words.split(" "), CATALOGUE);
  const document = JSON.parse(JSON.stringify(documentOf({ world, nodes }, Deno.cwd())));
  Deno.writeTextFileSync(folder.at("g.json"), JSON.stringify(document));
  await runGraph(folder.at("g.json"));
  const glb = readGlb(Deno.readFileSync(folder.at("m.glb")));
  assert.deepEqual(pixelsOf(glb.png).data, pixelsOf(Deno.readFileSync(folder.at("a.png"))).data);
  assert.deepEqual(glb.json.meshes.map(({ name }) => name), ["Terrain", "Water"]);

  const command = () => oneLiner(graphOf(document, folder.path, CATALOGUE), CATALOGUE);
  assert.match((await command()).join(" "), /--preset desert.* mesh .*--albedo/);
  // In a command it would wear the desert, which this graph's mesh does not.
  document.nodes.mesh.input = "noise";
  assert.equal(await command(), undefined);

  const look = { preset: "alpine", layer: [COAST], colours: "red" };
  const worn = readGlb(await mesh(COAST, { albedo: look, seaLevel: 3 })).png;
  assert.deepEqual(pixelsOf(worn).data, (await paint(COAST, { ...look, seaLevel: 3 })).data);
});

Deno.test("sand goes by the width of the water beside it", async () => {
  // The metres of sand east of water that ends at 400 m, on a bank of 1 in 100.
  async function sandBeside(width) {
    const isWet = (i) => i < 400 && i >= 400 - width;
    const map = mapOf(520, 12, (i) => isWet(i) ? 4 : 5.01 + Math.abs(i - 400) / 100, { cell: 1 });
    map.data[0] = 90;
    const water = mapOf(520, 12, (i) => isWet(i) ? 5 : NaN, { cell: 1 });
    const [wet, dry] = [await paint(map, { water }), await paint(map, { seaLevel: -9 })];
    return Array.from({ length: 120 }, (_, i) => column(wet, 400 + i)[2] - column(dry, 400 + i)[2])
      .filter((bluer) => bluer > 15).length;
  }
  const found = [await sandBeside(2), await sandBeside(20), await sandBeside(380)];
  assert.ok(found[0] === 0 && found[1] >= 1 && found[1] <= 4 && found[2] > 25, `${found}`);
});

Deno.test("level ground is a sea in a file, and land from a generator", async () => {
  const world = { size: 40, cell: 5 }, shapes = [{ point: [100, 100], height: 20, width: 80 }];
  const arena = raise(constant(), { shapes }), built = await build(arena, world);
  const floor = built.data[0];
  const metres = levels(arena, { from: [floor, floor + 1], to: [0, 100] });
  for (const map of [arena, metres]) {
    assert.equal(materialOf(column(await paint(map, world), 0)), "plants");
  }
  assert.match(materialOf(column(await paint(built), 0)), /bed|sand/);
});

Deno.test("each part of a world map has the snow line of its latitude", async () => {
  const plateau = mapOf(36, 18, (i) => 1500 + i);
  const { at } = await paint(placed(plateau, [-180, 10, 0, 90, 0, -10], 4326));
  const snowy = [1, 4, 9, 12, 14, 16].map((y) => materialOf(at(18, y)) === "snow");
  assert.deepEqual(snowy, [true, false, false, false, true, true]);
});

Deno.test("a wearer takes an albedo from before a change, but not what lay on that ground", async () => {
  using folder = scratch();
  const size = 16;
  const before = (options) =>
    new Terrain(
      albedo.definition,
      checkFields(albedo.definition.options, { ...options, file: folder.at("a.png") }),
      noise(),
    );
  const look = { preset: "desert", seaLevel: 0.4 }, wear = { albedo: true, size };
  assert.deepEqual(
    await shade(smooth(before(look)), wear),
    await shade(smooth(noise()), { albedo: look, size }),
  );
  const water = constant();
  assert.deepEqual(
    await shade(smooth(before({ water: noise() })), { ...wear, water }),
    await shade(smooth(noise()), { ...wear, water }),
  );
  for (
    const [ground, message] of [
      [smooth(before({ layer: [noise()], colours: "red" })), /layers belong .* before smooth/],
      [smooth(before({ water })), /its own --water/],
      [smooth(levels(before(look), { to: [0, 500] })), /its own --sea-level/],
    ]
  ) await assert.rejects(async () => await shade(ground, wear), message);
});
