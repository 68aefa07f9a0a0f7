import { copyRegion } from "../../../lib/core/field.ts";
import assert from "node:assert/strict";
import { runOutputs } from "../../../lib/jobs/outputs.ts";
import { terrainOf } from "../../../lib/engine/node.ts";
import * as drumlin from "../../../mod.ts";
import { scratch } from "../../support/environment.ts";
import { assertSameBits, roughMap } from "../../support/maps.ts";

const { blur, build, erode, fillHoles, noise, normals, shade, smooth, talus, write } = drumlin;

Deno.test("outputs of one terrain that fits in memory compute each of its cells once", async () => {
  using folder = scratch();
  let cells = 0;
  const watch = drumlin.filter({
    name: "watch",
    url: import.meta.url,
    summary: "",
    options: {},
    prepare: ({ input }) => ({ range: input.range, holes: false }),
    kernel(out, { input }) {
      cells += out.data.length;
      copyRegion(out, input);
    },
  });
  const terrain = watch(erode(noise()));
  const outputs = [write, shade, normals].map(({ definition }) =>
    terrainOf(definition, { file: folder.at(`${definition.name}.png`) }, terrain)
  );
  await runOutputs(outputs, { size: [1100, 40], threads: 1 });
  assert.equal(cells, 1100 * 40);
});

Deno.test("a report counts a cell once, however many strips compute it", async () => {
  const map = roughMap(300, 1200, { holes: 0.05 });
  for (const terrain of [fillHoles(map), talus(map, { iterations: 2, angle: 1 })]) {
    const notes = [];
    const onReport = ({ steps }) => notes.push(steps.flatMap((step) => step.notes));
    for (const memory of ["1G", "1M"]) {
      await build(smooth(terrain, { neighborhood: 9 }), { memory, onReport });
    }
    assert.match(`${notes[0]}`, /filled|not settled/);
    assert.deepEqual(notes[1], notes[0]);
  }
});

Deno.test("pictures and lines are the same in strips", async () => {
  const terrain = noise({ octaves: 2, wavelength: 400 }), size = [200, 3000];
  const film = { camera: "orbit", page: [64, 36], frames: 1, format: "y4m" };
  for (const [output, options] of [[shade], [drumlin.contours], [drumlin.flyby, film]]) {
    const make = (memory) => output(terrain, { ...options, size, memory });
    const [whole, cut] = [await make("1G"), await make("3M")];
    assert.ok(whole.length === cut.length && whole.every((byte, k) => byte === cut[k]));
  }
});

Deno.test("jobs at once do not disturb each other, though one is cancelled", async () => {
  const terrain = (seed) => blur(noise({ seed }), { radius: 3 });
  const world = { size: [400, 1500], memory: "2M", threads: 2 };
  const stop = new AbortController();
  const onProgress = ({ fraction }) => fraction > 0.3 && stop.abort();
  const [first, second] = await Promise.all([
    build(terrain(1), world),
    build(terrain(2), world),
    assert.rejects(build(terrain(3), { ...world, signal: stop.signal, onProgress })),
  ]);
  assertSameBits(first.data, (await build(terrain(1), { size: world.size })).data);
  assertSameBits(second.data, (await build(terrain(2), { size: world.size })).data);
});

Deno.test("a built chunk keeps its height when it is used again", async () => {
  const region = { x: -900, y: 40, width: 33, height: 33 };
  const chunk = await drumlin.build(drumlin.noise(), { endless: true, height: 300, region });
  const again = await drumlin.build(drumlin.smooth(chunk, { strength: 0 }));
  assert.deepEqual([again.metresPerUnit, again.heightAt(-890, 50)], [
    300,
    chunk.heightAt(-890, 50),
  ]);
});

Deno.test("an endless mesh does not take its error from a loose range", async () => {
  const options = { endless: true, region: { x: 0, y: 0, width: 9, height: 9 } };
  await assert.rejects(drumlin.mesh(drumlin.sharpen(drumlin.noise()), options), /clamp/);
});

Deno.test("an endless world forgets its erosion when a file of shapes changes", async () => {
  using folder = scratch();
  const { blend, build, erode, noise, selectShapes } = drumlin;
  const shapes = folder.at("a.json"), world = { endless: true, size: 32, cell: 10, height: 100 };
  const landOf = () => erode(blend(noise(), { with: selectShapes(noise(), { shapes }) }));
  const region = { x: 0, y: 0, width: 16, height: 16 }, land = landOf();
  for (const width of [40, 200]) {
    Deno.writeTextFileSync(shapes, JSON.stringify([{ point: [80, 80], width }]));
    const [again, fresh] = [
      await build(land, { ...world, region }),
      await build(landOf(), { ...world, region }),
    ];
    assertSameBits(again.data, fresh.data);
  }
});
