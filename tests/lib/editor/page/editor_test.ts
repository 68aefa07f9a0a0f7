import assert from "node:assert/strict";
import { openEditor } from "../../../support/browser.ts";
import { cli, lacks } from "../../../support/environment.ts";
import { hills, until, userOf } from "../../../support/page.ts";

Deno.test("the editor keeps a graph and its file", { ignore: lacks("chromium") }, async (t) => {
  await using editor = await openEditor(`// Mine.\n${JSON.stringify(hills({}, {}), null, 2)}`);
  const { page, folder } = editor, user = userOf(editor);
  const banner = page.locator("#banner"), dialog = page.getByRole("dialog");
  const withGamma = (gamma) =>
    hills({ land: { type: "levels", input: "hills", options: { gamma } } });
  const gamma = () => user.field("gamma").inputValue();
  const wouldWarn = () =>
    page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

  await t.step("what is made by hand runs again with the same bytes", async () => {
    await until(() => user.stage("state"), "full");
    await user.box("land").click({ button: "right" });
    await page.getByRole("option", { name: "smooth", exact: true }).click();
    await user.box("smooth").getByText(/^changed [\d,]+ cells/).waitFor();

    const slider = user.slider("neighborhood"), [x, y] = await user.pointOf(slider);
    const before = await slider.elementHandle(), pictures = await user.stage("pictures");
    await user.drag([x, y], [x + 70, y]);
    assert(await before.evaluate((element) => element === document.activeElement));
    const neighborhood = Number(await user.field("neighborhood").inputValue());
    assert(neighborhood > 5, `${neighborhood}`);
    await until(async () => await user.stage("pictures") !== pictures);
    await until(() => user.stage("state"), "full");

    await user.button("Brush").click();
    const [left, top] = await user.pointOf(page.getByRole("application", { name: "Terrain" }));
    await user.drag([left - 40, top], [left + 40, top + 20]);
    await user.box("smooth-brush").waitFor();

    await page.keyboard.press("Control+z");
    assert.deepEqual(await user.names(), ["hills", "land", "smooth", "map"]);
    await user.button("Undo").click();
    assert.equal(await user.field("neighborhood").inputValue(), "");
    await user.button("Redo").click();
    await page.keyboard.press("Control+Shift+z");

    const { nodes } = await user.save();
    assert.deepEqual(nodes.smooth, {
      type: "smooth",
      input: "land",
      options: { neighborhood, strength: 1, mode: "mirror" },
    });
    assert.equal(nodes["smooth-brush"].options.strokes.length, 1);
    assert.equal(nodes.map.input, "smooth-brush");
    assert.match(Deno.readTextFileSync(folder.at("g.json")), /^\/\/ Mine\./);

    await user.button("Export").click();
    await dialog.getByRole("heading", { name: "Exported" }).waitFor();
    assert.match(await dialog.textContent(), /map\.png/);
    await user.button("Close").click();
    const exported = Deno.readFileSync(folder.at("map.png"));
    Deno.removeSync(folder.at("map.png"));
    assert.equal((await cli("run g.json", { cwd: folder.path })).code, 0);
    assert.deepEqual(Deno.readFileSync(folder.at("map.png")), exported);
  });

  await t.step("a change on disk is loaded, and the view stays", async () => {
    await user.start(withGamma(2));
    await user.box("land").click();
    assert.equal(await wouldWarn(), false);
    user.write({ ...withGamma(3), view: { mode: "art" } });
    await until(gamma, "3");
    assert.equal(await user.unsaved(), false);
    await user.enter("gamma", "2");
    assert.equal(await wouldWarn(), true);
    assert.equal((await user.save()).view.mode, "2d");
  });

  await t.step("a conflict loses neither side", async () => {
    await user.enter("gamma", "4");
    user.write(withGamma(5));
    await page.keyboard.press("Control+s");
    await page.getByText("Not saved").waitFor();
    await banner.getByText("changed on disk").waitFor();
    assert.equal(await gamma(), "4");
    assert.deepEqual(user.onDisk(), withGamma(5));

    await user.button("Keep mine: 4").click();
    await user.button("Undo").click();
    assert.equal(await gamma(), "5");
    await user.button("Redo").click();
    assert.equal(await gamma(), "4");
    assert.equal(await user.unsaved(), true);
  });

  await t.step("a broken file is shown and left alone, even from the start", async () => {
    user.write("{ broken");
    await banner.getByText("cannot be read").waitFor();
    assert.equal(await gamma(), "4");

    await user.start("{ broken");
    await banner.getByText("cannot be read").waitFor();
    await user.button("Save").click();
    await page.getByText("Not saved").waitFor();
    assert.equal(Deno.readTextFileSync(folder.at("g.json")), "{ broken");
    user.write(hills());
    await user.box("land").waitFor();
    await banner.waitFor({ state: "hidden" });
  });

  await t.step("a removed file can be saved again, with what is still being typed", async () => {
    Deno.removeSync(folder.at("g.json"));
    await banner.getByText("no longer on disk").waitFor();
    await user.box("land").click();
    await user.field("gamma").fill("7");
    assert.equal((await user.save()).nodes.land.options.gamma, 7);
  });

  await t.step("a graph with no output is offered one, and gives a command", async () => {
    await user.start(hills({ map: undefined }));
    await page.keyboard.press("Control+e");
    await user.button("Add it and export").click();
    await dialog.getByRole("heading", { name: "Exported" }).waitFor();
    assert(folder.list().includes("g-write.png"));
    await user.button("Close").click();

    await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
    await user.button("Copy command").click();
    await dialog.getByRole("heading", { name: "Copied the command" }).waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /noise .*g-write\.png/);
  });

  await t.step("a new output is not named after a file that is there", async () => {
    Deno.writeTextFileSync(folder.at("g-write.png"), "kept");
    await user.start(hills({ map: undefined }));
    await page.keyboard.press("Control+e");
    await user.button("Add it and export").click();
    await dialog.getByRole("heading", { name: "Exported" }).waitFor();
    assert.equal(Deno.readTextFileSync(folder.at("g-write.png")), "kept");
    await user.button("Close").click();
    await user.add("write");
    await until(() => user.field("file").inputValue(), "g-write-3.png");
  });

  await t.step("an export shows its progress, and a cancelled one leaves no file", async () => {
    const slow = { type: "noise", options: { octaves: 24 } };
    const map = { type: "write", input: "slow", options: { file: "slow.png" } };
    const shown = { type: "crop", input: "slow", options: { size: 32 } };
    await user.start({ ...hills({ slow, map, shown }), world: { size: 8192 } });
    const files = folder.list();
    await user.button("Export").click();
    await dialog.locator("progress[value]").waitFor();
    const dropped = page.waitForEvent("requestfailed", (one) => one.url().endsWith("api/export"));
    await user.button("Cancel").click();
    await dropped;
    await until(folder.list, files);
  });

  await t.step("my side of a conflict can be saved as a copy", async () => {
    await user.start(withGamma(2));
    await user.box("land").click();
    await user.enter("gamma", "8");
    user.write(withGamma(9));
    await user.button("Save mine as a copy").click();
    await page.getByText("Saved a copy as g-2.json").waitFor();
    assert.deepEqual(user.onDisk(), withGamma(9));
    assert.equal(user.onDisk("g-2.json").nodes.land.options.gamma, 8);
  });

  await t.step("when the server has gone, the page says so and hands the graph over", async () => {
    await user.enter("gamma", "6");
    await editor.stop();
    await banner.getByText("server has stopped").waitFor();
    const download = page.waitForEvent("download");
    await user.button("Download the graph").click();
    const graph = JSON.parse(Deno.readTextFileSync(await (await download).path()));
    assert.equal(graph.nodes.land.options.gamma, 6);
  });
});
