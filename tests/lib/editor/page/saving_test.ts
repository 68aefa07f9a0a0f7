import assert from "node:assert/strict";
import { join } from "node:path";
import { openEditor } from "../../../support/browser.ts";
import { startEditor } from "../../../support/editor.ts";
import { lacks } from "../../../support/environment.ts";
import { until, userOf } from "../../../support/page.ts";

const TEXT = `{
  "version": 1,
  "world": { "size": 32, "cell": 10 },
  "nodes": {
    "hills": { "type": "noise", "options": { "wavelength": 200 } },
    // Lifts the valleys.
    "land": {
      "type": "levels",
      "input": "hills",
      // Not above 3.
      "options": { "gamma": 2 }
    }, // by eye
    "map": { "type": "write", "input": "land", "options": { "file": "map.png" } }
  },
  "view": { "mode": "2d", "node": "land" }
}
`;

Deno.test("the editor loses no work", { ignore: lacks("chromium") }, async (t) => {
  await using editor = await openEditor(TEXT);
  await using stack = new AsyncDisposableStack();
  const { folder } = editor, context = await editor.page.context().browser().newContext();
  await editor.page.close();
  stack.use(context);
  let server = editor;
  async function open() {
    const page = await context.newPage();
    await page.setViewportSize({ width: 1366, height: 768 });
    page.on("pageerror", (error) => editor.errors.push(error.stack));
    await page.goto(server.address);
    const user = userOf({ page, folder });
    const says = (text) => page.locator("#banner").getByText(text).waitFor();
    return { ...user, page, says, gamma: () => user.field("gamma").inputValue() };
  }
  async function restart(...args) {
    await server.stop();
    const file = join(folder.path, "g.json");
    server = stack.use(await startEditor(undefined, { args: [file, ...args] }));
  }
  const text = () => Deno.readTextFileSync(folder.at("g.json"));
  const drafts = () =>
    folder.list().filter((name) => name.endsWith(".draft")).map((name) => {
      try {
        return JSON.parse(Deno.readTextFileSync(folder.at(name))).document.nodes.land.options.gamma;
      } catch (error) {
        return error.name;
      }
    }).sort();
  let tab = await open();

  await t.step(
    "comments stay with a node that is renamed, or deleted and brought back",
    async () => {
      await tab.enter("Name of the node", "7");
      await tab.enter("gamma", "3");
      await tab.save();
      const expected = TEXT.replaceAll('"land"', '"7"').replace('"gamma": 2', '"gamma": 3');
      assert.equal(text(), expected);
      await tab.button("Delete the node").click();
      await tab.save();
      assert.doesNotMatch(text(), /\/\//);
      for (const _ of ["delete", "gamma", "name"]) await tab.button("Undo").click();
      await tab.save();
      assert.equal(text(), TEXT);
    },
  );

  await t.step("a refused value is not called saved, and one being typed is saved", async () => {
    await tab.field("gamma").fill("much");
    await tab.page.keyboard.press("Control+s");
    await tab.page.getByText("Not saved: correct “gamma”").waitFor();
    await tab.field("gamma").fill("2.5");
    await tab.page.keyboard.press("Control+s");
    await until(() => tab.onDisk().nodes.land.options.gamma, 2.5);
  });

  await t.step("edits that do not collide are merged, and Undo leaves theirs", async () => {
    await tab.enter("gamma", "4");
    tab.write(text().replace("200", "150"));
    await tab.page.getByText("Merged your edits").waitFor();
    assert.equal((await tab.save()).nodes.land.options.gamma, 4);
    await tab.button("Undo").click();
    await tab.save();
    assert.equal(text(), TEXT.replace("200", "150").replace('"gamma": 2', '"gamma": 2.5'));
  });

  await t.step("a collision shows both values, and a copy moves no tab", async () => {
    await tab.enter("gamma", "5");
    await until(drafts, [5]);
    const other = await open();
    assert.equal(await other.gamma(), "2.5");
    tab.write(TEXT);
    await tab.button("Take theirs: 2").waitFor();
    await tab.button("Save mine as a copy").click();
    await tab.page.getByText("Saved a copy as g-2.json").waitFor();
    assert.equal(tab.onDisk("g-2.json").nodes.land.options.gamma, 5);
    await until(other.gamma, "2");

    await other.enter("gamma", "6");
    await until(drafts, [5, 6]);
    await other.button("Undo").click();
    await until(drafts, [5]);
    assert.equal(await other.page.locator("h1").textContent(), "g.json");
    await other.page.close();
    await tab.button("Keep mine: 5").click();
    assert.deepEqual((await tab.save()).nodes.hills.options, { wavelength: 200 });
    await until(drafts, []);
  });

  await t.step("unsaved edits outlive a reload, and can be discarded", async () => {
    await tab.enter("gamma", "7");
    await tab.page.reload();
    await tab.says("unsaved edits of");
    assert.equal(await tab.gamma(), "7");
    await tab.button("Discard them").click();
    assert.equal(await tab.gamma(), "5");
    await until(drafts, []);
  });

  await t.step("they outlive a restart, even those made while there is no server", async () => {
    await tab.enter("gamma", "8");
    await server.stop();
    await tab.says("server has stopped");
    assert.match(
      await tab.page.locator("#banner code").textContent(),
      /view \S*g.json --port \d+$/,
    );
    await tab.enter("gamma", "9");
    await tab.page.locator("#stage").getByText("server has stopped").waitFor();
    await restart("--port", new URL(server.address).port);
    await tab.says("started again, with a new address");
    const download = tab.page.waitForEvent("download");
    await tab.button("Download the graph").click();
    const graph = JSON.parse(Deno.readTextFileSync(await (await download).path()));
    assert.equal(graph.nodes.land.options.gamma, 9);

    const old = tab;
    tab = await open();
    assert.equal(await tab.gamma(), "9");
    await old.page.close();
    await until(drafts, [9]);
  });

  await t.step("on another port they are merged with a file that has changed", async () => {
    await tab.page.close();
    tab.write(text().replace("200", "120"));
    await restart();
    tab = await open();
    await tab.says("unsaved edits of");
    const { nodes } = await tab.save();
    assert.deepEqual([nodes.land.options.gamma, nodes.hills.options.wavelength], [9, 120]);
    await until(() => folder.list().sort(), ["g-2.json", "g.json"]);
  });

  await t.step("a second tab's draft is told of, and opens in a tab of its own", async () => {
    const other = await open();
    await other.enter("gamma", "2");
    await tab.enter("gamma", "4");
    await until(drafts, [2, 4]);
    await Promise.all([tab.page.close(), other.page.close()]);
    await restart();
    tab = await open();
    await tab.says(/They change “land”. Another tab left edits unsaved/);
    const opened = context.waitForEvent("page");
    await tab.button("Open those in a new tab").click();
    const page = await opened, second = userOf({ page, folder });
    assert.deepEqual([await tab.gamma(), await second.field("gamma").inputValue()], ["4", "2"]);
    await tab.button("Open those in a new tab").waitFor({ state: "detached" });
    for (const one of [tab, second]) await one.button("Discard them").click();
    await until(drafts, []);
    await page.close();
  });

  await t.step("a draft from another folder, or a damaged one, is not taken up", async () => {
    await tab.enter("gamma", "3");
    await until(drafts, [3]);
    // The page may not have heard yet that the server has it, and would keep a sound copy.
    await tab.page.evaluate(() => localStorage.clear());
    await tab.page.close();
    await using copy = await startEditor(undefined, {
      prepare(to) {
        for (const name of folder.list()) Deno.copyFileSync(folder.at(name), to.at(name));
      },
    });
    assert.deepEqual((await copy.ask("drafts")).drafts, []);

    const [draft] = (await server.ask("drafts")).drafts;
    await server.ask("draft", { ...draft, state: { from: "another version" } });
    tab = await open();
    assert.equal(await tab.gamma(), "9");
  });
});
