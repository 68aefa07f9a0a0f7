// Takes the manual's screenshots in Chromium: the editor, and the endless example.
// Give `editor`, `level`, `tutorial` or `endless` to take only those.
import { fileURLToPath } from "node:url";
import { launchChromium, openEditor } from "./browser.ts";
import { drawIsland } from "./draw_island.ts";
import { userOf } from "./page.ts";
import { stageOf } from "./stage.ts";
import { finish, tutorial } from "../../tools/make_tutorial.ts";

const inRoot = (path: string) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
const jpeg = (name: string) => ({ path: inRoot(`docs/images/${name}`), quality: 85, timeout: 0 });

/** The editor on a graph file, with a node selected. */
async function editor(name: string, text: string, node: string, picture: string): Promise<void> {
  const prepare = (folder: { at(name: string): string }) =>
    Deno.writeTextFileSync(folder.at(name), text);
  await using opened = await openEditor(undefined, { args: [name], prepare });
  await opened.page.locator(`[data-node="${node}"]`).click();
  await stageOf(opened.page).settled();
  await opened.page.screenshot(jpeg(picture));
}

const SHOTS: Record<string, () => Promise<void>> = {
  editor() {
    const text = Deno.readTextFileSync(inRoot("examples/recipes/alpine.json"));
    return editor("alpine.json", text, "land", "editor.jpg");
  },

  async level() {
    const prepare = (folder: { at(name: string): string }) =>
      Deno.writeTextFileSync(folder.at("island.json"), '{"version": 1, "nodes": {}}');
    await using opened = await openEditor(undefined, { args: ["island.json"], prepare });
    const { page } = opened, stage = stageOf(page), user = userOf(opened);
    page.setDefaultTimeout(300_000);
    await drawIsland(opened, 2049);
    await stage.button("3D").click();
    await stage.settled();
    for (const key of ["+", "+", "ArrowUp", "Shift+ArrowDown"]) await stage.surface.press(key);
    await page.keyboard.press("Control+s");
    for (
      const [node, picture] of [["road", "editor-drawing.jpg"], ["albedo", "editor-level.jpg"]]
    ) {
      await user.button("Fit the graph").click();
      await user.box(node).click();
      if (node === "road") await stage.surface.press("n");
      await stage.settled();
      await page.screenshot(jpeg(picture));
    }
  },

  async tutorial() {
    const folder = Deno.makeTempDirSync(), { commands } = tutorial();
    await finish(commands[0], folder);
    await finish(commands.find((command) => command.includes("--save"))!, folder);
    const text = Deno.readTextFileSync(`${folder}/island.json`);
    Deno.removeSync(folder, { recursive: true });
    await editor("island.json", text, "shade", "tutorial/editor.jpg");
  },

  async endless() {
    const script = inRoot("examples/endless/serve.ts");
    const args = ["run", "-R", "--allow-run", "--allow-net=127.0.0.1", script, "0"];
    await using server = new Deno.Command(Deno.execPath(), { args, stdout: "piped" }).spawn();
    const output = server.stdout.getReader();
    const address = new TextDecoder().decode((await output.read()).value).trim();
    await output.cancel();
    await using browser = await launchChromium();
    const page = await browser.newPage({ viewport: { width: 1400, height: 630 } });
    page.on("pageerror", (error) => {
      throw error;
    });
    await page.goto(address);
    // Frames on an emulated GPU would slow the worker, so only the last is drawn.
    const seconds = await page.evaluate(`(async () => {
      const { renderer, scene, camera, ground, sky } = await import("/main.js");
      renderer.setAnimationLoop(null);
      const times = [performance.now()];
      while (ground.finest > 0) {
        await ground.follow(camera.position.x, camera.position.z);
        await new Promise((resolve) => setTimeout(resolve));
      }
      times.push(performance.now());
      document.querySelector("p").remove();
      sky.position.copy(camera.position);
      renderer.render(scene, camera);
      return times.map((time) => (time / 1000).toFixed(1));
    })()`) as string[];
    console.log(`first view after ${seconds[0]} s, full detail after ${seconds[1]} s`);
    await page.screenshot(jpeg("endless.jpg"));
  },
};

for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(SHOTS)) {
  await SHOTS[name]();
  console.log(name);
}
