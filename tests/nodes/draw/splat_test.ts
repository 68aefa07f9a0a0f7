import assert from "node:assert/strict";
import { noise, splat } from "../../../mod.ts";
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
