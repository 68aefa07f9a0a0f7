import assert from "node:assert/strict";
import { openEditor } from "../../../support/browser.ts";
import { lacks } from "../../../support/environment.ts";
import { hills, until, userOf } from "../../../support/page.ts";

Deno.test("the panel and the graph do what was meant", { ignore: lacks("chromium") }, async (t) => {
  await using editor = await openEditor(hills({
    soft: { type: "blur", input: "land", options: { mask: "steep" } },
    steep: { type: "select-slope", input: "land" },
    bend: { type: "curve", input: "land", options: { preset: "steps" } },
    worn: { type: "erode", input: "hills" },
  }));
  const { page } = editor, { keyboard } = page, user = userOf(editor), { box, field } = user;
  const count = async () => (await user.names()).length;
  const undo = () => user.button("Undo").click();
  const hold = async (key) => {
    for (let repeat = 0; repeat < 4; repeat++) await keyboard.down(key);
    await keyboard.up(key);
  };

  await t.step("a double click on the bin, or a held Delete, deletes one node", async () => {
    await box("bend").click();
    await user.button("Delete the node").dblclick();
    assert.equal(await count(), 6);
    await undo();
    await box("bend").click();
    await hold("Delete");
    assert.equal(await count(), 6);
    await undo();
  });

  await t.step(
    "Space selects a box, and a number may have its unit or a decimal comma",
    async () => {
      await box("soft").press("Space");
      for (const [typed, shown] of [["40 m", "40"], ["1,5", "1.5"]]) {
        await user.enter("radius", typed);
        assert.equal(await field("radius").inputValue(), shown);
        await undo();
      }
      for (
        const [typed, why] of [["1,500", "Type 1500 or 1.500"], ["2 km", "only a number, in m"]]
      ) {
        await user.enter("radius", typed);
        await page.getByText(why).waitFor();
      }
      await keyboard.press("Escape");
    },
  );

  await t.step("an output is added at once, and still gets a name that is free", async () => {
    const listed = Promise.withResolvers();
    Deno.writeTextFileSync(editor.folder.at("g-shade.png"), "");
    await page.route("**/api/folder", (route) => listed.promise.then(() => route.continue()), {
      times: 1,
    });
    await box("land").click();
    await user.add("shade");
    assert.equal(await field("Name of the node").inputValue(), "shade");
    listed.resolve();
    await until(() => field("file").inputValue(), "g-shade-2.png");
    await undo();
    assert.equal(await count(), 7);
  });

  await t.step("a deleted selector leaves the mask empty", async () => {
    await box("steep").click();
    await keyboard.press("Delete");
    await box("soft").click();
    assert.equal(await user.select("mask").inputValue(), "none");
    await undo();
  });

  await t.step("after a rename, the next click counts and typing is text", async () => {
    await box("soft").click();
    await field("Name of the node").fill("softer");
    await field("radius").click();
    await keyboard.type("ag");
    assert.equal(await field("radius").inputValue(), "ag");
    await keyboard.press("Escape");
    await field("Name of the node").fill("soft");
    await box("softer").click();
    assert.equal(await box("soft").getAttribute("aria-selected"), "true");
  });

  await t.step("an unset slider rests at its default, and a held key is one step", async () => {
    const radius = async () => Number(await field("radius").inputValue());
    assert.equal(await field("radius").getAttribute("placeholder"), "2");
    await user.slider("radius").press("ArrowRight");
    const nudged = await radius();
    assert(nudged > 2 && nudged < 2.3, `${nudged}`);
    await hold("ArrowRight");
    assert(await radius() > nudged);
    await undo();
    assert.equal(await radius(), nudged);
    await undo();

    await box("worn").click();
    assert.equal(await user.slider("spacing").getAttribute("aria-valuetext"), "automatic");
    await user.slider("spacing").press("ArrowRight");
    const spacing = Number(await field("spacing").inputValue());
    assert(spacing > 10 && spacing < 100, `${spacing}`);
    await undo();
  });

  await t.step("limits that only guard arithmetic are left out", async () => {
    const limits = await page.locator(".limits").allTextContents();
    assert(limits.includes("from 1 to 89°") && limits.includes("above 0 m"), `${limits}`);
    assert.doesNotMatch(limits.join(), /\de\d|00000/);
    await user.button("World").click();
    await page.getByText("engine --for").waitFor();
  });

  await t.step("a held key moves a box as one step", async () => {
    await box("bend").click();
    const before = await box("bend").evaluate(({ style }) => style.translate);
    await keyboard.down("Shift");
    await hold("ArrowDown");
    await keyboard.up("Shift");
    await undo();
    assert.equal(await box("bend").evaluate(({ style }) => style.translate), before);
  });

  await t.step("a preset is drawn, and a click adds to its points", async () => {
    assert.equal(await page.locator(".plot [role=slider]").count(), 12);
    await page.locator(".plot").click({ position: { x: 140, y: 30 } });
    const points = await field("points").inputValue();
    assert.match(points, /^0:0,0.05:0,0.15:0.2,.*,0.95:1,1:1$/);
    assert.equal(points.split(",").length, 13);
    await hold("ArrowDown");
    await undo();
    assert.equal(await field("points").inputValue(), points);
  });

  await t.step("a wire that is dropped on a box takes the port that is meant for it", async () => {
    await box("land").click();
    await user.add("water");
    await box("hills").click();
    await user.add("scatter");
    await user.button("Fit the graph").click();
    await user.drag(user.port("water", "result"), box("scatter").locator("b"));
    assert.equal(await user.select("water").inputValue(), "water");
  });

  await t.step("draw starts as the art that is shown", async () => {
    await user.start(hills({}, { mode: "art", style: "lines", palette: "desert" }));
    await user.add("draw");
    await until(() => user.select("style").inputValue(), "lines");
    assert.equal(await user.select("palette").inputValue(), "desert");
  });

  await t.step("a large graph opens readable at its selected node, and F shows all", async () => {
    const chain = Array.from({ length: 20 }, (_, n) => {
      return [`n${n}`, { type: "invert", input: n ? `n${n - 1}` : "land" }];
    });
    await user.start(hills(Object.fromEntries(chain), { mode: "2d", node: "n12" }));
    const inView = async (name) => {
      const { x, width } = await box(name).boundingBox();
      return x > 0 && x + width < 1046;
    };
    await until(async () => await inView("n12") && (await box("n12").boundingBox()).width > 80);
    await box("n12").press("f");
    assert(await inView("hills") && await inView("n19"));
  });
});
