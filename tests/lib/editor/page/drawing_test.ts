import assert from "node:assert/strict";
import { pathsOf } from "../../../../lib/core/shapes/path.ts";
import { featuresOf } from "../../../../lib/io/shapes/inline.ts";
import { openEditor } from "../../../support/browser.ts";
import { lacks } from "../../../support/environment.ts";
import { hills, until, userOf } from "../../../support/page.ts";
import { stageOf } from "../../../support/stage.ts";

/** Hills of 640 m, with one more node, which is selected. */
const withNode = (type, options, mode = "2d", more = {}) =>
  hills({ ...more, it: { type, input: "land", options } }, { mode, node: "it" });

const PROGRAM = `
  import { commandLine } from "${new URL("../../../../cli.ts", import.meta.url)}";
  import { filter, metres, pair, shapes } from "${new URL("../../../../mod.ts", import.meta.url)}";
  const camp = filter({
    name: "camp",
    url: import.meta.url,
    summary: "Changes nothing.",
    options: {
      fire: pair("Its middle.", { handle: "place" }),
      reach: metres("Its radius.", { handle: "radius", max: 200 }),
      tents: shapes("Its tents.", { takes: ["point"], uses: ["height"] }),
    },
    cell: (height) => height,
  });
  Deno.exit(await commandLine(Deno.args, { nodes: [camp] }));`;

function near(actual, expected, slack = 2) {
  const [got, wanted] = [[actual].flat(3), [expected].flat(3)];
  const close = got.length === wanted.length &&
    got.every((value, n) => Math.abs(value - wanted[n]) <= slack);
  assert.ok(close, `${JSON.stringify(actual)} is not near ${JSON.stringify(expected)}`);
}

Deno.test("drawing on the terrain", { ignore: lacks("chromium") }, async (t) => {
  const prepare = (folder) => {
    const rows = "0 1 2 3 4 5 6 7\n".repeat(4);
    const head = "ncols 8\nnrows 4\nxllcorner 0\nyllcorner 0\ncellsize 10\n";
    Deno.writeTextFileSync(folder.at("wide.asc"), head + rows);
    Deno.writeTextFileSync(folder.at("a.json"), '[{"point": [100, 100]}]');
    Deno.writeTextFileSync(folder.at("main.ts"), PROGRAM);
  };
  await using opened = await openEditor(withNode("raise", { shapes: [] }), {
    prepare,
    program: ["main.ts"],
  });
  const { page } = opened, user = userOf(opened), stage = stageOf(page);
  const options = async () => (await user.save()).nodes.it.options;
  const shapes = async () => (await options()).shapes;
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  /** Whether the tools have drawn on the pixel at a point. */
  const marked = (point) =>
    stage.surface.evaluate(
      (canvas, [x, y]) => canvas.getContext("2d").getImageData(x, y, 1, 1).data[3] > 100,
      point,
    );
  const pointOf = await stage.plan();
  const click = (place, how) => stage.click(pointOf(place), how);
  const drag = (from, to) => stage.drag(pointOf(from), pointOf(to));

  await t.step(
    "a node without shapes is drawn on at once, and a shape is one undo step",
    async () => {
      assert.equal(await user.stage("tool"), "pen");
      for (const place of [[-40, 100], [300, 500], [50, 600]]) await click(place);
      await press("Backspace");
      await click([500, 200], { clickCount: 2 });
      const [{ line, smooth }] = await shapes();
      near(line, [[-40, 100], [300, 500], [500, 200]]);
      assert.ok(smooth && line.flat().every((metres) => /^-?\d+(\.\d)?$/.test(metres)));
      await press("Control+z");
      assert.deepEqual(await shapes(), []);
      await press("Control+Shift+z");
    },
  );

  await t.step("the curve is the engine's", async () => {
    const [path] = pathsOf(featuresOf(await shapes())[0]);
    for (let at = 0; at < path.length; at += 24) {
      assert.ok(await marked(pointOf([path[at], path[at + 1]])));
    }
    assert.ok(!await marked(pointOf([130, 300])), "the chord is not drawn");
  });

  await t.step("points and shapes are dragged, inserted, sized and removed", async () => {
    await page.getByLabel("shapes 1, smooth").uncheck();
    await drag([-40, 100], [100, 100]);
    await drag([200, 300], [100, 400]);
    near((await shapes())[0].line, [[100, 100], [100, 400], [300, 500], [500, 200]]);
    await press("Control+z");
    assert.equal((await shapes())[0].line.length, 3);
    await drag([150, 200], [200, 220]);
    near((await shapes())[0].line, [[150, 120], [350, 520], [550, 220]], 3);
    await click([350, 520]);
    await user.enter("shapes 1, point, height", "70");
    await user.enter("shapes 1, name", "<b>crest");
    await drag([350, 520], [350, 400]);
    const [{ name, line: [, { x, y, height }] }] = await shapes();
    near([x, y], [350, 400], 3);
    assert.deepEqual([name, height], ["<b>crest", 70]);
    await press("Delete");
    assert.equal((await shapes())[0].line.length, 2);
  });

  await t.step(
    "Esc takes back a drag or a shape, and the first point closes a polygon",
    async () => {
      const before = await shapes();
      await stage.hover(pointOf([150, 120]));
      await page.mouse.down();
      await stage.hover(pointOf([300, 300]), 2);
      await press("Escape");
      await page.mouse.up();
      await user.button("Draw a polygon in shapes").click();
      await click([50, 50]);
      await press("Escape");
      assert.deepEqual(await shapes(), before);
      await user.button("Draw a line in shapes").click();
      for (const place of [[100, 400], [300, 400], [200, 600], [100, 400]]) await click(place);
      near((await shapes())[1].polygon, [[100, 400], [300, 400], [200, 600]]);
      await user.button("Draw a line in shapes").click();
      for (const place of [[50, 50], [200, 50], [300, 50]]) await click(place);
      await press("Control+z");
      await user.box("land").click();
      near((await shapes())[2].line, [[50, 50], [200, 50]]);
      await user.box("it").click();
      await user.button("Delete shapes 3").click();
      await user.button("Delete shapes 2").click();
      await user.button("Delete shapes 1").click();
      assert.deepEqual(await shapes(), []);
    },
  );

  await t.step("an unfinished line outlives its button and a reload", async () => {
    const places = [[50, 50], [200, 80], [300, 50]];
    for (const leave of [() => user.button("Draw a line in shapes").click(), () => page.reload()]) {
      await user.button("Draw a line in shapes").click();
      for (const place of places) await click(place);
      await leave();
      await until(user.unsaved);
      await stage.settled();
      near((await shapes()).at(-1).line, places);
    }
    assert.equal((await shapes()).length, 2);
  });

  await t.step("a change on disk during a drag is kept, and Esc undoes nothing else", async () => {
    await user.enter("shapes 1, name", "mine");
    await stage.hover(pointOf([200, 80]));
    await page.mouse.down();
    const theirs = user.onDisk();
    theirs.nodes.it.options.height = 33;
    user.write(theirs);
    await until(() => user.field("height").inputValue(), "33");
    await stage.hover(pointOf([200, 300]), 2);
    await press("Escape");
    await page.mouse.up();
    const { height, shapes: [first, second] } = await options();
    assert.deepEqual([height, first.name, first.line], [33, "mine", second.line]);
    await user.button("Delete shapes 2").click();
    await user.button("Delete shapes 1").click();
  });

  await t.step("the keys alone draw and edit, and a held arrow is one undo step", async () => {
    await stage.hover(pointOf([320, 320]));
    await user.button("Draw a line in shapes").press("Enter");
    await press("Space", "ArrowRight", "ArrowRight", "ArrowRight", "Space", "Enter", "n", "i");
    const [{ line }] = await shapes();
    assert.ok(line.length === 3 && line[0][0] < line[1][0] && line[1][0] < line[2][0]);
    for (let n = 0; n < 3; n++) await page.keyboard.down("ArrowUp");
    await page.keyboard.up("ArrowUp");
    const [x, y] = (await shapes())[0].line[1];
    assert.ok(x === line[1][0] && y < line[1][1] - 10);
    await press("Control+z");
    assert.deepEqual((await shapes())[0].line, line);
  });

  await t.step("a file takes the place of the list, and a drag on the ground pans", async () => {
    await page.getByText("From a file, or as text").click();
    await user.enter("shapes, file", "a.json");
    assert.ok(await user.button("Draw a line in shapes").isDisabled());
    await until(() => marked(pointOf([100, 100])));
    await drag([100, 100], [200, 100]);
    const { nodes, view } = await user.save();
    assert.equal(nodes.it.options.shapes, "a.json");
    near(view.plan.centre, [220, 320]);
  });

  await t.step("a road that is too steep can be dragged on its input's ground", async () => {
    const line = [{ x: 100, y: 320, height: 0 }, { x: 200, y: 320, height: 40 }];
    await user.start(withNode("road", { shapes: [{ line }], maxGrade: 10, maxDepth: 200 }));
    await stage.settled("error");
    await stage.button("Brush").click();
    await drag([300, 100], [400, 100]);
    await stage.button("Brush").click();
    assert.ok(!(await user.names()).includes("smooth-brush"));
    await drag([200, 320], [600, 320]);
    await stage.settled();
    near((await shapes())[0].line[1].x, 600);
  });

  await t.step("the way that a routed road has found is marked", async () => {
    const road = { shapes: [{ line: [[50, 320], [600, 320]] }], route: true, tooSteep: "build" };
    const document = withNode("road", road);
    const reply = await opened.call("heights", { document, node: "it", detail: "full" });
    const bytes = await reply.arrayBuffer(), length = new DataView(bytes).getUint32(0, true);
    const { built: [way] } = JSON.parse(new TextDecoder().decode(bytes.slice(4, 4 + length)));
    near([way[0], way.at(-1)], road.shapes[0].line);
    await user.start(document);
    await stage.settled();
    assert.ok(await marked(pointOf(way.find(([, y]) => Math.abs(y - 320) > 30))));
  });

  await t.step("a new stamp is in the middle, and its handles move, size and turn it", async () => {
    await user.start(hills({}, { mode: "2d", node: "land" }));
    await stage.settled();
    await user.add("stamp");
    await stage.settled();
    const { nodes } = await user.save(), { at, width, with: other } = nodes.stamp.options;
    assert.deepEqual([at, width, nodes[other].type], [[320, 320], 200, "radial"]);
    await drag([320, 320], [250, 300]);
    await drag([350, 300], [400, 300]);
    await drag([250, 150], [450, 300]);
    const moved = (await user.save()).nodes.stamp.options;
    near([moved.at, moved.width, moved.angle], [250, 300, 300, 90], 4);
  });

  await t.step("a user's own node gets what it declares, within its limits", async () => {
    await user.start(withNode("camp", {}));
    await stage.settled();
    await drag([320, 320], [200, 300]);
    await drag([520, 300], [500, 300]);
    assert.equal(await user.button("Draw a line in tents").count(), 0);
    await user.button("Draw a point in tents").click();
    await click([50, 60]);
    await user.enter("tents 1, height", "3");
    assert.equal(await user.field("tents 1, width").count(), 0);
    const { fire, reach, tents: [{ point, height }] } = await options();
    near([fire, point], [[200, 300], [50, 60]]);
    assert.deepEqual([reach, height], [200, 3]);
  });

  await t.step("the outline of a stamp from a file has its proportions", async () => {
    const wide = { type: "read", options: { file: "wide.asc" } };
    const stamp = { with: "wide", at: [320, 320], width: 400 };
    await user.start(withNode("stamp", stamp, "2d", { wide }));
    await until(() => marked(pointOf([320, 420])));
    assert.ok(!await marked(pointOf([320, 520])));
  });

  await t.step("in 3D, points land under the pointer, also off the map and in holes", async () => {
    const camera = { position: [320, 900, 1500], target: [320, 50, 320] };
    await user.start({ ...withNode("clip", { shapes: [] }), view: { node: "it", camera } });
    await stage.settled();
    const { width, height } = await stage.surface.boundingBox();
    const points = [[-60, -30], [60, -30], [0, 60]].map((
      [x, y],
    ) => [width / 2 + x, height / 2 + y]);
    const places = [];
    for (const point of points) {
      places.push((await stage.read(point)).slice(0, 2));
      await stage.click(point);
    }
    await press("Enter");
    near((await shapes())[0].polygon, places, 1);

    await stage.settled();
    for (const point of points) {
      await stage.click(point);
      assert.match(
        await page.locator(".shape-point").innerText(),
        RegExp(`Point ${points.indexOf(point) + 1}`),
      );
    }

    await user.start(withNode("erode", {}, "3d"));
    await stage.settled();
    const outside = [width / 2 - 0.9 * height, height / 2];
    assert.deepEqual(await stage.read(outside), []);
    await user.button("Draw a point in lakes").click();
    await stage.click(outside);
    const [{ point: [x] }] = (await options()).lakes;
    assert.ok(x < 0 && x >= -160, `${x}`);
  });
});
