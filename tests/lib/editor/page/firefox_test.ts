import assert from "node:assert/strict";
import { startEditor } from "../../../support/editor.ts";
import { lacks, run } from "../../../support/environment.ts";
import { hills, until } from "../../../support/page.ts";

/** Playwright needs a Firefox of its own, but Puppeteer drives the stock one by WebDriver BiDi. */
async function launchFirefox(stack) {
  // Even a headless Firefox has WebGL only if it has a display.
  const args = ["-displayfd", "1", "-nolisten", "tcp"];
  const screen = new Deno.Command("Xvfb", { args, stdout: "piped", stderr: "null" }).spawn();
  stack.use(screen);
  let display = "";
  for await (const text of screen.stdout.pipeThrough(new TextDecoderStream())) {
    if ((display += text).includes("\n")) break;
  }
  const { launch } = await import("npm:puppeteer-core@26.3.0");
  const browser = await launch({
    browser: "firefox",
    executablePath: (await run("sh", ["-c", "command -v firefox-esr"])).stdout.trim(),
    env: { ...Deno.env.toObject(), DISPLAY: `:${display.trim()}` },
    extraPrefsFirefox: { "webgl.force-enabled": true },
    defaultViewport: { width: 1000, height: 600 },
    timeout: 120_000,
  });
  return stack.adopt(browser, () => browser.close());
}

/** How many colours the stage's picture has. */
function colours() {
  const source = document.querySelector(".stage-after");
  const context = new OffscreenCanvas(64, 64).getContext("2d");
  context.drawImage(source, 0, 0, 64, 64);
  return new Set(new Uint32Array(context.getImageData(0, 0, 64, 64).data.buffer)).size;
}

Deno.test("in Firefox, the editor draws in 2D and 3D, edits, saves and takes a dropped file", {
  ignore: lacks("firefox"),
}, async () => {
  await using stack = new AsyncDisposableStack();
  const { address, folder } = stack.use(await startEditor(hills()));
  const page = await (await launchFirefox(stack)).newPage(), errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  const picture = () => page.$eval(".stage-after", (canvas) => canvas.toDataURL());
  async function drawn(before) {
    await until(async () => await picture() !== before);
    await page.waitForSelector("#stage[data-state=full] .stage-screen:not([data-rough])");
    await until(async () => await page.evaluate(colours) > 100);
    return await picture();
  }
  async function saved() {
    await page.click("#bar button::-p-text(Save)");
    await page.waitForSelector(".unsaved", { hidden: true });
    return JSON.parse(Deno.readTextFileSync(folder.at("g.json")));
  }
  await page.goto(address);
  await page.waitForSelector("#stage[data-state=full]");
  const flat = await drawn();
  await page.click("#stage button::-p-text(3D)");
  await drawn(flat);

  await page.click("[data-node=hills]");
  await page.click("input[aria-label=wavelength]:not([type=range])", { count: 3 });
  await page.keyboard.type("90");
  await page.keyboard.press("Enter");
  const { nodes, view } = await saved();
  assert.deepEqual([nodes.hills.options.wavelength, view.mode], [90, "3d"]);

  await page.evaluate(() => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["P2 2 2 9 1 2 3 4\n"], "tiny.pgm"));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  });
  await page.waitForSelector("[data-node=read]");
  assert.equal(Deno.readTextFileSync(folder.at("tiny.pgm")), "P2 2 2 9 1 2 3 4\n");
  assert.deepEqual(errors, []);
});
