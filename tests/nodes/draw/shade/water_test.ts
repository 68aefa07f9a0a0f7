import assert from "node:assert/strict";
import { shoresOf, wetShare } from "../../../../lib/render/shore.ts";
import { shade } from "../../../../mod.ts";
import { assertClose, mapOf } from "../../../support/maps.ts";
import { pixelsOf } from "../pixels.ts";

const fieldOf = ({ width, height, data }) => ({ x: 0, y: 0, width, height, data });

function sharesOf(ground, water) {
  const flood = { sea: NaN, scale: 1, surface: fieldOf(water) };
  return shoresOf(fieldOf(ground), fieldOf(ground), flood).inset.data.map(wetShare);
}

Deno.test("a round lake covers its area, with its shore between cells", () => {
  const away = (i, j) => Math.hypot(i - 15.3, j - 14.6), bowl = mapOf(32, 32, away);
  for (const radius of [5.2, 8.4, 11.9]) {
    const shares = sharesOf(bowl, mapOf(32, 32, (i, j) => away(i, j) <= radius ? radius : NaN));
    assertClose(shares, bowl.data.map((cells) => wetShare(radius - cells)), 0.16);
    assertClose([shares.reduce((a, b) => a + b) / Math.PI / radius ** 2], [1], 0.015);
  }
});

Deno.test("a sea that is stored as its level ends halfway to the land", () => {
  const ground = mapOf(6, 3, (i) => i < 3 ? 0 : 7), water = mapOf(6, 3, (i) => i < 3 ? 0 : NaN);
  assertClose(sharesOf(ground, water).subarray(6, 12), [1, 1, 1, 0, 0, 0], 0);
});

Deno.test("a shallow stream between steep banks is an even line, even if it is a little buried", () => {
  for (const lean of [0, 0.4, 1]) {
    for (const depth of [0.01, -2]) {
      const off = (i, j) => Math.abs(i - Math.round(4 + lean * j));
      const ground = mapOf(30, 20, (i, j) => 50 * off(i, j) - j);
      const shares = sharesOf(ground, mapOf(30, 20, (i, j) => off(i, j) ? NaN : depth - j));
      for (let j = 1; j < 19; j++) {
        const row = shares.subarray(30 * j, 30 * j + 30), width = row.reduce((a, b) => a + b);
        assert.ok(Math.max(...row) === 1 && width < 1.7, `${width} wide at a lean of ${lean}`);
      }
    }
  }
});

Deno.test("light and shadow fall on a lake, whatever its bed is like", async () => {
  // Water this deep has one colour.
  const water = mapOf(40, 12, (i) => i > 5 ? 100 : NaN);
  const options = { water, shadows: true, occlusion: true, azimuth: 270 };
  const [deep, rough] = await Promise.all(
    [() => -1e6, (i, j) => 5e5 * Math.sin(i * j) - 1e6].map(async (bed) =>
      pixelsOf(await shade(mapOf(40, 12, (i, j) => i > 5 ? bed(i, j) : 112), options))
    ),
  );
  for (let i = 8; i < 40; i++) assertClose(deep.at(i, 6), rough.at(i, 6), 1);
  assert.ok(deep.at(13, 6)[1] < 0.85 * deep.at(24, 6)[1]);
});

Deno.test("water darkens with depth, and the palette starts at its shore", async () => {
  const ground = mapOf(60, 4, (i) => 10 * i - 295, { cell: 1e4 });
  const water = mapOf(60, 4, (i) => i < 30 ? 0 : NaN, { cell: 1e4 });
  const { at } = pixelsOf(await shade(ground, { water, palette: "black,white" }));
  for (const i of [5, 15, 24]) {
    assert.ok(at(i, 1)[0] < at(i + 4, 1)[0] && at(i, 1)[2] > 1.3 * at(i, 1)[0]);
  }
  assert.ok(at(30, 1)[0] < 5 && at(59, 1)[0] > 225);
});

Deno.test("an albedo takes the palette's place, and shows through shallow water only", async () => {
  const ground = mapOf(30, 4, (i) => i < 10 ? -80 : i < 20 ? -0.2 : 3, { cell: 1e4 });
  const [red, green] = await Promise.all(["red", "lime"].map(async (colour) => {
    const albedo = {
      preset: "none",
      layer: [mapOf(30, 4, () => 1, { cell: 1e4 })],
      colours: [colour],
    };
    return pixelsOf(await shade(ground, { albedo, seaLevel: 0 }));
  }));
  assertClose(red.at(25, 1), [235, 0, 0], 2);
  assert.ok(red.at(15, 1)[0] > green.at(15, 1)[0] + 60 && red.at(15, 1)[2] > 100);
  assertClose(red.at(4, 1), green.at(4, 1), 1);
});
