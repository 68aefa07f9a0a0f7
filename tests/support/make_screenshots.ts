// Takes the manual's screenshots in Chromium: the editor, twice, and the endless example.
// Give `editor`, `tutorial` or `endless` to take only those.
import { fileURLToPath } from "node:url";
import { launchChromium, openEditor } from "./browser.ts";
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
