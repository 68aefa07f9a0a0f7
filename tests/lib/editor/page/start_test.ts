import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { openEditor } from "../../../support/browser.ts";
import { startEditor } from "../../../support/editor.ts";
import { lacks, ROOT } from "../../../support/environment.ts";
import { until, userOf } from "../../../support/page.ts";

const GRID = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n1 2\n3 4\n";
const LINE = '{"type": "LineString", "coordinates": [[2, 2], [18, 18]]}';

Deno.test("a graph starts from a recipe or a file", { ignore: lacks("chromium") }, async (t) => {
  const prepare = (folder) => Deno.writeTextFileSync(folder.at("old.asc"), GRID);
  await using editor = await openEditor(undefined, { args: ["--resolution", "48"], prepare });
  const { page, folder } = editor, user = userOf(editor);
  const offer = page.getByRole("region", { name: "Start" }), dialog = page.getByRole("dialog");
  const drop = (files) =>
    page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of files) dataTransfer.items.add(new File([text], name));
      dispatchEvent(new DragEvent("drop", { dataTransfer }));
    }, Object.entries(files));
  async function told(words) {
    await dialog.getByText(words).waitFor();
    await page.keyboard.press("Escape");
    await dialog.waitFor({ state: "detached" });
  }

  await t.step("an empty graph offers pictures, the menu and the folder's files", async () => {
    await until(() => offer.locator("img").first().evaluate((img) => img.naturalWidth), 256);
    await user.button("Empty graph").click();
    await page.keyboard.insertText("noise");
    await page.keyboard.press("Enter");
    await until(user.names, ["noise"]);
    await user.button("Undo").click();
    await user.select("A heightmap in the folder").selectOption("old.asc");
    await user.button("Open").click();
    await until(() => user.field("file").inputValue(), "old.asc");
    assert.equal(await offer.count(), 0);
    await user.button("Undo").click();
  });

  await t.step("a recipe is unsaved, works, and keeps its comments past a reload", async () => {
    const title = () => page.locator("h1").textContent();
    await user.button("Recipe trail").click();
    await until(title, "trail.json");
    await user.button("Undo").click();
    await until(title, "terrain.json");
    await user.button("Redo").click();
    await user.box("bead").waitFor();
    await page.reload();
    await user.box("bead").waitFor();
    await until(() => user.stage("state"), "full");
    assert(await user.unsaved());
    const shown = () => folder.list().filter((name) => !name.startsWith("."));
    assert.deepEqual(shown(), ["old.asc", "trail-outline.svg", "trail.geojson"]);
    assert.equal(await title(), "trail.json");
    assert.match((await editor.ask("file")).command, / -RWN .* view --resolution 48$/);
    {
      // The name in the title finds the draft too.
      await using named = await startEditor(undefined, { args: [folder.at("trail.json")] });
      await using context = await page.context().browser().newContext();
      const other = await context.newPage();
      await other.route("**/api/{draft,heights,output,check}", () => {});
      await other.goto(named.address);
      await until(userOf({ page: other, folder }).names, await user.names());
    }
    await page.keyboard.press("Control+s");
    await until(user.unsaved, false);
    assert.match((await editor.ask("file")).command, / view trail.json$/);
    const comments = (path) => Deno.readTextFileSync(path).match(/^ *\/\/.*/gm);
    assert.deepEqual(
      comments(folder.at("trail.json")),
      comments(`${ROOT}examples/recipes/trail.json`),
    );
    assert.equal(user.onDisk("trail.json").world.resolution, 48);
  });

  await t.step("dropped shapes go to the selected node, if it takes any", async () => {
    await user.box("bead").click();
    await drop({ "walk.json": LINE });
    await until(user.unsaved);
    await page.keyboard.press("Control+s");
    await until(() => user.onDisk("trail.json").nodes.bead.options.shapes, "walk.geojson");
    await user.box("rock").click();
    await drop({ "other.geojson": LINE });
    await told(/No node uses “other.geojson”/);
  });

  await t.step("a graph, or a file of another kind, gets a word and is not copied", async () => {
    await drop({ "mine.json": '// Mine\n{ "version": 1, "nodes": {} }' });
    await told(/is a graph/);
    await drop({ "mine.doc": "x" });
    await told(/is not a heightmap/);
    assert.deepEqual(folder.list().filter((name) => name.includes("mine")), []);
  });

  await t.step("a dropped heightmap gets a read, which picks from the folder", async () => {
    await drop({ "old.asc": GRID.replace("4\n", "9\n") });
    await until(() => user.field("file").inputValue(), "old-2.asc");
    await user.select("Pick file from the folder").selectOption("old.asc");
    await until(() => user.field("file").inputValue(), "old.asc");
    const asked = page.waitForEvent("filechooser");
    await user.button("Copy in heightmaps").press("Enter");
    const buffer = Buffer.from(GRID);
    await (await asked).setFiles({ name: "new.asc", mimeType: "text/plain", buffer });
    await until(() => user.field("file").inputValue(), "new.asc");
    await user.enter("file", "*.asc");
    await page.keyboard.press("Control+s");
    await until(() => user.onDisk("trail.json").nodes.read?.options.file, "*.asc");
  });
});
