import assert from "node:assert/strict";
import { noise, splat, write, writeAll } from "../../../mod.ts";
import { cli, lacks, scratch } from "../../support/environment.ts";
import { bandsOf } from "../../support/gdal.ts";
import { assertClose, mapOf, randomFrom, roughMap } from "../../support/maps.ts";

const ignore = lacks("gdal");
const ground = roughMap(30, 20);

function randomLayers(count) {
  const random = randomFrom(count);
  const weight = () => random() < 0.05 ? NaN : Math.max(0, 1.5 * random() - 0.5);
  return Array.from({ length: count }, () => mapOf(30, 20, weight, { range: [0, 1] }));
}

const PLAINLY = {
  share(weights) {
    const total = weights.reduce((a, b) => a + b);
    return weights.map((weight, n) => total ? weight / total : Number(n === 0));
  },
  cover: (weights) =>
    weights.slice(1).reduce((under, top) => [...under.map((one) => one * (1 - top)), top], [1]),
};

function assertWeights(bands, layer, mode) {
  for (let k = 0; k < 600; k++) {
    const bytes = bands.map((band) => band[k]);
    const expected = PLAINLY[mode](layer.map(({ data }) => data[k] || 0));
    assert.equal(bytes.reduce((a, b) => a + b), 255);
    assertClose(bytes, bytes.map((_, n) => 255 * (expected[n] ?? 0)), 1);
    assert.ok(bytes.every((byte, n) => expected[n] > 0 || byte === 0));
  }
}

Deno.test("splat's RGBA weights follow the layers and sum to 255", { ignore }, async () => {
  using folder = scratch();
  for (const [count, mode] of [[1, "share"], [3, "share"], [4, "share"], [4, "cover"]]) {
    const layer = randomLayers(count);
    await splat(ground, folder.at("w.png"), { layer, mode });
    assertWeights(await bandsOf(folder.at("w.png")), layer, mode);
  }
});

Deno.test("splat writes a grey image for each layer", { ignore }, async () => {
  using folder = scratch();
  const layer = randomLayers(5);
  await assert.rejects(splat(ground, folder.at("w.png"), { layer }), /put \{layer\} in the name/);
  await splat(ground, folder.at("w{layer}.png"), { layer });
  assert.deepEqual(folder.list(), [0, 1, 2, 3, 4].map((n) => `w${n}.png`));
  const bands = await Promise.all(folder.list().map((name) => bandsOf(folder.at(name))));
  assertWeights(bands.flat(), layer, "share");
});

Deno.test("a painted layer is stretched, and never sets the size", async () => {
  const png = await splat(noise(), { layer: [noise(), ...randomLayers(1)], size: 50 });
  assert.equal(new DataView(png.buffer).getUint32(16), 50);
});

Deno.test("layers in brackets start from the input, and survive --save", async () => {
  using folder = scratch();
  const cwd = folder.path;
  const layers = "--layer [ select-height --max 0.5 ] --layer [ select-slope --min 20 ]";
  await cli(`--size 60 --for unity --save g.json noise splat w.png ${layers}`, { cwd });
  const first = Deno.readFileSync(folder.at("w.png"));
  Deno.removeSync(folder.at("w.png"));
  await cli("run g.json", { cwd });
  assert.deepEqual(Deno.readFileSync(folder.at("w.png")), first);
  assert.equal(new DataView(first.buffer).getUint32(16), 65);
});

Deno.test(
  "Unreal gets a grey image for each layer, and Unity one for four",
  { ignore },
  async () => {
    for (const [engine, side, count] of [["unreal", 127, 5], ["unity", 33, 2]]) {
      using folder = scratch();
      const random = randomFrom(side);
      const layer = Array.from({ length: 5 }, () => mapOf(side, side, random, { range: [0, 1] }));
      await splat(layer[0], folder.at("w.png"), { layer, for: engine });
      assert.deepEqual(folder.list(), Array.from({ length: count }, (_, n) => `w_${n}.png`));
      const images = await Promise.all(folder.list().map((name) => bandsOf(folder.at(name))));
      assert.ok(images.every((bands) => bands.length === (engine === "unreal" ? 1 : 4)));
      assertWeights(images.flat(), layer, "share");
    }
  },
);

Deno.test("each layer's tiles have Unreal's names and the heightmap's size", async () => {
  using folder = scratch();
  const layer = [noise(), noise({ seed: 2 })];
  const world = { for: "unreal", size: [250, 120], tileSize: 127 };
  const files = [[write, noise(), folder.at("h.png")], [splat, noise(), folder.at("w.png"), {
    layer,
  }]];
  await writeAll(files, world);
  const named = (stem) => folder.list().filter((name) => name.startsWith(`${stem}_x`));
  // The width, the height, the bits of a sample and the colour type.
  const headerOf = (name) => [...Deno.readFileSync(folder.at(name)).subarray(16, 26)];
  assert.ok(named("h").length > 1);
  for (const stem of ["w_0", "w_1"]) {
    assert.deepEqual(named(stem), named("h").map((name) => name.replace("h", stem)));
    for (const name of named(stem)) {
      assert.deepEqual(headerOf(name), [...headerOf(named("h")[0]).slice(0, 8), 8, 0]);
    }
  }
  for (
    const [name, message] of [
      ["w_x{x}_y{y}_{layer}.png", /names that end in _x/],
      ["clay{layer}_x{x}_y{y}.png", /for a tile's number/],
    ]
  ) {
    await assert.rejects(splat(noise(), folder.at(name), { layer, ...world }), message);
  }
  await assert.rejects(splat(noise(), { layer, for: "unreal" }), /several images, so give a file/);
});
