import assert from "node:assert/strict";
import { CATALOGUE } from "../../../../nodes/catalogue.ts";
import { openEditor } from "../../../support/browser.ts";
import { lacks } from "../../../support/environment.ts";
import { hills, until, userOf } from "../../../support/page.ts";

Deno.test("the editor's graph and panel", { ignore: lacks("chromium") }, async (t) => {
  await using editor = await openEditor(hills({
    bumps: { type: "waves" },
    weights: { type: "splat", input: "land", options: { file: "w.png", layer: ["hills"] } },
  }));
  const { page } = editor, user = userOf(editor), { box, port } = user;
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await t.step("wires are dragged on and off, and never into a cycle", async () => {
    await user.drag(port("bumps", "result"), port("land", "mask"));
    await user.drag(port("weights", "layer 2"), box("bumps"));
    let { nodes } = await user.save();
    assert.equal(nodes.land.options.mask, "bumps");
    assert.deepEqual(nodes.weights.options.layer, ["hills", "bumps"]);

    await user.drag(port("map", "result"), port("land", "mask"));
    await user.drag(port("land", "result"), port("land", "input"));
    assert.equal(await user.unsaved(), false);

    await user.drag(port("weights", "layer 1"), [20, 740]);
    await user.drag(port("land", "mask"), port("map", "input"));
    ({ nodes } = await user.save());
    assert.deepEqual(nodes.weights.options.layer, ["bumps"]);
    assert.deepEqual([nodes.land.options.mask, nodes.map.input], [undefined, "bumps"]);
  });

  await t.step("a box is moved as one step, and the others stay", async () => {
    const [[x, y], other] = [await user.pointOf(box("hills")), await user.pointOf(box("map"))];
    await user.drag([x, y], [x - 60, y + 10]);
    assert.deepEqual(await user.pointOf(box("map")), other);
    assert(Math.abs((await user.pointOf(box("hills")))[0] - (x - 60)) < 2);
    await user.button("Undo").click();
    assert.equal(await user.unsaved(), false);
  });

  await t.step("nodes are added, wired and deleted with the keys alone", async () => {
    await user.start(hills());
    await press("g", "ArrowLeft");
    await user.add("blur");
    await user.add("waves");
    await press("ArrowUp", "ArrowRight", "ArrowRight", "Enter");
    assert.equal(await user.field("Name of the node").inputValue(), "blur");
    await press("ArrowRight", "Tab", "Tab", "End");
    const choices = await user.select("mask").locator("option").allTextContents();
    assert.deepEqual(choices, ["none", "hills", "land", "waves"]);
    const { blur, map } = (await user.save()).nodes;
    assert.deepEqual([blur.input, blur.options.mask, map.input], ["land", "waves", "blur"]);
    assert(blur.options.radius > 0);

    await press("Escape", "Delete");
    const { nodes } = await user.save();
    assert.deepEqual([nodes.blur, nodes.map.input], [undefined, "land"]);
  });

  await t.step("a field takes what its option allows, and can be unset or reset", async () => {
    await box("hills").click();
    await user.enter("wavelength", "2e6");
    for (const wrong of ["1,5", "25", "2.5"]) {
      await user.enter("octaves", wrong);
      await page.getByText("It must be a whole number from 1 to 24.").waitFor();
    }
    await press("Escape");
    await user.select("kind").selectOption("ridged");
    assert.deepEqual((await user.save()).nodes.hills.options, { wavelength: 2e6, kind: "ridged" });

    await user.button("Reset wavelength").click();
    await box("land").click();
    await user.button("Unset to").click();
    await user.enter("from, second", "0.8");
    await user.button("World").click();
    await user.enter("size, second", "32");
    const { nodes, world } = await user.save();
    assert.equal(nodes.hills.options.wavelength, 400);
    assert.deepEqual([nodes.land.options, world.size], [{ from: [0, 0.8] }, [64, 32]]);
  });

  await t.step("a curve is drawn with the pointer and the keys", async () => {
    await user.start(hills());
    await user.add("curve");
    const [x, y] = await user.pointOf(page.locator(".plot"));
    await user.drag([x, y], [x, y + 45]);
    await press("Shift+ArrowUp", "Enter");
    assert.match(await user.field("points").inputValue(), /^0:0,0.5:0.35,0.75:0.6\d*,1:1$/);
    await press("Delete", "ArrowLeft");
    assert.deepEqual((await user.save()).nodes.curve.options.points, [[0, 0], [0.49, 0.35], [
      1,
      1,
    ]]);
  });

  await t.step("a curve's points and its preset take each other's place", async () => {
    const given = async () => Object.keys((await user.save()).nodes.curve.options);
    await user.select("preset").selectOption("dune");
    assert.deepEqual(await given(), ["preset"]);
    await page.locator(".plot").click();
    assert.deepEqual(await given(), ["points"]);
  });

  await t.step("a fault shows on its node, and the picture stays", async () => {
    await until(() => user.stage("state"), "full");
    const pictures = await user.stage("pictures");
    const look = () => page.screenshot({ clip: { x: 450, y: 250, width: 100, height: 60 } });
    const before = await look();
    await user.select("input").selectOption("none");
    await box("curve").getByText("input is missing").waitFor();
    await page.locator("#panel").getByText("input is missing").waitFor();
    assert.equal(await user.stage("pictures"), pictures);
    assert.deepEqual(await look(), before);
    await user.select("input").selectOption("land");
    await page.locator(".faulty").waitFor({ state: "detached" });
  });

  await t.step(
    "every node can be added, and each of its options has a labelled control",
    async () => {
      await user.start(hills());
      for (const [type, { options }] of CATALOGUE) {
        await user.add(type);
        await page.locator("#panel header").getByText(type, { exact: true }).waitFor();
        const { name, rows, nameless } = await page.locator("#panel").evaluate((panel) => ({
          name: panel.querySelector("input").value,
          rows: [...panel.querySelectorAll("label")].filter((label) => label.control)
            .map((label) =>
              label.textContent.replace(/-(.)/g, (_, letter) => letter.toUpperCase())
            ),
          nameless: [...panel.querySelectorAll("input, select, textarea, button, [tabindex]")]
            .filter((one) => !one.ariaLabel && !(one.matches("button") && one.textContent)).length,
        }));
        assert.deepEqual(
          { name, rows: rows.filter((key) => key !== "input"), nameless },
          { name: type, rows: Object.keys(options), nameless: 0 },
        );
        await press("Control+z");
      }
    },
  );

  await t.step("names stay text", async () => {
    const tag = `<img src=x onerror='document.title=1'>`;
    await user.start(`{ "version": 1, "world": { "size": 32 }, "nodes": {
      "__proto__": { "type": "noise" },
      "${tag}": { "type": "blur", "input": "__proto__" },
      "constructor": { "type": "blur", "input": "${tag}", "options": { "radius": "${tag}" } }
    }, "view": { "mode": "2d", "node": "__proto__" } }`);
    await box("constructor").getByText("onerror").waitFor();
    assert.equal(await box(tag).locator("b").textContent(), tag);
    assert.equal(await page.locator(".faulty").count(), 1);
    await user.enter("octaves", "3");
    await box("__proto__").press("Shift+ArrowUp");
    await user.add("invert");
    await box(tag).click();
    await user.enter("Name of the node", "<b>x");
    assert.equal(await page.locator("main img").count(), 0);

    const { nodes, view } = await user.save();
    assert.deepEqual(Object.entries(nodes).map(([name, { input }]) => [name, input]).sort(), [
      ["<b>x", "invert"],
      ["__proto__", undefined],
      ["constructor", "<b>x"],
      ["invert", "__proto__"],
    ]);
    assert.equal(nodes["__proto__"].options.octaves, 3);
    assert.deepEqual(Object.keys(view.boxes).sort(), Object.keys(nodes).sort());
  });
});
