import assert from "node:assert/strict";
import { noise, write } from "../../../../mod.ts";
import { openEditor } from "../../../support/browser.ts";
import { lacks } from "../../../support/environment.ts";
import { hills, until, userOf } from "../../../support/page.ts";

const reading = (world) => ({
  ...hills({ hills: { type: "read", options: { file: "in.png" } } }),
  world,
});

Deno.test("the page refuses what run would", { ignore: lacks("chromium") }, async (t) => {
  await using editor = await openEditor(undefined, {
    args: "noise --resolution 32 draw art.svg --save g.json".split(" "),
  });
  const { page, folder } = editor, user = userOf(editor), dialog = page.getByRole("dialog");
  const noteOf = (name) => user.box(name).locator(".note").textContent();
  const says = (name, pattern) => until(async () => pattern.test(await noteOf(name)));

  await t.step("steps are saved with no size, cell or format that nobody gave", async () => {
    await user.box("draw").waitFor();
    const { world, nodes } = await user.save();
    assert.deepEqual([world, nodes.draw.options.format], [{ resolution: 32, seed: 0 }, undefined]);
  });

  await t.step(
    "a world's fault is on its tab and its option, and no command is copied",
    async () => {
      await write(noise(), folder.at("in.png"), { size: 16 });
      await user.start(reading({ size: 64 }));
      await page.locator(".at-fault").click();
      const row = page.locator(".option", { has: page.locator("#option-size") });
      await row.getByText("nothing would use size").waitFor();
      await user.button("Copy command").click();
      await dialog.getByText("nothing would use size").waitFor();
      await user.button("Close").click();
      await user.button("Unset size").click();
      await until(() => page.locator(".at-fault, .world-fault").count(), 0);
      await user.save();
    },
  );

  await t.step(
    "the stage and the faults follow an input that changes, goes and comes",
    async () => {
      await user.start(reading({}));
      await until(() => user.stage("state"), "full");
      const picture = async () => (await page.locator("#stage").screenshot()).toString("base64");
      const [first, bytes] = [await picture(), Deno.readFileSync(folder.at("in.png"))];
      const pictures = await user.stage("pictures");
      await write(noise(), folder.at("in.png"), { size: 16, seed: 1 });
      await until(async () =>
        await user.stage("pictures") !== pictures && await picture() !== first
      );
      Deno.removeSync(folder.at("in.png"));
      await says("hills", /no such file/);
      await until(() => user.stage("state"), "error");
      Deno.writeFileSync(folder.at("in.png"), bytes);
      await until(() => user.stage("state"), "full");
      await until(async () => /no such file/.test(await noteOf("hills")), false);
    },
  );

  await t.step("a hidden tab looks at no input, and catches up when it is seen", async () => {
    const hide = (value) =>
      page.evaluate((value) => {
        Object.defineProperty(document, "hidden", { value, configurable: true });
        document.dispatchEvent(new Event("visibilitychange"));
      }, value);
    await hide(true);
    await page.waitForRequest("**/api/revision");
    Deno.removeSync(folder.at("in.png"));
    for (const _ of [1, 2]) await page.waitForRequest("**/api/revision");
    assert.doesNotMatch(await noteOf("hills"), /no such file/);
    await hide(false);
    await says("hills", /no such file/);
  });

  await t.step("a check's fault outlasts the previews that come after it", async () => {
    const again = { type: "write", input: "hills", options: { file: "map.png" } };
    await user.start(hills({ again }));
    await says("again", /written twice/);
    const pictures = await user.stage("pictures");
    await user.box("land").click();
    await until(async () => await user.stage("pictures") !== pictures);
    await until(() => user.stage("state"), "full");
    assert.match(await noteOf("again"), /written twice/);
  });

  await t.step("a fault that computing finds stays until its node is made otherwise", async () => {
    const line = [{ line: [[50, 50], [600, 600]] }];
    const road = {
      type: "road",
      input: "land",
      options: { shapes: line, maxGrade: 0.1, maxDepth: 0.1 },
    };
    const built = { type: "write", input: "road", options: { file: "road.png" } };
    await user.start(hills({ road, built }, { mode: "2d", node: "land" }));
    const show = async (name) => {
      const pictures = await user.stage("pictures");
      await user.box(name).click();
      await until(async () => await user.stage("pictures") !== pictures);
      await until(() => user.stage("state"), "full");
    };
    await user.button("Export").click();
    await dialog.getByText("The export failed").waitFor();
    await user.button("Close").click();
    await show("hills");
    assert.match(await noteOf("road"), /grade|steep/);
    await user.enter("wavelength", "210");
    assert.equal(await noteOf("road"), "");
    await user.box("road").click();
    await says("road", /grade|steep/);
    await show("hills");
    await user.box("map").click();
    await user.enter("file", "other.png");
    await until(() => user.stage("state"), "full");
    assert.match(await noteOf("road"), /grade|steep/);
  });

  await t.step("an export asks before it replaces the graph's own input", async () => {
    await write(noise(), folder.at("map.png"), { size: 16 });
    const old = Deno.readFileSync(folder.at("map.png"));
    await user.start({
      ...hills({ hills: { type: "read", options: { file: "./map.png" } } }),
      world: {},
    });
    await user.button("Export").click();
    await dialog.getByText("The graph reads “map.png”").waitFor();
    await page.keyboard.press("Enter");
    await dialog.waitFor({ state: "detached" });
    assert.deepEqual(Deno.readFileSync(folder.at("map.png")), old);
    await user.button("Export").click();
    await user.button("Replace and export").click();
    await dialog.getByRole("heading", { name: "Exported" }).waitFor();
    assert.notDeepEqual(Deno.readFileSync(folder.at("map.png")), old);
  });

  await t.step(
    "an assumed cell size is told, and a new crop fits the file's own cells",
    async () => {
      await write(noise(), folder.at("bare.npy"), { size: 16 });
      for (const name of folder.list()) {
        if (/^bare.*json$/.test(name)) Deno.removeSync(folder.at(name));
      }
      const nodes = { dem: { type: "read", options: { file: "bare.npy" } } };
      await user.start({ ...hills(), world: { resolution: 48 }, nodes });
      await says("dem", /took a cell as 1 m/);
      await user.enter("cell, first", "30");
      await until(async () => /took a cell/.test(await noteOf("dem")), false);
      await user.box("dem").click();
      await user.add("crop");
      assert.deepEqual((await user.save()).nodes.crop.options.size, [8, 8]);
      assert.doesNotMatch(await page.locator(".body").textContent(), /`/);
    },
  );

  await t.step("a recipe keeps a world option that was set just before", async () => {
    await user.start({ version: 1, nodes: {} });
    await user.enter("resolution", "24");
    await user.button("Recipe dunes").click();
    await until(async () => (await user.names()).length > 0);
    assert.equal((await user.save()).world.resolution, 24);
  });

  await t.step("a format that 0.1.0 spelled out gives way to a new ending", async () => {
    const art = { type: "draw", input: "land", options: { file: "art.svg", format: "svg" } };
    await user.start(hills({ art }));
    await user.enter("file", "art.png");
    assert.deepEqual((await user.save()).nodes.art.options, { file: "art.png" });
  });

  await t.step("a double click presses only the button that it began on", async () => {
    await user.start(hills({ map: undefined }));
    // The export is held back, so that the second click meets Cancel on any machine.
    const clicked = Promise.withResolvers();
    await page.route("**/api/export", (route) => clicked.promise.then(() => route.continue()));
    await user.button("Export").dblclick();
    await user.button("Add it and export").click();
    await page.mouse.move(...await user.pointOf(user.button("Cancel")));
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });
    clicked.resolve();
    await dialog.getByRole("heading", { name: "Exported" }).waitFor();
    assert(folder.list().includes("g-write.png"));
    await user.button("Close").click();
    await user.save();
  });

  await t.step("a cancelled export of tiles leaves the old ones", async () => {
    const map = { type: "write", input: "hills", options: { file: "t_{x}_{y}.png" } };
    await write(noise(), folder.at("t_0_0.png"), { size: 4 });
    await write(noise(), folder.at("small.png"), { size: 4 });
    // The map is vast, so the export still runs when a slow browser cancels it. It is never shown.
    const small = { type: "read", options: { file: "small.png" } };
    await user.start({ ...hills({ map, small }), world: { size: 8192, tileSize: 512 } });
    const files = () => folder.list().filter((name) => !name.includes(".draft")).sort();
    const [names, old] = [files(), Deno.readFileSync(folder.at("t_0_0.png"))];
    await user.button("Export").click();
    // If no tile comes, the failure shows what the dialog says.
    await until(() => folder.list().includes("t_1_0.png") || dialog.textContent());
    await user.button("Cancel").click();
    await until(files, names);
    assert.deepEqual(Deno.readFileSync(folder.at("t_0_0.png")), old);
  });
});
