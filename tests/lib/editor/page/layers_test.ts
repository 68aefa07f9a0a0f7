import assert from "node:assert/strict";
import { describeCatalogue } from "../../../../lib/editor/catalogue.ts";
import { useCatalogue } from "../../../../lib/editor/page/nodes.ts";
import { layersOf } from "../../../../lib/editor/page/stage/layers.ts";
import { build, levels, noise, selectHeight } from "../../../../mod.ts";
import { CATALOGUE, FAMILIES } from "../../../../nodes/catalogue.ts";
import { openEditor } from "../../../support/browser.ts";
import { lacks } from "../../../support/environment.ts";
import { hills, until, userOf } from "../../../support/page.ts";
import { stageOf } from "../../../support/stage.ts";

const node = (type, input, options = {}) => ({ type, input, options });

/** A surface at 45 m. It has no `sea-level`, so only a wire tells of it. */
const POND = node("levels", "hills", { to: [45, 45.001] });

const NODES = {
  sea: node("water", "land", { seaLevel: 45, noRivers: true }),
  high: node("select-height", "land", { min: 60, falloff: 20 }),
  low: node("invert", "high"),
  ramp: node("gradient"),
  soft: node("blur", "land", { mask: "ramp" }),
  lifted: node("levels", "land", { to: [3000, 3100] }),
  look: node("shade", "land", { file: "look.png" }),
  bumps: node("normals", "land", { file: "bumps.png" }),
  paint: node("albedo", "land", { file: "paint.png", water: "sea" }),
  trees: node("scatter", "land", { file: "trees.csv", spacing: 40, water: "sea" }),
};

Deno.test("a node's layers follow from the graph", () => {
  const catalogue = JSON.parse(JSON.stringify(describeCatalogue(FAMILIES, CATALOGUE)));
  useCatalogue(catalogue);
  const document = hills({
    ...NODES,
    both: node("blend", "low", { with: "high" }),
    scaled: node("blend", "high", { with: "land" }),
    plateau: node("levels", "high", { to: [0, 50] }),
    worn: node("shade", "paint", { albedo: true }),
    loop: node("blur", "loop"),
  });
  const of = (name) => layersOf(document, name);
  assert.deepEqual(of("land").sea, { level: 45, from: "sea" });
  assert.deepEqual(of("soft").sea, undefined);
  for (const name of ["hills", "lifted", "look"]) assert.equal(of(name).sea, undefined, name);
  for (const name of ["high", "low", "both", "ramp"]) {
    assert.deepEqual([of(name).ground, of(name).weights.name], ["land", name]);
  }
  for (const name of ["scaled", "plateau", "loop"]) assert.equal(of(name).ground, name);
  assert.equal(of("trees").picture.node, "paint");
  assert.deepEqual(of("worn").water, { node: "paint", port: "water" });
});

Deno.test("the stage shows what lies on the ground", { ignore: lacks("chromium") }, async (t) => {
  await using editor = await openEditor(hills(NODES, { mode: "2d", node: "land" }));
  const { page } = editor, user = userOf(editor), stage = stageOf(page);
  const world = { size: 64, cell: 10 },
    terrain = levels(noise({ wavelength: 200 }), { to: [0, 100] });
  const { data: heights } = await build(terrain, world);
  const [lowest, highest] = [Math.min, Math.max].map((of) => heights.indexOf(of(...heights)));
  const caption = () => page.locator(".stage-caption").textContent();
  async function select(name) {
    const before = await stage.pictures();
    await user.box(name).focus();
    await page.keyboard.press("f");
    await user.box(name).click();
    await until(async () => await stage.pictures() > before);
    await stage.settled();
  }
  async function pointOf(cell) {
    const { width, height } = await stage.surface.boundingBox();
    const pixels = 0.96 * Math.min(width, height) / 64;
    return [width / 2 + (cell % 64 - 31.5) * pixels, height / 2 + ((cell >> 6) - 31.5) * pixels];
  }
  const colourAt = async (cell, side = "after") =>
    await page.locator(`.stage-${side}`).evaluate(
      (canvas, [x, y]) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data],
      await pointOf(cell),
    );
  const isBlue = ([red, , blue, alpha]) => blue > red + 40 && alpha === 255;
  const isPink = ([red, green]) => red > 1.5 * green;
  await stage.settled();

  await t.step("the sea of a later node, and water on its ground", async () => {
    assert.equal(await caption(), "Sea at 45 m, as in sea");
    assert(isBlue(await colourAt(lowest)));
    await select("sea");
    assert(isBlue(await colourAt(lowest)));
    const [, , bed, depth] = await stage.read(await pointOf(lowest));
    assert(Math.abs(bed - heights[lowest]) < 0.01 && Math.abs(bed + depth - 45) < 0.02);
    assert(Math.abs((await stage.read(await pointOf(highest)))[2] - heights[highest]) < 0.01);
  });

  await t.step("a selector and a mask are tints, with their weights in the readout", async () => {
    const { data } = await build(selectHeight(terrain, { min: 60, falloff: 20 }), world);
    const cell = data.findIndex((weight) => weight > 0.2 && weight < 0.4);
    await select("low");
    const [, , height, weight] = await stage.read(await pointOf(cell));
    assert(Math.abs(height - heights[cell]) < 0.01 && Math.abs(weight - 1 + data[cell]) < 0.01);
    assert(isPink(await colourAt(lowest)) && !isPink(await colourAt(highest)));
    await select("soft");
    await stage.button("Mask").click();
    await until(caption, "Pink: ramp, on soft");
    await stage.button("Mask").click();
  });

  await t.step("each side of a split has a palette that suits it", async () => {
    await select("lifted");
    await stage.button("Split").click();
    await page.waitForSelector(".is-split");
    await stage.settled();
    const [before, after] = [await colourAt(highest, "before"), await colourAt(highest)];
    assert(before.every((value, n) => Math.abs(value - after[n]) < 40), `${before} and ${after}`);
    await stage.button("Split").click();
    await stage.settled();
  });

  await t.step("an output wears its own picture", async () => {
    await select("look");
    const pictures = new Set([await stage.picture()]);
    for (const [name, value] of [["azimuth", "90"], ["altitude", "20"], ["exaggeration", "3"]]) {
      await user.enter(name, value);
      await until(async () => !pictures.has(await stage.picture()));
      pictures.add(await stage.picture());
    }
    await select("bumps");
    const [red, green, blue] = await colourAt(highest);
    assert(Math.abs(red - 128) < 30 && Math.abs(green - 128) < 30 && blue > 240);
    await select("paint");
    assert(isBlue(await colourAt(lowest)));
    const lit = await stage.picture();
    await stage.element.getByLabel("Sun direction").fill("100");
    await until(async () => await stage.picture() !== lit);
  });

  await t.step("points are drawn and counted, in 2D and 3D", async () => {
    await select("trees");
    assert.match(await caption(), /^\d\d+ points$/);
    const dark = () =>
      page.locator(".stage-after").evaluate((canvas) => {
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((red, k) =>
          k % 4 === 0 && red < 30 && data[k + 1] > 1.8 * red && data[k + 2] < 60 && data[k + 3]
        ).length;
      });
    assert(await dark() > 1000);
    await stage.button("3D").click();
    await stage.settled();
    await until(async () => await dark() > 100);
    await stage.button("2D").click();
  });

  await t.step("the brush smooths the ground under water or a mask", async () => {
    await stage.button("Brush").click();
    for (const name of ["sea", "low"]) {
      await select(name);
      await stage.drag(await pointOf(1300), await pointOf(1310));
    }
    await stage.button("Brush").click();
    const { nodes, view } = await user.save(), { input, options } = nodes["smooth-brush"];
    assert.deepEqual([input, options.strokes.length, view.node], ["land", 2, "low"]);
    assert.deepEqual([nodes.sea.input, nodes.trees.options.water], ["smooth-brush", "sea"]);
  });

  await t.step("both sides of a split have the output's water", async () => {
    const nodes = {
      soft: node("blur", "land"),
      pond: POND,
      trees: node("scatter", "soft", { file: "trees.csv", spacing: 400, water: "pond" }),
      // It has no file, and its fault is no reason not to show the points.
      paint: node("albedo", "soft"),
    };
    await user.start(hills(nodes, { mode: "2d", node: "trees" }));
    await stage.settled();
    await stage.button("Split").click();
    await page.waitForSelector(".is-split");
    await stage.settled();
    assert(isBlue(await colourAt(lowest)) && isBlue(await colourAt(lowest, "before")));
  });

  await t.step("a draft builds a road that is too steep, and full detail refuses it", async () => {
    const line = [{ x: 100, y: 320, height: 0 }, { x: 200, y: 320, height: 40 }];
    const options = { shapes: [{ line }], maxGrade: 10, maxDepth: 200, water: "pond" };
    const road = node("road", "land", options);
    const replies = new Set();
    function note(reply) {
      const body = reply.url().endsWith("/heights") && reply.request().postDataJSON();
      if (body?.node === "road" && !body.port) replies.add(`${body.detail} ${reply.ok()}`);
    }
    page.on("response", note);
    await user.start(hills({ pond: POND, road }, { mode: "2d", node: "road" }));
    await stage.settled("error");
    page.off("response", note);
    assert.deepEqual([...replies], ["coarse true", "full false"]);
    assert(isBlue(await colourAt(lowest)), "its input stands in, under its water");
    assert.match(await user.box("road").locator(".note").textContent(), /grade|steep/);
    assert.equal((await user.save()).nodes.road.options.tooSteep, undefined);
  });

  await t.step("a draft is never saved, and its fault is not shown", async () => {
    const graph = {
      ...hills({}, { mode: "2d", node: "land" }),
      world: { size: [600, 8], cell: 10 },
    };
    const held = Promise.withResolvers(), asked = Promise.withResolvers();
    let failDrafts = false;
    await page.route("**/api/heights", async (route) => {
      if (route.request().postDataJSON().detail === "full") {
        asked.resolve();
        await held.promise;
      } else if (failDrafts) {
        return route.fulfill({
          status: 400,
          json: { error: "coarse", faults: { land: "coarse" } },
        });
      }
      await route.continue();
    });
    await user.start(graph);
    await asked.promise;
    await page.getByText("Computing “land” in full…").waitFor();
    const download = page.waitForEvent("download");
    await stage.button("Save picture").click();
    held.resolve();
    const saved = Deno.readFileSync(await (await download).path());
    await stage.settled();
    assert.deepEqual(saved, await stage.savePicture());

    failDrafts = true;
    await user.start(graph);
    await stage.settled();
    assert.equal(await stage.pictures(), 1);
    assert.equal(await page.getByText("coarse").count(), 0);
  });
});
