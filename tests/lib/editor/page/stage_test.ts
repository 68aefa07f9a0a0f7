import assert from "node:assert/strict";
import {
  build,
  draw,
  levels,
  noise,
  read,
  ridges,
  smooth,
  smoothBrush,
  write,
} from "../../../../mod.ts";
import { launchChromium, openEditor } from "../../../support/browser.ts";
import { lacks } from "../../../support/environment.ts";
import { mapOf } from "../../../support/maps.ts";
import { stageOf } from "../../../support/stage.ts";

const WORLD = { size: [96, 64], cell: [10, 20] };
const LAND = levels(noise({ wavelength: 400 }), { to: [100, 300] });
const NODES = {
  hills: { type: "noise", options: { wavelength: 400 } },
  land: { type: "levels", input: "hills", options: { to: [100, 300] } },
};
const STEPS = { type: "terrace", input: "land", options: { step: 30 } };

const test = (name, run) => Deno.test(name, { ignore: lacks("chromium") }, run);

let browser;
Deno.test.afterAll(() => browser?.close());

async function open(nodes, view, world = WORLD, prepare = undefined) {
  const viewport = { width: 1200, height: 640 };
  browser ??= await launchChromium();
  const editor = await openEditor({ version: 1, world, nodes, view }, {
    viewport,
    prepare,
    browser,
  });
  const { page, folder } = editor, stage = stageOf(page);
  await stage.settled();
  const { width, height } = await stage.surface.boundingBox();
  return {
    ...editor,
    stage,
    /** A point at an offset from the picture's middle. */
    at: (x, y) => [Math.round(width / 2 + x), Math.round(height / 2 + y)],
    async type(name, text) {
      const field = page.getByRole("textbox", { name, exact: true });
      await field.fill(text);
      await field.press("Enter");
    },
    async save() {
      const saved = page.waitForResponse(/api\/save$/);
      await page.keyboard.press("Control+s");
      await saved;
      return JSON.parse(Deno.readTextFileSync(folder.at("g.json")));
    },
  };
}

function assertNear([x, y], [otherX, otherY], metres) {
  assert(Math.hypot(x - otherX, y - otherY) <= metres, `${[x, y]} is not ${[otherX, otherY]}`);
}

test("the picture follows a change, stays on an error, and is split", async () => {
  const broken = { type: "read", options: { file: "missing.png" } };
  await using editor = await open({ broken, ...NODES, steps: STEPS }, { node: "land" });
  const { page, stage, at } = editor;
  const select = (name) => page.locator(`[data-node=${name}]`).click();
  const land = await stage.picture();
  await select("steps");
  const steps = await stage.picture();
  await editor.type("step", "60");
  const tall = await stage.picture();
  assert.equal(new Set([land, steps, tall]).size, 3);

  await select("broken");
  assert.equal(await stage.picture("after", "error"), tall);
  assert.match(await stage.element.getByRole("status").textContent(), /missing\.png/);
  await select("steps");
  await editor.type("step", "30");
  assert.equal(await stage.picture(), steps);

  await stage.button("2D").click();
  await stage.settled();
  const left = at(-30, 10), result = await stage.read(left);
  await stage.button("Split").click();
  assert.notEqual(await stage.picture("before"), await stage.picture("after"));
  const [x, y, height] = await stage.read(left), { data } = await build(LAND, WORLD);
  assert.equal(height.toFixed(2), data[Math.floor(y / 20) * 96 + Math.floor(x / 10)].toFixed(2));
  assert.notEqual(height, result[2]);
  await stage.drag(at(0, 0), at(-80, 0));
  assert.deepEqual(await stage.read(left), result);
});

test("a large map comes coarse and then full, with the full count, and only when it must", async () => {
  const nodes = { ...NODES, soft: { type: "smooth", input: "land" } }, world = { size: [900, 60] };
  await using editor = await open(nodes, { mode: "2d" }, world);
  const { page, stage, at } = editor;
  assert.equal(await stage.pictures(), 2);
  let report;
  await build(smooth(LAND), { ...world, onReport: (given) => report = given });
  const [note] = report.steps.at(-1).notes;
  assert((await page.locator("#panel").textContent()).includes(note), note);

  await stage.drag(at(0, 0), at(40, 0));
  await stage.settled();
  assert.equal(await stage.pictures(), 2);
});

test("the readout gives built heights, and holes are open in both views", async () => {
  const map = mapOf(40, 30, (x, y) => Math.hypot(x - 20, y - 15) < 7 ? NaN : x + y / 8, {
    cell: 10,
  });
  const nodes = { map: { type: "read", options: { file: "map.tif" } } };
  const prepare = (folder) => write(map, folder.at("map.tif"));
  await using editor = await open(nodes, { mode: "2d" }, {}, prepare);
  const { stage, at } = editor, { data } = await build(read(editor.folder.at("map.tif")));
  const pixel = ([x, y]) =>
    stage.element.locator(".stage-after")
      .evaluate((canvas, at) => [...canvas.getContext("2d").getImageData(...at, 1, 1).data], [
        x,
        y,
      ]);
  for (const point of [at(-150, -101), at(143, 7), at(9, 121)]) {
    const [x, y, height] = await stage.read(point);
    assert.equal(height.toFixed(2), data[Math.floor(y / 10) * 40 + Math.floor(x / 10)].toFixed(2));
  }
  assert.equal((await stage.read(at(0, 0))).length, 2);
  assert.equal((await pixel(at(0, 0)))[3], 0);

  const place = await stage.read(at(143, 7));
  await editor.page.mouse.wheel(0, -300);
  await stage.settled();
  assertNear(await stage.read(), place, 1);

  await stage.button("3D").click();
  await stage.settled();
  const [hole, ground] = [at(0, -40), at(130, -40)];
  const fromSky = async (point) => {
    const sky = await pixel([0, point[1]]);
    return Math.max(...(await pixel(point)).map((byte, n) => Math.abs(byte - sky[n])));
  };
  assert(await fromSky(hole) <= 2 && await fromSky(ground) > 30);
});

test("a saved view gives the same picture after a reload, and as a file", async () => {
  await using editor = await open(NODES);
  const { page, stage, at } = editor, seen = [await stage.picture()];
  for (
    const act of [
      () => stage.drag(at(0, 0), at(70, 20)),
      () => stage.surface.press("ArrowLeft"),
      () => stage.surface.press("Shift+ArrowUp"),
      () => stage.surface.press("+"),
      () => stage.element.getByLabel("Sun direction").fill("90"),
      () => stage.element.getByLabel("View palette").selectOption("desert"),
    ]
  ) {
    await act();
    seen.push(await stage.picture());
  }
  assert.equal(new Set(seen).size, seen.length);
  await editor.save();
  await page.reload();
  assert.equal(await stage.picture(), seen.at(-1));

  const [file, shown] = [await stage.savePicture(), await stage.png()];
  const [saved, drawn] = await page.evaluate((files) =>
    Promise.all(files.map(async (text) => {
      const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(text)]));
      const canvas = Object.assign(document.createElement("canvas"), {
        width: image.width,
        height: image.height,
      });
      canvas.getContext("2d").drawImage(image, 0, 0);
      return canvas.toDataURL();
    })), [file.toBase64(), shown.toBase64()]);
  assert(saved === drawn);
  await stage.button("Reset view").click();
  assert.equal((await editor.save()).view.camera, undefined);
});

for (const mode of ["2d", "3d"]) {
  test(`a stroke in ${mode} lands under the pointer and smooths there`, async () => {
    const nodes = { ...NODES, map: { type: "write", input: "land", options: { file: "a.tif" } } };
    // From straight above, and so far away that heights hardly shift a place.
    const camera = { position: [480, 4200, 641], target: [480, 200, 640] };
    await using editor = await open(nodes, { mode, camera });
    const { page, stage, at } = editor, before = await stage.picture();
    const { height } = await stage.surface.boundingBox();
    const metres = mode === "2d" ? 1280 / 0.96 / height : 8000 * Math.tan(Math.PI / 12) / height;
    const placeOf = (x, y) => [480 + x * metres, 640 + y * metres];

    await stage.button("Brush").click();
    await stage.drag(at(-50, -60), at(40, 30));
    assert.notEqual(await stage.picture(), before);
    await stage.hover(at(0, 50));
    for (const step of ["down Space", "press ArrowRight", "press ArrowRight", "up Space"]) {
      await page.keyboard[step.split(" ")[0]](step.split(" ")[1]);
    }
    const saved = (await editor.save()).nodes, { input, options } = saved[saved.map.input];
    assert.equal(input, "land");
    const [drawn, keyed] = options.strokes;
    assertNear(drawn.points[0], placeOf(-50, -60), 15);
    assertNear(drawn.points.at(-1), placeOf(40, 30), 15);
    assertNear(keyed.points.at(-1), placeOf(20, 50), 15);
    assert(drawn.points.length <= 4);

    const maps = [await build(LAND, WORLD), await build(smoothBrush(LAND, options), WORLD)];
    const [x, y] = placeOf(-5, -15), k = Math.floor(y / 20) * 96 + Math.floor(x / 10);
    assert.notEqual(maps[1].data[k], maps[0].data[k]);

    await page.keyboard.press("Control+z");
    assert.equal((await editor.save()).nodes[saved.map.input].options.strokes.length, 1);
    await page.keyboard.press("Control+z");
    assert.equal(await stage.picture(), before);
  });
}

test("art shows what draw makes, and its style edits a draw node", async () => {
  const options = { file: "a.svg", page: [320, 200], palette: "dusk" };
  const nodes = { land: { type: "ridges" }, art: { type: "draw", input: "land", options } };
  await using editor = await open(nodes, {}, { size: 128 });
  const { page, stage } = editor, fill = await stage.picture();
  await stage.element.getByLabel("Art style").selectOption("lines");
  assert.notEqual(await stage.picture(), fill);
  const wanted = { page: [320, 200], palette: "dusk", style: "lines", format: "png", size: 128 };
  assert.deepEqual(await stage.savePicture(), new Uint8Array(await draw(ridges(), wanted)));

  await page.locator("[data-node=land]").click();
  await stage.button("Art").click();
  await stage.element.getByLabel("Art style").selectOption("bars");
  await stage.settled();
  const saved = await editor.save();
  assert.deepEqual([saved.nodes.art.options.style, saved.view.style], ["lines", "bars"]);
});

test("without WebGL the stage says so, and shows 2D", async () => {
  await using editor = await open(NODES, { mode: "2d" });
  const { page, stage } = editor, plan = await stage.picture();
  await page.evaluate(() => {
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
      return kind === "2d" ? getContext.call(this, kind, ...rest) : null;
    };
  });
  await stage.button("3D").click();
  assert(await stage.element.getByText("no WebGL").isVisible());
  assert.equal(await stage.picture(), plan);
});
