import assert from "node:assert/strict";
import { join } from "node:path";
import { openEditor } from "../../../support/browser.ts";
import { drawIsland } from "../../../support/draw_island.ts";
import { lacks, ROOT, run, scratch } from "../../../support/environment.ts";
import { userOf } from "../../../support/page.ts";

const SIZE = 129, CELL = 32;

Deno.test("an island is drawn from an empty graph, and run gives the export's bytes", {
  ignore: lacks("chromium"),
}, async () => {
  await using opened = await openEditor({ version: 1, nodes: {} });
  const { page, folder } = opened, user = userOf(opened);
  await drawIsland(opened, SIZE);
  await user.button("Export").click();
  await page.getByRole("heading", { name: /Exported|failed/ }).waitFor({ timeout: 120_000 });
  assert.match(await page.getByRole("dialog").innerText(), /^Exported/);
  await page.keyboard.press("Escape");
  const { nodes } = await user.save();

  using again = scratch();
  Deno.copyFileSync(folder.at("g.json"), again.at("g.json"));
  const ran = await run(Deno.execPath(), [
    "run",
    "-RW",
    join(ROOT, "cli.ts"),
    "run",
    again.at("g.json"),
  ]);
  assert.equal(ran.code, 0, ran.stderr);
  const files = ["write", "splat", "albedo", "scatter"].map((name) => nodes[name].options.file);
  for (const file of files) {
    assert.deepEqual(Deno.readFileSync(again.at(file)), Deno.readFileSync(folder.at(file)), file);
  }

  // Unity's rows run from south to north.
  const levels = new Uint16Array(Deno.readFileSync(folder.at(files[0])).buffer);
  const at = (x, y) => levels[(SIZE - 1 - Math.round(y / CELL)) * SIZE + Math.round(x / CELL)];
  const rising = [at(2550, 3500), at(1750, 2120), at(2700, 2100), at(850, 3250), at(2200, 950)];
  assert.deepEqual(rising, rising.toSorted((a, b) => a - b), "bay, lake, plain, volcano and ridge");
  assert.ok(Deno.readTextFileSync(folder.at(files[3])).split("\n").length > 200, "it has trees");
  const corners = (name) =>
    nodes[name].options.shapes.map((one) => (one.line ?? one.polygon).length);
  assert.deepEqual(["raise", "raise-2", "raise-3", "river", "flatten", "road"].flatMap(corners), [
    10,
    5,
    6,
    5,
    6,
    4,
    3,
  ]);
  assert.equal(nodes.road.options.water, "water");
  assert.equal(nodes.splat.options.layer.length, 3);
});
