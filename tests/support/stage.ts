import { createHash } from "node:crypto";

/** The editor's stage, as a user meets it. Points are in pixels from the picture's top left. */
export function stageOf(page) {
  const stage = page.locator("#stage"), surface = stage.getByRole("application");
  const frame = () => page.evaluate(() => new Promise(requestAnimationFrame));
  async function settled(state = "full") {
    await frame();
    await page.waitForSelector(`#stage[data-state=${state}] .stage-screen:not([data-rough])`);
  }
  async function hover([x, y], steps = 1) {
    const box = await surface.boundingBox();
    await page.mouse.move(box.x + x, box.y + y, { steps });
  }
  /** The canvas of the result or of the input, as a PNG. */
  async function png(side = "after") {
    const url = await stage.locator(`.stage-${side}`).evaluate((canvas) => canvas.toDataURL());
    return Uint8Array.fromBase64(url.split(",")[1]);
  }
  const button = (name) => stage.getByRole("button", { name, exact: true });
  return {
    element: stage,
    surface,
    settled,
    hover,
    png,
    button,
    /** A digest of what is drawn, once the stage is at rest. */
    async picture(side, state) {
      await settled(state);
      return createHash("sha1").update(await png(side)).digest("hex");
    },
    pictures: async () => Number(await stage.getAttribute("data-pictures")),
    async drag(from, to) {
      await hover(from);
      await page.mouse.down();
      await hover(to, 6);
      await page.mouse.up();
    },
    /** The readout's x, y and height at a point, or where the pointer is. */
    async read(point) {
      if (point) await hover(point);
      const text = await stage.locator(".stage-readout").textContent();
      return (text.match(/-?[\d.]+/g) ?? []).map(Number);
    },
    async click(point, options) {
      const box = await surface.boundingBox();
      await page.mouse.click(box.x + point[0], box.y + point[1], options);
    },
    /** In 2D: gives a function from a place in metres to its point, found from the readout. */
    async plan() {
      await settled();
      const { width, height } = await surface.boundingBox();
      const near = [Math.round(width / 2) - 100, Math.round(height / 2) - 100];
      const [from, to] = [await this.read(near), await this.read(near.map((n) => n + 200))];
      return (place) => place.map((m, n) => near[n] + 200 * (m - from[n]) / (to[n] - from[n]));
    },
    async savePicture() {
      const download = page.waitForEvent("download");
      await button("Save picture").click();
      return Deno.readFileSync(await (await download).path());
    },
  };
}
