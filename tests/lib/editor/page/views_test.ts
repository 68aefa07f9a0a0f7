import assert from "node:assert/strict";
import { write } from "../../../../mod.ts";
import { openEditor } from "../../../support/browser.ts";
import { lacks } from "../../../support/environment.ts";
import { mapOf } from "../../../support/maps.ts";
import { renderedTip, SPIKE, tipIn, tipSeenBy } from "../../../support/spike.ts";
import { stageOf } from "../../../support/stage.ts";

/** High ground, 640 m a side, that rises to the east, with a ridge along y = 405 m. */
const groundAt = (x, y) => 3000 + x / 20 + Math.max(0, 100 - Math.abs(y - 405));

const on = (type, options) => ({ type, input: "map", options });
const NODES = {
  map: { type: "read", options: { file: "map.tif" } },
  low: on("levels", { to: [100, 232] }),
  unit: on("normalize"),
  crop: on("crop", { from: [20, 10], size: [40, 44] }),
  scale: on("scale", { extent: 64 }),
  pad: on("pad", { size: 80, align: "bottom-right", fill: "edge" }),
  fine: on("resample", { size: [600, 40] }),
  flip: on("flip", { axis: "x" }),
  turn: on("rotate", { angle: 90 }),
  tall: on("levels", { to: [0, 2000] }),
  broken: on("blur", { radius: -1 }),
  spike: { type: "read", options: { file: "spike.tif" } },
  still: {
    type: "render",
    input: "spike",
    options: { file: "still.png", page: [64, 32], from: "west" },
  },
};

/** Where a place on each node's map is on its input's, and what the page says of it. */
const PLACES = {
  low: [(x, y) => [x, y], /^$|lower than it is/],
  crop: [(x, y) => [x + 200, y + 100], /^$/],
  scale: [(x, y) => [10 * x, 10 * y], /scaled/],
  pad: [(x, y) => [x - 160, y - 160], /^$/],
  fine: [(x, y) => [x, y], /^$/],
  flip: [(x, y) => [640 - x, y], /mirrored/],
  turn: [(x, y) => [y, 640 - x], /turned/],
};

/** From the south, low enough for the ridge to hide the ground behind it. No bounds, as in 0.1.0. */
const LOW_CAMERA = { position: [320, 3500, 1500], target: [320, 3050, 400] };

function assertNear(found, wanted, within, what = "") {
  assert(
    wanted.every((value, n) => Math.abs(found[n] - value) <= within),
    `${what}: ${found} is not ${wanted}`,
  );
}

Deno.test("the stage's views", { ignore: lacks("chromium") }, async (t) => {
  const map = mapOf(64, 64, (x, y) => groundAt(10 * x + 5, 10 * y + 5), { cell: 10 });
  const boxes = Object.fromEntries(
    Object.keys(NODES).map((name, n) => [name, [n % 5 * 190, Math.floor(n / 5) * 80]]),
  );
  const view = { boxes, node: "map", mode: "3d", camera: LOW_CAMERA };
  await using editor = await openEditor({ version: 1, nodes: NODES, view }, {
    viewport: { width: 1000, height: 600 },
    prepare: (folder) =>
      Promise.all([write(map, folder.at("map.tif")), write(SPIKE, folder.at("spike.tif"))]),
  });
  const { page, folder } = editor, stage = stageOf(page);
  await stage.settled();
  const { width, height } = await stage.surface.boundingBox();
  const at = (x, y) => [Math.round(width / 2 + x), Math.round(height / 2 + y)];
  async function select(name, state) {
    await page.locator(`[data-node=${name}]`).click();
    await stage.settled(state);
  }
  async function save() {
    const saved = page.waitForResponse(/api\/save$/);
    await page.keyboard.press("Control+s");
    await saved;
    return JSON.parse(Deno.readTextFileSync(folder.at("g.json")));
  }
  /** The point at which LOW_CAMERA sees a spot, by the formula of a pinhole. */
  function seen(y, up) {
    const angle = Math.atan2(3500 - up, 1500 - y) - Math.atan2(450, 1100);
    return at(0, Math.tan(angle) / Math.tan(Math.PI / 12) * height / 2);
  }
  const onGround = (y) => seen(y, groundAt(320, y));

  await t.step(
    "a camera with no bounds stands where it says, and a wall has no place",
    async () => {
      assertNear(await stage.read(onGround(560)), [320, 560], 15);
      assert.deepEqual(await stage.read(seen(640, 3003)), []);
    },
  );

  await t.step("a stroke breaks at a crest, and a wall or a stale picture takes none", async () => {
    await stage.button("Brush").click();
    await stage.drag(seen(640, 3003), [at(40, 0)[0], seen(640, 3003)[1]]);
    await select("broken", "error");
    await stage.drag(onGround(560), onGround(460));
    assert.equal(await page.locator("[data-node]").count(), Object.keys(NODES).length);

    await select("map");
    await stage.drag(onGround(470), onGround(15));
    const { nodes } = await save();
    const { strokes } = Object.values(nodes).find(({ type }) => type === "smooth-brush").options;
    const spans = strokes.map(({ points }) => [points[0][1], points.at(-1)[1]]);
    assert.equal(spans.length, 2);
    // The line of sight over the crest comes down at y = 405 − 100 × 1095 / 384 = 120.
    assertNear(spans.flat(), [470, 405, 120, 15], 30);
    await page.keyboard.press("Control+z");
    await stage.button("Brush").click();
  });

  await t.step("the camera follows the terrain at the same angle, and is saved so", async () => {
    await select("map");
    const place = await stage.read(at(30, 20));
    await select("fine");
    assert.deepEqual((await save()).view.camera.position, LOW_CAMERA.position);
    await select("low");
    assertNear(await stage.read(at(30, 20)), place.slice(0, 2), 5);
    await select("scale");
    assertNear(await stage.read(at(30, 20)), place.map((metres) => metres / 10), 1);
    const small = await stage.picture();
    assertNear((await save()).view.camera.position, [32, 350, 150], 0.01);
    await page.reload();
    assert.equal(await stage.picture(), small);
    await select("map");
    assertNear(await stage.read(at(30, 20)), place, 1);
  });

  await t.step("the camera stays out of the ground", async () => {
    async function drag(right, down) {
      await stage.hover(at(0, 0));
      await page.mouse.down();
      await stage.hover(at(right, down));
      await page.mouse.up();
    }
    async function assertAbove() {
      const [x, up, y] = (await save()).view.camera.position;
      assert(up > groundAt(x, y), `${[x, up, y]} is under ground`);
      return y;
    }
    await stage.hover(onGround(540));
    for (let n = 0; n < 5; n++) await page.mouse.wheel(0, -300);
    await assertAbove();
    // Level with its target, at the foot of the ridge, and then straight ahead into that.
    await drag(0, -120);
    await page.keyboard.down("Shift");
    await drag(0, 0.8 * height);
    await page.keyboard.up("Shift");
    assertNear([await assertAbove()], [440], 70);
    await drag(300, -120);
    await assertAbove();
  });

  await stage.button("Reset view").click();
  await select("crop");
  await stage.button("Split").click();
  const divider = page.getByRole("slider", { name: "Split position" });
  async function bothSides(point) {
    await divider.press("End");
    const before = await stage.read(point);
    await divider.press("Home");
    return [before, await stage.read([point[0], point[1]])];
  }
  for (const mode of ["3D", "2D"]) {
    await t.step(`the halves of a split in ${mode} are the same place`, async () => {
      await stage.button(mode).click();
      for (const [name, [placeOf, note]] of Object.entries(PLACES)) {
        if (mode === "3D" && ["pad", "fine", "flip"].includes(name)) continue;
        await select(name);
        const [before, [x, y]] = await bothSides(at(-25, 12));
        assertNear(before, [...placeOf(x, y), groundAt(...before)], 12, name);
        assert.match(await page.locator(".stage-split-note").textContent(), note);
      }
    });
  }

  await t.step("the 2D view keeps its place through a change of scale", async () => {
    await select("fine");
    await stage.drag(at(60, 0), at(100, 30));
    const [x, y] = await stage.read(at(20, 0));
    await select("scale");
    assertNear(await stage.read(at(20, 0)), [x / 10, y / 10], 0.2);
  });

  await t.step("the input of normalize is in view, and read on its own ground", async () => {
    await stage.button("3D").click();
    await select("unit");
    const [before] = await bothSides(at(0, 0));
    assertNear([before[2]], [groundAt(...before)], 8);
    await stage.surface.press("+");
    await select("tall");
    assert.equal((await bothSides(at(0, 0)))[0].length, 3);
  });

  await t.step("a stroke on the Before side of a crop lands on the crop's map", async () => {
    await stage.button("2D").click();
    await stage.button("Reset view").click();
    await select("crop");
    const [, place] = await bothSides(at(20, 20));
    await divider.press("End");
    await stage.button("Brush").click();
    await stage.drag(at(20, 20), at(30, 20));
    const { options } = Object.values((await save()).nodes).find(({ input }) => input === "crop");
    assertNear(options.strokes[0].points[0], place.slice(0, 2), 2);
  });

  await t.step("a pinned view has a point on the pixel that render has it on", async () => {
    await stage.button("Brush").click();
    await stage.button("Split").click();
    await select("still");
    await stage.button("Frame in 3D").click();
    await stage.button("Reset view").click();
    // Low enough to have the tip against the sky.
    await stage.drag(at(0, 0), at(-60, -85));
    await stage.button("Pin view").click();
    const { nodes: { still: { options: { position, target, fov, from } } }, view } = await save();
    assert.deepEqual([position, target, fov, from], [
      view.camera.position,
      view.camera.target,
      30,
      undefined,
    ]);
    await stage.settled();
    const size = [width, height].map(Math.round), shown = tipIn(await stage.png());
    const rendered = await renderedTip({ position, target }, size);
    assertNear(shown, rendered, 1, "the editor and render");
    assertNear(shown, tipSeenBy(view.camera, size), 1.5, "the editor and a pinhole");

    await stage.button("Art").click();
    const pinned = await stage.picture();
    await page.getByRole("checkbox", { name: "view", exact: true }).check();
    assert.equal(await stage.picture(), pinned);
    assert.equal((await save()).nodes.still.options.position, undefined);
  });
});
