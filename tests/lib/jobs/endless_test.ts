import assert from "node:assert/strict";
import { mesa } from "../../../examples/nodes/mesa.ts";
import { positionOf } from "../../../lib/core/grid.ts";
import * as drumlin from "../../../mod.ts";
import { ROOT, run, scratch } from "../../support/environment.ts";
import { assertSameBits, cut, roughMap } from "../../support/maps.ts";

const { blur, build, clamp, filter, generator, indexOf, levels, noise, sharpen } = drumlin;
const region = { x: -20, y: -10, width: 40, height: 30 }, endless = { endless: true, region };
const OWN = { url: import.meta.url, summary: "A test.", options: {} };

function eachCell(out, heightAt) {
  for (let y = out.y; y < out.y + out.height; y++) {
    for (let x = out.x; x < out.x + out.width; x++) out.data[indexOf(out, x, y)] = heightAt(x, y);
  }
}

function ownGenerator(heightAt) {
  const kernel = (out, { grid }) => eachCell(out, (x, y) => heightAt(...positionOf(grid, x, y)));
  return generator({ ...OWN, name: "own", endless: true, kernel })();
}

/** A filter that counts on the map's edges, and says nothing of endless worlds. */
const fromSouth = filter({
  ...OWN,
  name: "from-south",
  prepare: ({ input }) => ({ reach: 1, range: input.range }),
  kernel: (out, { input, grid }) =>
    eachCell(out, (x, y) => input.data[indexOf(input, x, Math.min(grid.height - 1, y + 1))]),
});

Deno.test("a sample lies where the heightmap's origin and cell say, at every level", async () => {
  for (const lod of [0, 1, 5]) {
    for (const axis of [0, 1]) {
      const terrain = ownGenerator((...at) => 0.5 + at[axis] / 2 ** 14);
      const { data, cell, origin } = await build(terrain, {
        ...endless,
        cell: [2, 3],
        lod,
      });
      assert.deepEqual(cell, [2 * 2 ** lod, 3 * 2 ** lod]);
      const metres = ([-20 + 7, -10 + 4][axis] * 2 ** lod + 0.5) * [2, 3][axis];
      assert.equal(data[4 * 40 + 7], 0.5 + metres / 2 ** 14);
      assert.equal(origin[axis] + [7.5, 4.5][axis] * cell[axis], metres);
      assert.equal(positionOf({ origin, cell }, 7, 4)[axis], metres);
    }
  }
  const part = await build(noise(), { cell: 2, region: { ...region, x: 3, y: 5 } });
  assert.deepEqual(part.origin, [6, 10]);
});

Deno.test("a coarse level computes only its own samples", async () => {
  let samples = 0;
  await build(ownGenerator(() => ++samples % 2), { ...endless, lod: 12 });
  assert.equal(samples, 40 * 30);
});

Deno.test("what an endless world cannot give is refused, with the cause", async () => {
  const refused = (terrain, options, message) =>
    assert.rejects(build(terrain, options), { name: "UsageError", message });
  const at = (x) => ({ ...endless, region: { ...region, x } });
  await refused(noise(), { endless: true }, /give a region/);
  await refused(noise(), at(2 ** 30 - 39), /from -1073741824 to 1073741824/);
  await refused(noise(), { ...at(-(2 ** 27) - 1), lod: 3 }, /134217728 at lod 3/);
  await refused(noise(), { region }, /within the map's/);
  await refused(noise(), { lod: 1 }, /lod needs an endless world/);
  await refused(noise(), { ...endless, for: "unity" }, /for works on a whole map/);
  await refused(drumlin.normalize(noise()), endless, /^normalize: .*use levels/);
  await refused(blur(noise(), { mask: roughMap(9, 9) }), endless, /^heightmap: /);
  await refused(fromSouth(noise()), endless, /^from-south: .*does not set endless/);
  const own = (prepare) => filter({ ...OWN, name: "own", prepare, cell: (h) => h })(noise());
  await refused(own(undefined), endless, /^own: .*must return a range/);
  await refused(own(({ input }) => input.statistics()), endless, /^own: .*see the whole map/);
  await refused(own(() => ({ range: [0, 1], finite: true })), endless, /^own: .*fits itself/);
});

Deno.test("after sharpen, the heights are an ordinary map's or the job is refused", async () => {
  const sharp = sharpen(drumlin.waves({ wavelength: 20 })), to = [0, 300];
  const inside = { size: 200, region: { ...region, x: 80, y: 80 } };
  const blended = drumlin.blend(noise(), { with: blur(sharp) });
  for (
    const terrain of [levels(sharp, { to }), drumlin.curve(blended), blur(noise(), { mask: sharp })]
  ) {
    await assert.rejects(build(terrain, endless), /clamp with min and max/);
  }
  for (const terrain of [sharp, levels(clamp(sharp, { min: 0, max: 1 }), { to }), mesa(noise())]) {
    const { data } = await build(terrain, { ...inside, endless: true });
    assertSameBits(data, (await build(terrain, inside)).data);
  }
});

Deno.test("filters join among holes, and in strips", async () => {
  const holed = ownGenerator((x, y) => Math.sin(x * y) > -0.3 ? NaN : 0.5 + Math.sin(x / 9) / 2);
  const filters = [[blur, {}], [blur, { radius: 7 }], [drumlin.smooth, { neighborhood: 4 }]];
  for (const terrain of filters.map(([node, options]) => node(holed, options))) {
    const part = { x: 17, y: 8, width: 9, height: 11 };
    const { data } = await build(terrain, { ...endless, region: { ...part, x: -3, y: -2 } });
    assertSameBits(data, cut(await build(terrain, endless), part));
    const inside = { size: 300, region: { ...region, x: 130, y: 130 } };
    const ordinary = await build(terrain, inside);
    assertSameBits((await build(terrain, { ...inside, endless: true })).data, ordinary.data);
  }
  const large = { endless: true, region: { x: -1500, y: -1500, width: 2000, height: 2000 } };
  const terrain = blur(noise({ octaves: 2 }), { radius: 30 });
  const { data } = await build(terrain, { ...large, memory: "64M" });
  assertSameBits(data, (await build(terrain, large)).data);
});

Deno.test("a fly-by goes on southward through a node that knows only of edges", async () => {
  const declared = filter({
    ...OWN,
    name: "declared",
    endless: true,
    prepare: ({ input }) => ({ reach: 1, range: input.range }),
    kernel: (out, { input }) => eachCell(out, (x, y) => input.data[indexOf(input, x, y + 1)]),
  });
  const options = { size: 64, page: 32, frames: 3, fps: 1, layers: 4, format: "y4m" };
  const [a, b] = [fromSouth, declared].map((node) => node(noise({ wavelength: 20 })));
  assert.deepEqual(await drumlin.flyby(a, options), await drumlin.flyby(b, options));
});

Deno.test("endless goes from the command line into a graph file, and back", async () => {
  using folder = scratch();
  const cli = (...words) => run(Deno.execPath(), ["run", "-RW", `${ROOT}/cli.ts`, ...words]);
  const [graph, a] = [folder.at("g.json"), folder.at("a.png")];
  const made = await cli(
    "--endless",
    "noise",
    "normals",
    a,
    "--region=-9,-9,20,20",
    "--save",
    graph,
  );
  assert.equal(made.code, 0, made.stderr);
  assert.equal(JSON.parse(Deno.readTextFileSync(graph)).world.endless, true);
  const bytes = Deno.readFileSync(a);
  Deno.removeSync(a);
  assert.equal((await cli("run", graph)).code, 0);
  assert.deepEqual(Deno.readFileSync(a), bytes);
  assert.match((await cli("--endless", "noise", "write", a)).stderr, /write: .*whole map/);
});
