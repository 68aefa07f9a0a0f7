import { until, userOf } from "./page.ts";
import { stageOf } from "./stage.ts";

/** The island's width, in metres. */
const SIDE = 4096;

/**
 * Makes the island of docs/level.md in an editor whose graph is empty, with the mouse and the
 * panel, on a map of `size` cells a side. No coordinate is typed: places are only pointed at.
 */
export async function drawIsland(opened, size) {
  const { page } = opened, user = userOf(opened), stage = stageOf(page);
  const panel = page.locator("#panel");

  async function set(options) {
    for (const [name, value] of Object.entries(options)) {
      const control = panel.getByLabel(name, { exact: true }).and(
        page.locator(":not([type=range])"),
      );
      if (value === true) await control.check();
      else if (value.choice) await control.selectOption(value.choice);
      else await user.enter(name, String(value));
    }
  }
  async function add(type, options = {}) {
    const count = (await user.names()).length;
    await page.evaluate(() => document.activeElement.blur());
    await user.add(type);
    await until(async () => (await user.names()).length > count);
    await set(options);
  }
  async function after(node, type, options) {
    await user.button("Fit the graph").click();
    await user.box(node).click();
    await add(type, options);
  }
  const choice = (choice) => ({ choice });

  await user.button("Export").waitFor();
  await add("noise", { wavelength: 1000 });
  await stage.button("2D").click();
  await user.button("World").click();
  await set({ "size, first": size, "size, second": size, "cell, first": SIDE / (size - 1) });
  await set({ seed: 4, engine: choice("unity") });
  await user.button("Node").click();
  await add("levels", { "to, first": -36, "to, second": -2 });

  const pointOf = await stage.plan();
  async function draw(kind, places, option = "shapes") {
    await user.button(`Draw a ${kind} in ${option}`).click();
    for (const place of places) await stage.click(pointOf(place));
    if (kind !== "point") await page.keyboard.press("Enter");
  }

  await add("raise", { height: 62, width: 1000 });
  // deno-fmt-ignore
  await draw("polygon", [
    [50, 1300], [600, 450], [2300, 50], [3450, 400], [3750, 1400],
    [4050, 2500], [3600, 3800], [1500, 4050], [350, 3600], [450, 2400],
  ]);

  await add("raise", { profile: choice("basin"), absolute: true });
  await draw("polygon", [[2200, 2850], [2600, 2500], [3050, 2900], [2900, 4060], [2100, 4060]]);
  await set({ "shapes 1, name": "bay", "shapes 1, height": -14, "shapes 1, width": 350 });
  // deno-fmt-ignore
  await draw("polygon", [
    [1330, 2020], [1620, 2030], [1900, 1800], [2100, 1980], [1800, 2350], [1500, 2300],
  ]);
  await set({ "shapes 2, name": "lake", "shapes 2, height": 16, "shapes 2, width": 150 });

  const middle = SIDE / 2 * size / (size - 1);
  await add("stamp", { height: 190 });
  await stage.settled();
  await stage.drag(pointOf([middle, middle]), pointOf([900, 3250]));
  await stage.drag(pointOf([1400, 3250]), pointOf([1500, 3250]));
  await add("warp", { amount: 60, wavelength: 600 });

  await add("raise");
  const crest = [
    [[650, 1450], { height: 130, width: 800 }],
    [[1350, 1200], { height: 320 }],
    [[2200, 950], { height: 400, width: 1800 }],
    [[2900, 1350], { height: 210 }],
    [[3350, 2400], { height: 110, width: 900 }],
  ];
  await draw("line", crest.map(([place]) => place));
  for (const [place, sizes] of crest) {
    await stage.click(pointOf(place));
    for (const size in sizes) await set({ [`shapes 1, point, ${size}`]: sizes[size] });
  }

  await add("erode", { spacing: 160, amount: 0.25, "sea-level": 0 });
  await draw("point", [[1750, 2120]], "lakes");

  await add("river", { width: 22, "sea-level": 0 });
  // deno-fmt-ignore
  await draw("line", [
    [2100, 1450], [2000, 1750], [1750, 2120], [1600, 2500], [1900, 2800], [2500, 2950],
  ]);

  await add("flatten", { bank: 50 });
  await draw("polygon", [[1960, 3060], [2110, 3040], [2140, 3200], [1990, 3240]]);
  await add("water", { "sea-level": 0, catchment: 400000 });
  await add("road", { route: true, width: 7, "max-grade": 15 });
  await draw("line", [[2050, 3140], [2250, 2150], [2700, 1700]]);
  await set({ "shapes 1, name": "Hill Road" });

  await add("write");
  await after("road", "select-slope", { min: 9, max: 30, falloff: 6 });
  await add("scatter", { spacing: 8 * Math.max(1, 512 / (size - 1)) });
  await after("road", "select-height", { max: 2, falloff: 2 });
  await after("road", "select-shapes", { built: choice("road"), falloff: 2 });
  await after("road", "splat");
  await after("road", "albedo", { "layer 1": choice("select-shapes"), colours: "#b5a584/#9c8d72" });
}
