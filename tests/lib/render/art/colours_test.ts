import assert from "node:assert/strict";
import { compose } from "../../../../lib/render/art/compose.ts";
import { PALETTES } from "../../../../lib/render/palette/named_palettes.ts";
import { paletteOf } from "../../../../lib/render/palette/palette.ts";
import { draw, ridges } from "../../../../mod.ts";
import { difference, rasterise, sceneOf } from "./scenes.ts";

const OWN = [
  "navy,gold",
  "purple,pink",
  "darkgreen,khaki",
  "#222,#fff,gold",
  "white",
  "gold,purple",
]
  .map((colours) => colours.split(","));
const SUN = { x: 160, y: 50, radius: 16, side: 1 };

/** The red, green and blue of the pixel at each place. */
function pixelsOf(scene) {
  const rgb = rasterise(compose(scene));
  return (x, y) => rgb.subarray(3 * (320 * y + x), 3 * (320 * y + x + 1));
}

const greyOf = ([r, g, b]) => 0.3 * r + 0.59 * g + 0.11 * b;

Deno.test("a sun differs from its sky, high or low, and its glow never darkens it", async () => {
  for (const name of [...Object.keys(PALETTES), ...OWN]) {
    const scene = { ...sceneOf({ style: "fill" }), layers: [], palette: await paletteOf(name, 0) };
    const bare = pixelsOf({ ...scene, settings: { ...scene.settings, sun: 0 } });
    for (const y of [20, 90]) {
      const lit = pixelsOf({ ...scene, sun: { ...SUN, y } });
      assert.ok(difference(lit(160, y - 8), bare(160, y - 8)).most >= 10, `${name}: no disc`);
      assert.ok(greyOf(lit(180, y)) >= greyOf(bare(180, y)) - 1, `${name}: a dark glow`);
    }
  }
});

Deno.test("the tracks of trace are dark on the pale ground of chalk", async () => {
  const scene = { ...sceneOf({ style: "trace" }), palette: await paletteOf("chalk", 0) };
  const [ground, ...coats] = compose(scene).shapes.filter(({ depth }) => depth === 1);
  // Chalk is grey, so one channel tells the lightness.
  assert.ok((ground.paint.colours[0] & 255) > 230 && coats.length > 0);
  for (const { paint } of coats) assert.ok((paint & 255) < 110);
});

Deno.test("many layers of bars are lighter toward the sun, and with distance", () => {
  const heights = Float32Array.from({ length: 161 }, (_, i) => 0.4 * (1 - Math.abs(i / 80 - 1)));
  const scene = sceneOf({ style: "bars" }, { count: 48, change: (one) => ({ ...one, heights }) });
  const at = pixelsOf({ ...scene, sun: SUN });
  const around = (x, y) =>
    Array.from({ length: 200 }, (_, k) => greyOf(at(x - 20 + k % 40, y + Math.floor(k / 40))))
      .reduce((sum, grey) => sum + grey) / 200;
  assert.ok(around(240, 150) > around(80, 150) + 60, "the sunny side");
  assert.ok(around(240, 130) > around(240, 190) + 40, "the far ground");
});

Deno.test("lines with no density have the crests and the disc, and no other marks", async () => {
  // These would have a lake, ripples round a moon, and a hatched sky.
  for (const seed of [1, 3, 543]) {
    const options = { style: "lines", density: 0, haze: 0, seed, threads: 1, page: [320, 200] };
    const svg = new TextDecoder().decode(await draw(ridges({ layers: 6 }), options));
    assert.ok(svg.match(/<path/g).length <= 7, `seed ${seed}`);
  }
});
