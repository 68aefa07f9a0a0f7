import assert from "node:assert/strict";
import { oklab } from "npm:culori@4.0.2";
import {
  fromOklab,
  fromOklch,
  hexOf,
  mixByHue,
  oklabOf,
} from "../../../lib/render/palette/colour.ts";
import { PALETTES } from "../../../lib/render/palette/named_palettes.ts";
import { paletteOf, paletteOption } from "../../../lib/render/palette/palette.ts";
import { colourTable } from "../../../lib/render/palette/ramp.ts";
import { checkValue } from "../../../lib/core/options/option.ts";
import { noise, output } from "../../../mod.ts";
import { assertClose, randomFrom } from "../../support/maps.ts";

const option = paletteOption("", { default: "random" });
const check = (value) => checkValue(option, value, "palette");
const coloursOf = async (value) => (await paletteOf(check(value), 0)).ground.map(([, c]) => c);
const lightness = (colour) => oklabOf(colour)[0];

Deno.test("Oklab agrees with culori, and gives each colour back", () => {
  const random = randomFrom(1);
  for (let n = 0; n < 2000; n++) {
    const colour = n < 2 ? n * 0xffffff : Math.floor(random() * 2 ** 24);
    const { l, a, b } = oklab(hexOf(colour));
    assertClose(oklabOf(colour), [l, a, b], 1e-6);
    assert.equal(fromOklab(l, a, b), colour);
  }
  assertClose([lightness(fromOklch(0.9, 0.4, 265))], [0.9], 0.005);
});

Deno.test("a colour table blends in Oklab, and is level beyond its stops", () => {
  assertClose(
    colourTable([[0.25, 0x000000], [0.75, 0xffffff], [1, 0x102030]], 5),
    [[0, 0, 0], [0, 0, 0], [99, 99, 99], [255, 255, 255], [16, 32, 48]].flat(),
    0,
  );
});

Deno.test("colours mean the same however they are typed", async () => {
  for (
    const typed of [
      "navy,#fc9",
      " NAVY , #FFCC99, ",
      "000080,ffcc99",
      "rgb(0, 0, 128),hsl(30 100% 80%)",
      '["navy", "#fc9"]',
      ["oklch(0.2711 0.1879 264.05)", "#fc9f"],
    ]
  ) {
    assert.deepEqual(await coloursOf(typed), [0x000080, 0xffcc99], String(typed));
    assert.deepEqual(check(check(typed)), check(typed));
  }
  assert.deepEqual(await coloursOf("teal,"), [0x008080, 0x008080]);
  assert.equal(check("Dusk"), "dusk");
});

Deno.test("a wrong palette is refused, with the nearest name", async () => {
  assert.throws(() => check("dusc"), /did you mean "dusk"/);
  for (const value of ["", ",", [], [1], 5, Array(257).fill("red"), "red,".repeat(1e6)]) {
    assert.throws(() => check(value), /palette must be/);
  }
  await assert.rejects(coloursOf("red,nvay"), /did you mean "navy"/);
  await assert.rejects(coloursOf("red,#0008"), /opaque/);
  for (const text of ['red"/><script>', "constructor", "url(a)"]) {
    await assert.rejects(coloursOf([text]), /CSS colours/);
  }
});

Deno.test("every palette is plain numbers, with ink that shows against its sky", async () => {
  const own = ["white,black", "black,white", "white,", "black,", "gray,", "gold,pink"];
  for (const value of [...Object.keys(PALETTES), "random", ...own]) {
    const palette = await paletteOf(check(value), 3);
    assert.doesNotMatch(JSON.stringify(palette).replace(/"\w+":/g, ""), /[a-z"]/);
    assert.ok(Math.abs(lightness(palette.ink) - lightness(palette.sky.horizon)) > 0.25, value);
  }
});

Deno.test("a random palette lightens from near to far to sky, and follows its seed", async () => {
  const seen = new Set();
  for (let seed = 0; seed < 300; seed++) {
    const palette = await paletteOf("random", seed);
    assert.deepEqual(await paletteOf("random", seed), palette);
    seen.add(JSON.stringify(palette));
    const steps = [...palette.layers.map(([, colour]) => colour), palette.haze, palette.sky.horizon]
      .map(lightness);
    assert.ok(steps[0] < 0.4 && steps.every((step, k) => k === 0 || step > steps[k - 1] + 0.03));
  }
  assert.equal(seen.size, 300);
});

Deno.test("random palettes spread around the hues, with few greys, pinks or oranges and no mud", async () => {
  const count = 1000, tally = {};
  const add = (name) => tally[name] = (tally[name] ?? 0) + 1 / count;
  const lch = (colour) => {
    const { l, a, b } = oklab(hexOf(colour));
    return { l, c: Math.hypot(a, b), h: (Math.atan2(b, a) * 180 / Math.PI + 360) % 360 };
  };
  const HUES = { pink: 25, orange: 115, green: 180, teal: 230, blue: 280, violet: 335 };
  for (let seed = 0; seed < count; seed++) {
    const { layers, ground, sky, print } = await paletteOf("random", seed);
    const { c, h } = lch(layers[3][1]);
    add(c < 0.04 ? "grey" : Object.keys(HUES).find((name) => h < HUES[name]) ?? "pink");
    if (lch(sky.top).l < 0.3) add("night");
    for (const { l, c, h } of [...layers, ...ground].map(([, colour]) => lch(colour))) {
      assert.ok(!(l < 0.6 && c > 0.025 && h > 45 && h < 120), `seed ${seed} has mud`);
    }
    for (const [, ink] of print.inks) assert.ok(Math.abs(lch(ink).l - lch(print.paper).l) > 0.35);
  }
  for (const name of ["green", "teal", "blue", "violet", "night"]) {
    assert.ok(tally[name] > 0.08 && tally[name] < 0.3, JSON.stringify(tally));
  }
  for (const name of ["grey", "pink", "orange"]) {
    assert.ok(tally[name] > 0.02 && tally[name] < 0.08, JSON.stringify(tally));
  }
});

Deno.test("a blue sky meets a peach horizon without passing through grey", () => {
  for (let k = 0; k <= 10; k++) {
    const { a, b } = oklab(hexOf(mixByHue(0x4080c0, 0xffd0a0, k / 10)));
    assert.ok(Math.hypot(a, b) > 0.07, `${k}`);
  }
});

Deno.test("one world seed gives every output the same random palette", async () => {
  const paletteIn = (name, seed) =>
    output({
      name,
      url: import.meta.url,
      summary: "",
      options: {},
      write: async ({ seed, save }) =>
        save(new TextEncoder().encode(JSON.stringify(await paletteOf("random", seed)))),
    })(noise(), { size: 2, seed });
  assert.deepEqual(await paletteIn("one", 7), await paletteIn("other", 7));
  assert.notDeepEqual(await paletteIn("one", 7), await paletteIn("one", 8));
});
