import assert from "node:assert/strict";
import { parseJson } from "../../lib/graph/json.ts";

/** A small graph with one output. The flat view is the quickest to draw without a GPU. */
export function hills(nodes = {}, view = { mode: "2d" }) {
  return {
    version: 1,
    world: { size: 64, cell: 10 },
    nodes: {
      hills: { type: "noise", options: { wavelength: 200 } },
      land: { type: "levels", input: "hills", options: { to: [0, 100] } },
      map: { type: "write", input: "land", options: { file: "map.png" } },
      ...nodes,
    },
    view,
  };
}

/** Waits until `read` gives what is expected, and fails with the difference if it never does. */
export async function until(read, expected = true) {
  for (const end = Date.now() + 20_000;;) {
    const actual = await read();
    try {
      return assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > end) throw error;
    }
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** What a user does in the page that `openEditor` gives. */
export function userOf({ page, folder }) {
  page.on("dialog", (dialog) => dialog.accept());
  const box = (name) => page.locator(`[data-node=${JSON.stringify(name)}]`);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (name) => page.getByRole("textbox", { name, exact: true });
  const write = (graph) => {
    const text = typeof graph === "string" ? graph : JSON.stringify(graph, null, 2);
    Deno.writeTextFileSync(folder.at("new"), text);
    Deno.renameSync(folder.at("new"), folder.at("g.json"));
  };
  const onDisk = (name = "g.json") => parseJson(Deno.readTextFileSync(folder.at(name)), name);
  const unsaved = () => page.locator(".unsaved").isVisible();
  const stage = (name) => page.locator("#stage").getAttribute(`data-${name}`);
  const pointOf = async (place) => {
    if (Array.isArray(place)) return place;
    const { x, y, width, height } = await place.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  return {
    box,
    button,
    field,
    write,
    onDisk,
    unsaved,
    stage,
    pointOf,
    port: (name, key) => box(name).locator(`[data-port="${key}"]`),
    slider: (name) => page.getByRole("slider", { name, exact: true }),
    select: (name) => page.getByRole("combobox", { name, exact: true }),
    names: () => page.locator("[data-node]").evaluateAll((all) => all.map((b) => b.dataset.node)),
    /** Opens the page afresh on another graph. */
    async start(graph) {
      write(graph);
      // The edits that an earlier step has left unsaved would come back.
      const json = { graph: crypto.randomUUID(), run: "", drafts: [] };
      await page.route("**/api/drafts", (route) => route.fulfill({ json }), { times: 1 });
      await page.reload();
      await button("Export").waitFor();
    },
    async enter(name, text) {
      await field(name).fill(text);
      await field(name).press("Enter");
    },
    /** Adds a node with the keys alone. */
    async add(type, key = "Enter") {
      await page.keyboard.press("a");
      await page.keyboard.insertText(type);
      await page.keyboard.press(key);
    },
    /** Each place is a locator or a point of the window. */
    async drag(from, to) {
      const [start, end] = [await pointOf(from), await pointOf(to)];
      await page.mouse.move(...start);
      await page.mouse.down();
      await page.mouse.move(...end, { steps: 4 });
      await page.mouse.up();
    },
    /** Saves, and gives the graph that is then on disk. */
    async save() {
      await page.keyboard.press("Control+s");
      await until(unsaved, false);
      return onDisk();
    },
  };
}
